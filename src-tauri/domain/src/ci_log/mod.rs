//! Finds why a job failed, from its log alone.
//!
//! A `Reader` turns bytes into a `Log` of clean lines. `steps` says which step failed, `signs` says what each of
//! that step's lines looks like, `block` gathers the lines of one failure, `ranking` puts the failures in order,
//! and `excerpt` fits the best of them into 30 lines. Where no line has a known form, `routine` says which ones
//! stand out.

mod assigned;
mod block;
mod check;
mod clean;
mod diagnosis;
mod excerpt;
mod findings;
mod forms;
mod locate;
mod log;
mod mask;
mod place;
mod ranking;
mod reader;
mod routine;
mod signs;
mod steps;
#[cfg(test)]
mod tests;
mod trouble;

use serde::{Deserialize, Serialize};

pub use check::{KeptLog, complete};
pub use excerpt::{EXCERPT_CHARS, EXCERPT_LINES};
pub use findings::findings;
pub use locate::locate;
pub use log::{KEPT_BYTES, KEPT_LINES, Log};
pub use mask::mask;
pub use reader::{NotText, Reader};

pub use crate::model::diagnosis::{Diagnosis, Failure, Trouble, TroubleKind, Verdict};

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
