//! Confirming a round, and resuming a run.

use crate::board::{Board, Item};
use crate::forge::{Merging, Posting};
use crate::log::Log;
use crate::model::{BranchUpdate, Phase, Plan, Problem, ProblemCode, Pull, PullKey, Result, Run};
use crate::round::{Round, SUPPRESSIONS, fingerprint};
use crate::services::Services;
use crate::services::clones::base::BaseAge;
use crate::services::clones::{FetchLock, TreeLock};
use crate::services::jobs::PullLock;
use crate::services::jobs::background::Trigger;
use crate::trace::OrLog;
use crate::wire::Activity;
use crate::workflows::publish::{self, CrashPoint, PublishContext};

/// Starts the run's log, and reads the pull request again.
pub async fn begin(services: &Services, lock: &PullLock<'_>) -> Result<(Pull, Log)> {
    let key = lock.key();
    if services.home.db.unfinished_run(key)?.is_some() {
        return Err(Problem::blocked("An earlier run was interrupted.", "Resume it first."));
    }
    let log = services.jobs.start_log(key, services.jobs.steps(key));
    Ok((read_again(services, key, &log).await?, log))
}

/// Sends the round, which was planned again just now, only if it is what the person saw.
pub async fn send_if_confirmed(
    services: &Services,
    lock: &PullLock<'_>,
    round: Round,
    confirmed: &str,
    pull: &Pull,
    log: &Log,
) -> Result<Run> {
    if fingerprint(&round.planned.plan) != confirmed {
        let cause = "The branch, a thread or a decision has changed since the preview, so nothing was sent.";
        return Err(Problem::new(
            ProblemCode::PreviewChanged,
            cause,
            "Look at the new preview, and confirm it.",
        ));
    }
    // The run is recorded only after the wait, so that cancelling the wait leaves nothing to resume.
    let locks = lock_for(services, &round.planned.plan, pull, log).await?;
    let mut run = Run {
        title: pull.title.clone(),
        outcomes: round.first_outcomes(),
        already_fixed: round.already_fixed(),
        plan: round.planned.plan,
        started_at: services.home.now(),
        log: log.steps(),
        ..Run::default()
    };
    let restacked = run.restacking().filter_map(|key| services.home.db.pull(&key).transpose());
    for parent in restacked.chain(run.plan.push.iter().map(|_| Ok(pull.clone()))) {
        let parent = parent?;
        services
            .boards
            .note_parent(&parent, services.boards.children(&parent)?.iter().map(|it| it.key.number))?;
    }
    services.home.db.add_run(&mut run)?;
    execute(services, lock, run, &round.board, pull, locks, log).await
}

/// Publishing removes the round's patches from the stored work, so a local branch keeps a copy for undo first.
pub fn keep_for_undo(services: &Services, board: &Board, run: &Run) -> Result<()> {
    if !board.key().is_local() || run.plan.push.is_none() {
        return Ok(());
    }
    let fixes = run.plan.items.iter().filter(|item| run.is_in_push(item));
    let work = fixes.filter_map(|item| Some((item.work.clone(), board.work.items.get(&item.work)?.clone())));
    let update = BranchUpdate { run: run.id, work: work.collect() };
    // A run that failed to move the branch has nothing to undo.
    let earlier =
        board.work.branch.as_ref().map(|branch| services.boards.last_update(branch)).transpose()?.flatten();
    let earlier = earlier.map(|(update, _)| update.clone()).filter(|earlier| earlier.run != run.id);
    services.boards.change_branch(board.key(), |branch, _| {
        if !branch.updates.iter().any(|kept| kept.run == run.id) {
            branch.updates = earlier.into_iter().chain([update]).collect();
        }
        Ok(())
    })
}

pub fn is_interrupted(services: &Services, key: &PullKey) -> Result<bool> {
    Ok(services.home.db.unfinished_run(key)?.is_some())
}

pub async fn resume(services: &Services, key: &PullKey) -> Result<Run> {
    let asked_for = services.home.db.unfinished_run(key)?.map(|run| run.id);
    let lock = services.jobs.lock_pull(key, Activity::Publishing).await?;
    let Some(mut run) = services.home.db.unfinished_run(key)?.filter(|run| run.plan.landing.is_none()) else {
        // Another process held the pull request's lock, and has finished the run.
        let finished = asked_for.map(|id| services.home.db.run(id)).transpose()?.flatten();
        let nothing =
            || Problem::blocked("No run is waiting to be resumed.", "See History for how it ended.");
        return finished.ok_or_else(nothing);
    };
    let mut earlier = run.log.clone();
    earlier.iter_mut().for_each(crate::model::Step::cut_off);
    let log = services.jobs.start_log(key, earlier);
    match read_again(services, key, &log).await {
        Ok(pull) => {
            let locks = lock_for(services, &run.plan, &pull, &log).await?;
            execute(services, &lock, run, &services.boards.load(key)?, &pull, locks, &log).await
        }
        // Nothing can be settled with a pull request that is gone, and the markers guard any later run.
        Err(problem) if problem.code == ProblemCode::NotFound => {
            run.problems.push(problem);
            (run.finished_at, run.log) = (Some(services.home.now()), log.steps());
            services.home.db.put_run(&run)?;
            Ok(run)
        }
        Err(problem) => Err(problem),
    }
}

