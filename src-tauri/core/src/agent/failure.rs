//! The ways in which a run of an agent fails, each with its next step.

use std::time::Duration;

use super::transcript::shortened;
use crate::model::{Problem, ProblemCode};
use crate::process::{Output, cancelled};

const TEST_IT: &str = "Press Test in the agent's settings, or run it in a terminal, then try again.";

pub(super) enum Failure {
    Cancelled,
    OutOfTime(Duration),
    /// It never answered the first request.
    Silent(Duration),
    Ended,
    Flood,
    Unintelligible,
    OtherVersion,
    SignedOut(String),
    Error(String),
    Declined,
    OutOfRoom,
    GaveUp,
}

/// What is known of the agent that failed.
pub(super) struct FailureContext<'a> {
    pub title: &'a str,
    pub how_to_sign_in: &'a str,
    /// The last line that it printed which was no message of the protocol.
    pub stray: Option<&'a str>,
    pub output: &'a Output,
}

impl Failure {
    pub fn problem(self, context: &FailureContext) -> Problem {
        const SPEAKS: &str =
            "Check that the setting `agent` names a program that speaks the Agent Client Protocol.";
        let stray = context
            .stray
            .map(|line| format!(" It printed this, which is not the protocol: {}", sentence(line)));
        let stray = stray.unwrap_or_default();
        let (what, next_step) = match self {
            Self::Cancelled => return cancelled(),
            Self::OutOfTime(limit) => (
                format!(
                    "did not finish within its time limit of {} s, and was stopped.{stray}",
                    limit.as_secs()
                ),
                "Try again, or raise the setting `agent_seconds`.",
            ),
            Self::Silent(limit) => {
                (format!("did not answer within {} s of starting.{stray}", limit.as_secs()), SPEAKS)
            }
            Self::Ended => {
                let status =
                    context.output.status.map(|code| format!(" with exit code {code}")).unwrap_or_default();
                let tail = &context.output.tail;
                let words = tail[tail.len().saturating_sub(6)..].join(" ");
                let words =
                    if words.trim().is_empty() { stray } else { format!(" It said: {}", sentence(&words)) };
                (format!("stopped{status} before it had answered.{words}"), TEST_IT)
            }
            Self::Flood => ("printed far more than any answer needs, and was stopped.".to_owned(), TEST_IT),
            Self::Unintelligible => (format!("cannot be understood.{stray}"), SPEAKS),
            Self::OtherVersion => (
                "does not speak version 1 of the Agent Client Protocol.".to_owned(),
                "Install a version of it that does, or choose another agent.",
            ),
            Self::SignedOut(message) => {
                (format!("is not signed in: {}", sentence(&message)), context.how_to_sign_in)
            }
            Self::Error(message) => (
                format!("reported an error: {}", sentence(&message)),
                "Check in a terminal that it is signed in and can reach its model, then try again.",
            ),
            Self::Declined => {
                ("declined the task.".to_owned(), "Handle this yourself, or choose another agent.")
            }
            Self::OutOfRoom => (
                "reached its model's limit before it had finished.".to_owned(),
                "Try again with fewer items, or with a larger model.",
            ),
            Self::GaveUp => (
                "ended its turn without finishing.".to_owned(),
                "See in the log what it was doing or was refused, then try again.",
            ),
        };
        Problem::new(ProblemCode::Program, format!("{} {what}", context.title), next_step)
    }
}

pub(super) fn sentence(text: &str) -> String {
    let line = shortened(text.replace(['\r', '\n'], " ").trim(), 500);
    format!("{}.", line.trim_end_matches('.'))
}
