//! What the person tells the agent about a fix, and what their other decisions mean for its tasks.

use crate::board::check_decidable;
use crate::model::{
    AgentTask, Decision, MAX_TURNS, Problem, ProblemCode, PullKey, Result, RoundReview, normalized,
};
use crate::services::Services;
use crate::wire::{DirectAgent, Direction, Guide, OnPull};
use crate::workflows::prepare::unasked::note_request;

const MAX_CHARS: usize = 20_000;

pub async fn guide(services: &Services, request: Guide) -> Result<()> {
    let board = services.boards.load(&request.pull)?;
    services.agents.command_of(board.key())?;
    let item = board.fix_holder(board.item(&request.id)?);
    let guidance = request.guidance.as_deref().map(tidy).transpose()?;
    let plan = request.plan.as_deref().map(tidy).transpose()?;
    let proposed = item.analysis().and_then(|it| it.plan.as_ref()).map(|plan| plan.steps.trim());
    services.boards.change_work(&board, &[item], |_, work| {
        if let Some(guidance) = &guidance {
            work.agent.guidance.clone_from(guidance);
        }
        if let Some(plan) = &plan {
            work.agent.plan = plan.clone().filter(|plan| Some(plan.as_str()) != proposed);
        }
    })
}

pub async fn direct_agent(services: &Services, request: DirectAgent) -> Result<()> {
    let DirectAgent { pull, id, direction } = request;
    let board = services.boards.load(&pull)?;
    let item = board.fix_holder(board.item(&id)?);
    if item.is_conflict() {
        return Err(Problem::usage("A conflict has no fix to direct.", "Have the agent resolve it instead."));
    }
    let task = match &direction {
        Direction::Write => Some(AgentTask::Write),
        Direction::Revise { .. } if !board.has_fix(item) => {
            return Err(Problem::blocked("There is no fix to revise yet.", "Have one written first."));
        }
        Direction::Revise { remark } => {
            let blank = || Problem::usage("The remark is empty.", "Say what should change.");
            Some(AgentTask::Revise { remark: tidy(remark)?.ok_or_else(blank)? })
        }
        Direction::Retry | Direction::Stop | Direction::Keep => None,
    };
    if task.is_some() {
        services.agents.command_of(board.key())?;
        check_decidable(&board, item, Decision::Implement)?;
        board.frozen(item).map_or(Ok(()), Err)?;
        if !board.has_agent {
            let cause = "The pull request is not open, so its branch takes no more fixes.";
            return Err(Problem::blocked(cause, "Decline or defer the item."));
        }
    }
    if !matches!(direction, Direction::Stop | Direction::Keep) {
        note_request(services, &board, &board.group(item))?;
    }
    // A review may have been held for want of this request, and a terminal has no other way to ask for it again.
    if matches!(direction, Direction::Retry) {
        services.home.db.update_work(&pull, |work| _ = work.review.take_if(|it| it.problem.is_some()))?;
    }
    services.boards.change_work(&board, &[item], |_, work| {
        let agent = &mut work.agent;
        // A fix that was held for its dependencies is no longer ordered by them, so it goes to the end of the queue.
        if agent.was_warned && agent.failure.is_some() && work.fix.is_none() {
            work.queued_at = Some(services.home.now());
        }
        match direction {
            Direction::Write | Direction::Revise { .. } => {
                agent.set_task(task.clone());
                (agent.check_turns, agent.review_turns) = (0, 0);
            }
            Direction::Retry if agent.failure.is_some() => agent.set_task(agent.task.clone()),
            Direction::Retry => {}
            Direction::Stop => agent.fail(stopped()),
            Direction::Keep => {
                agent.set_task(None);
                (agent.check_turns, agent.review_turns) = (MAX_TURNS, MAX_TURNS);
            }
        }
    })?;
    if task.is_some() && !item.is_fix() {
        return services.boards.implement(&pull, &id).await;
    }
    services.jobs.round_changed(board.key(), true);
    Ok(())
}

pub async fn review_again(services: &Services, request: OnPull) -> Result<()> {
    let board = services.boards.load(&request.pull)?;
    note_request(services, &board, &board.fix_queue())?;
    services.home.db.update_work(&request.pull, |work| work.review = None)?;
    services.jobs.round_changed(&request.pull, true);
    Ok(())
}

/// Stops every task of the pull request, and its review.
pub fn stop_agent(services: &Services, key: &PullKey) -> Result<()> {
    let board = services.boards.load(key)?;
    if !board.has_agent {
        return Ok(());
    }
    let mut running = board.fix_queue();
    running.retain(|item| item.work.agent.pending().is_some());
    services.boards.change_work(&board, &running, |_, work| work.agent.fail(stopped()))?;
    if let Some(of) = board.review_due() {
        let review = RoundReview { of, findings: Vec::new(), problem: Some(stopped()) };
        services.home.db.update_work(key, |work| work.review = Some(review))?;
    }
    services.jobs.pull_changed(key);
    Ok(())
}

fn stopped() -> Problem {
    Problem::new(ProblemCode::Cancelled, "You stopped the agent.", "Retry when you are ready.")
}

fn tidy(text: &str) -> Result<Option<String>> {
    if text.chars().count() > MAX_CHARS {
        let cause = format!("A text for the agent can hold {MAX_CHARS} characters, and this one has more.");
        return Err(Problem::usage(cause, "Shorten it."));
    }
    Ok(Some(normalized(text).trim().to_owned()).filter(|text| !text.is_empty()))
}
