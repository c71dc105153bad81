//! An environment for a program that acts on other people's words, and so must hold no key to the forge.

use std::ffi::{OsStr, OsString};

use super::Environment;
use crate::rules::credentials::{self, Known};

impl Environment {
    /// Every child loses the usual token variables. This also empties any other that holds a token, and cuts off
    /// the SSH agent. They are emptied, because git stops at a missing `GIT_CONFIG_VALUE_0`.
    pub fn without_forge_keys(&self) -> Self {
        let holds_token = self.token_test();
        let kept = self.for_child().filter(|(name, _)| *name != "SSH_AUTH_SOCK");
        let mut environment = Self::from_pairs(
            kept.map(|(name, value)| (name, if holds_token(&value) { OsString::new() } else { value })),
        );
        environment.clock = self.clock.clone();
        environment
    }

    /// Tells whether a value holds one of this environment's tokens, or any that has the form of GitHub's.
    pub(super) fn token_test(&self) -> impl Fn(&OsStr) -> bool + use<> {
        let known = Known::new(self.tokens());
        move |value| {
            let text = value.to_string_lossy();
            known.count(&text) > 0 || credentials::has_github_token(&text)
        }
    }
}
