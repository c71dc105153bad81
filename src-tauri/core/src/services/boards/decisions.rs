//! Storing decisions in the analysis files, and the work that goes with them in the database.

use jiff::SignedDuration;

use crate::board::{
    Board, Item, after_decision, after_undo, check_decidable, check_read, check_undoable, covered, tidy,
};
use crate::model::{Choice, Decided, Decision, ItemId, Outcome, Problem, PullKey, Result, Work};
use crate::services::boards::Boards;
use crate::wire::{Decide, OnItem};

impl Boards {
    pub async fn decide(&self, request: Decide) -> Result<()> {
        let board = self.load(&request.pull)?;
        self.jobs.round_changed(board.key(), self.store_decision(&board, &request)?);
        Ok(())
    }

    /// Decides Implement for the item and its duplicates, with the saved draft as the reply.
    pub async fn implement(&self, pull: &PullKey, id: &ItemId) -> Result<()> {
        self.decide(Decide::new(OnItem { pull: pull.clone(), id: id.clone() }, Outcome::Implement)).await
    }

    /// Stores a decision, and says whether it changes the round's fixes.
    pub fn store_decision(&self, board: &Board, request: &Decide) -> Result<bool> {
        let item = board.item(&request.id)?;
        check_read(item, request.read.as_deref())?;
        let items = covered(board, request)?;
        let (outcome, decision) = (request.outcome, request.outcome.decision());
        // These send no draft: only a reply that is given with them.
        let takes_draft = decision != Decision::Defer || outcome.is_reply();
        let typed = request.reply.as_deref().map(tidy).transpose()?.flatten();
        if outcome == Outcome::Done && typed.is_some() {
            return Err(Problem::usage("Done sends no reply.", "Answer the item instead."));
        }
        if request.until.is_some_and(|day| day <= self.home.today()) {
            return Err(Problem::usage("That day has come already.", "Choose a day after today."));
        }
        items.iter().try_for_each(|item| check_decidable(board, item, outcome))?;
        if outcome.is_reply() && typed.is_none() && board.draft(item, outcome).is_none() {
            let next_step = "Write the reply first. In a terminal, give it with --reply.";
            return Err(Problem::usage("There is no reply to send.", next_step));
        }

        // The analysis files are written before the database, because they alone record the decision.
        let now = self.home.now();
        let analyses = self.home.analyses()?;
        let has_own_fix = items.iter().any(|member| member.work.has_own_fix());
        let saved =
            item.work.drafts.get(&outcome.draft()).filter(|draft| takes_draft && !draft.trim().is_empty());
        for member in &items {
            let is_same = member.outcome() == Some(outcome);
            let kept = (member.decided.as_ref()).filter(|it| {
                takes_draft && (is_same || member.in_round && it.outcome.draft() == outcome.draft())
            });
            let decided = Decided {
                outcome,
                at: Some(now),
                reply: typed.clone().or_else(|| saved.cloned()).or_else(|| kept?.reply.clone()),
                until: request.until.filter(|_| outcome.stays_open()),
                follow_up: outcome.stays_open() && request.follow_up == Some(true),
                thumbs_up: outcome == Outcome::Done && request.thumbs_up == Some(true),
                skips_reply: is_same && member.work.choice == Some(Choice::Skip),
                request: Some(member.request()),
                // Before the first sync the reviewer's proposal is not known, and only the file's copy was shown.
                fix: (decision == Decision::Implement && (has_own_fix || !member.is_orphan()))
                    .then(|| chosen_fix(member, has_own_fix)),
            };
            analyses.decide(&board.pull, &member.feedback, &decided)?;
        }
        // The item that the person chose goes just before its duplicates, so that its proposal is the one used.
        let queued_at = items.iter().filter_map(|item| item.work.queued_at).min().unwrap_or(now);
        self.change_work(board, &items, |item, work| {
            after_decision(item, decision, work);
            if item.outcome() != Some(outcome) {
                work.choice = None;
                // A choice to resolve belongs to the decision that it was made for.
                work.resolve = work.resolve.filter(|_| item.decision().is_none());
            }
            work.resolve = request.resolve.or(work.resolve);
            if item.executed_at.is_some() || item.decided.is_none() {
                (work.sent, work.is_stranded) = (None, false);
            }
            if decision == Decision::Implement {
                let behind = SignedDuration::from_nanos(i64::from(item.id() != &request.id));
                work.queued_at = Some(queued_at.checked_add(behind).unwrap_or(queued_at));
                work.ask_for(&item.feedback);
            }
            if let Some(typed) = &typed {
                work.drafts.insert(outcome.draft(), typed.clone());
            }
        })?;
        if decision != Decision::Implement {
            self.reopen_accepted_with(board, item)?;
        }
        // A resolution can go out only with an update.
        if decision == Decision::Implement && item.is_conflict() {
            self.home.db.update_work(board.key(), |work| _ = work.update.get_or_insert_default())?;
        }
        Ok(decision == Decision::Implement || items.iter().any(|item| item.is_fix() || item.is_resolution()))
    }

    pub fn reset(&self, board: &Board, items: &[&Item]) -> Result<()> {
        items.iter().try_for_each(|item| check_undoable(board, item))?;
        let analyses = self.home.analyses()?;
        for item in items.iter().filter(|item| item.decided.is_some()) {
            analyses.reset(board.key(), item.id())?;
        }
        self.change_work(board, items, |item, work| {
            (work.choice, work.resolve) = (None, None);
            after_undo(work);
            if let Some(decided) = &item.decided {
                work.drafts.extend(decided.reply.clone().map(|reply| (decided.outcome.draft(), reply)));
            }
            work.undo_acceptance();
        })?;
        self.jobs.round_changed(board.key(), items.iter().any(|item| item.is_fix() || item.is_resolution()));
        Ok(())
    }

    pub fn change_work(
        &self,
        board: &Board,
        items: &[&Item],
        change: impl Fn(&Item, &mut Work),
    ) -> Result<()> {
        let after = self.home.db.update_work(board.key(), |all| {
            let mut after = Vec::new();
            for item in items {
                let work = all.items.entry(item.work_key().to_owned()).or_default();
                work.follow(item.id());
                work.choice = work.choice.or(item.work.choice);
                work.change_for(&item.feedback.request_digest, |work| change(item, work));
                after.push((item.id(), work.has_own_fix(), work.choice == Some(Choice::Skip)));
            }
            all.is_removed = false;
            after
        })?;
        // The analysis files outlive the database, so they say when a reply is skipped or a proposal replaced.
        for (item, &(id, _, skips)) in items.iter().zip(&after) {
            if skips != (item.work.choice == Some(Choice::Skip)) {
                self.home.analyses()?.set_skips_reply(board.key(), id, skips)?;
            }
        }
        let has_own_fix = |item: &Item| {
            after.iter().find(|(id, ..)| *id == item.id()).map_or(item.work.has_own_fix(), |(_, has, _)| *has)
        };
        for item in items.iter().filter(|item| item.work.has_own_fix() != has_own_fix(item)) {
            let group = board.group(item);
            let is_replaced = group.iter().any(|member| has_own_fix(member));
            for member in group {
                self.home.analyses()?.set_fix(board.key(), member.id(), chosen_fix(member, is_replaced))?;
            }
        }
        Ok(())
    }
}

fn chosen_fix(item: &Item, is_replaced: bool) -> String {
    if is_replaced { Decided::OWN_FIX.to_owned() } else { item.proposal_digest() }
}