async fn read_again(services: &Services, key: &PullKey, log: &Log) -> Result<Pull> {
    let step = log.begin(Phase::Publish, "Read the pull request again", None);
    let pull = services.boards.refresh(key).await;
    step.end(pull)
}

/// The clone's locks, if carrying out the plan needs git.
async fn lock_for(
    services: &Services,
    plan: &Plan,
    pull: &Pull,
    log: &Log,
) -> Result<Option<(TreeLock, FetchLock)>> {
    let needs_git = plan.push.is_some() || plan.items.iter().any(|item| item.commit.is_some());
    if !needs_git || pull.head_repo.is_none() {
        return Ok(None);
    }
    let tree = services.clones.lock_tree(&pull.key, log).await?;
    Ok(Some((tree, services.clones.lock_fetch(&pull.key, log).await?)))
}

async fn execute(
    services: &Services,
    _: &PullLock<'_>,
    mut run: Run,
    board: &Board,
    pull: &Pull,
    locks: Option<(TreeLock, FetchLock)>,
    log: &Log,
) -> Result<Run> {
    keep_for_undo(services, board, &run)?;
    let git = match locks {
        Some(_) => Some((services.clones.repo(board).await?, services.clones.remote(pull).await?)),
        None => None,
    };
    let login = services.accounts.login_for(&pull.key).await?;
    let context = PublishContext {
        reader: &*services.accounts.reader(&pull.key).await?,
        posting: login.as_ref().map(|login| &*login.forge as &dyn Posting),
        merging: login.as_ref().map(|login| &*login.forge as &dyn Merging),
        git: git.as_ref().map(|(repo, remote)| (repo, remote)),
        db: &services.home.db,
        analyses: &services.home.analyses()?,
        log,
        is_gated: board.gate.is_some(),
        doubt: board.doubt.clone(),
        known: services.accounts.known_tokens().await?,
        crash: CrashPoint::from_environment(&services.home.environment),
        clock: &services.home.environment.clock,
    };
    publish::execute_plan(&mut run, pull, context).await?;

    if let Some((repo, _)) = &git {
        let is_out = |item: &&Item| run.outcomes.iter().any(|it| &it.id == item.id() && it.is_executed);
        let published: Vec<&Item> =
            board.items.iter().filter(|it| it.is_fix() || it.is_resolution()).filter(is_out).collect();
        services.clones.close_work_trees(board, repo, &published).await;
    }
    drop(locks);
    if run.pushed().is_some() {
        after_push(services, board, &run)?;
    }
    if run.plan.items.iter().any(|item| !item.reruns().is_empty()) {
        services.boards.expect_checks(&pull.key);
    }
    // The run stands whether or not this read works, and the next sync makes up for it.
    Box::pin(read_result(services, &run)).await.or_log();
    if run.pushed().is_some() {
        services.boards.expect_checks(&pull.key);
        services.jobs.emit(Trigger::Pushed(pull.key.clone()));
    }
    Box::pin(read_chain(services, &run)).await;
    services.boards.answer_moved_fixes(&run).await.or_log();
    Ok(run)
}

/// Reads what the run has changed, so that the board and the checks need not wait for the next poll.
async fn read_result(services: &Services, run: &Run) -> Result<()> {
    let pull = services.boards.refresh(&run.plan.pull).await?;
    // Until the forge has noticed the push, it can tell nothing about the new head.
    if run.pushed().is_some() && run.plan.push.as_ref().is_some_and(|push| push.head == pull.head) {
        return Ok(());
    }
    if run.pushed().is_some() || run.plan.items.iter().any(|item| !item.reruns().is_empty()) {
        services.boards.refresh_checks(&pull.key).await.or_log();
    }
    services.boards.refresh_merge_state(pull).await.map(drop)
}

/// Reads the pull requests that the run has moved or left behind. The next sync makes up for a failure.
async fn read_chain(services: &Services, run: &Run) {
    let boards = &services.boards;
    let left =
        run.outcomes.iter().filter_map(|outcome| outcome.id.restacked()).filter(|_| run.pushed().is_some());
    let left = Vec::from_iter(left.map(|number| run.plan.pull.with_number(number)));
    let retargeted = run.new_base().map(|_| run.plan.pull.clone());
    for key in run.restacking().chain(retargeted).chain(left.clone()) {
        let read = async { boards.refresh_merge_state(boards.refresh(&key).await?).await };
        read.await.or_log();
        services.jobs.pull_changed(&key);
    }
    run.restacked_pulls().iter().for_each(|key| boards.expect_checks(key));
    // The forge takes a while to notice a conflict.
    for key in &left {
        let found = async { boards.find_conflicts(&boards.load(key)?, BaseAge::Fresh, &Log::silent()).await };
        found.await.or_log();
    }
}

fn after_push(services: &Services, board: &Board, run: &Run) -> Result<()> {
    let mut prepared = services.home.db.prepared(board.key())?;
    let rules = SUPPRESSIONS.into();
    let built =
        prepared.built.as_ref().filter(|built| built.tip() == run.plan.push.as_ref().and_then(|it| it.tip()));
    if built.is_some_and(|built| built.commits.iter().any(|commit| commit.items.contains(&rules))) {
        services.home.db.update_work(board.key(), |work| {
            work.suppressions.retain(|it| !board.work.suppressions.contains(it))
        })?;
    }
    prepared.outdate_branch();
    services.home.db.put_prepared(board.key(), &prepared)
}
