//! Whether accounts, tools and files are in order, and what to do if not.

use std::collections::HashMap;
use std::sync::Mutex;

use super::{App, locked};
use crate::model::Problem;

#[derive(Default)]
pub(super) struct Memory {
    /// What each host's last sync or check met. A host that has had neither is absent.
    problems: Mutex<HashMap<String, Vec<Problem>>>,
}

impl App {
    /// Keeps how a host's sync went, for its account's state.
    pub(super) fn note_account(&self, host: &str, problems: &[Problem]) {
        locked(&self.health.problems).insert(host.to_owned(), problems.to_vec());
    }
}
