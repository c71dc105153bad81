//! The names that repositories once had, and the renames whose moving is not finished.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::json_file::JsonFile;
use crate::model::{PullKey, Rename};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Names {
    /// Each is noted before anything moves, and they are carried out in this order.
    pub pending: Vec<Rename>,
    /// By host and then by today's name, in lower case.
    former: BTreeMap<String, BTreeMap<String, BTreeSet<String>>>,
}

impl Names {
    /// In lower case.
    pub fn before(&self, host: &str, repo: &str) -> Vec<String> {
        let names = self.former.get(&host.to_lowercase()).and_then(|repos| repos.get(&repo.to_lowercase()));
        names.into_iter().flatten().cloned().collect()
    }

    pub fn keys_before(&self, key: &PullKey) -> Vec<PullKey> {
        self.before(&key.host, &key.repo).into_iter().map(|repo| PullKey { repo, ..key.clone() }).collect()
    }

    pub fn add(&mut self, host: &str, from: &str, to: &str) {
        let repos = self.former.entry(host.to_lowercase()).or_default();
        let (from, to) = (from.to_lowercase(), to.to_lowercase());
        let earlier = repos.remove(&from).unwrap_or_default();
        let names = earlier.into_iter().chain([from]).filter(|name| *name != to);
        repos.entry(to.clone()).or_default().extend(names);
    }
}

pub type Renames = JsonFile<Names>;
