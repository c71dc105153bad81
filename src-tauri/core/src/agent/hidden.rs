//! The paths of a tree that an agent would load as its own configuration or orders.

use regex::regex;

use crate::rules::credentials::HIDDEN;

const NAMES: &[&str] = &[
    ".agents",
    ".claude",
    ".codex",
    ".cursor",
    ".cursorrules",
    ".gemini",
    ".mcp.json",
    ".opencode",
    "agents.md",
    "agents.override.md",
    // OpenCode is built with Bun, which preloads the scripts that this names.
    "bunfig.toml",
    "claude.local.md",
    "claude.md",
    "gemini.md",
    "opencode.json",
    "opencode.jsonc",
];

/// Whether the path is kept out of an agent's checkout, in whichever folder and letter case it is.
pub fn is_hidden(path: &str) -> bool {
    names(path).any(|name| NAMES.contains(&name.as_str()) || is_dotenv(&name))
}

/// Whether a hidden path must not reach an agent in any other way either. Agents' settings hold keys too.
pub fn may_hold_secrets(path: &str) -> bool {
    let holds_settings = |name: String| [".json", ".jsonc", ".toml"].iter().any(|end| name.ends_with(end));
    names(path).any(|name| is_dotenv(&name))
        || (is_hidden(path) && names(path).last().is_some_and(holds_settings))
}

fn is_dotenv(name: &str) -> bool {
    let is_loaded = |kind: &str| !["example", "sample", "template"].iter().any(|end| kind.ends_with(end));
    name == ".env" || name.strip_prefix(".env.").is_some_and(is_loaded)
}

fn names(path: &str) -> impl Iterator<Item = String> {
    path.split(['/', '\\']).map(folded)
}

/// The lines of withheld files that set a variable, which a comment or a check's output may repeat.
pub struct SecretLines(Vec<String>);

impl SecretLines {
    pub fn of(texts: &[String]) -> Self {
        // A shorter value is no secret, and a line such as `DEBUG=1` stands in other files too.
        let setting = regex!(r"(?m)^[ \t]*(?:export +)?([\w.-]+[ \t]*=[^\r\n]{7,}\S)");
        let found = texts.iter().flat_map(|text| setting.captures_iter(text));
        let mut lines = Vec::from_iter(found.map(|found| found[1].to_owned()));
        lines.sort_by_key(|line| std::cmp::Reverse(line.len()));
        Self(lines)
    }

    pub fn mask(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, line| text.replace(line, HIDDEN))
    }
}

/// The name as the most lenient file system compares it.
pub(super) fn folded(name: &str) -> String {
    let is_ignored = |c| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    name.replace(is_ignored, "").trim_end_matches(['.', ' ']).to_uppercase().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn configuration_is_hidden_under_every_spelling() {
        for path in [
            ".codex/config.toml",
            "web/.OpenCode/plugin/a.js",
            "AGENTS.md.",
            "opencode.j\u{17f}on",
            ".cla\u{200c}ude",
            ".env.local",
        ] {
            assert!(is_hidden(path), "{path}");
        }
        for path in ["src/agents/codex.rs", ".env.example", ".environment", "docs/claude.md.txt"] {
            assert!(!is_hidden(path) && !may_hold_secrets(path), "{path}");
        }
    }

    #[test]
    fn variables_and_settings_may_hold_secrets_and_rules_do_not() {
        assert!(
            ["api/.ENV", ".env.local", ".mcp.json", ".codex/config.toml"].into_iter().all(may_hold_secrets)
        );
        assert!(!["CLAUDE.md", ".cursor/rules/a.mdc", "package.json"].into_iter().any(may_hold_secrets));
    }
}
