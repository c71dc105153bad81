//! What notifications have dealt with, so that a restart repeats none.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files;
use crate::model::Result;
use crate::trace::OrLog;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Announced {
    pub is_paused: bool,
    /// The accounts that have finished their first sync.
    pub hosts: BTreeSet<String>,
    /// For each pull request, the items that were announced or passed over.
    pub pulls: BTreeMap<String, BTreeSet<String>>,
    /// The pull requests on whose round work ended while notifications were held back.
    pub held_rounds: BTreeSet<String>,
    /// For each open pull request, the states that were announced or passed over and still hold, such as "approved".
    pub standings: BTreeMap<String, BTreeSet<String>>,
}

impl Announced {
    /// A file that cannot be read counts as none, which makes the next sync a silent first one.
    pub fn read(path: &Path) -> Self {
        let source = files::read(path).or_log().flatten();
        source.and_then(|source| serde_json::from_str(&source).or_log()).unwrap_or_default()
    }

    /// What was announced under a pull request's former name is no news under its new one.
    /// The items are copied, because another repository may have that name by now.
    pub fn follow(&mut self, old: &str, new: &str) {
        let Some(seen) = self.pulls.get(old).cloned() else { return };
        if !self.pulls.contains_key(new) && self.held_rounds.remove(old) {
            self.held_rounds.insert(new.to_owned());
        }
        self.pulls.entry(new.to_owned()).or_default().extend(seen);
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::write(path, &format!("{}\n", serde_json::json!(self)))
    }
}
