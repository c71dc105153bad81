//! Failing checks on the board. A check's item outlasts its failure, so what was decided is held against each new result.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Board, Inputs, Item};
use crate::model::diagnosis::Verdict;
use crate::model::{
    AnalysisFile, Annotation, Awaited, Check, CiState, Held, HeldReason, ItemId, LogState, Outcome,
    PlannedRerun, Problem, Rerun, Result, count, digest,
};
use crate::reading::to_html;
use crate::rules::checks::{self, Claim, FailedCheck, Proof};
use crate::wire::{
    Advice, CheckRow, CheckStanding, CheckView, EarlierFailure, FailureView, JobRole, JobView, View,
};

pub struct CheckItem {
    pub failed: FailedCheck,
    pub advice: Option<Advice>,
}

/// Takes the checks' files out of `files`. Only a decision that has lost its check stays, to show as an orphan.
pub(super) fn items(files: &mut BTreeMap<ItemId, AnalysisFile>, inputs: &Inputs) -> Vec<Item> {
    let claim = |file: &AnalysisFile| match &file.content {
        Ok(analysis) if analysis.decided.is_none() || analysis.executed_at.is_some() => Claim::File,
        Ok(_) | Err(_) => Claim::Decision,
    };
    let found = checks::items(&inputs.pull.checks, |id| files.get(id).map_or(Claim::None, claim));
    let items = (found.into_iter())
        .map(|failed| {
            let file = files.remove(&failed.id);
            item(failed, file, inputs)
        })
        .collect();
    files.retain(|id, file| !id.is_check() || claim(file) == Claim::Decision);
    items
}

fn item(mut failed: FailedCheck, file: Option<AnalysisFile>, inputs: &Inputs) -> Item {
    let Inputs { pull, work, .. } = inputs;
    let mut item = Item::new(Arc::new(checks::feedback(&failed, pull)), file, None, inputs);
    let is_failing = failed.standing == CheckStanding::Failing;
    let request = Some(item.feedback.request_digest.as_str());
    if let Some((decided, when)) = &mut item.earlier
        && decided.request_digest() != request
    {
        let is_known = !checks::signature(&failed.cause).is_empty();
        *when = if is_known { "when it failed in another way" } else { "when it failed before" };
    }
    let is_published = item.executed_at.is_some();
    if let Some(when) =
        item.decided.as_ref().and_then(|it| checks::lapse(it, is_published, &failed, &pull.checks))
    {
        item.earlier = item.decided.take().map(|decided| (decided, when));
    }

    let awaited = work.awaited.get(item.id());
    let is_answered = awaited.is_some_and(|awaited| awaited.answers(&failed.cause, pull));
    match (item.outcome(), item.executed_at) {
        // These answer one failure, and the others hold for as long as the cause stays the same.
        (Some(Outcome::Implement | Outcome::Rerun | Outcome::Done), Some(_)) if !is_answered => {
            item.earlier = item.decided.take().map(|decided| (decided, "before it failed again"));
        }
        (Some(Outcome::Implement | Outcome::Rerun), Some(_)) if is_failing => {
            failed.standing = CheckStanding::Awaited;
        }
        (Some(Outcome::Implement), Some(_)) => {
            if let Some(Awaited::Commit { commit, old_head }) = awaited {
                failed.standing = checks::standing_after_fix(&failed, pull, commit, old_head);
            }
        }
        // A fix is kept whatever the check does, while any other decision needs a failure to be about.
        (Some(Outcome::Implement), _) | (Some(Outcome::Rerun), Some(_)) | (None, _) => {}
        (Some(_), _) if !is_failing => item.decided = None,
        (Some(_), _) => {}
    }
    if item.decided.is_none() {
        (item.executed_at, item.in_round) = (None, false);
    }
    item.view = match failed.standing {
        _ if item.is_fix() => View::Decided,
        CheckStanding::Failing if item.decided.is_none() => View::Waiting,
        CheckStanding::Failing => item.view,
        CheckStanding::Awaited => View::Replied,
        CheckStanding::Passed | CheckStanding::Fixed | CheckStanding::NotRun => View::Done,
    };
    let proofs = checks::proofs(&failed, &pull.checks, &work.pushes);
    let advice = checks::advice(&proofs, failed.cause.rerun(pull).is_ok()).map(|outcome| match outcome {
        Outcome::Implement => Advice::Implement,
        Outcome::Rerun => Advice::Rerun,
        _ => Advice::Defer,
    });
    Item { check: Some(Box::new(CheckItem { failed, advice })), ..item }
}

