//! `redress overview`: where a pull request stands.

use redress_core::model::{CiState, Mergeable, Result, RoundCommit, count};
use redress_core::wire::{CommitLine, OnPull, OverviewView, ReadOverview};

use crate::output::tell_problem;
use crate::page::{DIM, GREEN, PLAIN, Page, RED, YELLOW, joined, word};
use crate::{Context, PullName, Report};

pub async fn run(arguments: PullName, context: &Context) -> Result<Report> {
    let pull = context.select_synced(arguments.pull.as_deref()).await?.pull;
    let reading = context.app.read_overview(ReadOverview { pull: pull.clone(), again: true });
    let problems = context.progress.during("Read the checks and commits", reading).await?;
    let view = context.app.overview(OnPull { pull: pull.clone() }).await?;
    view.status
        .iter()
        .flat_map(|status| &status.problems)
        .chain(&view.checks_problem)
        .for_each(|it| tell_problem("warning", it));

    let mut page = Page::default();
    page.heading(pull.label_for(&view.head_branch));
    if !pull.is_local() {
        status(&mut page, &view);
    }
    items(&mut page, &view);
    commits(&mut page, &view);
    let mut json = serde_json::json!(view);
    // Scripts have always found the checks in `status`.
    if view.status.is_some() {
        for name in ["ci", "checks"] {
            json["status"][name] = json[name].clone();
        }
    }
    Ok(Report::new(page).with("pull", pull).with("overview", json).failing(problems, true))
}

fn status(page: &mut Page, view: &OverviewView) {
    let said = |value: String| value.replace('_', " ");
    page.line(match view.round.number {
        0 => "Not reviewed yet".to_owned(),
        number => format!("Review round {number}"),
    });
    if let Some(status) = &view.status {
        match status.mergeable {
            Mergeable::Clean => page.line(format!("No conflicts with {}", view.base_branch)),
            Mergeable::Conflicting => page.add(RED, "", format!("Conflicts with {}", view.base_branch)),
            Mergeable::Unknown => page.line("Conflicts are not known yet"),
        }
    }
    let remark = match view.ci {
        _ if view.checks_problem.is_some() => ", and some that are unavailable",
        Some(CiState::Skipped) => ", all skipped",
        _ => "",
    };
    page.heading(format!("{} on {}{remark}", count(view.checks.len(), "check"), view.head.short()));
    for check in &view.checks {
        let style = match check.state {
            CiState::Failed => RED,
            CiState::Pending | CiState::Unavailable => YELLOW,
            CiState::Passed => GREEN,
            CiState::Skipped | CiState::Cancelled => DIM,
        };
        let required = if check.is_required { "required" } else { "" }.to_owned();
        let parts = [word(check.state), check.name.clone(), word(&check.source), required, word(&check.url)];
        page.add(style, "  ", joined(parts));
    }
    let decision = view.status.as_ref().and_then(|status| status.decision);
    page.heading(joined(["Reviews".to_owned(), said(word(decision))]));
    for review in &view.reviews {
        page.add(PLAIN, "  ", format!("{}: {}", review.author.login, said(word(review.state))));
    }
    for login in view.status.iter().flat_map(|status| &status.requested) {
        page.add(PLAIN, "  ", format!("{login}: review requested"));
    }
}

fn items(page: &mut Page, OverviewView { progress, .. }: &OverviewView) {
    let parts = [
        (progress.waiting, "waiting"),
        (progress.decided, "decided"),
        (progress.deferred, "deferred"),
        (progress.replied, "replied"),
        (progress.done, "done"),
        (progress.set_aside, "set aside"),
    ];
    page.heading("Feedback");
    page.add(PLAIN, "  ", joined(parts.map(|(number, name)| format!("{number} {name}"))));
}

fn commits(page: &mut Page, view: &OverviewView) {
    let Some(stacks) = &view.stacks else { return };
    let published = |commit: &CommitLine| format!("{} {}", commit.id.short(), commit.subject);
    let unpublished = |commit: &RoundCommit| {
        format!("{} {} (not published)", commit.id.short(), commit.message.lines().next().unwrap_or_default())
    };
    page.heading(if view.are_commits_old { "Commits, as last fetched" } else { "Commits" });
    for stack in stacks {
        page.add(PLAIN, "  ", published(&stack.commit));
        stack.fixups.iter().for_each(|fixup| page.add(PLAIN, "    ", published(fixup)));
        stack.prepared.iter().for_each(|commit| page.add(YELLOW, "    ", unpublished(commit)));
    }
    view.prepared.iter().for_each(|commit| page.add(YELLOW, "  ", unpublished(commit)));
}
