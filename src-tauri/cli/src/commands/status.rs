//! `redress status`: the board.

use redress_core::model::{Problem, PullState, Result, count};
use redress_core::wire::{Blocker, BlockerKind, BoardRow, NextAction, OnPull, Turn};

use crate::page::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW, joined, word};
use crate::{Context, Report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Only this pull request
    #[arg(value_name = "PR")]
    pull: Option<String>,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let (rows, merged, problems) = match arguments.pull.as_deref() {
        Some(named) => {
            let pull = context.select(Some(named)).await?.pull;
            // What was last known still serves, but must not pass for current.
            let problem = match context.sync(&pull).await {
                Err(problem) if !context.app.is_synced(&pull)? => return Err(problem),
                synced => synced.err(),
            };
            let pull = context.select(Some(named)).await?.pull;
            let row = context.app.board_row(OnPull { pull }).await?;
            let none = || Problem::usage("A local branch has no status.", "Name a pull request.");
            (vec![row.ok_or_else(none)?], Vec::new(), Vec::from_iter(problem))
        }
        None => {
            let synced = context.progress.during("Sync", context.app.sync(true, &|_| {})).await;
            let board = context.app.board().await?;
            let problems = match synced {
                Err(problem) if board.pulls.is_empty() => return Err(problem),
                synced => synced.unwrap_or_else(|problem| vec![problem]),
            };
            (board.pulls, board.merged, [problems, board.problems].concat())
        }
    };
    let mut page = Page::default();
    if rows.is_empty() {
        page.line("You have no open pull requests.");
    }
    for row in &rows {
        page.gap();
        add_row(&mut page, row);
    }
    if !merged.is_empty() {
        page.heading("Merged in the last day");
        merged.iter().for_each(|row| page.add(DIM, "  ", format!("{}  {}", row.name, row.title)));
    }
    Ok(Report::new(page).with("pulls", rows).with("merged", merged).failing(problems, true))
}

fn add_row(page: &mut Page, row: &BoardRow) {
    let (standing, margin) = (&row.standing, "    ".repeat(row.depth as usize));
    page.add(BOLD, &margin, format!("{}  {}", row.name, row.title));
    let margin = margin + "  ";
    add_standing(page, row, &margin);
    if let Some(next) = standing.next.filter(|_| row.state == PullState::Open) {
        page.add(DIM, &margin, format!("Next: {}", command(next, row)));
    }
}

pub fn add_standing(page: &mut Page, BoardRow { state, standing, .. }: &BoardRow, margin: &str) {
    if *state != PullState::Open {
        return page.add(PLAIN, margin, &standing.headline);
    }
    let unless_zero = |number: u32, text: String| if number == 0 { String::new() } else { text };
    let behind = standing.behind.unwrap_or_default();
    let facts = [
        whose(standing.turn).to_owned(),
        standing.checks.map_or_else(|| "no checks".to_owned(), |state| format!("checks {}", word(state))),
        unless_zero(standing.approvals, count(standing.approvals as usize, "approval")),
        unless_zero(standing.waiting, format!("{} waiting", standing.waiting)),
        unless_zero(behind, format!("{behind} behind {}", standing.base_branch)),
        standing.opened_at.map(|at| format!("opened {}", at.strftime("%Y-%m-%d"))).unwrap_or_default(),
    ];
    page.add(PLAIN, margin, joined(facts));
    if standing.is_ready {
        page.add(GREEN, margin, &standing.headline);
    }
    add_obstacles(page, margin, &standing.blockers, &standing.warnings);
    if standing.merges_when_ready {
        page.add(PLAIN, margin, "It is merged when it is ready, while Redress's window or tray runs.");
    }
    if let Some(reason) = &standing.lapse {
        page.add(YELLOW, margin, format!("Merge when ready was called off. {reason}"));
    }
}

pub fn add_obstacles(page: &mut Page, margin: &str, blockers: &[Blocker], warnings: &[Blocker]) {
    blockers.iter().for_each(|blocker| page.add(RED, margin, format!("blocked: {}", blocker.text)));
    warnings.iter().for_each(|warning| page.add(YELLOW, margin, format!("note: {}", warning.text)));
}

fn whose(turn: Turn) -> &'static str {
    match turn {
        Turn::Me => "Your turn",
        Turn::Reviewers => "Waits for reviewers",
        Turn::Checks => "Waits for checks",
        Turn::Parent => "Waits for its parent",
        Turn::Github => "Waits for GitHub",
        Turn::Maintainers => "Waits for a maintainer",
        Turn::Nobody => "Done",
    }
}

fn command(next: NextAction, BoardRow { name, url, standing, .. }: &BoardRow) -> String {
    let must_squash = standing.blockers.iter().any(|blocker| blocker.kind == BlockerKind::StuckFixups);
    let method = if must_squash { " --method squash" } else { "" };
    match next {
        NextAction::Answer => format!("redress triage {name}"),
        NextAction::Publish => format!("redress run {name}"),
        NextAction::SeeChecks => format!("redress overview {name}"),
        NextAction::MarkReady => format!("redress ready {name}"),
        NextAction::Fold => format!("redress run {name} --fold"),
        NextAction::Merge => format!("redress merge {name}{method}"),
        NextAction::MergeWhenReady => format!("redress merge {name}{method} --when-ready"),
        NextAction::Update => format!("redress update {name}"),
        NextAction::OpenOnGithub => url.clone(),
    }
}
