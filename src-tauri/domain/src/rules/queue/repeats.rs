//! A finding that its reviewer wrote more than once waits once.

use std::collections::{HashMap, HashSet};

use super::bodies::BodyItem;
use super::likeness::Comparable;
use crate::model::{Feedback, ItemId, Standing};
use crate::reading::{Words, is_same_reviewer};

const IN_THREAD: &str = "Also posted as a thread";
const REPEATED: &str = "A later review repeats it";
/// How many earlier items a finding is compared with by title, and as many by file.
const CANDIDATES: usize = 32;

/// `found` is oldest first.
pub(super) fn set_aside_repeats(found: &mut [BodyItem], threads: &[Feedback]) {
    for (index, earlier) in copies(found, threads) {
        match earlier.checked_sub(threads.len()) {
            Some(earlier) => {
                let older = &mut found[earlier].item;
                let ids = id_history(older);
                if matches!(older.standing, Standing::Waiting | Standing::Replied) {
                    older.standing = Standing::SetAside(REPEATED.to_owned());
                }
                found[index].item.earlier_ids = ids;
            }
            None => {
                let (thread, BodyItem { item, is_repeat, .. }) = (&threads[earlier], &mut found[index]);
                // Raised again after its thread was answered or closed, it is a new request.
                let is_later = item.review.is_some()
                    && item.review != thread.review
                    && item.created_at > thread.created_at;
                if thread.standing != Standing::Waiting && (*is_repeat || is_later) {
                    item.earlier_ids = id_history(thread);
                } else {
                    item.standing = Standing::SetAside(IN_THREAD.to_owned());
                }
            }
        }
    }
}

fn id_history(item: &Feedback) -> Vec<ItemId> {
    std::iter::once(&item.id).chain(&item.earlier_ids).cloned().collect()
}

/// Pairs each finding with its earlier copy, whose index counts the threads first and then `found`.
fn copies(found: &[BodyItem], threads: &[Feedback]) -> Vec<(usize, usize)> {
    let points: Vec<Comparable> =
        threads.iter().chain(found.iter().map(|found| &found.item)).map(Comparable::of).collect();
    let mut by_title: HashMap<(Option<&str>, &Words), Vec<usize>> = HashMap::new();
    let mut by_path: HashMap<Option<&str>, Vec<usize>> = HashMap::new();
    let mut copies = Vec::new();
    // An older finding has one successor, and a thread stands for one finding of each body.
    let mut replaced = HashSet::new();
    let mut claimed = HashSet::new();
    for (index, point) in points.iter().enumerate() {
        if let Some(own) = index.checked_sub(threads.len()) {
            let finding = &found[own];
            if !matches!(finding.item.standing, Standing::Waiting | Standing::Replied) {
                continue;
            }
            let latest = |indexes: Option<&Vec<usize>>| {
                indexes.into_iter().flatten().rev().take(CANDIDATES).copied().collect::<Vec<_>>()
            };
            let candidates = latest(by_title.get(&(point.path(), &point.title)))
                .into_iter()
                .chain(latest(by_path.get(&point.path())));
            let is_free = |other: &usize| {
                let is_sibling =
                    other.checked_sub(threads.len()).is_some_and(|other| found[other].body == finding.body);
                !is_sibling && !replaced.contains(other) && !claimed.contains(&(*other, &finding.body))
            };
            let distance = |other: &usize| {
                point.lines().zip(points[*other].lines()).map(|(a, b)| a.start.abs_diff(b.start))
            };
            let copy = candidates
                .filter(is_free)
                .filter(|&other| is_copy(finding, point, &points[other]))
                .min_by_key(distance);
            if let Some(copy) = copy {
                copies.push((own, copy));
                if copy >= threads.len() {
                    replaced.insert(copy);
                } else {
                    claimed.insert((copy, &finding.body));
                    if threads[copy].standing == Standing::Waiting {
                        continue;
                    }
                }
            }
        }
        by_title.entry((point.path(), &point.title)).or_default().push(index);
        by_path.entry(point.path()).or_default().push(index);
    }
    copies
}

fn is_copy(found: &BodyItem, point: &Comparable, earlier: &Comparable) -> bool {
    if !is_same_reviewer(&point.item.author, &earlier.item.author) {
        return false;
    }
    if found.item.id == found.body {
        // A person who writes the same again means it again.
        return point.item.author.is_bot && point.item.request_digest == earlier.item.request_digest;
    }
    if !found.is_repeat && point.names_something_else(earlier) {
        return false;
    }
    let is_here = point.is_near(earlier, 10) || point.lines().is_none() || earlier.lines().is_none();
    if point.title == earlier.title {
        found.is_repeat
            || is_here && point.text_likeness(earlier, 1) >= 0.3
            || point.text_likeness(earlier, 1) >= 0.9
    } else {
        found.is_repeat && is_here && point.title_likeness(earlier) >= 0.6 && !point.opposes(earlier)
    }
}
