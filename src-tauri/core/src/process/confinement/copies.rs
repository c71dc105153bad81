//! Files of which a confined program gets a copy.
//!
//! An agent renews its login by renaming a new file over the old one, which takes a writable folder. Its real
//! folder also holds settings that would later run unconfined. So it gets a folder of its own, and Redress
//! carries the login between the two.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::disk;
use crate::platform::sandbox::open_untrusted;

const MOST_BYTES: u64 = 1 << 20;

pub(super) struct FileCopy {
    original: PathBuf,
    copy: PathBuf,
    /// What both held when they were last the same.
    agreed: Vec<u8>,
}

impl FileCopy {
    pub fn new(original: &Path, copy: PathBuf) -> io::Result<Self> {
        let agreed = fs::read(original)?;
        replace(&copy, &agreed)?;
        Ok(Self { original: crate::platform::real_path(original)?, copy, agreed })
    }

    /// Takes a renewed login from either side to the other. If both have changed, the person's own holds.
    pub fn exchange(&mut self) -> io::Result<()> {
        let original = fs::read(&self.original)?;
        if original != self.agreed {
            replace(&self.copy, &original)?;
            self.agreed = original;
            return Ok(());
        }
        let mut copy = Vec::new();
        open_untrusted(&self.copy)?.take(MOST_BYTES).read_to_end(&mut copy)?;
        if copy != self.agreed && is_renewal(&self.agreed, &copy) {
            replace(&self.original, &copy)?;
            self.agreed = copy;
        }
        Ok(())
    }
}

/// A file that is half written is no JSON yet. A login under a new address is no renewal either: OpenCode would
/// fetch settings from there.
fn is_renewal(before: &[u8], after: &[u8]) -> bool {
    let read = |bytes: &[u8]| serde_json::from_slice::<Map<String, Value>>(bytes);
    let (Ok(before), Ok(after)) = (read(before), read(after)) else { return false };
    !after.is_empty() && after.keys().all(|key| before.contains_key(key) || !key.contains([':', '/']))
}

/// Only the owner can read the file, and a link in its place is replaced rather than followed.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(disk::folder_of(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
