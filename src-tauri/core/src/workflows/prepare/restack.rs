//! Carries the person's stacked pull requests along with a round, from the bottom up.
//!
//! Their new commits take their time from the commit that they move onto. So the same round always gives the same
//! hashes, and nothing has to be stored between the preview and its confirmation.

use std::collections::{BTreeSet, VecDeque};

use super::checks::{Checks, step_state};
use super::preview::PlanOptions;
use super::{Request, Stop};
use crate::board::Board;
use crate::git::Repo;
use crate::git::objects::{Objects, Rebase, commit_id, tree_id};
use crate::log::Log;
use crate::model::{
    Branch, CheckResult, CommitId, Held, HeldReason, Identity, Phase, PlannedCommit, Problem, ProblemCode,
    Pull, PullState, Push, Restack, Result, and_list,
};
use crate::round::{Restacking, Round};
use crate::rules::chain::{self, UPDATE_IT};
use crate::rules::update::Shape;
use crate::services::Services;
use crate::services::clones::base::BaseAge;
use crate::trace::OrLog;

/// A pull request that the Plan pushes to.
struct Layer {
    pull: Pull,
    /// Its own commits before the push.
    commits: Vec<CommitId>,
    tip: CommitId,
    is_rewrite: bool,
}

/// A stacked pull request with its commits on the parent's new head.
struct MovedChild {
    board: Board,
    repo: Repo,
    /// As it is before the push.
    branch: Branch,
    me: Identity,
    restack: Restack,
    layer: Layer,
}

/// With `options.fetch`, each stacked pull request is read from the remote first.
pub async fn add_restacks(
    services: &Services,
    round: &mut Round,
    options: PlanOptions,
    log: &Log,
) -> Result<()> {
    let Some((commits, tip)) = round.commits.as_ref().and_then(|it| Some((it, it.built.tip()?.clone())))
    else {
        return Ok(());
    };
    let (pull, is_rewrite) = (Pull::clone(&round.board.pull), commits.built.is_rewrite);
    let mut seen = BTreeSet::from([pull.key.number]);
    let mut layers =
        VecDeque::from([Layer { pull, commits: commits.branch.commits.clone(), tip, is_rewrite }]);
    while let Some(parent) = layers.pop_front() {
        for child in children(services, &parent, options.fetch, &mut round.warnings).await? {
            if !seen.insert(child.key.number) {
                continue;
            }
            if !child.is_mine() {
                round.warnings.extend(parent.is_rewrite.then(|| left_to_its_owner(&child)));
                continue;
            }
            if !chain::is_chosen(&round.board.work, child.key.number, parent.is_rewrite) {
                round.planned.add_restack(&child, Restacking::Unchosen);
                continue;
            }
            let (checked, digest) = match restack(services, &parent, &child, options.fetch, log).await {
                Ok(moved) => {
                    let digest = moved.restack.push.commits.last().map(|commit| commit.tree.to_string());
                    let anyway = round.board.work.restack_anyway.get(&child.key.number) == digest.as_ref();
                    let checked =
                        Box::pin(check(services, &round.board, &moved, (anyway, options.retry), log));
                    (checked.await.map(|check| (moved, check)), digest)
                }
                Err(problem) => (Err(problem.into()), None),
            };
            let mut restacking = match checked {
                Ok((moved, check)) => {
                    layers.push_back(moved.layer);
                    Restacking::Made(Restack { check, ..moved.restack })
                }
                Err(Stop::Round(problem)) if problem.code == ProblemCode::Cancelled => return Err(problem),
                Err(Stop::Round(problem)) => {
                    Restacking::Held { held: Held::new(HeldReason::Blocked, problem), digest }
                }
                Err(Stop::Fix(held)) => Restacking::Held { held, digest },
            };
            if let Restacking::Held { held, .. } = &mut restacking {
                let above = Box::pin(stacked_on(services, &child)).await?;
                held.problem.cause = chain::with_those_above(&held.problem.cause, &above);
            }
            round.planned.add_restack(&child, restacking);
        }
    }
    Ok(())
}

