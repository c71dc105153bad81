//! Cherry-picks a change between trees. Where git might answer otherwise than libgit2, it reports a conflict.

use std::collections::BTreeSet;

use git2::{MergeOptions, Oid};

use super::trees::{Changes, Edits, Entry};
use super::{Objects, Read};

impl Objects {
    /// `onto` with the change from `from` to `to`, or `None` for a conflict.
    pub fn pick(&self, from: Oid, to: Oid, onto: Oid) -> Read<Option<Oid>> {
        if from == onto {
            return Ok(Some(to));
        }
        let (theirs, ours) = (self.changes(from, to)?, self.changes(from, onto)?);
        if self.adds_to_moved_folder(&theirs, from, onto)? || self.adds_to_moved_folder(&ours, from, to)? {
            return Ok(None);
        }
        if theirs.keys().all(|path| !ours.contains_key(path)) {
            return self.edited(onto, &theirs.into_iter().map(|(path, (_, after))| (path, after)).collect());
        }

        let paths: BTreeSet<_> = theirs.keys().chain(ours.keys()).collect();
        let excerpt = |tree| self.excerpt(tree, paths.iter().copied());
        let (from, to, before) = (excerpt(from)?, excerpt(to)?, excerpt(onto)?);
        let merge = |patience| -> Read<Option<Edits>> {
            let mut options = MergeOptions::new();
            let index = self.repo.merge_trees(&from, &before, &to, Some(options.patience(patience)))?;
            let mut edits: Edits = paths.iter().map(|&path| (path.clone(), None)).collect();
            edits.extend(
                index.iter().map(|it| (it.path, Some(Entry { id: it.id, mode: it.mode.cast_signed() }))),
            );
            Ok((!index.has_conflicts()).then_some(edits))
        };
        // Git aligns lines by histogram, which libgit2 lacks. A result that depends on alignment is not trusted.
        match merge(false)? {
            Some(edits) if merge(true)?.as_ref() == Some(&edits) => self.edited(onto, &edits),
            Some(_) | None => Ok(None),
        }
    }

    /// Git stops when one side adds a file to a folder that the other side renamed. libgit2 does not notice.
    fn adds_to_moved_folder(&self, changes: &Changes, base: Oid, other: Oid) -> Read<bool> {
        let mut gone = BTreeSet::new();
        for (path, _) in changes.iter().filter(|(_, (before, _))| before.is_none()) {
            for (slash, _) in path.iter().enumerate().filter(|&(_, &byte)| byte == b'/') {
                if self.has_folder(base, &path[..slash])? && !self.has_folder(other, &path[..slash])? {
                    gone.insert(&path[..=slash]);
                }
            }
        }
        let is_moved = |old: &Vec<u8>| gone.iter().any(|folder| old.starts_with(folder));
        Ok(!gone.is_empty() && self.renames(base, other)?.values().any(is_moved))
    }
}
