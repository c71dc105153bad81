//! Finds why a job failed, from its log alone.
//!
//! A `Reader` turns bytes into a `Log` of clean lines. `steps` says which step failed, `signs` says what each of
//! that step's lines looks like, `block` gathers the lines of one failure, `ranking` puts the failures in order,
//! and `excerpt` fits the best of them into 30 lines.

mod block;
mod clean;
mod diagnosis;
mod excerpt;
mod forms;
mod locate;
mod log;
mod mask;
mod place;
mod ranking;
mod reader;
mod signs;
mod steps;
#[cfg(test)]
mod tests;
mod trouble;

use serde::{Deserialize, Serialize};

pub use excerpt::{EXCERPT_CHARS, EXCERPT_LINES};
pub use locate::locate;
pub use log::{KEPT_BYTES, KEPT_LINES, Log};
pub use mask::mask;
pub use reader::{NotText, Reader};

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

/// A part of the log that a viewer can fold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// None where the log does not name it.
    pub name: Option<String>,
    pub has_failed: bool,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// Its place in the log as it was given. The parts of a line that carriage returns divide share a number.
    pub number: u32,
    pub text: String,
    /// Whether the CI system marked it as an error.
    pub is_error: bool,
}

/// For a pattern in the source. It knows only ASCII's classes, which makes it many times quicker to compile.
fn ascii_pattern(source: &str) -> regex::bytes::Regex {
    regex::bytes::RegexBuilder::new(source).unicode(false).build().expect("the pattern is valid")
}
