//! Running the rules over a pull request's items, and writing their verdicts as analysis files.

use super::board::{Board, Item};
use super::wire::{Analysed, Analyze, View};
use super::{App, Selector};
use crate::analysis::{self, Context};
use crate::model::{Branch, History, Log, Result, SUPPRESSIONS_PATH, Suppression, digest};
use crate::store::parse_suppressions;

impl App {
    pub async fn analyze(&self, request: Analyze) -> Result<Analysed> {
        let is_wanted =
            |_: &Board, item: &Item| request.ids.as_ref().is_none_or(|ids| ids.contains(item.id()));
        self.analyse(&self.board(&request.pull)?, is_wanted, request.again).await
    }

    pub async fn analyze_selected(&self, selector: &Selector, again: bool) -> Result<Analysed> {
        self.analyse(&self.board(&selector.pull)?, |board, item| selector.holds(board, item), again).await
    }

    /// Gives new items their first analysis. A stale one waits for the person to renew it.
    pub(super) fn analyse_in_background(&self) {
        self.in_background(async |app| {
            let Ok(boards) = app.boards() else { return };
            for board in boards.into_iter().filter_map(|(_, board)| board.ok()) {
                let version = Some(waiting_digest(&board));
                let is_new = app.live(board.key(), |live| {
                    std::mem::replace(&mut live.analysed, version.clone()) != version
                });
                if !(is_new && board.is_synced && board.is_followed()) {
                    continue;
                }
                let problem = match app.analyse(&board, |_, _| true, false).await {
                    Ok(analysed) => analysed.problems.into_iter().next(),
                    // Each item says why its code is missing, so it is enough to try again after the next sync.
                    Err(_) => app.live(board.key(), |live| live.analysed.take().and(None)),
                };
                app.live(board.key(), |live| live.problem = problem);
            }
        });
    }

    pub(super) async fn analyse(
        &self,
        board: &Board,
        is_wanted: impl Fn(&Board, &Item) -> bool,
        again: bool,
    ) -> Result<Analysed> {
        let mut analysed = Analysed::default();
        let mut items: Vec<&Item> = board.items.iter().filter(|item| is_wanted(board, item)).collect();
        analysed.problems.extend(items.iter().filter_map(|item| item.broken().cloned()));
        items.retain(|item| item.view == View::Waiting && item.broken().is_none() && !item.is_orphan());
        items.retain(|item| again || item.advice().is_none());
        if items.is_empty() {
            return Ok(analysed);
        }

        let (repo, branch) = self.branch(board, &Log::unheard()).await?;
        let history = repo.history()?;
        let mut suppressions = self.config.suppressions(&board.key().repo)?;
        suppressions.extend(board.work.suppressions.iter().cloned());
        match shared_suppressions(&history, &branch) {
            Ok(shared) => suppressions.extend(shared),
            Err(problem) => analysed.problems.push(problem),
        }
        let nitpicks = board.settings.nitpicks;
        let context = Context { branch: &branch, history: &history, suppressions: &suppressions, nitpicks };
        let analyses = self.analyses()?;
        for item in items {
            let id = item.id().clone();
            // Another tool may have written the file while the branch was being fetched.
            if !again && analyses.read(board.key(), &id) != item.file {
                continue;
            }
            let written = match analysis::verdict(&item.feedback, &context) {
                Some(verdict) => analyses.write_verdict(&board.pull, &item.feedback, &verdict).map(|()| true),
                None if item.analysis().is_some_and(|analysis| analysis.by_rules) => {
                    analyses.withdraw_verdict(&board.pull, &item.feedback, &branch.head).map(|()| false)
                }
                None => Ok(false),
            };
            match written {
                Ok(true) => analysed.written.push(id),
                Ok(false) => analysed.undetermined.push(id),
                Err(problem) => analysed.problems.push(problem),
            }
        }
        self.changed();
        Ok(analysed)
    }
}

pub(super) fn shared_suppressions(history: &dyn History, branch: &Branch) -> Result<Vec<Suppression>> {
    history
        .file(&branch.head, SUPPRESSIONS_PATH)
        .map_or(Ok(Vec::new()), |file| parse_suppressions(&file.bytes))
}

/// Changes when there is something new for the rules to look at.
fn waiting_digest(board: &Board) -> String {
    let waiting = board.items.iter().filter(|item| item.view == View::Waiting);
    let mut parts: Vec<&str> =
        waiting.flat_map(|item| [item.id().as_str(), &item.feedback.request]).collect();
    let nitpicks = format!("{:?}", board.settings.nitpicks);
    parts.extend([board.pull.head.as_str(), &nitpicks]);
    digest(&parts, 16)
}
