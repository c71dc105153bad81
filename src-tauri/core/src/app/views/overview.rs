//! Where a pull request stands. The view is made from what is on this machine; only `read_overview` asks the forge.

use crate::board::Board;
use crate::git::Repo;
use crate::git::objects::{Objects, commit_id, subject};
use crate::log::Log;
use crate::model::{Branch, Check, CommitRole, LatestReview, Problem, Result};
use crate::rules::review_round;
use crate::services::Services;
use crate::services::jobs::background::Trigger;
use crate::wire::{CiCheck, CommitLine, CommitStack, ItemProgress, OnPull, OverviewView, ReadOverview, View};

pub async fn overview(services: &Services, request: OnPull) -> Result<OverviewView> {
    let board = services.boards.load(&request.pull)?;
    let (pull, kept) = (&board.pull, services.boards.kept_status(board.key())?);
    let synced_at = services.home.db.synced_at(&pull.key.host)?;
    let reviews = match kept.as_ref().filter(|kept| Some(kept.read_at) >= synced_at) {
        Some(kept) => kept.status.reviews.clone(),
        None => LatestReview::of(pull),
    };
    let mut view = OverviewView {
        head: pull.head.clone(),
        head_branch: pull.head_branch.clone(),
        base_branch: pull.base_branch.clone(),
        auto_merge: pull.auto_merge,
        has_update: board.update().is_some(),
        ci: pull.checks.state(),
        checks: check_rows(&board),
        checks_problem: pull.checks.unavailable.clone(),
        read_at: kept.as_ref().map(|kept| kept.read_at),
        status: kept.map(|kept| kept.status),
        reviews,
        round: review_round::round(pull),
        progress: progress(&board),
        stacks: None,
        are_commits_old: false,
        prepared: Vec::new(),
    };
    let Some((repo, branch)) = services.clones.last_branch(&board).await else { return Ok(view) };
    let mut stacks = stacks(&repo, &branch)?;
    let built = services.boards.settled_build(&board).filter(|built| built.head == branch.head);
    let history = repo.history()?;
    for commit in
        built.and_then(|built| history.with_long_diffs(built)).into_iter().flat_map(|built| built.commits)
    {
        let is_target = |line: &CommitLine| Some(&line.id) == commit.target.as_ref();
        let home = stacks.iter_mut().find(|it| is_target(&it.commit) || it.fixups.iter().any(is_target));
        match (commit.role, home) {
            (CommitRole::Replayed, _) => {}
            (CommitRole::Ordinary | CommitRole::Merge, _) | (_, None) => view.prepared.push(commit),
            (CommitRole::Fixup | CommitRole::Amend | CommitRole::Folded, Some(home)) => {
                home.prepared.push(commit)
            }
        }
    }
    (view.stacks, view.are_commits_old) = (Some(stacks), branch.forge_head != pull.head);
    Ok(view)
}

/// Answers with what could not be read, since the rest still serves.
pub async fn read_overview(services: &Services, request: ReadOverview) -> Result<Vec<Problem>> {
    let board = services.boards.load(&request.pull)?;
    let status = services.boards.read_status(&board, request.again).await;
    services.jobs.pull_changed(board.key());
    let branch = services.clones.branch(&board, &Log::silent()).await;
    if branch.is_ok() {
        services.jobs.emit(Trigger::OverviewRead(board.key().clone()));
    }
    // One cause, such as being offline, fails both.
    let mut problems: Vec<Problem> = status.err().into_iter().chain(branch.err()).collect();
    problems.dedup_by_key(|problem| problem.code);
    Ok(problems)
}

fn check_rows(board: &Board) -> Vec<CiCheck> {
    let checks = &board.pull.checks;
    let item_of = |check: &Check| {
        let mut failures = board.items.iter().filter_map(|item| Some(&item.check.as_ref()?.failed));
        let own = failures.find(|it| it.jobs().chain(&it.followers).any(|job| job.id == check.id));
        own.map(|it| it.id.clone())
    };
    let row = |check: &Check| {
        let has_twin = checks.list.iter().any(|other| other.is_like(check) && other.event != check.event);
        let event = check.event.as_ref().filter(|_| has_twin).map(|event| format!(", on {event}"));
        let source = check.workflow.clone().or_else(|| check.app.clone());
        CiCheck {
            name: check.name.clone(),
            source: source.map(|source| source + &event.unwrap_or_default()),
            state: check.state,
            is_required: check.is_required,
            item: item_of(check),
            url: check.url.clone(),
        }
    };
    checks.list.iter().map(row).collect()
}

/// Duplicates count once, as they do in the queue.
fn progress(board: &Board) -> ItemProgress {
    let count =
        |view| board.items.iter().filter(|item| item.view == view && item.lead.is_none()).count() as u32;
    ItemProgress {
        waiting: count(View::Waiting),
        decided: count(View::Decided),
        deferred: count(View::Deferred),
        replied: count(View::Replied),
        done: count(View::Done),
        set_aside: count(View::SetAside),
    }
}

fn stacks(repo: &Repo, branch: &Branch) -> Result<Vec<CommitStack>> {
    if branch.commits.is_empty() {
        return Ok(Vec::new());
    }
    let series = Objects::open(repo.bare())?.series(branch)?;
    let mut stacks = std::collections::BTreeMap::<usize, CommitStack>::new();
    for (node, root) in series.pushed().iter().zip(series.roots()) {
        let commit = CommitLine { id: commit_id(node.id), subject: subject(&node.message) };
        match stacks.get_mut(&root) {
            Some(stack) => stack.fixups.push(commit),
            None => {
                drop(stacks.insert(root, CommitStack { commit, fixups: Vec::new(), prepared: Vec::new() }))
            }
        }
    }
    Ok(stacks.into_values().collect())
}
