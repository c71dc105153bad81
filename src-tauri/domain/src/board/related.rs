//! How one item's fix bears on the others: they share it, it overlaps theirs, or it changes their lines.
//!
//! Each item that shares a fix holds a whole copy of it, so undoing or declining one takes nothing from the rest.

use super::{Board, Fixes, Item, ResolvedFix};
use crate::model::{Branch, Fix, History, Patch};
use crate::rules::code::{self, Site};
use crate::wire::{RelatedItem, Relation, View};

impl Item {
    /// Whether one commit can answer both. A fix that was made before a follow-up has to be looked at by itself.
    pub fn has_same_fix(&self, other: &Self) -> bool {
        self.work.fix.is_some()
            && self.work.fix == other.work.fix
            && [self, other].iter().all(|item| item.outdated_work().is_none())
    }
}

impl Board {
    /// The round's other items that hold a copy of this one's fix.
    pub fn with_same_fix<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Item> {
        let holder = self.fix_holder(item);
        self.others(item).filter(move |other| other.is_fix() && other.has_same_fix(holder))
    }

    fn others<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Item> {
        let items = self.items.iter().filter(|other| !other.is_conflict());
        items.filter(|other| other.id() != item.id() && !item.duplicates.contains(other.id()))
    }
}

/// A board with its code.
#[derive(Clone, Copy)]
pub struct Relations<'a> {
    pub board: &'a Board,
    pub branch: &'a Branch,
    pub history: &'a dyn History,
}

impl<'a> Relations<'a> {
    pub fn of(self, item: &'a Item) -> Vec<RelatedItem> {
        let own = self.patch(item).filter(|_| item.is_fix());
        let relation = |other: &Item| {
            let theirs = other.is_fix().then(|| self.patch(other)).flatten();
            match (&own, &theirs) {
                // Two fixes that were joined give no patch while their conflict is not settled.
                _ if item.is_fix() && other.is_fix() && item.has_same_fix(other) => Some(Relation::Shares),
                (Some(own), Some(theirs)) if self.is_same(own, theirs) => Some(Relation::Shares),
                (Some(own), Some(theirs)) => self.overlap(own, theirs).then_some(Relation::Overlaps),
                (Some(own), None) => self.could_cover(own, other).then_some(Relation::Covers),
                (None, Some(theirs)) => self.could_cover(theirs, item).then_some(Relation::CoveredBy),
                (None, None) => None,
            }
        };
        let related = |other: &Item| {
            let (id, title) = (other.id().clone(), other.feedback.title.clone());
            Some(RelatedItem { id, title, relation: relation(other)? })
        };
        self.in_same_files(item).filter(|other| other.lead.is_none()).filter_map(related).collect()
    }

