//! `redress stacks`: the commits of the branch here, the person's notes on them, and approving them.

mod records;

use clap::{Args, Subcommand};
use records::{active, attempt_json, report, review_json, stack_json};
use redress_core::app::BranchStatus;
use redress_core::model::{Attempt, MESSAGE_PATH, Problem, Result, Scope, Stack, StackState, count};
use redress_core::wire::{OnPull, StackRange};
use serde_json::json;

use crate::context::{Context, here, interrupted};
use crate::page::{DIM, GREEN, PLAIN, Page, YELLOW, joined, place, word};
use crate::{Report, output, prompt};

#[derive(Args)]
pub struct Arguments {
    /// Count the commits from this branch or commit, in place of the upstream
    #[arg(long, global = true, value_name = "REVISION")]
    base: Option<String>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// List the stacks, oldest first, with their states
    Status {
        /// Leave out the approved stacks
        #[arg(long)]
        needs_review: bool,
        /// Say only whether a review of this branch is open in a window
        #[arg(long, conflicts_with_all = ["needs_review", "verbose"])]
        is_reviewing: bool,
        /// Add each stack's notes
        #[arg(short, long)]
        verbose: bool,
    },
    /// Print the notes of finished reviews
    Feedback,
    /// Approve whole stacks. For a person only, never for an agent
    Approve {
        /// The first commit
        start: String,
        /// The last commit, if it is another
        end: Option<String>,
        /// Approve without being asked
        #[arg(short, long)]
        yes: bool,
    },
    /// Take back the approval of whole stacks
    Unapprove {
        /// The first commit
        start: String,
        /// The last commit, if it is another
        end: Option<String>,
    },
    /// Put the branch back where it was before the last round
    Undo,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let base = arguments.base.as_deref();
    let status = context.app.status_in(&here(), base).await?;
    let (subcommand, report) = match arguments.action {
        Action::Status { is_reviewing: true, .. } => {
            let is_reviewing = context.app.is_reviewing(status.key())?;
            ("status", Report::of(format!("Is reviewing: {is_reviewing}")).with("is_reviewing", is_reviewing))
        }
        Action::Status { needs_review, verbose, .. } => {
            ("status", list(&status.require_stacks()?, needs_review, verbose))
        }
        Action::Feedback => ("feedback", feedback(status)?),
        Action::Approve { start, end, yes } => {
            let status = status.require_stacks()?;
            let chosen = status.approvable(&start, end.as_deref().unwrap_or(&start)).await?;
            ("approve", approve(&status, chosen, base, yes, context).await?)
        }
        Action::Unapprove { start, end } => {
            let status = status.require_stacks()?;
            let chosen = status.stacks_named(&start, end.as_deref().unwrap_or(&start)).await?;
            if let Some((first, last)) = chosen.first().zip(chosen.last()) {
                let pull = context.app.open_branch(&here(), base).await?;
                let range = StackRange { pull, start: first.original().clone(), end: last.tip.clone() };
                context.app.withdraw_approval(range).await?;
            }
            ("unapprove", list(&context.app.status_in(&here(), base).await?, false, false))
        }
        Action::Undo => {
            context.app.undo_update(OnPull { pull: status.key().clone() }).await?;
            let head = context.app.status_in(&here(), base).await?.head;
            let text = format!("The branch is back at {}, and its notes wait again.", head.short());
            ("undo", Report::of(text).with("head", head))
        }
    };
    Ok(report.with("subcommand", subcommand))
}

fn list(status: &BranchStatus, needs_review: bool, verbose: bool) -> Report {
    let reviews = status.reviews();
    let is_open = |stack: &&Stack| reviews.state(stack) != StackState::Approved;
    let shown: Vec<&Stack> = status.stacks.iter().filter(|stack| !needs_review || is_open(stack)).collect();
    let summary = reviews.summary(&status.stacks);

    let mut page = Page::default();
    let ahead = count(status.range.commits.len(), "commit");
    page.heading(format!("{}: {ahead} ahead of {}", status.branch().name, status.base_name()));
    for stack in &shown {
        add_stack(&mut page, stack, reviews.state(stack));
        reviews.standing(stack).filter(|_| verbose).iter().for_each(|attempt| add_notes(&mut page, attempt));
    }
    let counts = summary.iter().filter(|(_, n)| *n > 0).map(|(state, n)| format!("{n} {}", word(state)));
    match status.stacks.is_empty() {
        true => page.add(DIM, "  ", "If the branch tracks its own remote branch, name another with --base."),
        false => page.add(DIM, "  ", format!("Commits: {}", joined(counts))),
    }
    if let Some(attempt) = status.branch().active() {
        page.add(YELLOW, "  ", format!("A review is under way: {}", about(attempt)));
    }
    add_imported(&mut page, status);
    let is_pending = status.stacks.iter().any(|stack| is_open(&stack))
        || !active(status).is_empty()
        || !status.imported.is_empty();
    let summary = summary.map(|(state, count)| json!({ "state": state, "count": count }));
    report(page, status, &shown, if is_pending { "pending" } else { "idle" }).with("summary", summary)
}