impl Board {
    /// Refuses a re-run that cannot be, and any decision but a fix on a check that does not fail now.
    pub fn check_fits(&self, item: &Item, outcome: Outcome) -> Result<()> {
        let Some(check) = &item.check else {
            let cause =
                format!("“{}” is not a failing check, so nothing can be re-run.", item.feedback.title);
            return match outcome {
                Outcome::Rerun => Err(Problem::usage(cause, "Implement, decline or defer it.")),
                _ => Ok(()),
            };
        };
        match (check.failed.standing, outcome) {
            (CheckStanding::Failing, Outcome::Rerun) => self.reruns(&check.failed).map(drop),
            (CheckStanding::Failing, _) | (CheckStanding::Awaited, Outcome::Implement) => Ok(()),
            (_, Outcome::Implement) if item.is_fix() => Ok(()),
            _ => Err(Problem::blocked(self.check_status(item, check), "It comes back if it fails again.")),
        }
    }

    /// One for each run that holds a job of the item.
    fn reruns(&self, failed: &FailedCheck) -> Result<Vec<Rerun>> {
        if let Some(reason) = super::ending(&self.pull) {
            return Err(Problem::blocked(reason, "Its checks no longer need to run."));
        }
        let mut reruns = failed.jobs().map(|job| job.rerun(&self.pull)).collect::<Result<Vec<_>>>()?;
        reruns.sort_by_key(|rerun| rerun.run);
        reruns.dedup_by_key(|rerun| rerun.run);
        Ok(reruns)
    }

    /// The re-run that the item's decision asks for, or why it stays in the round for now.
    pub fn planned_rerun(&self, item: &Item, pushes: bool) -> Result<Option<PlannedRerun>, Box<Held>> {
        let Some(check) = item.check.as_ref().filter(|_| item.outcome() == Some(Outcome::Rerun)) else {
            return Ok(None);
        };
        let blocked = |problem| Box::new(Held::new(HeldReason::Blocked, problem));
        let runs = if pushes { Vec::new() } else { self.reruns(&check.failed).map_err(blocked)? };
        let is_going = |job: &Check| job.job.is_some_and(|job| !job.has_run_ended);
        if !pushes && check.failed.jobs().any(is_going) {
            return Err(blocked(Problem::blocked(
                "Other jobs of its run are still going, and GitHub re-runs only a run that has ended.",
                "The re-run stays in the round. Publish it once they have ended.",
            )));
        }
        let results = check.failed.jobs().map(|job| job.id.clone()).collect();
        Ok(Some(PlannedRerun { head: self.pull.head.clone(), runs, results }))
    }

    pub(super) fn check_row(&self, item: &Item) -> Option<CheckRow> {
        let FailedCheck { cause, standing, .. } = &item.check.as_ref()?.failed;
        let attempts = checks::history(cause, &self.pull.checks).filter(|old| old.head == cause.head).count();
        Some(CheckRow {
            standing: *standing,
            occurrence: digest(&[cause.head.as_str(), &attempts.to_string()], 8),
        })
    }

