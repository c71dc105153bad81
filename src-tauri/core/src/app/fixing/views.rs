//! The agent's work as an item and a preview show it.

use crate::app::board::{Board, Item};
use crate::app::wire::{AgentFixView, AgentRoundView, ChangeToTest, Entry};
use crate::model::{Decision, Errand, FileEdit, ItemId};

pub(super) fn doing(errand: &Errand) -> &'static str {
    match errand {
        Errand::Write => "The agent is writing the fix",
        Errand::Revise { .. } => "The agent is revising the fix",
        Errand::MendCheck { .. } => "The agent is mending a failed check",
        Errand::MendFindings { .. } => "The agent is mending what the review found",
        Errand::Reply { .. } => "The agent is rewriting the reply",
    }
}

pub(in crate::app) fn agent_fix_view(board: &Board, item: &Item) -> Option<AgentFixView> {
    let agent = &board.has_agent.then(|| board.fix_holder(item))?.work.agent;
    let errand = board.code_errand(item).map(|(_, errand)| errand);
    let plan = board.group(item).into_iter().find_map(|member| member.analysis()?.plan.as_ref());
    Some(AgentFixView {
        guidance: agent.guidance.clone().unwrap_or_default(),
        plan: plan.map(|plan| plan.steps.clone()),
        edited_plan: agent.plan.clone(),
        doing: errand.and(agent.pending()).map(|errand| doing(errand).to_owned()),
        failure: errand.and(agent.failure.clone()),
        account: agent.account.clone(),
        has_mended: agent.check_turns > 0,
    })
}

/// The reply that the agent wrote for `owner`'s fix, if it was written from exactly this change.
pub(in crate::app) fn agents_reply(board: &Board, owner: &ItemId, patch: &[FileEdit]) -> Option<String> {
    let reply = board.item(owner).ok()?.work.agent.reply.as_ref()?;
    reply.text.clone().filter(|_| reply.of == board.reply_digest(patch))
}

pub(in crate::app) fn agent_round_view(board: &Board, entries: &[Entry]) -> AgentRoundView {
    let change = |entry: &Entry| {
        let item = board.item(&entry.id).ok()?;
        let (kind, test_scenario) = match &board.fix_holder(item).work.agent.account {
            Some(account) => (account.kind, account.test_scenario.clone()),
            None => item.analysis()?.plan.as_ref().map(|plan| (plan.kind, plan.test_scenario.clone()))?,
        };
        Some(ChangeToTest { id: entry.id.clone(), title: entry.title.clone(), kind, test_scenario })
    };
    let fixes = entries.iter().filter(|entry| entry.decision == Decision::Implement && entry.lead.is_none());
    let errand = |item: &Item| {
        let errand = item.work.agent.pending().filter(|_| board.may_write(item))?;
        Some(format!("{}: {}", doing(errand), item.feedback.title))
    };
    let mut doing: Vec<String> = board.fix_queue().into_iter().filter_map(errand).collect();
    if doing.is_empty() && board.review_due().is_some() {
        doing.push("The agent is reviewing the round".to_owned());
    }
    AgentRoundView {
        changes: fixes.filter_map(change).collect(),
        review: board.work.review.clone().filter(|review| Some(&review.of) == board.review_digest().as_ref()),
        doing,
        progress: board.agent_progress(),
    }
}

pub(in crate::app) fn flag_warnings(items: &[&Item]) -> impl Iterator<Item = String> {
    items.iter().filter(|item| item.is_fix()).filter_map(|item| {
        let flags = &item.work.agent.account.as_ref().filter(|account| !account.flags.is_empty())?.flags;
        Some(format!("Look closely at the agent's fix of “{}”: {}", item.feedback.title, flags.join(" ")))
    })
}
