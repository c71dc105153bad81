//! A Plan is a round as the person confirmed it. A Run is one attempt to carry it out.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Author, BaseChange, CheckResult, CommitId, Decision, ItemId, Landing, NodeId, Outcome, PlannedRerun,
    PlannedUpdate, Problem, PublishedWork, PullKey, ReplyMarker, Rerun, Restack, Step, TreeId,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub pull: PullKey,
    pub push: Option<Push>,
    pub items: Vec<PlannedItem>,
    pub footer: Option<String>,
    /// Who is asked to review again.
    pub reviewers: Vec<Author>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_change: Option<BaseChange>,
    /// From the bottom up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub restacks: Vec<Restack>,
    /// A Plan that has this has nothing else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landing: Option<Landing>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Push {
    pub branch: String,
    /// The head that was shown, and so the lease.
    pub head: CommitId,
    /// Oldest first, unsigned.
    pub commits: Vec<PlannedCommit>,
    /// Each pushed commit that a rewrite takes off the branch, with the one that holds its change instead.
    #[serde(default)]
    pub replaces: BTreeMap<CommitId, CommitId>,
    #[serde(default)]
    pub update: Option<PlannedUpdate>,
}

impl Push {
    pub fn tip(&self) -> Option<&CommitId> {
        self.commits.last().map(|commit| &commit.id)
    }

