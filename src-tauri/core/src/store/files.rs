//! Bounded reads and durable, atomic writes of text files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::text;
use crate::disk::{self, folder_of};
use crate::model::{Problem, ProblemCode, Result};
use crate::platform;
use crate::trace::OrLog;

/// The file's text with its own line endings, or nothing if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    let failed = |error| Problem::io("read", path, &error);
    let Some(metadata) = disk::if_present(fs::metadata(path)).map_err(failed)? else { return Ok(None) };
    // Opening a pipe would wait for ever.
    if !metadata.is_file() {
        return Err(Problem::malformed(path, "it is not a file"));
    }
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(failed)?;
    file.take(text::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    let (text, _) = text::decode(&bytes).map_err(|reason| Problem::malformed(path, reason))?;
    Ok(Some(text))
}

/// Replaces the file whole or not at all. A symbolic link stays one, and permissions are kept.
pub fn write(path: &Path, text: &str) -> Result<()> {
    if text.len() > text::MAX_BYTES {
        let cause = format!("Could not write {}: {}.", path.display(), text::too_large());
        return Err(Problem::new(ProblemCode::Storage, cause, "Shorten the text and try again."));
    }
    replace(path, text.as_bytes()).map_err(|error| Problem::io("write", path, &error))
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = link_target(path)?;
    let folder = folder_of(&target);
    fs::create_dir_all(folder)?;
    // The default of a temporary file would hide a new file from the person's group.
    let mut temporary = tempfile::Builder::new()
        .prefix(".redress-")
        .suffix(".tmp")
        .make_in(folder, |path| File::create_new(path))?;
    if let Ok(metadata) = fs::metadata(&target) {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&target)?;
    sync_folder(folder);
    Ok(())
}

/// Makes a rename durable. Windows and some file systems cannot, and the rename stands all the same.
pub fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).or_log();
}

/// Follows links by hand, because the last one may point at a file that does not exist yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Takes away what other users may do with a file or folder, if it is there.
pub fn make_private(path: &Path) -> Result<()> {
    let closed = disk::if_present(platform::make_private(path));
    closed.map(drop).map_err(|error| Problem::io("keep other users out of", path, &error))
}

/// Makes the folder if need be, and closes it to other users.
pub fn private_folder(folder: &Path) -> Result<()> {
    disk::create_folder(folder)?;
    make_private(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_write_goes_through_a_link_and_keeps_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let dir = tempfile::tempdir().unwrap();
        let (link, real) = (dir.path().join("link"), dir.path().join("real"));
        symlink("real", &link).unwrap();
        write(&link, "one").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        write(&link, "two").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "two");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_file_that_could_not_be_read_back_is_not_written() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("file");
        write(&path, "old").unwrap();
        assert!(write(&path, &"a".repeat(text::MAX_BYTES + 1)).unwrap_err().cause.contains("8 MB"));
        assert_eq!(read(&path).unwrap().unwrap(), "old");
    }
}
