//! Feedback: one thing that a reviewer asks.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Author, ItemId, NodeId, Place, one_line};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Feedback {
    pub id: ItemId,
    pub source: Source,
    /// The number of the comment or review that it is, or stands in.
    pub comment: Option<String>,
    pub kind: FeedbackKind,
    pub author: Author,
    /// One line of plain text, never empty.
    pub title: String,
    /// A follow-up's own first words, where `title` is that of its thread.
    pub follow_up_title: Option<String>,
    /// Markdown: the whole comment, or this finding's part of a body.
    pub body: String,
    pub url: String,
    pub created_at: Timestamp,
    pub edited_at: Option<Timestamp>,
    pub place: Option<Place>,
    pub severity: Option<Severity>,
    pub category: Option<String>,
    pub change: Option<ProposedChange>,
    /// Who wrote `change`, which for a follow-up can be an earlier commenter.
    pub change_author: Option<Author>,
    /// For a follow-up that proposes nothing, the last change that its thread did. It is only offered.
    pub earlier_change: Option<ProposedChange>,
    pub agent_prompt: Option<String>,
    pub thread: Option<NodeId>,
    /// The number of the review that this came with or stands in.
    pub review: Option<String>,
    /// The ids that this point had before, newest first: the thread's earlier comments, or the same
    /// finding in earlier reviews.
    pub earlier_ids: Vec<ItemId>,
    pub standing: Standing,
    /// When I last answered it on the forge, if I did.
    pub answered_at: Option<Timestamp>,
    /// 8 hex digits that change when the request is edited, and not when a bot appends a trailer.
    pub request_digest: String,
    /// The reviewer took it back.
    pub is_withdrawn: bool,
    /// Says so when this item is a part of a body that could not be read, or counts differ.
    pub reading_note: Option<String>,
    /// Present where its comment is cut into points, and this is one.
    pub point: Option<Point>,
    /// A person's thanks or approval, which is shown on the pull request and does not wait.
    pub is_news: bool,
    /// It came with a review that requested changes, and its reviewer has not approved since.
    pub requests_changes: bool,
}

/// One of several things that a comment asks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Point {
    /// The id that the comment has when it is whole.
    pub of: ItemId,
    /// Counted from 1.
    pub number: u32,
    pub total: u32,
    /// All of the comment.
    #[serde(skip)]
    pub whole: String,
    /// The request digest that it had, worded as it is now, before each follow-up in its thread.
    #[serde(skip)]
    pub former_requests: Vec<String>,
    /// My reply closed it before a follow-up, which stands for it now.
    #[serde(skip)]
    pub is_superseded: bool,
}

impl Point {
    /// Whether a reviewer has written again in its thread.
    pub fn is_followed_up(&self) -> bool {
        !self.former_requests.is_empty()
    }
}

impl Feedback {
    /// Whether it is a later request in a thread.
    pub fn is_follow_up(&self) -> bool {
        self.thread.is_some() && !self.earlier_ids.is_empty()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FeedbackKind {
    #[default]
    ReviewComment,
    Review,
    IssueComment,
    /// A change of the person's own, which no comment asked for.
    Change,
    Check,
    Conflict,
}

/// Where an item comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Thread,
    /// A review's body or a conversation comment, or one finding inside that.
    Body,
    /// The person's own note on a local branch.
    Note,
    /// A finding from a file.
    Imported,
    /// A change that the person added, with no comment behind it.
    Change,
    /// A failing check.
    Check,
    /// A file that conflicts with the base.
    Conflict,
    /// The item is known only from its analysis file.
    #[default]
    AnalysisFile,
}

impl Source {
    /// Whether the person brought it in, so that there is nobody to answer.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Note | Self::Imported | Self::Change)
    }

    /// Whether nothing is posted for it, whatever is decided.
    pub fn posts_nothing(self) -> bool {
        self.is_local() || matches!(self, Self::Check | Self::Conflict)
    }
}

/// Ordered from the most to the least severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Critical,
    Major,
    Moderate,
    Minor,
    Nitpick,
}

/// Where an item stands on the forge, before any decision is counted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    #[default]
    Waiting,
    /// I wrote last, and it is still open.
    Replied,
    /// Holds the reason, as a short sentence.
    SetAside(String),
    /// I wrote it, and have not said "Treat as feedback".
    Mine,
    Resolved,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProposedChange {
    /// The `suggestion` blocks of one comment, each as lines without their endings. No lines means
    /// "delete"; one empty line means "leave a blank line".
    Suggestions(Vec<Vec<String>>),
    /// The text of a `diff` block, with or without hunk headers, with LF endings.
    Diff(String),
}

/// What the person said about a pull request's items, apart from deciding them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ItemOverrides {
    /// My own comments and set-aside items that I asked to treat as feedback.
    pub as_feedback: BTreeSet<ItemId>,
    /// Items that I took out of their group.
    pub split: BTreeSet<ItemId>,
    /// Replies that a sync saw arrive in a thread that was resolved already.
    pub late_replies: BTreeSet<ItemId>,
    /// Comments that I cut into their points, or with `false` put together again.
    pub in_points: BTreeMap<ItemId, bool>,
}

/// A rule that declines matching feedback. Every condition that is given must hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Suppression {
    /// A substring of the comment, in any letter case.
    pub pattern: String,
    pub category: Option<String>,
    /// A substring of the path.
    pub file: Option<String>,
    pub reason: String,
}

pub const SUPPRESSIONS_PATH: &str = ".claude/review-suppressions.yml";

impl Suppression {
    pub fn matches(&self, item: &Feedback) -> bool {
        // A pasted pattern can hold no-break spaces, and a comment can wrap in the middle of a phrase.
        let plain = |text: &str| one_line(text).to_lowercase();
        let pattern = plain(&self.pattern);
        let in_file = |file: &String| item.place.as_ref().is_some_and(|place| place.path.contains(file));
        !pattern.is_empty()
            && plain(&item.body).contains(&pattern)
            && self.file.as_ref().is_none_or(in_file)
            && self.category.as_ref().is_none_or(|category| item.category.as_ref() == Some(category))
    }
}