    pub fn position(&self, commit: &CommitId) -> Option<usize> {
        self.commits.iter().position(|planned| &planned.id == commit)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PlannedCommit {
    pub id: CommitId,
    pub tree: TreeId,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedItem {
    pub id: ItemId,
    /// The key of its `Work`.
    pub work: String,
    pub spent: PublishedWork,
    pub title: String,
    #[serde(alias = "decision")]
    pub outcome: Outcome,
    /// `Decided::digest`, to notice that the decision changed.
    pub decided: String,
    /// `Feedback::request_digest`.
    pub request: String,
    pub thread: Option<NodeId>,
    /// The thread's comments when the Plan was made.
    pub seen: Vec<NodeId>,
    /// The commit that holds the fix: one of the push, or one that is on the branch.
    pub commit: Option<CommitId>,
    /// `{commit}` and `{issue}` are filled in when it is sent, because signing changes hashes.
    pub reply: Option<String>,
    /// The reviewer's words as they stand above the reply, where one comment answers several items.
    #[serde(default)]
    pub quote: Option<String>,
    /// The login that is mentioned above the quote.
    #[serde(default)]
    pub mention: Option<String>,
    /// `Thread::wording`, for a thread with points. An edit can add a point without changing this one.
    #[serde(default)]
    pub wording: Option<String>,
    pub route: Route,
    pub resolve: bool,
    /// The comment that gets a 👍.
    #[serde(default)]
    pub thumbs_up: Option<NodeId>,
    pub issue: Option<FollowUp>,
    #[serde(default)]
    pub rerun: Option<PlannedRerun>,
    /// Why nothing but its commit may go out.
    pub blocked: Option<Problem>,
}

impl PlannedItem {
    pub fn reruns(&self) -> &[Rerun] {
        self.rerun.as_ref().map_or(&[], |rerun| &rerun.runs)
    }

    pub fn mark(&self) -> ReplyMarker {
        ReplyMarker::new(self.outcome.into(), &self.id, &self.request)
    }
}

/// Where a reply goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    Thread,
    /// A part of the round's one comment on the pull request.
    Conversation,
    /// Posting is forbidden, so it is a draft to copy.
    Draft,
    /// Nothing is sent: a silent defer, a bot's finding in a body, or a reply that went out before.
    Nowhere,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FollowUp {
    pub title: String,
    pub body: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    /// Given by the database.
    pub id: u32,
    pub title: String,
    pub plan: Plan,
    pub started_at: Timestamp,
    /// Absent while it runs, and after an interruption.
    pub finished_at: Option<Timestamp>,
    /// Each `Action` by name. A pending one is absent.
    pub journal: BTreeMap<String, Progress>,
    /// The commits as they are pushed, in the order of the Plan's.
    pub signed: Vec<CommitId>,
    /// The same for each restacked pull request, by its number.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub restacked: BTreeMap<u64, Vec<CommitId>>,
    pub outcomes: Vec<ItemResult>,
    /// The items that were declined only because the branch had their fix already.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub already_fixed: Vec<ItemId>,
    /// Failures that belong to no item.
    pub problems: Vec<Problem>,
    pub log: Vec<Step>,
}

impl Run {
    pub fn progress(&self, action: Action<'_>) -> Option<Progress> {
        self.journal.get(&action.name()).copied()
    }

    /// Whether anything of this item may have left the machine.
    pub fn has_begun(&self, id: &ItemId) -> bool {
        self.plan.items.iter().filter(|item| &item.id == id).any(|item| {
            let push = self.is_in_push(item).then_some(Action::Push);
            let mut actions =
                [Action::Issue(id), Action::Reply(id), Action::ThumbsUp(id), Action::Resolve(id)]
                    .into_iter()
                    .chain(push)
                    .chain(item.reruns().iter().map(|rerun| Action::Rerun(rerun.run)));
            actions.any(|action| self.progress(action).is_some())
        })
    }

    /// Whether the preview had left this item out, so that its problem is no failure of the run.
    pub fn is_left_out(&self, outcome: &ItemResult) -> bool {
        let planned = self.plan.items.iter().find(|item| item.id == outcome.id);
        outcome.problem.is_some() && planned.is_none_or(|item| item.blocked == outcome.problem)
    }

    pub fn is_in_push(&self, item: &PlannedItem) -> bool {
        let (Some(push), Some(commit)) = (&self.plan.push, &item.commit) else { return false };
        push.position(commit).is_some()
    }

    /// The branch's new head, once it is confirmed on the remote.
    pub fn pushed(&self) -> Option<&CommitId> {
        self.signed.last().filter(|_| self.progress(Action::Push) == Some(Progress::Done))
    }

    /// As `pushed`, for the Plan's own pull request or one that it restacks.
    pub fn head_of(&self, number: u64) -> Option<&CommitId> {
        if number == self.plan.pull.number {
            return self.pushed();
        }
        self.restacked
            .get(&number)?
            .last()
            .filter(|_| self.progress(Action::Restack(number)) == Some(Progress::Done))
    }

    /// The stacked pull requests that it is to push to, from the bottom up.
    pub fn restacking(&self) -> impl Iterator<Item = PullKey> {
        self.plan.restacks.iter().map(|restack| self.plan.pull.with_number(restack.number))
    }

    /// Those of them that it has pushed to.
    pub fn restacked_pulls(&self) -> Vec<PullKey> {
        self.restacking().filter(|key| self.head_of(key.number).is_some()).collect()
    }

    /// The base that it has given its own pull request.
    pub fn new_base(&self) -> Option<&str> {
        let is_done = self.progress(Action::Retarget(self.plan.pull.number)) == Some(Progress::Done);
        self.plan.base_change.as_ref().filter(|_| is_done).map(|change| change.to.as_str())
    }
}

/// A step of the journal: one write to the remote or the forge.
#[derive(Clone, Copy, Debug)]
pub enum Action<'a> {
    Push,
    Issue(&'a ItemId),
    Reply(&'a ItemId),
    ThumbsUp(&'a ItemId),
    Resolve(&'a ItemId),
    /// It holds the id of a run of the CI system, which several items can share.
    Rerun(u64),
    RequestReview,
    /// The step of a `Landing`.
    Land,
    /// It holds the number of the stacked pull request.
    Retarget(u64),
    /// The push to the stacked pull request with this number.
    Restack(u64),
}

impl Action<'_> {
    pub fn name(self) -> String {
        match self {
            Self::Push => "push".to_owned(),
            Self::Issue(id) => format!("issue:{id}"),
            Self::Reply(id) => format!("reply:{id}"),
            Self::ThumbsUp(id) => format!("thumbs-up:{id}"),
            Self::Resolve(id) => format!("resolve:{id}"),
            Self::Rerun(run) => format!("rerun:{run}"),
            Self::RequestReview => "request-review".to_owned(),
            Self::Land => "land".to_owned(),
            Self::Retarget(number) => format!("retarget:{number}"),
            Self::Restack(number) => format!("restack:{number}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Started,
    Done,
}

/// What became of one item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ItemResult {
    pub id: ItemId,
    pub title: String,
    pub decision: Decision,
    /// Absent in a run of an earlier release.
    #[serde(default)]
    pub outcome: Option<Outcome>,
    pub commit: Option<CommitId>,
    /// How the check judged its commit. Absent where no check ran on it in this round.
    #[serde(default)]
    pub check: Option<CheckResult>,
    pub reply_url: Option<String>,
    /// A reply that may not be posted, to copy.
    pub draft: Option<String>,
    pub issue_url: Option<String>,
    pub is_resolved: bool,
    #[serde(default)]
    pub has_thumbs_up: bool,
    pub is_executed: bool,
    pub problem: Option<Problem>,
}

impl ItemResult {
    pub const UNANSWERED: &str = "pushed but not answered";

    pub fn new(id: &ItemId, title: &str, outcome: Outcome) -> Self {
        Self {
            id: id.clone(),
            title: title.to_owned(),
            decision: outcome.decision(),
            outcome: Some(outcome),
            commit: None,
            check: None,
            reply_url: None,
            draft: None,
            issue_url: None,
            is_resolved: false,
            has_thumbs_up: false,
            is_executed: false,
            problem: None,
        }
    }

    pub fn meant(&self) -> Outcome {
        self.outcome.unwrap_or(self.decision.into())
    }

    /// Says so if its commit went out without passing the check.
    pub fn check_warning(&self) -> Option<&'static str> {
        match self.commit.as_ref().and(self.check)? {
            CheckResult::Passed => None,
            CheckResult::Inconclusive => Some("Not tested, published anyway"),
            CheckResult::Failed => Some("Check failed, published anyway"),
        }
    }

    /// Whether its commit is on the branch, and only the answer failed.
    pub fn is_unanswered(&self) -> bool {
        self.problem.is_some() && self.commit.is_some() && self.reply_url.is_none() && !self.is_executed
    }

    /// Whether anything for this item was posted, or it is done with.
    pub fn has_gone_out(&self) -> bool {
        self.is_executed || self.reply_url.is_some() || self.issue_url.is_some() || self.has_thumbs_up
    }
}
