//! `redress show`: one item with its code, analysis, fix and replies.

use clap::Args;
use redress_core::app::ListedItem;
use redress_core::model::Result;
use redress_core::wire::{CodeView, Excerpt, ItemView, OnItem, ProposalState, ProposalView, ShowCode};

use super::{conflict, list, proposal, show_check};
use crate::page::{BOLD, DIM, PLAIN, Page, YELLOW, joined, word};
use crate::{Context, ItemName, Report};

const CONTEXT_LINES: u32 = 4;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    name: ItemName,
    /// Print a failing check's whole log, with credentials hidden
    #[arg(long)]
    log: bool,
}

pub async fn run(Arguments { name, log }: Arguments, context: &Context) -> Result<Report> {
    let show = async |item| if log { whole_log(item, context).await } else { describe(item, context).await };
    context.for_each(&name, show).await
}

async fn whole_log(target: OnItem, context: &Context) -> Result<Report> {
    let log = context.progress.during("Read the log", context.app.check_log(target)).await?;
    Ok(Report::new(show_check::log_page(&log)).with("log", log))
}

pub async fn read(target: OnItem, context: &Context) -> Result<(ItemView, CodeView)> {
    let request = ShowCode {
        pull: target.pull.clone(),
        id: target.id.clone(),
        context: CONTEXT_LINES,
        known_diff: None,
    };
    let code = context.progress.during("Read the branch", context.app.item_code(request)).await?;
    Ok((context.app.item(target).await?, code))
}

pub async fn describe(target: OnItem, context: &Context) -> Result<Report> {
    // Reading the code can fetch the branch, by which the listed item judges whether its advice is stale.
    let read = read(target.clone(), context).await?;
    let item = context.listed(&target)?;
    let (mut report, proposed) = describe_read(target.clone(), &item, read, Page::default(), context).await?;
    if let Some(view) =
        proposed.as_ref().filter(|it| it.row.state == ProposalState::Open && it.obstacle.is_none())
    {
        let pull = if target.pull.is_local() { "@".to_owned() } else { target.pull.label() };
        report
            .page
            .detail(format!("To accept it: redress proposal {pull} {} --accept {}", item.id, view.digest));
    }
    Ok(report.with("proposal", proposed))
}

/// The item, and last on its page what the person's own agent proposes for it.
pub async fn describe_read(
    target: OnItem,
    item: &ListedItem,
    (view, code): (ItemView, CodeView),
    mut page: Page,
    context: &Context,
) -> Result<(Report, Option<ProposalView>)> {
    page.heading(format!("{}  {}", item.id, item.title));
    list::add_details(&mut page, item);
    page.detail(&item.url);
    let mut report = if target.id.is_conflict() {
        let sides = context.progress.during("Read both sides", context.app.conflict(target.clone())).await?;
        conflict::add_sides(&mut page, &sides);
        Report::new(page).with("conflict", sides)
    } else {
        add_thread_and_code(&mut page, &view, &code);
        view.check.iter().for_each(|check| show_check::add_advice(&mut page, check));
        add_analysis(&mut page, &view, &code);
        add_answers(&mut page, &view, &code);
        Report::new(page).with("source", code)
    };
    let proposed = if item.proposal.is_some() { context.app.proposal(target).await? } else { None };
    proposed.iter().for_each(|view| proposal::add(&mut report.page, view));
    Ok((report.with("item", item).with("detail", view), proposed))
}

pub fn add_thread_and_code(page: &mut Page, view: &ItemView, code: &CodeView) {
    for comment in &view.comments {
        let name = if comment.is_me { "You" } else { &comment.author.login };
        let edited = if comment.is_edited { "edited" } else { "" };
        page.heading(joined([
            name.to_owned(),
            comment.created_at.strftime("%Y-%m-%d").to_string(),
            edited.to_owned(),
        ]));
        page.quote(&comment.text);
    }
    view.check.iter().for_each(|check| show_check::add_cause(page, check));
    code.excerpt.iter().for_each(|excerpt| add_excerpt(page, excerpt));
    code.last_change.iter().for_each(|change| show_check::add_last_change(page, change));
    code.problem.iter().for_each(|problem| page.add(YELLOW, "    ", problem.to_string()));
}

