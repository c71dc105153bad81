//! When each of some things last happened, such as a sign-in to a host, so that a running process learns of it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::{Watcher, files};
use crate::disk;
use crate::log::locked;
use crate::model::{Result, Timestamp, digest};
use crate::trace::OrLog;

#[derive(Clone)]
pub struct Stamps {
    folder: PathBuf,
}

impl Stamps {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// A text that changes with every `record`.
    pub fn last(&self, name: &str) -> Result<Option<String>> {
        files::read(&self.path(name))
    }

    pub fn record(&self, name: &str) -> Result<()> {
        files::write(&self.path(name), &format!("{}{}", own_mark(), Timestamp::now()))
    }

    /// Calls `on_change` on another thread soon after another process has recorded one.
    pub fn watch(&self, on_change: impl Fn() + Send + 'static) -> Result<Watcher> {
        disk::create_folder(&self.folder)?;
        let (this, seen) = (self.clone(), Mutex::new(self.of_others()));
        Watcher::start(self.folder.clone(), Arc::default(), move |_| {
            let now = this.of_others();
            let mut seen = locked(&seen);
            if !now.is_subset(&seen) {
                on_change();
            }
            *seen = now;
        })
    }

    fn of_others(&self) -> BTreeSet<String> {
        // A file with an ending is one that is still being written.
        let paths = disk::entries(&self.folder).filter(|path| path.extension().is_none());
        paths
            .filter_map(|path| files::read(&path).or_log()?)
            .filter(|text| !text.starts_with(&own_mark()))
            .collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(digest(&[&name.to_lowercase()], 16))
    }
}

fn own_mark() -> String {
    format!("{} ", std::process::id())
}
