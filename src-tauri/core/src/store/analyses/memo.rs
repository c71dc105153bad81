//! Remembers what a file's text was read as. Every board reads its files, and parsing is the slow part.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::log::locked;

/// Past this many files it starts again, so that memory holds only those in use.
const MOST_FILES: usize = 1000;

pub struct Memo<T>(Mutex<BTreeMap<PathBuf, (String, T)>>);

impl<T: Clone> Memo<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// `input` is all that `parse` depends on. Comparing it, and not a time, means that no edit is missed.
    pub fn get(&self, path: &Path, input: String, parse: impl FnOnce() -> T) -> T {
        let known = || locked(&self.0);
        if let Some((_, value)) = known().get(path).filter(|(earlier, _)| *earlier == input) {
            return value.clone();
        }
        let value = parse();
        let mut known = known();
        if known.len() >= MOST_FILES {
            known.clear();
        }
        known.insert(path.to_owned(), (input, value.clone()));
        value
    }
}
