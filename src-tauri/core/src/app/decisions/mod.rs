//! Deciding, undoing, and the drafts and choices that go with a decision.

mod bulk;
#[cfg(test)]
mod tests;

use jiff::SignedDuration;

use super::board::{Board, Item};
use super::wire::{Adjust, Adjustment, Decide, OnItem, OnPull, SaveDraft, View};
use super::{App, fixing};
use crate::model::{Decided, Decision, Problem, Result, Timestamp, Work};
use crate::publish::MAX_REPLY_CHARS;

impl App {
    pub async fn decide(&self, request: Decide) -> Result<()> {
        let board = self.board(&request.pull)?;
        if self.store_decision(&board, &request)? {
            self.prepare_in_background(board.key());
        }
        self.changed();
        Ok(())
    }

    /// Stores a decision, and says whether it changes the round's fixes.
    fn store_decision(&self, board: &Board, request: &Decide) -> Result<bool> {
        let item = board.item(&request.id)?;
        if request.read.as_ref().is_some_and(|read| *read != item.feedback.request) {
            let cause = "The reviewer has edited the comment since you read it.";
            return Err(Problem::blocked(cause, "Read it as it is now, and decide again."));
        }
        let items = covered(board, request)?;
        let decision = request.decision;
        let is_defer = decision == Decision::Defer;
        let typed = request.reply.as_deref().map(tidy).transpose()?.flatten();
        if request.until.is_some_and(|day| day <= crate::app::today()) {
            return Err(Problem::usage("That day has come already.", "Choose a day after today."));
        }
        items.iter().try_for_each(|item| check_decidable(board, item, decision))?;

        // The files come first: they are the truth, and the rest can be done without.
        let now = Timestamp::now();
        let analyses = self.analyses()?;
        let has_own_fix = items.iter().any(|member| member.work.has_own_fix());
        let saved = item.work.drafts.get(&decision).filter(|draft| !is_defer && !draft.trim().is_empty());
        for member in &items {
            let kept = member.decided.as_ref().filter(|it| it.decision == decision && !is_defer);
            let decided = Decided {
                decision,
                at: Some(now),
                reply: typed.clone().or_else(|| saved.cloned()).or_else(|| kept?.reply.clone()),
                until: request.until.filter(|_| is_defer),
                follow_up: is_defer && request.follow_up == Some(true),
                request: Some(member.feedback.request.clone()),
                // Before the first sync the reviewer's proposal is not known, and only the file's copy was shown.
                fix: (decision == Decision::Implement && (has_own_fix || !member.is_orphan()))
                    .then(|| chosen_fix(member, has_own_fix)),
            };
            analyses.decide(&board.pull, &member.feedback, &decided)?;
        }
        // The item that the person chose goes just before its duplicates, so that its proposal is the one used.
        let queued_at = items.iter().filter_map(|item| item.work.queued_at).min().unwrap_or(now);
        self.change_work(board, &items, |item, work| {
            fixing::after_decision(item, decision, work);
            if item.decision() != Some(decision) {
                work.choice = None;
                // A choice to resolve belongs to the decision that it was made for.
                work.resolve = work.resolve.filter(|_| item.decision().is_none());
            }
            if item.executed_at.is_some() || item.decided.is_none() {
                (work.sent, work.is_stranded) = (None, false);
            }
            if decision == Decision::Implement {
                let behind = SignedDuration::from_nanos(i64::from(item.id() != &request.id));
                work.queued_at = Some(queued_at.checked_add(behind).unwrap_or(queued_at));
            }
            if let Some(typed) = &typed {
                work.drafts.insert(decision, typed.clone());
            }
        })?;
        Ok(decision == Decision::Implement || items.iter().any(|item| item.is_fix()))
    }

    pub async fn undo(&self, request: OnItem) -> Result<()> {
        let board = self.board(&request.pull)?;
        self.reset(&board, &board.group(board.item(&request.id)?))
    }

