//! Fixes that the agent writes.
//!
//! Whatever wants the agent stores an errand on the item. A window runs errands in the background and a
//! command runs them in turn. A run needs none of the round's locks, and ends when its errand is withdrawn.

mod holds;
mod requests;
mod runs;
mod schedule;
mod views;

pub(super) use holds::{Holds, dependency_warnings};
pub(super) use requests::{after_decision, after_edit, after_undo};
pub(super) use views::{agent_fix_view, agent_round_view, agents_reply, flag_warnings};

use super::board::{Board, Item};
use super::round::Derived;
use super::wire::FixState;
use crate::model::{Built, Errand, FileEdit, FixOutcome, Held, HeldReason, Problem, digest};

impl Board {
    /// The member of the item's group that holds its fix, or is to get it.
    fn fix_holder<'a>(&'a self, item: &'a Item) -> &'a Item {
        let holds = |it: &&Item| it.work.fix.is_some() || it.work.agent.errand.is_some();
        [item].into_iter().chain(self.group(item)).find(holds).unwrap_or(item)
    }

    fn may_write(&self, item: &Item) -> bool {
        let is_on_pull = !item.is_orphan() || self.is_body(item.id());
        self.has_agent && item.is_fix() && is_on_pull && self.frozen(item).is_none()
    }

    /// The errand that will change the code of the item's fix, with the item that it is stored on.
    fn code_errand<'a>(&'a self, item: &'a Item) -> Option<(&'a Item, &'a Errand)> {
        let holder = self.fix_holder(item);
        let errand = holder.work.agent.errand.as_ref()?;
        (errand.changes_code() && self.may_write(holder)).then_some((holder, errand))
    }

    /// Keeps a fix out of the round while it is not what the person asked for.
    pub(super) fn agent_hold(&self, item: &Item) -> Option<Held> {
        let (holder, errand) = self.code_errand(item)?;
        Some(match &holder.work.agent.failure {
            Some(problem) => Held::new(HeldReason::AgentFailed, problem.clone()),
            None => Held::new(
                HeldReason::Writing,
                Problem::blocked(
                    format!("{}.", views::doing(errand)),
                    "It joins the round when it is ready.",
                ),
            ),
        })
    }

    pub(super) fn agent_state(&self, item: &Item, built: Option<&Built>) -> Option<FixState> {
        let holder = self.fix_holder(item);
        let is_unread = matches!(
            built.and_then(|built| built.outcomes.get(holder.id())),
            Some(FixOutcome::Held(held)) if held.reason == HeldReason::Unseen
        );
        match self.agent_hold(item) {
            Some(held) if held.reason == HeldReason::Writing => Some(FixState::Writing),
            Some(_) => Some(FixState::Held),
            None if is_unread && item.is_fix() && holder.work.agent.account.is_some() => {
                Some(FixState::Unread)
            }
            None => (self.may_write(item) && !self.has_fix(item)).then_some(FixState::Writing),
        }
    }

    pub(super) fn agent_progress(&self) -> u32 {
        let errands = self.work.items.values().fold(0, |sum: u32, work| sum.wrapping_add(work.agent.serial));
        errands.wrapping_mul(2) + u32::from(self.review_due().is_none())
    }

    /// Names what a reply was written from.
    fn reply_digest(&self, patch: &[FileEdit]) -> String {
        let tone = self.settings.reply_tone.as_deref().unwrap_or_default();
        digest(&[&Derived::Patch(patch.to_vec()).digest(), tone], 32)
    }

    /// Names the round's fixes, if they are to be reviewed.
    fn review_digest(&self) -> Option<String> {
        let queue = self.fix_queue();
        let has_agents = queue.iter().any(|item| self.may_write(item) && item.work.agent.is_author());
        (self.settings.review_pass && has_agents).then(|| {
            let fixes: Vec<_> = queue.iter().map(|item| (item.id(), item.work.fix_digest())).collect();
            digest(&[&serde_json::json!(fixes).to_string()], 32)
        })
    }

    fn review_due(&self) -> Option<String> {
        self.review_digest().filter(|of| self.work.review.as_ref().is_none_or(|review| &review.of != of))
    }
}
