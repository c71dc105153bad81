//! Joins duplicates into groups that are decided as one.

use crate::board::Item;
use crate::model::ItemId;
use crate::wire::{Advice, View};

/// Duplicates are linked only while their states are equal. One that was decided apart stays apart, and so
/// does one with a draft or a fix that acting together would overwrite.
pub fn link_group(items: &mut [Item], group: &[ItemId]) {
    let can_join = |item: &Item| item.view != View::SetAside && item.broken().is_none();
    let mut parts: Vec<Vec<usize>> = Vec::new();
    for (index, item) in items.iter().enumerate().filter(|(_, it)| group.contains(it.id()) && can_join(it)) {
        match parts.iter_mut().find(|part| part.iter().all(|&other| can_share_decision(item, &items[other])))
        {
            Some(part) => part.push(index),
            None => parts.push(vec![index]),
        }
    }
    for part in parts {
        let ids: Vec<ItemId> = part.iter().map(|&index| items[index].id().clone()).collect();
        for (&index, id) in part.iter().zip(&ids) {
            items[index].lead = ids.first().filter(|lead| *lead != id).cloned();
            items[index].duplicates = ids.iter().filter(|other| *other != id).cloned().collect();
        }
    }
}

fn can_share_decision(a: &Item, b: &Item) -> bool {
    fn state(item: &Item) -> impl PartialEq {
        let is_fixed = item.view == View::Waiting && item.advice() == Some(Advice::AlreadyFixed);
        let drafts: Vec<_> = item.work.drafts.iter().filter(|(_, text)| !text.trim().is_empty()).collect();
        (item.view, item.in_round, item.outcome(), is_fixed, drafts)
    }
    state(a) == state(b)
        && a.proposal().zip(b.proposal()).is_none_or(|(a, b)| a == b)
        && a.work.fix.as_ref().zip(b.work.fix.as_ref()).is_none_or(|(a, b)| a == b)
}
