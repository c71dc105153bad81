//! Which comments stand as their points, and what the points of one thread mean for each other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::item::work_key;
use super::{Board, Item, Reading};
use crate::model::{AnalysisFile, Feedback, ItemId, Problem, Pull, PullWork, Result, Standing, Work};
use crate::reading::retracted_numbers;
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

/// Whether there is a fix or a draft that must not be lost.
pub(super) fn is_begun(work: &Work) -> bool {
    has_code(work) || work.drafts.values().any(|text| !text.trim().is_empty())
}

fn has_code(work: &Work) -> bool {
    work.fix.is_some() || work.work_tree.is_some()
}

/// The reading's items, with each comment that is in points replaced by them.
pub(super) fn expand(reading: &Reading, files: &BTreeMap<ItemId, AnalysisFile>, work: &PullWork) -> Items {
    let is_decided = |id: &ItemId| {
        files.get(id).is_some_and(|it| it.content.as_ref().is_ok_and(|it| it.decided.is_some()))
    };
    let begun: BTreeSet<ItemId> =
        files.keys().filter(|id| is_decided(id)).filter_map(ItemId::whole).collect();
    let has_work = |key: &str| work.items.get(key).is_some_and(is_begun);
    let is_unpublished = |id: &ItemId| {
        let analysis = files.get(id).and_then(|file| file.content.as_ref().ok());
        has_work(id.as_str()) || analysis.is_some_and(|it| it.decided.is_some() && it.executed_at.is_none())
    };
    let with_work = work.items.keys().map(|key| ItemId::from(key.as_str()));
    let unfinished: BTreeSet<ItemId> =
        with_work.chain(files.keys().cloned()).filter(is_unpublished).filter_map(|id| id.whole()).collect();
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
        let has_decisions =
            points.iter().any(|point| is_decided(&point.id)) || was_listed && begun.contains(id);
        // What was decided, fixed or drafted as a whole stays whole, so that none of that is lost.
        let is_taken_whole = is_decided(id) || is_own && has_work(work_key(item));
        let is_unanswered = |it: &Arc<Feedback>| {
            it.standing == Standing::Waiting && it.answered_at.is_none() && !is_superseded(it)
        };
        let is_fresh =
            was_listed && !is_taken_whole && (unfinished.contains(id) || points.iter().any(is_unanswered));
        let stands = chosen == Some(true) || has_decisions || is_fresh;
        points.into_iter().filter(|it| stands && (!is_superseded(it) || is_unpublished(&it.id))).collect()
    };
    // A comment before a follow-up can be resolved or set aside while I still have work on one of its points.
    let left_behind = |item: &Feedback, id: &ItemId| -> Option<Items> {
        let mut whole =
            queue::thread_comment(pull, pull.thread(item.thread.as_ref()?)?, id, &reading.ignored)?;
        if item.standing == Standing::Resolved {
            whole.standing = Standing::Resolved;
        }
        Some(shared(
            queue::points(pull, &whole, true).into_iter().filter(|it| is_unpublished(&it.id)).collect(),
        ))
    };
    let mut all = Vec::new();
    for item in &reading.items {
        let before = all.len();
        for id in item.earlier_ids.iter().rev() {
            let is_open = earlier_ids(pull, item).any(|open| open == id);
            let points = if is_open { points_of(item, id) } else { Vec::new() };
            if points.is_empty() && unfinished.contains(id) && work.marks.in_points.get(id) != Some(&false) {
                all.extend(left_behind(item, id).unwrap_or_default());
            }
            all.extend(points);
        }
        let points = points_of(item, &item.id);
        // Where the follow-up stands for the whole list, "Never mind 2" leaves the other points to do.
        if item.is_withdrawn && all.len() == before && !retracted_numbers(&item.body).is_empty() {
            all.push(Arc::new(Feedback { is_withdrawn: false, ..Feedback::clone(item) }));
        } else if points.is_empty() {
            all.push(item.clone());
        } else {
            all.extend(points);
        }
    }
    all
}

fn is_superseded(point: &Feedback) -> bool {
    point.point.as_ref().is_some_and(|point| point.is_superseded)
}

/// The kept fix and drafts that change hands when a comment is split or rejoined.
#[derive(Default)]
pub struct Handover {
    from: Vec<String>,
    to: Option<(String, Work)>,
}

impl Handover {
    /// Puts the work of `items` together under the key `to`, with what is there already.
    fn of(board: &Board, items: &[&Item], to: &str) -> Result<Self> {
        let givers: Vec<&Item> =
            items.iter().copied().filter(|it| is_begun(&it.work) && it.work_key() != to).collect();
        let Some(first) = givers.iter().find(|it| has_code(&it.work)).or(givers.first()) else {
            return Ok(Self::default());
        };
        let all: Vec<&Work> = givers.iter().map(|it| &it.work).chain(board.work.items.get(to)).collect();
        let mut work = all.iter().copied().find(|it| has_code(it)).unwrap_or(&first.work).clone();
        if all.iter().any(|it| has_code(it) && (&it.fix, &it.work_tree) != (&work.fix, &work.work_tree)) {
            return Err(Problem::blocked(
                format!(
                    "“{}” has a fix, and another part of the comment has a different one.",
                    first.feedback.title
                ),
                "Give them the same fix first, or decide them as they are.",
            ));
        }
        work.drafts.clear();
        for (decision, text) in all.iter().flat_map(|it| &it.drafts) {
            let draft = work.drafts.entry(*decision).or_default();
            if !draft.contains(text.trim()) {
                *draft = format!("{draft}\n\n{text}").trim().to_owned();
            }
        }
        let from = givers.iter().map(|it| it.work_key().to_owned()).collect();
        Ok(Self { from, to: Some((to.to_owned(), work)) })
    }

    pub fn apply(self, work: &mut PullWork) {
        work.items.retain(|key, _| !self.from.contains(key));
        work.items.extend(self.to);
    }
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

    /// A kept fix goes to the point that it was made for, and otherwise to the first.
    pub fn split_work(&self, item: &Item) -> Result<Handover> {
        let points = queue::points(&self.pull, &item.feedback, true);
        let made_for = points.iter().find(|it| Some(&it.request_digest) == item.work.fix_for.as_ref());
        let point = made_for.or(points.first());
        point.map_or_else(|| Ok(Handover::default()), |point| Handover::of(self, &[item], point.id.as_str()))
    }

    /// The work of the points goes to the whole comment. After a follow-up that is no item, so it can hold none.
    pub fn rejoined_work(&self, whole: &ItemId) -> Result<Handover> {
        let points: Vec<&Item> = self.points_of(whole).collect();
        let Some(begun) = points.iter().find(|point| is_begun(&point.work)) else {
            return Ok(Handover::default());
        };
        if self.thread_mates(begun).iter().any(|mate| mate.feedback.earlier_ids.contains(whole)) {
            return Err(Problem::blocked(
                format!(
                    "“{}” has a fix or a draft, and the reviewer has written again since.",
                    begun.feedback.title
                ),
                "Decide the points one by one.",
            ));
        }
        Handover::of(self, &points, begun.feedback.thread.as_ref().map_or(whole.as_str(), |it| it.as_str()))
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
