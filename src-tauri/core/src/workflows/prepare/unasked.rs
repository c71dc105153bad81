//! Keeps an agent that is not confined from starting by itself on text that the person has not given it.

use crate::board::{Board, Item};
use crate::model::{PullKey, Result, RoundReview};
use crate::services::Services;
use crate::workflows::prepare::tasks::AgentJob;

/// Records that the person has asked for the agent on these items, as they read now.
pub fn note_request(services: &Services, board: &Board, items: &[&Item]) -> Result<()> {
    services.boards.change_work(board, items, |item, work| work.ask_for(&item.feedback))
}

/// Fails the job if it may not start, so that it waits for Retry. True if it did.
pub async fn hold(services: &Services, key: &PullKey, agent_job: &AgentJob) -> Result<bool> {
    let board = services.boards.load(key)?;
    let items = match agent_job {
        AgentJob::AgentTask(id) => board.item(id).map(|item| board.group(item)).unwrap_or_default(),
        AgentJob::Review(_) => board.fix_queue(),
    };
    if items.iter().all(|item| board.is_asked_for(item)) {
        return Ok(false);
    }
    let Some(problem) = services.agents.why_not_unasked(&board).await else { return Ok(false) };
    match agent_job {
        AgentJob::AgentTask(id) => {
            services
                .boards
                .change_work(&board, &[board.item(id)?], |_, work| work.agent.fail(problem.clone()))?;
        }
        AgentJob::Review(of) => {
            let review = RoundReview { of: of.clone(), findings: Vec::new(), problem: Some(problem) };
            services.home.db.update_work(key, |work| work.review = Some(review))?;
        }
    }
    Ok(true)
}
