//! Which decisions can be made or taken back, and what they mean for an agent's task.

use super::ResolvedFix;
use crate::board::{Board, Item};
use crate::model::{
    AgentTask, AgentWork, Decision, Fix, FixReport, Outcome, Problem, Result, Work, normalized,
};
use crate::rules::reply::MAX_REPLY_CHARS;
use crate::wire::{Decide, View};

/// The items that one decision is for.
pub fn covered<'a>(board: &'a Board, request: &Decide) -> Result<Vec<&'a Item>> {
    let item = board.item(&request.id)?;
    Ok(if request.alone == Some(true) { vec![item] } else { board.group(item) })
}

/// `read` is the `Row::request` that was on the screen, where there is a screen.
pub fn check_read(item: &Item, read: Option<&str>) -> Result<()> {
    if read.is_none_or(|read| read == item.feedback.request_digest) {
        return Ok(());
    }
    let cause = match item.check {
        Some(_) => "The check has failed in another way since you read it.",
        None => "The reviewer has edited the comment since you read it.",
    };
    Err(Problem::blocked(cause, "Read it as it is now, and decide again."))
}

pub fn check_undoable(board: &Board, item: &Item) -> Result<()> {
    item.broken().cloned().or_else(|| board.frozen(item)).map_or(Ok(()), Err)?;
    match item.executed_at.is_some() && !item.is_silent() {
        true => Err(executed(item)),
        false => Ok(()),
    }
}

pub fn check_decidable(board: &Board, item: &Item, outcome: impl Into<Outcome>) -> Result<()> {
    let outcome = outcome.into();
    if let Some(problem) = item.broken() {
        return Err(problem.clone());
    }
    if let Some(problem) = board.frozen(item).filter(|_| item.outcome() != Some(outcome)) {
        return Err(problem);
    }
    match item.is_conflict() {
        true => board.check_conflict_fits(item, outcome)?,
        false => board.check_fits(item, outcome)?,
    }
    // An answered thread that is still open can take another kind of answer, but not the same one again.
    let is_repeat = item.outcome() == Some(outcome) && outcome != Outcome::Defer;
    match item.executed_at.is_some() && (item.view == View::Done || is_repeat) {
        true => Err(executed(item)),
        false => Ok(()),
    }
}

fn executed(item: &Item) -> Problem {
    let cause = format!("The decision on “{}” has been published.", item.feedback.title);
    Problem::blocked(
        cause,
        "Answer on GitHub if there is more to say. A reviewer's follow-up comes back as a new item.",
    )
}

/// A blank reply is no reply.
pub fn tidy(text: &str) -> Result<Option<String>> {
    if text.chars().count() > MAX_REPLY_CHARS {
        let cause = format!("A reply can hold {MAX_REPLY_CHARS} characters, and this one has more.");
        return Err(Problem::usage(cause, "Shorten it."));
    }
    Ok(Some(normalized(text).trim_end().to_owned()).filter(|text| !text.is_empty()))
}

/// With guidance or an edited plan, Implement asks for more than the reviewer's proposal.
pub fn after_decision(item: &Item, decision: Decision, work: &mut Work) {
    let agent = &mut work.agent;
    let is_guided = agent.guidance.is_some() || agent.plan.is_some();
    match decision {
        Decision::Decline | Decision::Defer => after_undo(work),
        Decision::Implement if is_guided && !item.is_fix() && work.fix.is_none() && agent.task.is_none() => {
            agent.set_task(Some(AgentTask::Write));
        }
        Decision::Implement => {}
    }
}

pub fn after_undo(work: &mut Work) {
    if work.agent.task.is_some() {
        work.agent.set_task(None);
    }
}

/// Resets the agent's part of `work`, which belongs to a member of `group`, after the person's own fix.
pub fn after_edit(group: &[&Item], work: &mut Work) {
    // An edit of one file says nothing of the others, so code that was never seen still has to be.
    let unseen = group.iter().map(|item| &item.work).find_map(|before| {
        let Some(Fix::Edit { patch }) = &before.fix else { return None };
        let report = before.agent.report.as_ref()?;
        (before.seen != Some(ResolvedFix::Patch(patch.clone()).digest())).then(|| report.clone())
    });
    after_undo(work);
    let is_edit = matches!(work.fix, Some(Fix::Edit { .. }));
    if work.agent != AgentWork::default() || unseen.is_some() {
        work.agent = AgentWork {
            serial: work.agent.serial,
            guidance: work.agent.guidance.take().filter(|_| is_edit),
            plan: work.agent.plan.take().filter(|_| is_edit),
            report: unseen.filter(|_| is_edit).map(|report| FixReport { is_edited: true, ..report }),
            ..AgentWork::default()
        };
    }
}
