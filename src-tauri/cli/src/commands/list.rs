//! `redress list`: the feedback in the cache.

use clap::Args;
use redress_core::app::{ListedItem, ListedPull};
use redress_core::model::{PullState, Result};

use redress_core::wire::{Advice, CommentView, OnItem, View};
use serde_json::{Value, json};

use super::list_filter::Filter;
use super::{proposal, show};
use crate::context::{Context, here};
use crate::page::{DIM, PLAIN, Page, RED, YELLOW, joined, place, word};
use crate::report::{Report, as_json};

#[derive(Args)]
pub struct Arguments {
    /// With none, the current branch's, or else every pull request
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// Add what is set aside, replied to or executed
    #[arg(long)]
    all: bool,
    /// Add each item's thread and its code
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    filter: Filter,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let selector = match &arguments.pull {
        Some(text) => Some(context.select(Some(text)).await?),
        // Outside a clone there is no current branch, which is no failure.
        None => context.app.select_current(&here(), false).await.ok(),
    };
    let mut pulls = context.app.list(selector.as_ref(), arguments.all)?;
    let mut page = Page::default();
    if pulls.is_empty() {
        page.line("The cache holds no pull requests. Fetch yours with `redress sync`.");
    }
    pulls.iter_mut().for_each(|pull| arguments.filter.apply(pull));
    let mut values = Vec::new();
    for pull in &pulls {
        add_heading(&mut page, pull, arguments.filter != Filter::default());
        let mut value = as_json("pulls", pull)?;
        for (index, item) in pull.feedback.iter().enumerate() {
            if arguments.full {
                page.gap();
            }
            page.add(PLAIN, "  ", format!("{}  {}", item.id, item.title));
            add_details(&mut page, item);
            if arguments.full {
                let target = OnItem { pull: pull.key.clone(), id: item.id.clone() };
                add_thread_and_code(&mut page, &mut value["feedback"][index], target, context).await?;
            }
        }
        values.push(value);
    }
    Ok(Report::new(page).with("pulls", values))
}

fn add_heading(page: &mut Page, pull: &ListedPull, is_filtered: bool) {
    let state =
        if pull.state == PullState::Open { String::new() } else { format!(" ({})", word(pull.state)) };
    page.heading(format!("{}  {}{state}", pull.name, pull.title));
    for news in pull.news.iter().filter(|_| !is_filtered) {
        let said = if news.text.is_empty() { String::new() } else { format!(": {}", news.text) };
        page.add(
            DIM,
            "  ",
            format!("{}{}{said}", news.author.login, if news.is_approval { " approved" } else { "" }),
        );
    }
    if pull.feedback.is_empty() {
        page.add(DIM, "  ", if is_filtered { "No item matches." } else { "Nothing waits on you." });
    }
}

async fn add_thread_and_code(
    page: &mut Page,
    value: &mut Value,
    item: OnItem,
    context: &Context,
) -> Result<()> {
    context.check_cancelled()?;
    let (view, code) = show::read(item, context).await?;
    let mut own = Page::default();
    show::add_thread_and_code(&mut own, &view, &code);
    page.append_indented(own);
    let comment = |it: &CommentView| json!({ "author": it.author.login, "is_me": it.is_me, "created_at": it.created_at, "text": it.text });
    value["thread"] = view.comments.iter().map(comment).collect();
    value["code"] = json!(code.excerpt);
    Ok(())
}

pub fn add_details(page: &mut Page, item: &ListedItem) {
    let author = match &item.check {
        Some(check) => format!("check {}", check.jobs.join(", ")),
        None if item.is_bot => format!("{} (bot)", item.author),
        None => item.author.clone(),
    };
    let duplicates: Vec<&str> = item.duplicates.iter().map(|id| id.as_str()).collect();
    let group =
        if duplicates.is_empty() { String::new() } else { format!("same as {}", duplicates.join(", ")) };
    let suggestion = if item.has_suggestion { "has a suggestion" } else { "" }.to_owned();
    let place = place(item.path.as_deref(), item.line);
    let point =
        item.point.as_ref().map(|it| format!("point {} of {}", it.number, it.total)).unwrap_or_default();
    let review = if item.requests_changes { "requested changes" } else { "" }.to_owned();
    page.detail(joined([
        author,
        review,
        word(item.severity),
        place,
        point,
        suggestion,
        standing(item),
        group,
    ]));
    item.check.iter().for_each(|check| page.detail(&check.status));
    item.proposal.iter().for_each(|row| page.add(PLAIN, "    ", proposal::words(row)));
    if let Some(reply) = item.new_reply.as_ref().filter(|_| item.view == View::Waiting) {
        page.add(PLAIN, "    New reply: ", reply);
    }
    for other in &item.disagrees_with {
        page.add(
            YELLOW,
            "    ",
            format!("{other} disagrees: it asks for a different change to these lines."),
        );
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

/// The analysis file's own word, unless that would say more than was judged.
pub fn recommendation_words(item: &ListedItem) -> String {
    if item.advice == Some(Advice::Applies) || item.check.is_some() {
        advice_words(item.advice)
    } else {
        word(item.recommendation)
    }
}

fn standing(item: &ListedItem) -> String {
    let (decision, advice) = (word(item.outcome), recommendation_words(item));
    match item.view {
        _ if item.executed_at.is_some() => format!("executed: {decision}"),
        View::Replied | View::Done if item.check.is_some() => String::new(),
        View::Waiting if advice.is_empty() => String::new(),
        View::Waiting => format!("advice: {advice}{}", if item.is_stale { " (stale)" } else { "" }),
        View::Decided | View::Deferred => format!("decided: {decision}"),
        View::Replied => "replied, still open".to_owned(),
        View::SetAside => format!("set aside: {}", word(&item.set_aside)),
        View::Done => "resolved".to_owned(),
    }
}
