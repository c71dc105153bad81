//! Lists, replaces, moves and removes files and folders. Each failure names its path.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{NamedTempFile, TempDir};

use crate::model::{Problem, Result, digest};
use crate::trace::OrLog;

const SCRATCH: &str = "scratch-";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Replaces a file in one step, making its folder if need be. It does not wait for the disk.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = folder_of(path);
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(bytes.as_ref())?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| Problem::io("write", path, &error))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Gives `None` in place of the error that there is no such file or folder.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// Moves a file or a folder, making the folder that it goes into if need be.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    create_folder(folder_of(to))?;
    fs::rename(from, to).map_err(|error| Problem::io("move", from, &error))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| Problem::io("create", path, &error))
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    let removed = match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(error) if is_absent(&error) => Ok(()),
        Err(error) => Err(error),
    };
    removed.map_err(|error| Problem::io("remove", path, &error))
}

/// A folder that is removed when dropped. Those that a kill left behind go once they are a day old.
pub fn scratch(parent: &Path) -> Result<TempDir> {
    for entry in entries(parent) {
        let age =
            entry.symlink_metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
        if entry.file_name().unwrap_or_default().to_string_lossy().starts_with(SCRATCH) && age > Some(DAY) {
            remove(&entry)?;
        }
    }
    fs::create_dir_all(parent)
        .and_then(|()| TempDir::with_prefix_in(SCRATCH, parent))
        .map_err(|error| Problem::io("write in", parent, &error))
}

/// The folder's entries in the order of their names. A folder that is absent has none.
pub fn list(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    match fs::read_dir(folder) {
        Ok(listing) => Ok(listing.filter_map(|entry| Some(entry.or_log()?.path())).collect()),
        Err(error) if is_absent(&error) => Ok(BTreeSet::new()),
        Err(error) => Err(Problem::io("list", folder, &error)),
    }
}

/// As `list`, for a caller that can do without the entries of a folder that cannot be read.
pub fn entries(folder: &Path) -> impl DoubleEndedIterator<Item = PathBuf> + use<> {
    list(folder).or_log().into_iter().flatten()
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Removes the entries of `folder` whose names match, and those of its subfolders if `deep`.
pub fn sweep(folder: &Path, deep: bool, matches: fn(&str) -> bool) -> Result<()> {
    let walk = walkdir::WalkDir::new(folder).min_depth(1).max_depth(if deep { usize::MAX } else { 1 });
    let found = walk.contents_first(true).into_iter().flatten();
    found.filter(|it| matches(&it.file_name().to_string_lossy())).try_for_each(|it| remove(it.path()))
}

pub fn is_lock(name: &str) -> bool {
    name.ends_with(".lock")
}

/// Any text as a name for a folder or a ref. Different texts get different names, in any letter case.
pub fn safe_name(text: &str) -> String {
    let readable: String =
        text.chars().take(60).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
    format!("{readable}-{}", digest(&[text], 8))
}
