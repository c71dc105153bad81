//! Which comments stand as their points, and what the points of one thread mean for each other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::item::work_key;
use super::{Board, Item, Reading};
use crate::model::{AnalysisFile, Feedback, ItemId, Problem, Pull, PullWork, Result, Standing};
use crate::rules::queue;
use crate::wire::View;

type Items = Vec<Arc<Feedback>>;

pub(super) fn lists(pull: &Pull, items: &[Feedback], ignored: &[String]) -> BTreeMap<ItemId, Items> {
    let is_persons = |item: &Feedback, id: &ItemId| {
        let comments =
            item.thread.iter().filter_map(|id| pull.thread(id)).flat_map(|thread| &thread.comments);
        comments.into_iter().any(|it| !it.author.is_bot && queue::id_of(item.kind, it) == *id)
    };
    let earlier: Vec<Feedback> = (items.iter())
        .flat_map(|item| {
            earlier_ids(pull, item)
                .filter(|id| is_persons(item, id))
                .filter_map(|id| earlier(pull, item, id, ignored))
        })
        .collect();
    // A finding of a report has been cut out once already.
    let wholes = items.iter().chain(&earlier).filter(|whole| whole.id.whole().is_none());
    let lists = wholes.map(|whole| (whole.id.clone(), shared(queue::points(pull, whole, false))));
    lists.filter(|(_, points)| !points.is_empty()).collect()
}

/// The comments before a follow-up, oldest first. A point of theirs that I have not answered still waits.
fn earlier_ids<'a>(pull: &Pull, item: &'a Feedback) -> impl Iterator<Item = &'a ItemId> + use<'a> {
    let is_open = item.is_follow_up()
        && item.thread.as_ref().and_then(|id| pull.thread(id)).is_some_and(|it| !it.is_resolved);
    item.earlier_ids.iter().rev().filter(move |_| is_open)
}

fn earlier(pull: &Pull, item: &Feedback, id: &ItemId, ignored: &[String]) -> Option<Feedback> {
    let found = queue::thread_comment(pull, pull.thread(item.thread.as_ref()?)?, id, ignored)?;
    (found.standing == Standing::Waiting).then_some(found)
}

fn shared(points: Vec<Feedback>) -> Items {
    points.into_iter().map(Arc::new).collect()
}

/// The reading's items, with each comment that is in points replaced by them.
pub(super) fn expand(reading: &Reading, files: &BTreeMap<ItemId, AnalysisFile>, work: &PullWork) -> Items {
    let is_decided = |id: &ItemId| {
        files.get(id).is_some_and(|it| it.content.as_ref().is_ok_and(|it| it.decided.is_some()))
    };
    let begun: BTreeSet<ItemId> =
        files.keys().filter(|id| is_decided(id)).filter_map(ItemId::whole).collect();
    let pull = &reading.pull;
    // A report has been cut into its findings already.
    let reports: BTreeSet<&ItemId> =
        reading.items.iter().filter_map(|it| Some(&it.point.as_ref()?.of)).collect();
    let points_of = |item: &Feedback, id: &ItemId| -> Items {
        let chosen = work.marks.in_points.get(id).copied();
        let is_own = *id == item.id;
        let by_hand = || match is_own {
            true => shared(queue::points(pull, item, true)),
            false => earlier(pull, item, id, &reading.ignored)
                .map_or_else(Vec::new, |it| shared(queue::points(pull, &it, true))),
        };
        let points = match reading.lists.get(id) {
            _ if chosen == Some(false) || reports.contains(id) => return Vec::new(),
            Some(points) => points.clone(),
            // The analysis files tell of a cut by hand even after the database is lost.
            None if chosen == Some(true)
                || begun.contains(id) && !matches!(item.standing, Standing::SetAside(_)) =>
            {
                by_hand()
            }
            None => return Vec::new(),
        };
        let was_listed = reading.lists.contains_key(id);
        let is_begun = points.iter().any(|point| is_decided(&point.id)) || was_listed && begun.contains(id);
        // What was decided, fixed or drafted as a whole stays whole, so that none of that is lost.
        let own_work = work.items.get(work_key(item)).filter(|_| is_own);
        let has_work = own_work.is_some_and(|it| {
            it.fix.is_some()
                || it.work_tree.is_some()
                || it.drafts.values().any(|text| !text.trim().is_empty())
        });
        let is_fresh = was_listed
            && !is_decided(id)
            && !has_work
            && points.iter().any(|it| it.standing == Standing::Waiting);
        if chosen == Some(true) || is_begun || is_fresh { points } else { Vec::new() }
    };
    let mut all = Vec::new();
    for item in &reading.items {
        all.extend(earlier_ids(pull, item).flat_map(|id| points_of(item, id)));
        let points = points_of(item, &item.id);
        if points.is_empty() { all.push(item.clone()) } else { all.extend(points) }
    }
    all
}

impl Board {
    /// The other items of the item's thread, where a comment of that is in points.
    pub fn thread_mates<'a>(&'a self, item: &'a Item) -> Vec<&'a Item> {
        let Some(thread) = &item.feedback.thread else { return Vec::new() };
        let is_mate = |other: &&Item| {
            other.feedback.thread.as_ref() == Some(thread)
                && other.id() != item.id()
                && other.view != View::SetAside
        };
        self.items.iter().filter(is_mate).collect()
    }

    /// The points that a comment stands as, in the queue's order.
    pub fn points_of<'a>(&'a self, whole: &'a ItemId) -> impl Iterator<Item = &'a Item> {
        self.items
            .iter()
            .filter(move |item| item.feedback.point.as_ref().is_some_and(|point| point.of == *whole))
    }

    pub fn check_splittable(&self, item: &Item) -> Result<()> {
        if item.decided.is_some() {
            return Err(Problem::blocked("It has been decided as a whole.", "Undo that first."));
        }
        let is_whole = item.feedback.point.is_none() && self.points_of(item.id()).next().is_none();
        let is_reviewers = !item.is_orphan() && !item.feedback.source.posts_nothing();
        if is_whole && is_reviewers && !queue::points(&self.pull, &item.feedback, true).is_empty() {
            return Ok(());
        }
        let cause =
            "Only a reviewer's comment with several list items, paragraphs or sentences can be split.";
        Err(Problem::blocked(cause, "Decide it as it is."))
    }

    /// The comment that the item is a point of, if its points can be put together again.
    pub fn whole_of(&self, item: &Item) -> Result<ItemId> {
        let is_whole = || Problem::blocked("It is no point of a longer comment.", "Decide it as it is.");
        let whole = &item.feedback.point.as_ref().ok_or_else(is_whole)?.of;
        let mut points = self.points_of(whole).chain(self.item(whole).ok());
        match points.find(|point| point.decided.is_some()) {
            Some(point) => Err(Problem::blocked(
                format!("“{}” has been decided by itself.", point.feedback.title),
                "Undo that first.",
            )),
            None => Ok(whole.clone()),
        }
    }
}
