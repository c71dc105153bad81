//! A round's commits: what is wanted, and what was built from that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

use super::{BuiltUpdate, CommitId, FileDiff, ItemId, Patch, Problem, ProblemCode, TreeId, patch_version};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    pub email: String,
}

/// One fix to turn into commits.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FixRequest {
    pub id: ItemId,
    /// One line that names the log's step.
    pub title: String,
    /// The subject that an ordinary commit gets.
    pub subject: String,
    /// The person's own line on what the fix does.
    pub summary: Option<String>,
    /// What a fixup's body says where there is no such line, since its subject names only its target.
    pub purpose: Option<String>,
    /// The person gave the subject, so the fix may become an ordinary commit.
    pub has_subject: bool,
    pub change: Change,
    /// The commit that the person chose for it to join.
    pub target: Option<CommitId>,
    pub co_author: Option<Identity>,
    pub sign_off: bool,
    /// Commit it although its check fails.
    pub anyway: bool,
    /// Whether `setup`, `check` and hooks may run on it. If not, and there is one to run, it is held back.
    pub may_run: bool,
}

/// It is serialised only to tell whether a round has changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Change {
    /// Replayed on the head and the fixes before it.
    Fix(#[serde(serialize_with = "as_version")] Patch),
    /// Always an ordinary commit.
    Addition(#[serde(serialize_with = "as_version")] Patch),
    /// A new message for one of the commits.
    Reword { commit: CommitId, message: String },
}

fn as_version<S: Serializer>(patch: &Patch, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&patch_version(patch))
}

/// Finished, unsigned commits, read back after hooks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Built {
    /// The branch's head that these were made for.
    pub head: CommitId,
    /// Every commit that the push would add, oldest first. The last is the new head.
    pub commits: Vec<RoundCommit>,
    /// Whether pushed commits are replaced.
    pub is_rewrite: bool,
    pub outcomes: BTreeMap<ItemId, FixOutcome>,
    /// Sentences for the preview, such as hooks that are configured and absent.
    pub notes: Vec<String>,
    /// Why nothing is folded, although that was asked for and the branch has fixups.
    #[serde(default)]
    pub fold_problem: Option<super::Problem>,
    /// Absent where none was asked for, or the branch needs none.
    #[serde(default)]
    pub update: Option<BuiltUpdate>,
}

impl Built {
    /// The update, if `commits` hold it.
    pub fn pushed_update(&self) -> Option<&BuiltUpdate> {
        self.update.as_ref().filter(|update| update.held.is_none())
    }

    pub fn tip(&self) -> Option<&CommitId> {
        self.commits.last().map(|commit| &commit.id)
    }

    /// Every view of a pull request reads its stored round, so that holds no long diff which the clone can give.
    pub fn without_long_diffs(&self) -> Self {
        Self {
            head: self.head.clone(),
            commits: self.commits.iter().map(RoundCommit::without_long_diff).collect(),
            is_rewrite: self.is_rewrite,
            outcomes: self.outcomes.clone(),
            notes: self.notes.clone(),
            fold_problem: self.fold_problem.clone(),
            update: self.update.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RoundCommit {
    pub id: CommitId,
    pub tree: TreeId,
    pub message: String,
    pub role: CommitRole,
    /// The pull request's commit that this one joins or replaces.
    pub target: Option<CommitId>,
    /// Why it joins that commit, or why it is no fixup, as a sentence.
    pub why: String,
    pub items: Vec<ItemId>,
    /// What the fixes change in it. Empty for a commit that is only replayed.
    pub diff: Vec<FileDiff>,
    /// Absent where no check is set or nothing was fixed.
    pub check: Option<CheckResult>,
}

impl RoundCommit {
    /// Whether `diff` is all that the commit changes since its parent.
    pub fn shows_itself(&self) -> bool {
        matches!(self.role, CommitRole::Fixup | CommitRole::Ordinary)
    }

    /// Field by field, because `..self.clone()` would copy the long diff first.
    fn without_long_diff(&self) -> Self {
        const MOST_STORED_LINES: usize = 1000;
        let lines: usize = self.diff.iter().flat_map(|file| &file.hunks).map(Vec::len).sum();
        Self {
            id: self.id.clone(),
            tree: self.tree.clone(),
            message: self.message.clone(),
            role: self.role,
            target: self.target.clone(),
            why: self.why.clone(),
            items: self.items.clone(),
            diff: if self.shows_itself() && lines > MOST_STORED_LINES {
                Vec::new()
            } else {
                self.diff.clone()
            },
            check: self.check,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CommitRole {
    Fixup,
    Amend,
    Ordinary,
    /// A pushed commit with fixes or fixups folded into it.
    Folded,
    /// A pushed commit on a new parent.
    Replayed,
    /// It merges the base into the branch.
    Merge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckResult {
    Passed,
    /// It fails without the fix too, and the person publishes it anyway.
    Inconclusive,
    /// It passes without the fix, and the person publishes it anyway.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FixOutcome {
    Committed {
        /// They hold the fix, oldest first.
        commits: Vec<CommitId>,
        /// The round before and after the fix and its hooks, from which `History::patch` reads what it changes.
        #[serde(default)]
        span: (CommitId, CommitId),
    },
    /// An earlier fix of the round makes the same change.
    SameAs { item: ItemId },
    /// The branch holds this change already.
    OnBranch,
    /// The fix is left out of the round.
    Held(Held),
}

/// Why an item is left out of the round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Held {
    pub reason: HeldReason,
    pub problem: Problem,
    /// The last lines that a failing check or hook printed, or the text that holds a credential.
    pub output: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HeldReason {
    /// There is no change to apply, or the proposed one does not apply.
    NoFix,
    /// The patch no longer fits, as when a fix that it depended on was undone.
    Conflict,
    /// A file conflicts with the base, and has no resolution that can go out.
    Unresolved,
    /// An update would do something to commits that the choice of its method did not cover.
    Unchosen,
    /// A resolution lacks a change that did not conflict.
    Drops,
    CheckFailed,
    HookFailed,
    /// Hooks or checks would run on code that the person has not seen.
    Unseen,
    /// It holds a token that Redress knows, which never goes out.
    Token,
    /// It adds what looks like a credential, and the person has not released that text.
    Credential,
    /// The agent is at work on it.
    Writing,
    /// The agent did not deliver what the person asked for.
    AgentFailed,
    /// It needs a reply, and has none that may be sent.
    NoReply,
    /// The pull request, its branch or the analysis file stands in the way.
    Blocked,
}

impl Held {
    pub fn new(reason: HeldReason, problem: Problem) -> Self {
        Self { reason, problem, output: Vec::new() }
    }

    /// A hold whose problem is only that the item cannot go out as it stands.
    #[track_caller]
    pub fn because(reason: HeldReason, cause: impl Into<String>, next_step: &str) -> Self {
        Self::new(reason, Problem::blocked(cause, next_step))
    }

    /// Nothing can be verified of a fix whose commits the clone has lost.
    pub fn unreadable() -> Self {
        Self::because(HeldReason::Blocked, "The fix's commits cannot be read from Redress's clone.", "Retry.")
    }

    /// The check fails without the fix too, so something other than the fix stands in the way.
    pub fn is_untested(&self) -> bool {
        self.reason == HeldReason::CheckFailed && self.problem.code == ProblemCode::Blocked
    }
}

/// One of a pull request's own commits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CommitInfo {
    pub id: CommitId,
    pub subject: String,
    pub message: String,
    /// A `fixup!`, `squash!`, `amend!` or `reword!` commit.
    pub is_fixup: bool,
    pub is_merge: bool,
}
