//! A failing check as it is shown: its cause, the advice on it, and its log.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{CommitId, CommitInfo, Problem};
pub use crate::rules::checks::{CheckStanding, FailureView, FlakyCheck, ProofView};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CheckRow {
    pub standing: CheckStanding,
    /// Changes each time that the check fails anew, while the item's id stays.
    pub occurrence: String,
}

#[derive(Debug, Serialize, TS)]
pub struct CheckView {
    /// Where it stands, as a sentence.
    pub status: String,
    pub is_required: bool,
    #[ts(type = "string | null")]
    pub failed_at: Option<Timestamp>,
    /// The first is the job whose cause and log are shown.
    pub jobs: Vec<JobView>,
    /// The likeliest cause first. All text is plain and masked.
    pub failures: Vec<FailureView>,
    pub annotations: Vec<FailureView>,
    /// The check's own summary, as Markdown and as sanitised HTML.
    pub summary: String,
    pub summary_html: String,
    pub has_log: bool,
    /// Sentences on why there is no log, or on what was left out of it.
    pub notes: Vec<String>,
    pub earlier: Option<EarlierFailure>,
    pub proofs: Vec<ProofView>,
    /// Why it cannot be re-run from here.
    pub rerun_refusal: Option<Problem>,
}

#[derive(Debug, Serialize, TS)]
pub struct JobView {
    pub label: String,
    pub url: Option<String>,
    pub role: JobRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum JobRole {
    Failed,
    Cancelled,
    /// It only reports that another job failed.
    Gate,
}

/// How the check failed the time before.
#[derive(Debug, Serialize, TS)]
pub struct EarlierFailure {
    pub head: CommitId,
    pub is_alike: bool,
    pub failure: FailureView,
}

/// Who last changed the line at which a check failed.
#[derive(Debug, Serialize, TS)]
pub struct LastChange {
    /// Absent where the line is older than the pull request.
    pub commit: Option<CommitInfo>,
}

#[derive(Debug, Serialize, TS)]
pub struct CheckLog {
    pub steps: Vec<LogStep>,
    /// How many lines at the start are missing, because the log is too large.
    pub skipped_lines: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct LogStep {
    pub name: Option<String>,
    pub has_failed: bool,
    /// Each line's number, its masked text, and whether the CI system marked it as an error.
    pub lines: Vec<(u32, String, bool)>,
}
