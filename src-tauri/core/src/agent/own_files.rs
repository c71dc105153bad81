//! What each known agent needs of the home folder: its settings to read, and its login to renew.
//!
//! The rest of its folder is left out. That holds its conversations about other projects, and whatever it wrote
//! there could later run unconfined.

use std::fs;
use std::path::{Path, PathBuf};

use regex::regex;

use crate::platform::sandbox::CLAUDE_MANAGED;
use crate::process::Environment;
use crate::process::confinement::{Reach, Sight, entries};

/// Orders, and the scripts that settings often name, such as one that fetches a key.
const COMMON: [&str; 6] = [".md", ".js", ".py", ".sh", "agents", "skills"];
const AWS_KEYS: [&str; 6] = [
    "AWS_ACCESS_KEY_ID",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AWS_CONTAINER_AUTHORIZATION_TOKEN",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SECURITY_TOKEN",
    "AWS_SESSION_TOKEN",
];
const GOOGLE_KEYS: [&str; 5] = [
    "CLOUDSDK_AUTH_ACCESS_TOKEN",
    "GCLOUD_KEYFILE_JSON",
    "GOOGLE_CLOUD_KEYFILE_JSON",
    "GOOGLE_CREDENTIALS",
    "GOOGLE_OAUTH_ACCESS_TOKEN",
];

/// `program` is that of a profile. Gives the variables with the keys of clouds that it does not use.
pub(super) fn add(reach: &mut Reach, program: &str, environment: &Environment) -> Vec<&'static str> {
    let mut own = OwnFiles { reach, environment, unused_keys: Vec::new() };
    match program {
        "claude-agent-acp" => own.claude(),
        "codex-acp" => own.codex(),
        "gemini" => own.gemini(),
        "opencode" => own.opencode(),
        _ => {}
    }
    own.unused_keys
}

pub(super) fn gemini_folder(environment: &Environment) -> PathBuf {
    environment.folder("GEMINI_CLI_HOME", "").join(".gemini")
}

/// The programs that an adapter is told to start in place of the one that it brings.
pub(super) fn clients(environment: &Environment) -> impl Iterator<Item = PathBuf> {
    ["CLAUDE_CODE_EXECUTABLE", "CODEX_PATH"]
        .into_iter()
        .filter_map(|name| environment.which(environment.get(name)?))
}

struct OwnFiles<'a> {
    reach: &'a mut Reach,
    environment: &'a Environment,
    unused_keys: Vec<&'static str>,
}