/// The numbers of all that are above it, from the bottom up. They are only named, so a failed look-up stops nothing.
async fn stacked_on(services: &Services, child: &Pull) -> Result<Vec<u64>> {
    let (mut above, mut queue) = (Vec::new(), VecDeque::from([child.clone()]));
    while let Some(pull) = queue.pop_front() {
        let mut found = services.boards.children(&pull)?;
        if pull.can_have_children() {
            let unsynced = unsynced_children(services, &pull, &found).await.or_log();
            found.extend(unsynced.into_iter().flatten());
        }
        found.retain(|it| it.key != child.key && !above.contains(&it.key.number));
        above.extend(found.iter().map(|it| it.key.number));
        queue.extend(found);
    }
    Ok(above)
}

/// Those that are open on the parent's branch, oldest first. Each is read once at most.
async fn children(
    services: &Services,
    parent: &Layer,
    fetch: bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<Pull>> {
    let (boards, mut pull) = (&services.boards, parent.pull.clone());
    let cached = boards.children(&pull)?;
    // Only the merge state tells of a long-lived branch, and a new head has none until it is read.
    if pull.merge_state.is_none() && (parent.is_rewrite || !cached.is_empty()) {
        pull = boards.refresh_merge_state(pull.clone()).await.or_log().unwrap_or(pull);
    }
    if pull.key.is_local() || !pull.can_have_children() {
        return Ok(Vec::new());
    }
    let mut children = Vec::new();
    if parent.is_rewrite {
        match unsynced_children(services, &pull, &cached).await {
            Ok(found) => children = found,
            Err(problem) => {
                warnings.push(format!("Pull requests based on this one could not be looked up. {problem}"));
            }
        }
    }
    // The parent waits for these reads, since an outdated record of a child could cost it a commit later.
    for child in children.iter_mut().filter(|child| child.is_mine()) {
        *child = boards.note_child(child.clone()).await?;
    }
    for child in cached {
        if !fetch {
            children.push(child);
            continue;
        }
        match async { boards.note_child(boards.read(&child.key).await?).await }.await {
            Err(problem) if problem.code == ProblemCode::NotFound => {}
            read => children.push(read?),
        }
    }
    children.retain(|child| child.state == PullState::Open && child.base_branch == pull.head_branch);
    children.sort_by_key(|child| child.key.number);
    Ok(children)
}

async fn unsynced_children(services: &Services, parent: &Pull, cached: &[Pull]) -> Result<Vec<Pull>> {
    let (forge, mut found) = (services.accounts.forge(&parent.key.host).await?, Vec::new());
    for key in forge.pulls_onto(&parent.key.repo, &parent.head_branch).await? {
        if cached.iter().all(|child| child.key != key) {
            found.push(forge.pull(&key).await?);
        }
    }
    Ok(found)
}

fn left_to_its_owner(child: &Pull) -> String {
    let (label, owner, branch) = (child.key.label(), &child.author.login, &child.base_branch);
    format!(
        "{label} is stacked on {branch} and is {owner}'s, so Redress leaves it as it is. Tell them of the force-push."
    )
}

async fn restack(
    services: &Services,
    parent: &Layer,
    child: &Pull,
    fetch: bool,
    log: &Log,
) -> Result<MovedChild> {
    let (number, parent_branch) = (parent.pull.key.number, &parent.pull.head_branch);
    child.refuses_push().map_or(Ok(()), Err)?;
    let mut board = services.boards.load(&child.key)?;
    if board.run.is_some() {
        return Err(Problem::blocked(
            "What you confirmed for it last has not finished.",
            "Resume that first.",
        ));
    }
    board.work.note_parent(number, parent_branch, parent.commits.clone());
    let (repo, branch) = match fetch {
        true => services.clones.fresh_branch(&board, log).await?,
        false => services.clones.branch(&board, log).await?,
    };
    let held = |cause: String| Problem::blocked(cause, UPDATE_IT);
    let objects = Objects::open(repo.bare())?;
    // Whatever stands on the parent's head is the child's own, even if the parent once had it.
    let is_below = |head: &&CommitId| objects.line(head, &branch.head).is_some();
    let recorded = board.work.built_on(child).and_then(|it| it.newest_in(&branch));
    let old_base = parent.commits.last().filter(is_below).or(recorded);
    let old_base =
        old_base.ok_or_else(|| held(format!("It is not built on a known commit of #{number}.")))?;
    // The parent was rewritten before this round, and only an update can ask about what it gave up then.
    if !parent.commits.contains(old_base) {
        let age = if fetch { BaseAge::Fresh } else { BaseAge::Known };
        let base = Box::pin(services.clones.base(&board, (&repo, &branch), age, log)).await?;
        base.what_was_removed().map_or(Ok(()), |cause| Err(held(cause)))?;
    }
    let me = services.clones.identity(child, &repo).await?;
    let authors = objects.authors(old_base, &branch.head);
    chain::check_restackable(&Shape { pull: child, me: &me, authors })?;

    let stuck = |reason: String| held(format!("It cannot be moved, because {reason}."));
    let (onto, tip) = (&parent.tip, &branch.head);
    let theirs = objects.tree_of(onto)?;
    let merged =
        objects.merge_trees(objects.tree_of(old_base)?, objects.tree_of(tip)?, theirs)?.map_err(stuck)?;
    if !merged.conflicts.is_empty() {
        let paths = Vec::from_iter(merged.conflicts.iter().map(|conflict| conflict.path.clone()));
        let cause = format!("It conflicts with the new {parent_branch} in {}.", and_list(&paths));
        return Err(Problem::blocked(cause, "Once this one is published, the conflict waits in its queue."));
    }
    // GitHub closes a pull request whose head is on its base.
    if merged.tree == theirs {
        let cause = format!("It would no longer differ from {parent_branch}.");
        return Err(Problem::blocked(cause, "Close it if nothing is left of it."));
    }
    let rebase = Rebase { tip, old_base, onto, resolutions: &[] };
    let moved = objects.rebase(rebase, &me, objects.committed_at(onto)?)?.map_err(stuck)?;
    let mut push = Push { branch: child.head_branch.clone(), head: tip.clone(), ..Push::default() };
    for (old, new) in moved.iter().filter_map(|it| Some((&it.old, it.new.as_ref()?))) {
        push.replaces.insert(commit_id(old.id), commit_id(new.id));
        let (id, tree, message) = (commit_id(new.id), tree_id(new.tree), new.message.clone());
        push.commits.push(PlannedCommit { id, tree, message });
    }
    let tip = push.tip().cloned().ok_or_else(|| held("It has no commits of its own.".to_owned()))?;
    let _lock = services.clones.lock_fetch(&child.key, log).await?;
    repo.keep(&format!("restack-{}", child.key.number), &tip).await?;

    let commits = moved.iter().map(|it| commit_id(it.old.id)).collect();
    let parent_branch = parent_branch.clone();
    let restack = Restack {
        number: child.key.number,
        parent: number,
        parent_branch,
        onto: onto.clone(),
        push,
        check: None,
    };
    let layer = Layer { pull: child.clone(), commits, tip, is_rewrite: true };
    Ok(MovedChild { board, repo, branch, me, restack, layer })
}

/// Runs the check on the child's new head. `root` is the pull request whose round this is.
async fn check(
    services: &Services,
    root: &Board,
    MovedChild { board, repo, branch, me, layer, .. }: &MovedChild,
    (anyway, retry): (bool, bool),
    log: &Log,
) -> Result<Option<CheckResult>, Stop> {
    let objects = Objects::open(repo.bare())?;
    let (before, after) = (objects.node(&branch.head)?, objects.node(&layer.tip)?);
    let request = Request {
        repo,
        db: &services.home.db,
        branch,
        settings: &board.settings,
        identity: me,
        wanted: &[],
        fold: false,
        gets_merge: false,
        retry,
        is_offline: false,
        log,
    };
    let mut checks = Checks::new(request)?;
    // A fold below leaves the files as they are, and someone else's code does not run unasked.
    if !checks.is_set() || before.tree == after.tree || !(root.pull.is_mine() || root.settings.trust_code) {
        return Ok(None);
    }
    let title = format!("Check #{} on the new {}", board.key().number, board.pull.base_branch);
    if checks.has_judged((&before, &after)) {
        let step = Log::silent().begin(Phase::Prepare, title, None);
        return checks.judge((&before, &after), "restack", anyway, &step).await;
    }
    let _lock = services.clones.lock_tree(board.key(), log).await?;
    let is_offline = !services.clones.fetch_tracking(&board.pull, repo, branch, log).await?;
    let step = log.begin(Phase::Prepare, title, None);
    let mut checks = Checks::new(Request { is_offline, ..request })?;
    let judged = checks.judge((&before, &after), "restack", anyway, &step).await;
    step.end_as(step_state(*judged.as_ref().unwrap_or(&Some(CheckResult::Failed))));
    judged
}
