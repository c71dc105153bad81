//! Which of the changes in the person's clone are still to be taken, and which item each seems to be for.
//!
//! A change counts as taken while the branch or a fix of the round holds it.

use crate::board::{Item, Relations};
use crate::model::{FileEdit, ItemId, Patch, Problem, Result, and_list};
use crate::rules::code::{self, PatchHunk, Site};
use crate::wire::{CheckoutHunk, View};

/// How many lines a hunk may be from a comment to be proposed for it, where the file has several comments.
const NEAR: u32 = 10;

pub struct CheckoutChanges<'a> {
    relations: Relations<'a>,
    /// From the last pushed commit that the clone has to its files.
    edits: &'a [FileEdit],
    fixes: Vec<(&'a Item, Patch)>,
}

impl<'a> CheckoutChanges<'a> {
    pub fn new(relations: Relations<'a>, edits: &'a [FileEdit]) -> Self {
        let queue = relations.board.fix_queue().into_iter();
        Self {
            relations,
            edits,
            fixes: queue.filter_map(|item| Some((item, relations.patch(item)?))).collect(),
        }
    }

    /// Counts what an agent has proposed as taken too, even if it was dismissed, since the edits stay in the clone.
    pub fn without_proposed(mut self) -> Self {
        let board = self.relations.board;
        let offers = board.work.proposals.iter().flat_map(|proposal| board.offers_of(proposal));
        self.fixes.extend(offers.filter_map(|offer| Some((offer.item, offer.proposal.patch()?.clone()))));
        self
    }

    pub fn hunks(&self) -> Vec<CheckoutHunk> {
        let board = self.relations.board;
        let is_open = |item: &&Item| (item.view == View::Waiting || item.is_fix()) && item.lead.is_none();
        let open = board.items.iter().filter(is_open).filter(|item| !item.is_conflict());
        let sites: Vec<(&Item, Site)> =
            open.filter_map(|item| Some((item, self.relations.site(item)?))).collect();
        let left = self.left(&[]);
        let view = |hunk: &PatchHunk| {
            let in_file: Vec<(&Item, u32)> =
                sites.iter().filter_map(|(item, site)| Some((*item, site.distance(&left, hunk)?))).collect();
            let nearest = in_file.iter().min_by_key(|(item, distance)| (*distance, self.is_fixed(item)));
            let proposed = nearest
                .filter(|(item, distance)| !self.is_fixed(item) && (*distance <= NEAR || in_file.len() == 1));
            let touched = in_file.iter().filter(|(_, distance)| *distance == 0).count();
            CheckoutHunk {
                id: hunk.id(&left),
                diff: code::diff(&code::with_only(&left, &[hunk])),
                item: proposed.map(|(item, _)| item.id().clone()),
                is_sure: proposed.is_some() && touched == 1,
            }
        };
        code::split(&left).iter().map(view).collect()
    }

    /// The items whose fixes hold some of the changes.
    pub fn taken(&self) -> Vec<ItemId> {
        self.takers().map(|item| item.id().clone()).collect()
    }

    /// The fix that these hunks, or else all, make for the items. What their fixes took before stays in it.
    pub fn fix_for(&self, items: &[&Item], chosen: Option<&[String]>) -> Result<Patch> {
        let left = self.left(&[]);
        let hunks = code::split(&left);
        let is_chosen = |hunk: &&PatchHunk| chosen.is_none_or(|ids| ids.contains(&hunk.id(&left)));
        let hunks: Vec<&PatchHunk> = hunks.iter().filter(is_chosen).collect();
        if chosen.is_some_and(|ids| ids.len() != hunks.len()) {
            let cause = "Your checkout has changed since it was shown, so this fix was not taken.";
            return Err(Problem::blocked(cause, "Look at its changes again."));
        }
        let new = code::with_only(&left, &hunks);
        let so_far = |edit: &FileEdit| {
            left.iter().find(|it| it.path == edit.path).map_or(&edit.after, |it| &it.before).clone()
        };
        let with_new = |edit: FileEdit| FileEdit {
            after: code::file_after(&new, &edit.path, &|_| so_far(&edit)),
            ..edit
        };
        let mut patch: Patch = self.left(items).into_iter().map(with_new).collect();
        patch.retain(|edit| edit.before != edit.after);
        if !patch.is_empty() {
            return Ok(patch);
        }
        let takers = self.takers().filter(|item| item.lead.is_none());
        let cause = match Vec::from_iter(takers.map(|item| format!("“{}”", item.feedback.title))).as_slice()
        {
            [] => "Your checkout has no change that the pull request lacks.".to_owned(),
            titles => {
                format!("Every change in your checkout has been taken already, for {}.", and_list(titles))
            }
        };
        Err(Problem::blocked(cause, "Make the change there first, or give this item the fix of another."))
    }

    /// Whether a hunk would replace or change the item's fix. One that was taken and then undone does not count.
    fn is_fixed(&self, item: &Item) -> bool {
        let board = self.relations.board;
        let work = &board.fix_holder(item).work;
        match item.is_fix() {
            true => board.has_fix(item) || work.has_own_fix(),
            false => work.fix.is_some() && !board.work.taken.iter().any(|taken| taken.is_fix_of(work)),
        }
    }

