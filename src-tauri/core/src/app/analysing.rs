//! Analysing a pull request's items: the rules first, then the agent for what they leave open.

use super::board::{Board, Item};
use super::judging::{Handover, Open};
use super::wire::{Analysed, Analyze, View};
use super::{App, Selector};
use crate::analysis::{self, Context};
use crate::model::{
    Analysis, Branch, History, Log, PullKey, Result, SUGGESTION_APPLIES, SUPPRESSIONS_PATH, Suppression,
    digest,
};
use crate::store::parse_suppressions;

impl App {
    pub async fn analyze(&self, request: Analyze) -> Result<Analysed> {
        let is_wanted = |board: &Board, item: &Item| {
            let is_named = |ids: &Vec<_>| board.group(item).iter().any(|member| ids.contains(member.id()));
            request.ids.as_ref().is_none_or(is_named)
        };
        self.analyse_in_full(&self.board(&request.pull)?, is_wanted, request.again).await
    }

    pub async fn analyze_selected(&self, selector: &Selector, again: bool) -> Result<Analysed> {
        let is_wanted = |board: &Board, item: &Item| selector.holds(board, item);
        self.analyse_in_full(&self.selected_board(selector)?, is_wanted, again).await
    }

    /// Gives new items their first analysis. A stale one waits for the person to renew it.
    pub(super) fn analyse_in_background(&self) {
        self.in_background(async |app| {
            let Ok(summaries) = app.summaries() else { return };
            for summary in summaries {
                let (key, version) = (&summary.view.key, Some(summary.to_analyse.clone()));
                let is_new =
                    app.live(key, |live| std::mem::replace(&mut live.analysed, version.clone()) != version);
                if !(is_new && summary.view.is_synced && summary.is_followed) {
                    continue;
                }
                if !summary.has_unanalysed {
                    app.live(key, |live| live.problem = None);
                    continue;
                }
                let Ok(board) = app.board(key) else { continue };
                let is_judged = app.is_judged_unasked(&board);
                let problem = match app.apply_rules(&board, |_, _| true, false, is_judged).await {
                    Ok((analysed, handover)) => {
                        if let Some(handover) = handover {
                            app.judge_in_background(board.key().clone(), handover);
                        }
                        analysed.problems.into_iter().next()
                    }
                    // Each item says why its code is missing, so it is enough to try again after the next sync.
                    Err(_) => app.live(board.key(), |live| live.analysed.take().and(None)),
                };
                app.live(board.key(), |live| live.problem = problem);
            }
        });
    }

    /// Changes when there is something new to analyse.
    pub(super) fn to_analyse(&self, board: &Board) -> String {
        let waiting = board.items.iter().filter(|item| item.view == View::Waiting);
        let mut parts: Vec<&str> =
            waiting.flat_map(|item| [item.id().as_str(), &item.feedback.request]).collect();
        let settings = format!("{:?} {}", board.settings.nitpicks, self.is_judged_unasked(board));
        parts.extend([board.pull.head.as_str(), &settings]);
        digest(&parts, 16)
    }

    /// Whether the rules would find anything to do, or to complain of.
    pub(super) fn has_unanalysed(&self, board: &Board) -> bool {
        let is_judged = self.is_judged_unasked(board);
        board.items.iter().any(|item| item.broken().is_some() || is_for_rules(item, false, is_judged))
    }

    /// The diff and the description of someone else's pull request are an outsider's words too.
    fn is_judged_unasked(&self, board: &Board) -> bool {
        board.settings.background_analysis && board.pull.is_mine() && self.agent_is_on(board)
    }

    /// Apart from the rules' pass, so that a slow agent does not hold up the other pull requests.
    fn judge_in_background(&self, key: PullKey, mut handover: Handover) {
        self.in_background(async move |app| {
            let Ok(board) = app.board(&key) else { return };
            let is_due = |item: &Item| board.is_trusted(item) && board.analysing(item).is_none();
            handover
                .open
                .retain(|open| board.item(&open.id).is_ok_and(|it| is_due(it) && it.file == open.file));
            if let Err(problem) = app.judge(&board, &handover, true, &mut Analysed::default()).await {
                app.live(&key, |live| live.problem = Some(problem));
                app.changed();
            }
        });
    }

