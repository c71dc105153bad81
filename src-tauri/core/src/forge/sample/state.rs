//! What the sample's forge remembers: one JSON file, locked while it changes and replaced whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{damaged, unknown};
use crate::disk;
use crate::forge::Issue;
use crate::model::{NodeId, Problem, Pull, Result, Thread};

const FILE: &str = "forge.json";
/// The state's own file is replaced, so it cannot carry the lock.
const LOCK: &str = "forge.lock";
/// Stands for the sample's folder in the file, so that the folder can move.
const HERE: &str = "./";

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub pulls: Vec<Pull>,
    /// How often each run has been repeated.
    #[serde(default)]
    pub reruns: BTreeMap<u64, u32>,
    /// By repository in lower case, oldest first.
    issues: BTreeMap<String, Vec<Issue>>,
    last_number: u64,
    /// The comments on which the viewer has put a 👍.
    #[serde(default)]
    pub thumbs_up: BTreeSet<NodeId>,
}

impl State {
    pub fn starting_after(last_number: u64) -> Self {
        Self { last_number, ..Self::default() }
    }

    pub fn exists(dir: &Path) -> bool {
        dir.join(FILE).exists()
    }

    pub fn read(dir: &Path) -> Result<Self> {
        let _lock = lock(dir)?;
        Self::load(dir)
    }

    /// Nothing is kept of a change that fails.
    pub fn update<R>(dir: &Path, change: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let _lock = lock(dir)?;
        let mut state = Self::load(dir)?;
        let result = change(&mut state)?;
        state.save(dir)?;
        Ok(result)
    }

    pub fn save(mut self, dir: &Path) -> Result<()> {
        for url in self.repository_urls() {
            if let Ok(inside) = Path::new(url).strip_prefix(dir) {
                *url = format!("{HERE}{}", inside.display());
            }
        }
        // Counting here too keeps the number of a comment that is later deleted from returning.
        self.last_number = self.highest_number();
        disk::write(&dir.join(FILE), serde_json::to_vec_pretty(&self).map_err(damaged)?)
    }

    /// Higher than that of any comment or review so far, whoever added it.
    pub fn next_number(&mut self) -> u64 {
        self.last_number = self.highest_number().saturating_add(1);
        self.last_number
    }

    pub fn pull_mut(&mut self, id: &NodeId) -> Result<&mut Pull> {
        self.pulls.iter_mut().find(|pull| &pull.id == id).ok_or_else(|| unknown("That pull request"))
    }

    pub fn thread_mut(&mut self, id: &NodeId) -> Result<&mut Thread> {
        let mut threads = self.pulls.iter_mut().flat_map(|pull| &mut pull.threads);
        threads.find(|thread| &thread.id == id).ok_or_else(|| unknown("That thread"))
    }

    pub fn issues_mut(&mut self, repo: &str) -> Result<&mut Vec<Issue>> {
        if !self.pulls.iter().any(|pull| pull.key.repo.eq_ignore_ascii_case(repo)) {
            return Err(unknown(repo));
        }
        Ok(self.issues.entry(repo.to_lowercase()).or_default())
    }

    fn load(dir: &Path) -> Result<Self> {
        let path = dir.join(FILE);
        let bytes = fs::read(&path).map_err(|error| Problem::io("read", &path, &error))?;
        let mut state: Self = serde_json::from_slice(&bytes)
            .map_err(|error| damaged(format!("{}: {error}", path.display())))?;
        for url in state.repository_urls() {
            if let Some(inside) = url.strip_prefix(HERE) {
                *url = dir.join(inside).display().to_string();
            }
        }
        Ok(state)
    }

    fn highest_number(&self) -> u64 {
        let comments = self.pulls.iter().flat_map(|pull| {
            let in_threads = pull.threads.iter().flat_map(|thread| &thread.comments);
            in_threads.chain(pull.reviews.iter().map(|review| &review.comment)).chain(&pull.comments)
        });
        comments.filter_map(|comment| comment.number.parse().ok()).fold(self.last_number, u64::max)
    }

    fn repository_urls(&mut self) -> impl Iterator<Item = &mut String> {
        self.pulls
            .iter_mut()
            .flat_map(|pull| pull.head_repo.iter_mut().map(|head| &mut head.url).chain([&mut pull.repo_url]))
    }
}

fn lock(dir: &Path) -> Result<File> {
    let path = dir.join(LOCK);
    let file = File::options().create(true).write(true).truncate(false).open(&path);
    file.and_then(|file| file.lock().map(|()| file)).map_err(|error| Problem::io("lock", &path, &error))
}
