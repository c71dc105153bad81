//! A pull request as the forge last told it. The cache stores these as JSON.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Access, Checks, CommitId, MergeState, NodeId, Problem, PullKey, Result};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pull {
    pub key: PullKey,
    pub id: NodeId,
    pub title: String,
    pub body: String,
    pub url: String,
    pub state: PullState,
    pub is_draft: bool,
    pub opened_at: Option<Timestamp>,
    /// When it was merged or closed.
    pub closed_at: Option<Timestamp>,
    pub author: Author,
    /// The login of the account that read this.
    pub viewer: String,
    /// It is assigned to the viewer, which is also how an agent such as Copilot says whom it works for.
    pub is_assigned: bool,
    /// The forge's idea of the head, which can lag behind the branch.
    pub head: CommitId,
    pub head_branch: String,
    /// Absent when the fork was deleted.
    pub head_repo: Option<HeadRepo>,
    pub base_branch: String,
    /// Of the repository that the pull request is in. Empty where it is not known.
    pub default_branch: String,
    /// The URL of the repository that the pull request is in.
    pub repo_url: String,
    /// That repository's id, which outlasts a rename. Empty where it is not known.
    pub repo_id: NodeId,
    /// That repository wants a `Signed-off-by` line on commits.
    pub requires_sign_off: bool,
    pub access: Access,
    /// The server can ask Copilot for another review.
    pub can_ask_copilot: bool,
    pub auto_merge: bool,
    /// Oldest first.
    pub commits: Vec<CommitId>,
    /// How many of them are fixups of another.
    pub fixups: u32,
    /// One of them is a merge commit.
    pub has_merge: bool,
    pub threads: Vec<Thread>,
    /// Oldest first, the viewer's pending review included.
    pub reviews: Vec<Review>,
    /// The conversation, oldest first.
    pub comments: Vec<Comment>,
    /// A forge leaves this empty. Checks are read apart, and carried from one cached version to the next.
    #[serde(skip_serializing_if = "Checks::is_empty")]
    pub checks: Checks,
    /// As `checks`. It is absent until it has been read for this head and this base branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge_state: Option<MergeState>,
}

impl Pull {
    /// `acme/shop#7`, or `acme/shop@gift-cards` for a local branch.
    pub fn label(&self) -> String {
        self.key.label_for(&self.title)
    }

    /// The viewer opened it, so its code is their own. Only this is a reason to trust the code.
    pub fn is_mine(&self) -> bool {
        self.author.is(&self.viewer)
    }

    /// Its feedback is the viewer's to answer, whoever wrote its code.
    pub fn is_my_task(&self) -> bool {
        self.is_mine() || self.is_assigned
    }

    pub fn has_commit(&self, commit: &CommitId) -> bool {
        self.head == *commit || self.commits.contains(commit)
    }

    /// Whether `head`, which is or was the head, is known to hold `commit`.
    pub fn holds_at(&self, head: &CommitId, commit: &CommitId) -> bool {
        let mut since = self.commits.iter().skip_while(|own| *own != commit);
        *head == self.head && self.has_commit(commit) || since.any(|own| own == head)
    }

    /// A branch still takes commits after its pull request was merged or closed, but those are no part of it.
    pub fn check_holds(&self, commit: &CommitId) -> Result<()> {
        let state = match self.state {
            _ if self.has_commit(commit) => return Ok(()),
            PullState::Open => return Ok(()),
            PullState::Merged => "merged",
            PullState::Closed => "closed",
        };
        let cause =
            format!("The pull request was {state} without commit {}, so no reply names it.", commit.short());
        Err(Problem::blocked(
            cause,
            "Open a new pull request for that commit, then decline or defer the item.",
        ))
    }

    pub fn thread(&self, id: &NodeId) -> Option<&Thread> {
        self.threads.iter().find(|thread| &thread.id == id)
    }

    pub fn thread_comments(&self) -> impl Iterator<Item = &Comment> {
        self.threads.iter().flat_map(|thread| &thread.comments)
    }