fn add_excerpt(page: &mut Page, excerpt: &Excerpt) {
    let when = excerpt.commit.as_ref().map_or("the time of the comment", |commit| commit.short());
    page.heading(format!("{} at {when}", excerpt.path));
    excerpt.note.iter().for_each(|note| page.add(YELLOW, "    ", note));
    if page.withholds(&excerpt.path) {
        return;
    }
    for (number, line) in (excerpt.first_line..).zip(&excerpt.lines) {
        let is_marked = excerpt.marked.is_some_and(|marked| (marked.start..=marked.end).contains(&number));
        let (style, mark) = if is_marked { (BOLD, '>') } else { (PLAIN, ' ') };
        page.add(style, &format!("  {mark}{number:>5}  "), line);
    }
}

fn add_analysis(page: &mut Page, view: &ItemView, code: &CodeView) {
    if let Some(failure) = &view.analysis_failure {
        page.heading("The agent gave no verdict");
        page.add(YELLOW, "    ", failure.to_string());
    }
    let Some(analysis) = &view.analysis else { return };
    page.heading("Analysis");
    let advice = list::advice_words(view.row.advice);
    page.add(PLAIN, "    ", joined([advice, word(&analysis.rule), word(analysis.confidence)]));
    if let Some(judgement) = &analysis.judgement {
        page.add(PLAIN, "    ", &judgement.reason);
        if let Some(rule) = &judgement.repo_rule {
            page.add(YELLOW, "    ", format!("{}: {}", rule.path, rule.quote));
        }
    }
    analysis.plan.iter().for_each(|it| page.add(PLAIN, "    ", format!("{}: {}", word(it.kind), it.steps)));
    if let Some(question) = &analysis.question {
        page.add(BOLD, "    ", &question.text);
        question.options.iter().for_each(|option| page.add(PLAIN, "    - ", option));
    }
    for citation in &code.evidence {
        let doubt = if citation.is_verified { "" } else { " (not found there)" };
        page.add(PLAIN, "    ", format!("{}:{}{doubt}  {}", citation.path, citation.line, citation.note));
    }
    page.detail(&analysis.path);
}

pub fn add_agent_report(page: &mut Page, view: &ItemView) {
    let Some(report) = view.agent.as_ref().and_then(|agent| agent.report.as_ref()) else { return };
    if !report.summary.is_empty() {
        page.add(DIM, "    The agent says: ", &report.summary);
    }
    report.flags.iter().for_each(|flag| page.add(YELLOW, "    Flagged: ", flag));
}

fn add_answers(page: &mut Page, view: &ItemView, code: &CodeView) {
    if let Some(fix) = &code.fix {
        page.heading("Fix");
        fix.commit.iter().for_each(|it| page.add(PLAIN, "    ", format!("{} {}", it.id.short(), it.subject)));
        fix.message.iter().for_each(|message| page.quote(message));
        page.diff(&fix.diff);
        if !fix.diff.is_empty() {
            page.add(DIM, "    Digest: ", &fix.digest);
        }
        add_agent_report(page, view);
        fix.held.iter().for_each(|held| page.add(YELLOW, "    ", held.problem.to_string()));
    }
    if let Some(earlier) = &view.earlier {
        let unsent = if earlier.is_unsent { " (never published)" } else { "" };
        page.heading(format!("You decided this {}: {}{unsent}", earlier.when, word(earlier.outcome)));
        earlier.reply.iter().for_each(|reply| page.quote(reply));
    }
    let drafts = &view.drafts;
    let own = Some(&drafts.implement).filter(|draft| !draft.is_empty());
    let implement = own.or(code.fix.as_ref().map(|fix| &fix.reply)).unwrap_or(&drafts.implement);
    for (decision, draft) in
        [("implement", implement), ("decline", &drafts.decline), ("answer, ask or defer", &drafts.defer)]
    {
        if !draft.is_empty() {
            page.heading(format!("Reply if you {decision}"));
            page.quote(draft);
        }
    }
}
