//! Where a pull request stands on its way to the merge: whose turn it is, what blocks it, and the one next action.

mod blockers;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{
    CiState, LatestReview, MergeMethod, MergeState, Mergeable, Problem, Pull, PullKey, PullState,
    ReviewDecision, ReviewState, Timestamp,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Standing {
    pub turn: Turn,
    /// The one thing to know, such as "Ready to merge".
    pub headline: String,
    /// Nothing blocks it, nothing warns of it, and all of that is known.
    pub is_ready: bool,
    /// Redress refuses to merge while one stands.
    pub blockers: Vec<Blocker>,
    /// What keeps it from being called ready, although the person may merge it.
    pub warnings: Vec<Blocker>,
    pub next: Option<NextAction>,
    /// The name of the open pull request that it is stacked on.
    pub parent: Option<String>,
    pub base_branch: String,
    /// All checks on the head together. Absent if there are none.
    pub checks: Option<CiState>,
    /// Absent if nobody has given a verdict and none is needed.
    pub review: Option<ReviewDecision>,
    pub approvals: u32,
    /// How many items wait on the person.
    pub waiting: u32,
    pub mergeable: Mergeable,
    /// How many of the base's commits it lacks, if that is known.
    pub behind: Option<u32>,
    #[ts(type = "string | null")]
    pub opened_at: Option<Timestamp>,
    #[ts(type = "string | null")]
    pub closed_at: Option<Timestamp>,
    /// A confirmed merge waits until it is ready.
    pub merges_when_ready: bool,
    /// Why the last merge that waited was called off, until the person has dismissed that.
    pub lapse: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Blocker {
    pub kind: BlockerKind,
    /// Plain text with no full stop.
    pub text: String,
    /// The checks or the reviewers that it is about.
    pub names: Vec<String>,
    /// Who can clear it.
    pub turn: Turn,
}

/// In the order in which they are listed, among those of one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BlockerKind {
    /// The pull request is merged or closed.
    Ended,
    Unpublished,
    Conflict,
    CheckFailed,
    OpenThreads,
    Feedback,
    Behind,
    MergedParent,
    /// It lists commits that its parent had before that was rewritten or merged.
    ParentCommits,
    Draft,
    ChangesRequested,
    ApprovalMissing,
    CheckRunning,
    CheckMissing,
    ChecksUnknown,
    UnmergedParent,
    Fixups,
    /// The branch holds a merge too, so they cannot be folded.
    StuckFixups,
    /// The forge says no more than that.
    Blocked,
    Queued,
    Unknown,
    NoPermission,
    NativeStack,
}

/// The first that has anything to do has the turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    Me,
    Reviewers,
    Checks,
    Parent,
    Github,
    Maintainers,
    #[default]
    Nobody,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NextAction {
    /// Open the items that wait.
    Answer,
    Publish,
    Update,
    SeeChecks,
    MarkReady,
    Fold,
    Merge,
    MergeWhenReady,
    OpenOnGithub,
}

/// What only this machine knows of a pull request.
#[derive(Clone, Copy, Debug, Default)]
pub struct OwnSide {
    /// The items that wait, apart from conflicts.
    pub waiting: usize,
    pub waiting_conflicts: usize,
    /// The threads among the items that wait.
    pub waiting_threads: usize,
    pub has_round: bool,
    pub has_unfinished_run: bool,
    /// Redress has pushed, and the forge still names the head from before.
    pub is_push_unseen: bool,
    /// The parent whose old commits it lists as its own.
    pub carried_parent: Option<u64>,
}

impl Standing {
    /// With no `method`, it is judged by the one that a merge would use unless the person chose another.
    pub fn of(pull: &Pull, own: OwnSide, method: Option<MergeMethod>) -> Self {
        let state = pull.merge_state.clone().unwrap_or_default();
        let reviews = LatestReview::of(pull);
        let approvals = reviews.iter().filter(|review| review.state == ReviewState::Approved).count() as u32;
        let (blockers, warnings) = blockers::find(pull, &state, own, method, approvals);
        let has = |kind| blockers.iter().any(|blocker| blocker.kind == kind);
        let review = match state.decision {
            _ if has(BlockerKind::ChangesRequested) => Some(ReviewDecision::ChangesRequested),
            // Only the forge knows whether an approval counts.
            None if approvals > 0 && !state.methods.is_empty() => Some(ReviewDecision::Approved),
            decision => decision,
        };
        let standing = Self {
            is_ready: blockers.is_empty() && warnings.is_empty(),
            parent: pull.parent().as_ref().map(PullKey::label),
            base_branch: pull.base_branch.clone(),
            checks: pull.checks.state(),
            waiting: (own.waiting + own.waiting_conflicts) as u32,
            mergeable: state.mergeable,
            behind: state.behind,
            opened_at: pull.opened_at,
            closed_at: pull.closed_at,
            blockers,
            warnings,
            review,
            approvals,
            ..Self::default()
        };
        standing.with_next(pull, &state, own)
    }

