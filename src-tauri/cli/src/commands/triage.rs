//! `redress triage`: decides a pull request's waiting items one by one at a terminal.

use clap::Args;
use redress_core::app::Undecided;
use redress_core::model::{Decision, ItemId, Outcome, Result, Route, count};
use redress_core::wire::{Decide, OnItem};
use serde::Serialize;

use super::{list, show};
use crate::output::{tell, tell_problem};
use crate::page::{BOLD, DIM, Page};
use crate::{Context, Report, prompt};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// Ask again about the items that an interrupted walk skipped. Decisions stay
    #[arg(long)]
    reset: bool,
}

#[derive(Clone, Copy)]
enum Step {
    Decide(Outcome),
    Skip,
    Undo,
    Quit,
}

/// The keys are the window's.
const STEPS: [(&str, &str, Step); 10] = [
    ("i", "implement", Step::Decide(Outcome::Implement)),
    ("x", "decline", Step::Decide(Outcome::Decline)),
    ("d", "defer", Step::Decide(Outcome::Defer)),
    ("r", "answer", Step::Decide(Outcome::Answer)),
    ("a", "ask", Step::Decide(Outcome::Ask)),
    ("e", "done", Step::Decide(Outcome::Done)),
    ("c", "re-run", Step::Decide(Outcome::Rerun)),
    ("s", "skip", Step::Skip),
    ("u", "undo", Step::Undo),
    ("q", "quit", Step::Quit),
];

#[derive(Serialize)]
struct Answered {
    id: ItemId,
    /// Absent for a skip.
    decision: Option<Decision>,
    outcome: Option<Outcome>,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let next_step = "Run it at a terminal, or use `redress list` and `redress decide`.";
    prompt::require_terminal("Triage asks about each item", next_step)?;
    let app = &context.app;
    let selector = context.select_synced(arguments.pull.as_deref()).await?;
    if arguments.reset {
        app.forget_skipped(&selector.pull)?;
    }
    // Items can be decided without advice.
    match context.progress.during("Analyse", app.analyze_unasked(&selector)).await {
        Ok(analysed) => analysed.problems.iter().for_each(|problem| tell_problem("warning", problem)),
        Err(problem) => tell_problem("warning", &problem),
    }

    let mut answered: Vec<Answered> = Vec::new();
    loop {
        context.check_cancelled()?;
        // The queue is read again each time, because a decision covers duplicates and other tools decide too.
        let mut queue = app.undecided(&selector)?;
        queue.retain(|next| !next.is_skipped && next.problem.is_none());
        let Some(next) = queue.first() else {
            app.forget_skipped(&selector.pull)?;
            break;
        };
        present(next, answered.len() + 1, answered.len() + queue.len(), context).await?;
        let id = next.item.id.clone();
        match ask(&next.item, !answered.is_empty(), context).await? {
            Step::Decide(outcome) => {
                answered.push(Answered { id, decision: Some(outcome.decision()), outcome: Some(outcome) })
            }
            Step::Skip => {
                app.set_skipped(&next.item, true)?;
                answered.push(Answered { id, decision: None, outcome: None });
            }
            Step::Undo => {
                let Some(last) = answered.pop() else { continue };
                let item = OnItem { pull: next.item.pull.clone(), id: last.id };
                match last.decision {
                    Some(_) => app.undo(item).await?,
                    None => app.set_skipped(&item, false)?,
                }
            }
            Step::Quit => break,
        }
    }

    let waiting: Vec<ItemId> = app.undecided(&selector)?.into_iter().map(|next| next.item.id).collect();
    answered.retain(|answer| answer.decision.is_some());
    let mut page = Page::of(format!("Decided {}; {} left.", count(answered.len(), "item"), waiting.len()));
    for pull in app.list(Some(&selector), false)?.iter().filter(|pull| !pull.pending_execution.is_empty()) {
        page.line(format!("Nothing has gone out. Publish with `redress run {}`.", pull.name));
    }
    Ok(Report::new(page).with("decided", answered).with("waiting", waiting))
}

async fn present(next: &Undecided, number: usize, total: usize, context: &Context) -> Result<()> {
    let mut page = show::describe(next.item.clone(), context).await?.page;
    match next.advice {
        _ if next.item.id.is_conflict() => page.heading("`redress fix` resolves it"),
        Some(_) => page.heading(format!("Advice: {}", list::advice_words(next.advice))),
        None => page.heading("No advice"),
    }
    if !next.reasons.is_empty() {
        page.quote(&next.reasons);
    }
    let mut rule = Page::of("");
    rule.add(BOLD, "", format!("──── {number} of {total} ────"));
    tell(&rule);
    tell(&page);
    Ok(())
}

/// A decision has been recorded by the time that it is returned. The end of input quits.
async fn ask(item: &OnItem, can_undo: bool, context: &Context) -> Result<Step> {
    let mut steps = STEPS.to_vec();
    let view = context.app.item(item.clone()).await?;
    steps.retain(|(.., step)| match step {
        Step::Undo => can_undo,
        Step::Decide(outcome) if item.id.is_conflict() => {
            *outcome == Outcome::Defer || *outcome == Outcome::Implement && view.row.has_fix
        }
        Step::Decide(Outcome::Rerun) => {
            view.check.as_ref().is_some_and(|check| check.rerun_refusal.is_none())
        }
        Step::Decide(outcome) => view.check.is_none() || !outcome.is_reply(),
        Step::Skip | Step::Quit => true,
    });
    loop {
        let step = prompt::choose("Decide:", &steps).await?.unwrap_or(Step::Quit);
        let Step::Decide(outcome) = step else { return Ok(step) };
        let mut reply = None;
        if outcome.is_reply() || outcome == Outcome::Decline && view.route != Route::Nowhere {
            let has_draft = match outcome {
                Outcome::Answer => view.is_typed.defer,
                Outcome::Ask => !view.drafts.defer.is_empty(),
                _ => !view.drafts.decline.is_empty(),
            };
            let empty = if has_draft { "keeps the one above" } else { "goes back" };
            match prompt::text(&format!("Reply (nothing {empty}):")).await? {
                None => return Ok(Step::Quit),
                Some(text) if text.is_empty() && !has_draft => continue,
                text => reply = text.filter(|text| !text.is_empty()),
            }
        }
        context.app.decide(Decide { reply, ..Decide::new(item.clone(), outcome) }).await?;
        if outcome == Outcome::Implement && !view.row.has_fix {
            tell(&Page::styled(DIM, "", "It has no fix yet. `redress fix` gives it one of your own."));
        }
        return Ok(step);
    }
}
