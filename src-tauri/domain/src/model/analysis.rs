//! Analysis and decision: what an item's analysis file holds.

use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CommitId, FeedbackKind, ItemId, Outcome, Problem, digest};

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

/// How an item would be fixed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FixPlan {
    pub steps: String,
    /// The items whose fixes have to be made first.
    pub depends_on: Vec<ItemId>,
    pub kind: FixKind,
    /// What to do and what to see, for a logic change.
    pub test_scenario: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FixKind {
    /// Ordinary use shows no difference.
    Hardening,
    LogicChange,
}

/// What has to be known before an item can be decided.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Question {
    pub text: String,
    /// Each is worded as a conditional, so that none reads as work already done.
    pub options: Vec<String>,
}

/// What an agent's verdict holds beyond one of the rules'. All of it was verified when it was given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Judgement {
    /// The code that the comment is about, as it is now.
    pub points_at: String,
    pub asks_for: String,
    pub reason: String,
    /// The repository's rule that the comment goes against.
    pub repo_rule: Option<Evidence>,
    /// The pull request's commit that fixed it already.
    pub commit: Option<CommitId>,
    /// Code that exists already and should be used instead.
    pub reuse: Option<Evidence>,
    /// Why a nitpick was judged in full.
    pub promoted: Option<String>,
    /// The item that makes the same point, and whose verdict this is.
    pub duplicate_of: Option<ItemId>,
}

/// The one rule that proves nothing about whether the comment is right.
pub const SUGGESTION_APPLIES: &str = "suggestion-applies";

/// Advice that is ready to be written to an analysis file.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub classification: Classification,
    pub recommendation: Recommendation,
    pub confidence: Confidence,
    /// What proved it: `suppressed`, `already-fixed`, `code-gone`, `withdrawn`, `suggestion-applies`
    /// or `nitpick`. An agent's verdict names its rule of the rubric, `R1` to `R9`.
    pub rule: String,
    pub head: CommitId,
    /// Markdown, as are `action` and `reply`.
    pub analysis: String,
    pub action: String,
    pub reply: Option<String>,
    /// A unified diff.
    pub change: Option<String>,
    pub evidence: Vec<Evidence>,
    /// Present exactly where an agent gave the verdict.
    pub judgement: Option<Judgement>,
    pub plan: Option<FixPlan>,
    pub question: Option<Question>,
}

/// A decision with all that is needed to carry it out, so that losing the database loses none of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decided {
    pub outcome: Outcome,
    pub at: Option<Timestamp>,
    pub reply: Option<String>,
    /// A deferred item returns on this day.
    pub until: Option<Date>,
    /// A deferred item files a follow-up issue.
    pub follow_up: bool,
    /// Done adds a 👍 to the comment.
    pub thumbs_up: bool,
    /// The person chose to send no reply, which has to hold even if the database is lost.
    pub skips_reply: bool,
    /// `Feedback::request_digest` when it was decided, and for a check the result after it. Other tools do not record it.
    pub request: Option<String>,
    /// The fix that Implement was decided on: `OWN_FIX`, or a digest of the proposed change.
    pub fix: Option<String>,
}

impl Decided {
    /// A fix by the person or their agent, which only the database holds.
    pub const OWN_FIX: &str = "own";

    /// With no time, no reply and nothing else beside it.
    pub fn new(outcome: Outcome) -> Self {
        let (at, reply, until, request, fix) = Default::default();
        Self {
            outcome,
            at,
            reply,
            until,
            follow_up: false,
            thumbs_up: false,
            skips_reply: false,
            request,
            fix,
        }
    }

    pub fn decision(&self) -> Decision {
        self.outcome.decision()
    }

    pub fn request_digest(&self) -> Option<&str> {
        self.request.as_deref()?.split(' ').next()
    }

    /// The id of the check's result that it was decided on, and the attempt that its run had reached.
    pub fn result(&self) -> Option<(&str, u32)> {
        let (_, result) = self.request.as_deref()?.split_once(' ')?;
        let (id, attempt) = result.rsplit_once(' ')?;
        Some((id, attempt.parse().ok()?))
    }

    /// Whether it has no words for the reviewer, whatever drafts there are.
    pub fn is_wordless(&self) -> bool {
        self.outcome.decision() == Decision::Defer && !self.outcome.is_reply() && self.reply.is_none()
    }

    /// A digest of the parts of the decision that affect what is published.
    pub fn digest(&self) -> String {
        let reaction = if self.thumbs_up { " +1" } else { "" };
        let kind = format!("{:?} {}{reaction}", self.outcome, self.follow_up);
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
    /// `Feedback::request_digest` when Redress gave the advice.
    pub judged: Option<String>,
    /// Redress's rules wrote the advice, so they may also withdraw it.
    pub by_rules: bool,
    /// Another tool or the person wrote some of the advice, which a new verdict would replace.
    pub is_foreign: bool,
    /// `evidence`, `rule`, `judgement`, `plan` and `question` count only while Redress's advice is unedited.
    pub evidence: Vec<Evidence>,
    pub judgement: Option<Judgement>,
    pub plan: Option<FixPlan>,
    pub question: Option<Question>,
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