    /// Whether all that blocks it can pass with this same head and base, and with nothing done by the person.
    pub fn can_wait(&self) -> bool {
        self.blockers.iter().all(Blocker::can_pass)
    }

    /// Whether a merge that waits may go now. It also waits for what only warns, while that can still pass.
    pub fn is_due(&self) -> bool {
        let is_awaited = |it: &Blocker| matches!(it.turn, Turn::Checks | Turn::Reviewers);
        self.blockers.is_empty() && !self.warnings.iter().any(is_awaited)
    }

    fn with_next(self, pull: &Pull, state: &MergeState, own: OwnSide) -> Self {
        let all = || self.blockers.iter().chain(&self.warnings);
        // Reviewers read fixups one by one, so those are folded only when nothing else is left.
        let rank = |it: &&Blocker| (it.turn == Turn::Nobody, it.is_about_fixups(), it.turn);
        let first = all().min_by_key(rank);
        let headline = first.map_or_else(|| "Ready to merge".to_owned(), |first| first.text.clone());
        let (turn, next) = match first.map(|first| (first.turn, first.kind)) {
            _ if pull.state != PullState::Open => (Turn::Nobody, None),
            None | Some((Turn::Nobody, _)) => (Turn::Me, Some(NextAction::Merge)),
            Some((_, BlockerKind::StuckFixups)) => {
                (Turn::Me, state.can_squash().then_some(NextAction::Merge))
            }
            Some((Turn::Me, kind)) => (Turn::Me, Some(own_action(kind, own.waiting > 0))),
            Some((turn, BlockerKind::Blocked)) => (turn, Some(NextAction::OpenOnGithub)),
            Some((turn, _)) => {
                // Another method may take the fixups in.
                let can_pass = |it: &Blocker| it.can_pass() || it.is_about_fixups() && state.can_squash();
                let can_wait = self.blockers.iter().all(can_pass) && !state.methods.is_empty();
                (turn, can_wait.then_some(NextAction::MergeWhenReady))
            }
        };
        Self { turn, headline, next, ..self }
    }
}

impl Blocker {
    pub fn new(kind: BlockerKind, turn: Turn, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), names: Vec::new(), turn }
    }

    /// Why the pull request with this label is not merged.
    pub fn refusal(label: &str, blockers: &[Self]) -> Problem {
        let reasons: String = blockers.iter().map(|blocker| format!(" {}.", blocker.text)).collect();
        let next_step = match blockers.first().map(|blocker| blocker.kind) {
            _ if blockers.iter().any(|it| it.kind == BlockerKind::NativeStack) => "Merge it on GitHub.",
            Some(BlockerKind::Ended | BlockerKind::Queued) => "Nothing needs doing.",
            Some(BlockerKind::Fixups) => {
                "Fold them first, or squash. In a terminal, `redress run --fold` folds."
            }
            Some(BlockerKind::StuckFixups) => {
                "Merge it once that is done. In a terminal, `--method squash` squashes, and `git rebase -i --autosquash` rebases and folds."
            }
            Some(BlockerKind::MergedParent | BlockerKind::ParentCommits) => {
                "Update it from its base first. In a terminal, use `redress update`."
            }
            Some(BlockerKind::Unpublished) => {
                "Publish or discard that first. In a terminal, use `redress run` or `redress abort`."
            }
            Some(_) | None => "Merge it once that is cleared.",
        };
        Problem::blocked(format!("{label} cannot be merged.{reasons}"), next_step)
    }

    fn is_about_fixups(&self) -> bool {
        matches!(self.kind, BlockerKind::Fixups | BlockerKind::StuckFixups)
    }

    pub fn can_pass(&self) -> bool {
        matches!(self.turn, Turn::Reviewers | Turn::Checks | Turn::Github) && self.kind != BlockerKind::Queued
    }
}

fn own_action(kind: BlockerKind, has_waiting: bool) -> NextAction {
    match kind {
        _ if has_waiting => NextAction::Answer,
        BlockerKind::Unpublished => NextAction::Publish,
        BlockerKind::Conflict
        | BlockerKind::Behind
        | BlockerKind::MergedParent
        | BlockerKind::ParentCommits => NextAction::Update,
        BlockerKind::CheckFailed => NextAction::SeeChecks,
        BlockerKind::Draft => NextAction::MarkReady,
        BlockerKind::Fixups => NextAction::Fold,
        _ => NextAction::OpenOnGithub,
    }
}
