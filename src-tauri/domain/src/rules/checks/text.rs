//! A failing check in words: as feedback, as the failures that are listed, and as a commit's subject.

use super::{CheckStanding, FailedCheck, FailureView, signature};
use crate::model::diagnosis::Failure;
use crate::model::{
    Author, Check, CiState, Feedback, FeedbackKind, LineRange, Place, Pull, Severity, Source, Standing,
    digest, one_line,
};
use crate::reading::code_block;

pub fn feedback(check: &FailedCheck, pull: &Pull) -> Feedback {
    let cause = &check.cause;
    let failures = failures(cause);
    let first = failures.first();
    let place = first.and_then(|failure| {
        let lines = failure.line.map(|line| LineRange { start: line, end: line });
        Some(Place {
            path: failure.path.clone()?,
            lines: lines.filter(|_| cause.head == pull.head),
            original_lines: lines,
            original_commit: Some(cause.head.clone()),
            ..Place::default()
        })
    });
    let title = first.map(|failure| one_line(&failure.title)).filter(|title| !title.is_empty());
    // A decision is about the cause, so it holds on a new head only if the check is known to fail alike there.
    let about = Some(signature(cause)).filter(|it| !it.is_empty()).unwrap_or(cause.head.as_str());
    Feedback {
        id: check.id.clone(),
        source: Source::Check,
        kind: FeedbackKind::Check,
        author: Author { is_bot: true, ..Author::named(one_line(&cause.label())) },
        title: title.unwrap_or_else(|| ending(cause)),
        body: body(check, &failures),
        url: cause.url.clone().unwrap_or_else(|| pull.url.clone()),
        created_at: cause.ended_at.or(cause.started_at).unwrap_or_default(),
        place,
        severity: Some(if check.is_required() { Severity::Critical } else { Severity::Major }),
        standing: match check.standing {
            CheckStanding::Failing => Standing::Waiting,
            CheckStanding::Awaited => Standing::Replied,
            CheckStanding::Passed | CheckStanding::Fixed | CheckStanding::NotRun => Standing::Resolved,
        },
        request_digest: digest(&[about], 8),
        ..Feedback::default()
    }
}

/// What went wrong in the job. Where no failure was found, the end of its log stands in.
pub fn failures(job: &Check) -> Vec<FailureView> {
    let Some(diagnosis) = super::diagnosis(job) else { return Vec::new() };
    let view = |failure: &Failure| FailureView {
        title: failure.title.clone(),
        excerpt: failure.excerpt.clone(),
        step: failure.step.clone(),
        log_line: Some(failure.log_line).filter(|line| *line > 0),
        path: failure.path.clone(),
        line: failure.line,
    };
    if diagnosis.failures.is_empty() && !diagnosis.last_lines.trim().is_empty() {
        let excerpt = diagnosis.last_lines.clone();
        return vec![FailureView { title: ending(job), excerpt, ..FailureView::default() }];
    }
    diagnosis.failures.iter().map(view).collect()
}

/// A failure's title says what is wrong, and a subject has to say what the commit does.
pub fn subject(check: &FailedCheck) -> String {
    let name = &check.cause.name;
    let without_matrix = name.split_once(" (").map_or(name.as_str(), |(job, _)| job);
    format!("Fix the failing {without_matrix} check")
}

fn ending(job: &Check) -> String {
    let verb = if job.state == CiState::Cancelled { "was cancelled" } else { "failed" };
    one_line(&format!("{} {verb}", job.label()))
}

/// Markdown, in which the log stays inside code blocks.
fn body(check: &FailedCheck, failures: &[FailureView]) -> String {
    let mut parts: Vec<String> = check.jobs().map(|job| format!("{}.", ending(job))).collect();
    let known = check.cause.failure.as_ref();
    parts.extend(known.and_then(|failure| failure.log.why_no_log()));
    parts.extend(failures.iter().map(|failure| code_block(&failure.excerpt)));
    let summary = known.map(|failure| failure.summary.trim()).filter(|text| !text.is_empty());
    parts.extend(summary.filter(|text| failures.iter().all(|it| !it.excerpt.contains(text))).map(code_block));
    parts.join("\n\n")
}
