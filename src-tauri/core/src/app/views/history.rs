//! The report of a run, and the history of them all.

use crate::model::{
    Action, CheckResult, ItemResult, Landing, Outcome, Problem, ProblemCode, Progress, Result, Run, Step,
};
use crate::reading::quoted;
use crate::services::Services;
use crate::trace::OrLog;
use crate::wire::{Activity, OnRun, RunGroup, RunStatus, RunSummary, RunView, Search};

const HISTORY_ROWS: u32 = 500;
const PUSHED_FOR_CHECK: &str = "pushed for a check";
const ALREADY_FIXED: &str = "already fixed";
const RESOLVED: &str = "resolved";
const LEFT_TO_PUSH: &str = "left to the push";
/// The groups of a report, each named as `past` names its members.
const GROUPS: [&str; 11] = [
    "fixed",
    PUSHED_FOR_CHECK,
    RESOLVED,
    ALREADY_FIXED,
    "declined",
    "answered",
    "asked",
    "deferred",
    "done",
    "re-run",
    LEFT_TO_PUSH,
];

pub async fn history(services: &Services, request: Search) -> Result<Vec<RunSummary>> {
    let runs = services.home.db.runs(request.text.trim(), HISTORY_ROWS)?;
    Ok(runs.into_iter().map(|run| summary(&with_every_item(run))).collect())
}

pub async fn run(services: &Services, request: OnRun) -> Result<RunView> {
    let missing =
        || Problem::new(ProblemCode::NotFound, format!("There is no run {}.", request.id), "See History.");
    let mut run = services.home.db.run(request.id)?.ok_or_else(missing)?;
    if run.finished_at.is_some()
        || services.jobs.activity(&run.plan.pull, true) == Some(Activity::Interrupted)
    {
        run.log.iter_mut().for_each(Step::cut_off);
    }
    run_view(services, run)
}

pub fn run_view(services: &Services, run: Run) -> Result<RunView> {
    let mut run = with_every_item(run);
    run.outcomes.sort_by_key(|outcome| (outcome.problem.is_none(), outcome.meant()));
    let pushed = run.pushed().cloned();
    let settings = services.home.config.settings(Some(&run.plan.pull.repo)).or_log();
    let is_linked = settings.is_some_and(|it| it.clone.is_some());
    // A retry pushes nothing, and yet the clone lacks what the run before it pushed.
    let is_behind = pushed.is_some()
        || services.home.db.work(&run.plan.pull).or_log().is_some_and(|it| it.is_clone_behind);
    Ok(RunView {
        commits: if pushed.is_some() { run.signed.clone() } else { Vec::new() },
        unanswered: unanswered(&run).map(|outcome| outcome.id.clone()).collect(),
        about: summary(&run),
        markdown: markdown(&run),
        can_update_checkout: is_behind && is_linked && !run.plan.pull.is_local(),
        pushed,
        restacked: run.restacked_pulls(),
        has_landed: run.plan.landing.as_ref().map(|_| has_landed(&run)),
        left_out: left_out(&run).map(|outcome| outcome.id.clone()).collect(),
        groups: GROUPS.into_iter().filter_map(|name| group(&run, name)).collect(),
        outcomes: run.outcomes,
        problems: run.problems,
        log: run.log,
    })
}

/// A run that was cut off has no outcome yet for the items that it did not reach.
fn with_every_item(mut run: Run) -> Run {
    for item in &run.plan.items {
        if !run.outcomes.iter().any(|outcome| outcome.id == item.id) {
            run.outcomes.push(ItemResult::new(&item.id, &item.title, item.outcome));
        }
    }
    run
}

