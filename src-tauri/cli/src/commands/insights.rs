//! `redress insights`: what your decisions add up to.

use clap::Args;
use redress_core::model::{Problem, Result, count, is_repo_name};
use redress_core::rules::insights::Decisions;
use redress_core::wire::{InsightsView, ShowInsights};

use crate::page::{DIM, PLAIN, Page, joined};
use crate::{Context, Report};

#[derive(Args)]
pub struct Arguments {
    /// Count only what was decided in this many days up to now
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    days: Option<u32>,
    /// Count only this repository
    #[arg(long, value_name = "OWNER/REPO")]
    repo: Option<String>,
}

pub async fn run(Arguments { days, repo }: Arguments, context: &Context) -> Result<Report> {
    if let Some(repo) = repo.as_ref().filter(|repo| !is_repo_name(repo)) {
        return Err(Problem::usage(
            format!("{repo:?} does not name a repository."),
            "Write it as owner/repo.",
        ));
    }
    let view = context.app.insights(ShowInsights { days, repo: context.repo(repo)? }).await?;
    let report = Report::new(page(&view))
        .with("pulls", view.figures.pulls)
        .with("totals", view.figures.totals)
        .with("reviewers", view.figures.reviewers)
        .with("time_to_answer", view.figures.time_to_answer)
        .with("flaky", view.flaky)
        .with("repeats", view.repeats)
        .with("more_repeats", view.more_repeats);
    Ok(report.failing(view.problems, true))
}

fn page(view: &InsightsView) -> Page {
    let figures = &view.figures;
    if figures.reviewers.is_empty() && view.flaky.is_empty() {
        return Page::of("There is nothing to count yet.");
    }
    let mut page = Page::default();
    let width = figures.reviewers.iter().map(|it| it.author.login.chars().count()).fold(8, usize::max);
    let row = |name: &str, decisions: Decisions, median: Option<u32>| {
        let Decisions { implemented, declined, deferred, waiting } = decisions;
        let median = median.map_or_else(|| "-".to_owned(), span);
        format!("{name:width$}  {implemented:>11}  {declined:>8}  {deferred:>8}  {waiting:>7}  {median:>14}")
    };
    page.heading(format!("{:width$}  Implemented  Declined  Deferred  Waiting  Time to answer", "Reviewer"));
    figures.reviewers.iter().for_each(|it| page.line(row(&it.author.login, it.decisions, it.median_seconds)));
    page.line(row("All", figures.totals, figures.time_to_answer.median_seconds));
    page.add(DIM, "", format!("From {}. Times are medians.", count(figures.pulls as usize, "pull request")));

    if !view.repeats.is_empty() {
        page.heading("Most repeated declines");
    }
    for repeat in &view.repeats {
        page.add(PLAIN, "  ", format!("{} times: {}", repeat.declined, repeat.title));
        let next = match repeat.rule {
            Some(_) => format!("redress suppress {} {}", repeat.example.pull.label(), repeat.example.id),
            None => "a rule covers it".to_owned(),
        };
        page.detail(joined([repeat.repo.clone(), repeat.reviewers.join(", "), next]));
    }
    if view.more_repeats > 0 {
        page.add(DIM, "  ", format!("and {} more", view.more_repeats));
    }
    if !view.flaky.is_empty() {
        page.heading("Passed only on a re-run");
    }
    for check in &view.flaky {
        page.add(PLAIN, "  ", format!("{}: {}", count(check.times as usize, "time"), check.label));
        page.detail(joined([check.repo.clone(), count(check.pulls as usize, "pull request")]));
    }
    page
}

fn span(seconds: u32) -> String {
    match seconds / 60 {
        minutes @ ..60 => format!("{minutes} min"),
        minutes @ ..1440 => format!("{:.1} h", f64::from(minutes) / 60.0),
        minutes => format!("{:.1} days", f64::from(minutes) / 1440.0),
    }
}
