//! Duplicates: items that ask for the same thing in the same place. A wrong group would answer a thread
//! wrongly, so in doubt items stay apart.

use std::collections::HashMap;

use super::likeness::Comparable;
use super::order;
use crate::model::{Feedback, ItemId, ItemOverrides, LineRange, ProposedChange};
use crate::reading::is_same_reviewer;

/// An item is compared with at most this many groups at each of its line numbers.
const CANDIDATES: usize = 8;

/// Groups of two or more, each with its lead first.
pub fn groups(items: &[&Feedback], marks: &ItemOverrides) -> Vec<Vec<ItemId>> {
    let mut items: Vec<&Feedback> = items.iter().copied().filter(|item| can_group(item, marks)).collect();
    items.sort_by(|a, b| order(a, b));
    let mut groups: Vec<Group> = Vec::new();
    let mut by_place: HashMap<(Option<&str>, Option<u32>), Vec<usize>> = HashMap::new();
    for point in items.into_iter().map(Comparable::of) {
        let item = point.item;
        let original = item.place.as_ref().and_then(|place| place.original_lines.or(place.lines));
        let mut places = [point.lines(), original].map(|it| (point.path(), it.map(|it| it.end))).to_vec();
        places.dedup();
        let known = places.iter().filter_map(|place| by_place.get(place));
        let mut candidates = known.flat_map(|groups| groups.iter().rev().take(CANDIDATES)).copied();
        match candidates.find(|&group| groups[group].takes(&point)) {
            Some(group) => {
                groups[group].ids.push(item.id.clone());
                groups[group].change = groups[group].change.or(item.change.as_ref());
            }
            None => {
                places.into_iter().for_each(|place| by_place.entry(place).or_default().push(groups.len()));
                groups.push(Group { lead: point, change: item.change.as_ref(), ids: vec![item.id.clone()] });
            }
        }
    }
    groups.into_iter().map(|group| group.ids).filter(|ids| ids.len() > 1).collect()
}

struct Group<'a> {
    lead: Comparable<'a>,
    /// The one change that any of its members propose.
    change: Option<&'a ProposedChange>,
    ids: Vec<ItemId>,
}

impl Group<'_> {
    fn takes(&self, point: &Comparable) -> bool {
        let (lead, item) = (self.lead.item, point.item);
        is_same_place(lead, item)
            && (lead.thread.is_none() || lead.thread != item.thread)
            && self.change.zip(item.change.as_ref()).is_none_or(|(a, b)| a == b)
            && asks_the_same(&self.lead, point)
    }
}

/// A follow-up answers its own thread, and what was not read could hold anything.
fn can_group(item: &Feedback, marks: &ItemOverrides) -> bool {
    !item.is_follow_up() && item.reading_note.is_none() && !marks.split.contains(&item.id)
}

/// A comment hangs on its last line, and reviewers differ in how much they select above it.
fn is_same_place(a: &Feedback, b: &Feedback) -> bool {
    match (comparable_lines(a, b), &a.place, &b.place) {
        (Some((a, b)), ..) => a.end == b.end,
        (None, Some(a), Some(b)) => a.path == b.path && a.best_lines().is_none() && b.best_lines().is_none(),
        (None, a, b) => a.is_none() && b.is_none(),
    }
}

/// The lines of both places, if they count in the same version of the same file.
fn comparable_lines(a: &Feedback, b: &Feedback) -> Option<(LineRange, LineRange)> {
    let (a, b) = (a.place.as_ref()?, b.place.as_ref()?);
    let original = a.original_lines.zip(b.original_lines).filter(|_| a.original_commit == b.original_commit);
    a.lines.zip(b.lines).or(original).filter(|_| a.path == b.path && a.on_old_side == b.on_old_side)
}

/// Only the same words count. Likeness cannot tell "use `<`" from "use `<=`", or see the one added sentence
/// that asks for more, and a duplicate is answered without being read.
fn asks_the_same(a: &Comparable, b: &Comparable) -> bool {
    let both_propose = a.item.change.is_some() && b.item.change.is_some();
    // One suggestion means two changes where it replaces different runs of lines.
    let lines = comparable_lines(a.item, b.item);
    let replaces_other_lines = both_propose && lines.is_some_and(|(a, b)| a != b);
    !replaces_other_lines && a.wording() == b.wording()
}

/// Whether two reviewers want different things of the same lines, so that only one can be implemented.
pub fn disagree(a: &Feedback, b: &Feedback) -> bool {
    if !comparable_lines(a, b).is_some_and(|(a, b)| a.overlaps(b)) || is_same_reviewer(&a.author, &b.author) {
        return false;
    }
    let (own, other) = (Comparable::of(a), Comparable::of(b));
    match (&a.change, &b.change) {
        (Some(ProposedChange::Suggestions(a)), Some(ProposedChange::Suggestions(b))) => a != b,
        _ => own.opposes(&other) && own.title_likeness(&other) >= 0.5,
    }
}

/// Whether my reason for declining one is worth offering for the other. It is only an offer, so it asks
/// less than a group does, and the two need not be in one pull request.
pub fn same_point(a: &Feedback, b: &Feedback) -> bool {
    let (a, b) = (Comparable::of(a), Comparable::of(b));
    let is_repeated = a.title == b.title && a.stands_alone() && a.text_likeness(&b, 2) >= 0.3;
    let is_reworded = || a.title_likeness(&b) >= 0.6 && !a.opposes(&b) && a.text_likeness(&b, 3) >= 0.5;
    a.item.reading_note.is_none() && b.item.reading_note.is_none() && (is_repeated || is_reworded())
}
