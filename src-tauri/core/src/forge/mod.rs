//! The forge: where pull requests are read and replies are sent. GitHub and the sample project both are one.

mod github;
mod sample;
mod survey;

use async_trait::async_trait;

pub use self::github::GitHub;
pub use self::sample::{SAMPLE_HOST, Sample};
pub use self::survey::{Budget, CommentVersion, PullHeader, Survey, VersionedPull};
use crate::model::{Author, Comment, NodeId, Problem, Pull, PullKey, PullStatus, Result, Thread, Viewer};

/// No method ever repeats a write. One whose answer was lost fails with `ProblemCode::OutcomeUnknown`,
/// and any other code means that the write did not happen.
#[async_trait]
pub trait Forge: Send + Sync {
    /// The token's scopes, if an answer has named them. It sends nothing.
    fn scopes(&self) -> Option<Vec<String>> {
        None
    }

    async fn viewer(&self) -> Result<Viewer>;

    /// Hands each batch of the viewer's open pull requests to `found` as it arrives, whole at every level.
    async fn open_pulls(&self, found: &(dyn Fn(Vec<Pull>) + Sync)) -> Result<Listing>;

    /// A header of the viewer's open pull requests if `with_mine`, and at these others.
    async fn survey(&self, with_mine: bool, others: &[(PullKey, NodeId)]) -> Result<Survey> {
        survey::survey(self, with_mine, others).await
    }

    /// Hands these pull requests to `found` in batches, as `open_pulls` does.
    async fn read(
        &self,
        wanted: &[PullHeader],
        found: &(dyn Fn(Vec<VersionedPull>) + Sync),
    ) -> Result<Listing> {
        survey::read(self, wanted, found).await
    }

    /// The ids of those stamps that no longer hold. A forge whose marks miss nothing need not look.
    async fn outdated(&self, _stamps: &[CommentVersion]) -> Result<Vec<NodeId>> {
        Ok(Vec::new())
    }

    /// It sends nothing.
    async fn budget(&self) -> Budget {
        Budget::default()
    }

    async fn pull(&self, key: &PullKey) -> Result<Pull>;

    /// Checks, approvals and conflicts, as they are now. A forge that has no such things gives an empty one.
    async fn status(&self, key: &PullKey) -> Result<PullStatus> {
        Ok(PullStatus { head: self.pull(key).await?.head, ..PullStatus::default() })
    }

    async fn thread(&self, id: &NodeId) -> Result<Thread>;

    /// The open pull requests whose head is `branch` of `repo`, wherever they were opened.
    async fn pulls_from(&self, repo: &str, branch: &str) -> Result<Vec<PullKey>>;

    /// The open pull requests in `repo` whose base is `branch`.
    async fn pulls_onto(&self, repo: &str, branch: &str) -> Result<Vec<PullKey>>;

    /// The viewer's newest issues in `repo`, newest first.
    async fn my_issues(&self, repo: &str) -> Result<Vec<Issue>>;

    /// The issues that merging the pull request would close. They are named as pull requests are.
    async fn closing_issues(&self, pull: &NodeId) -> Result<Vec<PullKey>>;

    /// Nothing if the number is a pull request's.
    async fn issue(&self, repo: &str, number: u64) -> Result<Option<LinkedIssue>>;

    /// The answer's `is_pending` says that a pending review swallowed the reply.
    async fn reply(&self, thread: &NodeId, body: &str) -> Result<Comment>;

    async fn comment(&self, pull: &NodeId, body: &str) -> Result<Comment>;

    async fn resolve(&self, thread: &NodeId) -> Result<()>;

    async fn create_issue(&self, repo: &str, title: &str, body: &str) -> Result<Issue>;

    /// Adds to the requested reviewers, and removes none.
    async fn request_review(&self, pull: &NodeId, reviewers: &[Author]) -> Result<()>;
}

#[derive(Debug, Default)]
pub struct Listing {
    /// Why some pull requests could not be read, such as an organisation's single sign-on.
    pub problems: Vec<Problem>,
}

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
