//! The locks, other than a pull request's own, that keep two processes from doing the same job.

use std::path::PathBuf;
use std::time::Duration;

use super::Jobs;
use super::waiting::LockKind;
use crate::log::Log;
use crate::model::{ItemId, Problem, PullKey, Result};
use crate::store::Lock;

/// Long enough to outlast another process that only looks at the lock.
const REVIEW_WAIT: Duration = Duration::from_millis(300);
/// Cleaning has no log to wait in, so it waits only as long as the daily tidying usually takes.
const CLEANING_WAIT: Duration = Duration::from_secs(3);

impl Jobs {
    /// Whether a window has a review of the local branch open now.
    pub fn is_reviewing(&self, key: &PullKey) -> Result<bool> {
        let path = self.home.lock_path("review", &key.to_string());
        Ok(path.exists() && Lock::try_take(&path)?.is_none())
    }

    pub async fn lock_review(&self, key: &PullKey) -> Result<Lock> {
        let lock =
            tokio::time::timeout(REVIEW_WAIT, Lock::take(self.home.lock_path("review", &key.to_string())));
        lock.await
            .map_err(|_| Problem::blocked("Another window is reviewing this branch.", "Finish it there."))?
    }

    pub fn lock_approval(&self, key: &str) -> Result<Lock> {
        Lock::try_take(self.home.lock_path("approve", key))?.ok_or_else(|| {
            Problem::blocked("Another approval is under way here.", "Finish or stop that one first.")
        })
    }

    pub async fn lock_cleaning(&self) -> Result<Lock> {
        let lock = tokio::time::timeout(CLEANING_WAIT, Lock::take(self.home.lock_path("clean", "")));
        lock.await
            .map_err(|_| Problem::blocked("Another clean-up is under way.", "Try again when it has ended."))?
    }

    pub fn try_lock_cleaning(&self) -> Result<Option<Lock>> {
        Lock::try_take(self.home.lock_path("clean", ""))
    }

    /// Locks the agent's task for an item or, with no item, its review of the round.
    pub async fn lock_agent_job(&self, key: &PullKey, item: Option<&ItemId>, log: &Log) -> Result<Lock> {
        self.wait_for(LockKind::AgentTask, &self.agent_job_path(key, item), key, log).await
    }

    pub fn try_lock_agent_job(&self, key: &PullKey, item: Option<&ItemId>) -> Result<Option<Lock>> {
        Lock::try_take(self.agent_job_path(key, item))
    }

    fn agent_job_path(&self, key: &PullKey, item: Option<&ItemId>) -> PathBuf {
        self.home.lock_path("task", &format!("{key} {}", item.map_or("review", ItemId::as_str)))
    }
}