    /// Takes back the decision on this item, and not on its duplicates.
    pub async fn undo_alone(&self, request: OnItem) -> Result<()> {
        let board = self.board(&request.pull)?;
        self.reset(&board, &[board.item(&request.id)?])
    }

    pub async fn abort(&self, request: OnPull) -> Result<()> {
        let key = request.pull.clone();
        self.cancel(request).await?;
        let board = self.board(&key)?;
        let items: Vec<&Item> =
            board.items.iter().filter(|it| it.in_round && board.frozen(it).is_none()).collect();
        self.db.update_work(&key, |work| {
            work.fold = false;
            work.request_review = false;
            work.suppressions.clear();
            work.previewed_on = None;
        })?;
        self.reset(&board, &items)
    }

    pub async fn save_draft(&self, request: SaveDraft) -> Result<()> {
        let board = self.board(&request.pull)?;
        let items = board.group(board.item(&request.id)?);
        let reply = request.text.as_deref().map(tidy).transpose()?.flatten();
        for item in items.iter().filter(|item| item.in_round && item.decision() == Some(request.decision)) {
            // Typing must not turn a silent defer into one that speaks.
            if request.decision != Decision::Defer
                || item.decided.as_ref().is_some_and(|it| it.reply.is_some())
            {
                self.analyses()?.set_reply(board.key(), item.id(), reply.as_deref())?;
            }
        }
        self.change_work(&board, &items, |_, work| {
            match &request.text {
                Some(text) => work.drafts.insert(request.decision, text.clone()),
                None => work.drafts.remove(&request.decision),
            };
        })
    }

    pub async fn adjust(&self, request: Adjust) -> Result<()> {
        let board = self.board(&request.pull)?;
        let item = board.item(&request.id)?;
        let items = board.fix_group(item);
        let digests = match request.change {
            Adjustment::Anyway { .. } | Adjustment::Seen { .. } => self.fix_digests(&board, &items).await?,
            Adjustment::Choice { .. }
            | Adjustment::Resolve { .. }
            | Adjustment::Target { .. }
            | Adjustment::Subject { .. } => Default::default(),
        };
        self.change_work(&board, &items, |item, work| match &request.change {
            Adjustment::Choice { choice } => work.choice = Some(*choice),
            Adjustment::Resolve { resolve } => work.resolve = Some(*resolve),
            Adjustment::Target { commit } => work.target.clone_from(commit),
            Adjustment::Subject { text } => {
                work.subject = text.clone().filter(|text| !text.trim().is_empty())
            }
            Adjustment::Anyway { digest } => {
                let shown = digests.get(item.id()).filter(|now| digest.as_ref().is_none_or(|it| it == *now));
                work.anyway = shown.cloned().or(work.anyway.take());
            }
            Adjustment::Seen { digest } => work.seen = digest.as_ref().or(digests.get(item.id())).cloned(),
        })?;
        if item.is_fix() && !matches!(request.change, Adjustment::Choice { .. } | Adjustment::Resolve { .. })
        {
            self.prepare_in_background(board.key());
        }
        self.changed();
        Ok(())
    }

    pub async fn split(&self, request: OnItem) -> Result<()> {
        let board = self.board(&request.pull)?;
        let is_fix = board.item(&request.id)?.is_fix();
        self.db.update_work(board.key(), |work| work.marks.split.insert(request.id))?;
        if is_fix {
            self.prepare_in_background(board.key());
        }
        self.changed();
        Ok(())
    }

    pub async fn treat_as_feedback(&self, request: OnItem) -> Result<()> {
        let board = self.board(&request.pull)?;
        board.item(&request.id)?;
        self.db.update_work(board.key(), |work| work.marks.as_feedback.insert(request.id))?;
        self.analyse_in_background();
        self.changed();
        Ok(())
    }