fn feedback(status: BranchStatus) -> Result<Report> {
    let has_notes = |it: &&Attempt| it.status != StackState::Reviewing && it.written_notes().next().is_some();
    // Without the stacks, nothing tells which of their notes are still current.
    let needs_stacks = status.branch().attempts.iter().filter(has_notes).any(|it| it.stack().is_some());
    let status = if needs_stacks { status.require_stacks()? } else { status };
    let (mut page, mut of_stacks, mut of_files, mut is_pending) = (Page::default(), vec![], vec![], false);
    for attempt in status.branch().attempts.iter().filter(has_notes) {
        let is_current = status.reviews().is_pending(attempt, &status.stacks);
        is_pending |= is_current;
        page.heading(format!("{}{}", about(attempt), if is_current { "" } else { "  (history)" }));
        add_notes(&mut page, attempt);
        match &attempt.scope {
            Scope::Stack(seen) => of_stacks.push(json!({
                "attempt": attempt_json(&status, attempt),
                "historical": !is_current,
                "current": status.successor(seen).map(|stack| stack_json(&status, stack)),
            })),
            Scope::Files { path, untracked } if is_current => of_files.push(json!({
                "status": attempt.status, "repo": status.branch().dir.to_string_lossy(), "path": path,
                "untracked": untracked, "review": review_json(attempt),
            })),
            Scope::Files { .. } => {}
        }
    }
    add_imported(&mut page, &status);
    is_pending |= !status.imported.is_empty();
    if !is_pending {
        page.gap();
        page.line("No feedback is pending.");
    }
    let report = report(page, &status, &[], if is_pending { "pending" } else { "idle" });
    let lists = [("feedback", of_stacks), ("fileFeedback", of_files)].into_iter();
    Ok(lists
        .filter(|(_, list)| !list.is_empty())
        .fold(report, |report, (name, list)| report.with(name, list)))
}

async fn approve(
    status: &BranchStatus,
    chosen: &[Stack],
    base: Option<&str>,
    yes: bool,
    context: &Context,
) -> Result<Report> {
    let stacks = count(chosen.len(), "stack");
    if !yes {
        let next_step = "Approve in the window or at a terminal. In your own script, add --yes.";
        prompt::require_terminal("Approving is for a person", next_step)?;
        let mut page = Page::default();
        chosen.iter().for_each(|stack| add_stack(&mut page, stack, status.reviews().state(stack)));
        output::ask(&page.render(false));
        if !prompt::confirm(&format!("Approve {stacks}?")).await? {
            return Err(Problem { cause: "Nothing was approved.".to_owned(), ..interrupted() });
        }
    }
    let pull = context.app.open_branch(&here(), base).await?;
    if let Some((first, last)) = chosen.first().zip(chosen.last()) {
        let range = StackRange { pull, start: first.original().clone(), end: last.tip.clone() };
        context.app.approve_stacks(range).await?;
    }
    let now = context.app.status_in(&here(), base).await?;
    Ok(report(Page::of(format!("Approved {stacks}.")), &now, &Vec::from_iter(chosen), "approved"))
}

fn add_stack(page: &mut Page, stack: &Stack, state: StackState) {
    let style = match state {
        StackState::Approved => GREEN,
        StackState::Feedback => YELLOW,
        StackState::NeedsReview | StackState::Reviewing | StackState::Incomplete => PLAIN,
    };
    page.add(style, "  ", format!("{:12}  {:16}  {}", word(state), stack.range(), stack.subject));
}

fn add_imported(page: &mut Page, status: &BranchStatus) {
    if !status.imported.is_empty() {
        let open = count(status.imported.len(), "imported note");
        page.add(YELLOW, "  ", format!("Still open: {open}. See `redress list @`."));
    }
}

fn add_notes(page: &mut Page, attempt: &Attempt) {
    for note in attempt.written_notes() {
        let place = match note.path.as_deref() {
            None => "the whole".to_owned(),
            Some(MESSAGE_PATH) => "the commit message".to_owned(),
            path => place(path, note.lines.map(|lines| lines.end)),
        };
        page.detail(format!("{}  {place}", attempt.item_id(note)));
        page.quote(&note.text);
    }
}

fn about(attempt: &Attempt) -> String {
    match &attempt.scope {
        Scope::Stack(stack) => format!("{}  {}", stack.range(), stack.subject),
        Scope::Files { path, .. } => format!("The files in ./{path}"),
    }
}
