//! The same point from several reviewers, or at several places. A wrong group would answer a thread
//! wrongly, so in doubt items stay apart.

use std::collections::{BTreeMap, HashMap};

use super::likeness::Point;
use super::order;
use crate::model::{Feedback, ItemId, Marks};
use crate::reading::{Words, is_same_reviewer};

/// An item is compared with at most this many groups by title, and as many on each side by place.
const CANDIDATES: usize = 8;

/// Groups of two or more, each with its lead first. Every member matches the lead itself, so a chain of
/// near matches never joins two different points.
pub fn groups(items: &[&Feedback], marks: &Marks) -> Vec<Vec<ItemId>> {
    let mut items: Vec<&Feedback> = items.iter().copied().filter(|item| can_group(item, marks)).collect();
    items.sort_by(|a, b| order(a, b));
    let mut groups: Vec<(Point, Vec<ItemId>)> = Vec::new();
    let mut by_title: HashMap<Words, Vec<usize>> = HashMap::new();
    let mut by_place: BTreeMap<(&str, u32, usize), usize> = BTreeMap::new();
    for point in items.into_iter().map(Point::of) {
        let place = point.path().zip(point.lines()).map(|(path, lines)| (path, lines.end, groups.len()));
        let titled =
            by_title.get(&point.title).into_iter().flat_map(|same| same.iter().rev().take(CANDIDATES));
        let nearby = place.into_iter().flat_map(|place| {
            by_place.range(..place).rev().take(CANDIDATES).chain(by_place.range(place..).take(CANDIDATES))
        });
        let mut candidates = titled.chain(nearby.map(|(_, group)| group)).copied();
        match candidates.find(|&group| belong_together(&groups[group].0, &point)) {
            Some(group) => groups[group].1.push(point.item.id.clone()),
            None => {
                by_title.entry(point.title.clone()).or_default().push(groups.len());
                by_place.extend(place.map(|place| (place, groups.len())));
                let ids = vec![point.item.id.clone()];
                groups.push((point, ids));
            }
        }
    }
    groups.into_iter().map(|(_, ids)| ids).filter(|ids| ids.len() > 1).collect()
}

/// A follow-up answers its own thread, and what was not read could hold anything.
fn can_group(item: &Feedback, marks: &Marks) -> bool {
    let is_follow_up = item.thread.is_some() && !item.earlier_ids.is_empty();
    !is_follow_up && item.reading_note.is_none() && !marks.split.contains(&item.id)
}

fn belong_together(a: &Point, b: &Point) -> bool {
    let is_one_thread = a.item.thread.is_some() && a.item.thread == b.item.thread;
    !is_one_thread && (says_the_same(a, b, 0.7) || agree_at_one_place(a, b))
}

fn says_the_same(a: &Point, b: &Point, likeness: f32) -> bool {
    a.title == b.title && a.stands_alone() && a.text_likeness(b, 2) >= likeness
}

fn agree_at_one_place(a: &Point, b: &Point) -> bool {
    if !a.is_near(b, 1) || is_same_reviewer(&a.item.author, &b.item.author) || a.opposes(b) {
        return false;
    }
    let proposes_the_same =
        a.item.change.is_some() && a.item.change == b.item.change && a.lines() == b.lines();
    // Long texts on one point share a smaller part of their words, so their titles must agree too.
    proposes_the_same
        || a.text_likeness(b, 4) >= 0.5
        || a.title_likeness(b) >= 0.5 && a.text_likeness(b, 4) >= 0.35
        || a.title_likeness(b) >= 0.35 && a.text_likeness(b, 6) >= 0.3
}

/// Whether my reason for declining one is worth offering for the other. It is only an offer, so it asks
/// less than a group does, and the two need not be in one pull request.
pub fn same_point(a: &Feedback, b: &Feedback) -> bool {
    let (a, b) = (Point::of(a), Point::of(b));
    let is_reworded = || a.title_likeness(&b) >= 0.6 && !a.opposes(&b) && a.text_likeness(&b, 3) >= 0.5;
    a.item.reading_note.is_none()
        && b.item.reading_note.is_none()
        && (says_the_same(&a, &b, 0.3) || is_reworded())
}
