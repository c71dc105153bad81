//! Reads, compares and edits trees. The work grows with the change, not with the repository.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use git2::{ErrorCode, Oid};

use super::{Objects, Read, recorded_parents};
use crate::model::{
    Blob, Branch, CommitId, EXECUTABLE_MODE, FILE_MODE, FileEdit, LINK_MODE, Patch, SUBMODULE_MODE,
};
use crate::rules::code;

const FOLDER: i32 = 0o040_000;
const SUBMODULE: i32 = SUBMODULE_MODE.cast_signed();

/// Git's paths are bytes, and a branch may hold one that is not UTF-8.
pub(super) type GitPath = Vec<u8>;

/// What each path should hold, or `None` to remove it.
pub(super) type Edits = BTreeMap<GitPath, Option<Entry>>;

/// Each changed path, with what it held before and after.
pub(super) type Changes = BTreeMap<GitPath, (Option<Entry>, Option<Entry>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::git) struct Entry {
    pub id: Oid,
    pub mode: i32,
}

impl Entry {
    pub fn of(entry: &git2::TreeEntry<'_>) -> Self {
        Self { id: entry.id(), mode: entry.filemode() }
    }

    fn is_folder(&self) -> bool {
        self.mode == FOLDER
    }
}

impl Objects {
    /// Whole, however large. A submodule reads as the hash that it points to.
    pub fn file(&self, tree: Oid, path: &str) -> Read<Option<Blob>> {
        self.entry(tree, path.as_bytes())?.map(|entry| self.whole_blob(entry)).transpose()
    }

    pub fn has_path(&self, tree: Oid, path: &str) -> Read<bool> {
        Ok(self.find(tree, path.as_bytes())?.is_some())
    }

    pub fn changed_paths(&self, from: Oid, to: Oid) -> Read<Vec<String>> {
        Ok(self.changes(from, to)?.keys().map(|path| String::from_utf8_lossy(path).into_owned()).collect())
    }

    /// In whole files, as a fix holds them.
    pub fn patch(&self, from: Oid, to: Oid) -> Read<Patch> {
        self.shown_patch(from, to)?.into_iter().map(|edit| self.whole_edit(edit)).collect()
    }

    pub fn whole_edit(&self, FileEdit { path, before, after }: FileEdit) -> Read<FileEdit> {
        let whole = |side: Option<Blob>| side.map(|blob| self.whole(blob)).transpose();
        Ok(FileEdit { path, before: whole(before)?, after: whole(after)? })
    }

    /// Files that are too large to show stay unread.
    pub fn shown_patch(&self, from: Oid, to: Oid) -> Read<Patch> {
        let read = |entry: Option<Entry>| entry.map(|entry| self.blob(entry)).transpose();
        let edit = |(path, (before, after)): (GitPath, _)| {
            let path = String::from_utf8_lossy(&path).into_owned();
            Ok(FileEdit { path, before: read(before)?, after: read(after)? })
        };
        self.changes(from, to)?.into_iter().map(edit).collect()
    }

    /// The `shown_patch` of a commit since its first parent. `None` if the clone lacks either.
    pub fn commit_patch(&self, id: &CommitId) -> Read<Option<Patch>> {
        let Some(commit) = self.commit_named(id.as_str()) else { return Ok(None) };
        let from = match recorded_parents(&commit).first().map(|id| self.commit_named(id)) {
            None => self.empty_tree()?,
            Some(Some(parent)) => parent.tree_id(),
            Some(None) => return Ok(None),
        };
        self.shown_patch(from, commit.tree_id()).map(Some)
    }

    /// The `shown_patch` between two commits. `None` if the clone lacks either.
    pub fn patch_between(&self, from: &CommitId, to: &CommitId) -> Read<Option<Patch>> {
        let both = self.commit_named(from.as_str()).zip(self.commit_named(to.as_str()));
        both.map(|(from, to)| self.shown_patch(from.tree_id(), to.tree_id())).transpose()
    }

    /// The commit that the branch last merged in from outside. Its changes are not the pull request's own.
    pub fn merged_base(&self, branch: &Branch) -> Option<CommitId> {
        let commits = branch.commits.iter().rev().filter_map(|id| self.commit_named(id.as_str()));
        let mut merged =
            commits.flat_map(|commit| recorded_parents(&commit).into_iter().skip(1)).map(CommitId);
        merged.find(|parent| !branch.commits.contains(parent))
    }

