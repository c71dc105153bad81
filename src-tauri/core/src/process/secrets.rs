//! An environment for a program that acts on other people's words, and so must hold no key to the forge.

use std::ffi::OsString;
use std::sync::LazyLock;

use regex::Regex;

use super::Environment;
use super::environment::TOKENS;

impl Environment {
    /// Every child loses the usual token variables. This also empties any other that holds a token, and cuts off
    /// the SSH agent. They are emptied, because git stops at a missing `GIT_CONFIG_VALUE_0`.
    pub fn without_forge_keys(&self) -> Self {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new("(?:gh[pousr]|github_pat)_[A-Za-z0-9_]{20}").expect("the pattern is valid")
        });
        // A placeholder such as "x" would match nearly everything.
        let known: Vec<&str> =
            TOKENS.iter().filter_map(|name| self.get(name)).filter(|it| it.len() >= 8).collect();
        Self::from_pairs(self.for_child().filter(|(name, _)| *name != "SSH_AUTH_SOCK").map(
            |(name, value)| {
                let text = value.to_string_lossy();
                let is_secret = TOKEN.is_match(&text) || known.iter().any(|token| text.contains(token));
                (name, if is_secret { OsString::new() } else { value })
            },
        ))
    }
}
