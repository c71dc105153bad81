//! Locks between Redress's processes. The system releases one when its process dies.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::disk;
use crate::model::{Problem, Result};
use crate::trace::OrLog;

#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    /// Gives nothing if the lock is held, by this process or another.
    pub fn try_take(path: impl AsRef<Path>) -> Result<Option<Self>> {
        let path = path.as_ref();
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => {
                // The last holder's name must not pass for this one's.
                file.set_len(0).or_log();
                Ok(Some(Self(file)))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Problem::io("lock", path, &error)),
        }
    }

    /// Waits for the lock. It polls, so that dropping the future leaves no thread waiting.
    pub async fn take(path: impl AsRef<Path>) -> Result<Self> {
        let began = Instant::now();
        loop {
            if let Some(lock) = Self::try_take(&path)? {
                return Ok(lock);
            }
            // A short wait ends promptly, and a long one costs little.
            let pause = (began.elapsed() / 10).clamp(Duration::from_millis(1), Duration::from_millis(25));
            tokio::time::sleep(pause).await;
        }
    }

    /// Writes the holder's name for those who wait. The name is a courtesy, so the lock holds even on a full disk.
    pub fn sign(&self, name: &str) {
        (&self.0).write_all(name.as_bytes()).or_log();
    }

    /// The name that the holder signed with, on systems that let a locked file be read.
    pub fn holder(path: &Path) -> Option<String> {
        std::fs::read_to_string(path).ok().filter(|name| !name.is_empty())
    }

    pub(super) fn exclusive(path: &Path) -> Result<Self> {
        Self::wait(path, File::lock)
    }

    pub fn shared(path: &Path) -> Result<Self> {
        Self::wait(path, File::lock_shared)
    }

    /// Locks the folder itself where the system can, which leaves no file behind and needs no disk space.
    pub(super) fn folder(folder: &Path) -> Result<Self> {
        disk::create_folder(folder)?;
        match File::open(folder).and_then(|file| file.lock().map(|()| file)) {
            Ok(file) => Ok(Self(file)),
            Err(_) => Self::exclusive(&folder.join(".redress.lock")),
        }
    }

    pub(super) fn file(&self) -> &File {
        &self.0
    }

    fn wait(path: &Path, lock: fn(&File) -> io::Result<()>) -> Result<Self> {
        let file = open(path)?;
        lock(&file).map_err(|error| Problem::io("lock", path, &error))?;
        Ok(Self(file))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is just being started holds a copy of the descriptor.
        self.0.unlock().or_log();
    }
}

fn open(path: &Path) -> Result<File> {
    disk::create_folder(disk::folder_of(path))?;
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    file.map_err(|error| Problem::io("open", path, &error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_lock_has_one_holder_until_it_is_dropped() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("locks/pull");
        let first = Lock::try_take(&path).unwrap().unwrap();
        first.sign("acme/app#1");
        assert!(Lock::try_take(&path).unwrap().is_none());
        #[cfg(unix)]
        assert_eq!(Lock::holder(&path).as_deref(), Some("acme/app#1"));
        let waiting = tokio::spawn(Lock::take(path.clone()));
        tokio::task::yield_now().await;
        assert!(!waiting.is_finished());
        drop(first);
        let _second = waiting.await.unwrap().unwrap();
        assert_eq!(Lock::holder(&path), None);
        assert!(Lock::try_take(&path).unwrap().is_none());
    }
}
