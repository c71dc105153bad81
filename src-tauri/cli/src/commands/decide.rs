//! `redress decide`: records a decision in the item's analysis file, or takes it back.

use std::str::FromStr;

use clap::Args;
use redress_core::model::{Outcome, Problem, Result};
use redress_core::wire::{Decide, DirectAgent, Direction, Guide, OnItem};

use crate::page::{Page, word};
use crate::{Context, ItemName, Report};

#[derive(Args)]
pub struct Arguments {
    /// The pull request, ids from `redress list`, and implement, decline, answer, ask, defer, done, rerun or reset
    #[arg(required = true, value_name = "[PR] ID DECISION")]
    words: Vec<String>,
    /// The reply to send. A defer without one is silent
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reply: Option<String>,
    /// Bring a deferred item back on this day, such as 2030-01-31
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// File a follow-up issue for a deferred item
    #[arg(long)]
    follow_up: bool,
    /// Resolve the thread, whatever the settings say
    #[arg(long)]
    resolve: bool,
    /// Add a 👍 to the comment of an item that is done
    #[arg(long)]
    thumbs_up: bool,
    /// Leave the item's duplicates as they are
    #[arg(long)]
    only: bool,
    /// Have the agent write the fix this way when the round is run
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    guidance: Option<String>,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let Arguments { mut words, reply, until, follow_up, resolve, thumbs_up, only, guidance } = arguments;
    let outcome = read_outcome(&words.pop().unwrap_or_default())?;
    if (until.is_some() || follow_up) && !outcome.is_some_and(Outcome::stays_open) {
        return Err(Problem::usage(
            "--until and --follow-up go with defer or ask only.",
            "Leave them out, or defer the item.",
        ));
    }
    if resolve && outcome.is_none_or(Outcome::stays_open) {
        return Err(Problem::usage("Only a point that is closed can be resolved.", "Leave out --resolve."));
    }
    if thumbs_up && outcome != Some(Outcome::Done) {
        return Err(Problem::usage("--thumbs-up goes with done only.", "Leave it out."));
    }
    if reply.is_some() && outcome.is_none() {
        return Err(Problem::usage("A reset sends no reply.", "Leave out --reply."));
    }
    if guidance.is_some() && outcome != Some(Outcome::Implement) {
        return Err(Problem::usage("--guidance goes with implement only.", "Leave it out."));
    }
    let until = until.as_deref().map(read_day).transpose()?;

    let decide = async |target: OnItem| {
        let (reply, guidance) = (reply.clone(), guidance.clone());
        let mut ids = vec![target.id.clone()];
        ids.extend(context.listed(&target)?.duplicates.into_iter().filter(|_| !only));
        let (app, is_guided) = (&context.app, guidance.is_some());
        let OnItem { pull, id } = target.clone();
        if is_guided {
            app.guide(Guide { pull: pull.clone(), id: id.clone(), guidance, plan: None }).await?;
        }
        match outcome {
            Some(outcome) => {
                let (follow_up, thumbs_up, alone) = (Some(follow_up), Some(thumbs_up), Some(only));
                let (resolve, plain) = (resolve.then_some(true), Decide::new(target.clone(), outcome));
                app.decide(Decide { reply, until, follow_up, resolve, thumbs_up, alone, ..plain }).await?;
            }
            None if only => app.undo_alone(target.clone()).await?,
            None => app.undo(target.clone()).await?,
        }
        if is_guided {
            app.direct_agent(DirectAgent { pull, id, direction: Direction::Write }).await?;
        }

        let mut page = Page::default();
        let state = outcome.map_or_else(|| "undecided".to_owned(), word);
        ids.iter().for_each(|id| page.line(format!("{id}: {state}")));
        Ok(Report::new(page)
            .with("decision", outcome.map(Outcome::decision))
            .with("outcome", outcome)
            .with("ids", ids)
            .with("item", context.listed(&target)?))
    };
    context.for_each(&ItemName { words }, decide).await
}

fn read_day<Day: FromStr>(text: &str) -> Result<Day> {
    let next_step = "Give year, month and day, as in 2030-01-31.";
    let day = text.trim().replace(['/', '.'], "-").parse();
    day.map_err(|_| Problem::usage(format!("{text:?} is not a day."), next_step))
}

/// The outcome that the word names, or `None` for `reset`.
pub fn read_outcome(text: &str) -> Result<Option<Outcome>> {
    match text.trim().to_lowercase().as_str() {
        "implement" => Ok(Some(Outcome::Implement)),
        "decline" => Ok(Some(Outcome::Decline)),
        "answer" => Ok(Some(Outcome::Answer)),
        "ask" => Ok(Some(Outcome::Ask)),
        "defer" => Ok(Some(Outcome::Defer)),
        "done" => Ok(Some(Outcome::Done)),
        "rerun" | "re-run" => Ok(Some(Outcome::Rerun)),
        "reset" => Ok(None),
        _ => Err(Problem::usage(
            format!("{text:?} is not a decision."),
            "End with implement, decline, answer, ask, defer, done, rerun or reset.",
        )),
    }
}
