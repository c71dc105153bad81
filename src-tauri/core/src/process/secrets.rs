//! Keeps the forge's tokens from every child, whatever variable or settings file holds them.

use std::ffi::OsStr;

use regex::regex;

use super::Environment;
use super::environment::TOKENS;
use crate::log::locked;
use crate::rules::credentials::{self, HIDDEN, Known};

pub(super) struct TokenTest(Known);

impl TokenTest {
    /// Whether the variable is named as a token for the forge, or holds a known one, or one of GitHub's form.
    pub fn finds(&self, name: &OsStr, value: &OsStr) -> bool {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        TOKENS.contains(&&*name)
            || regex!(r"(?i)(^|_)(GITHUB|GHE?)_(.*_)?(TOKEN|PAT)$").is_match(&name)
            || self.0.count(&value) > 0
            || credentials::has_github_token(&value)
    }

    /// A settings file without the tokens that `finds` would find. Nothing if it holds none.
    pub fn masked(&self, text: &str) -> Option<String> {
        // A value such as `$GH_TOKEN` or `process.env.GH_TOKEN` only says where the token is.
        let named = regex!(
            r#"(?i-u)((?:\b|_)(?:GITHUB|GHE?)_(?:\w+_)?(?:TOKEN|PAT)(?:["']?\s*[:=]\s*["']|=))[\w-]{8,}"#
        );
        let masked = credentials::mask_github_tokens(text, &self.0);
        let masked = named.replace_all(&masked, format!("${{1}}{HIDDEN}"));
        (masked != text).then(|| masked.into_owned())
    }
}

/// What a child gets in place of a token. The variable stays, because git stops at a missing `GIT_CONFIG_VALUE_0`,
/// and at an empty `GIT_CONFIG_KEY_0`.
pub(super) fn blank(name: &OsStr) -> &'static str {
    if name.to_string_lossy().starts_with("GIT_CONFIG_KEY_") { "redress.withheld" } else { "" }
}

impl Environment {
    /// For a program that acts on other people's words, and so must not reach the SSH agent either.
    pub fn without_forge_keys(&self) -> Self {
        // The copy lacks their variables, and still has to know them in a file.
        self.tokens().for_each(|token| self.withhold(token));
        self.holding(self.for_child()).without(&["SSH_AUTH_SOCK"])
    }

    /// Names a token from elsewhere, such as the keyring, that a variable may hold too. It counts for every copy.
    pub fn withhold(&self, token: &str) {
        locked(&self.withheld).insert(token.to_owned());
    }

    pub(super) fn token_test(&self) -> TokenTest {
        let withheld = locked(&self.withheld).clone();
        TokenTest(Known::new(self.tokens().chain(withheld.iter().map(String::as_str))))
    }
}
