//! Turns a round's fixes into finished, unsigned commits in Redress's own clone.
//!
//! Each fix is first committed on top of the branch, with hooks and checks. The styles that rewrite the
//! branch then rearrange that result, and must end on its tree.

pub mod accepting;
pub mod agent;
pub mod build;
mod checks;
pub mod directing;
pub mod editing;
pub mod holds;
pub mod moving;
pub mod preview;
pub mod proposing;
pub mod resolving;
pub mod saving;
pub mod schedule;
pub mod taking;
pub mod tasks;
pub mod updating;

mod commit;
mod failure;
mod finish;
mod fix;
mod message;
mod restack;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod unasked;
mod update;

use std::collections::BTreeMap;
use std::ops::Range;

use crate::git::objects::{Damaged, Objects, Series, Trials};
use crate::git::{Hooks, Repo};
use crate::log::{Log, StepHandle};
use crate::model::{
    Branch, Built, CheckResult, FixOutcome, FixRequest, Held, HeldReason, Identity, ItemId, Phase, Problem,
    ProblemCode, Result, Settings, StepState, Timestamp,
};
use crate::store::Db;
use crate::trace::OrLog;
use checks::{Checks, step_state};

/// Changes whenever the same fixes would be judged differently, so that a stored round is built again.
pub const RULES_VERSION: u32 = 3;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub repo: &'a Repo,
    pub db: &'a Db,
    pub branch: &'a Branch,
    pub settings: &'a Settings,
    pub identity: &'a Identity,
    pub wanted: &'a [FixRequest],
    /// Squashes every fixup, the branch's own too.
    pub fold: bool,
    /// The round goes on to merge the base in, after which no fixup can be folded.
    pub gets_merge: bool,
    /// Runs hooks again, and a check that is known to fail.
    pub retry: bool,
    /// The other branches could not be fetched, so a check that compares with one may judge wrongly.
    pub is_offline: bool,
    pub log: &'a Log,
}

impl Request<'_> {
    fn now(&self) -> Timestamp {
        self.repo.environment().clock.now()
    }
}

/// Only cancelling or a broken clone is an error. A fix that fails is held back, and the others go on.
pub async fn build(request: Request<'_>) -> Result<Built> {
    let mut round = add_all(request).await?;
    let failed = round.held(|held| held.reason == HeldReason::CheckFailed);
    // A fix that was made on top of a failed one does not fit without it.
    let stranded = round.held(|held| held.reason == HeldReason::Conflict);
    if failed.is_empty() || failed.len() + stranded.len() < 2 {
        return round.finish();
    }

    // Fixes such as the two halves of a rename fail one by one and pass together.
    let mut wanted = request.wanted.to_vec();
    wanted.iter_mut().for_each(|it| it.anyway |= failed.contains(&it.id) || stranded.contains(&it.id));
    let step = request.log.begin(Phase::Prepare, "Check the failed fixes together", None);
    let mut quiet = Log::silent();
    quiet.cancel = request.log.cancel.clone();
    let mut together = add_all(Request { wanted: &wanted, log: &quiet, ..request }).await?;
    if together.made.iter().rev().find_map(|made| made.check) == Some(CheckResult::Passed) {
        step.output("Together they pass.");
        step.end_as(StepState::Done);
        together.made.iter_mut().for_each(|made| made.check = made.check.map(|_| CheckResult::Passed));
        together.notes.push("Some fixes fail the check alone. Together they pass it.".to_owned());
        return together.finish();
    }
    step.output("Together they fail too.");
    step.end_as(StepState::Failed);
    // Only the check keeps these out, so the same "publish anyway" releases them.
    for made in together.made.iter().filter(|made| stranded.contains(&made.item)) {
        let problem = Problem::blocked(
            "This fix builds on one that the check holds back, so nothing was checked.",
            "Settle that one, or publish both anyway.",
        );
        let held = Held::new(HeldReason::CheckFailed, problem);
        round.outcomes.insert(made.item.clone(), FixOutcome::Held(held));
    }
    round.finish()
}

