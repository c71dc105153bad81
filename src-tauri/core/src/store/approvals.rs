//! The approval loop's files: `.redress/<key>/state.json`, in a folder that git ignores, and its output.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::files;
use crate::model::{Approval, Problem, Result};

pub struct ApprovalFiles {
    root: PathBuf,
    folder: PathBuf,
}

impl ApprovalFiles {
    pub fn new(dir: &Path, key: &str) -> Self {
        let root = dir.join(".redress");
        Self { folder: root.join(key), root }
    }

    pub fn state_path(&self) -> PathBuf {
        self.folder.join("state.json")
    }

    pub fn read(&self) -> Result<Option<Approval>> {
        let path = self.state_path();
        let Some(text) = files::read(&path)? else { return Ok(None) };
        serde_json::from_str(&text).map(Some).map_err(|error| Problem {
            next_step: "Correct that file, or start afresh with --reset.".to_owned(),
            ..Problem::malformed(&path, error)
        })
    }

    pub fn save(&self, state: &Approval) -> Result<()> {
        let ignore = self.root.join(".gitignore");
        if ignore.symlink_metadata().is_err() {
            files::write(&ignore, "*\n")?;
        }
        write_json(&self.state_path(), state)
    }

    pub fn write_approved(&self, state: &Approval, output: &Path) -> Result<()> {
        write_json(output, &state.approved())
    }

    /// Anything else that was put in the folder stays, and the folder with it.
    pub fn remove(&self) -> Result<()> {
        let path = self.state_path();
        match fs::remove_file(&path).and_then(|()| fs::remove_dir(&self.folder)) {
            Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::DirectoryNotEmpty) => {
                Err(Problem::io("remove", &path, &error))
            }
            Ok(()) | Err(_) => Ok(()),
        }
    }
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let text =
        serde_json::to_string_pretty(value).map_err(|error| Problem::io("write", path, &error.into()))?;
    files::write(path, &format!("{text}\n"))
}
