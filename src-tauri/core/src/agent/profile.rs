//! The agents that Redress knows, and how each is started for reading or for editing.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::{Access, dotenv, own_files};
use crate::model::{Problem, ProblemCode, Result};
use crate::process::Environment;
use crate::trace::OrLog;

pub struct Profile {
    /// What the `agent` setting holds, and the name of the maker's own program.
    pub name: &'static str,
    pub title: &'static str,
    /// The program that speaks the protocol, which for some is an adapter.
    pub program: &'static str,
    package: &'static str,
    /// The next step when it is not signed in.
    sign_in: &'static str,
    /// The oldest Node that its package supports, where it names one.
    node: Option<u32>,
    restrict: fn(&mut Launch, Access) -> Result<()>,
}

pub static PROFILES: [Profile; 4] = [
    Profile {
        name: "claude",
        title: "Claude Code",
        program: "claude-agent-acp",
        package: "@agentclientprotocol/claude-agent-acp@0.101.0",
        sign_in: "Run `claude` in a terminal and sign in, then try again.",
        node: Some(22),
        restrict: claude,
    },
    Profile {
        name: "codex",
        title: "Codex",
        program: "codex-acp",
        package: "@agentclientprotocol/codex-acp@2.13.0",
        sign_in: "Run `codex login` in a terminal and sign in, then try again.",
        node: None,
        restrict: codex,
    },
    Profile {
        name: "gemini",
        title: "Gemini CLI",
        program: "gemini",
        package: "@google/gemini-cli",
        sign_in: "Personal Google logins no longer work with it. Put GEMINI_API_KEY in ~/.gemini/.env, or run \
            `gemini` in a terminal and sign in with Vertex AI or a Code Assist licence, then try again.",
        node: Some(20),
        restrict: gemini,
    },
    Profile {
        name: "opencode",
        title: "OpenCode",
        program: "opencode",
        package: "opencode-ai",
        sign_in: "Run `opencode auth login` in a terminal and sign in, then try again.",
        node: None,
        restrict: opencode,
    },
];

impl Profile {
    /// By name or title, however it is spaced.
    pub fn named(setting: &str) -> Option<&'static Self> {
        let plain = |text: &str| text.trim().replace([' ', '-', '_'], "").to_lowercase();
        PROFILES.iter().find(|profile| [profile.name, profile.title].map(plain).contains(&plain(setting)))
    }

    pub fn install(&self) -> String {
        format!("npm install --global {}", self.package)
    }
}

/// Everything that it takes to start one agent.
pub struct Launch {
    pub title: String,
    pub(super) access: Access,
    pub(super) environment: Environment,
    pub(super) program: PathBuf,
    pub(super) args: Vec<String>,
    /// How to sign in, if Redress knows that.
    pub(super) sign_in: Option<&'static str>,
    pub(super) node: Option<u32>,
    /// Options of the new session that only this agent understands.
    pub(super) meta: Option<Map<String, Value>>,
    /// Chosen if the session offers it.
    pub(super) mode: Option<&'static str>,
}

impl Launch {
    /// `setting` is a profile's name or a command line. A line that starts a profile's program gets that
    /// profile's restrictions too.
    pub fn new(setting: &str, access: Access, environment: &Environment) -> Result<Self> {
        let mut words = match Profile::named(setting) {
            Some(profile) => vec![profile.program.to_owned()],
            None => split(setting, environment)?,
        }
        .into_iter();
        let program = words.next().unwrap_or_default();
        let stem = Path::new(&program).file_stem().unwrap_or_default();
        let profile = PROFILES.iter().find(|profile| stem.eq_ignore_ascii_case(profile.program));
        let mut launch = Self {
            title: profile.map_or("The agent", |profile| profile.title).to_owned(),
            access,
            environment: environment.without_forge_keys(),
            program: environment.which(&program).ok_or_else(|| missing(&program, profile))?,
            args: words.collect(),
            sign_in: profile.map(|profile| profile.sign_in),
            node: profile.and_then(|profile| profile.node),
            meta: None,
            mode: None,
        };
        profile.iter().try_for_each(|profile| (profile.restrict)(&mut launch, access))?;
        Ok(launch)
    }

    fn set(&mut self, name: &str, value: &str) {
        self.environment = self.environment.with(name, value);
    }

    fn has_arg(&self, start: &str) -> bool {
        self.args.iter().any(|arg| arg.starts_with(start))
    }
}

