//! The files that an edit of one item's fix starts from.

use std::collections::BTreeMap;

use crate::board::{Board, Fixes, Item, ItemFix, Relations, ResolvedFix};
use crate::model::{Blob, Branch, CommitId, FileEdit, History, Patch};
use crate::rules::code::{self, OnConflict};

/// The head, the fixes that are applied before this item's, and its own so far.
///
/// Of a fix that conflicts, every part that still applies is there. The item's own conflicts are marked.
/// Those of an earlier fix keep the branch's lines, since they are settled in that fix and not in this one.
pub struct Layers<'a> {
    head: &'a CommitId,
    history: &'a dyn History,
    earlier: BTreeMap<String, Option<Blob>>,
    pub own: Patch,
}

impl<'a> Layers<'a> {
    pub fn under(board: &Board, item: &Item, branch: &'a Branch, history: &'a dyn History) -> Self {
        let (group, earlier) = (board.fix_group(item), Self::earlier_items(board, item, branch, history));
        let mut layers = Self::of(board, &earlier, branch, history);
        let fixes = Fixes::derive(board, &group, branch, history);
        layers.own = layers.replayed(fixes.of(item.id()).map(|(_, fix)| fix), OnConflict::Mark);
        layers
    }

    /// The items whose fixes are applied before this one's, and are not the same fix.
    pub fn earlier_items<'b>(
        board: &'b Board,
        item: &'b Item,
        branch: &'b Branch,
        history: &'b dyn History,
    ) -> Vec<&'b Item> {
        let own = [board.group(item), Relations { board, branch, history }.sharing(item)].concat();
        let mut earlier = board.fix_queue();
        earlier.retain(|other| !own.iter().any(|member| member.id() == other.id()));
        earlier.retain(|other| item.work.queued_at.is_none_or(|at| other.work.queued_at < Some(at)));
        earlier
    }

    pub fn of(board: &Board, earlier: &[&Item], branch: &'a Branch, history: &'a dyn History) -> Self {
        let mut layers = Self { head: &branch.head, history, earlier: BTreeMap::new(), own: Vec::new() };
        let fixes = Fixes::derive(board, earlier, branch, history);
        for other in earlier {
            let replayed = layers.replayed(fixes.own(other.id()), OnConflict::Skip);
            layers.earlier.extend(replayed.into_iter().map(|edit| (edit.path, edit.after)));
        }
        layers
    }

    /// Counts what applies of this patch among the earlier fixes.
    pub fn add(&mut self, patch: &Patch) {
        let replayed = code::replay_parts(patch, &|path| self.base(path), OnConflict::Skip);
        self.earlier.extend(replayed.into_iter().map(|edit| (edit.path, edit.after)));
    }

    /// The earlier fixes and the item's own, as one change of the head.
    pub fn all(&self) -> Patch {
        let mut earlier = self.earlier.clone();
        earlier.extend(self.own.iter().map(|edit| (edit.path.clone(), edit.after.clone())));
        Self { earlier, own: Vec::new(), ..*self }.earlier()
    }

    /// The item's own fix with further edits on top.
    pub fn own_with(&self, edits: &Patch) -> Patch {
        let edits = code::replay_parts(edits, &|path| self.file(path), OnConflict::Mark);
        let mut own = self.own.clone();
        own.retain(|kept| edits.iter().all(|edit| edit.path != kept.path));
        own.extend(edits.into_iter().map(|edit| FileEdit { before: self.base(&edit.path), ..edit }));
        own.retain(|edit| edit.before != edit.after);
        own
    }

    /// A file as the item's own fix leaves it.
    pub fn file(&self, path: &str) -> Option<Blob> {
        let own = self.own.iter().find(|edit| edit.path == path);
        own.map_or_else(|| self.base(path), |edit| edit.after.clone())
    }

    pub fn base(&self, path: &str) -> Option<Blob> {
        self.earlier.get(path).cloned().unwrap_or_else(|| self.history.whole_file(self.head, path))
    }

    pub fn earlier(&self) -> Patch {
        let edit = |(path, after): (&String, &Option<Blob>)| FileEdit {
            path: path.clone(),
            before: self.history.whole_file(self.head, path),
            after: after.clone(),
        };
        self.earlier.iter().map(edit).collect()
    }

    fn replayed(&self, fix: Option<&ItemFix>, on_conflict: OnConflict) -> Patch {
        match fix.map(|fix| &fix.change) {
            Some(ResolvedFix::Patch(patch)) => {
                code::replay_parts(patch, &|path| self.base(path), on_conflict)
            }
            Some(_) | None => Vec::new(),
        }
    }
}