    /// The round's other items that were given this one's fix, or gave it theirs. It can be a reviewer's proposal.
    pub fn sharing(self, item: &'a Item) -> Vec<&'a Item> {
        let has_own = |it: &Item| self.board.fix_holder(it).work.fix.is_some();
        let mut others: Vec<&Item> =
            self.in_same_files(item).filter(|it| it.is_fix() && (has_own(item) || has_own(it))).collect();
        let own = (!others.is_empty()).then(|| self.patch(item)).flatten();
        others.retain(|it| {
            own.as_ref().is_some_and(|own| self.patch(it).is_some_and(|its| self.is_same(own, &its)))
        });
        others
    }

    /// The change that the item's fix still has to make.
    pub fn patch(self, item: &Item) -> Option<Patch> {
        let fixes = Fixes::derive(self.board, &self.board.fix_group(item), self.branch, self.history);
        match &fixes.of(item.id())?.1.change {
            ResolvedFix::Patch(patch) => Some(patch.clone()),
            _ => None,
        }
    }

    pub fn site(self, item: &Item) -> Option<Site> {
        Site::of(item.feedback.place.as_ref()?, self.branch, self.history)
    }

    pub fn changes_lines(self, patch: &Patch, item: &Item) -> bool {
        self.site(item).is_some_and(|site| site.is_changed_by(patch))
    }

    /// Whether an item that `old` answered can be taken to be answered by its edit `new` too.
    pub fn still_covers(self, old: &Patch, new: &Patch, item: &Item) -> bool {
        // The points of a thread all stand at its lines, so those say nothing about any one of them.
        let has_own_lines = item.feedback.point.is_none();
        if self.changes_lines(old, item) {
            self.changes_lines(new, item) && (has_own_lines || !code::drops_part(old, new))
        } else {
            !code::drops_part(old, new)
        }
    }

    /// The file of the item's comment, if it shares a fix that changes nothing there.
    pub fn missed_file(self, patch: &Patch, item: &'a Item) -> Option<String> {
        let misses = |path: &String| patch.iter().all(|edit| edit.path != *path);
        item.feedback.place.as_ref().filter(|place| misses(&place.path))?;
        Some(self.site(item)?.path).filter(|path| misses(path) && !self.sharing(item).is_empty())
    }

    fn could_cover(self, patch: &Patch, item: &Item) -> bool {
        let needs_fix = item.view == View::Waiting || (item.is_fix() && !self.board.has_fix(item));
        needs_fix && self.changes_lines(patch, item)
    }

    /// Only these can bear on the item, and resolving every fix of a long round would slow each item's view.
    fn in_same_files(self, item: &'a Item) -> impl Iterator<Item = &'a Item> {
        let paths = move |item: &'a Item| {
            let edits = match &self.board.fix_holder(item).work.fix {
                Some(Fix::Edit { patch }) => patch.as_slice(),
                _ => &[],
            };
            edits.iter().map(|edit| &edit.path).chain(item.feedback.place.as_ref().map(|place| &place.path))
        };
        let own: Vec<&String> = paths(item).collect();
        self.board.others(item).filter(move |other| paths(other).any(|path| own.contains(&path)))
    }

    fn on_head(self, patch: &Patch) -> Option<Patch> {
        code::replay(patch, &|path| self.history.whole_file(&self.branch.head, path)).ok()
    }

    fn is_same(self, one: &Patch, other: &Patch) -> bool {
        one == other || self.on_head(one).is_some_and(|one| Some(one) == self.on_head(other))
    }

    pub fn overlap(self, one: &Patch, other: &Patch) -> bool {
        let Some((one, other)) = self.on_head(one).zip(self.on_head(other)) else { return false };
        let at_head = |path: &str| self.history.whole_file(&self.branch.head, path);
        code::replay(&other, &|path| code::file_after(&one, path, &at_head)).is_err()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tests::{ID, Scene};
    use crate::model::{Blob, Decision, FileEdit, ItemId};
    use crate::rules::code::memory::PATH;

    #[test]
    fn a_fix_is_shared_overlaps_or_covers() {
        use Relation::*;
        // The first item's fix makes line 2 read "30". The second item is on `line`, and may have a fix.
        for (line, fixed, expected) in [
            (2, None, [Some(Covers), Some(CoveredBy)]),
            (3, None, [None, None]),
            (3, Some("a\n30\nc\n"), [Some(Shares); 2]),
            (2, Some("a\n60\nc\n"), [Some(Overlaps); 2]),
            (3, Some("a\n10\nC\n"), [None, None]),
        ] {
            let mut scene = Scene::after(|it| _ = it.decide(Decision::Implement));
            scene.thread(2, "reviewer-b", line, "Is a constant not clearer?");
            let second = ItemId::from("comment-2");
            if let Some(fixed) = fixed {
                let mut file = scene.inputs.files[&ID.into()].clone();
                file.content.as_mut().unwrap().decided.as_mut().unwrap().request = None;
                scene.inputs.files.insert(second.clone(), file);
                let (before, after) = (Some(Blob::file("a\n10\nc\n")), Some(Blob::file(fixed)));
                let patch = vec![FileEdit { path: PATH.into(), before, after }];
                scene.inputs.work.items.entry("thread-2".into()).or_default().fix = Some(Fix::Edit { patch });
            }
            let board = scene.board();
            let relations =
                Relations { board: &board, branch: &scene.history.branch, history: &scene.history };
            let relation = |id: ItemId| relations.of(board.item(&id).unwrap()).pop().map(|it| it.relation);
            assert_eq!([ID.into(), second].map(relation), expected, "{line} {fixed:?}");
        }
    }
}
