//! Merges two trees and names each file that conflicts. The work grows with the changes, not with the repository.

use std::collections::{BTreeMap, BTreeSet};

use git2::Oid;

use super::pick::folders;
use super::renames::Renames;
use super::trees::{Changes, Edits, Entry, GitPath};
use super::{Objects, Read};
use crate::model::{Blob, Conflict, ConflictKind, Contents, FileVersion, SUBMODULE_MODE, is_file_mode};
use crate::rules::code::changed_side;
use crate::rules::update::Settled;

const LFS_POINTER: &[u8] = b"version https://git-lfs";
const NO_TREE: &str = "one side has a file where the other has a folder";

/// The error completes "because …", for what no choice between two files can settle.
pub type Merging<T> = Read<Result<T, String>>;

#[derive(Debug, PartialEq)]
pub struct Merged {
    /// It holds my version of each file that conflicts.
    pub tree: Oid,
    pub conflicts: Vec<Conflict>,
}

/// A file under the name that one tree gives it.
type Named<'a> = Option<(&'a GitPath, Entry)>;

struct Side<'a> {
    tree: Oid,
    changes: &'a Changes,
    renames: Renames,
}

impl Side<'_> {
    /// What became of the ancestor's file. A rename that is in doubt counts as a deletion, which makes a conflict of it.
    fn follow<'a>(&'a self, path: &'a GitPath, other: &Side<'_>) -> Named<'a> {
        if let Some(entry) = self.changes[path].1 {
            return Some((path, entry));
        }
        let new = self.renames.moved.get(path)?;
        let is_free = !other.changes.contains_key(new) || other.renames.moved.get(path) == Some(new);
        let is_sure = !self.renames.in_doubt.contains(path) || other.changes[path].1.is_none();
        Some((new, self.changes[new].1?)).filter(|_| is_free && is_sure)
    }
}

impl Objects {
    /// All three are trees.
    pub fn merge_trees(&self, ancestor: Oid, mine: Oid, theirs: Oid) -> Merging<Merged> {
        let (own, others) = (self.known_changes(ancestor, mine)?, self.known_changes(ancestor, theirs)?);
        let mine = Side { tree: mine, changes: &own, renames: self.renames_that_matter(&own, &others)? };
        let theirs =
            Side { tree: theirs, changes: &others, renames: self.renames_that_matter(&others, &own)? };
        let mut edits: Edits = own.iter().map(|(path, &(_, after))| (path.clone(), after)).collect();
        let (mut conflicts, mut handled) = (Vec::new(), BTreeSet::new());

        // The ancestor's files come first, since a new name on both sides can be a rename of one of them.
        let mut shared: Vec<_> = own.iter().filter(|(path, _)| others.contains_key(*path)).collect();
        shared.sort_by_key(|(_, (before, _))| before.is_none());
        for (path, &(before, _)) in shared {
            if handled.contains(path) {
                continue;
            }
            let mut sides = [mine.follow(path, &theirs), theirs.follow(path, &mine)];
            // All empty files are alike, so git follows no rename of one.
            if sides.iter().flatten().any(|(name, _)| *name != path) && self.is_empty(before)? {
                sides = sides.map(|side| side.filter(|(name, _)| *name == path));
            }
            for name in sides.iter().flatten().map(|(name, _)| *name).chain([path]) {
                edits.insert(name.clone(), None);
                handled.insert(name.clone());
            }
            let (place, kind) = match sides {
                [None, None] => continue,
                [Some((name, _)), None] | [None, Some((name, _))] => (name, ConflictKind::Deleted),
                [Some((my_name, my_entry)), Some((their_name, their_entry))] => {
                    match changed_side(path, my_name, their_name) {
                        None => (my_name, ConflictKind::Renamed),
                        Some(place) => match self.merge(before, Some(my_entry), Some(their_entry))? {
                            Some(merged) => {
                                edits.insert(place.clone(), merged);
                                continue;
                            }
                            None => (place, self.kind_of(before, my_entry, their_entry)?),
                        },
                    }
                }
            };
            edits.insert(place.clone(), sides[0].map(|(_, entry)| entry));
            conflicts.push(conflict(place, kind, [before.map(|entry| (path, entry)), sides[0], sides[1]]));
        }

        for (side, other, is_mine) in [(&mine, &theirs, true), (&theirs, &mine, false)] {
            for (path, moved, entry) in self.left_in_moved_folders(ancestor, side, other, &handled)? {
                let [my_name, their_name] = if is_mine { [&path, &moved] } else { [&moved, &path] };
                edits.extend([(their_name.clone(), None), (my_name.clone(), Some(entry))]);
                let versions = [None, Some((my_name, entry)), Some((their_name, entry))];
                conflicts.push(conflict(my_name, ConflictKind::Renamed, versions));
            }
        }
        let Some(mut conflicts) = conflicts.into_iter().collect::<Option<Vec<Conflict>>>() else {
            return Ok(Err("the name of a file that conflicts is not UTF-8".to_owned()));
        };
        conflicts.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(self.edited(theirs.tree, &edits)?.map(|tree| Merged { tree, conflicts }).ok_or(NO_TREE.to_owned()))
    }

