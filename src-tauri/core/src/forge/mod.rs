//! The forge: where pull requests are read and replies are sent. GitHub and the sample project both are one.

mod checks;
mod github;
mod merging;
mod sample;
mod survey;
mod trial;

use async_trait::async_trait;

pub use self::checks::{CheckReader, CheckReport, Feed};
pub use self::github::{GitHub, access};
pub use self::merging::{MergeDetails, Merging};
pub use self::sample::{SAMPLE_HOST, Sample};
pub use self::survey::{Budget, CommentVersion, PullHeader, Survey, VersionedPull};
pub use self::trial::{Difference, Trial};
use crate::model::{
    Author, Built, Comment, CommitId, NodeId, Plan, Problem, Pull, PullKey, PullStatus, Rerun, Result,
    RunState, Thread, Viewer,
};
use crate::wire::Trouble;

/// Reads one pull request. This is the only capability that a local branch has.
#[async_trait]
pub trait PullReader: Send + Sync {
    async fn pull(&self, key: &PullKey) -> Result<Pull>;
}

/// The writes, and the reads that show whether one arrived. No method ever repeats a write. One whose answer was lost
/// fails with `ProblemCode::OutcomeUnknown`, and any other code means that the write did not happen.
#[async_trait]
pub trait Posting: Send + Sync {
    async fn thread(&self, pull: &Pull, id: &NodeId) -> Result<ThreadNow>;

    /// The viewer's newest issues in `repo`, newest first.
    async fn my_issues(&self, repo: &str) -> Result<Vec<Issue>>;

    /// The answer's `is_pending` says that a pending review swallowed the reply.
    async fn reply(&self, pull: &Pull, thread: &NodeId, body: &str) -> Result<Comment>;

    async fn comment(&self, pull: &Pull, body: &str) -> Result<Comment>;

    async fn resolve(&self, pull: &Pull, thread: &NodeId) -> Result<()>;

    /// Whether the viewer has put a 👍 on this comment or review. One that is gone has none.
    async fn has_thumbs_up(&self, comment: &NodeId) -> Result<bool>;

    async fn add_thumbs_up(&self, comment: &NodeId) -> Result<()>;

    async fn create_issue(&self, repo: &str, title: &str, body: &str) -> Result<Issue>;

    /// Adds to the requested reviewers, and removes none.
    async fn request_review(&self, pull: &Pull, reviewers: &[Author]) -> Result<()>;

    /// The forge refuses it until the run has ended.
    async fn rerun(&self, pull: &Pull, rerun: &Rerun) -> Result<()>;

    async fn run_state(&self, pull: &Pull, run: u64) -> Result<RunState>;
}

/// An account on a host, which can also list pull requests and look up what surrounds them.
#[async_trait]
pub trait Forge: PullReader + Posting + CheckReader + Merging {
    /// The headers of `others`, and of the viewer's open pull requests if `with_mine`.
    async fn survey(&self, with_mine: bool, others: &[(PullKey, NodeId)]) -> Result<Survey>;

    /// Hands these pull requests to `found` in batches, each whole at every level. It returns the reasons why some
    /// could not be read, such as an organisation's single sign-on.
    async fn read(&self, wanted: &[PullHeader], found: &OnBatch<'_>) -> Result<Vec<Problem>>;

    /// The ids of the comments that have changed since these versions. A forge whose `PullHeader::change_token` misses
    /// nothing need not look.
    async fn outdated(&self, _versions: &[CommentVersion]) -> Result<Vec<NodeId>> {
        Ok(Vec::new())
    }

    /// Tries every read on the viewer's pull requests and on `followed`, and writes nothing.
    async fn try_reads(&self, _followed: &[(PullKey, NodeId)]) -> Trial {
        Trial::default()
    }

    /// What the token may not do, as far as the answers have shown. It sends nothing.
    fn token_trouble(&self) -> Option<Trouble> {
        None
    }

    /// Why the forge may refuse a part of this round. Only the write itself can tell for sure.
    fn round_warnings(&self, _pull: &Pull, _plan: &Plan, _built: &Built) -> Vec<String> {
        Vec::new()
    }

    async fn viewer(&self) -> Result<Viewer>;

    /// What has been spent of the rate limit, on a forge that has one. It sends nothing.
    async fn budget(&self) -> Budget {
        Budget::default()
    }

    /// Approvals and conflicts, as they are now.
    async fn status(&self, key: &PullKey) -> Result<PullStatus>;

    /// The open pull requests whose head is `branch` of `repo`, wherever they were opened.
    async fn pulls_from(&self, repo: &str, branch: &str) -> Result<Vec<PullKey>>;

    /// The open pull requests in `repo` whose base is `branch`.
    async fn pulls_onto(&self, repo: &str, branch: &str) -> Result<Vec<PullKey>>;

    /// The issues that merging the pull request would close. They are named as pull requests are.
    async fn closing_issues(&self, pull: &Pull) -> Result<Vec<PullKey>>;

    /// Nothing if the number is a pull request's.
    async fn issue(&self, repo: &str, number: u64) -> Result<Option<LinkedIssue>>;
}

/// A thread and its pull request's branch, as one read found them.
#[derive(Debug)]
pub struct ThreadNow {
    pub thread: Thread,
    /// Where the branch itself points. The pull request's own head can lag behind that for hours.
    pub branch_tip: Option<CommitId>,
}

pub type OnBatch<'a> = dyn Fn(Vec<VersionedPull>) + Sync + 'a;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Issue {
    pub url: String,
    pub body: String,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
pub struct LinkedIssue {
    pub title: String,
    pub url: String,
    pub body: String,
}
