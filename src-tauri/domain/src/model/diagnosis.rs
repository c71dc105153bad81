//! Why a job failed, as `ci_log` finds it and as a failed check keeps it.

use serde::{Deserialize, Serialize};

/// What a log says of its job. Every text in it is masked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub verdict: Verdict,
    /// The best first. It is empty exactly when the verdict is `NoFailure`.
    pub failures: Vec<Failure>,
    /// Whether the log holds more failures than are listed.
    pub has_more: bool,
    pub trouble: Option<Trouble>,
    /// Equal for two jobs that fail alike, whatever their system, folder and timing. Empty with no failure.
    pub signature: String,
    /// The end of the log where no failure was found, for a caller who knows that there was one.
    pub last_lines: String,
    /// How many lines at the start were not read, because the log is past `KEPT_BYTES` or `KEPT_LINES`.
    pub skipped_lines: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Failed,
    /// The job was stopped before anything in it failed.
    Cancelled,
    /// The job only reports that another one failed.
    Gate,
    #[default]
    NoFailure,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub title: String,
    /// The first failure's excerpt stands for the job, so its spare lines tell of the other failures.
    pub excerpt: String,
    pub step: Option<String>,
    /// Counts from 1, as `Line::number` does.
    pub log_line: u32,
    /// As the log names it, less the runner's folder. `locate` finds it in the repository.
    pub path: Option<String>,
    pub line: Option<u32>,
}

/// A cause that lies outside the code, or may.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trouble {
    pub kind: TroubleKind,
    /// The line of the log that shows it.
    pub proof: String,
    pub log_line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TroubleKind {
    Network,
    RunnerLost,
    OutOfDisk,
    OutOfMemory,
    /// The job or the step reached its limit, which a hang in the code can cause too.
    TimedOut,
}
