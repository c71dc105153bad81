//! Planning a round: from a board's decisions and its built commits to the Plan that would go out.

mod checkout;
mod claims;
mod layers;
mod plan;
mod proposals;
mod requests;
mod restack;
mod secrets;
#[cfg(test)]
mod tests;
mod update;

use std::collections::BTreeSet;

pub use checkout::*;
pub use claims::*;
pub use layers::*;
pub use plan::*;
pub use proposals::*;
pub use requests::*;
pub use restack::Restacking;
use secrets::hold_secrets;

use crate::board::{Board, Item, Selector, dependency_warnings, flag_warnings};
use crate::model::{
    Choice, HeldReason, ItemId, ItemResult, Plan, PlannedItem, Problem, Result, Route, count, digest,
};
use crate::rules::chain::UPDATE_IT_NOW;
use crate::rules::credentials::{Known, Screen};
use crate::wire::{Counts, Overtaken, View};

/// A round worked out to the end.
pub struct Round {
    pub board: Board,
    pub commits: Option<Commits>,
    pub planned: Planned,
    pub warnings: Vec<String>,
    pub overtaken: Vec<Overtaken>,
    /// Why the pull request could not be read again, so that this rests on the last sync.
    pub offline: Option<Problem>,
}

impl Round {
    /// `commits` holds the reason where the branch cannot take fixes, and is absent where it was not needed.
    pub fn plan(board: Board, selector: &Selector, commits: Option<Result<Commits>>, known: &Known) -> Self {
        let items: Vec<&Item> =
            board.items.iter().filter(|it| it.in_round && selector.holds(&board, it)).collect();
        let (mut warnings, mut overtaken) = (Vec::new(), Vec::new());
        // Where there is no fix to hold back with it, the reason would otherwise show nowhere.
        let changes_branch = selector.part.is_none() && board.changes_branch() && board.update().is_none();
        if let Some(Err(problem)) = &commits
            && changes_branch
            && !items.iter().any(|item| item.is_fix())
        {
            warnings.push(problem.to_string());
        }
        let mut planned = plan(&board, &items, commits.as_ref());
        if let Some(left) = update::left_out(&board, commits.as_ref()).filter(|_| selector.part.is_none()) {
            planned.left_out.insert(0, left);
        }

        planned.plan.base_change =
            update::base_change(&board, commits.as_ref()).filter(|_| selector.part.is_none());

        hold_secrets(&Screen { known, released: &board.work.released }, &mut planned);
        leave_unfinished_threads_open(&board, &mut planned);
        for item in board.items.iter().filter(|item| selector.holds(&board, item)) {
            warnings.extend(item.broken().map(ToString::to_string));
            warnings.extend(unfiled_issue_warning(&board, item));
            overtaken.extend(overtaken_notice(item));
        }
        if board.work.request_review && selector.part.is_none() && !planned.left_out.is_empty() {
            warnings.push("No review is requested while an item is left out.".to_owned());
        }
        warnings.extend(permission_warnings(&board, &planned.plan));
        warnings.extend(flag_warnings(&items));
        warnings.extend(dependency_warnings(&board, &items));
        // Asking for another review with nothing else to send is a round too, but only a whole one.
        planned.plan.reviewers.retain(|_| selector.part.is_none());
        Self { commits: commits.and_then(Result::ok), planned, warnings, overtaken, board, offline: None }
    }

    /// What is known of the items before anything is sent: why some are left out, and how the check went.
    pub fn first_outcomes(&self) -> Vec<ItemResult> {
        let Planned { plan, left_out, .. } = &self.planned;
        let commits = self.commits.as_ref().map_or(&[][..], |it| &it.built.commits[..]);
        let mut outcomes: Vec<ItemResult> = (plan.items.iter())
            .map(|item| ItemResult {
                check: commits.iter().find(|it| Some(&it.id) == item.commit.as_ref()).and_then(|it| it.check),
                problem: item.blocked.clone(),
                ..ItemResult::new(&item.id, &item.title, item.outcome)
            })
            .collect();
        let unplanned = left_out.iter().filter(|left| plan.items.iter().all(|item| item.id != left.id));
        outcomes.extend(unplanned.map(|left| {
            let mut problem = left.held.problem.clone();
            // Unlike a fix or an update, a restack does not stay in the round to be tried again.
            if left.id.restacked().is_some() && left.held.reason == HeldReason::CheckFailed {
                UPDATE_IT_NOW.clone_into(&mut problem.next_step);
            }
            ItemResult { problem: Some(problem), ..ItemResult::new(&left.id, &left.title, left.outcome) }
        }));
        outcomes
    }

