//! The board: one pull request's items with everything known about each.
//!
//! It is derived afresh from the cache, the analysis files and the stored work, so it can never disagree
//! with what another tool or another Redress has written.

mod agent;
mod analysis;
mod checks;
mod conflicts;
mod decisions;
mod dependencies;
mod duplicates;
mod fixes;
mod item;
mod landing;
mod news;
mod orphans;
#[cfg(test)]
mod point_tests;
mod points;
mod proposals;
mod reading;
mod related;
mod replies;
mod resolved;
mod rows;
mod selector;
#[cfg(test)]
pub(crate) mod tests;

pub use agent::*;
pub use analysis::*;
pub use checks::CheckItem;
pub use decisions::*;
pub use dependencies::*;
use duplicates::link_group;
pub use item::*;
pub use landing::WaitVerdict;
pub use orphans::*;
pub use points::Handover;
pub use proposals::{Offer, stale};
pub use reading::*;
pub use related::*;
pub use replies::*;
pub use resolved::*;
pub use rows::*;
pub use selector::*;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::civil::Date;

use crate::model::{
    AnalysisFile, Finding, ItemId, Problem, ProblemCode, Pull, PullKey, PullState, PullWork, Result, Run,
    Settings, Timestamp, Update,
};
use crate::rules::queue;
use crate::wire::View;

pub struct Board {
    pub pull: Arc<Pull>,
    /// False where only analysis files tell of the pull request.
    pub is_synced: bool,
    /// In queue order.
    pub items: Vec<Item>,
    pub work: PullWork,
    pub settings: Settings,
    /// Why replies may not be posted.
    pub gate: Option<String>,
    /// A line that may have been meant to forbid replies. Whatever would be posted waits until it is corrected.
    pub doubt: Option<Problem>,
    /// A run that is under way or was cut off.
    pub run: Option<Run>,
    /// What an agent is analysing now.
    pub analysing: BTreeSet<Subject>,
    /// An agent is switched on, and the branch still takes fixes.
    pub has_agent: bool,
}

/// All that a board is derived from.
#[derive(Default)]
pub struct Inputs {
    pub pull: Arc<Pull>,
    /// Absent where only analysis files tell of the pull request.
    pub reading: Option<Arc<Reading>>,
    pub files: BTreeMap<ItemId, AnalysisFile>,
    pub work: PullWork,
    pub settings: Settings,
    /// When its host was last synced to the end.
    pub synced_at: Option<Timestamp>,
    pub gate: Option<String>,
    pub doubt: Option<Problem>,
    pub run: Option<Run>,
    pub analysing: BTreeSet<Subject>,
    pub has_agent: bool,
    pub today: Date,
}

impl Board {
    pub fn derive(mut inputs: Inputs) -> Self {
        let (reading, mut files) = (inputs.reading.take(), std::mem::take(&mut inputs.files));
        let Inputs { pull, work, .. } = &inputs;
        let reading = reading.map(|reading| {
            reading.keeping_decided(|id| {
                let analysis = files.get(id).and_then(|file| file.content.as_ref().ok());
                analysis.is_some_and(|it| it.decided.is_some() && it.executed_at.is_none())
            })
        });

        let mut items = Vec::new();
        let known = reading.as_ref().map(|reading| points::expand(reading, &files, work)).unwrap_or_default();
        for feedback in &known {
            let mut earlier =
                feedback.earlier_ids.iter().filter_map(|id| files.get(id)?.content.as_ref().ok());
            let earlier = earlier.find(|analysis| analysis.decided.is_some());
            items.push(Item::new(feedback.clone(), files.get(&feedback.id).cloned(), earlier, &inputs));
        }
        files.retain(|id, _| !known.iter().any(|feedback| &feedback.id == id));
        for finding in &work.findings {
            items.push(Item::new(Arc::new(finding.feedback()), files.remove(&finding.id), None, &inputs));
        }
        let mut blockers = conflicts::items(&mut files, &inputs);
        blockers.extend(checks::items(&mut files, &inputs));
        if !work.findings.is_empty() || !blockers.is_empty() {
            items.extend(blockers);
            items.sort_by(|a, b| queue::order(&a.feedback, &b.feedback));
        }
        let synced_at = reading.as_ref().map(|_| inputs.synced_at);
        for file in files.into_values() {
            let has_work = work.items.get(file.id.as_str()).is_some_and(points::is_begun);
            if let Some(feedback) = orphans::feedback_of(&file, pull, synced_at, has_work) {
                items.push(Item::new(Arc::new(feedback), Some(file), None, &inputs));
            }
        }
        if let Some(reason) = ending(pull) {
            let waits =
                |item: &&mut Item| item.view == View::Waiting && !work.marks.as_feedback.contains(item.id());
            for item in items.iter_mut().filter(waits) {
                (item.view, item.set_aside) = (View::SetAside, Some(reason.to_owned()));
            }
        }
        for group in reading.iter().flat_map(|reading| &reading.groups) {
            link_group(&mut items, group);
        }
        let Inputs { pull, work, settings, gate, doubt, run, analysing, has_agent, .. } = inputs;
        let is_synced = reading.is_some();
        Self { is_synced, pull, items, work, settings, gate, doubt, run, analysing, has_agent }
    }

