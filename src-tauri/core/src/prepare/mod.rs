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

const INCONCLUSIVE: &str =
    "The check fails in the same way without these fixes, so it proves nothing about them.";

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
    let round = add_all(request).await?;
    let failed: Vec<&ItemId> = round.held_for(HeldReason::CheckFailed).collect();
    if failed.len() < 2 {
        return round.finish();
    }

    // Fixes such as the two halves of a rename fail one by one and pass together.
    let mut wanted = request.wanted.to_vec();
    wanted.iter_mut().for_each(|wanted| wanted.anyway |= failed.contains(&&wanted.id));
    let step = request.log.begin(Phase::Prepare, "Check the failed fixes together", None);
    let mut quiet = Log::unheard();
    quiet.cancel = request.log.cancel.clone();
    let mut together = add_all(Request { wanted: &wanted, log: &quiet, ..request }).await?;
    let passes = together.made.iter().rev().find_map(|made| made.check) == Some(CheckResult::Passed);
    step.output(if passes { "Together they pass." } else { "Together they fail too." });
    step.end(Ok(()))?;
    if !passes {
        return round.finish();
    }
    together.made.iter_mut().for_each(|made| made.check = made.check.map(|_| CheckResult::Passed));
    together.notes.retain(|note| note != INCONCLUSIVE);
    together.notes.push("Some fixes fail the check alone. The round passes it as a whole.".to_owned());
    together.finish()
}

async fn add_all(request: Request<'_>) -> Result<Round<'_>> {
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
    // A fix that is known to fail goes last, or it would pass for the old failure of every fix after it.
    let (failing, sound): (Vec<_>, Vec<_>) = request.wanted.iter().partition(|wanted| wanted.anyway);
    for wanted in sound.iter().chain(&failing) {
        round.try_to_add(wanted).await?;
    }
    let stranded: Vec<ItemId> = round.held_for(HeldReason::Conflict).cloned().collect();
    for wanted in sound.iter().filter(|wanted| !failing.is_empty() && stranded.contains(&wanted.id)) {
        round.outcomes.remove(&wanted.id);
        round.try_to_add(wanted).await?;
    }
    if round.made.iter().any(|made| made.check == Some(CheckResult::Inconclusive)) {
        round.notes.push(INCONCLUSIVE.to_owned());
    }
    Ok(round)
}

impl Round<'_> {
    async fn try_to_add(&mut self, wanted: &Wanted) -> Result<()> {
        let log = self.request.log;
        if log.cancel.is_cancelled() {
            let next_step = "Start it again when you are ready.";
            return Err(Problem::new(ProblemCode::Cancelled, "Preparing was cancelled.", next_step));
        }
        let step = log.begin(Phase::Fix, &wanted.title, Some(&wanted.id));
        match self.add(wanted, &step).await {
            Ok(()) => step.end(Ok(())),
            Err(Stop::Round(problem)) => step.end(Err(problem)),
            Err(Stop::Fix(held)) => {
                let _ = step.end::<()>(Err(held.problem.clone()));
                self.outcomes.insert(wanted.id.clone(), FixOutcome::Held(held));
                Ok(())
            }
        }
    }

    fn held_for(&self, reason: HeldReason) -> impl Iterator<Item = &ItemId> {
        let is_held =
            move |outcome: &FixOutcome| matches!(outcome, FixOutcome::Held(held) if held.reason == reason);
        self.outcomes.iter().filter(move |(_, outcome)| is_held(outcome)).map(|(id, _)| id)
    }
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