fn summary(run: &Run) -> RunSummary {
    let (failed, left_out) = (failed(run).count(), left_out(run).count());
    let unanswered = unanswered(run).count();
    let status = match (run.finished_at, failed + unanswered + left_out + run.problems.len()) {
        (None, _) => RunStatus::Unfinished,
        (Some(_), 0) => RunStatus::Done,
        (Some(_), _)
            if run.pushed().is_some()
                || has_landed(run)
                || run.new_base().is_some()
                || run.outcomes.iter().any(ItemResult::has_gone_out) =>
        {
            RunStatus::Partial
        }
        (Some(_), _) => RunStatus::Failed,
    };
    let done = GROUPS.map(|meant| {
        let remark = match succeeded(run, meant).filter_map(ItemResult::check_warning).count() {
            0 => String::new(),
            number => format!(" ({number} without passing the check)"),
        };
        (succeeded(run, meant).count(), format!("{meant}{remark}"))
    });
    let rest = [
        (unanswered, ItemResult::UNANSWERED),
        (failed, "failed"),
        (left_out, "left out"),
        (unfinished(run).count(), "unfinished"),
    ];
    let rest = rest.map(|(number, word)| (number, word.to_owned()));
    let parts = done.into_iter().chain(rest).filter(|(number, _)| *number > 0);
    let mut parts: Vec<String> = parts.map(|(number, word)| format!("{number} {word}")).collect();
    parts.extend(run.new_base().map(|base| format!("changed the base to {base}")));
    let is_unpassed = |check: Option<CheckResult>| check.is_some_and(|it| it != CheckResult::Passed);
    let remark = |check| if is_unpassed(check) { " (without passing the check)" } else { "" };
    let restacked = || run.plan.restacks.iter().filter(|it| run.head_of(it.number).is_some());
    parts.extend(restacked().map(|it| format!("restacked #{}{}", it.number, remark(it.check))));
    let is_pushed_fix =
        |it: &ItemResult| it.is_executed && it.problem.is_none() && it.meant() == Outcome::Implement;
    let update = run.plan.push.as_ref().and_then(|push| push.update.as_ref());
    let summary = match (parts.is_empty(), run.pushed()) {
        (_, Some(_)) if update.is_some() => {
            let updated =
                update.map(|update| format!("Updated from {}{}", update.base_branch, remark(update.check)));
            Vec::from_iter(updated.into_iter().chain(parts)).join(", ")
        }
        // Only "fixed" and "pushed" tell of a push, so without them the push would go unmentioned.
        (false, Some(tip)) if unanswered == 0 && !run.outcomes.iter().any(is_pushed_fix) => {
            format!("Pushed {}, {}", tip.short(), parts.join(", "))
        }
        (false, _) => parts.join(", "),
        (true, Some(tip)) => format!("Pushed {}", tip.short()),
        (true, None) if status == RunStatus::Done && !run.plan.reviewers.is_empty() => {
            "Asked for review".to_owned()
        }
        (true, None) => "Nothing sent".to_owned(),
    };
    let summary = run.plan.landing.as_ref().map_or(summary, |landing| landing_summary(run, landing));
    let (pull, title) = (run.plan.pull.clone(), run.title.clone());
    let was_published_anyway = run.outcomes.iter().any(|outcome| outcome.check_warning().is_some())
        || run.pushed().and(update).is_some_and(|update| is_unpassed(update.check))
        || restacked().any(|restack| is_unpassed(restack.check));
    RunSummary { id: run.id, pull, title, started_at: run.started_at, status, summary, was_published_anyway }
}

fn has_landed(run: &Run) -> bool {
    run.progress(Action::Land) == Some(Progress::Done)
}

fn landing_summary(run: &Run, landing: &Landing) -> String {
    let (order, report) = landing.words();
    match run.progress(Action::Land) {
        Some(Progress::Done) => {}
        Some(Progress::Started) => return format!("{order}: no answer yet"),
        None => return format!("{order}: not done"),
    }
    let numbers = landing.retargets.iter().map(|child| child.number);
    let moved = numbers.filter(|number| run.progress(Action::Retarget(*number)) == Some(Progress::Done));
    moved.fold(report, |text, number| format!("{text}, retargeted #{number}"))
}

fn failed(run: &Run) -> impl Iterator<Item = &ItemResult> {
    run.outcomes.iter().filter(|it| it.problem.is_some() && !it.is_unanswered() && !run.is_left_out(it))
}

fn unanswered(run: &Run) -> impl Iterator<Item = &ItemResult> {
    run.outcomes.iter().filter(|it| it.is_unanswered() && !run.is_left_out(it))
}

