//! Which tasks there are, and which of them can run now.

use jiff::SignedDuration;

use crate::agent::material::told_diff;
use crate::board::{Board, Fixes, Item, ResolvedFix, depends_on};
use crate::log::Log;
use crate::model::{
    AgentTask, Built, FixOutcome, HeldReason, History, ItemId, MAX_TURNS, Problem, PullKey, Result, Timestamp,
};
use crate::services::Services;
use crate::services::jobs::background::Trigger;

use crate::trace::OrLog;
use crate::wire::OnItem;
use crate::workflows::prepare::agent::dependency_order;
use crate::workflows::prepare::tasks::{AgentJob, perform};
use crate::workflows::prepare::unasked;

/// Runs the item's task to its end, after the tasks that it depends on. The command line uses this.
pub async fn finish_task(services: &Services, request: &OnItem) -> Result<()> {
    let (key, log) = (&request.pull, services.jobs.start_log(&request.pull, Vec::new()));
    let is_wanted = |board: &Board, item: &Item| board.group(item).iter().any(|it| it.id() == &request.id);
    run_in_turn(services, key, &is_wanted, false, &log).await?;
    let board = services.boards.load(key)?;
    board.agent_hold(board.item(&request.id)?).map_or(Ok(()), |held| Err(held.problem))
}

/// Stores the tasks that follow from how the round's commits turned out.
pub fn after_build(services: &Services, board: &Board, built: &Built, history: &dyn History) -> Result<()> {
    if !board.has_agent {
        return Ok(());
    }
    let mut items = board.fix_queue();
    items.retain(|item| board.may_write(item) && board.fix_holder(item).work.agent.task.is_none());
    services.boards.change_work(board, &items, |item, work| {
        // The person may have gone on while the round was built.
        if work.fix != item.work.fix || work.agent.serial != item.work.agent.serial {
            return;
        }
        let agent = &mut work.agent;
        match built.outcomes.get(item.id()) {
            Some(FixOutcome::Held(held)) if held.reason == HeldReason::Conflict && work.fix.is_none() => {
                agent.set_task(Some(AgentTask::Write));
            }
            _ if !agent.is_author() => {}
            // A failure that is there without the fix is not the agent's to mend.
            Some(FixOutcome::Held(held)) if held.is_untested() => {}
            Some(FixOutcome::Held(held))
                if held.reason == HeldReason::CheckFailed && agent.check_turns < MAX_TURNS =>
            {
                agent.check_turns += 1;
                let output = format!("{}\n{}", held.problem.cause, held.output.join("\n"));
                agent.set_task(Some(AgentTask::MendCheck { output }));
            }
            Some(FixOutcome::Committed { .. }) if item.check.is_some() => {}
            Some(FixOutcome::Committed { span, .. }) => {
                let Some(patch) = &history.patch(span) else { return };
                let of = board.reply_digest(patch);
                if agent.reply.as_ref().is_none_or(|reply| reply.of != of) {
                    agent.set_task(Some(AgentTask::Reply { of, diff: told_diff(patch) }));
                }
            }
            Some(FixOutcome::Held(_) | FixOutcome::SameAs { .. } | FixOutcome::OnBranch) | None => {}
        }
    })?;
    services.jobs.emit(Trigger::Built(board.key().clone()));
    Ok(())
}

/// Runs a task that the window starts by itself, unless it is running already. True if it ran or was held.
pub async fn try_agent_job(services: &Services, key: &PullKey, agent_job: &AgentJob) -> Result<bool> {
    let Some(lock) = services.jobs.try_lock_agent_job(key, item_of(agent_job))? else { return Ok(false) };
    if unasked::hold(services, key, agent_job).await? {
        return Ok(true);
    }
    perform(services, &lock, key, agent_job, &services.jobs.join_log(key)).await.map(|()| true)
}

/// Runs the wanted tasks one after another. True if the round has to be built again.
pub async fn run_in_turn(
    services: &Services,
    key: &PullKey,
    is_wanted: ItemFilter<'_>,
    review: bool,
    log: &Log,
) -> Result<bool> {
    let before = services.home.db.work(key)?;
    let mut has_run = false;
    while let Some(agent_job) = ready_agent_jobs(services, key, is_wanted, review && !has_run).await?.first()
    {
        let lock = services.jobs.lock_agent_job(key, item_of(agent_job), log).await?;
        if unasked::hold(services, key, agent_job).await? {
            continue;
        }
        perform(services, &lock, key, agent_job, log).await?;
        has_run = true;
    }
    Ok(has_run || services.home.db.work(key)? != before)
}

