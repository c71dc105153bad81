//! Fixes that an agent's plan says must come first.

use crate::board::{Board, Item};
use crate::model::{Decision, ItemId};

/// The fixes that the agent will find in its checkout, of those that the item's plan names.
pub fn present_dependencies(board: &Board, item: &Item) -> Vec<ItemId> {
    let present = dependencies(board, item).filter(|need| need.is_fix() && board.agent_hold(need).is_none());
    present.map(|need| need.id().clone()).collect()
}

/// A warning for each fix that the agent wrote without a fix that its plan depends on.
pub fn dependency_warnings(board: &Board, items: &[&Item]) -> Vec<String> {
    let warning = |item: &&Item| {
        let is_there = |it: &&Item| it.is_fix() && board.agent_hold(it).is_none();
        let need = dependencies(board, item).find(|need| {
            !item.work.agent.written_on.contains(need.id())
                && !is_published(board, need)
                && !board.group(need).iter().any(is_there)
        })?;
        Some(format!(
            "The plan for “{}” depends on “{}”, which is not being fixed now.",
            item.feedback.title, need.feedback.title
        ))
    };
    items.iter().filter(|item| item.is_fix() && item.work.agent.is_author()).filter_map(warning).collect()
}

pub fn dependencies<'a>(board: &'a Board, item: &'a Item) -> impl Iterator<Item = &'a Item> {
    board.items.iter().filter(move |other| depends_on(item, other))
}

pub fn is_published(board: &Board, item: &Item) -> bool {
    board.group(item).iter().any(|member| {
        member.pushed_commit().is_some()
            || (!member.in_round && member.decision() == Some(Decision::Implement))
    })
}

/// A plan can name the other item by an id that it had before, or by a duplicate's.
pub fn depends_on(item: &Item, other: &Item) -> bool {
    let needed = item.analysis().and_then(|it| it.plan.as_ref()).map(|plan| plan.depends_on.as_slice());
    let names = |id: &ItemId| {
        id == other.id() || other.duplicates.contains(id) || other.feedback.earlier_ids.contains(id)
    };
    let is_apart = item.id() != other.id() && !item.duplicates.contains(other.id());
    is_apart && needed.unwrap_or_default().iter().any(names)
}
