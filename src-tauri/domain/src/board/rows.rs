//! An item as a row of the queue.

use crate::board::{Board, Item};
use crate::model::{Built, Feedback, FixOutcome, HeldReason, Prepared, Pull, PullState, Severity};
use crate::reading::with_code_marks;
use crate::wire::{FixState, PullView, Row, View};

/// How many ranks people's items have. Those of bots follow.
const RANKS: u32 = 10;

impl Board {
    /// With no `built`, a fix shows as being prepared.
    pub fn row(&self, item: &Item, built: Option<&Built>) -> Row {
        let feedback = &item.feedback;
        let has_fix = self.has_fix(item) || self.resolution(item.id()).is_some();
        let pushed = item.pushed_commit();

        let disagreeing = is_open(item.view).then(|| self.disagreeing(item)).into_iter().flatten();
        let is_over = self.pull.state != PullState::Open;
        let fix = item.is_fix().then(|| match built.map(|built| built.outcomes.get(item.id())) {
            _ if !has_fix => FixState::Needed,
            _ if pushed.is_some_and(|commit| self.pull.check_holds(commit).is_err()) => FixState::Held,
            None => FixState::Preparing,
            Some(Some(FixOutcome::Held(held))) if held.reason == HeldReason::NoFix => FixState::Needed,
            Some(Some(FixOutcome::Held(_))) => FixState::Held,
            Some(_) if pushed.is_some() => FixState::Ready,
            Some(Some(FixOutcome::OnBranch)) => FixState::Ready,
            Some(_) if is_over => FixState::Held,
            Some(None) => FixState::Unprepared,
            Some(_) => FixState::Ready,
        });
        let fix = self.agent_state(item, built).or(fix).or_else(|| self.resolution_state(item));
        let severity = self.group(item).iter().filter_map(|member| member.feedback.severity).min();
        let opener = self.thread_comments(item).first().filter(|_| feedback.follow_up_title.is_some());
        let titled = opener.map_or(&feedback.body, |comment| &comment.body);
        Row {
            id: feedback.id.clone(),
            earlier_ids: if feedback.thread.is_some()
                && feedback.point.as_ref().is_none_or(|point| point.number == 1)
            {
                feedback.earlier_ids.clone()
            } else {
                Vec::new()
            },
            request: feedback.request_digest.clone(),
            rank: rank(feedback, severity),
            view: item.view,
            kind: feedback.kind,
            source: feedback.source,
            title: feedback.title.clone(),
            marked_title: with_code_marks(&feedback.title, titled),
            follow_up_title: feedback.follow_up_title.clone(),
            point: feedback.point.clone(),
            is_follow_up: feedback.thread.is_some() && self.is_later_comment(item),
            requests_changes: feedback.requests_changes,
            author: feedback.author.clone(),
            path: feedback.place.as_ref().map(|place| place.path.clone()),
            line: feedback.place.as_ref().and_then(|place| place.best_lines()).map(|lines| lines.end),
            severity,
            advice: item.advice(),
            proposal: self.proposal_row(item),
            analysing: self.analysing(item),
            decision: item.decision(),
            outcome: item.outcome(),
            in_round: item.in_round,
            fix,
            has_fix,
            set_aside: item.set_aside.clone(),
            lead: item.lead.clone(),
            duplicates: item.duplicates.clone(),
            disagrees_with: disagreeing.map(|other| other.id().clone()).collect(),
            is_broken: item.broken().is_some(),
            check: self.check_row(item),
        }
    }

    /// An answer to a thread that I began counts too, although it has no earlier id.
    fn is_later_comment(&self, item: &Item) -> bool {
        let first = self.thread_comments(item).first();
        first.is_some_and(|first| Some(&first.number) != item.feedback.comment.as_ref())
    }
}

/// Whether the round's commits were made for an earlier head than the newest that is known.
pub fn is_outdated(prepared: &Prepared, pull: &Pull) -> bool {
    let fetched = prepared.branch.as_ref().filter(|branch| branch.forge_head == pull.head);
    let head = fetched.map_or(&pull.head, |branch| &branch.head);
    prepared.built.as_ref().is_some_and(|built| built.head != *head)
}

/// An outdated build does not show that a fix still fits, so only what it held back counts.
pub fn current_build(prepared: Prepared, pull: &Pull) -> Built {
    let is_outdated = is_outdated(&prepared, pull);
    let mut built = prepared.built.unwrap_or_default();
    built.outcomes.retain(|_, outcome| !is_outdated || matches!(outcome, FixOutcome::Held(_)));
    built
}

/// As `queue::order` begins: what is critical, then people before bots, each by severity, with none after the moderate.
fn rank(feedback: &Feedback, severity: Option<Severity>) -> u32 {
    u32::from(feedback.author.is_bot && severity != Some(Severity::Critical)) * RANKS
        + severity_rank(severity)
}

fn severity_rank(severity: Option<Severity>) -> u32 {
    severity.unwrap_or(Severity::Moderate) as u32 * 2 + u32::from(severity.is_none())
}

/// The window lists pull requests by their most severe open item.
pub fn urgency(pull: &PullView) -> u32 {
    let waits = pull.items.iter().any(|row| row.view == View::Waiting);
    let open = pull.items.iter().filter(|row| waits && is_open(row.view));
    open.map(|row| severity_rank(row.severity)).min().unwrap_or(RANKS)
}

fn is_open(view: View) -> bool {
    matches!(view, View::Waiting | View::Decided | View::Deferred)
}