/// One trial of the finished round vouches for the fixups that went untried. If it fails, each gets its own.
async fn add_all(request: Request<'_>) -> Result<Round<'_>> {
    let round = Box::pin(add_each(request, Trials::WhereInDoubt)).await?;
    if !round.needs_trial || round.objects.obstacle(&round.series)?.is_none() {
        return Ok(round);
    }
    drop(round);
    let step = request.log.begin(Phase::Prepare, "Place the fixes again, since one does not squash", None);
    step.end_as(StepState::Done);
    Box::pin(add_each(request, Trials::Always)).await
}

async fn add_each(request: Request<'_>, trials: Trials) -> Result<Round<'_>> {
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
        trials,
        needs_trial: false,
        hooks,
        checks: Checks::new(request)?,
        made: Vec::new(),
        outcomes: BTreeMap::new(),
        notes: Vec::new(),
        fold_problem: None,
    };
    // A fix that is known to fail goes last, or it would pass for the old failure of every fix after it.
    let (failing, sound): (Vec<_>, Vec<_>) = request.wanted.iter().partition(|wanted| wanted.anyway);
    for wanted in &sound {
        round.try_to_add(wanted).await?;
    }
    // A fix that passes has mended the old failure, so those that it hid can be checked now.
    let is_mended = round.made.iter().any(|made| made.check == Some(CheckResult::Passed));
    if is_mended && !round.held(Held::is_untested).is_empty() {
        round.try_again(&sound, |held| held.is_untested() || held.reason == HeldReason::Conflict).await?;
    }
    for wanted in &failing {
        round.try_to_add(wanted).await?;
    }
    if !failing.is_empty() {
        round.try_again(&sound, |held| held.reason == HeldReason::Conflict).await?;
    }
    Ok(round)
}

impl Round<'_> {
    async fn try_to_add(&mut self, wanted: &FixRequest) -> Result<()> {
        let log = self.request.log;
        if log.cancel.is_cancelled() {
            let next_step = "Start it again when you are ready.";
            return Err(Problem::new(ProblemCode::Cancelled, "Preparing was cancelled.", next_step));
        }
        let step = log.begin(Phase::Fix, &wanted.title, Some(&wanted.id));
        match self.add(wanted, &step).await {
            Ok(()) => {
                let made = self.made.last().filter(|made| made.item == wanted.id);
                step.end_as(step_state(made.and_then(|made| made.check)));
                Ok(())
            }
            Err(Stop::Round(problem)) => step.end(Err(problem)),
            Err(Stop::Fix(held)) => {
                end_held(step, &held);
                self.outcomes.insert(wanted.id.clone(), FixOutcome::Held(held));
                Ok(())
            }
        }
    }

    async fn try_again(&mut self, fixes: &[&FixRequest], is_due: impl Fn(&Held) -> bool) -> Result<()> {
        let due = self.held(is_due);
        for wanted in fixes.iter().filter(|wanted| due.contains(&wanted.id)) {
            self.outcomes.remove(&wanted.id);
            self.try_to_add(wanted).await?;
        }
        Ok(())
    }

    fn held(&self, is_wanted: impl Fn(&Held) -> bool) -> Vec<ItemId> {
        let is_held = |outcome: &FixOutcome| matches!(outcome, FixOutcome::Held(held) if is_wanted(held));
        self.outcomes.iter().filter(|(_, outcome)| is_held(outcome)).map(|(id, _)| id.clone()).collect()
    }
}

/// Nothing has gone wrong with what only waits for the person to read, choose or resolve it.
fn end_held(step: StepHandle, held: &Held) {
    if matches!(held.reason, HeldReason::Unseen | HeldReason::Unchosen | HeldReason::Unresolved) {
        step.output(held.problem.cause.clone());
        step.end_as(StepState::Untested);
    } else {
        step.end::<()>(Err(held.problem.clone())).or_log();
    }
}

/// A round while it is built.
struct Round<'a> {
    request: Request<'a>,
    objects: Objects,
    /// The branch, then the commits of the fixes so far.
    series: Series,
    trials: Trials,
    /// Some fixups may not have been tried.
    needs_trial: bool,
    hooks: Hooks,
    checks: Checks<'a>,
    made: Vec<CommittedFix>,
    /// The outcomes of the fixes that made no commit.
    outcomes: BTreeMap<ItemId, FixOutcome>,
    notes: Vec<String>,
    fold_problem: Option<Problem>,
}

/// A fix that is committed on top of the branch.
struct CommittedFix {
    item: ItemId,
    title: String,
    /// The indexes of the fix's commits in `Round::series`.
    commits: Range<usize>,
    /// For each commit, a sentence that says why it is where it is.
    why: Vec<String>,
    check: Option<CheckResult>,
}

/// A failure either holds back one fix or ends the whole build.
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

impl From<Held> for Stop {
    fn from(held: Held) -> Self {
        Self::Fix(held)
    }
}

impl From<Damaged> for Stop {
    fn from(damaged: Damaged) -> Self {
        Self::Round(damaged.into())
    }
}