    async fn analyse_in_full(
        &self,
        board: &Board,
        is_wanted: impl Fn(&Board, &Item) -> bool,
        again: bool,
    ) -> Result<Analysed> {
        let (mut analysed, handover) =
            self.apply_rules(board, is_wanted, again, self.agent_is_on(board)).await?;
        if let Some(handover) = handover {
            // The rules' verdicts can have split a group of duplicates.
            self.judge(&self.board(board.key())?, &handover, false, &mut analysed).await?;
        }
        Ok(analysed)
    }

    /// By the rules alone.
    pub(super) async fn analyse(
        &self,
        board: &Board,
        is_wanted: impl Fn(&Board, &Item) -> bool,
        again: bool,
    ) -> Result<Analysed> {
        Ok(self.apply_rules(board, is_wanted, again, false).await?.0)
    }

    /// With `has_judge`, what the rules cannot settle is handed over.
    async fn apply_rules(
        &self,
        board: &Board,
        is_wanted: impl Fn(&Board, &Item) -> bool,
        again: bool,
        has_judge: bool,
    ) -> Result<(Analysed, Option<Handover>)> {
        let mut analysed = Analysed::default();
        let mut items: Vec<&Item> = board.items.iter().filter(|item| is_wanted(board, item)).collect();
        analysed.problems.extend(items.iter().filter_map(|item| item.broken().cloned()));
        items.retain(|item| is_for_rules(item, again, has_judge));
        if items.is_empty() {
            return Ok((analysed, None));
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
        let (mut open, mut settled) = (Vec::new(), Vec::new());
        for item in items {
            let id = item.id().clone();
            // Another tool may have written the file while the branch was being fetched.
            if !again && analyses.read(board.key(), &id) != item.file {
                continue;
            }
            let verdict = analysis::verdict(&item.feedback, &context);
            let is_open = verdict.as_ref().is_none_or(|verdict| verdict.rule == SUGGESTION_APPLIES);
            // That a suggestion applies says less than a judgement, which stays until there is a better one.
            let is_outranked = is_open
                && item.advice().is_some()
                && item
                    .analysis()
                    .is_some_and(|file| !file.by_rules && (has_judge || file.judgement.is_some()));
            let written = match &verdict {
                _ if is_outranked => Ok(false),
                Some(verdict) => analyses.write_verdict(&board.pull, &item.feedback, verdict).map(|()| true),
                None if item.analysis().is_some_and(|analysis| analysis.by_rules) => {
                    analyses.withdraw_verdict(&board.pull, &item.feedback, &branch.head).map(|()| false)
                }
                None => Ok(false),
            };
            if !is_open {
                settled.push(id.clone());
            } else if has_judge && written.is_ok() {
                let change = verdict.and_then(|verdict| verdict.change);
                open.push(Open { id: id.clone(), file: analyses.read(board.key(), &id), change });
            }
            match written {
                Ok(true) => analysed.written.push(id),
                Ok(false) => analysed.undetermined.push(id),
                Err(problem) => analysed.problems.push(problem),
            }
        }
        if settled.iter().any(|id| board.work.failed_analyses.contains_key(id)) {
            self.db.update_work(board.key(), |work| {
                work.failed_analyses.retain(|id, _| !settled.contains(id))
            })?;
        }
        self.changed();
        Ok((analysed, (!open.is_empty()).then_some(Handover { repo, branch, suppressions, open })))
    }
}

fn is_for_rules(item: &Item, again: bool, has_judge: bool) -> bool {
    let only_applies = |file: &Analysis| file.rule.as_deref() == Some(SUGGESTION_APPLIES);
    let is_void = item.has_outdated_analysis() && item.analysis().is_some_and(|file| file.by_rules);
    let lacks_advice =
        is_void || item.advice().is_none() || (has_judge && item.analysis().is_some_and(only_applies));
    item.view == View::Waiting && item.broken().is_none() && !item.is_orphan() && (again || lacks_advice)
}

pub(super) fn shared_suppressions(history: &dyn History, branch: &Branch) -> Result<Vec<Suppression>> {
    history
        .file(&branch.head, SUPPRESSIONS_PATH)
        .map_or(Ok(Vec::new()), |file| parse_suppressions(&file.bytes))
}