    pub fn already_fixed(&self) -> Vec<ItemId> {
        let planned = self.planned.plan.items.iter().map(|item| &item.id);
        planned.filter(|id| self.board.item(id).is_ok_and(|item| item.is_already_fixed())).cloned().collect()
    }
}

/// A thread is resolved only when every point of it is closed, and that has gone out or goes out now.
fn leave_unfinished_threads_open(board: &Board, planned: &mut Planned) {
    let is_sent =
        |id: &ItemId| planned.entries.iter().any(|it| &it.id == id && it.choice != Some(Choice::Skip));
    let is_unfinished = |id: &&ItemId| {
        let mates = board.item(id).map(|item| board.thread_mates(item)).unwrap_or_default();
        mates.iter().any(|mate| mate.in_round && !is_sent(mate.id()))
    };
    let quoted = planned.plan.items.iter().filter(|item| item.wording.is_some()).map(|item| &item.id);
    let open: Vec<ItemId> = quoted.filter(is_unfinished).cloned().collect();
    planned.plan.items.iter_mut().filter(|it| open.contains(&it.id)).for_each(|it| it.resolve = false);
    planned.entries.iter_mut().filter(|it| open.contains(&it.id)).for_each(|it| it.resolve = None);
}

fn overtaken_notice(item: &Item) -> Option<Overtaken> {
    (item.was_overtaken && item.view == View::Waiting).then(|| {
        // A follow-up has a new id, so only an edited comment has the old decision in its own file.
        let is_edited = item.analysis().is_some_and(|analysis| analysis.decided.is_some())
            && !item.feedback.point.as_ref().is_some_and(crate::model::Point::is_followed_up);
        let what = match item.check {
            Some(_) => "failed in another way",
            None if is_edited => "edited the comment",
            None => "wrote again",
        };
        let (author, title) = (&item.feedback.author.login, &item.feedback.title);
        Overtaken { id: item.id().clone(), text: format!("{author} {what} after you decided “{title}”.") }
    })
}

/// What the person may expect to go out for this item, and will not.
fn unfiled_issue_warning(board: &Board, item: &Item) -> Option<String> {
    let title = &item.feedback.title;
    let wants_issue = item.in_round && item.decided.as_ref().is_some_and(|decided| decided.follow_up);
    (wants_issue && board.gate.is_some())
        .then(|| format!("Posting is forbidden, so no follow-up issue is filed for “{title}”."))
}

pub fn fingerprint(plan: &Plan) -> String {
    digest(&[&serde_json::json!(plan).to_string()], 32)
}

pub fn counts(plan: &Plan) -> Counts {
    let items = || plan.items.iter().filter(|item| item.blocked.is_none());
    let on = |route: Route| items().filter(|item| item.route == route).count() as u32;
    // The points of one thread share their reply and their resolving.
    let threads = |is_wanted: fn(&PlannedItem) -> bool| {
        BTreeSet::from_iter(items().filter(|item| is_wanted(item)).map(|item| &item.thread)).len() as u32
    };
    Counts {
        commits: plan.push.as_ref().map_or(0, |push| push.commits.len() as u32),
        replies: threads(|item| item.route == Route::Thread) + on(Route::Conversation).min(1),
        resolves: threads(|item| item.resolve),
        thumbs_up: BTreeSet::from_iter(items().filter_map(|item| item.thumbs_up.as_ref())).len() as u32,
        issues: items().filter(|item| item.issue.is_some()).count() as u32,
        review_requests: plan.reviewers.len() as u32,
        reruns: items().filter(|item| !item.reruns().is_empty()).count() as u32,
        restacks: plan.restacks.len() as u32,
        base_changes: u32::from(plan.base_change.is_some()),
        items: items().count() as u32,
    }
}

fn permission_warnings(board: &Board, plan: &Plan) -> Vec<String> {
    let replies = plan.items.iter().filter(|item| item.route == Route::Thread && !item.outcome.stays_open());
    let threads = replies.filter_map(|item| board.pull.thread(item.thread.as_ref()?));
    let left_open = threads.filter(|thread| !thread.is_resolved && !thread.can_resolve).count();
    let unresolved = (left_open > 0 && board.settings.resolve).then(|| {
        format!("GitHub does not let your account or token resolve {} here.", count(left_open, "thread"))
    });
    let unasked =
        board.pull.refuses_review_request().or_else(|| board.doubt.as_ref().map(ToString::to_string));
    let unasked = unasked.filter(|_| board.work.request_review);
    unresolved.into_iter().chain(unasked).collect()
}
