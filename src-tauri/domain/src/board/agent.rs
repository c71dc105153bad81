//! The agent's work on fixes, as the board, an item and a preview show it.

use super::ResolvedFix;
use crate::board::{Board, Item};
use crate::model::{AgentTask, Built, Decision, FileEdit, FixOutcome, Held, HeldReason, ItemId, digest};
use crate::wire::{AgentFixView, AgentRoundView, ChangeToTest, Entry, FixState};

const WHEN_READY: &str = "It joins the preview when it is ready.";

impl Board {
    /// The member of the item's group that holds its fix, or is to get it.
    pub fn fix_holder<'a>(&'a self, item: &'a Item) -> &'a Item {
        let holds = |it: &&Item| it.work.fix.is_some() || it.work.agent.task.is_some();
        [item].into_iter().chain(self.group(item)).find(holds).unwrap_or(item)
    }

    pub fn may_write(&self, item: &Item) -> bool {
        let is_on_pull = !item.is_orphan() || self.is_body(item.id());
        self.has_agent && item.is_fix() && is_on_pull && self.frozen(item).is_none()
    }

    /// The task that will change the code of the item's fix, with the item that it is stored on.
    pub fn code_task<'a>(&'a self, item: &'a Item) -> Option<(&'a Item, &'a AgentTask)> {
        let holder = self.fix_holder(item);
        let task = holder.work.agent.task.as_ref()?;
        (task.changes_code() && self.may_write(holder)).then_some((holder, task))
    }

    /// Keeps a fix out of the round while it is not what the person asked for.
    pub fn agent_hold(&self, item: &Item) -> Option<Held> {
        let (holder, task) = self.code_task(item)?;
        Some(match &holder.work.agent.failure {
            Some(problem) => Held::new(HeldReason::AgentFailed, problem.clone()),
            None => Held::because(HeldReason::Writing, format!("{}.", doing(task)), WHEN_READY),
        })
    }

    pub fn agent_state(&self, item: &Item, built: Option<&Built>) -> Option<FixState> {
        let holder = self.fix_holder(item);
        let outcome = built.and_then(|built| built.outcomes.get(holder.id()));
        let is_unseen = matches!(outcome, Some(FixOutcome::Held(held)) if held.reason == HeldReason::Unseen);
        match self.agent_hold(item) {
            Some(held) if held.reason == HeldReason::Writing => Some(FixState::Writing),
            Some(_) => Some(FixState::Held),
            None if is_unseen && item.is_fix() && holder.work.agent.report.is_some() => {
                Some(FixState::Unread)
            }
            None => (self.may_write(item) && !self.has_fix(item)).then_some(FixState::Writing),
        }
    }

    pub fn agent_progress(&self) -> u32 {
        let tasks = self.work.items.values().fold(0, |sum: u32, work| sum.wrapping_add(work.agent.serial));
        tasks.wrapping_mul(2) + u32::from(self.review_due().is_none())
    }

    /// The digest of the patch and the tone that the agent's reply is written from.
    pub fn reply_digest(&self, patch: &[FileEdit]) -> String {
        let tone = self.settings.reply_tone.as_deref().unwrap_or_default();
        digest(&[&ResolvedFix::Patch(patch.to_vec()).digest(), tone], 32)
    }

    /// The digest of the round's fixes, if the agent is to review them.
    fn review_digest(&self) -> Option<String> {
        let queue = self.fix_queue();
        let has_agents = queue.iter().any(|item| self.may_write(item) && item.work.agent.is_author());
        (self.settings.review_pass && has_agents).then(|| {
            let fixes: Vec<_> = queue.iter().map(|item| (item.id(), item.work.fix_digest())).collect();
            digest(&[&serde_json::json!(fixes).to_string()], 32)
        })
    }

    pub fn review_due(&self) -> Option<String> {
        self.review_digest().filter(|of| self.work.review.as_ref().is_none_or(|review| &review.of != of))
    }
}

pub fn doing(task: &AgentTask) -> &'static str {
    match task {
        AgentTask::Write => "The agent is writing the fix",
        AgentTask::Revise { .. } => "The agent is revising the fix",
        AgentTask::MendCheck { .. } => "The agent is mending a failed check",
        AgentTask::MendFindings { .. } => "The agent is mending what the review found",
        AgentTask::Reply { .. } => "The agent is rewriting the reply",
    }
}

pub fn agent_fix_view(board: &Board, item: &Item) -> Option<AgentFixView> {
    let agent = &board.has_agent.then(|| board.fix_holder(item))?.work.agent;
    let task = board.code_task(item).map(|(_, task)| task);
    let plan = board.group(item).into_iter().find_map(|member| member.analysis()?.plan.as_ref());
    Some(AgentFixView {
        guidance: agent.guidance.clone().unwrap_or_default(),
        plan: plan.map(|plan| plan.steps.clone()),
        edited_plan: agent.plan.clone(),
        doing: task.and(agent.pending()).map(|task| doing(task).to_owned()),
        failure: task.and(agent.failure.clone()),
        report: agent.report.clone(),
        has_mended: agent.check_turns > 0,
    })
}

/// The reply that the agent wrote for `owner`'s fix, if it was written from exactly this change.
pub fn agents_reply(board: &Board, owner: &ItemId, patch: &[FileEdit]) -> Option<String> {
    let reply = board.item(owner).ok()?.work.agent.reply.as_ref()?;
    reply.text.clone().filter(|_| reply.of == board.reply_digest(patch))
}

pub fn agent_round_view(board: &Board, entries: &[Entry]) -> AgentRoundView {
    let change = |entry: &Entry| {
        let item = board.item(&entry.id).ok()?;
        let (kind, test_scenario) = match &board.fix_holder(item).work.agent.report {
            Some(report) => (report.kind, report.test_scenario.clone()),
            None => item.analysis()?.plan.as_ref().map(|plan| (plan.kind, plan.test_scenario.clone()))?,
        };
        Some(ChangeToTest { id: entry.id.clone(), title: entry.title.clone(), kind, test_scenario })
    };
    let fixes = entries.iter().filter(|entry| entry.decision == Decision::Implement && entry.lead.is_none());
    let task = |item: &Item| {
        let task = item.work.agent.pending().filter(|_| board.may_write(item))?;
        Some(format!("{}: {}", doing(task), item.feedback.title))
    };
    let mut doing: Vec<String> = board.fix_queue().into_iter().filter_map(task).collect();
    if doing.is_empty() && board.review_due().is_some() {
        doing.push("The agent is reviewing the fixes".to_owned());
    }
    AgentRoundView {
        changes: fixes.filter_map(change).collect(),
        review: board.work.review.clone().filter(|review| Some(&review.of) == board.review_digest().as_ref()),
        doing,
        progress: board.agent_progress(),
    }
}

pub fn flag_warnings(items: &[&Item]) -> impl Iterator<Item = String> {
    items.iter().filter(|item| item.is_fix()).filter_map(|item| {
        let flags = &item.work.agent.report.as_ref().filter(|report| !report.flags.is_empty())?.flags;
        Some(format!("Look closely at the agent's fix of “{}”: {}", item.feedback.title, flags.join(" ")))
    })
}
