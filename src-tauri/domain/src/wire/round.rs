//! The preview of a round, the report of a run, and updating the person's checkout after it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{
    Author, BuiltUpdate, CheckResult, Choice, CommitId, CommitInfo, CommitStyle, Decision, FileDiff,
    FollowUp, Held, ItemId, ItemResult, Outcome, PlannedCommit, Problem, PullKey, RoundCommit, Route, Step,
};

#[derive(Debug, Serialize, TS)]
pub struct RoundView {
    pub pull: PullKey,
    pub title: String,
    /// Names exactly this content. `publish` takes it.
    pub fingerprint: String,
    pub branch: String,
    pub base_branch: String,
    pub head: CommitId,
    pub commit_style: CommitStyle,
    /// The push replaces pushed commits, so it is a force-push.
    pub is_rewrite: bool,
    /// Oldest first.
    pub commits: Vec<RoundCommit>,
    /// The pull request's own commits, which a fix can join.
    pub targets: Vec<CommitInfo>,
    /// Every item that goes out, with or without a reply.
    pub entries: Vec<Entry>,
    pub left_out: Vec<LeftOut>,
    pub overtaken: Vec<Overtaken>,
    /// Added to every reply.
    pub footer: Option<String>,
    pub counts: Counts,
    pub warnings: Vec<String>,
    /// Why replies are drafts to copy.
    pub gate: Option<String>,
    /// The head that the fixes were last shown on, if it has moved. Ask: replay, or start afresh?
    pub moved_from: Option<CommitId>,
    /// Whether the branch or the round holds fixups that could be folded.
    pub can_fold: bool,
    pub fold: bool,
    /// Why the fixups stay although `fold` is on. `warnings` says so too.
    pub fold_problem: Option<crate::model::Problem>,
    /// Where it is left out, `left_out` has an entry for it too, with the id `update`.
    pub update: Option<BuiltUpdate>,
    /// The branch of a merged parent, where the round changes the base from that to `base_branch`.
    pub former_base: Option<String>,
    /// The person's pull requests that are stacked on this one, from the bottom up.
    pub restacks: Vec<RestackView>,
    /// The fixes that `move_fix` can make on the pull request below.
    pub parent_fixes: Vec<ParentFix>,
    /// Who could be asked to review again.
    pub reviewers: Vec<Author>,
    pub request_review: bool,
    /// The round adds rules to the repository's suppressions file.
    pub adds_suppressions: bool,
    /// No `check` is set. `propose_checks` may have one.
    pub is_unchecked: bool,
    /// The one of `warnings` which says that the remote could not be asked. The next preview has to ask it again.
    pub offline: Option<String>,
    pub agent: super::AgentRoundView,
}

/// A fix that changes lines which the pull request below wrote.
#[derive(Debug, Serialize, TS)]
pub struct ParentFix {
    pub id: ItemId,
    pub title: String,
    pub parent: PullKey,
}

