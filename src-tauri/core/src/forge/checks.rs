//! What a forge tells of checks, and the logs and files that explain a failed one.

use async_trait::async_trait;

use crate::model::{Check, CommitId, LogState, Problem, Pull, Result};

#[async_trait]
pub trait CheckReader: Send + Sync {
    /// One report for each pull request, in order. Their cached checks show what need not be asked for again.
    async fn checks(&self, pulls: &[Pull]) -> Result<Vec<CheckReport>>;

    /// Hands the log to `feed` in pieces, as it arrives. The answer is `Read`, or the reason why there is no log.
    async fn job_log(&self, pull: &Pull, job: u64, feed: &mut Feed<'_>) -> Result<LogState>;

    /// The path of every file at the head. It is empty if there are too many to list.
    async fn paths(&self, pull: &Pull) -> Result<Vec<String>>;

    /// A file at a commit or a ref, if it is there.
    async fn file(&self, pull: &Pull, revision: &str, path: &str) -> Result<Option<Vec<u8>>>;
}

pub type Feed<'a> = dyn FnMut(&[u8]) -> Result<()> + Send + 'a;

#[derive(Debug, Default)]
pub struct CheckReport {
    pub head: CommitId,
    /// Superseded runs included. A failure holds only the check's own summary and annotations, not yet masked.
    pub results: Vec<Check>,
    /// Why some or all are missing.
    pub unavailable: Option<Problem>,
}
