//! How a check failed.

use serde::{Deserialize, Serialize};

const SHOWN_LINES: usize = 40;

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
    pub last_lines: Vec<String>,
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

pub fn last_lines(lines: &[String]) -> Vec<String> {
    lines[lines.len().saturating_sub(SHOWN_LINES)..].to_vec()
}

#[cfg(test)]
#[test]
fn a_failure_that_was_stored_with_more_fields_is_read() {
    let stored =
        r#"{"command":"Check","ending":{"Status":1},"complaints":{"ab":1},"tally":2,"last_lines":["no"]}"#;
    let last_lines = vec!["no".to_owned()];
    let expected = Failure { command: Command::Check, ending: Ending::Status(1), last_lines };
    assert_eq!(serde_json::from_str::<Failure>(stored).unwrap(), expected);
}
