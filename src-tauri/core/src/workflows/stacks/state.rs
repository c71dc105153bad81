//! Which review decides a stack's state.

use std::collections::HashSet;

use crate::model::{Attempt, ItemId, Problem, Result, Scope, Stack, StackState};

/// A branch's reviews, with what became of their notes.
pub struct Reviews<'a> {
    /// Oldest first.
    pub attempts: &'a [Attempt],
    /// The notes that were declined, or whose fix is on the branch.
    pub settled: &'a HashSet<ItemId>,
}

impl<'a> Reviews<'a> {
    /// The newest review of these very commits, or a finished one of the same patch.
    pub fn standing(&self, stack: &Stack) -> Option<&'a Attempt> {
        let is_same_patch = |seen: &Stack| seen.patch_hash.is_some() && seen.patch_hash == stack.patch_hash;
        let newest = self.attempts.iter().rev().filter_map(|attempt| Some((attempt, attempt.stack()?)));
        let (attempt, seen) =
            newest.into_iter().find(|(_, seen)| seen.commits == stack.commits || is_same_patch(seen))?;
        let carries = match attempt.status {
            // An `amend!` leaves the patch alone, and is there to be read.
            StackState::Approved | StackState::Feedback => stack.amend_count <= seen.amend_count,
            StackState::NeedsReview | StackState::Reviewing | StackState::Incomplete => false,
        };
        let is_addressed = attempt.status == StackState::Feedback && self.is_settled(attempt);
        ((seen.commits == stack.commits || carries) && !is_addressed).then_some(attempt)
    }

    pub fn state(&self, stack: &Stack) -> StackState {
        self.standing(stack).map_or(StackState::NeedsReview, |attempt| attempt.status)
    }

    /// Every state in order, with the number of commits that are in it.
    pub fn summary(&self, stacks: &[Stack]) -> [(StackState, usize); 5] {
        let states: Vec<_> = stacks.iter().map(|stack| (self.state(stack), stack.commits.len())).collect();
        StackState::ALL.map(|state| (state, states.iter().filter(|it| it.0 == state).map(|it| it.1).sum()))
    }

    /// Whether the review's notes still ask for something. The notes of a review that another has replaced do not.
    pub fn is_pending(&self, attempt: &Attempt, stacks: &[Stack]) -> bool {
        let is_this = |other: &Attempt| other.id == attempt.id;
        attempt.status == StackState::Feedback
            && match &attempt.scope {
                Scope::Stack(_) => stacks.iter().any(|stack| self.standing(stack).is_some_and(is_this)),
                Scope::Files { .. } => {
                    let newest = self.attempts.iter().rfind(|other| other.scope == attempt.scope);
                    newest.is_some_and(is_this) && !self.is_settled(attempt)
                }
            }
    }

    /// The finished reviews of this stack and of its earlier versions, newest first.
    pub fn lineage(&self, stack: &Stack, stacks: &[Stack]) -> Vec<&'a Attempt> {
        let leads_here = |attempt: &&Attempt| {
            attempt.status != StackState::Reviewing
                && attempt.stack().is_some_and(|seen| successor(seen, stacks) == Some(stack))
        };
        self.attempts.iter().rev().filter(leads_here).collect()
    }

    pub fn check_approvable(&self, stacks: &[Stack]) -> Result<()> {
        if self.attempts.iter().any(|it| it.status == StackState::Reviewing && it.stack().is_some()) {
            return Err(Problem::blocked("A review is under way on this branch.", "Finish it first."));
        }
        match stacks.iter().find(|stack| self.state(stack) == StackState::Feedback) {
            None => Ok(()),
            Some(stack) => Err(Problem::blocked(
                format!("Feedback is pending on {} “{}”.", stack.range(), stack.subject),
                "Implement or decline its notes, or review it again.",
            )),
        }
    }

    fn is_settled(&self, attempt: &Attempt) -> bool {
        attempt.notes.iter().all(|note| self.settled.contains(&attempt.item_id(note)))
    }
}

/// The stack that `seen` has become since the branch was rewritten. It does not inherit the state of `seen`.
pub fn successor<'a>(seen: &Stack, stacks: &'a [Stack]) -> Option<&'a Stack> {
    let only = |is_it: &dyn Fn(&Stack) -> bool| {
        let mut found = stacks.iter().filter(|stack| is_it(stack));
        found.next().filter(|_| found.next().is_none())
    };
    only(&|stack| stack.original() == seen.original())
        .or_else(|| only(&|stack| stack.change_id.is_some() && stack.change_id == seen.change_id))
        .or_else(|| only(&|stack| stack.patch_hash.is_some() && stack.patch_hash == seen.patch_hash))
        .or_else(|| only(&|stack| stack.subject == seen.subject))
}

/// How a review ends. An untouched one has no outcome, and is discarded.
pub fn outcome(attempt: &Attempt) -> Option<StackState> {
    if attempt.written_notes().next().is_some() {
        Some(StackState::Feedback)
    } else if attempt.reviewed.is_empty() {
        None
    } else if attempt.paths.iter().all(|path| attempt.reviewed.contains(path)) {
        Some(StackState::Approved)
    } else {
        Some(StackState::Incomplete)
    }
}