#[derive(Debug, Serialize, TS)]
pub struct RestackView {
    pub pull: PullKey,
    #[ts(type = "number")]
    pub number: u64,
    pub title: String,
    pub branch: String,
    pub base_branch: String,
    /// The head that the push replaces.
    pub head: CommitId,
    pub is_chosen: bool,
    /// Its own commits on the parent's new head, oldest first. Empty unless it goes out.
    pub commits: Vec<PlannedCommit>,
    /// How the check judged its new head. Absent where none ran.
    pub check: Option<CheckResult>,
    /// Why it stays as it is although it is chosen. `left_out` then has an entry for it too.
    pub problem: Option<Problem>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Counts {
    pub commits: u32,
    pub replies: u32,
    pub resolves: u32,
    pub thumbs_up: u32,
    pub issues: u32,
    pub review_requests: u32,
    /// The checks that run again.
    pub reruns: u32,
    /// The stacked pull requests that get a force-push.
    pub restacks: u32,
    pub base_changes: u32,
    /// The items that would count as executed.
    pub items: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct Entry {
    pub id: ItemId,
    pub title: String,
    pub author: Author,
    pub decision: Decision,
    pub outcome: Outcome,
    /// The first of its group, where that goes out too. Edits and choices apply to the whole group.
    pub lead: Option<ItemId>,
    /// What `{commit}` stands for. Signing gives it a new hash.
    pub commit: Option<CommitId>,
    /// `{issue}` stands for the follow-up issue's address. Empty where there is no reply.
    pub reply: String,
    /// Markdown that stands above the reply, in one comment with the answers to other items.
    pub quote: Option<String>,
    /// The login that this comment mentions.
    pub mention: Option<String>,
    pub route: Route,
    /// Why nothing is sent.
    pub route_note: Option<String>,
    /// A reply is sent unless it is skipped.
    pub choice: Option<Choice>,
    pub hints: Vec<String>,
    /// Absent where it cannot be resolved.
    pub resolve: Option<bool>,
    /// Absent where no 👍 can be added.
    pub thumbs_up: Option<bool>,
    pub issue: Option<FollowUp>,
}

#[derive(Debug, Serialize, TS)]
pub struct LeftOut {
    pub id: ItemId,
    pub title: String,
    pub outcome: Outcome,
    pub held: Held,
    /// The fix that is held back.
    pub diff: Vec<FileDiff>,
    /// Names that diff.
    pub digest: Option<String>,
}

/// An item that has left the round and waits again, because its reviewer wrote or edited after the decision.
#[derive(Debug, Serialize, TS)]
pub struct Overtaken {
    pub id: ItemId,
    /// Who did what, as a sentence.
    pub text: String,
}

#[derive(Debug, Serialize, TS)]
pub struct RunSummary {
    pub id: u32,
    pub pull: PullKey,
    pub title: String,
    #[ts(type = "string")]
    pub started_at: Timestamp,
    pub status: RunStatus,
    /// "2 fixed, 1 declined, 1 failed".
    pub summary: String,
    /// A fix, the update or a restack went out without passing the check.
    pub was_published_anyway: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    /// Running now, or cut off.
    Unfinished,
    Done,
    Partial,
    Failed,
}

#[derive(Debug, Serialize, TS)]
pub struct RunView {
    #[serde(flatten)]
    pub about: RunSummary,
    /// The branch's new head.
    pub pushed: Option<CommitId>,
    /// The commits that it pushed, oldest first.
    pub commits: Vec<CommitId>,
    /// The stacked pull requests that it has pushed to.
    pub restacked: Vec<PullKey>,
    /// Failures first. Retry is a new preview, which holds only what is left.
    pub outcomes: Vec<ItemResult>,
    /// The outcomes that succeeded, by what became of them.
    pub groups: Vec<RunGroup>,
    /// The outcomes whose problem is only that the preview had left them out.
    pub left_out: Vec<ItemId>,
    /// The outcomes whose commit is on the branch, and whose problem is only with the answer.
    pub unanswered: Vec<ItemId>,
    pub problems: Vec<Problem>,
    pub log: Vec<Step>,
    /// The report, to copy.
    pub markdown: String,
    /// A clone is linked, and it lacks what this run or an earlier one pushed.
    pub can_update_checkout: bool,
    /// Present for a merge, or for marking a draft ready.
    pub has_landed: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct RunGroup {
    /// In lower case, such as "fixed".
    pub name: String,
    /// Only the checks on the pushed commit can tell whether these are settled.
    pub awaits_checks: bool,
    pub ids: Vec<ItemId>,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum CheckoutUpdate {
    /// The clone is up to date.
    Done { message: String },
    /// Nothing changed, because there is uncommitted work. Offer to stash it.
    NeedsStash,
    /// The branch was updated, and the uncommitted work is left in the stash. `stashed_work` lists it.
    NotRestored { message: String },
}

#[derive(Debug, Serialize, TS)]
pub struct StashedWork {
    pub repo: String,
    pub clone: String,
    pub branch: String,
    pub id: CommitId,
    /// Git's name for the entry, such as `stash@{0}`.
    pub name: String,
}

#[derive(Deserialize, TS)]
pub struct RestoreStash {
    pub id: CommitId,
}
