//! Turns a round's fixes into finished, unsigned commits in Redress's own clone.
//!
//! Each fix is first committed on top of the branch, with hooks and checks. The styles that rewrite the
//! branch then rearrange that result, and must end on its tree.

pub mod agent;
mod checks;
mod commit;
mod failure;
mod finish;
mod fix;
mod message;
mod propose;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;

pub use propose::{Proposal, propose_checks};

use crate::git::objects::{Damaged, Objects, Series};
use crate::git::{Hooks, Repo};
use crate::model::{
    Branch, Built, CheckResult, FixOutcome, Held, HeldReason, Identity, ItemId, Log, Phase, Problem,
    ProblemCode, Result, Settings, Wanted,
};
use crate::store::Db;
use checks::Checks;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub repo: &'a Repo,
    pub db: &'a Db,
    pub branch: &'a Branch,
    pub settings: &'a Settings,
    pub identity: &'a Identity,
    pub wanted: &'a [Wanted],
    /// Squashes every fixup, the branch's own too.
    pub fold: bool,
    /// Runs hooks again, and a check that is known to fail.
    pub retry: bool,
    pub log: &'a Log,
}

/// Only cancelling or a broken clone is an error. A fix that fails is held back, and the others go on.
pub async fn build(request: Request<'_>) -> Result<Built> {
    let objects = Objects::open(request.repo.bare())?;
    let series = objects.series(request.branch)?;
    let hooks = if request.wanted.is_empty() {
        Hooks::default()
    } else {
        request.repo.hooks(&request.branch.head).await?
    };
    let mut round = Round {
        request,
        objects,
        series,
        hooks,
        checks: Checks::new(request)?,
        made: Vec::new(),
        outcomes: BTreeMap::new(),
        notes: Vec::new(),
    };
    for wanted in request.wanted {
        if request.log.cancel.is_cancelled() {
            return Err(Problem::new(
                ProblemCode::Cancelled,
                "Preparing was cancelled.",
                "Start it again when you are ready.",
            ));
        }
        let step = request.log.begin(Phase::Fix, &wanted.title, Some(&wanted.id));
        match round.add(wanted, &step).await {
            Ok(()) => step.end(Ok(()))?,
            Err(Stop::Round(problem)) => step.end(Err(problem))?,
            Err(Stop::Fix(held)) => {
                let _ = step.end::<()>(Err(held.problem.clone()));
                round.outcomes.insert(wanted.id.clone(), FixOutcome::Held(held));
            }
        }
    }
    round.finish()
}

/// A round while it is built.
struct Round<'a> {
    request: Request<'a>,
    objects: Objects,
    /// The branch, then the commits of the fixes so far.
    series: Series,
    hooks: Hooks,
    checks: Checks<'a>,
    made: Vec<Made>,
    /// For the fixes that made no commit.
    outcomes: BTreeMap<ItemId, FixOutcome>,
    notes: Vec<String>,
}

/// A fix that is committed on top of the branch.
struct Made {
    item: ItemId,
    /// Where its commits are in the series.
    commits: Range<usize>,
    /// A sentence for each of them.
    why: Vec<String>,
    check: Option<CheckResult>,
}

/// What a failure stops.
enum Stop {
    Fix(Held),
    Round(Problem),
}

impl Stop {
    fn held(reason: HeldReason, cause: impl Into<String>, next_step: &str) -> Self {
        Self::Fix(Held::new(reason, Problem::blocked(cause, next_step)))
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Round(problem)
    }
}

impl From<Damaged> for Stop {
    fn from(damaged: Damaged) -> Self {
        Self::Round(damaged.into())
    }
}
