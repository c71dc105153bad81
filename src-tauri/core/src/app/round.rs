//! The commands that take a round through more than one workflow.

use super::views::history::run_view;
use crate::board::{Board, Item, Selector};
use crate::log::Log;
use crate::model::{PullKey, Result};
use crate::round::Round;
use crate::services::Services;
use crate::services::jobs::PullLock;
use crate::trace::OrLog;
use crate::wire::{Activity, ConfirmMerge, MarkReady, OnPull, Preview, Publish, Refresh, RoundView, RunView};
use crate::workflows::prepare::preview::{PlanOptions, begin_preview, plan_round, round_view};
use crate::workflows::prepare::{directing, schedule};
use crate::workflows::publish::run;
use crate::workflows::stacks::status::retarget_notes;
use crate::workflows::{decide, merge};

/// Shows the round as it stands. What the agent is still working on joins it later.
pub async fn preview(services: &Services, request: Preview) -> Result<RoundView> {
    with_lock(services, &request.pull.into(), Activity::Preparing, async |lock, selector| {
        let (round, _) = plan(services, lock, selector, request.refresh).await?;
        let known = match round.commits {
            None => services.clones.branch(&round.board, &Log::silent()).await.or_log(),
            Some(_) => None,
        };
        round_view(services, round, known.map(|(_, branch)| branch)).await
    })
    .await
}

/// Shows the round once the agent has done all that it has to do for it.
pub async fn finished_preview(
    services: &Services,
    selector: &Selector,
    refresh: Refresh,
) -> Result<RoundView> {
    with_lock(services, selector, Activity::Preparing, async |lock, selector| {
        let (mut round, log) = plan(services, lock, selector, refresh).await?;
        let (is_wanted, is_whole) =
            (|board: &Board, item: &Item| selector.holds(board, item), selector.part.is_none());
        while round.board.has_agent
            && round.commits.is_some()
            && schedule::run_in_turn(services, lock.key(), &is_wanted, is_whole, &log).await?
        {
            round = Round {
                offline: round.offline,
                ..plan_round(services, lock, selector, PlanOptions::default(), &log).await?
            };
        }
        round_view(services, round, None).await
    })
    .await
}

pub async fn publish(services: &Services, request: Publish) -> Result<RunView> {
    publish_selected(services, &request.pull.into(), &request.fingerprint).await
}

/// Plans the round again from the remote, and sends it only if it is what the person saw.
pub async fn publish_selected(services: &Services, selector: &Selector, confirmed: &str) -> Result<RunView> {
    with_lock(services, selector, Activity::Publishing, async |lock, selector| {
        let (pull, log) = run::begin(services, lock).await?;
        retarget_notes(services, &pull).await?;
        let round = plan_round(
            services,
            lock,
            selector,
            PlanOptions { fetch: true, retry: false, is_confirmed: true },
            &log,
        )
        .await?;
        run_view(services, run::send_if_confirmed(services, lock, round, confirmed, &pull, &log).await?)
    })
    .await
}

pub async fn resume(services: &Services, request: OnPull) -> Result<RunView> {
    let key = services.boards.current_key(&request.pull)?;
    if let Some(run) = services.home.db.unfinished_run(&key)?.filter(|run| run.plan.landing.is_some()) {
        return run_view(services, merge::resume(services, run).await?);
    }
    let attempt = async || run::resume(services, &services.boards.current_key(&key)?).await;
    run_view(services, services.boards.across_renames(&key, attempt).await?)
}

pub fn is_merge_interrupted(services: &Services, key: &PullKey) -> Result<bool> {
    Ok(services.home.db.unfinished_run(key)?.is_some_and(|run| run.plan.landing.is_some()))
}

pub async fn merge(services: &Services, request: ConfirmMerge) -> Result<RunView> {
    run_view(services, merge::merge(services, request).await?)
}

pub async fn mark_ready(services: &Services, request: MarkReady) -> Result<RunView> {
    run_view(services, merge::mark_ready(services, request).await?)
}

pub async fn cancel(services: &Services, request: OnPull) -> Result<()> {
    services.jobs.cancel(&request.pull);
    directing::stop_agent(services, &request.pull)
}

pub async fn abort(services: &Services, request: OnPull) -> Result<()> {
    cancel(services, OnPull { pull: request.pull.clone() }).await?;
    decide::abort(services, request).await
}

async fn plan(
    services: &Services,
    lock: &PullLock<'_>,
    selector: &Selector,
    refresh: Refresh,
) -> Result<(Round, Log)> {
    let (log, offline) = begin_preview(services, lock, refresh).await?;
    if lock.key().is_local() {
        retarget_notes(services, &services.boards.load(lock.key())?.pull).await?;
    }
    let effort = PlanOptions {
        fetch: refresh != Refresh::No && offline.is_none(),
        retry: refresh == Refresh::Retry,
        is_confirmed: false,
    };
    Ok((Round { offline, ..plan_round(services, lock, selector, effort, &log).await? }, log))
}

/// Runs `work` under the pull request's lock, and once more if it met a rename of the repository.
async fn with_lock<T>(
    services: &Services,
    selector: &Selector,
    activity: Activity,
    work: impl AsyncFn(&PullLock<'_>, &Selector) -> Result<T>,
) -> Result<T> {
    let attempt = async || {
        let selector = services.boards.current_selector(selector)?;
        work(&services.jobs.lock_pull(&selector.pull, activity).await?, &selector).await
    };
    services.boards.across_renames(&services.boards.current_key(&selector.pull)?, attempt).await
}
