//! The preview: exactly what would go out, and what the person should know first.

use crate::board::{Board, Item, Selector, agent_round_view};
use crate::log::Log;
use crate::model::{
    Branch, CommitRole, FixOutcome, Outcome, Problem, ProblemCode, PullState, Result, UpdateMethod, count,
};
use crate::round::{
    BuildRequest, Commits, Round, SUPPRESSIONS, counts, fingerprint, needs_branch, reviewers,
};
use crate::services::Services;
use crate::services::clones::base::BaseAge;
use crate::services::jobs::{PullLock, has_publish_step};
use crate::trace::OrLog;
use crate::wire::{Refresh, RoundView};
use crate::workflows::prepare::build::build_round;
use crate::workflows::prepare::restack::add_restacks;

/// Starts the preview's log and reads the pull request again. The problem says why the cache has to do instead.
pub async fn begin_preview(
    services: &Services,
    lock: &PullLock<'_>,
    refresh: Refresh,
) -> Result<(Log, Option<Problem>)> {
    let key = lock.key();
    // The steps of the background preparation stay, because they are how the commits came about.
    let earlier = services.jobs.steps(key);
    let has_publish_step = refresh == Refresh::Retry || has_publish_step(&earlier);
    let log = services.jobs.start_log(key, if has_publish_step { Vec::new() } else { earlier });
    if refresh == Refresh::No {
        return Ok((log, None));
    }
    match services.boards.refresh(key).await {
        Err(problem) if is_transient(&problem) && services.boards.is_synced(key)? => Ok((log, Some(problem))),
        result => {
            result?;
            services.boards.sync_built_on(key).await.or_log();
            // Whether a run has ended, or has been re-run by somebody else, decides what is sent.
            let board = services.boards.load(key)?;
            if board.items.iter().any(|item| item.in_round && item.outcome() == Some(Outcome::Rerun)) {
                services.boards.refresh_checks(key).await.or_log();
            }
            Ok((log, None))
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct PlanOptions {
    /// Reads the branch from the remote first.
    pub fetch: bool,
    /// Runs failed checks and hooks again.
    pub retry: bool,
    /// The round is planned to be compared with its preview, so its update stays on the base that was shown.
    pub is_confirmed: bool,
}

pub async fn plan_round(
    services: &Services,
    lock: &PullLock<'_>,
    selector: &Selector,
    options: PlanOptions,
    log: &Log,
) -> Result<Round> {
    let mut round = Box::pin(plan_once(services, lock, selector, options, log)).await?;
    // Building an update can find other conflicts than the board knew of, which changes what is decided.
    let (now, before) = (services.home.db.work(lock.key())?, &round.board.work);
    if round.board.update().is_some() && (&now.conflicts, &now.update) != (&before.conflicts, &before.update)
    {
        round = Box::pin(plan_once(services, lock, selector, PlanOptions::default(), log)).await?;
    }
    Box::pin(add_restacks(services, &mut round, options, log)).await?;
    Ok(round)
}

async fn plan_once(
    services: &Services,
    lock: &PullLock<'_>,
    selector: &Selector,
    options: PlanOptions,
    log: &Log,
) -> Result<Round> {
    let mut board = services.boards.load_selected(selector)?;
    Box::pin(super::moving::check_fixes_below(services, &mut board, options.fetch, log)).await?;
    let is_wanted = |item: &&Item| item.in_round && selector.holds(&board, item);
    let items: Vec<&Item> = board.items.iter().filter(is_wanted).collect();
    let fixes = board.fix_queue().into_iter().filter(is_wanted).collect();
    let request =
        BuildRequest { board: &board, items: fixes, is_whole: selector.part.is_none(), retry: options.retry };

    let commits = match request.needs_commits() || items.iter().any(|item| needs_branch(&board, item)) {
        true => Some(fetch_and_build(services, lock, request, options, log).await),
        false => None,
    };
    if let Some(Err(problem)) = &commits
        && problem.code == ProblemCode::Cancelled
    {
        return Err(problem.clone());
    }

    let known = services.accounts.known_tokens().await?;
    Ok(Round::plan(board, selector, commits, &known))
}

async fn fetch_and_build(
    services: &Services,
    lock: &PullLock<'_>,
    request: BuildRequest<'_>,
    PlanOptions { mut fetch, is_confirmed, .. }: PlanOptions,
    log: &Log,
) -> Result<Commits> {
    let pull = &request.board.pull;
    let has_update = request.is_whole && request.board.update().is_some();
    let explain = |problem: Problem| match problem.code {
        ProblemCode::NotFound => request.board.closed().unwrap_or(problem),
        _ => problem,
    };
    if fetch && has_update && !is_confirmed {
        fetch = !services.clones.are_branch_and_base_current(request.board, log).await.map_err(explain)?;
    }
    let fetched = match fetch {
        true => services.clones.fresh_branch(request.board, log).await,
        false => services.clones.branch(request.board, log).await,
    };
    let (repo, branch) = fetched.map_err(explain)?;
    if fetch && has_update {
        let age = if is_confirmed { BaseAge::Shown } else { BaseAge::Fresh };
        services.clones.base(request.board, (&repo, &branch), age, log).await?;
    }
    let commits = build_round(services, lock, request, repo, branch, log).await?;
    pull.refuses_push().filter(|_| !commits.built.commits.is_empty()).map_or(Ok(commits), Err)
}

/// `known` is the branch of a round with no fixes, which then still shows whether it could be folded.
pub async fn round_view(services: &Services, round: Round, known: Option<Branch>) -> Result<RoundView> {
    let Round { board, commits, planned, mut warnings, overtaken, offline } = round;
    let offline = offline.map(|problem| format!("This preview comes from the last sync. {problem}"));
    warnings.extend(offline.clone());
    let pull = &board.pull;
    services.jobs.set_problem(board.key(), None);
    let branch = commits.as_ref().map(|it| &it.branch).or(known.as_ref());
    let targets = match branch {
        Some(branch) => services.clones.repo(&board).await?.history()?.commits(branch),
        None => Vec::new(),
    };
    let head = branch.map_or(&pull.head, |branch| &branch.head).clone();
    let built = commits.as_ref().map(|commits| commits.built.clone()).unwrap_or_default();
    let adds_fixups = built.commits.iter().any(|it| matches!(it.role, CommitRole::Fixup | CommitRole::Amend));
    let has_fixups = adds_fixups || targets.iter().any(|commit| commit.is_fixup);

    warnings.extend(super::accepting::flag_warnings(&board, &planned.entries));
    warnings.extend(built.notes.iter().cloned());
    if let Some(FixOutcome::Held(held)) = built.outcomes.get(&SUPPRESSIONS.into()) {
        warnings.push(format!("The new suppression rules are left out. {}", held.problem));
    }
    let is_folded = board.work.fold && built.is_rewrite && !adds_fixups;
    warnings.extend(built.fold_problem.as_ref().map(Problem::to_string));
    let can_fold =
        has_fixups && pull.state == PullState::Open && !targets.iter().any(|commit| commit.is_merge);
    let gets_merge = built.pushed_update().is_some_and(|update| update.method == UpdateMethod::Merge);
    if can_fold && gets_merge && !board.work.fold {
        warnings.push(
            "After this merge the branch's fixups cannot be folded. Unless you will squash, fold them in this round or update by rebase."
                .into(),
        );
    }
    if pull.auto_merge && has_fixups && !is_folded {
        warnings.push(
            "Auto-merge is on, and could land fixup! commits as they are. Fold fixups, or turn it off."
                .into(),
        );
    }
    if let Some(commits) = commits.as_ref().filter(|commits| !commits.built.commits.is_empty()) {
        warnings.extend(push_warnings(services, &board, commits).await);
        warnings.extend(super::taking::stale_fixes(services, &board, commits).await);
    }

    if let Some(login) = services.accounts.login_in_use(&pull.key.host) {
        warnings.extend(login.forge.round_warnings(pull, &planned.plan, &built));
    }

    let mut parent_fixes = Vec::new();
    if let Some(commits) = &commits {
        parent_fixes.extend(
            super::moving::parent_fixes(services, &board, &commits.fixes)
                .await
                .or_log()
                .into_iter()
                .flatten(),
        );
    }

    // An update alone is made afresh on any head, so it has no fixes to keep or to drop.
    let is_only_update = built.update.is_some() && built.outcomes.is_empty();
    let has_commits = !built.commits.is_empty() && !is_only_update
        || built.outcomes.values().any(|it| matches!(it, FixOutcome::Held(_)));
    let shown_on = board.work.previewed_on.clone().filter(|_| has_commits);
    let keep = has_commits.then(|| shown_on.clone().unwrap_or_else(|| head.clone()));
    if keep != board.work.previewed_on {
        services.home.db.update_work(board.key(), |work| work.previewed_on = keep)?;
    }
    Ok(RoundView {
        pull: pull.key.clone(),
        title: pull.title.clone(),
        fingerprint: fingerprint(&planned.plan),
        branch: pull.head_branch.clone(),
        base_branch: board.work.live_base(pull).to_owned(),
        moved_from: shown_on.filter(|shown| shown != &head),
        head,
        commit_style: board.settings.commit_style,
        is_rewrite: built.is_rewrite,
        commits: built.commits,
        agent: agent_round_view(&board, &planned.entries),
        counts: counts(&planned.plan),
        entries: planned.entries,
        left_out: planned.left_out,
        overtaken,
        footer: planned.plan.footer,
        warnings,
        gate: board.gate.clone(),
        can_fold,
        targets,
        fold: board.work.fold,
        fold_problem: built.fold_problem,
        update: built.update,
        former_base: planned.plan.base_change.map(|change| change.from),
        restacks: planned.restacks,
        parent_fixes,
        reviewers: reviewers(&board),
        request_review: board.work.request_review,
        adds_suppressions: !board.work.suppressions.is_empty(),
        offline,
        is_unchecked: board.settings.check.is_none(),
    })
}

async fn push_warnings(services: &Services, board: &Board, commits: &Commits) -> Vec<String> {
    let pull = &board.pull;
    let mut warnings = Vec::new();
    let (Ok(remote), false) = (services.clones.remote(pull).await, pull.key.is_local()) else {
        return warnings;
    };
    match async { services.clones.repo(board).await?.unpushed(&remote, &commits.branch.head).await }.await {
        Ok(0) => {}
        Ok(unpushed) => warnings.push(format!(
            "Your clone has {} on this branch. After publishing, “Update my checkout” keeps what no fix has taken from there.",
            count(unpushed as usize, "unpushed commit")
        )),
        Err(problem) => warnings.push(format!("Your clone could not be read. {problem}")),
    }
    warnings
}

/// A failure that says nothing about the pull request, so the cache is still the best that is known.
fn is_transient(problem: &Problem) -> bool {
    matches!(problem.code, ProblemCode::Unreachable | ProblemCode::RateLimited)
}
