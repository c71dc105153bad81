//! A branch's stacks with their states, read afresh from its repository, and approving them.

use std::collections::HashSet;
use std::path::Path;

use crate::git::Range;
use crate::model::{
    Analysis, Attempt, CommitId, Finding, ItemId, LocalBranch, Outcome, Problem, ProblemCode, Pull, PullKey,
    Result, Scope, Source, Stack, StackState,
};
use crate::services::Services;
use crate::services::accounts::local::short_ref;
use crate::wire::{Next, NextStack, StackRange};
use crate::workflows::stacks::branches::{Opened, branch_in, new_attempt, opened};
use crate::workflows::stacks::{self, Reviews};

pub struct BranchStatus {
    pub opened: Opened,
    pub head: CommitId,
    pub range: Range,
    /// Oldest first.
    pub stacks: Vec<Stack>,
    /// Why the commits are not there as stacks.
    pub problem: Option<Problem>,
    /// The notes on stacks that were imported, and are neither declined nor published.
    pub imported: Vec<Finding>,
    settled: HashSet<ItemId>,
}

impl BranchStatus {
    pub fn key(&self) -> &PullKey {
        &self.opened.key
    }

    pub fn branch(&self) -> &LocalBranch {
        &self.opened.branch
    }

    /// `origin/main`, or a short hash.
    pub fn base_name(&self) -> &str {
        short_ref(&self.range.target)
    }

    pub fn successor(&self, seen: &Stack) -> Option<&Stack> {
        stacks::successor(seen, &self.stacks)
    }

    pub fn reviews(&self) -> Reviews<'_> {
        Reviews { attempts: &self.branch().attempts, settled: &self.settled }
    }

    pub fn require_stacks(self) -> Result<Self> {
        self.problem.clone().map_or(Ok(self), Err)
    }

    /// The whole stacks between two revisions, if nothing stands in the way of approving them.
    pub async fn approvable(&self, start: &str, end: &str) -> Result<&[Stack]> {
        let chosen = self.stacks_named(start, end).await?;
        self.reviews().check_approvable(&self.stacks)?;
        Ok(chosen)
    }

    /// The whole stacks between two revisions, both included.
    pub async fn stacks_named(&self, start: &str, end: &str) -> Result<&[Stack]> {
        let commit = async |revision: &str| {
            self.opened.repo.commit(revision.trim()).await?.ok_or_else(|| {
                let next_step = "Give the first and the last commit as two arguments, not as A..B.";
                Problem::new(ProblemCode::NotFound, format!("{revision:?} is not a commit."), next_step)
            })
        };
        stacks::whole(&self.stacks, &commit(start).await?, &commit(end).await?)
    }

    pub fn stack(&self, commit: &CommitId) -> Result<&Stack> {
        self.problem.clone().map_or(Ok(()), Err)?;
        Ok(&self.stacks[stacks::position(&self.stacks, commit)?])
    }
}

/// The branch that is checked out in `dir`. Nothing is stored, not even `base`.
pub async fn status_in(services: &Services, dir: &Path, base: Option<&str>) -> Result<BranchStatus> {
    read_stacks(services, branch_in(services, dir, base).await?).await
}

/// Only a person may ask for this.
pub async fn approve_stacks(services: &Services, request: StackRange) -> Result<()> {
    let status = status_of(services, &request.pull).await?.require_stacks()?;
    let chosen = status.approvable(request.start.as_str(), request.end.as_str()).await?;
    let waiting = chosen.iter().filter(|stack| status.reviews().state(stack) != StackState::Approved);
    let approved = waiting.map(|stack| Attempt {
        status: StackState::Approved,
        ..new_attempt(status.key(), Scope::Stack(stack.clone()), Vec::new(), services.home.now())
    });
    services.boards.change_branch(status.key(), |branch, _| {
        Reviews { attempts: &branch.attempts, settled: &status.settled }.check_approvable(&status.stacks)?;
        branch.attempts.extend(approved);
        Ok(())
    })
}

