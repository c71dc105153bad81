//! The walk through a pull request's undecided items. Decisions are in the analysis files as ever, so the
//! walk itself has to keep only what was skipped.

use crate::board::{Item, Selector};
use crate::model::{Problem, PullKey, Result};
use crate::services::Services;
use crate::wire::{Advice, OnItem, View};

pub struct Undecided {
    pub item: OnItem,
    pub advice: Option<Advice>,
    /// The analysis, as Markdown.
    pub reasons: String,
    pub is_skipped: bool,
    /// Why it cannot be decided.
    pub problem: Option<Problem>,
}

/// In queue order, with one item for each group of duplicates.
pub fn undecided(services: &Services, selector: &Selector) -> Result<Vec<Undecided>> {
    let board = services.boards.load(&selector.pull)?;
    let is_wanted = |item: &&Item| {
        let is_held = || board.group(item).into_iter().any(|member| selector.holds(&board, member));
        item.view == View::Waiting && item.lead.is_none() && is_held()
    };
    let undecided = |item: &Item| Undecided {
        item: OnItem { pull: board.key().clone(), id: item.id().clone() },
        advice: item.advice(),
        reasons: item.analysis().map(|analysis| analysis.advice.trim().to_owned()).unwrap_or_default(),
        is_skipped: board.work.skipped.contains(item.id()),
        problem: item.broken().cloned(),
    };
    Ok(board.items.iter().filter(is_wanted).map(undecided).collect())
}

pub fn set_skipped(services: &Services, item: &OnItem, is_skipped: bool) -> Result<()> {
    services.home.db.update_work(&item.pull, |work| {
        work.skipped.retain(|id| *id != item.id);
        work.skipped.extend(is_skipped.then(|| item.id.clone()));
    })
}

/// The next walk begins at the first undecided item.
pub fn forget_skipped(services: &Services, key: &PullKey) -> Result<()> {
    services.home.db.update_work(key, |work| work.skipped.clear())
}
