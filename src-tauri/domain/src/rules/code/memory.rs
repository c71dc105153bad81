//! What tests of the rules share: a branch held in memory, and a seed.

#![allow(clippy::unwrap_used, reason = "only tests use this")]

use std::collections::{BTreeMap, BTreeSet};

use proptest::test_runner::{Config, RngSeed};

use crate::model::{Blob, Branch, CommitId, FileEdit, History, LineRange, Patch, Place, digest};

/// The file that most tests are about.
pub const PATH: &str = "src/cart.js";

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

#[derive(Debug)]
pub struct MemoryHistory {
    pub branch: Branch,
    trees: BTreeMap<CommitId, BTreeMap<String, Blob>>,
    renames: BTreeMap<String, String>,
}

impl MemoryHistory {
    /// An empty base, then a commit for each version of `PATH`.
    pub fn of<B: AsRef<[u8]>>(versions: &[B]) -> Self {
        let base = CommitId(digest(&["base"], 40));
        let branch = Branch { head: base.clone(), base: Some(base.clone()), ..Branch::default() };
        let mut memory = Self { branch, trees: [(base, BTreeMap::new())].into(), renames: BTreeMap::new() };
        for bytes in versions {
            memory.commit(&[(PATH, Some(Blob::file(bytes.as_ref())))]);
        }
        memory
    }

    pub fn commit(&mut self, files: &[(&str, Option<Blob>)]) -> CommitId {
        let mut tree = self.trees[&self.branch.head].clone();
        for (path, blob) in files {
            match blob {
                Some(blob) => tree.insert((*path).to_owned(), blob.clone()),
                None => tree.remove(*path),
            };
        }
        let id = CommitId(digest(&[self.branch.head.as_str()], 40));
        self.trees.insert(id.clone(), tree);
        self.branch.commits.push(id.clone());
        (self.branch.head, self.branch.forge_head) = (id.clone(), id.clone());
        id
    }

    pub fn rename(&mut self, to: &str, content: &str) {
        self.commit(&[(PATH, None), (to, Some(Blob::file(content)))]);
        self.renames.extend([(PATH.to_owned(), to.to_owned()), (to.to_owned(), PATH.to_owned())]);
    }

    /// Loses the first commit, as a force push does.
    pub fn force_push(&mut self) {
        self.trees.remove(&self.branch.commits.remove(0));
    }

    /// A comment on the first commit, with the hunk that the forge would keep.
    pub fn place(&self, start: u32, end: u32) -> Place {
        let commit = self.branch.commits[0].clone();
        let text = String::from_utf8_lossy(&self.trees[&commit][PATH].bytes).into_owned();
        let first = start.saturating_sub(3).max(1);
        let rows = text.split('\n').take(end as usize).skip(first as usize - 1);
        let rows: String = rows.map(|row| format!("\n+{row}")).collect();
        Place {
            path: PATH.to_owned(),
            original_lines: Some(LineRange { start, end }),
            original_commit: Some(commit),
            diff_hunk: format!("@@ -0,0 +{first},99 @@{rows}"),
            ..Place::default()
        }
    }
}

impl History for MemoryHistory {
    fn has(&self, commit: &CommitId) -> bool {
        self.trees.contains_key(commit)
    }

    fn file(&self, commit: &CommitId, path: &str) -> Option<Blob> {
        self.trees.get(commit)?.get(path).cloned()
    }

    fn patch(&self, (from, to): &(CommitId, CommitId)) -> Option<Patch> {
        let paths = BTreeSet::from_iter([self.changed(from, to)?, self.changed(to, from)?].concat());
        let edit =
            |path: String| FileEdit { before: self.file(from, &path), after: self.file(to, &path), path };
        Some(paths.into_iter().map(edit).collect())
    }

    fn renamed(&self, from: &CommitId, to: &CommitId, path: &str) -> Option<String> {
        self.file(from, path)?;
        self.renames.get(path).filter(|name| self.file(to, name).is_some()).cloned()
    }

    fn changed(&self, from: &CommitId, to: &CommitId) -> Option<Vec<String>> {
        let (from, to) = (self.trees.get(from)?, self.trees.get(to)?);
        Some(
            to.iter()
                .filter(|(path, blob)| from.get(*path) != Some(blob))
                .map(|(path, _)| path.clone())
                .collect(),
        )
    }
}
