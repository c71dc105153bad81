//! Taking back the round that last moved a branch.

use crate::model::{Problem, Result};
use crate::services::Services;
use crate::wire::{Activity, OnPull};
use crate::workflows::stacks::branches::opened;
use crate::workflows::stacks::status::refresh;

/// Puts the branch back if it has not moved since. Its notes wait again, and keep their fixes.
pub async fn undo_update(services: &Services, request: OnPull) -> Result<()> {
    let key = &request.pull;
    let _lock = services.jobs.lock_pull(key, Activity::Preparing).await?;
    let opened = opened(services, key).await?;
    let nothing = || Problem::blocked("No update of this branch is left to undo.", "See History.");
    let (update, run) = services.boards.last_update(&opened.branch)?.ok_or_else(nothing)?;
    let (push, tip) = run.plan.push.as_ref().zip(run.pushed()).ok_or_else(nothing)?;
    opened.repo.move_branch(&opened.branch.name, tip, &push.head).await?;

    services.home.db.update_work(key, |work| work.items.extend(update.work.clone()))?;
    let analyses = services.home.analyses()?;
    for item in run.plan.items.iter().filter(|item| run.is_in_push(item)) {
        analyses.reset(key, &item.id)?;
    }
    services.boards.change_branch(key, |branch, _| {
        branch.updates.clear();
        Ok(())
    })?;
    refresh(services, key).await.map(drop)
}