fn claude(launch: &mut Launch, access: Access) -> Result<()> {
    let tools: &[&str] = match access {
        Access::Read => &["Read", "Grep", "Glob"],
        Access::Edit => &["Read", "Grep", "Glob", "Edit", "Write", "Bash"],
    };
    let settings = json!({
        "disableAllHooks": true,
        // A rule to ask outranks the person's rules that allow, but not a sandbox that allows by itself.
        "permissions": {
            "ask": ["Bash", "Edit", "Write"],
            "blockReadsOutsideWorkingDirectories": access == Access::Read,
        },
        "sandbox": { "autoAllowBashIfSandboxed": false },
    });
    let options = json!({
        "settingSources": ["user"],
        "strictMcpConfig": true,
        "tools": tools,
        "settings": settings,
        "allowDangerouslySkipPermissions": false,
        // Otherwise `@path` in a comment would put that file into the prompt.
        "verbatimPrompts": true,
        "persistSession": false,
        "promptSuggestions": false,
    });
    launch.meta = Some(Map::from_iter([("claudeCode".to_owned(), json!({ "options": options }))]));
    // `acceptEdits` would also run commands such as `rm` and `mv` unasked.
    launch.mode = Some("default");
    Ok(())
}

fn codex(launch: &mut Launch, access: Access) -> Result<()> {
    let mode = match access {
        Access::Read => "read-only",
        Access::Edit => "workspace-write",
    };
    launch.set("INITIAL_AGENT_MODE", mode);
    launch.set("NO_BROWSER", "1");
    Ok(())
}

fn gemini(launch: &mut Launch, _: Access) -> Result<()> {
    // Gemini reads this file only in a folder that it trusts, and trust would also start its MCP servers and hooks.
    // With no home folder the path is relative, and would be read wherever Redress was started.
    let file = Some(own_files::gemini_folder(&launch.environment).join(".env")).filter(|it| it.is_absolute());
    let own = file.as_deref().map(dotenv::read).transpose()?;
    launch.environment = launch.environment.with_defaults(own.unwrap_or_default()).without_forge_keys();
    if !launch.has_arg("--acp") && !launch.has_arg("--experimental-acp") {
        launch.args.push("--acp".to_owned());
    }
    if !launch.has_arg("--approval-mode") {
        // Gemini's plan mode is not read-only: with nobody to ask, Gemini leaves that mode and approves everything.
        launch.args.extend(["--approval-mode", "default"].map(String::from));
    }
    Ok(())
}

fn opencode(launch: &mut Launch, access: Access) -> Result<()> {
    const CONFIG: &str = "OPENCODE_CONFIG_CONTENT";
    let mut permission = json!({ "*": "deny", "read": "allow", "grep": "allow", "glob": "allow" });
    if access == Access::Edit {
        permission["edit"] = "ask".into();
        permission["bash"] = "ask".into();
    }
    // The person's rules for one of its agents outrank global ones, so Redress brings an agent of its own.
    let given = launch.environment.get(CONFIG).and_then(|text| serde_json::from_str(text).or_log());
    let mut config: Map<String, Value> = given.unwrap_or_default();
    config.extend([
        ("agent".to_owned(), json!({ "redress": { "mode": "primary", "permission": permission } })),
        ("default_agent".to_owned(), "redress".into()),
        ("share".to_owned(), "disabled".into()),
        // Otherwise a refusal ends its turn as if the work were done.
        ("experimental".to_owned(), json!({ "continue_loop_on_deny": true })),
        // Formatters and language servers are programs that the tree can supply.
        ("formatter".to_owned(), false.into()),
        ("lsp".to_owned(), false.into()),
    ]);
    launch.set(CONFIG, &Value::from(config).to_string());
    launch.set("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
    // OpenCode also listens on a local port, which any other program could drive.
    let mut password = [0; 16];
    getrandom::fill(&mut password).map_err(|error| {
        Problem::blocked(
            format!("The system gave no random numbers for the agent's password: {error}."),
            "Retry.",
        )
        .caused_by(error.to_string())
    })?;
    launch.set("OPENCODE_SERVER_PASSWORD", &format!("{:032x}", u128::from_le_bytes(password)));
    if !launch.has_arg("acp") {
        launch.args.insert(0, "acp".to_owned());
    }
    Ok(())
}

fn split(line: &str, environment: &Environment) -> Result<Vec<String>> {
    environment.words(line).ok_or_else(|| {
        let cause = format!("The agent's command line {line:?} is empty or has an unclosed quote.");
        Problem::usage(cause, "Correct the setting `agent`.")
    })
}

fn missing(program: &str, profile: Option<&Profile>) -> Problem {
    let next_step = match profile {
        Some(profile) => format!("Install it with `{}`.", profile.install()),
        None => {
            let names = PROFILES.each_ref().map(|profile| profile.name).join(", ");
            format!("Set `agent` to one of {names}, or to a command line whose program is on PATH.")
        }
    };
    Problem::new(ProblemCode::Program, format!("The agent's program {program} was not found."), next_step)
}
