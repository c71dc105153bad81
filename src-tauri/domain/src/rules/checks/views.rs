//! What the rules find out about checks, in the form in which it is shown.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::PublishedFix;

/// What has become of a check since it failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckStanding {
    Failing,
    /// There is a new head or a re-run, and no result of it yet.
    Awaited,
    Passed,
    /// It passed on a head that holds the fix which was published for it.
    Fixed,
    /// The head's other checks have ended, and this one was skipped, cancelled or never started.
    NotRun,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct FailureView {
    pub title: String,
    pub excerpt: String,
    pub step: Option<String>,
    pub log_line: Option<u32>,
    pub path: Option<String>,
    pub line: Option<u32>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct ProofView {
    pub text: String,
    /// The line of the log that shows it.
    pub quote: Option<String>,
    pub url: Option<String>,
    pub fixes: Vec<PublishedFix>,
}

/// A check that failed and then passed on one and the same commit.
#[derive(Debug, PartialEq, Eq, Serialize, TS)]
pub struct FlakyCheck {
    pub repo: String,
    pub label: String,
    pub times: u32,
    pub pulls: u32,
}
