//! Which of the agents' proposals an item shows, and whether the item is still what that was made for.

use super::{Board, Item, check_decidable};
use crate::model::{Outcome, Problem, Proposal, ProposalTarget, Result};
use crate::wire::{ProposalRow, ProposalState, View};

/// A proposal as one item has it.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub proposal: &'a Proposal,
    pub target: &'a ProposalTarget,
    /// The item that the agent named, which can be a duplicate of the one that shows it.
    pub item: &'a Item,
}

impl Board {
    /// The newest proposal for the item or its duplicates. One that was dismissed comes only if no other is left.
    pub fn offer<'a>(&'a self, item: &'a Item) -> Option<Offer<'a>> {
        let is_for_item = |it: &Offer| it.item.id() == item.id() || item.duplicates.contains(it.item.id());
        let offers = self.work.proposals.iter().flat_map(|proposal| self.offers_of(proposal));
        offers
            .filter(|it| is_for_item(it) && self.is_unanswered(*it))
            .max_by_key(|it| !it.proposal.is_dismissed)
    }

    /// One for each of its items that is still there.
    pub fn offers_of<'a>(&'a self, proposal: &'a Proposal) -> impl Iterator<Item = Offer<'a>> {
        proposal.targets.iter().filter_map(move |target| {
            Some(Offer { proposal, target, item: self.items.iter().find(|it| it.work_key() == target.work)? })
        })
    }

    /// Whether the person has yet to accept it, or to decide the item in another way.
    pub fn is_unanswered(&self, Offer { proposal, target, item }: Offer) -> bool {
        // Undo leaves a resolution in place, where it is offered as any other is.
        let is_stored = proposal.resolution().is_some_and(|it| self.resolution(item.id()) == Some(it));
        let is_undecided = self.decision_mark(item).is_none_or(|now| Some(now) == target.decided);
        item.view != View::Done && is_undecided && !is_stored
    }

    /// Why the proposal is about something else than its items are now, as far as that shows without the code.
    pub fn outdated(&self, proposal: &Proposal) -> Option<Problem> {
        let changed = self.offers_of(proposal).find_map(|Offer { target, item, .. }| {
            let conflict = self.conflict(item.id()).ok().map(|(_, conflict)| conflict);
            if proposal.resolution().is_some_and(|it| Some(&it.conflict) != conflict) {
                Some("A side of the conflict has changed since.")
            } else if *item.id() != target.id {
                Some("The thread has changed since.")
            } else if item.feedback.request_digest == target.request {
                None
            } else if item.check.is_some() {
                Some("The check has failed in another way since.")
            } else {
                Some("The reviewer has edited the comment or written again since.")
            }
        });
        changed.map(stale).or_else(|| self.offers_of(proposal).find_map(|offer| self.overruled(offer)))
    }

    /// A patch cannot be cut into each item's part, so it falls with any item that is decided in another way.
    fn overruled(&self, Offer { proposal, target, item }: Offer) -> Option<Problem> {
        let outcome = item.outcome().filter(|_| self.decision_mark(item) != target.decided)?;
        let how = match outcome {
            _ if proposal.targets.len() == 1 => return None,
            Outcome::Implement if proposal.is_fix_of(&self.fix_holder(item).work) => return None,
            Outcome::Implement => "has another fix".to_owned(),
            other => format!("is {}", other.past()),
        };
        Some(Problem::blocked(
            format!("It also holds the change for “{}”, which {how} now.", item.feedback.title),
            "Ask your agent for a fix without that change, or take that decision back.",
        ))
    }

    /// The round's other items whose accepted fix holds the change that was proposed for this one.
    pub fn accepted_with<'a>(&'a self, item: &'a Item) -> Vec<&'a Item> {
        let group = self.group(item);
        let is_own = |other: &Item| group.iter().any(|it| it.id() == other.id());
        let shared = Vec::from_iter(
            self.work.proposals.iter().filter(|it| self.offers_of(it).any(|offer| is_own(offer.item))),
        );
        let holds_change = |other: &&Item| {
            let holder = self.fix_holder(other);
            holder.work.fix_proposed_by().is_some()
                && (holder.has_same_fix(self.fix_holder(item))
                    || shared.iter().any(|it| it.is_fix_of(&holder.work)))
        };
        self.fix_queue().into_iter().filter(|other| !is_own(other)).filter(holds_change).collect()
    }

    /// Refuses an outcome that the person could not choose now, and one that would overrule them.
    pub fn check_proposable(&self, item: &Item, outcome: Outcome, has_code: bool) -> Result<()> {
        let title = &item.feedback.title;
        let leave =
            |cause: String| Err(Problem::blocked(cause, "Leave it, unless the author takes that back."));
        // A deferral only puts the item off, and a fix that is decided on may be missing or may fail.
        let is_open = match item.outcome() {
            None => true,
            Some(Outcome::Defer) => outcome != Outcome::Defer,
            Some(_) => item.is_fix() && has_code,
        };
        if let Some(decided) = item.outcome().filter(|_| !is_open) {
            return leave(format!("The author has decided that “{title}” is {}.", decided.past()));
        }
        if self.resolution(item.id()).is_some_and(|it| it.agent_summary.is_none()) {
            return leave(format!("The author has resolved “{title}”."));
        }
        if item.view == View::Done {
            return Err(Problem::blocked(format!("“{title}” waits no longer."), "Leave it."));
        }
        if let Some(problem) = self.frozen(item).or_else(|| self.closed().filter(|_| has_code)) {
            return Err(problem);
        }
        // The resolution that Implement needs comes with the proposal.
        if item.is_conflict() && has_code { Ok(()) } else { check_decidable(self, item, outcome) }
    }

    pub fn proposal_target(&self, item: &Item, reply: Option<String>) -> ProposalTarget {
        ProposalTarget {
            work: item.work_key().to_owned(),
            id: item.id().clone(),
            request: item.feedback.request_digest.clone(),
            decided: self.decision_mark(item),
            reply,
        }
    }

    pub(super) fn proposal_row(&self, item: &Item) -> Option<ProposalRow> {
        let proposal = self.offer(item)?.proposal;
        Some(ProposalRow::of(proposal, proposal.misfit.is_some() || self.outdated(proposal).is_some()))
    }

    fn decision_mark(&self, item: &Item) -> Option<String> {
        let fix = || self.fix_holder(item).work.fix_digest().unwrap_or_default();
        item.outcome().map(|outcome| format!("{} {}", outcome.past(), fix()))
    }
}

/// The obstacle of a proposal that no longer fits, for this reason.
pub fn stale(cause: impl Into<String>) -> Problem {
    Problem::blocked(cause.into(), "Ask your agent to look again, or decide the item yourself.")
}

impl ProposalRow {
    pub fn of(proposal: &Proposal, is_stale: bool) -> Self {
        let state = match (proposal.is_dismissed, is_stale) {
            (true, _) => ProposalState::Dismissed,
            (false, true) => ProposalState::Stale,
            (false, false) => ProposalState::Open,
        };
        Self { source: proposal.source.clone(), outcome: proposal.outcome, state }
    }
}