/// The tasks that wait for no other. Fixes of one file wait for each other, so that they do not collide.
pub async fn ready_agent_jobs(
    services: &Services,
    key: &PullKey,
    is_wanted: ItemFilter<'_>,
    review: bool,
) -> Result<Vec<AgentJob>> {
    let board = services.boards.load(key)?;
    if !board.has_agent || board.run.is_some() || board.fix_queue().is_empty() {
        return Ok(Vec::new());
    }
    assign_missing_fixes(services, &board).await?;
    while !settle_order(services, &services.boards.load(key)?)? {}

    let board = services.boards.load(key)?;
    let mut pending = board.fix_queue();
    pending.retain(|item| board.may_write(item) && item.work.agent.pending().is_some());
    let mut wanted: Vec<&Item> = Vec::new();
    for item in pending.into_iter().rev() {
        if is_wanted(&board, item) || wanted.iter().any(|later| depends_on(later, item)) {
            wanted.insert(0, item);
        }
    }
    if wanted.is_empty() {
        return Ok(board.review_due().filter(|_| review).map(AgentJob::Review).into_iter().collect());
    }
    let path = |item: &Item| item.feedback.place.as_ref().map(|place| place.path.clone());
    let waits = |item: &Item, earlier: &Item| {
        let is_same_file = path(item).is_some() && path(item) == path(earlier);
        board.code_task(earlier).is_some() && (is_same_file || depends_on(item, earlier))
    };
    let free = wanted.iter().enumerate().filter(|(at, item)| !wanted[..*at].iter().any(|it| waits(item, it)));
    Ok(free.map(|(_, item)| AgentJob::AgentTask(item.id().clone())).collect())
}

/// Gives a task to each Implement that has nothing to apply, and to one member of a group at a time.
async fn assign_missing_fixes(services: &Services, board: &Board) -> Result<()> {
    let queue = board.fix_queue();
    let is_open = |item: &&Item| {
        let is_busy = board.group(item).iter().any(|member| member.work.agent.task.is_some());
        board.may_write(item) && item.work.fix.is_none() && !is_busy
    };
    let open: Vec<&Item> = queue.iter().copied().filter(is_open).collect();
    let mut fixes = None;
    // Where the branch is out of reach, building the round says so.
    if open.iter().any(|item| board.has_fix(item))
        && let Some((repo, branch)) = services.clones.branch(board, &Log::silent()).await.or_log()
    {
        fixes = Some(Fixes::derive(board, &queue, &branch, &repo.history()?));
    }
    let mut missing: Vec<&Item> = Vec::new();
    for item in open {
        let change = fixes.as_ref().and_then(|fixes| fixes.of(item.id())).map(|(_, fix)| &fix.change);
        let is_missing = !board.has_fix(item) || matches!(change, Some(ResolvedFix::Held(_)));
        if is_missing && !missing.iter().any(|other| other.duplicates.contains(item.id())) {
            missing.push(item);
        }
    }
    if !missing.is_empty() {
        services.boards.change_work(board, &missing, |item, work| {
            if work.fix.is_none() && work.agent.serial == item.work.agent.serial {
                work.agent.set_task(Some(AgentTask::Write));
            }
        })?;
        services.jobs.pull_changed(board.key());
    }
    Ok(())
}

/// Queues each unwritten fix after those that it needs. False if it had to hold some back instead.
fn settle_order(services: &Services, board: &Board) -> Result<bool> {
    let queue = board.fix_queue();
    let is_unwritten = |item: &Item| {
        let agent = &item.work.agent;
        board.may_write(item) && item.work.fix.is_none() && agent.pending().is_some() && !agent.was_warned
    };
    let needs = |item: &&Item| -> Vec<usize> {
        (0..queue.len()).filter(|at| is_unwritten(item) && depends_on(item, queue[*at])).collect()
    };
    let needs: Vec<Vec<usize>> = queue.iter().map(needs).collect();
    let title = |at: &usize| format!("“{}”", queue[*at].feedback.title);
    let hold = |members: &[usize], cause: String, next_step: &str| {
        let items: Vec<&Item> = members.iter().map(|at| queue[*at]).collect();
        services.boards.change_work(board, &items, |_, work| {
            work.agent.fail(Problem::blocked(&cause, next_step));
            work.agent.was_warned = true;
        })?;
        services.jobs.pull_changed(board.key());
        Ok(false)
    };
    let order = match dependency_order(&needs) {
        Ok(order) => order,
        Err(cycle) => {
            let names: Vec<String> = cycle.iter().chain(cycle.first()).map(title).collect();
            let cause = format!("These fixes depend on each other in a cycle: {}.", names.join(" needs "));
            return hold(&cycle, cause, "Retry first the one that should come first.");
        }
    };
    for (at, needs) in needs.iter().enumerate() {
        if let Some(failed) = needs.iter().find(|need| queue[**need].work.agent.failure.is_some()) {
            let cause = format!("This fix depends on {}, which was not written.", title(failed));
            return hold(&[at], cause, "Settle that one, then retry. Retrying now goes ahead without it.");
        }
    }
    let mut last = Timestamp::UNIX_EPOCH;
    let mut moved: Vec<(&Item, Timestamp)> = Vec::new();
    for item in order.into_iter().map(|at| queue[at]) {
        let next = last.checked_add(SignedDuration::from_nanos(1)).unwrap_or(last);
        last = item.work.queued_at.or_else(|| item.decided.as_ref()?.at).map_or(next, |own| own.max(next));
        moved.extend((item.work.queued_at != Some(last)).then_some((item, last)));
    }
    for (item, at) in moved {
        services.boards.change_work(board, &[item], |_, work| work.queued_at = Some(at))?;
    }
    Ok(true)
}

fn item_of(agent_job: &AgentJob) -> Option<&ItemId> {
    match agent_job {
        AgentJob::AgentTask(id) => Some(id),
        AgentJob::Review(_) => None,
    }
}

pub type ItemFilter<'a> = &'a dyn Fn(&Board, &Item) -> bool;