    /// The merged tree with one resolved file for each of its conflicts, in their order.
    pub fn resolved_tree(&self, merged: &Merged, files: Vec<Settled>) -> Merging<Oid> {
        let emptied = merged.conflicts.iter().map(|conflict| (conflict.path.clone(), None));
        let files: Vec<(String, Option<Blob>)> = emptied.chain(files).collect();
        Ok(self.with_files(merged.tree, &files)?.ok_or(NO_TREE.to_owned()))
    }

    /// A large file stays unread where there are no lines to merge.
    pub fn contents(&self, conflict: &Conflict) -> Read<Contents> {
        match conflict.kind {
            ConflictKind::Text | ConflictKind::Renamed => self.whole_contents(conflict),
            _ => self.versions(conflict, Self::blob),
        }
    }

    /// For making a resolution, which is stored with its files.
    pub fn whole_contents(&self, conflict: &Conflict) -> Read<Contents> {
        self.versions(conflict, Self::whole_blob)
    }

    fn versions(&self, conflict: &Conflict, load: fn(&Self, Entry) -> Read<Blob>) -> Read<Contents> {
        let read = |version: &Option<FileVersion>| {
            let blob = |it: &FileVersion| {
                load(self, Entry { id: Oid::from_str(&it.id)?, mode: it.mode.cast_signed() })
            };
            version.as_ref().map(blob).transpose()
        };
        Ok(Contents {
            ancestor: read(&conflict.ancestor)?,
            mine: read(&conflict.mine)?,
            theirs: read(&conflict.theirs)?,
        })
    }

    fn is_empty(&self, entry: Option<Entry>) -> Read<bool> {
        Ok(entry.map(|entry| self.blob(entry)).transpose()?.is_some_and(|blob| blob.bytes.is_empty()))
    }

    fn kind_of(&self, ancestor: Option<Entry>, mine: Entry, theirs: Entry) -> Read<ConflictKind> {
        if [mine, theirs].iter().all(|entry| entry.mode.cast_unsigned() == SUBMODULE_MODE) {
            return Ok(ConflictKind::Submodule);
        }
        for entry in ancestor.into_iter().chain([mine, theirs]) {
            let blob = self.whole_blob(entry)?;
            if !is_file_mode(blob.mode) || !blob.is_text_file() || blob.bytes.starts_with(LFS_POINTER) {
                return Ok(ConflictKind::Binary);
            }
        }
        let has_mode = changed_side(ancestor.map(|it| it.mode), Some(mine.mode), Some(theirs.mode)).is_some();
        Ok(if has_mode { ConflictKind::Text } else { ConflictKind::Binary })
    }

    /// The files that `side` adds to a folder which `other` has moved, each with its name in the new folder.
    fn left_in_moved_folders(
        &self,
        ancestor: Oid,
        side: &Side<'_>,
        other: &Side<'_>,
        handled: &BTreeSet<GitPath>,
    ) -> Read<Vec<(GitPath, GitPath, Entry)>> {
        let (mut found, mut renames) = (Vec::new(), None);
        for (path, change) in side.changes.iter().filter(|(path, _)| !handled.contains(*path)) {
            let &(None, Some(entry)) = change else { continue };
            let mut moved = None;
            for folder in folders(path) {
                if self.has_folder(other.tree, folder)? || !self.has_folder(ancestor, folder)? {
                    continue;
                }
                let renames = match &mut renames {
                    Some(renames) => renames,
                    unknown => unknown.insert(self.renames(other.changes)?),
                };
                let rest = &path[folder.len() + 1..];
                moved = new_folder(renames, folder).map(|new| [new, rest].concat()).or(moved);
            }
            let is_free = |new: &GitPath| !side.changes.contains_key(new) && !other.changes.contains_key(new);
            if let Some(moved) = moved.filter(is_free)
                && self.entry(other.tree, &moved)?.is_none()
            {
                found.push((path.clone(), moved, entry));
            }
        }
        Ok(found)
    }
}

/// Where most of the folder's files went, with its final slash.
fn new_folder<'a>(renames: &'a Renames, folder: &[u8]) -> Option<&'a [u8]> {
    let mut votes = BTreeMap::<&[u8], usize>::new();
    for (old, new) in &renames.moved {
        let Some(rest) = old.strip_prefix(folder).and_then(|rest| rest.strip_prefix(b"/")) else { continue };
        let depth = rest.iter().filter(|byte| **byte == b'/').count();
        let end = (0..new.len()).rev().filter(|at| new[*at] == b'/').nth(depth).map_or(0, |slash| slash + 1);
        *votes.entry(&new[..end]).or_default() += 1;
    }
    votes.into_iter().max_by_key(|(_, votes)| *votes).map(|(new, _)| new)
}

/// `None` if one of the names is not UTF-8.
fn conflict(place: &GitPath, kind: ConflictKind, versions: [Named<'_>; 3]) -> Option<Conflict> {
    let version = |(name, entry): (&GitPath, Entry)| {
        let path = String::from_utf8(name.clone())?;
        Ok::<_, std::string::FromUtf8Error>(FileVersion {
            path,
            id: entry.id.to_string(),
            mode: entry.mode.cast_unsigned(),
        })
    };
    let [ancestor, mine, theirs] = versions.map(|named| named.map(version).transpose().ok());
    let path = String::from_utf8(place.clone()).ok()?;
    Some(Conflict { path, kind, ancestor: ancestor?, mine: mine?, theirs: theirs? })
}
