//! `redress list`: the feedback in the cache.

use clap::Args;
use redress_core::app::{ListedItem, ListedPull};
use redress_core::model::{PullState, Result};
use redress_core::trace::OrLog;
use redress_core::wire::{Advice, View};

use crate::Report;
use crate::context::{Context, here};
use crate::page::{DIM, PLAIN, Page, RED, YELLOW, joined, place, word};

#[derive(Args)]
pub struct Arguments {
    /// With none, the current branch's, or else every pull request
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// Add what is set aside, replied to or executed
    #[arg(long)]
    all: bool,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let selector = match &arguments.pull {
        Some(text) => Some(context.select(Some(text)).await?),
        None => context.app.select_current(&here(), false).await.or_log(),
    };
    let pulls = context.app.list(selector.as_ref(), arguments.all)?;
    let mut page = Page::default();
    if pulls.is_empty() {
        page.line("The cache holds no pull requests. Fetch yours with `redress sync`.");
    }
    pulls.iter().for_each(|pull| add_pull(&mut page, pull));
    Ok(Report::new(page).with("pulls", pulls))
}

fn add_pull(page: &mut Page, pull: &ListedPull) {
    let state =
        if pull.state == PullState::Open { String::new() } else { format!(" ({})", word(pull.state)) };
    page.heading(format!("{}  {}{state}", pull.name, pull.title));
    if pull.feedback.is_empty() {
        page.add(DIM, "  ", "Nothing waits on you.");
    }
    for item in &pull.feedback {
        page.add(PLAIN, "  ", format!("{}  {}", item.id, item.title));
        add_details(page, item);
    }
}

pub fn add_details(page: &mut Page, item: &ListedItem) {
    let author = if item.is_bot { format!("{} (bot)", item.author) } else { item.author.clone() };
    let duplicates: Vec<&str> = item.duplicates.iter().map(|id| id.as_str()).collect();
    let group =
        if duplicates.is_empty() { String::new() } else { format!("same as {}", duplicates.join(", ")) };
    let suggestion = if item.has_suggestion { "has a suggestion" } else { "" }.to_owned();
    let place = place(item.path.as_deref(), item.line);
    page.detail(joined([author, word(item.severity), place, suggestion, standing(item), group]));
    for other in &item.disagrees_with {
        page.add(YELLOW, "    ", format!("{other} disagrees: it wants something else of these lines."));
    }
    item.reading_note.iter().for_each(|note| page.add(YELLOW, "    ", note));
    item.problem.iter().for_each(|problem| page.add(RED, "    ", problem.to_string()));
}

pub fn advice_words(advice: Option<Advice>) -> String {
    match advice {
        Some(Advice::Applies) => "applies, not judged".to_owned(),
        advice => word(advice).replace('_', " "),
    }
}

fn standing(item: &ListedItem) -> String {
    let (decision, advice) = (word(item.decision), word(item.recommendation));
    let advice = if item.advice == Some(Advice::Applies) { advice_words(item.advice) } else { advice };
    match item.view {
        _ if item.executed_at.is_some() => format!("executed: {decision}"),
        View::Waiting if advice.is_empty() => String::new(),
        View::Waiting => format!("advice: {advice}{}", if item.is_stale { " (stale)" } else { "" }),
        View::Decided | View::Deferred => format!("decided: {decision}"),
        View::Replied => "replied, still open".to_owned(),
        View::SetAside => format!("set aside: {}", word(&item.set_aside)),
        View::Done => "resolved".to_owned(),
    }
}
