//! The files that an edit of one item's fix starts from.

use std::collections::BTreeMap;

use super::fixes::{Derived, Fixes, ItemFix};
use crate::app::board::{Board, Item};
use crate::model::{Blob, Branch, CommitId, FileEdit, History, Patch};
use crate::rules::code;

/// The head, the fixes that are applied before this item's, and its own so far.
pub struct Layers<'a> {
    head: &'a CommitId,
    history: &'a dyn History,
    earlier: BTreeMap<String, Option<Blob>>,
    pub own: Patch,
}

impl<'a> Layers<'a> {
    pub fn under(board: &Board, item: &Item, branch: &'a Branch, history: &'a dyn History) -> Self {
        let group = board.fix_group(item);
        let mut earlier = board.fix_queue();
        earlier.retain(|other| !group.iter().any(|member| member.id() == other.id()));
        earlier.retain(|other| item.work.queued_at.is_none_or(|at| other.work.queued_at < Some(at)));
        let mut layers = Self::of(board, &earlier, branch, history);
        layers.own =
            layers.replayed(Fixes::derive(board, &group, branch, history).of(item.id()).map(|(_, fix)| fix));
        layers
    }

    pub fn of(board: &Board, earlier: &[&Item], branch: &'a Branch, history: &'a dyn History) -> Self {
        let mut layers = Self { head: &branch.head, history, earlier: BTreeMap::new(), own: Vec::new() };
        let fixes = Fixes::derive(board, earlier, branch, history);
        for other in earlier {
            let replayed = layers.replayed(fixes.own(other.id()));
            layers.earlier.extend(replayed.into_iter().map(|edit| (edit.path, edit.after)));
        }
        layers
    }

    /// The earlier fixes and the item's own, as one change of the head.
    pub fn all(&self) -> Patch {
        let mut earlier = self.earlier.clone();
        earlier.extend(self.own.iter().map(|edit| (edit.path.clone(), edit.after.clone())));
        Self { earlier, own: Vec::new(), ..*self }.earlier()
    }

    pub fn base(&self, path: &str) -> Option<Blob> {
        self.earlier.get(path).cloned().unwrap_or_else(|| self.history.file(self.head, path))
    }

    pub fn earlier(&self) -> Patch {
        let edit = |(path, after): (&String, &Option<Blob>)| FileEdit {
            path: path.clone(),
            before: self.history.file(self.head, path),
            after: after.clone(),
        };
        self.earlier.iter().map(edit).collect()
    }

    fn replayed(&self, fix: Option<&ItemFix>) -> Patch {
        match fix.map(|fix| &fix.change) {
            Some(Derived::Patch(patch)) => code::replay(patch, &|path| self.base(path)).unwrap_or_default(),
            Some(_) | None => Vec::new(),
        }
    }
}
