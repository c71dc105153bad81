//! Carries the person's stacked pull requests along with a round, from the bottom up.
//!
//! Their new commits take their time from the commit that they move onto. So the same round always gives the same
//! hashes, and nothing has to be stored between the preview and its confirmation.

use std::collections::{BTreeSet, VecDeque};

use crate::git::objects::{Objects, Rebase, commit_id, tree_id};
use crate::log::Log;
use crate::model::{
    CommitId, PlannedCommit, Problem, ProblemCode, Pull, PullState, Push, Restack, Result, and_list,
};
use crate::round::Round;
use crate::rules::chain::{self, UPDATE_IT};
use crate::rules::update::Shape;
use crate::services::Services;
use crate::trace::OrLog;

/// A pull request that the Plan pushes to.
struct Layer {
    pull: Pull,
    /// Its own commits before the push.
    commits: Vec<CommitId>,
    tip: CommitId,
    is_rewrite: bool,
}

/// With `fetch`, each stacked pull request is read from the remote first.
pub async fn add_restacks(services: &Services, round: &mut Round, fetch: bool, log: &Log) -> Result<()> {
    let Some((commits, tip)) = round.commits.as_ref().and_then(|it| Some((it, it.built.tip()?.clone())))
    else {
        return Ok(());
    };
    let (pull, is_rewrite) = (Pull::clone(&round.board.pull), commits.built.is_rewrite);
    let mut seen = BTreeSet::from([pull.key.number]);
    let mut layers =
        VecDeque::from([Layer { pull, commits: commits.branch.commits.clone(), tip, is_rewrite }]);
    while let Some(mut parent) = layers.pop_front() {
        // Only the merge state tells of a long-lived branch, and a new head has none until it is read.
        if parent.pull.merge_state.is_none()
            && (parent.is_rewrite || !services.boards.children(&parent.pull)?.is_empty())
            && let Some(read) = services.boards.refresh_merge_state(parent.pull.clone()).await.or_log()
        {
            parent.pull = read;
        }
        if parent.is_rewrite
            && let Err(problem) = look_up(services, &parent.pull, &mut round.warnings).await
        {
            round.warnings.push(format!("Pull requests based on this one could not be looked up. {problem}"));
        }
        for mut child in services.boards.children(&parent.pull)? {
            if !seen.insert(child.key.number) {
                continue;
            }
            if fetch {
                // The parent waits for this read, since an outdated record of the child could cost it a commit later.
                match services.boards.refresh_child(&child.key).await {
                    Err(problem) if problem.code == ProblemCode::NotFound => continue,
                    read => child = read?,
                }
            }
            if !child.is_mine() || !chain::is_chosen(&round.board.work, child.key.number, parent.is_rewrite) {
                if child.is_mine() {
                    round.planned.add_restack(&child, None);
                }
                continue;
            }
            let made = match restack(services, &parent, &child, fetch, log).await {
                Err(problem) if problem.code == ProblemCode::Cancelled => return Err(problem),
                Err(problem) => Err(problem),
                Ok(None) => continue,
                Ok(Some((restack, layer))) => {
                    layers.push_back(layer);
                    Ok(restack)
                }
            };
            round.planned.add_restack(&child, Some(made));
        }
    }
    Ok(())
}

/// Caches the person's own that no sync has seen yet, and warns of everyone else's.
async fn look_up(services: &Services, parent: &Pull, warnings: &mut Vec<String>) -> Result<()> {
    if parent.key.is_local() || !parent.can_have_children() {
        return Ok(());
    }
    let (forge, cached) =
        (services.accounts.forge(&parent.key.host).await?, services.boards.children(parent)?);
    for key in forge.pulls_onto(&parent.key.repo, &parent.head_branch).await? {
        if cached.iter().any(|child| child.key == key && child.is_mine()) {
            continue;
        }
        let child = forge.pull(&key).await?;
        if child.is_mine() {
            services.boards.refresh(&key).await?;
        } else {
            let (label, owner, branch) = (key.label(), &child.author.login, &parent.head_branch);
            warnings.push(format!(
                "{label} is stacked on {branch} and is {owner}'s, so Redress leaves it as it is. Tell them of the force-push."
            ));
        }
    }
    Ok(())
}

/// Nothing if the child turns out not to be stacked on the parent any longer.
async fn restack(
    services: &Services,
    parent: &Layer,
    child: &Pull,
    fetch: bool,
    log: &Log,
) -> Result<Option<(Restack, Layer)>> {
    let (number, parent_branch) = (parent.pull.key.number, &parent.pull.head_branch);
    if child.state != PullState::Open || child.base_branch != *parent_branch {
        return Ok(None);
    }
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
    // Whatever stands on the parent's head is the child's own, even if the parent once had it.
    let is_below =
        |head: &&CommitId| Objects::open(repo.bare()).is_ok_and(|it| it.line(head, &branch.head).is_some());
    let recorded = board.work.built_on(child).and_then(|it| it.newest_in(&branch));
    let old_base = parent.commits.last().filter(is_below).or(recorded);
    let old_base =
        old_base.ok_or_else(|| held(format!("It is not built on a known commit of #{number}.")))?;
    let me = services.clones.identity(child, &repo).await?;
    let objects = Objects::open(repo.bare())?;
    let line = objects.line(old_base, &branch.head);
    let authors = line.map(|line| line.into_iter().map(|(_, author)| author).collect());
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
    let restack =
        Restack { number: child.key.number, parent: number, parent_branch, onto: onto.clone(), push };
    Ok(Some((restack, Layer { pull: child.clone(), commits, tip, is_rewrite: true })))
}
