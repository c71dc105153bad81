//! Merge when ready: a confirmed merge that waits here for its head. GitHub's auto-merge is never used for it, since
//! that outlasts a push, and would merge what nobody confirmed.

use super::execute;
use super::plan::{Proposal, native_stack};
use crate::board::WaitVerdict;
use crate::model::{Action, Landing, Phase, Problem, ProblemCode, PullKey, Result};
use crate::services::Services;
use crate::services::jobs::background::Trigger;
use crate::wire::{Activity, OnPull};

/// Calls off the merge that waits, and dismisses the notice of one that has lapsed.
pub async fn cancel_merge(services: &Services, request: OnPull) -> Result<()> {
    forget(services, &services.boards.current_key(&request.pull)?)
}

pub(super) fn forget(services: &Services, key: &PullKey) -> Result<()> {
    services.home.db.update_work(key, |work| (work.waiting_merge, work.merge_lapse) = (None, None))?;
    services.jobs.pull_changed(key);
    Ok(())
}

pub(super) fn keep(services: &Services, key: &PullKey, landing: Landing) -> Result<()> {
    services
        .home
        .db
        .update_work(key, |work| (work.waiting_merge, work.merge_lapse) = (Some(landing), None))?;
    services.boards.expect_checks(key);
    services.jobs.emit(Trigger::Polled);
    Ok(())
}

/// Judges the merge that waits by the cache, and asks the forge only if that says that it may go.
pub async fn merge_if_ready(services: &Services, key: &PullKey) -> Result<()> {
    if due(services, key)?.is_none() {
        return Ok(());
    }
    let lock = services.jobs.lock_pull(key, Activity::Publishing).await?;
    let Some(landing) = due(services, key)? else { return Ok(()) };
    let log = services.jobs.start_log(key, Vec::new());
    let step = log.begin(Phase::Publish, "Read the pull request again", None);
    let Proposal { board, is_native_stack, .. } = match step.end(Proposal::read(services, key).await) {
        Ok(proposal) => proposal,
        // The sync says what is wrong, and the next poll tries again.
        Err(problem) if can_pass(&problem) => return Ok(()),
        Err(problem) => return end(services, key, &landing, Some(problem.cause)).map(drop),
    };
    let verdict = match is_native_stack {
        true => WaitVerdict::Lapse(format!("{}.", native_stack().text)),
        false => board.judge_wait(&landing),
    };
    if !heed(services, key, &landing, verdict)? {
        return Ok(());
    }
    // The run is there before the wait ends, so that a crash in between leaves something to show.
    let mut run = execute::record(services, &board, landing.clone(), &log)?;
    if !end(services, key, &landing, None)? {
        let cause = "You called the merge off before it was sent.";
        run.problems.push(Problem::new(ProblemCode::Cancelled, cause, "Confirm it again if you want it."));
        run.finished_at = Some(services.home.now());
        return services.home.db.put_run(&run);
    }
    let run = execute::send(services, &lock, run, &board.pull, &log).await?;
    if let Some(problem) = run.problems.first().filter(|_| run.progress(Action::Land).is_none()) {
        services.home.db.update_work(key, |work| work.merge_lapse = Some(problem.cause.clone()))?;
    }
    Ok(())
}

fn due(services: &Services, key: &PullKey) -> Result<Option<Landing>> {
    let board = services.boards.load(key)?;
    // A run under way may be this very merge.
    let Some(landing) = board.work.waiting_merge.clone().filter(|_| board.run.is_none()) else {
        return Ok(None);
    };
    Ok(heed(services, key, &landing, board.judge_wait(&landing))?.then_some(landing))
}

/// Ends a wait that is over. The answer is whether the merge may go.
fn heed(services: &Services, key: &PullKey, landing: &Landing, verdict: WaitVerdict) -> Result<bool> {
    match verdict {
        WaitVerdict::Go => Ok(true),
        WaitVerdict::Wait => Ok(false),
        WaitVerdict::Over => end(services, key, landing, None).map(|_| false),
        WaitVerdict::Lapse(reason) => end(services, key, landing, Some(reason)).map(|_| false),
    }
}

/// False if this merge no longer waited, because the person had called it off or confirmed another.
fn end(services: &Services, key: &PullKey, landing: &Landing, lapse: Option<String>) -> Result<bool> {
    let has_ended = services.home.db.update_work(key, |work| {
        let has_ended = work.waiting_merge.take_if(|waiting| waiting == landing).is_some();
        if has_ended {
            work.merge_lapse = lapse;
        }
        has_ended
    })?;
    services.jobs.pull_changed(key);
    Ok(has_ended)
}

fn can_pass(problem: &Problem) -> bool {
    use ProblemCode::{Keyring, RateLimited, SignedOut, Unreachable};
    matches!(problem.code, Unreachable | RateLimited | SignedOut | Keyring)
}