    pub(super) fn reset(&self, board: &Board, items: &[&Item]) -> Result<()> {
        items.iter().try_for_each(|item| check_undoable(board, item))?;
        let analyses = self.analyses()?;
        for item in items.iter().filter(|item| item.decided.is_some()) {
            analyses.reset(board.key(), item.id())?;
        }
        self.change_work(board, items, |item, work| {
            (work.choice, work.resolve) = (None, None);
            fixing::after_undo(work);
            if let Some(decided) = &item.decided {
                work.drafts.extend(decided.reply.clone().map(|reply| (decided.decision, reply)));
            }
        })?;
        if items.iter().any(|item| item.is_fix()) {
            self.prepare_in_background(board.key());
        }
        self.changed();
        Ok(())
    }

    pub(super) fn change_work(
        &self,
        board: &Board,
        items: &[&Item],
        change: impl Fn(&Item, &mut Work),
    ) -> Result<()> {
        let after = self.db.update_work(board.key(), |all| {
            let mut after = Vec::new();
            for item in items {
                let work = all.items.entry(item.work_key().to_owned()).or_default();
                work.follow(item.id());
                change(item, work);
                after.push((item.id(), work.has_own_fix()));
            }
            all.is_removed = false;
            after
        })?;
        // The analysis files outlive the database, so they say when a proposal has been replaced.
        let has_own_fix = |item: &Item| {
            after.iter().find(|(id, _)| *id == item.id()).map_or(item.work.has_own_fix(), |(_, has)| *has)
        };
        for item in items.iter().filter(|item| item.work.has_own_fix() != has_own_fix(item)) {
            let group = board.group(item);
            let is_replaced = group.iter().any(|member| has_own_fix(member));
            for member in group {
                self.analyses()?.set_fix(board.key(), member.id(), chosen_fix(member, is_replaced))?;
            }
        }
        Ok(())
    }
}

fn chosen_fix(item: &Item, is_replaced: bool) -> String {
    if is_replaced { Decided::OWN_FIX.to_owned() } else { item.proposal_digest() }
}

/// The items that one decision is for.
fn covered<'a>(board: &'a Board, request: &Decide) -> Result<Vec<&'a Item>> {
    let item = board.item(&request.id)?;
    Ok(if request.alone == Some(true) { vec![item] } else { board.group(item) })
}

fn check_undoable(board: &Board, item: &Item) -> Result<()> {
    item.broken().cloned().or_else(|| board.frozen(item)).map_or(Ok(()), Err)?;
    match item.executed_at.is_some() && !item.is_silent_defer() {
        true => Err(executed(item)),
        false => Ok(()),
    }
}

pub(super) fn check_decidable(board: &Board, item: &Item, decision: Decision) -> Result<()> {
    if let Some(problem) = item.broken() {
        return Err(problem.clone());
    }
    if let Some(problem) = board.frozen(item).filter(|_| item.decision() != Some(decision)) {
        return Err(problem);
    }
    // An answered thread that is still open can take another kind of answer, but not the same one again.
    let is_repeat = item.decision() == Some(decision) && decision != Decision::Defer;
    match item.executed_at.is_some() && (item.view == View::Done || is_repeat) {
        true => Err(executed(item)),
        false => Ok(()),
    }
}

fn executed(item: &Item) -> Problem {
    let cause = format!("The decision on “{}” has been published.", item.feedback.title);
    Problem::blocked(
        cause,
        "Answer on GitHub if there is more to say. A reviewer's follow-up comes back as a new item.",
    )
}

/// A blank reply is no reply.
fn tidy(text: &str) -> Result<Option<String>> {
    if text.chars().count() > MAX_REPLY_CHARS {
        let cause = format!("A reply can hold {MAX_REPLY_CHARS} characters, and this one has more.");
        return Err(Problem::usage(cause, "Shorten it."));
    }
    Ok(Some(text.replace("\r\n", "\n").trim_end().to_owned()).filter(|text| !text.is_empty()))
}
