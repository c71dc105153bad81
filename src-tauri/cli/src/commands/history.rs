//! `redress history`: earlier runs, and the report and log of one.

use clap::Args;
use redress_core::model::{Result, StepState};
use redress_core::wire::{OnRun, Search};

use crate::page::{PLAIN, Page, RED, word};
use crate::{Context, Report};

#[derive(Args)]
pub struct Arguments {
    /// Text to look for in the runs and their logs
    search: Option<String>,
    /// Show this run's report, as Markdown, and its log
    #[arg(long, value_name = "N", conflicts_with = "search")]
    run: Option<u32>,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    if let Some(id) = arguments.run {
        return one(id, context).await;
    }
    let runs = context.app.history(Search { text: arguments.search.unwrap_or_default() }).await?;
    let mut page = Page::default();
    if runs.is_empty() {
        page.line("No run was found.");
    }
    for run in &runs {
        let when = run.started_at.strftime("%Y-%m-%d %H:%M UTC");
        let pull = run.pull.label_for(&run.title);
        page.line(format!("{:>4}  {when}  {pull}  {}: {}", run.id, word(run.status), run.summary));
    }
    Ok(Report::new(page).with("runs", runs))
}

async fn one(id: u32, context: &Context) -> Result<Report> {
    let run = context.app.run(OnRun { id }).await?;
    let mut page = Page::of(&run.markdown);
    page.heading("Log");
    for step in &run.log {
        let style = if step.state == StepState::Failed { RED } else { PLAIN };
        page.add(style, "  ", format!("{}: {}", step.title, word(step.state)));
        step.output.iter().for_each(|line| page.detail(line));
        step.problem.iter().for_each(|problem| page.add(RED, "    ", problem.to_string()));
    }
    Ok(Report::new(page).with("run", run))
}