pub async fn withdraw_approval(services: &Services, request: StackRange) -> Result<()> {
    let status = status_of(services, &request.pull).await?.require_stacks()?;
    let chosen = stacks::whole(&status.stacks, &request.start, &request.end)?;
    services.boards.change_branch(status.key(), |branch, _| {
        for stack in chosen {
            // An approval holds no note, so removing it loses nothing. An earlier one may stand behind it.
            while let Some(id) = (Reviews { attempts: &branch.attempts, settled: &status.settled })
                .standing(stack)
                .filter(|attempt| attempt.status == StackState::Approved)
                .map(|attempt| attempt.id.clone())
            {
                branch.attempts.retain(|attempt| attempt.id != id);
            }
        }
        Ok(())
    })
}

/// The next stack within the bounds that waits for the person, starting again from the first.
pub async fn next_stack(services: &Services, request: NextStack) -> Result<Next> {
    let status = status_of(services, &request.pull).await?.require_stacks()?;
    let bounded = stacks::between(&status.stacks, request.start.as_ref(), request.end.as_ref())?;
    let after = request.after.and_then(|commit| stacks::position(bounded, &commit).ok());
    let (passed, ahead) = bounded.split_at(after.map_or(0, |index| index + 1));
    let mut next = Next::RangeComplete;
    for stack in ahead.iter().chain(passed) {
        match status.reviews().state(stack) {
            StackState::Approved => {}
            StackState::Feedback => next = Next::Feedback,
            StackState::NeedsReview | StackState::Reviewing | StackState::Incomplete => {
                return Ok(Next::Stack { id: stack.original().clone() });
            }
        }
    }
    Ok(next)
}

pub async fn status_of(services: &Services, key: &PullKey) -> Result<BranchStatus> {
    read_stacks(services, opened(services, key).await?).await
}

async fn read_stacks(services: &Services, opened: Opened) -> Result<BranchStatus> {
    let Opened { key, repo, branch } = &opened;
    let head = repo.head(&branch.name).await?.ok_or_else(|| {
        let cause = format!("The branch {} is no longer in {}.", branch.name, repo.dir.display());
        Problem::new(ProblemCode::NotFound, cause, "Restore it, or close it here.")
    })?;
    let (range, found) = match repo.range(&branch.name, &head, branch.base.as_deref()).await {
        Ok(range) => {
            let found = stacks::read(repo, &range.commits).await;
            (range, found)
        }
        Err(problem) => (Range::default(), Err(problem)),
    };
    let is_settled = |analysis: &Analysis| match analysis.decided.as_ref().map(|it| it.outcome) {
        Some(Outcome::Decline | Outcome::Answer | Outcome::Done) => true,
        Some(Outcome::Implement) => analysis.executed_at.is_some(),
        Some(Outcome::Ask | Outcome::Defer | Outcome::Rerun) | None => false,
    };
    let files = services.home.analyses()?.read_all(key)?.into_values();
    let settled: HashSet<ItemId> =
        files.filter(|file| file.content.as_ref().is_ok_and(is_settled)).map(|it| it.id).collect();
    let mut imported = services.home.db.work(key)?.findings;
    imported.retain(|it| it.origin() == Source::Imported && it.target.is_some() && !settled.contains(&it.id));
    let problem = found.as_ref().err().cloned();
    Ok(BranchStatus { head, range, stacks: found.unwrap_or_default(), problem, imported, settled, opened })
}

/// Reads the branch from its repository again.
pub async fn refresh(services: &Services, key: &PullKey) -> Result<Pull> {
    let pull = services.boards.refresh(key).await?;
    retarget_notes(services, &pull).await.map(|()| pull)
}

/// Aims each note at its stack again, after the branch was rewritten.
pub async fn retarget_notes(services: &Services, pull: &Pull) -> Result<()> {
    let is_stale = |target: &Option<CommitId>| target.as_ref().is_some_and(|it| !pull.commits.contains(it));
    let needs_it = pull.key.is_local() && !pull.commits.is_empty();
    if !needs_it || !services.home.db.work(&pull.key)?.findings.iter().any(|it| is_stale(&it.target)) {
        return Ok(());
    }
    let status = status_of(services, &pull.key).await?;
    services.home.db.update_work(&pull.key, |work| {
        for attempt in &status.branch().attempts {
            let Some(stack) = attempt.stack().and_then(|seen| stacks::successor(seen, &status.stacks)) else {
                continue;
            };
            let ids = attempt.item_ids();
            for finding in work.findings.iter_mut().filter(|it| ids.contains(&it.id)) {
                finding.target = Some(stack.original().clone());
            }
        }
    })
}
