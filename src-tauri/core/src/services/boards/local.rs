//! The stored state of local branches.

use crate::model::{BranchUpdate, Finding, LocalBranch, PullKey, Result, Run};
use crate::services::accounts::local::not_open;
use crate::services::boards::Boards;
use crate::trace::OrLog;

impl Boards {
    /// Whether there is anything to show without an account.
    pub fn has_branches(&self) -> Result<bool> {
        let is_followed =
            |(key, _): &(PullKey, _)| self.home.db.work(key).or_log().is_some_and(|it| !it.is_removed);
        Ok(self.home.branches()?.iter().any(is_followed))
    }

    /// Changes the reviews and their items in one transaction.
    pub fn change_branch<R>(
        &self,
        key: &PullKey,
        change: impl FnOnce(&mut LocalBranch, &mut Vec<Finding>) -> Result<R>,
    ) -> Result<R> {
        let changed = self.home.db.update_work(key, |work| {
            change(work.branch.as_mut().ok_or_else(not_open)?, &mut work.findings)
        })?;
        self.jobs.pull_changed(key);
        changed
    }

    pub fn last_update<'a>(&self, branch: &'a LocalBranch) -> Result<Option<(&'a BranchUpdate, Run)>> {
        for update in branch.updates.iter().rev() {
            if let Some(run) = self.home.db.run(update.run)?.filter(|run| run.pushed().is_some()) {
                return Ok(Some((update, run)));
            }
        }
        Ok(None)
    }
}
