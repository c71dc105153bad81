//! The pull request's one check, what becomes of its runs, and the oracle's word on re-runs.

use std::collections::BTreeSet;

use super::world::World;
use crate::model::{
    Check, CheckFailure, CiJob, CiState, CommitId, Outcome, Problem, ProblemCode, Rerun, Result, RunState,
};

#[derive(Default)]
pub struct Ci {
    /// One for each head that has been asked about. A run's id is its index.
    runs: Vec<Run>,
    /// The fingerprints of the previews whose re-run has been accepted.
    spent: BTreeSet<String>,
}

struct Run {
    head: CommitId,
    attempt: u32,
    state: CiState,
    /// Another job of the run is still going.
    is_slow: bool,
}

impl Run {
    fn has_ended(&self) -> bool {
        self.state != CiState::Pending && !self.is_slow
    }
}

impl World {
    pub fn check(&mut self, head: &CommitId) -> Check {
        let id = self.ci.runs.iter().position(|run| run.head == *head).unwrap_or_else(|| {
            let is_slow = self.dice.one_in(5);
            self.ci.runs.push(Run { head: head.clone(), attempt: 1, state: CiState::Failed, is_slow });
            self.ci.runs.len() - 1
        });
        let run = &self.ci.runs[id];
        let job = id as u64 * 100 + u64::from(run.attempt);
        Check {
            name: "test".to_owned(),
            workflow: Some("CI".to_owned()),
            state: run.state,
            head: head.clone(),
            id: job.to_string(),
            job: Some(CiJob {
                id: job,
                run: id as u64,
                attempt: run.attempt,
                has_run_ended: run.has_ended(),
            }),
            failure: (run.state == CiState::Failed).then(CheckFailure::default),
            ..Check::default()
        }
    }

    pub fn run_state(&self, run: u64) -> RunState {
        let run = &self.ci.runs[run as usize];
        RunState { attempt: run.attempt, has_ended: run.has_ended() }
    }

    /// The newest run ends, or somebody else has it run again.
    pub fn ci_goes_on(&mut self) {
        let ending = self.dice.pick(&[CiState::Failed, CiState::Failed, CiState::Passed]);
        let is_rerun = self.dice.one_in(3);
        let Some(run) = self.ci.runs.last_mut() else { return };
        match run.state {
            CiState::Pending => run.state = ending,
            _ if run.is_slow => run.is_slow = false,
            _ if is_rerun => (run.attempt, run.state) = (run.attempt + 1, CiState::Pending),
            _ => return,
        }
        let detail = format!("attempt {} is {:?}", run.attempt, run.state);
        self.happened("CI", &detail);
    }

    /// Like GitHub, it does not look at which attempt was meant. Half of its attempts fail at once, so that a
    /// second request would be accepted too.
    pub fn accept_rerun(&mut self, rerun: &Rerun) -> Result<()> {
        let state = self.dice.pick(&[CiState::Pending, CiState::Failed]);
        let run = &mut self.ci.runs[rerun.run as usize];
        if !run.has_ended() {
            return Err(Problem::new(ProblemCode::Refused, "The run has not ended.", "Wait for it."));
        }
        (run.attempt, run.state) = (run.attempt + 1, state);
        self.ci.spent.extend(self.confirmation_of(rerun));
        Ok(())
    }

    pub fn judge_rerun(&mut self, rerun: &Rerun) {
        let confirmation = self.confirmation_of(rerun);
        self.require(confirmation.is_some(), "A re-run was confirmed for its head, in a round with no push");
        let is_first = confirmation.is_none_or(|it| !self.ci.spent.contains(&it));
        self.require(is_first, "One confirmation sends one re-run");
        let run = &self.ci.runs[rerun.run as usize];
        let is_due = run.attempt == rerun.attempt && run.has_ended();
        self.require(is_due, "A re-run is of the newest attempt, once that has ended");
    }

    fn confirmation_of(&self, rerun: &Rerun) -> Option<String> {
        let head = &self.ci.runs[rerun.run as usize].head;
        let mut views = self.confirmed.iter().map(|shown| &shown.view);
        let view = views.rfind(|view| {
            let asks = view.entries.iter().any(|entry| entry.outcome == Outcome::Rerun);
            asks && view.counts.reruns == 1 && view.commits.is_empty() && view.head == *head
        });
        view.map(|view| view.fingerprint.clone())
    }
}
