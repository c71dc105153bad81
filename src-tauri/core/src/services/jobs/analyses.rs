//! Keeps track of the agent's read-only runs on each pull request.

use std::collections::BTreeSet;

use crate::board::Subject;
use crate::log::{Log, locked};
use crate::model::{PullKey, Result, Step};
use crate::services::jobs::Jobs;
use crate::wire::{Event, OnPull};

/// The read-only runs on one pull request. They have a log of their own, since a round goes on beside them.
#[derive(Default)]
pub struct Runs {
    log: Option<Log>,
    pub subjects: BTreeSet<Subject>,
}

/// Shows its subjects as being analysed, and keeps other runs off them, until it is dropped.
pub struct Claim<'a> {
    jobs: &'a Jobs,
    key: &'a PullKey,
    pub subjects: BTreeSet<Subject>,
    pub log: Log,
}

impl Claim<'_> {
    pub fn release(&mut self, done: impl Fn(&Subject) -> bool) {
        let released: Vec<Subject> = self.subjects.extract_if(.., done).collect();
        self.jobs.state(self.key, |state| state.runs.subjects.retain(|subject| !released.contains(subject)));
        self.jobs.pull_changed(self.key);
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.release(|_| true);
    }
}

impl Jobs {
    /// What an agent is analysing now.
    pub fn analysing(&self, key: &PullKey) -> BTreeSet<Subject> {
        self.state(key, |state| state.runs.subjects.clone())
    }

    /// Notes what the rules have gone through, and answers whether that differs from the last time.
    pub fn set_analysed(&self, key: &PullKey, digest: Option<String>) -> bool {
        self.state(key, |state| std::mem::replace(&mut state.analysed, digest.clone()) != digest)
    }

    /// Whether the rules could not get at some pull request's code last time.
    pub fn has_unfinished_analysis(&self) -> bool {
        locked(&self.pulls).values().any(|state| state.analysed.is_none())
    }

    pub async fn analysis_log(&self, request: OnPull) -> Result<Vec<Step>> {
        Ok(self.state(&request.pull, |state| state.runs.log.as_ref().map(Log::steps)).unwrap_or_default())
    }

    pub async fn cancel_analysis(&self, request: OnPull) -> Result<()> {
        self.state(&request.pull, |state| state.runs.log.iter().for_each(|log| log.cancel.cancel()));
        Ok(())
    }

    /// Claims each of the `wanted` subjects that no other run is analysing. Runs that overlap share one log.
    pub fn claim<'a>(&'a self, key: &'a PullKey, wanted: impl Iterator<Item = Subject>) -> Claim<'a> {
        let (listener, pull) = (self.listener.clone(), key.clone());
        let mut fresh =
            Log::new(Vec::new(), move |event| listener(Event::AnalysisLog { pull: pull.clone(), event }));
        fresh.cancel = self.cancel_token();
        let (subjects, log) = self.state(key, |state| {
            let runs = &mut state.runs;
            let shared =
                runs.log.take().filter(|log| !runs.subjects.is_empty() && !log.cancel.is_cancelled());
            let log = runs.log.insert(shared.unwrap_or(fresh)).clone();
            (wanted.filter(|subject| runs.subjects.insert(subject.clone())).collect(), log)
        });
        self.pull_changed(key);
        Claim { jobs: self, key, subjects, log }
    }
}
