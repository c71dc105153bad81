//! Brings a pull request's checks into the cache, each failed one with its cause.

mod explain;
mod place;

use std::collections::HashMap;

use jiff::SignedDuration;

use self::explain::Explainer;
use super::Boards;
use crate::ci_log::KeptLog;
use crate::forge::{CheckReport, Forge};
use crate::log::locked;
use crate::model::{Check, Checks, LogState, Problem, ProblemCode, Pull, PullKey, Result, Timestamp};
use crate::trace::OrLog;

/// After a push, checks are expected for this long even though none is pending.
const START_WITHIN: SignedDuration = SignedDuration::from_mins(3);
const END_WITHIN: SignedDuration = SignedDuration::from_hours(1);

/// When Redress last pushed to a pull request, or had its checks run again.
pub type Expected = HashMap<PullKey, Timestamp>;

/// A pull request as it is after its checks were read.
pub struct Updated {
    pub pull: Pull,
    /// The cache's versions before and after, if it changed.
    pub versions: Option<(String, String)>,
}

impl Boards {
    /// Reads one cached pull request's checks now.
    pub async fn refresh_checks(&self, key: &PullKey) -> Result<Pull> {
        let pull = self.home.db.pull(key)?.ok_or_else(|| {
            Problem::new(
                ProblemCode::NotFound,
                format!("{} has not been synced.", key.label()),
                "Sync it first.",
            )
        })?;
        if key.is_local() {
            return Ok(pull);
        }
        let forge = self.accounts.forge(&key.host).await?;
        let report =
            forge.checks(std::slice::from_ref(&pull)).await.map(|mut all| all.pop().unwrap_or_default());
        let failure = report.as_ref().err().cloned();
        let Updated { pull, versions } = self.store_checks(&*forge, pull, report).await?;
        if versions.is_some() {
            self.jobs.pull_changed(&pull.key);
        }
        failure.map_or(Ok(pull), Err)
    }

    /// Explains the report's new failures, and caches the result. A report for another head changes nothing.
    pub async fn store_checks(
        &self,
        forge: &dyn Forge,
        mut pull: Pull,
        report: Result<CheckReport>,
    ) -> Result<Updated> {
        let checks = match report {
            Ok(report) if report.head != pull.head => return Ok(Updated { pull, versions: None }),
            Ok(CheckReport { results, unavailable, .. }) => {
                let mut checks = pull.checks.with_results(results, unavailable);
                checks.settle_expected(self.home.now());
                Explainer::new(self, forge, &pull).explain(&mut checks.list).await?;
                checks
            }
            Err(problem) => Checks { unavailable: Some(problem), ..pull.checks.clone() },
        };
        let versions = self.home.db.put_checks(&pull, &checks)?;
        pull.checks = checks;
        Ok(Updated { pull, versions })
    }

    /// The check's masked log, from the disk or else downloaded again.
    pub async fn check_log(&self, pull: &Pull, check: &Check) -> Result<KeptLog> {
        let absent = |state: LogState| {
            let next_step = "Open the check's own page to see what it shows.";
            Problem::new(ProblemCode::NotFound, state.why_no_log().unwrap_or_default(), next_step)
        };
        let job = check.job.ok_or_else(|| absent(LogState::OtherApp))?;
        if let Some(kept) = self.home.job_logs().get(&pull.key.host, job.id) {
            return Ok(kept.log);
        }
        let forge = self.accounts.forge(&pull.key.host).await?;
        let downloaded = Explainer::new(self, &*forge, pull).download(job.id).await?;
        downloaded.map(|kept| kept.log).map_err(absent)
    }

    /// Has the window poll more often until the checks that are about to start have ended.
    pub fn expect_checks(&self, key: &PullKey) {
        locked(&self.expected_checks).insert(key.clone(), self.home.now());
    }

    pub fn expects_checks_at(&self, now: Timestamp) -> bool {
        let mut expected = locked(&self.expected_checks);
        let age = |since: &Timestamp| now.duration_since(*since).abs();
        expected.retain(|_, since| age(since) < END_WITHIN);
        let is_running =
            |key| self.home.db.pull(key).or_log().flatten().is_some_and(|it| it.checks.has_pending());
        expected.iter().any(|(key, since)| age(since) < START_WITHIN || is_running(key))
    }
}
