//! A board's part in merging: where the pull request stands, and whether a merge that waits still holds.

use std::collections::BTreeSet;

use crate::board::{Board, Item};
use crate::model::{Landing, LandingStep, MergeMethod, MergeState, PullState, ReviewState};
use crate::rules::standing::{NextAction, OwnSide, Standing};
use crate::wire::View;

/// What is to become of a merge that waits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WaitVerdict {
    Wait,
    Go,
    /// It no longer holds, for the reason in this sentence.
    Lapse(String),
    /// There is nothing left to do or to tell.
    Over,
}

impl Board {
    pub fn standing(&self, method: Option<MergeMethod>) -> Standing {
        let (pull, work) = (&self.pull, &self.work);
        let waiting = || self.items.iter().filter(|item| item.view == View::Waiting);
        let threads: BTreeSet<_> = waiting().filter_map(|item| item.feedback.thread.as_ref()).collect();
        let leads = waiting().filter(|item| item.lead.is_none()).count();
        // A conflict is a blocker by itself, and its next action is the update.
        let conflicts = waiting().filter(|item| item.lead.is_none() && item.is_conflict()).count();
        let own = OwnSide {
            waiting: leads - conflicts,
            waiting_conflicts: conflicts,
            waiting_threads: threads.len(),
            has_round: self.has_round(),
            has_unfinished_run: self.run.is_some(),
            is_push_unseen: work.unseen_push(&pull.head).is_some(),
            carried_parent: work.built_on.as_ref().filter(|it| it.is_carried_by(pull)).map(|it| it.owner()),
        };
        let waits = work.waiting_merge.as_ref().filter(|_| pull.state == PullState::Open);
        let standing = Standing::of(pull, own, method.or(waits.and_then(Landing::method)));
        let is_arranged = |next: &NextAction| {
            waits.is_some() && matches!(next, NextAction::Merge | NextAction::MergeWhenReady)
        };
        Standing {
            merges_when_ready: waits.is_some(),
            lapse: work.merge_lapse.clone(),
            next: standing.next.filter(|next| !is_arranged(next)),
            ..standing
        }
    }

    /// One for each thing that has been asked of the person. A new request, an edit or a new failure adds another.
    pub fn feedback_marks(&self) -> BTreeSet<String> {
        let mark = |item: &Item| match self.check_row(item) {
            // A check keeps its item while it runs again, and only a failure is news.
            Some(check) => {
                (item.view == View::Waiting).then(|| format!("{} {}", item.id(), check.occurrence))
            }
            None => Some(format!("{} {}", item.id(), item.feedback.request_digest)),
        };
        let items = self.items.iter().filter(|item| item.view != View::SetAside).filter_map(mark);
        let objections = self.pull.reviews.iter().filter(|it| it.state == ReviewState::ChangesRequested);
        items.chain(objections.map(|review| format!("changes {}", review.comment.number))).collect()
    }

    pub fn judge_wait(&self, landing: &Landing) -> WaitVerdict {
        let (pull, state) = (&self.pull, self.pull.merge_state.as_ref());
        if pull.state == PullState::Merged || self.work.is_removed || state.is_some_and(MergeState::is_queued)
        {
            return WaitVerdict::Over;
        }
        let is_allowed = |state: &MergeState| match &landing.step {
            LandingStep::Merge { method, .. } => state.queue.is_none() && state.methods.contains(method),
            LandingStep::Enqueue | LandingStep::MarkReady => state.queue.is_some(),
        };
        let standing = self.standing(landing.method());
        let reason = if pull.state == PullState::Closed {
            "The pull request was closed.".to_owned()
        } else if pull.head != landing.head {
            format!("The head moved from {} to {}.", landing.head.short(), pull.head.short())
        } else if pull.base_branch != landing.base_branch {
            format!("Its base branch is now {}.", pull.base_branch)
        } else if let Some(mark) = self.feedback_marks().difference(&landing.feedback).next() {
            if mark.starts_with("check-") { "A check failed." } else { "New feedback came." }.to_owned()
        } else if let Some(blocker) = standing.blockers.iter().find(|blocker| !blocker.can_pass()) {
            format!("{}.", blocker.text)
        } else if !standing.is_due() {
            return WaitVerdict::Wait;
        } else if state.is_some_and(is_allowed) {
            return WaitVerdict::Go;
        } else {
            format!("{} no longer takes a merge of that kind.", pull.base_branch)
        };
        WaitVerdict::Lapse(reason)
    }
}