    fn takers(&self) -> impl Iterator<Item = &'a Item> {
        let is_taken =
            |fix: &FileEdit| self.edits.iter().any(|edit| without(edit, fix).before != edit.before);
        self.fixes.iter().filter(move |(_, patch)| patch.iter().any(is_taken)).map(|(item, _)| *item)
    }

    /// The changes that neither the branch nor the fix of an item other than these holds.
    fn left(&self, items: &[&Item]) -> Patch {
        let Relations { branch, history, .. } = self.relations;
        let is_theirs = |patch: &Patch| {
            self.fixes.iter().any(|(it, own)| own == patch && items.iter().any(|item| item.id() == it.id()))
        };
        let others: Vec<&FileEdit> =
            self.fixes.iter().map(|(_, patch)| patch).filter(|patch| !is_theirs(patch)).flatten().collect();
        let rest = |edit: &FileEdit| {
            let pushed = FileEdit { after: history.whole_file(&branch.head, &edit.path), ..edit.clone() };
            others.iter().fold(without(edit, &pushed), |edit, fix| without(&edit, fix))
        };
        self.edits.iter().map(rest).filter(|edit| edit.before != edit.after).collect()
    }
}

/// The edit, counted from a file that has what `other` does too.
fn without(edit: &FileEdit, other: &FileEdit) -> FileEdit {
    let made = match (&other.before, other.after.as_ref().zip(edit.after.as_ref())) {
        _ if other.path != edit.path => None,
        // A new file that was taken can have been edited since.
        (None, Some((taken, now))) if code::is_alike(taken, now) => Some(other.clone()),
        _ => code::made_part(other, edit.after.as_ref()),
    };
    let moved = made.and_then(|made| code::replay(&vec![made], &|_| edit.before.clone()).ok()?.pop());
    FileEdit { before: moved.map_or_else(|| edit.before.clone(), |moved| moved.after), ..edit.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tests::{ID, Scene, Story};
    use crate::model::{Blob, Decision, Fix};
    use crate::rules::code::memory::PATH;

    fn patch(before: &str, after: &str) -> Patch {
        vec![FileEdit { path: PATH.into(), before: Some(Blob::file(before)), after: Some(Blob::file(after)) }]
    }

    #[test]
    fn a_hunk_is_sure_only_on_the_lines_of_one_item_that_has_no_fix() {
        // The first item is on line 2.
        let cases: [(Story, &str, Option<&str>, bool); 5] = [
            (|_| {}, "a\n20\nc\n", Some(ID), true),
            (|_| {}, "a\n10\nC\n", Some(ID), false),
            (|it| it.thread(2, "reviewer-b", 2, "Is a constant not clearer?"), "a\n20\nc\n", Some(ID), false),
            (|it| _ = it.decide(Decision::Implement), "a\n20\nc\n", None, false),
            (|it| _ = it.decide(Decision::Implement), "a\n10\nC\n", None, false),
        ];
        for (story, edited, item, is_sure) in cases {
            let mut scene = Scene::after(story);
            let board = scene.board();
            let relations =
                Relations { board: &board, branch: &scene.history.branch, history: &scene.history };
            let edits = patch("a\n10\nc\n", edited);
            let [hunk] = &CheckoutChanges::new(relations, &edits).hunks()[..] else { panic!("one hunk") };
            assert_eq!((hunk.item.as_ref().map(ItemId::as_str), hunk.is_sure), (item, is_sure), "{edited}");
        }
    }

    #[test]
    fn a_hunk_is_taken_once_even_beside_a_new_one() {
        let mut scene = Scene::after(|it| {
            it.decide(Decision::Implement);
            it.work().fix = Some(Fix::Edit { patch: patch("a\n10\nc\n", "a\n20\nc\n") });
            it.thread(2, "reviewer-b", 3, "Is a capital not clearer?");
            // The clone is behind the branch, which has one of its edits already.
            it.history.commit(&[(PATH, Some(Blob::file("A\n10\nc\n")))]);
        });
        let board = scene.board();
        let relations = Relations { board: &board, branch: &scene.history.branch, history: &scene.history };
        let edits = patch("a\n10\nc\n", "A\n20\nC\n");
        let changes = CheckoutChanges::new(relations, &edits);
        let [first, second] = [ID, "comment-2"].map(|id| board.item(&id.into()).unwrap());

        let [hunk] = &changes.hunks()[..] else { panic!("one hunk is left") };
        assert_eq!((hunk.item.as_ref(), changes.taken()), (Some(second.id()), vec![first.id().clone()]));
        let chosen = Some(std::slice::from_ref(&hunk.id));
        assert_eq!(changes.fix_for(&[second], chosen), Ok(patch("A\n20\nc\n", "A\n20\nC\n")));
        assert_eq!(changes.fix_for(&[first], chosen), Ok(patch("A\n10\nc\n", "A\n20\nC\n")));
        assert_eq!(changes.fix_for(&[first], Some(&[])), Ok(patch("A\n10\nc\n", "A\n20\nc\n")));
        assert!(changes.fix_for(&[second], Some(&[])).unwrap_err().cause.contains("taken already"));
        assert!(changes.fix_for(&[second], Some(&["old".into()])).unwrap_err().cause.contains("has changed"));
    }
}
