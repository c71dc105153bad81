//! Taking back the round that last moved a branch.

use crate::app::App;
use crate::app::board::Board;
use crate::app::wire::{Activity, OnPull};
use crate::model::{BranchUpdate, LocalBranch, Problem, Result, Run};

impl App {
    /// Publishing spends the round's patches, so they are set aside before it begins.
    pub(in crate::app) fn keep_for_undo(&self, board: &Board, run: &Run) -> Result<()> {
        if !board.key().is_local() || run.plan.push.is_none() {
            return Ok(());
        }
        let fixes = run.plan.items.iter().filter(|item| run.is_in_push(item));
        let work =
            fixes.filter_map(|item| Some((item.work.clone(), board.work.items.get(&item.work)?.clone())));
        let update = BranchUpdate { run: run.id, work: work.collect() };
        // A run that failed to move the branch has nothing to undo.
        let earlier =
            board.work.branch.as_ref().map(|branch| self.last_update(branch)).transpose()?.flatten();
        let earlier = earlier.map(|(update, _)| update.clone()).filter(|earlier| earlier.run != run.id);
        self.change_branch(board.key(), |branch, _| {
            if !branch.updates.iter().any(|kept| kept.run == run.id) {
                branch.updates = earlier.into_iter().chain([update]).collect();
            }
            Ok(())
        })
    }

    /// Puts the branch back if it has not moved since. Its notes wait again, and keep their fixes.
    pub async fn undo_update(&self, request: OnPull) -> Result<()> {
        let key = &request.pull;
        let _turn = self.take_turn(key, Activity::Preparing).await?;
        let opened = self.opened(key).await?;
        let nothing = || Problem::blocked("No update of this branch is left to undo.", "See History.");
        let (update, run) = self.last_update(&opened.branch)?.ok_or_else(nothing)?;
        let (push, tip) = run.plan.push.as_ref().zip(run.pushed()).ok_or_else(nothing)?;
        opened.repo.move_branch(&opened.branch.name, tip, &push.head).await?;

        self.db.update_work(key, |work| work.items.extend(update.work.clone()))?;
        let analyses = self.analyses()?;
        for item in run.plan.items.iter().filter(|item| run.is_in_push(item)) {
            analyses.reset(key, &item.id)?;
        }
        self.change_branch(key, |branch, _| {
            branch.updates.clear();
            Ok(())
        })?;
        self.refresh(key).await.map(drop)
    }

    pub(super) fn last_update<'a>(&self, branch: &'a LocalBranch) -> Result<Option<(&'a BranchUpdate, Run)>> {
        for update in branch.updates.iter().rev() {
            if let Some(run) = self.db.run(update.run)?.filter(|run| run.pushed().is_some()) {
                return Ok(Some((update, run)));
            }
        }
        Ok(None)
    }
}
