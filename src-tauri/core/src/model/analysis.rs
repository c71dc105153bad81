//! Analysis and decision: what an item's analysis file holds.

use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CommitId, FeedbackKind, ItemId, Problem, digest};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Implement,
    Decline,
    Defer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Recommendation {
    Implement,
    Reject,
    Clarify,
    NoAction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Classification {
    Fix,
    Dismiss,
    Disagree,
    Defer,
    NeedsInput,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    High,
    Medium,
    Low,
}

/// A place in the code that a verdict rests on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Evidence {
    pub path: String,
    pub line: u32,
    /// Text that stands on that line at the analysed head.
    pub quote: String,
    /// What that shows.
    pub note: String,
}

/// Advice that is ready to be written to an analysis file.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub classification: Classification,
    pub recommendation: Recommendation,
    pub confidence: Confidence,
    /// What proved it: `suppressed`, `already-fixed`, `code-gone`, `withdrawn`, `suggestion-applies`
    /// or `nitpick`.
    pub rule: String,
    pub head: CommitId,
    /// Markdown, as are the next three.
    pub analysis: String,
    pub action: String,
    pub reply: Option<String>,
    /// A unified diff.
    pub change: Option<String>,
    pub evidence: Vec<Evidence>,
}

/// A decision with all that is needed to carry it out, so that losing the database loses none of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decided {
    pub decision: Decision,
    pub at: Option<Timestamp>,
    pub reply: Option<String>,
    /// A deferred item returns on this day.
    pub until: Option<Date>,
    /// A deferred item files a follow-up issue.
    pub follow_up: bool,
    /// `Feedback::request` when it was decided. Other tools do not record it.
    pub request: Option<String>,
}

impl Decided {
    /// Changes with anything that changes what goes out.
    pub fn digest(&self) -> String {
        let kind = format!("{:?} {}", self.decision, self.follow_up);
        digest(&[&kind, self.reply.as_deref().unwrap_or_default()], 16)
    }
}

/// What an analysis file says. Other tools write these too, so any part can be absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    pub title: Option<String>,
    pub kind: Option<FeedbackKind>,
    pub author: Option<String>,
    pub created_at: Option<Timestamp>,
    pub head: Option<CommitId>,
    pub analyzed_at: Option<Timestamp>,
    pub recommendation: Option<Recommendation>,
    pub classification: Option<Classification>,
    pub confidence: Option<Confidence>,
    pub rule: Option<String>,
    /// Redress's rules wrote the advice, so they may also withdraw it.
    pub by_rules: bool,
    pub evidence: Vec<Evidence>,
    pub decided: Option<Decided>,
    pub executed_at: Option<Timestamp>,
    /// The Comment section, unquoted, with the place and the link that it names.
    pub comment: Option<String>,
    pub location: Option<String>,
    pub url: Option<String>,
    /// Markdown: all of the body but its title, the comment, the reply and our own placeholders.
    pub advice: String,
    pub suggested_reply: Option<String>,
    /// The `diff` block of the Suggested change section.
    pub suggested_diff: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnalysisFile {
    pub id: ItemId,
    pub path: PathBuf,
    /// A file that is broken or names another host is a problem to show, and is never written.
    pub content: Result<Analysis, Problem>,
}
