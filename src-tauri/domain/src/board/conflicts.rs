//! Conflicts with the base on the board: an item for each file, decided for as long as its resolution holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Board, Inputs, Item};
use crate::model::{
    AnalysisFile, Author, Conflict, Conflicts, Feedback, FeedbackKind, ItemId, Outcome, Place, Problem,
    PullState, PullWork, Resolution, Result, Severity, Source, digest, one_line,
};
use crate::reading::code_block;
use crate::rules::update::describe;
use crate::wire::{FixState, View};

/// Takes the conflicts' files out of `files`. A decision means nothing once its conflict is gone.
pub(super) fn items(files: &mut BTreeMap<ItemId, AnalysisFile>, inputs: &Inputs) -> Vec<Item> {
    let Inputs { pull, work, .. } = inputs;
    let is_current =
        |found: &&Conflicts| pull.state == PullState::Open && found.base.branch == work.live_base(pull);
    let mut items = Vec::new();
    for found in work.conflicts.iter().filter(is_current) {
        for conflict in &found.files {
            let feedback = feedback(conflict, found, &pull.url);
            let file = files.remove(&feedback.id);
            items.push(item(feedback, file, inputs));
        }
    }
    files.retain(|id, _| !id.is_conflict());
    items
}

fn item(feedback: Feedback, file: Option<AnalysisFile>, inputs: &Inputs) -> Item {
    let mut item = Item::new(Arc::new(feedback), file, None, inputs);
    let is_resolved = inputs.work.update.is_some() && settled(&inputs.work, item.id()).is_some();
    let holds = match item.outcome() {
        Some(Outcome::Implement) => is_resolved && item.executed_at.is_none(),
        Some(outcome) => outcome == Outcome::Defer,
        None => true,
    };
    if !holds {
        (item.decided, item.executed_at, item.in_round, item.view) = (None, None, false, View::Waiting);
    }
    item
}

fn feedback(conflict: &Conflict, found: &Conflicts, url: &str) -> Feedback {
    let base = &found.base.branch;
    Feedback {
        id: conflict.id(),
        source: Source::Conflict,
        kind: FeedbackKind::Conflict,
        author: Author { is_bot: true, ..Author::named(one_line(base)) },
        title: one_line(&format!("{} conflicts with {base}", conflict.path)),
        body: code_block(&describe(conflict, base)),
        url: url.to_owned(),
        created_at: found.found_at,
        place: Some(Place { path: conflict.path.clone(), ..Place::default() }),
        severity: Some(Severity::Critical),
        // The base can move under a resolution without changing what it is about.
        request_digest: digest(&[conflict.id().as_str()], 8),
        ..Feedback::default()
    }
}

fn settled<'a>(work: &'a PullWork, id: &ItemId) -> Option<&'a Resolution> {
    work.resolutions.get(id).filter(|_| work.conflicts.as_ref().is_some_and(|it| it.settled.contains(id)))
}

impl Item {
    pub fn is_conflict(&self) -> bool {
        self.feedback.source == Source::Conflict
    }

    /// A conflict whose resolution goes out with the round's update.
    pub fn is_resolution(&self) -> bool {
        self.is_conflict() && self.in_round && self.outcome() == Some(Outcome::Implement)
    }
}

impl Board {
    pub fn conflict(&self, id: &ItemId) -> Result<(&Conflicts, &Conflict)> {
        let title = &self.item(id)?.feedback.title;
        let found = self.work.conflicts.as_ref();
        found.and_then(|found| Some((found, found.files.iter().find(|it| it.id() == *id)?))).ok_or_else(
            || {
                Problem::usage(
                    format!("“{title}” is not a conflict with the base."),
                    "Give it a fix instead.",
                )
            },
        )
    }

    /// The item's resolution, if it holds for the conflict as that is now.
    pub fn resolution(&self, id: &ItemId) -> Option<&Resolution> {
        settled(&self.work, id)
    }

    pub(super) fn check_conflict_fits(&self, item: &Item, outcome: Outcome) -> Result<()> {
        match outcome {
            Outcome::Defer => Ok(()),
            Outcome::Implement if self.resolution(item.id()).is_some() => Ok(()),
            Outcome::Implement => Err(Problem::blocked(
                "This conflict has no resolution yet.",
                "Resolve it first. In a terminal, use `redress fix` with --resolve or --open.",
            )),
            _ => Err(Problem::usage("A conflict stays until it is resolved.", "Resolve it, or defer it.")),
        }
    }

    pub(super) fn resolution_state(&self, item: &Item) -> Option<FixState> {
        let resolution = self.resolution(item.id()).filter(|_| item.is_resolution())?;
        let drop = self.work.conflicts.as_ref()?.drops.get(item.id());
        Some(if drop.is_some_and(|digest| !resolution.may_drop(digest)) {
            FixState::Held
        } else {
            FixState::Ready
        })
    }
}