    pub fn key(&self) -> &PullKey {
        &self.pull.key
    }

    pub fn item(&self, id: &ItemId) -> Result<&Item> {
        self.items.iter().find(|item| item.id() == id).ok_or_else(|| {
            let cause = format!("{} has no item {id}.", self.pull.label());
            let next_step = "A follow-up gives a thread a new id, so list the items again.";
            Problem::new(ProblemCode::NotFound, cause, next_step)
        })
    }

    /// The item with its duplicates, in queue order.
    pub fn group<'a>(&'a self, item: &'a Item) -> Vec<&'a Item> {
        if item.duplicates.is_empty() {
            return vec![item];
        }
        self.items.iter().filter(|it| it.id() == item.id() || item.duplicates.contains(it.id())).collect()
    }

    /// The other reviewers' items that ask for a different change to the same lines.
    pub fn disagreeing<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Item> {
        let others = self.items.iter().filter(|other| other.view != View::SetAside);
        others.filter(|other| queue::disagree(&item.feedback, &other.feedback))
    }

    /// Whether this is the id of a whole review body or conversation comment.
    pub fn is_body(&self, id: &ItemId) -> bool {
        matches!(match_of(id, &self.pull), Match::Body(..))
    }

    /// The note or imported finding that the item is.
    pub fn finding(&self, item: &Item) -> Option<&Finding> {
        self.work.findings.iter().find(|finding| &finding.id == item.id())
    }

    pub fn has_round(&self) -> bool {
        self.changes_branch() || self.items.iter().any(|item| item.in_round)
    }

    /// Whether the round makes commits that belong to no item.
    pub fn changes_branch(&self) -> bool {
        self.work.fold || !self.work.suppressions.is_empty() || self.update().is_some()
    }

    /// The round's update. It lapses with the pull request.
    pub fn update(&self) -> Option<&Update> {
        self.work.update.as_ref().filter(|_| self.pull.state == PullState::Open)
    }

    /// Whether the inbox shows this pull request. One that holds unpublished work never just vanishes.
    pub fn is_followed(&self) -> bool {
        let is_mine = self.pull.state == PullState::Open && self.pull.is_my_task();
        let is_left_out = self.pull.is_draft && !self.settings.drafts;
        let is_wanted = match self.is_synced {
            true => (is_mine && !is_left_out) || self.work.is_added || self.has_round(),
            false => self.items.iter().any(|item| item.executed_at.is_none()),
        };
        self.run.is_some() || (is_wanted && !self.work.is_removed)
    }

    /// Why the decision on this item can no longer change.
    pub fn frozen(&self, item: &Item) -> Option<Problem> {
        let can_finish = !item.work.is_stranded && self.pull.state == PullState::Open;
        let has_begun = (item.work.sent.is_some() && can_finish)
            || self.run.as_ref().is_some_and(|run| run.has_begun(item.id()));
        (has_begun && item.in_round).then(|| {
            let cause =
                format!("Publishing has begun for “{}”, so its decision stands.", item.feedback.title);
            Problem::blocked(cause, "Publish the rest of it, or skip its reply in the preview.")
        })
    }
}

/// Why nothing on this pull request waits any longer.
pub fn ending(pull: &Pull) -> Option<&'static str> {
    match pull.state {
        PullState::Merged => Some("The pull request is merged."),
        PullState::Closed if !pull.key.is_local() => Some("The pull request is closed."),
        PullState::Closed | PullState::Open => None,
    }
}
