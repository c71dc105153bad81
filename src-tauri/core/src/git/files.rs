//! The few files that Redress writes in its clone without git.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{NamedTempFile, TempDir};

use crate::model::{Problem, Result, digest};

const SCRATCH: &str = "scratch-";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Replaces a file in one step, making its folder if need be.
pub(super) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(bytes.as_ref())?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| Problem::io("write", path, &error))
}

pub(super) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| Problem::io("create", path, &error))
}

/// Removes a file or a folder, if it is there.
pub(super) fn remove(path: &Path) -> Result<()> {
    let removed = match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    };
    removed.map_err(|error| Problem::io("remove", path, &error))
}

/// A folder that is removed when dropped. Those that a kill left behind go once they are a day old.
pub(super) fn scratch(parent: &Path) -> Result<TempDir> {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(SCRATCH) && age > Some(DAY) {
            remove(&entry.path())?;
        }
    }
    fs::create_dir_all(parent)
        .and_then(|()| TempDir::with_prefix_in(SCRATCH, parent))
        .map_err(|error| Problem::io("write in", parent, &error))
}

/// A folder that is absent or cannot be read has none.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Removes the entries of `folder` whose names match, and those of its subfolders if `deep`.
pub(super) fn sweep(folder: &Path, deep: bool, matches: fn(&str) -> bool) -> Result<()> {
    let walk = walkdir::WalkDir::new(folder).min_depth(1).max_depth(if deep { usize::MAX } else { 1 });
    let mut found = walk.contents_first(true).into_iter().flatten();
    found.try_for_each(
        |it| if matches(&it.file_name().to_string_lossy()) { remove(it.path()) } else { Ok(()) },
    )
}

pub(super) fn is_lock(name: &str) -> bool {
    name.ends_with(".lock")
}

/// Any text as a name for a folder or a ref. Different texts get different names, in any letter case.
pub(super) fn safe_name(text: &str) -> String {
    let readable: String =
        text.chars().take(60).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
    format!("{readable}-{}", digest(&[text], 8))
}