impl OwnFiles<'_> {
    fn claude(&mut self) {
        let folder = self.environment.folder("CLAUDE_CONFIG_DIR", ".claude");
        self.settings(&folder, &["settings.json", "commands", "output-styles", "plugins", "rules"]);
        self.reach.logins.push(folder.join(".credentials.json"));
        // It writes this at every start, and it also names programs to run.
        self.reach.copies.push(self.environment.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json"));
        // It starts no MCP server here, and has no use for their tokens or for what it did in other projects.
        self.reach.dropped = &["githubRepoPaths", "mcpOAuth", "mcpServers", "projects"];
        self.named_by(&["CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY"]);
        let switches = ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_USE_VERTEX"];
        self.clouds(
            &switches,
            &[folder.join("settings.json"), Path::new(CLAUDE_MANAGED).join("managed-settings.json")],
        );
    }

    fn codex(&mut self) {
        let folder = self.environment.folder("CODEX_HOME", ".codex");
        self.settings(&folder, &[".env", ".toml", "rules"]);
        self.reach.logins.push(folder.join("auth.json"));
        self.named_by(&["CODEX_CA_CERTIFICATE"]);
        self.clouds(&[], &entries(&folder, &[".toml"]));
    }

    fn gemini(&mut self) {
        let folder = gemini_folder(self.environment);
        self.settings(&folder, &["settings.json", "commands", "extensions", "policies"]);
        self.reach.logins.push(folder.join("oauth_creds.json"));
        let state =
            ["gemini-credentials.json", "google_accounts.json", "installation_id", "trustedFolders.json"];
        self.reach.copies.extend(state.map(|name| folder.join(name)));
        self.clouds(&["GOOGLE_GENAI_USE_VERTEXAI"], &[folder.join("settings.json")]);
    }

    fn opencode(&mut self) {
        let environment = self.environment;
        let (config, data) =
            (environment.config_folder().join("opencode"), environment.data_folder().join("opencode"));
        let cache = environment.folder("XDG_CACHE_HOME", ".cache").join("opencode");
        // The folders themselves stay writable, for what it downloads when something is missing.
        for folder in [&config, &cache.join("bin"), &cache.join("packages")] {
            self.settings(folder, &[""]);
        }
        let state = environment.folder("XDG_STATE_HOME", ".local/state").join("opencode");
        self.reach.copies.extend([cache.join("models.json"), state.join("model.json")]);
        self.reach.logins.push(data.join("auth.json"));
        let named = self.named_by(&["OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"]);
        let folders = named.iter().chain([&config]);
        let mut settings = Vec::from_iter(
            folders.flat_map(|folder| entries(folder, &["config.json", "opencode.json", "opencode.jsonc"])),
        );
        settings.extend(named.into_iter().chain([state.join("model.json")]));
        self.reach.settings.extend_from_slice(&settings);
        let text = self.clouds(&["OPENCODE_CONFIG_CONTENT"], &settings);
        // With no model set, it takes whichever provider its variables open.
        if !regex!(r#"(?m)^(?:[^/\n]|/[^/*\n]|://)*"model"\s*:\s*"[\w.-]+/"#).is_match(&text) {
            self.unused_keys.clear();
        }
    }

    fn settings(&mut self, folder: &Path, endings: &[&str]) {
        let settings = entries(folder, &[endings, &COMMON].concat());
        self.reach.add(Sight::Empty, [folder.to_owned()]);
        self.reach.add(Sight::Found, settings.clone());
        self.reach.settings.extend(settings);
    }

    /// Shows the paths that the variables name, and gives them.
    fn named_by(&mut self, variables: &[&str]) -> Vec<PathBuf> {
        let paths = variables.iter().filter_map(|name| self.environment.get(name));
        let paths = Vec::from_iter(paths.map(PathBuf::from));
        self.reach.add(Sight::Found, paths.clone());
        paths
    }

    /// A cloud's credentials open far more than a model, so they show only if a switch or a setting asks for it.
    /// Gives the text of both.
    fn clouds(&mut self, switches: &[&str], settings: &[PathBuf]) -> String {
        let environment = self.environment;
        let set = switches.iter().filter_map(|name| Some(format!("{name}={}", environment.get(name)?)));
        let written = settings.iter().filter_map(|path| fs::read_to_string(path).ok());
        let text = set.chain(written).collect::<Vec<_>>().join("\n");
        if regex!(r"USE_(?:BEDROCK|MANTLE)\W{1,5}(?i:1|true)|amazon-bedrock").is_match(&text) {
            let files =
                [("AWS_CONFIG_FILE", ".aws/config"), ("AWS_SHARED_CREDENTIALS_FILE", ".aws/credentials")];
            self.reach.add(Sight::Found, files.map(|(name, usual)| environment.folder(name, usual)));
            self.named_by(&["AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CA_BUNDLE"]);
            let sessions = ["~/.aws/sso/cache", "~/.aws/login/cache"];
            self.reach.add(Sight::Write, sessions.iter().filter_map(|path| environment.in_home(path)));
        } else {
            self.unused_keys.extend(AWS_KEYS);
        }
        if regex!(r"USE_VERTEX(?:AI)?\W{1,5}(?i:1|true)|vertex-ai|google-vertex").is_match(&text) {
            let gcloud = environment.folder("CLOUDSDK_CONFIG", ".config/gcloud");
            let usual = gcloud.join("application_default_credentials.json");
            self.reach.add(Sight::Found, [environment.folder("GOOGLE_APPLICATION_CREDENTIALS", usual)]);
        } else {
            self.unused_keys.extend(GOOGLE_KEYS);
        }
        self.unused_keys.retain(|name| !text.contains(name));
        text
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn a_cloud_shows_only_to_the_agent_that_uses_it() {
        let home = tempfile::tempdir().unwrap();
        let clouds = |program, variable, value| {
            let mut reach = Reach::default();
            let environment = Environment::from_pairs([("HOME", home.path())]).with(variable, value);
            add(&mut reach, program, &environment);
            let shows = |name| reach.paths.iter().any(|(path, _)| path.ends_with(name));
            (shows(".aws/credentials"), shows("application_default_credentials.json"))
        };
        assert_eq!(clouds("claude-agent-acp", "AWS_PROFILE", "work"), (false, false));
        assert_eq!(clouds("claude-agent-acp", "CLAUDE_CODE_USE_BEDROCK", "0"), (false, false));
        assert_eq!(clouds("claude-agent-acp", "CLAUDE_CODE_USE_BEDROCK", "1"), (true, false));
        assert_eq!(clouds("codex-acp", "CLAUDE_CODE_USE_BEDROCK", "1"), (false, false));
        assert_eq!(clouds("gemini", "GOOGLE_GENAI_USE_VERTEXAI", "true"), (false, true));
        let settings = r#"{"env": {"CLAUDE_CODE_USE_VERTEX": "1"}}"#;
        crate::disk::write(&home.path().join("elsewhere/settings.json"), settings).unwrap();
        assert_eq!(clouds("claude-agent-acp", "CLAUDE_CONFIG_DIR", "elsewhere"), (false, true));
    }

    #[test]
    fn a_clouds_keys_stay_where_they_may_be_what_opens_the_model() {
        let opencode = ".config/opencode/opencode.jsonc";
        for (program, file, settings, is_kept) in [
            ("claude-agent-acp", ".claude/settings.json", "{}", false),
            ("claude-agent-acp", ".claude/settings.json", r#"{"env":{"CLAUDE_CODE_USE_BEDROCK":"1"}}"#, true),
            ("codex-acp", ".codex/config.toml", "", false),
            ("codex-acp", ".codex/config.toml", "env_key = 'AWS_SECRET_ACCESS_KEY'", true),
            ("gemini", ".gemini/settings.json", "{}", false),
            ("opencode", opencode, r#"// "model": "openai/a""#, true),
            ("opencode", opencode, r#"{"model": "amazon-bedrock/a"}"#, true),
            ("opencode", opencode, r#"{"$schema": "https://a.invalid/b", "model": "openai/a"}"#, false),
            ("custom", "settings", "", true),
        ] {
            let home = tempfile::tempdir().unwrap();
            crate::disk::write(&home.path().join(file), settings).unwrap();
            let unused =
                add(&mut Reach::default(), program, &Environment::from_pairs([("HOME", home.path())]));
            assert_eq!(!unused.contains(&"AWS_SECRET_ACCESS_KEY"), is_kept, "{program} {settings}");
        }
    }
}
