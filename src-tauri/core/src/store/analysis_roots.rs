//! The folders that analysis files have been kept in, so that a change of folder leaves none behind unnoticed.

use std::path::{Path, PathBuf};

use super::{Lock, files};
use crate::disk;
use crate::model::Result;

pub struct AnalysisRoots {
    path: PathBuf,
}

impl AnalysisRoots {
    /// `path` is a file with one folder on each line.
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn list(&self) -> Result<Vec<PathBuf>> {
        Ok(files::read(&self.path)?.unwrap_or_default().lines().map(PathBuf::from).collect())
    }

    /// Adds the folder to the list, or takes it off.
    pub fn set(&self, root: &Path, is_listed: bool) -> Result<()> {
        if self.list()?.iter().any(|other| other == root) == is_listed {
            return Ok(());
        }
        let _lock = Lock::folder(disk::folder_of(&self.path))?;
        let mut roots = self.list()?;
        roots.retain(|other| other != root);
        roots.extend(is_listed.then(|| root.to_owned()));
        files::write(&self.path, &String::from_iter(roots.iter().map(|root| format!("{}\n", root.display()))))
    }
}
