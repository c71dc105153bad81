//! Merging: a Plan that is bound to the head that was shown, and that is refused while anything blocks it.
//!
//! The forge would let an administrator pass over its rules, so every confirmation reads the pull request afresh and
//! judges it here.

mod execute;
mod plan;
pub mod waiting;

use self::plan::{Choice, Proposal};
use crate::board::Board;
use crate::log::Log;
use crate::model::{
    Landing, LandingStep, MergeMessage, Phase, Problem, ProblemCode, PullKey, PullState, Result, Run,
    one_line,
};
use crate::rules::credentials;
use crate::services::Services;
use crate::services::jobs::PullLock;
use crate::wire::{Activity, Blocker, BlockerKind, ConfirmMerge, MarkReady, MergeView, OnPull};

pub use self::execute::resume;

pub async fn preview_merge(services: &Services, request: OnPull) -> Result<MergeView> {
    Ok(Proposal::read(services, &request.pull).await?.view())
}

pub async fn merge(services: &Services, request: ConfirmMerge) -> Result<Run> {
    let (lock, log) = begin(services, &request.pull).await?;
    let (board, choice) = confirmed(services, &lock, request, &log).await?;
    if !choice.standing.blockers.is_empty() {
        return Err(refusal(&board, &choice.standing.blockers));
    }
    let run = execute::record(services, &board, choice.landing, &log)?;
    waiting::forget(services, lock.key())?;
    execute::send(services, &lock, run, &board.pull, &log).await
}

/// Keeps the confirmed merge until nothing blocks it. It sends nothing.
pub async fn merge_when_ready(services: &Services, request: ConfirmMerge) -> Result<()> {
    let (lock, log) = begin(services, &request.pull).await?;
    let (board, Choice { landing, mut standing }) = confirmed(services, &lock, request, &log).await?;
    if !plan::is_known(&board, &landing) || !standing.can_wait() {
        standing.blockers.retain(|blocker| !blocker.can_pass() || blocker.kind == BlockerKind::Unknown);
        return Err(refusal(&board, &standing.blockers));
    }
    waiting::keep(services, lock.key(), landing)
}

pub async fn mark_ready(services: &Services, request: MarkReady) -> Result<Run> {
    let (lock, log) = begin(services, &request.pull).await?;
    let pull = services.boards.refresh(lock.key()).await?;
    if pull.state != PullState::Open || !pull.is_draft {
        return Err(Problem::blocked(
            format!("{} is not an open draft.", pull.label()),
            "Nothing needs doing.",
        ));
    }
    if !pull.is_my_task() {
        let cause = format!("{} is not yours.", pull.label());
        return Err(Problem::blocked(cause, format!("Ask {} to mark it ready.", pull.author.login)));
    }
    if pull.head != request.head {
        return Err(changed());
    }
    let board = services.boards.load(lock.key())?;
    let landing = plan::landing(&board, LandingStep::MarkReady, Vec::new());
    let run = execute::record(services, &board, landing, &log)?;
    execute::send(services, &lock, run, &pull, &log).await
}

async fn begin<'a>(services: &'a Services, key: &PullKey) -> Result<(PullLock<'a>, Log)> {
    let lock = services.jobs.lock_pull(&services.boards.current_key(key)?, Activity::Publishing).await?;
    if services.home.db.unfinished_run(lock.key())?.is_some() {
        return Err(Problem::blocked("An earlier run was interrupted.", "Resume it first."));
    }
    let log = services.jobs.start_log(lock.key(), Vec::new());
    Ok((lock, log))
}

/// Plans again from the forge, and answers with the choice that the person saw, if there still is one.
async fn confirmed(
    services: &Services,
    lock: &PullLock<'_>,
    request: ConfirmMerge,
    log: &Log,
) -> Result<(Board, Choice)> {
    let step = log.begin(Phase::Publish, "Read the pull request again", None);
    let Proposal { board, choices, .. } = step.end(Proposal::read(services, lock.key()).await)?;
    if board.pull.state != PullState::Open {
        return Err(refusal(&board, &board.standing(None).blockers));
    }
    let is_shown = |choice: &Choice| choice.fingerprint(board.key()) == request.fingerprint;
    let mut choice = choices.into_iter().find(is_shown).ok_or_else(changed)?;
    choice.landing.retargets.retain(|child| !request.keep_base.contains(&child.number));
    if let Some(message) = request.message {
        reword(&mut choice.landing, message)?;
    }
    if let LandingStep::Merge { message: Some(message), .. } = &choice.landing.step {
        let known = services.accounts.known_tokens().await?;
        known.refuse("The merge's message", &format!("{}\n{}", message.title, message.body))?;
    }
    Ok((board, choice))
}

fn reword(landing: &mut Landing, new: MergeMessage) -> Result<()> {
    let LandingStep::Merge { message: Some(old), .. } = &mut landing.step else {
        let cause = "A rebase and a merge queue take no message.";
        return Err(Problem::usage(cause, "Leave the message out, or choose another method."));
    };
    let new =
        MergeMessage { title: one_line(&new.title).trim().to_owned(), body: new.body.trim().to_owned() };
    if new.title.is_empty() {
        return Err(Problem::usage("The message has no first line.", "Write one, then merge again."));
    }
    let [before, text] = [&*old, &new].map(|it| format!("{}\n{}", it.title, it.body));
    if credentials::find(&text).iter().any(|found| !before.contains(&text[found.range.clone()])) {
        let cause = "The message holds what looks like a credential, and would stay in the history for good.";
        return Err(Problem::blocked(cause, "Take it out, then merge again."));
    }
    *old = new;
    Ok(())
}

fn refusal(board: &Board, blockers: &[Blocker]) -> Problem {
    Blocker::refusal(&board.pull.label(), blockers)
}

fn changed() -> Problem {
    let cause = "The pull request has changed since it was shown, so nothing was sent.";
    Problem::new(ProblemCode::PreviewChanged, cause, "Look at it again, and confirm that.")
}
