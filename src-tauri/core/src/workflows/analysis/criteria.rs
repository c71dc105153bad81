//! The intent check of a pull request: reading its criteria, having them checked, and showing the result.

use crate::agent::Access;
use crate::board::{Board, Subject};
use crate::log::Log;
use crate::model::{Intent, IntentSource, Phase, Problem, PullKey, Result};
use crate::services::Services;
use crate::services::agents::{Job, code};
use crate::wire::{IntentView, OnPull};
use crate::workflows::analysis::intent;

pub async fn intent(services: &Services, request: OnPull) -> Result<IntentView> {
    let board = services.boards.load(&request.pull)?;
    let head = services.boards.latest_head(&board)?;
    let intent = board.work.intent.clone();
    Ok(IntentView {
        is_stale: intent.checked_on.as_ref().is_some_and(|checked| checked != &head),
        is_checking: services.jobs.analysing(board.key()).contains(&Subject::Intent),
        can_check: intent.sources.iter().any(intent::is_open),
        has_agent: services.agents.is_on(&board),
        intent,
    })
}

pub async fn read_intent(services: &Services, request: OnPull) -> Result<IntentView> {
    read_criteria(services, &services.boards.load(&request.pull)?).await?;
    services.jobs.pull_changed(&request.pull);
    intent(services, request).await
}

pub async fn check_intent(services: &Services, request: OnPull) -> Result<IntentView> {
    let board = services.boards.load(&request.pull)?;
    let claim = services.jobs.claim(board.key(), [Subject::Intent].into_iter());
    if claim.subjects.is_empty() {
        return Err(Problem::blocked("The criteria are being checked already.", "Wait for that check."));
    }
    let sources = read_criteria(services, &board).await?;
    if sources.iter().any(intent::is_open) {
        let checked = check_with_agent(services, &board, &sources, &claim.log).await;
        services.home.db.update_work(board.key(), |work| match checked {
            Ok(intent) => work.intent = intent,
            Err(problem) => work.intent.problem = Some(problem),
        })?;
    }
    drop(claim);
    intent(services, request).await
}

/// Checks again what was checked before a round was pushed, so that the two can be compared.
pub async fn check_intent_again(services: &Services, pull: PullKey) -> Result<()> {
    let board = services.boards.load(&pull)?;
    if board.work.intent.checked_on.is_some()
        && services.agents.is_on(&board)
        && services.agents.why_not_unasked(&board).await.is_none()
    {
        check_intent(services, OnPull { pull }).await?;
    }
    Ok(())
}

async fn read_criteria(services: &Services, board: &Board) -> Result<Vec<IntentSource>> {
    if !board.is_synced {
        let cause = format!("{} has not been synced, so its description is not here.", board.key().label());
        return Err(Problem::blocked(cause, "Sync this pull request."));
    }
    let login = services.accounts.login_for(board.key()).await.transpose();
    let forge = login.as_ref().map(|login| login.as_ref().map(|it| &*it.forge).map_err(Problem::clone));
    let mut sources = intent::sources(&board.pull, forge, &board.work.intent.sources).await;
    services.home.db.update_work(board.key(), |work| {
        intent::carry_over(&work.intent.sources, &mut sources);
        work.intent.sources = sources.clone();
        sources
    })
}

async fn check_with_agent(
    services: &Services,
    board: &Board,
    sources: &[IntentSource],
    log: &Log,
) -> Result<Intent> {
    let (repo, branch) = services.clones.branch(board, log).await?;
    let history = repo.history()?;
    let code = code(&history, &branch);
    let step = log.begin(Phase::Analyse, "Check the acceptance criteria", None);
    let (head, access) = (&branch.head, Access::Read);
    let job = Job { board, repo: &repo, head, base: &[], own: &[], access, step: &step };
    let checked =
        services.agents.run(job, async |it| intent::check(it, &board.pull, &code, sources).await).await;
    step.end(checked)
}
