//! Cherry-picks a change between trees. Wherever git might answer otherwise, it reports a conflict.

use std::collections::{BTreeSet, hash_map};
use std::sync::Arc;

use git2::{MergeFileInput, MergeFileOptions, Oid};

use super::renames::Renames;
use super::trees::{Changes, Edits, Entry, GitPath};
use super::{Objects, Read};
use crate::model::is_file_mode;
use crate::rules::code::changed_side;

impl Objects {
    /// `onto` with the change from `from` to `to`, or `None` for a conflict.
    pub fn pick(&self, from: Oid, to: Oid, onto: Oid) -> Read<Option<Oid>> {
        if from == onto {
            return Ok(Some(to));
        }
        let theirs = self.known_changes(from, to)?;
        let mut edits: Edits = theirs.iter().map(|(path, &(_, after))| (path.clone(), after)).collect();
        if self.applies_as_it_is(&theirs, [from, to, onto])? {
            return self.edited(onto, &edits);
        }

        let ours = self.changes(from, onto)?;
        if self.adds_to_moved_folder(&theirs, &ours, from, onto)?
            || self.adds_to_moved_folder(&ours, &theirs, from, to)?
        {
            return Ok(None);
        }
        let (our_renames, their_renames) =
            (self.renames_that_matter(&ours, &theirs)?, self.renames_that_matter(&theirs, &ours)?);

        for (path, &(base, _)) in theirs.iter().filter(|(path, _)| ours.contains_key(*path)) {
            if our_renames.in_doubt.contains(path) || their_renames.in_doubt.contains(path) {
                return Ok(None);
            }
            let (our_path, their_path) = (our_renames.moved.get(path), their_renames.moved.get(path));
            let is_free = |new: &GitPath, other: &Changes| !other.contains_key(new);
            let place = match (our_path, their_path) {
                (None, None) => path,
                (Some(new), None) if is_free(new, &theirs) && theirs[path].1.is_some() => new,
                (None, Some(new)) if is_free(new, &ours) && ours[path].1.is_some() => new,
                (Some(_), _) | (_, Some(_)) => return Ok(None),
            };
            let sides = (ours[our_path.unwrap_or(path)].1, theirs[their_path.unwrap_or(path)].1);
            let Some(merged) = self.merge(base, sides.0, sides.1)? else { return Ok(None) };
            edits.insert(path.clone(), None);
            edits.insert(place.clone(), merged);
        }
        self.edited(onto, &edits)
    }

    pub(super) fn known_changes(&self, from: Oid, to: Oid) -> Read<Arc<Changes>> {
        Ok(match self.picked.borrow_mut().entry((from, to)) {
            hash_map::Entry::Occupied(known) => Arc::clone(known.get()),
            hash_map::Entry::Vacant(place) => Arc::clone(place.insert(Arc::new(self.changes(from, to)?))),
        })
    }

    /// The usual case, told without comparing whole trees: `onto` has the changed files as `from` has them,
    /// and neither side has removed one of their folders.
    fn applies_as_it_is(&self, changes: &Changes, [from, to, onto]: [Oid; 3]) -> Read<bool> {
        for (path, &(before, after)) in changes {
            if self.entry(onto, path)? != before {
                return Ok(false);
            }
            for folder in folders(path).filter(|_| before.is_none() || after.is_none()) {
                if !self.has_folder(if before.is_none() { onto } else { to }, folder)?
                    && self.has_folder(from, folder)?
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// A side's renames matter only if it removes a file that the other side changes.
    pub(super) fn renames_that_matter(&self, side: &Changes, other: &Changes) -> Read<Renames> {
        let matter = side.iter().any(|(path, (_, after))| after.is_none() && other.contains_key(path));
        if matter { self.renames(side) } else { Ok(Renames::default()) }
    }

    /// The outer `None` is a conflict, and the inner one a removed file.
    pub(super) fn merge(
        &self,
        base: Option<Entry>,
        ours: Option<Entry>,
        theirs: Option<Entry>,
    ) -> Read<Option<Option<Entry>>> {
        if let Some(entry) = changed_side(base, ours, theirs) {
            return Ok(Some(entry));
        }
        let (Some(base), Some(ours), Some(theirs)) = (base, ours, theirs) else { return Ok(None) };
        let are_files = [base, ours, theirs].iter().all(|entry| is_file_mode(entry.mode.cast_unsigned()));
        let Some(mode) = changed_side(base.mode, ours.mode, theirs.mode).filter(|_| are_files) else {
            return Ok(None);
        };
        if let Some(id) = changed_side(base.id, ours.id, theirs.id) {
            return Ok(Some(Some(Entry { id, mode })));
        }

        // Git merges text of any size. A large file is mostly binary, which one side is enough to tell.
        let text = |entry| self.whole_blob(entry).map(|blob| blob.is_text_file().then_some(blob));
        let Some(base) = text(base)? else { return Ok(None) };
        let (Some(ours), Some(theirs)) = (text(ours)?, text(theirs)?) else { return Ok(None) };
        let blobs = [base, ours, theirs];
        let [base, ours, theirs] = blobs.each_ref().map(|blob| {
            let mut input = MergeFileInput::new();
            input.content(&blob.bytes);
            input
        });
        let merge = |patience| {
            git2::merge_file(&base, &ours, &theirs, Some(MergeFileOptions::new().patience(patience)))
        };
        // Git aligns lines by histogram, which libgit2 lacks. A result that depends on alignment is not trusted.
        let (one, other) = (merge(false)?, merge(true)?);
        if !one.is_automergeable() || !other.is_automergeable() || one.content() != other.content() {
            return Ok(None);
        }
        Ok(Some(Some(Entry { id: self.repo.blob(one.content())?, mode })))
    }

    /// Git stops when one side adds a file to a folder that the other side renamed.
    fn adds_to_moved_folder(
        &self,
        side: &Changes,
        other: &Changes,
        base: Oid,
        other_tree: Oid,
    ) -> Read<bool> {
        let added = side.iter().filter(|(_, (before, _))| before.is_none()).map(|(path, _)| path);
        let mut gone = Vec::new();
        for folder in added.flat_map(|path| folders(path)).collect::<BTreeSet<_>>() {
            if self.has_folder(base, folder)? && !self.has_folder(other_tree, folder)? {
                gone.push([folder, b"/"].concat());
            }
        }
        if gone.is_empty() {
            return Ok(false);
        }
        let renames = self.renames(other)?;
        Ok(other
            .keys()
            .any(|path| gone.iter().any(|folder| path.starts_with(folder)) && renames.may_have_moved(path)))
    }
}

pub(super) fn folders(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    (0..path.len()).filter(|&at| path[at] == b'/').map(|slash| &path[..slash])
}
