//! Which clones are in use, and locking one against every use.

use std::path::{Path, PathBuf};

use crate::disk::entries;
use crate::git::CloneFolder;
use crate::model::{PullKey, PullState, Result};
use crate::services::clones::Clones;
use crate::store::Lock;
use crate::trace::OrLog;

impl Clones {
    /// The locks under which nothing uses the clone of this pull request's repository, if all are free.
    pub fn try_lock_repo(&self, key: &PullKey) -> Result<Option<Vec<Lock>>> {
        let (host, repo) = (key.host.clone(), key.repo.to_lowercase());
        let clone = StoredClone { host, repo, folder: CloneFolder(self.clone_dir(key)) };
        let has_agent = self.agent_slots().any(|(_, lock)| lock.is_none());
        if has_agent { Ok(None) } else { self.try_lock_clone(&clone) }
    }

    /// Every lock under which the clone is used, or nothing if one is held.
    pub fn try_lock_clone(&self, clone: &StoredClone) -> Result<Option<Vec<Lock>>> {
        let mut paths = Vec::new();
        for key in self.pulls_of(clone)? {
            // Each lock is an open file, and a repository can have hundreds of pull requests long merged.
            let path = self.home.lock_path("pull", &key.to_string());
            if self.is_open(&key)? {
                paths.push(path);
            } else if Lock::try_take(path)?.is_none() {
                return Ok(None);
            }
            paths.extend(key.is_local().then(|| self.home.lock_path("review", &key.to_string())));
        }
        let name = format!("{}/{}", clone.host, clone.repo);
        paths.extend(["tree", "fetch"].map(|part| self.home.lock_path(part, &name)));
        paths.iter().map(Lock::try_take).collect()
    }

    pub fn has_open_pull(&self, clone: &StoredClone) -> Result<bool> {
        self.pulls_of(clone)?.iter().try_fold(false, |has_open, key| Ok(has_open || self.is_open(key)?))
    }

    fn is_open(&self, key: &PullKey) -> Result<bool> {
        Ok(!self.home.db.work(key)?.is_removed
            && self.home.db.pull(key)?.is_some_and(|it| it.state == PullState::Open))
    }

    fn pulls_of(&self, clone: &StoredClone) -> Result<Vec<PullKey>> {
        Ok(self.home.cached_keys()?.into_iter().filter(|key| self.clone_dir(key) == clone.folder.0).collect())
    }

    /// The folder of each agent that has run, with its lock unless the agent is running still.
    pub fn agent_slots(&self) -> impl Iterator<Item = (PathBuf, Option<Lock>)> {
        folders(&self.home.agent_dir()).filter(|dir| name(dir).parse::<u32>().is_ok()).map(move |dir| {
            let lock = Lock::try_take(self.home.lock_path("agent", &name(&dir))).or_log().flatten();
            (dir, lock)
        })
    }
}

pub struct StoredClone {
    pub host: String,
    /// In lower case, as the clone's folder is named.
    pub repo: String,
    pub folder: CloneFolder,
}

pub fn folders(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(dir).filter(|path| path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()))
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
