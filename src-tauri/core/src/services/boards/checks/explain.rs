//! Finds the cause of each failed check of one pull request. What cannot be fetched is noted, and fails nothing.

use jiff::SignedDuration;

use super::place::Placer;
use crate::ci_log::{self, KeptLog, NotText, Reader};
use crate::forge::Forge;
use crate::model::{Check, CheckFailure, CiState, CommitId, LogState, Problem, ProblemCode, Pull, Result};
use crate::rules::checks::{note_time_limit, signature, unless_timed_out};
use crate::rules::credentials::Known;
use crate::services::boards::Boards;
use crate::store::JobLog;
use crate::trace::OrLog;

/// The rest of a larger matrix waits for the next sync.
const DOWNLOADS_A_SYNC: usize = 30;
/// A log can appear a little after its job has ended.
const LOG_DELAY: SignedDuration = SignedDuration::from_mins(5);

pub struct Explainer<'a> {
    boards: &'a Boards,
    forge: &'a dyn Forge,
    /// It holds the checks as they were cached.
    pull: &'a Pull,
    placer: Placer<'a>,
    known: Option<Known>,
    downloads: usize,
    /// After a download that got no answer, the other jobs do not each wait for a time-out too.
    outage: Option<Problem>,
}

impl<'a> Explainer<'a> {
    pub fn new(boards: &'a Boards, forge: &'a dyn Forge, pull: &'a Pull) -> Self {
        Self {
            boards,
            forge,
            pull,
            placer: Placer::new(forge, pull),
            known: None,
            downloads: 0,
            outage: None,
        }
    }

    pub async fn explain(&mut self, checks: &mut [Check]) -> Result<()> {
        let failed = checks.iter().filter(|check| check.state == CiState::Failed);
        let failed_runs: Vec<u64> = failed.filter_map(|check| Some(check.job?.run)).collect();
        for check in checks.iter_mut() {
            if !(check.state == CiState::Failed || check.state == CiState::Cancelled && check.job.is_some()) {
                check.failure = None;
                continue;
            }
            let failure = match self.pull.checks.explained(check).and_then(|cached| cached.failure.clone()) {
                Some(cached) => cached,
                None => self.failure(check).await?,
            };
            let is_sibling = check.state == CiState::Cancelled
                && check.job.is_some_and(|job| failed_runs.contains(&job.run));
            check.failure = Some(if is_sibling { unless_timed_out(failure) } else { failure });
        }
        // The pull request's own logs come first, since a sync downloads only so many.
        for check in checks.iter_mut().filter(|check| !signature(check).is_empty()) {
            self.sign_base(check).await;
        }
        Ok(())
    }

    /// Finds how the same job failed on the base branch, if it did.
    async fn sign_base(&mut self, check: &mut Check) {
        let Some(base) = check.on_base.as_mut().filter(|base| base.state == CiState::Failed) else { return };
        let Some(job) = base.job else { return };
        let cached = self.pull.checks.list.iter().filter_map(|it| it.on_base.as_ref());
        base.signature = cached.filter(|it| it.job == base.job).find_map(|it| it.signature.clone());
        if base.signature.is_none() {
            base.signature = match self.log(Some(job)).await {
                Ok(kept) => Some(kept.diagnosis.signature),
                Err(LogState::Expired | LogState::Missing) => Some(String::new()),
                Err(_) => None,
            };
        }
        if let Some(failure) = &mut check.failure {
            failure.needs_retry |= base.signature.is_none();
        }
    }

    /// Downloads and keeps a job's log. The inner error says why the forge has none.
    pub async fn download(&mut self, job: u64) -> Result<Result<JobLog, LogState>> {
        let unreadable = |reason: NotText| {
            let cause = format!("It cannot be read, because {reason}.");
            Problem::new(ProblemCode::Refused, cause, "Open the check's own page to see its log.")
        };
        let mut reader = Reader::default();
        let state =
            self.forge.job_log(self.pull, job, &mut |chunk| reader.feed(chunk).map_err(unreadable)).await?;
        if state != LogState::Read {
            return Ok(Err(state));
        }
        let (log, known) = (reader.finish().map_err(unreadable)?, self.known().await?);
        let kept = JobLog { diagnosis: log.diagnose(known), log: KeptLog::new(&log, known) };
        // The cause is worth having even on a full disk.
        self.boards.home.job_logs().put(&self.pull.key.host, job, &kept).or_log();
        Ok(Ok(kept))
    }

    async fn failure(&mut self, check: &Check) -> Result<CheckFailure> {
        let own_words = check.failure.clone().unwrap_or_default();
        let mut failure = CheckFailure {
            summary: own_words.summary,
            annotations: own_words.annotations,
            ..CheckFailure::default()
        };
        let mut tested = None;
        failure.log = match self.log(check.job.map(|job| job.id)).await {
            Ok(JobLog { diagnosis, log }) => {
                (failure.diagnosis, tested) = (diagnosis, log.tested_commit(&check.head));
                LogState::Read
            }
            Err(state) => state,
        };
        ci_log::complete(&mut failure, &check.name, self.known().await?);
        if check.state == CiState::Cancelled {
            note_time_limit(&mut failure);
        }
        let is_placed = self.placer.place(&mut failure, &tested_revision(self.pull, check, tested)).await;
        let is_recent =
            check.ended_at.is_some_and(|at| self.boards.home.now().duration_since(at) < LOG_DELAY);
        failure.needs_retry = match failure.log {
            LogState::Read | LogState::Expired | LogState::OtherApp => !is_placed,
            LogState::Missing => !is_placed || is_recent,
            LogState::Unfinished | LogState::NotFetched | LogState::Failed { .. } => true,
        };
        Ok(failure)
    }

    async fn log(&mut self, job: Option<u64>) -> Result<JobLog, LogState> {
        let job = job.ok_or(LogState::OtherApp)?;
        if let Some(kept) = self.boards.home.job_logs().get(&self.pull.key.host, job) {
            return Ok(kept);
        }
        if let Some(problem) = self.outage.clone() {
            return Err(LogState::Failed { problem });
        }
        self.downloads += 1;
        if self.downloads > DOWNLOADS_A_SYNC {
            return Err(LogState::NotFetched);
        }
        self.download(job).await.unwrap_or_else(|problem| {
            self.outage = Some(problem.clone()).filter(|it| it.code != ProblemCode::Refused);
            Err(LogState::Failed { problem })
        })
    }

    /// This can ask the keyring, so it waits until there is something to mask.
    async fn known(&mut self) -> Result<&Known> {
        let known = match self.known.take() {
            Some(known) => known,
            None => self.boards.accounts.known_tokens().await?,
        };
        Ok(self.known.insert(known))
    }
}

/// What the check's line numbers count in. A `pull_request` workflow tests the head merged with the base.
fn tested_revision(pull: &Pull, check: &Check, logged: Option<CommitId>) -> String {
    match logged {
        Some(commit) => commit.0,
        None if check.event.as_deref() == Some("pull_request") => {
            format!("refs/pull/{}/merge", pull.key.number)
        }
        None => check.head.to_string(),
    }
}
