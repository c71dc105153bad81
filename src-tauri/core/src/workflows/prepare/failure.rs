//! How a check failed.

use serde::{Deserialize, Serialize};

use crate::ci_log::{EXCERPT_LINES, Log, mask};
use crate::rules::credentials::Known;

/// How much of a check's output is searched for its cause.
pub const READ_LINES: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    Setup,
    Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Status(i32),
    Killed,
    /// It holds the limit in seconds.
    TimedOut(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub command: Command,
    pub ending: Ending,
    #[serde(rename = "last_lines")]
    pub cause: Vec<String>,
}

impl Failure {
    /// Such as "The check ended with status 1".
    pub fn summary(&self) -> String {
        let command = match self.command {
            Command::Setup => "The set-up",
            Command::Check => "The check",
        };
        match self.ending {
            Ending::Status(status) => format!("{command} ended with status {status}"),
            Ending::Killed => format!("{command} was killed by a signal"),
            Ending::TimedOut(seconds) => format!("{command} was stopped at its time limit of {seconds} s"),
        }
    }
}

/// The lines that say why a program failed, found as in a CI job's log. A short output is kept whole.
pub fn cause(lines: &[String]) -> Vec<String> {
    let (text, known) = (lines.join("\n"), Known::default());
    let shown = if lines.len() <= EXCERPT_LINES {
        mask(&text, &known)
    } else {
        let diagnosis = Log::from(text.as_str()).diagnose(&known);
        diagnosis.failures.into_iter().next().map_or(diagnosis.last_lines, |failure| failure.excerpt)
    };
    shown.lines().map(str::to_owned).collect()
}

#[cfg(test)]
#[test]
fn a_failure_that_was_stored_with_more_fields_is_read() {
    let stored =
        r#"{"command":"Check","ending":{"Status":1},"complaints":{"ab":1},"tally":2,"last_lines":["no"]}"#;
    let cause = vec!["no".to_owned()];
    let expected = Failure { command: Command::Check, ending: Ending::Status(1), cause };
    assert_eq!(serde_json::from_str::<Failure>(stored).unwrap(), expected);
}