    pub fn check_view(&self, item: &Item) -> Option<CheckView> {
        let check = item.check.as_ref()?;
        let (failed, pull) = (&check.failed, &self.pull);
        let known = failed.cause.failure.clone().unwrap_or_default();
        let failures = checks::failures(&failed.cause);
        let is_shown = |text: &str| failures.iter().any(|failure| failure.excerpt.contains(text.trim()));
        let diagnosis = &known.diagnosis;
        let notes = [
            known.log.why_no_log(),
            (diagnosis.skipped_lines > 0).then(|| {
                let lines = count(diagnosis.skipped_lines as usize, "line");
                format!("The log is too large, so its first {lines} were not read.")
            }),
            diagnosis.has_more.then(|| "The log holds more failures than these.".to_owned()),
        ];
        let summary = if is_shown(&known.summary) { String::new() } else { known.summary.clone() };
        let earlier = |old: &Check| {
            let failure = checks::failures(old).into_iter().next()?;
            Some(EarlierFailure {
                head: old.head.clone(),
                is_alike: checks::is_alike(old, &failed.cause),
                failure,
            })
        };
        let proofs = checks::proofs(failed, &pull.checks, &self.work.pushes);
        Some(CheckView {
            status: self.check_status(item, check),
            is_required: failed.is_required(),
            failed_at: failed.cause.ended_at,
            jobs: failed.jobs().chain(&failed.followers).map(job_view).collect(),
            annotations: known
                .annotations
                .iter()
                .filter(|it| !is_shown(&it.message))
                .map(annotation)
                .collect(),
            summary_html: if summary.is_empty() { String::new() } else { to_html(&summary) },
            summary,
            has_log: known.log == LogState::Read,
            notes: notes.into_iter().flatten().collect(),
            earlier: failed.earlier(&pull.checks).and_then(earlier),
            proofs: proofs.iter().map(|proof: &Proof| proof.view(&pull.base_branch)).collect(),
            rerun_refusal: self.reruns(failed).err().filter(|_| failed.standing == CheckStanding::Failing),
            failures,
        })
    }

    pub fn check_status(&self, item: &Item, check: &CheckItem) -> String {
        let cause = &check.failed.cause;
        let awaited = self.work.awaited.get(item.id()).filter(|_| item.executed_at.is_some());
        let fix = match (awaited, item.outcome()) {
            (Some(Awaited::Commit { commit, .. }), Some(Outcome::Implement)) => Some(commit.short()),
            _ => None,
        };
        let was_rerun = matches!(awaited, Some(Awaited::Attempt { .. }));
        let again = if item.earlier.is_some() { " again" } else { "" };
        if let (CheckStanding::Awaited, Some(problem)) =
            (check.failed.standing, &self.pull.checks.unavailable)
        {
            return format!("Its result on {} cannot be read. {problem}", self.pull.head.short());
        }
        match (check.failed.standing, fix) {
            (CheckStanding::Failing, _) => format!("It failed{again} on {}.", cause.head.short()),
            (CheckStanding::Awaited, Some(fix)) => {
                format!("Your fix is pushed in {fix}, and the check has yet to pass.")
            }
            (CheckStanding::Awaited, None) if was_rerun => "It is running again.".to_owned(),
            (CheckStanding::Awaited, None) => {
                format!("It failed on {}, and has no newer result yet.", cause.head.short())
            }
            (CheckStanding::Fixed, Some(fix)) => format!("The check passed with your fix in {fix}."),
            (CheckStanding::Passed, _) if was_rerun => "The check passed when it ran again.".to_owned(),
            (CheckStanding::Passed | CheckStanding::Fixed, _) => {
                format!("The check has passed since it failed on {}.", cause.head.short())
            }
            (CheckStanding::NotRun, _) => {
                format!(
                    "It did not run to its end on {}, so nothing shows that it passes.",
                    self.pull.head.short()
                )
            }
        }
    }
}

fn job_view(job: &Check) -> JobView {
    let role = match (checks::verdict(job), job.state) {
        (Verdict::Gate, _) => JobRole::Gate,
        (Verdict::Cancelled, _) | (Verdict::NoFailure, CiState::Cancelled) => JobRole::Cancelled,
        (Verdict::Failed | Verdict::NoFailure, _) => JobRole::Failed,
    };
    JobView { label: job.label(), url: job.url.clone(), role }
}

fn annotation(annotation: &Annotation) -> FailureView {
    let Annotation { title, message, path, line } = annotation.clone();
    let title = if title.is_empty() { message.lines().next().unwrap_or_default().to_owned() } else { title };
    FailureView { title, excerpt: message, path, line, ..FailureView::default() }
}
