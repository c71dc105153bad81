//! Why a written fix of the agent stays out of a round: it lacks a fix that it needs, or nobody has read it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::schedule::depends_on;
use crate::app::board::{Board, Item};
use crate::app::round::{Derived, Fixes};
use crate::model::{Built, Change, Decision, FixOutcome, Held, HeldReason, ItemId, Problem, Result, Wanted};
use crate::prepare::{self, agent::runs_code};

/// What keeps fixes out of one round, beyond their own commits and checks.
#[derive(Default, Serialize)]
pub(in crate::app) struct Holds {
    held: BTreeMap<ItemId, Held>,
    /// A fix, one of the round that it needs, and what holds the first if the second is held.
    needs: Vec<(ItemId, ItemId, Held)>,
}

impl Holds {
    pub fn of(board: &Board, wanted: &[Wanted], fixes: &Fixes) -> Self {
        let mut holds = Self::default();
        for fix in wanted {
            let Ok(item) = board.item(&fix.id) else { continue };
            let agent = &item.work.agent;
            if let Change::Fix(patch) | Change::Addition(patch) = &fix.change
                && let Some(edit) = patch.iter().find(|edit| runs_code(&edit.path))
                && agent.account.is_some()
                && !fix.may_run
            {
                let cause = format!(
                    "The agent changed {:?}, which CI or a build may run, and you have not seen it.",
                    edit.path
                );
                let problem =
                    Problem::blocked(cause, "Read the diff and accept it, or trust this repository's code.");
                holds.held.insert(fix.id.clone(), Held::new(HeldReason::Unseen, problem));
            }
            if !agent.is_author() || fix.anyway {
                continue;
            }
            for need in dependencies(board, item) {
                let is_written_on = agent.written_on.contains(need.id());
                if !is_written_on && (agent.was_warned || !need.is_fix()) {
                    continue;
                }
                match fixes.of(need.id()) {
                    Some((owner, found)) if !matches!(found.change, Derived::Held(_)) => {
                        holds.needs.push((fix.id.clone(), owner.clone(), lacking(need)));
                    }
                    None if is_published(board, need) => {}
                    Some(_) | None => {
                        holds.held.entry(fix.id.clone()).or_insert_with(|| lacking(need));
                    }
                }
            }
        }
        holds
    }

    pub fn and(mut self, held: Vec<(ItemId, Held)>) -> Self {
        self.held.extend(held);
        self
    }

    /// Builds again without each fix that `refused` names, or whose dependency turned out to be held.
    pub async fn build(
        &self,
        request: prepare::Request<'_>,
        refused: impl Fn(&Built) -> Vec<(ItemId, Held)>,
    ) -> Result<Built> {
        let mut held = self.held.clone();
        loop {
            let mut wanted = request.wanted.to_vec();
            wanted.retain(|fix| !held.contains_key(&fix.id));
            let mut built = prepare::build(prepare::Request { wanted: &wanted, ..request }).await?;
            built.outcomes.extend(held.iter().map(|(id, held)| (id.clone(), FixOutcome::Held(held.clone()))));
            let is_held = |id: &ItemId| matches!(built.outcomes.get(id), Some(FixOutcome::Held(_)));
            let before = held.len();
            let unmet = self.needs.iter().filter(|(id, need, _)| is_held(need) && !is_held(id));
            held.extend(unmet.map(|(id, _, held)| (id.clone(), held.clone())));
            held.extend(refused(&built));
            if held.len() == before {
                return Ok(built);
            }
        }
    }
}

/// The fixes that the agent will find in its checkout, of those that the item's plan names.
pub(super) fn present_dependencies(board: &Board, item: &Item) -> Vec<ItemId> {
    let present = dependencies(board, item).filter(|need| need.is_fix() && board.agent_hold(need).is_none());
    present.map(|need| need.id().clone()).collect()
}

/// For a fix that was written without one that its plan names.
pub(in crate::app) fn dependency_warnings(board: &Board, items: &[&Item]) -> Vec<String> {
    let warning = |item: &&Item| {
        let is_there = |it: &&Item| it.is_fix() && board.agent_hold(it).is_none();
        let need = dependencies(board, item).find(|need| {
            !item.work.agent.written_on.contains(need.id())
                && !is_published(board, need)
                && !board.group(need).iter().any(is_there)
        })?;
        Some(format!(
            "The plan for “{}” depends on “{}”, which is not fixed in this round.",
            item.feedback.title, need.feedback.title
        ))
    };
    items.iter().filter(|item| item.is_fix() && item.work.agent.is_author()).filter_map(warning).collect()
}

fn dependencies<'a>(board: &'a Board, item: &'a Item) -> impl Iterator<Item = &'a Item> {
    board.items.iter().filter(move |other| depends_on(item, other))
}

fn is_published(board: &Board, item: &Item) -> bool {
    board.group(item).iter().any(|member| {
        let is_pushed = member.work.sent.as_ref().is_some_and(|sent| sent.commit.is_some());
        is_pushed || (!member.in_round && member.decision() == Some(Decision::Implement))
    })
}

fn lacking(need: &Item) -> Held {
    let cause = format!("This fix depends on “{}”, which is not going out with it.", need.feedback.title);
    let next_step =
        "Settle that one first. Or edit this fix, or undo that one and have this one written again.";
    Held::new(HeldReason::Blocked, Problem::blocked(cause, next_step))
}
