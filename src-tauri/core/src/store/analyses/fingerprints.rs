//! Tells whether a pull request's files have changed, without reading them.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use super::{files, folders};
use crate::log::locked;
use crate::model::{PullKey, Result};

/// A watch misses a change behind a link or on another machine, so no fingerprint is trusted for longer.
const TRUSTED: Duration = Duration::from_secs(20);
/// Within one tick of the coarsest file clock, a second write can leave the time as it was.
const TICK: Duration = Duration::from_secs(2);

/// A repository in lower case, and a number.
type Folder = (String, u64);

#[derive(Debug, Default)]
pub struct FileFingerprints(Mutex<CachedFingerprint>);

#[derive(Debug, Default)]
struct CachedFingerprint {
    /// Fingerprints are kept only for this root, whose watcher says when to forget them.
    watched: Option<PathBuf>,
    fingerprints: HashMap<Folder, (Instant, u64)>,
    /// The pull requests that a folder's files name, with the fingerprint at which they were read.
    named: HashMap<Folder, (u64, Vec<PullKey>)>,
}

impl FileFingerprints {
    pub(super) fn of(&self, root: &Path, repo: &str, number: u64) -> Result<u64> {
        // The lock is held throughout, so that a fingerprint taken before a change is never stored after it.
        let mut known = locked(&self.0);
        if known.watched.as_deref() != Some(root) {
            return take(root, repo, number);
        }
        let folder = (repo.to_lowercase(), number);
        if let Some((_, fingerprint)) =
            known.fingerprints.get(&folder).filter(|(at, _)| at.elapsed() < TRUSTED)
        {
            return Ok(*fingerprint);
        }
        let fingerprint = take(root, repo, number)?;
        known.fingerprints.insert(folder, (Instant::now(), fingerprint));
        Ok(fingerprint)
    }

    pub(super) fn named(
        &self,
        root: &Path,
        repo: &str,
        number: u64,
        read: impl FnOnce() -> Vec<PullKey>,
    ) -> Vec<PullKey> {
        let Ok(fingerprint) = self.of(root, repo, number) else { return read() };
        let folder = (repo.to_lowercase(), number);
        if let Some((_, pulls)) =
            locked(&self.0).named.get(&folder).filter(|(earlier, _)| *earlier == fingerprint)
        {
            return pulls.clone();
        }
        let pulls = read();
        locked(&self.0).named.insert(folder, (fingerprint, pulls.clone()));
        pulls
    }

    pub(super) fn forget(&self, repo: &str, number: u64) {
        locked(&self.0).fingerprints.remove(&(repo.to_lowercase(), number));
    }

    pub(super) fn forget_all(&self) {
        locked(&self.0).fingerprints.clear();
    }

    pub(super) fn set_watched(&self, root: &Path, is_watched: bool) {
        let mut known = locked(&self.0);
        known.fingerprints.clear();
        if is_watched || known.watched.as_deref() == Some(root) {
            known.watched = is_watched.then(|| root.to_owned());
        }
    }
}

fn take(root: &Path, repo: &str, number: u64) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for (_, path) in folders::files(root, repo, number)? {
        path.as_os_str().hash(&mut hasher);
        let Ok(file) = fs::metadata(&path) else { continue };
        let modified = file.modified().ok();
        (file.len(), modified, file.created().ok()).hash(&mut hasher);
        if is_recent(modified) {
            files::read(&path).ok().hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}

/// Looks only at each pull request's folder, so it misses a file that is edited in place.
pub(super) fn of_folders(root: &Path, pulls: &[&PullKey]) -> Vec<u64> {
    let mut repos: HashMap<&str, Vec<PathBuf>> = HashMap::new();
    let mut fingerprints = Vec::new();
    for pull in pulls {
        let mut hasher = DefaultHasher::new();
        // Another release may read the same files differently.
        env!("CARGO_PKG_VERSION").hash(&mut hasher);
        for repo in repos.entry(&pull.repo).or_insert_with(|| folders::repo_folders(root, &pull.repo)).iter()
        {
            let path = folders::feedback_folder(repo, pull.number);
            let Ok(folder) = fs::metadata(&path) else { continue };
            let modified = folder.modified().ok();
            (path.as_os_str(), modified, is_recent(modified)).hash(&mut hasher);
        }
        fingerprints.push(hasher.finish());
    }
    fingerprints
}

fn is_recent(modified: Option<SystemTime>) -> bool {
    modified.and_then(|at| at.elapsed().ok()).is_none_or(|age| age < TICK)
}
