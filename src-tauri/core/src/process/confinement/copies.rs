//! Files of which a confined program gets a copy.
//!
//! An agent renews its login by renaming a new file over the old one, which takes a writable folder. Its real
//! folder also holds settings that would later run unconfined. So it gets a folder of its own, and Redress
//! carries the login between the two.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use regex::regex;
use serde_json::{Map, Value};
use walkdir::{DirEntry, WalkDir};

use super::mounts::{Mount, Route, hides};
use crate::disk;
use crate::platform::sandbox::open_untrusted;
use crate::process::secrets::TokenTest;

const MOST_BYTES: u64 = 1 << 20;

pub(super) struct FileCopy {
    original: PathBuf,
    copy: PathBuf,
    /// The keys of its JSON that stay out of the copy.
    dropped: &'static [&'static str],
    /// What the original and the copy held when they last agreed.
    agreed: (Vec<u8>, Vec<u8>),
}

impl FileCopy {
    pub fn new(original: &Path, copy: PathBuf, dropped: &'static [&'static str]) -> io::Result<Self> {
        let original = crate::platform::real_path(original)?;
        let mut file = Self { original, copy, dropped, agreed: Default::default() };
        file.give(fs::read(&file.original)?)?;
        Ok(file)
    }

    /// Only for a copy that is never exchanged.
    pub fn mask(&self, tokens: &TokenTest) -> io::Result<()> {
        let masked = str::from_utf8(&self.agreed.1).ok().and_then(|text| tokens.masked(text));
        masked.map_or(Ok(()), |text| replace(&self.copy, text.as_bytes()))
    }

    /// Takes a renewed login from either side to the other. If both have changed, the person's own holds.
    pub fn exchange(&mut self) -> io::Result<()> {
        let original = fs::read(&self.original)?;
        if original != self.agreed.0 {
            return self.give(original);
        }
        let mut copy = Vec::new();
        open_untrusted(&self.copy)?.take(MOST_BYTES).read_to_end(&mut copy)?;
        if copy != self.agreed.1 && is_renewal(&original, &copy) {
            let renewed = self.with_dropped(&copy, object(&original).unwrap_or_default())?;
            replace(&self.original, &renewed)?;
            self.agreed = (renewed, copy);
        }
        Ok(())
    }

    fn give(&mut self, original: Vec<u8>) -> io::Result<()> {
        let copy = self.with_dropped(&original, Map::new())?;
        replace(&self.copy, &copy)?;
        self.agreed = (original, copy);
        Ok(())
    }

    /// `bytes` with the dropped keys as `source` has them. Nothing is kept of broken JSON, which may hold them.
    fn with_dropped(&self, bytes: &[u8], mut source: Map<String, Value>) -> io::Result<Vec<u8>> {
        if self.dropped.is_empty() {
            return Ok(bytes.to_vec());
        }
        let mut keys = object(bytes).unwrap_or_default();
        keys.retain(|key, _| !self.dropped.contains(&key.as_str()));
        keys.extend(self.dropped.iter().filter_map(|key| source.remove_entry(*key)));
        Ok(serde_json::to_vec(&keys)?)
    }
}

/// Mounts a masked copy, kept in `scratch`, over each file of `settings` that shows and holds a token.
pub(super) fn mask_settings(
    settings: &[PathBuf],
    tokens: &TokenTest,
    mounts: &mut Vec<Mount>,
    scratch: &Path,
) -> io::Result<()> {
    // A folder of plugins is large, so only what may configure them is read.
    let is_setting = |entry: &DirEntry| {
        let kinds = regex!(r"^\.env|^config$|\.(env|jsonc?|toml|ya?ml|sh)$");
        entry.depth() == 0 || kinds.is_match(&entry.file_name().to_string_lossy())
    };
    for setting in settings {
        let found = WalkDir::new(setting).into_iter().filter_entry(|it| it.file_name() != "node_modules");
        for entry in found.flatten().filter(is_setting) {
            let path = Route::to(entry.path()).real;
            if !path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_BYTES) || hides(mounts, &path)
            {
                continue;
            }
            // The program cannot read a file that Redress cannot.
            let Ok(bytes) = fs::read(&path) else { continue };
            if let Some(text) = tokens.masked(&String::from_utf8_lossy(&bytes)) {
                let copy = scratch.join(format!("masked-{}", mounts.len()));
                replace(&copy, text.as_bytes())?;
                fs::set_permissions(&copy, path.metadata()?.permissions())?;
                mounts.push(Mount::in_place_of(path, copy));
            }
        }
    }
    Ok(())
}

fn object(bytes: &[u8]) -> Option<Map<String, Value>> {
    serde_json::from_slice(bytes).ok()
}

/// A file that is half written is no JSON yet. A login under a new address is no renewal either: OpenCode would
/// fetch settings from there.
fn is_renewal(before: &[u8], after: &[u8]) -> bool {
    let (Some(before), Some(after)) = (object(before), object(after)) else { return false };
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