    pub fn has_my_pending_review(&self) -> bool {
        let mut pending = self.reviews.iter().filter(|review| review.state == ReviewState::Pending);
        pending.any(|review| review.comment.author.is(&self.viewer))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PullState {
    #[default]
    Open,
    Closed,
    Merged,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeadRepo {
    /// `owner/name`, which need not match the base repository's name.
    pub name: String,
    pub url: String,
    pub can_push: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Author {
    pub login: String,
    pub is_bot: bool,
    pub id: Option<NodeId>,
    /// The numeric id, which a no-reply address starts with.
    pub number: Option<String>,
}

impl Author {
    /// A person of whom only the login is known.
    pub fn named(login: String) -> Self {
        Self { login, is_bot: false, id: None, number: None }
    }

    pub fn is(&self, login: &str) -> bool {
        !self.is_bot && self.login.eq_ignore_ascii_case(login)
    }

    /// Copilot's reviewer, which is another account than its coding agent.
    pub fn is_copilot(&self) -> bool {
        self.is_bot && self.login.eq_ignore_ascii_case("copilot-pull-request-reviewer")
    }
}

/// A deleted account.
impl Default for Author {
    fn default() -> Self {
        Self::named("ghost".to_owned())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Thread {
    pub id: NodeId,
    pub place: Place,
    pub is_resolved: bool,
    pub can_reply: bool,
    pub can_resolve: bool,
    /// Oldest first.
    pub comments: Vec<Comment>,
}

impl Thread {
    /// Changes when anyone but `me` edits a comment or adds one.
    pub fn wording(&self, me: &str) -> String {
        let theirs = self.comments.iter().filter(|comment| !comment.author.is(me));
        super::digest(&Vec::from_iter(theirs.map(|comment| comment.body.as_str())), 16)
    }
}

/// Where a comment points.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub path: String,
    /// The lines at the forge's head. Absent for a whole file, an outdated thread or a finding in a body.
    pub lines: Option<LineRange>,
    /// The lines as they were when the comment was written, in `original_commit` if that is known.
    pub original_lines: Option<LineRange>,
    pub original_commit: Option<CommitId>,
    /// Either end of the range is a deleted line, so the numbers belong to the old file.
    pub on_old_side: bool,
    pub is_outdated: bool,
    /// The diff up to the commented line. Empty where there is none.
    pub diff_hunk: String,
    /// The head when the thread's follow-up was written. Only an item has it, never the cache.
    #[serde(skip)]
    pub follow_up_commit: Option<CommitId>,
}

impl Place {
    /// The newest line numbers known without reading the code.
    pub fn best_lines(&self) -> Option<LineRange> {
        self.lines.or(self.original_lines)
    }
}

/// Lines counted from 1, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct LineRange {
    pub start: u32,
    pub end: u32,
}

impl LineRange {
    pub fn overlaps(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// Zero where they overlap, and one for neighbours.
    pub fn distance(self, other: Self) -> u32 {
        self.start.max(other.start).saturating_sub(self.end.min(other.end))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comment {
    pub id: NodeId,
    /// The database id, which item ids are made from. It holds only `A-Za-z0-9_-`.
    pub number: String,
    pub author: Author,
    /// Its author owns the repository, is a member of its organisation, or was invited to it.
    pub is_by_collaborator: bool,
    pub body: String,
    pub url: String,
    pub created_at: Timestamp,
    pub edited_at: Option<Timestamp>,
    /// The reason, in lower case, if the comment is minimised.
    pub minimized: Option<String>,
    /// Part of a pending review, so nobody else can see it.
    pub is_pending: bool,
    /// The number of the review that a thread's comment came with.
    pub review: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Review {
    pub comment: Comment,
    pub state: ReviewState,
    pub commit: Option<CommitId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReviewState {
    Pending,
    #[default]
    Commented,
    Approved,
    ChangesRequested,
    Dismissed,
}
