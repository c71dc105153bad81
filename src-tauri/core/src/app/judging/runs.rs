//! Keeps track of the agent's read-only runs on each pull request.

use std::collections::BTreeSet;

use crate::app::App;
use crate::app::wire::{Event, OnPull};
use crate::model::{ItemId, Log, PullKey, Result, Step};

/// The read-only runs on one pull request. They have a log of their own, since a round goes on beside them.
#[derive(Default)]
pub(in crate::app) struct Runs {
    log: Option<Log>,
    pub subjects: BTreeSet<Subject>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::app) enum Subject {
    Item(ItemId),
    Intent,
}

/// Shows its subjects as being analysed, and keeps other runs off them, until it is dropped.
pub(in crate::app) struct Claim<'a> {
    app: &'a App,
    key: &'a PullKey,
    pub subjects: BTreeSet<Subject>,
    pub log: Log,
}

impl Claim<'_> {
    pub(super) fn release(&mut self, done: impl Fn(&Subject) -> bool) {
        let released: Vec<Subject> = self.subjects.extract_if(.., done).collect();
        self.app.live(self.key, |live| live.runs.subjects.retain(|subject| !released.contains(subject)));
        self.app.changed();
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.release(|_| true);
    }
}

impl App {
    pub async fn analysis_log(&self, request: OnPull) -> Result<Vec<Step>> {
        Ok(self.live(&request.pull, |live| live.runs.log.as_ref().map(Log::steps)).unwrap_or_default())
    }

    pub async fn cancel_analysis(&self, request: OnPull) -> Result<()> {
        self.live(&request.pull, |live| live.runs.log.iter().for_each(|log| log.cancel.cancel()));
        Ok(())
    }

    /// Takes those of `wanted` that no other run has. Runs that overlap share one log.
    pub(in crate::app) fn claim<'a>(
        &'a self,
        key: &'a PullKey,
        wanted: impl Iterator<Item = Subject>,
    ) -> Claim<'a> {
        let (listener, pull) = (self.listener.clone(), key.clone());
        let mut fresh =
            self.new_log(Vec::new(), move |event| listener(Event::AnalysisLog { pull: pull.clone(), event }));
        if let Some(background) = self.background.get() {
            fresh.cancel = background.closed.child_token();
        }
        let (subjects, log) = self.live(key, |live| {
            let runs = &mut live.runs;
            let shared =
                runs.log.take().filter(|log| !runs.subjects.is_empty() && !log.cancel.is_cancelled());
            let log = runs.log.insert(shared.unwrap_or(fresh)).clone();
            (wanted.filter(|subject| runs.subjects.insert(subject.clone())).collect(), log)
        });
        self.changed();
        Claim { app: self, key, subjects, log }
    }
}