fn left_out(run: &Run) -> impl Iterator<Item = &ItemResult> {
    run.outcomes.iter().filter(|it| run.is_left_out(it))
}

/// As `Outcome::past`. A check counts as fixed only once it has passed, which no run can tell.
fn past(run: &Run, outcome: &ItemResult) -> &'static str {
    let rerun = || run.plan.items.iter().find(|item| item.id == outcome.id)?.rerun.as_ref();
    match outcome.meant() {
        Outcome::Implement if outcome.id.is_check() => PUSHED_FOR_CHECK,
        Outcome::Implement if outcome.id.is_conflict() => RESOLVED,
        Outcome::Decline if run.already_fixed.contains(&outcome.id) => ALREADY_FIXED,
        // It was not sent, since the round's push starts every check afresh.
        Outcome::Rerun if rerun().is_some_and(|rerun| rerun.runs.is_empty()) => LEFT_TO_PUSH,
        meant => meant.past(),
    }
}

fn group(run: &Run, name: &str) -> Option<RunGroup> {
    let ids = Vec::from_iter(succeeded(run, name).map(|outcome| outcome.id.clone()));
    let awaits_checks = [PUSHED_FOR_CHECK, LEFT_TO_PUSH].contains(&name);
    (!ids.is_empty()).then(|| RunGroup { name: name.to_owned(), awaits_checks, ids })
}

fn succeeded<'a>(run: &'a Run, meant: &'a str) -> impl Iterator<Item = &'a ItemResult> {
    run.outcomes.iter().filter(move |it| past(run, it) == meant && it.is_executed && it.problem.is_none())
}

fn unfinished(run: &Run) -> impl Iterator<Item = &ItemResult> {
    run.outcomes.iter().filter(|it| !it.is_executed && it.problem.is_none())
}

fn markdown(run: &Run) -> String {
    let mut text = format!("## {}: {}\n", run.plan.pull.label_for(&run.title), summary(run).summary);
    // The report gets pasted into comments, where a reviewer's title must stay text.
    let title = |outcome: &ItemResult| quoted(&outcome.title).trim_start_matches("> ").to_owned();
    let mut section = |heading: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            text += &format!("\n### {heading}\n\n- {}\n", lines.join("\n- ").trim_end());
        }
    };
    let with_problem = |outcome: &ItemResult| {
        let warning = outcome.check_warning().map(|warning| format!(" · {warning}")).unwrap_or_default();
        Some(format!("{}{warning}: {}", title(outcome), outcome.problem.as_ref()?))
    };
    let is_of_an_item = |problem| run.outcomes.iter().any(|it| it.problem.as_ref() == Some(problem));
    let loose = run.problems.iter().filter(|problem| !is_of_an_item(*problem));
    section("Failed", loose.map(ToString::to_string).chain(failed(run).filter_map(with_problem)).collect());
    section("Pushed but not answered", unanswered(run).filter_map(with_problem).collect());
    section("Left out", left_out(run).filter_map(with_problem).collect());
    let line = |outcome: &ItemResult| {
        let details = [
            outcome.commit.as_ref().map(|commit| commit.short().to_owned()),
            outcome.check_warning().map(str::to_owned),
            outcome.reply_url.as_ref().filter(|url| !url.is_empty()).map(|url| format!("[reply]({url})")),
            outcome.issue_url.as_ref().map(|url| format!("[issue]({url})")),
            outcome.has_thumbs_up.then(|| "👍".to_owned()),
            outcome.is_resolved.then(|| "resolved".to_owned()),
            outcome.draft.as_ref().map(|draft| format!("not posted: {}", draft.replace('\n', " "))),
        ];
        [title(outcome)].into_iter().chain(details.into_iter().flatten()).collect::<Vec<_>>().join(" · ")
    };
    section("Unfinished", unfinished(run).map(line).collect());
    for meant in GROUPS {
        let (initial, rest) = meant.split_at(1);
        section(&(initial.to_uppercase() + rest), succeeded(run, meant).map(line).collect());
    }
    text
}
