//! The walk through a pull request's undecided items. Decisions are in the analysis files as ever, so the
//! walk itself has to keep only what was skipped.

use crate::app::board::Item;
use crate::app::wire::{Advice, OnItem, View};
use crate::app::{App, Selector};
use crate::model::{Problem, PullKey, Result};

pub struct Undecided {
    pub item: OnItem,
    pub advice: Option<Advice>,
    /// The analysis, as Markdown.
    pub reasons: String,
    pub is_skipped: bool,
    /// Why it cannot be decided.
    pub problem: Option<Problem>,
}

impl App {
    /// In queue order, with one item for each group of duplicates.
    pub fn undecided(&self, selector: &Selector) -> Result<Vec<Undecided>> {
        let board = self.board(&selector.pull)?;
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

    pub fn set_skipped(&self, item: &OnItem, is_skipped: bool) -> Result<()> {
        self.db.update_work(&item.pull, |work| {
            work.skipped.retain(|id| *id != item.id);
            work.skipped.extend(is_skipped.then(|| item.id.clone()));
        })
    }

    /// The next walk begins at the first undecided item.
    pub fn forget_skipped(&self, key: &PullKey) -> Result<()> {
        self.db.update_work(key, |work| work.skipped.clear())
    }
}
