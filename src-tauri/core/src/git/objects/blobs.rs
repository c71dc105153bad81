//! Reads files from the object database, and asks for their size first.

use git2::{Oid, Repository};

use super::trees::Entry;
use super::{Objects, Read};
use crate::model::{Blob, MAX_READ_BYTES, SUBMODULE_MODE};

/// Enough for the three sides of a merge and the head.
const RECENT_FILES: usize = 4;

/// The size of an object that is too large to be read. Only its header is looked at.
pub fn too_large(repo: &Repository, id: Oid) -> Read<Option<u64>> {
    let size = repo.odb()?.read_header(id)?.0 as u64;
    Ok((size > MAX_READ_BYTES).then_some(size))
}

impl Objects {
    /// A file of more than `MAX_READ_BYTES` stays unread. A submodule reads as the hash that it points to.
    pub(in crate::git) fn blob(&self, entry: Entry) -> Read<Blob> {
        let (id, mode) = (entry.id, entry.mode.cast_unsigned());
        if mode == SUBMODULE_MODE {
            return Ok(Blob::new(id.to_string(), mode));
        }
        let mut recent = self.recent.borrow_mut();
        let blob = match recent.iter().position(|(known, _)| *known == id) {
            Some(at) => recent.remove(at).1,
            None => match too_large(&self.repo, id)? {
                Some(size) => Blob::too_large(&id.to_string(), size, mode),
                None => self.read(id, mode)?,
            },
        };
        recent.insert(0, (id, blob.clone()));
        recent.truncate(RECENT_FILES);
        Ok(Blob { mode, ..blob })
    }

    /// The file with its content, however large it is.
    pub fn whole(&self, blob: Blob) -> Read<Blob> {
        match blob.unread_id() {
            Some(id) => self.read(Oid::from_str(id)?, blob.mode),
            None => Ok(blob),
        }
    }

    pub(super) fn whole_blob(&self, entry: Entry) -> Read<Blob> {
        self.whole(self.blob(entry)?)
    }

    fn read(&self, id: Oid, mode: u32) -> Read<Blob> {
        Ok(Blob { bytes: self.repo.find_blob(id)?.content().into(), mode, unread: None })
    }
}