    pub(super) fn commit_named(&self, id: &str) -> Option<git2::Commit<'_>> {
        Oid::from_str(id).and_then(|id| self.repo.find_commit(id)).ok()
    }

    /// The tree with these files written or removed. `None` if git allows no such tree, as when a path
    /// leads through a file, a link or a submodule, or names a folder.
    pub fn with_files(&self, tree: Oid, files: &[(String, Option<Blob>)]) -> Read<Option<Oid>> {
        let mut edits = Edits::new();
        for (path, blob) in files {
            let entry = match blob {
                None => None,
                Some(Blob { bytes, mode: SUBMODULE_MODE, .. }) => {
                    match Oid::from_str(&String::from_utf8_lossy(bytes)) {
                        Ok(id) => Some(Entry { id, mode: SUBMODULE }),
                        Err(_) => return Ok(None),
                    }
                }
                Some(blob @ Blob { mode: FILE_MODE | EXECUTABLE_MODE | LINK_MODE, .. }) => {
                    let id = blob.unread_id().map_or_else(|| self.repo.blob(&blob.bytes), Oid::from_str)?;
                    Some(Entry { id, mode: blob.mode.cast_signed() })
                }
                Some(_) => return Ok(None),
            };
            edits.insert(path.clone().into_bytes(), entry);
        }
        self.edited(tree, &edits)
    }

    /// The patch as it applies to the files of `tree`, or the reason why it does not.
    pub(crate) fn replay(&self, tree: Oid, patch: &Patch) -> Read<Result<Patch, String>> {
        let mut files = HashMap::new();
        for edit in patch {
            files.insert(edit.path.as_str(), self.file(tree, &edit.path)?);
        }
        Ok(code::replay(patch, &|path| files.get(path).cloned().flatten()))
    }

    /// As `with_files`, with each file as the patch leaves it.
    pub(crate) fn with_patch(&self, tree: Oid, patch: Patch) -> Read<Option<Oid>> {
        self.with_files(tree, &Vec::from_iter(patch.into_iter().map(|edit| (edit.path, edit.after))))
    }

    pub(super) fn empty_tree(&self) -> Read<Oid> {
        Ok(self.repo.treebuilder(None)?.write()?)
    }

    /// The file at `path`. A folder is none.
    pub(super) fn entry(&self, tree: Oid, path: &[u8]) -> Read<Option<Entry>> {
        Ok(self.find(tree, path)?.filter(|entry| !entry.is_folder()))
    }

    pub(super) fn has_folder(&self, tree: Oid, path: &[u8]) -> Read<bool> {
        Ok(self.find(tree, path)?.is_some_and(|entry| entry.is_folder()))
    }

    fn find(&self, tree: Oid, path: &[u8]) -> Read<Option<Entry>> {
        let mut found = Some(Entry { id: tree, mode: FOLDER });
        for name in path.split(|&byte| byte == b'/') {
            let Some(folder) = found.filter(Entry::is_folder) else { return Ok(None) };
            found = self.repo.find_tree(folder.id)?.get_name_bytes(name).as_ref().map(Entry::of);
        }
        Ok(found)
    }

    pub(super) fn changes(&self, from: Oid, to: Oid) -> Read<Changes> {
        let mut changes = Changes::new();
        let mut folders = vec![(GitPath::new(), Some(from), Some(to))];
        while let Some((prefix, from, to)) = folders.pop() {
            if from == to {
                continue;
            }
            let (old, new) = (self.list(from)?, self.list(to)?);
            for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                let pair = [old.get(name).copied(), new.get(name).copied()];
                if pair[0] == pair[1] {
                    continue;
                }
                let path = [&prefix[..], name].concat();
                let [from, to] = pair.map(|entry| entry.filter(Entry::is_folder).map(|entry| entry.id));
                folders.push(([&path[..], b"/"].concat(), from, to));
                let [before, after] = pair.map(|entry| entry.filter(|entry| !entry.is_folder()));
                if before != after {
                    changes.insert(path, (before, after));
                }
            }
        }
        Ok(changes)
    }

    fn list(&self, tree: Option<Oid>) -> Read<BTreeMap<GitPath, Entry>> {
        let Some(tree) = tree else { return Ok(BTreeMap::new()) };
        let tree = self.repo.find_tree(tree)?;
        Ok(tree.iter().map(|entry| (entry.name_bytes().to_vec(), Entry::of(&entry))).collect())
    }

    /// `None` where a file and a folder would share a path, or git forbids a name.
    pub(super) fn edited(&self, tree: Oid, edits: &Edits) -> Read<Option<Oid>> {
        let edits: Vec<_> = edits.iter().map(|(path, entry)| (&path[..], *entry)).collect();
        self.edit_folder(Some(tree), &edits)
    }

    fn edit_folder(&self, tree: Option<Oid>, edits: &[(&[u8], Option<Entry>)]) -> Read<Option<Oid>> {
        let tree = tree.map(|id| self.repo.find_tree(id)).transpose()?;
        let mut builder = self.repo.treebuilder(tree.as_ref())?;
        let mut by_name = BTreeMap::<&[u8], (Option<Option<Entry>>, Vec<_>)>::new();
        for &(path, entry) in edits {
            match path.iter().position(|&byte| byte == b'/') {
                Some(slash) => by_name.entry(&path[..slash]).or_default().1.push((&path[slash + 1..], entry)),
                None => by_name.entry(path).or_default().0 = Some(entry),
            }
        }
        for (name, (own, below)) in by_name {
            let old = tree.as_ref().and_then(|tree| tree.get_name_bytes(name)).as_ref().map(Entry::of);
            let file = own.unwrap_or(old.filter(|entry| !entry.is_folder()));
            let mut folder = old.filter(Entry::is_folder);
            if !below.is_empty() {
                let Some(id) = self.edit_folder(folder.map(|it| it.id), &below)? else { return Ok(None) };
                folder = (!self.repo.find_tree(id)?.is_empty()).then_some(Entry { id, mode: FOLDER });
            }
            match (file, folder) {
                (Some(_), Some(_)) => return Ok(None),
                (Some(entry), None) | (None, Some(entry)) => match builder.insert(name, entry.id, entry.mode)
                {
                    Ok(_) => {}
                    // libgit2 knows every spelling of `.git`, and gives that refusal no code of its own.
                    Err(error) if error.code() == ErrorCode::GenericError => return Ok(None),
                    Err(error) => return Err(error.into()),
                },
                (None, None) if old.is_some() => builder.remove(name)?,
                (None, None) => {}
            }
        }
        Ok(Some(builder.write()?))
    }
}
