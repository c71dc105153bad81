//! Summaries on disk, so that a start reads no comment again. A missing or damaged one is only derived anew.
//!
//! A file has two lines of JSON: the summary, and then its texts for search, which a start does not read.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::sync::LazyLock;

use crate::disk::entries;
use crate::services::boards::summaries::search::Texts;
use crate::services::boards::summaries::{Summary, hash};
use crate::trace::OrLog;

/// Another build may read comments differently, even under the same version number.
static BUILD: LazyLock<Option<u64>> = LazyLock::new(|| {
    let program = fs::metadata(std::env::current_exe().ok()?).ok()?;
    Some(hash(&(env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok())))
});

pub struct SummaryDiskCache {
    folder: PathBuf,
    build: u64,
}

impl SummaryDiskCache {
    pub fn new(folder: PathBuf) -> Option<Self> {
        Some(Self { folder, build: (*BUILD)? })
    }

    pub fn get(&self, name: &str) -> Option<Summary> {
        let line = BufReader::new(File::open(self.path(name)).ok()?).lines().next()?.ok()?;
        let mut summary: Summary = serde_json::from_str(&line).ok()?;
        // Parsing leaves room for up to twice the rows, and a summary stays as long as the program runs.
        summary.view.items.shrink_to_fit();
        Some(summary)
    }

    /// Absent if the file has been replaced or removed since `summary` was read.
    pub fn texts(&self, name: &str, summary: &Summary) -> Option<Texts> {
        let file = fs::read_to_string(self.path(name)).ok()?;
        let (cache_key, texts): (Option<u64>, Texts) = serde_json::from_str(file.split_once('\n')?.1).ok()?;
        (cache_key == summary.cache_key).then_some(texts)
    }

    /// A write that is cut off leaves no valid JSON, so it need not be atomic.
    pub fn put(&self, name: &str, summary: &Summary) {
        // The data folder above is not made, or a sample project that was just deleted would come back.
        fs::create_dir(&self.folder).or_log();
        let texts = serde_json::to_string(&(summary.cache_key, summary.texts.get()));
        if let (Ok(json), Ok(texts)) = (serde_json::to_string(summary), texts) {
            fs::write(self.path(name), format!("{json}\n{texts}")).or_log();
        }
    }

    /// Removes the summaries of other pull requests, and those that other builds wrote.
    pub fn keep_only(&self, names: &HashSet<String>) {
        let kept: HashSet<PathBuf> = names.iter().map(|name| self.path(name)).collect();
        for path in entries(&self.folder).filter(|path| !kept.contains(path)) {
            fs::remove_file(path).or_log();
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{:016x}.json", hash(&(self.build, name))))
    }
}
