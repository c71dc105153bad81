//! "Always decline this": trying a rule on today's items, and keeping it.

use super::App;
use super::board::{Board, Item};
use super::wire::{AddSuppression, Match, RemoveSuppression, SuppressionTrial, TrySuppression, View};
use crate::model::{Decision, Problem, Result};
use crate::rules::queue;

impl App {
    pub async fn try_suppression(&self, request: TrySuppression) -> Result<SuppressionTrial> {
        let rule = match request.rule {
            Some(rule) => rule,
            None => {
                let board = self.board(&request.pull)?;
                let item = board.item(&request.id)?;
                let reason = board.draft(item, Decision::Decline).map(|draft| draft.text).unwrap_or_default();
                queue::proposed_suppression(&item.feedback, &reason)
            }
        };
        let mut matches = Vec::new();
        for board in self.boards_of(&request.pull.repo)? {
            let open = board.items.iter().filter(|item| item.view == View::Waiting || item.in_round);
            let found = open.filter(|item| rule.matches(&item.feedback));
            matches.extend(found.map(|item| Match { pull: board.key().clone(), row: board.row(item, None) }));
        }
        Ok(SuppressionTrial { rule, matches })
    }

    pub async fn add_suppression(&self, request: AddSuppression) -> Result<()> {
        let AddSuppression { pull, rule, shared } = request;
        if rule.pattern.trim().is_empty() || rule.reason.trim().is_empty() {
            return Err(Problem::usage("A rule needs a pattern and a reason.", "Fill in both."));
        }
        if shared {
            self.db.update_work(&pull, |work| {
                work.suppressions.retain(|other| other != &rule);
                work.suppressions.push(rule.clone());
            })?;
            self.prepare_in_background(&pull);
        } else {
            self.config.add_suppression(&pull.repo, &rule)?;
        }
        self.reanalyse_where(&pull.repo, |item| rule.matches(&item.feedback)).await
    }

    pub async fn remove_suppression(&self, request: RemoveSuppression) -> Result<()> {
        self.config.remove_suppression(&request.repo, &request.rule)?;
        self.reanalyse_where(&request.repo, |item| request.rule.matches(&item.feedback)).await
    }

    /// Renews Redress's own advice, by the rules alone, after what it rests on has changed. Another tool's is left alone.
    pub(super) async fn reanalyse_where(&self, repo: &str, is_touched: impl Fn(&Item) -> bool) -> Result<()> {
        let is_ours =
            |item: &Item| item.advice().is_none() || item.analysis().is_some_and(|file| file.rule.is_some());
        for board in self.boards_of(repo)? {
            // Without the branch the rule is kept all the same, and applies at the next analysis.
            self.analyse(&board, |_, item| is_ours(item) && is_touched(item), true).await.ok();
        }
        self.changed();
        Ok(())
    }

    pub(super) fn boards_of(&self, repo: &str) -> Result<Vec<Board>> {
        let boards = self.boards_where(|key| key.repo.eq_ignore_ascii_case(repo))?;
        Ok(boards.into_iter().filter_map(|(_, board)| board.ok()).collect())
    }
}
