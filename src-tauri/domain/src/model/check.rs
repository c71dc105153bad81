//! One result of a check on a pull request, and why it failed.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::diagnosis::Diagnosis;
use super::{CommitId, Problem, Pull, Result, Role, digest};

/// A check run or a commit status.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Check {
    /// The job's name, or a status's context.
    pub name: String,
    /// Only GitHub Actions has workflows and events.
    pub workflow: Option<String>,
    /// Such as `ci.yml`. Two files can give their workflows one name.
    pub workflow_file: Option<String>,
    pub event: Option<String>,
    /// A commit status has none.
    pub app: Option<String>,
    pub state: CiState,
    /// False too where the token cannot tell.
    pub is_required: bool,
    /// Always http or https.
    pub url: Option<String>,
    /// The pull request's head that it ran for.
    pub head: CommitId,
    /// Names this one result, so a re-run has another.
    pub id: String,
    pub started_at: Option<Timestamp>,
    pub ended_at: Option<Timestamp>,
    /// Only a job of GitHub Actions has a log, and can be run again.
    pub job: Option<CiJob>,
    /// The attempt of its run that this job belongs to, which need not be the newest.
    pub ran_in_attempt: u32,
    /// The same check on the tip of the base branch. It is looked up only for one that failed.
    pub on_base: Option<BaseResult>,
    pub failure: Option<CheckFailure>,
}

impl Check {
    /// The same for every run of this check, on every head.
    pub fn key(&self) -> String {
        let parts = [self.owner(), &self.name, self.event.as_deref().unwrap_or_default()];
        digest(&Vec::from_iter(parts.into_iter().chain(self.workflow_file.as_deref())), 12)
    }

    /// `CI / test`, or the name alone.
    pub fn label(&self) -> String {
        let in_workflow = |workflow: &String| format!("{workflow} / {}", self.name);
        self.workflow.as_ref().map_or_else(|| self.name.clone(), in_workflow)
    }

    /// Whether both do the same work, whichever event started them.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.owner(), &self.workflow_file, &self.name) == (other.owner(), &other.workflow_file, &other.name)
    }

    pub fn is_in_run_of(&self, other: &Self) -> bool {
        self.job.zip(other.job).is_some_and(|(own, other)| own.run == other.run)
    }

    /// The re-run of the failed jobs of its run, or why there can be none. The run must have ended before it is sent.
    pub fn rerun(&self, pull: &Pull) -> Result<Rerun> {
        let Some(job) = self.job else {
            let cause =
                format!("{} is not a job of GitHub Actions, so Redress cannot run it again.", self.name);
            return Err(Problem::blocked(cause, "Open the check's own page, and run it again there."));
        };
        if let Some(cause) = pull.refuses_writes() {
            return Err(Problem::blocked(cause, "Ask its owner to unarchive it."));
        }
        if pull.access.role != Role::Write {
            let cause = format!("Only people with write access to {} can run a check again.", pull.key.repo);
            return Err(Problem::blocked(cause, "Ask a maintainer to run it again, or push a commit."));
        }
        Ok(Rerun { run: job.run, job: None, attempt: job.attempt })
    }

    fn owner(&self) -> &str {
        self.workflow.as_deref().or(self.app.as_deref()).unwrap_or_default()
    }
}

/// Ordered by how much each needs the author. Only all checks together can be `Unavailable`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CiState {
    Failed,
    Cancelled,
    #[default]
    Pending,
    Unavailable,
    Passed,
    Skipped,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CiJob {
    pub id: u64,
    pub run: u64,
    /// The newest attempt of the run, counted from 1.
    pub attempt: u32,
    pub has_run_ended: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct BaseResult {
    pub commit: CommitId,
    pub state: CiState,
    pub url: Option<String>,
    /// The id of the job, if it is one of GitHub Actions.
    pub job: Option<u64>,
    /// Of its failure, once its log was asked for. It is empty if that gave no cause.
    pub signature: Option<String>,
}

/// Once it is cached, every text in it is masked, and every path and line is one of the pull request's head.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CheckFailure {
    pub log: LogState,
    /// From the log, or else from the annotations, or else from the summary.
    pub diagnosis: Diagnosis,
    /// The check's own title and summary, in Markdown.
    pub summary: String,
    pub annotations: Vec<Annotation>,
    /// A part could not be fetched, and a later sync tries again.
    pub needs_retry: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annotation {
    pub title: String,
    pub message: String,
    pub path: Option<String>,
    pub line: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LogState {
    Read,
    Expired,
    Missing,
    Unfinished,
    OtherApp,
    #[default]
    NotFetched,
    Failed {
        problem: Problem,
    },
}

impl LogState {
    /// As a sentence. A log that was read needs no reason.
    pub fn why_no_log(&self) -> Option<String> {
        let reason = match self {
            Self::Read => return None,
            Self::Expired => "The log has expired on GitHub.",
            Self::Missing => "GitHub has no log of this job.",
            Self::Unfinished => "GitHub has not finished the log yet.",
            Self::OtherApp => "This check is not a job of GitHub Actions, so its log is on its own page.",
            Self::NotFetched => "The log has not been downloaded yet.",
            Self::Failed { problem } => {
                return Some(format!("The log was not downloaded. {}", problem.cause));
            }
        };
        Some(reason.to_owned())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Rerun {
    #[ts(type = "number")]
    pub run: u64,
    /// With none, all the failed jobs of the run are repeated.
    #[ts(type = "number | null")]
    pub job: Option<u64>,
    /// The attempt that was seen to fail.
    pub attempt: u32,
}

impl Rerun {
    /// The request has no mark of its own, so a later attempt is the only sign of it.
    pub fn has_arrived(&self, now: RunState) -> bool {
        now.attempt > self.attempt
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunState {
    pub attempt: u32,
    pub has_ended: bool,
}
