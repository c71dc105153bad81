//! The paths of a tree that an agent would load as its own configuration or orders.

const NAMES: &[&str] = &[
    ".agents",
    ".claude",
    ".codex",
    ".cursor",
    ".cursorrules",
    ".env",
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
    path.split(['/', '\\']).map(folded).any(|name| {
        let is_loaded = |kind: &str| !["example", "sample", "template"].iter().any(|end| kind.ends_with(end));
        NAMES.contains(&name.as_str()) || name.strip_prefix(".env.").is_some_and(is_loaded)
    })
}

/// Whether a hidden path must not be quoted to an agent either.
pub fn may_hold_secrets(path: &str) -> bool {
    path.split(['/', '\\']).any(|name| folded(name).starts_with(".env"))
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
            assert!(!is_hidden(path), "{path}");
        }
    }
}
