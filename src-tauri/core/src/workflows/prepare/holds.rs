//! Why a fix that applies stays out of a round: it lacks a fix that it needs, it has to be read first, or its
//! reply is held.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::board::{Board, Fixes, Item, ResolvedFix, dependencies, is_published};
use crate::model::{Built, Change, FixOutcome, FixRequest, Held, HeldReason, ItemId, Problem, Result};
use crate::services::clones::TreeLock;
use crate::workflows::prepare;
use crate::workflows::prepare::agent::{ignored_flags, runs_code};

/// What keeps fixes out of one round, beyond their own commits and checks.
#[derive(Default, Serialize)]
pub struct Holds {
    held: BTreeMap<ItemId, Held>,
    /// Each entry is a fix, another fix of the round that it needs, and why the first is held if the second is.
    needs: Vec<(ItemId, ItemId, Held)>,
}

impl Holds {
    pub fn of(board: &Board, wanted: &[FixRequest], fixes: &Fixes) -> Self {
        let mut holds = Self::default();
        for fix in wanted {
            let Ok(item) = board.item(&fix.id) else { continue };
            if let Some(what) = item.outdated_work() {
                let cause = format!(
                    "You {what} before {} wrote what the comment says now.",
                    item.feedback.author.login
                );
                let problem = Problem::blocked(
                    cause,
                    "Read their words, then change your answer or accept it as it is.",
                );
                holds.held.insert(fix.id.clone(), Held::new(HeldReason::Unseen, problem));
            }
            if let Some(held) = board.held_in_doubt(item) {
                holds.held.insert(fix.id.clone(), held);
                continue;
            }
            let agent = &item.work.agent;
            if let Change::Fix(patch) | Change::Addition(patch) = &fix.change
                && let Some(edit) = patch.iter().find(|edit| runs_code(&edit.path))
                && agent.report.is_some()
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
            if let Some(flag) = agent.report.as_ref().and_then(|report| ignored_flags(&report.ignored).pop())
                && item.work.seen != fixes.of(&fix.id).map(|(_, fix)| fix.change.digest())
            {
                let held =
                    Held::because(HeldReason::Unseen, flag, "Read the diff, then accept or revise it.");
                holds.held.insert(fix.id.clone(), held);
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
                    Some((owner, found)) if !matches!(found.change, ResolvedFix::Held(_)) => {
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
        _: &TreeLock,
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

fn lacking(need: &Item) -> Held {
    let cause = format!("This fix depends on “{}”, which is not going out with it.", need.feedback.title);
    let next_step =
        "Settle that one first. Or edit this fix, or undo that one and have this one written again.";
    Held::new(HeldReason::Blocked, Problem::blocked(cause, next_step))
}
