//! The parts of `redress show` that only a failing check has.

use redress_core::wire::{CheckLog, CheckView, FailureView, JobRole, LastChange};

use crate::page::{BOLD, DIM, PLAIN, Page, YELLOW, joined, place, word};

pub fn add_cause(page: &mut Page, check: &CheckView) {
    page.heading("Cause");
    check.notes.iter().for_each(|note| page.add(YELLOW, "    ", note));
    check.failures.iter().chain(&check.annotations).for_each(|failure| add_failure(page, failure));
    if !check.summary.is_empty() {
        page.quote(&check.summary);
    }
    for job in check.jobs.iter().skip(1) {
        let role = match job.role {
            JobRole::Failed => "fails in the same way",
            JobRole::Cancelled => "was cancelled",
            JobRole::Gate => "only reports this failure",
        };
        page.add(DIM, "    ", format!("{} {role}.", job.label));
    }
    if let Some(earlier) = &check.earlier {
        let how = if earlier.is_alike { "in the same way" } else { "in another way" };
        page.heading(format!("On {} it failed {how}", earlier.head.short()));
        if !earlier.is_alike {
            add_failure(page, &earlier.failure);
        }
    }
}

fn add_failure(page: &mut Page, failure: &FailureView) {
    page.add(BOLD, "    ", &failure.title);
    let details = joined([place(failure.path.as_deref(), failure.line), word(&failure.step)]);
    if !details.is_empty() {
        page.detail(details);
    }
    page.quote(&failure.excerpt);
}

pub fn add_last_change(page: &mut Page, change: &LastChange) {
    page.detail(match &change.commit {
        Some(commit) => format!("Last changed in {} {}", commit.id.short(), commit.subject),
        None => "This pull request did not change this line.".to_owned(),
    });
}

pub fn add_advice(page: &mut Page, check: &CheckView) {
    if !check.proofs.is_empty() || check.rerun_refusal.is_some() {
        page.heading("Advice");
    }
    for proof in &check.proofs {
        page.add(PLAIN, "    ", &proof.text);
        proof.quote.iter().for_each(|quote| page.quote(quote));
        proof.url.iter().for_each(|url| page.detail(url));
        for fix in &proof.fixes {
            page.add(PLAIN, "    ", format!("{}  {}  {}", fix.commit.short(), fix.id, fix.title));
        }
    }
    check.rerun_refusal.iter().for_each(|problem| page.detail(problem.to_string()));
}

pub fn log_page(log: &CheckLog) -> Page {
    let mut page = Page::default();
    if log.skipped_lines > 0 {
        page.add(
            YELLOW,
            "",
            format!("The log is too large, so its first {} lines are left out.", log.skipped_lines),
        );
    }
    for step in &log.steps {
        step.name.iter().for_each(|name| page.heading(name));
        step.lines.iter().for_each(|(number, text, _)| page.add(PLAIN, &format!("{number:>7}  "), text));
    }
    page
}
