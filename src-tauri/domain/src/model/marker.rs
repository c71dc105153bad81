//! The hidden marker that ends every reply. Finding it again is what keeps a reply from being sent twice.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Comment, ItemId, Outcome};

const OPEN: &str = "<!-- redress:v1 ";
const CLOSE: &str = " -->";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReplyKind {
    Fix,
    Decline,
    Answer,
    Ask,
    Defer,
    /// The body of a follow-up issue.
    Issue,
}

impl ReplyKind {
    /// The kinds that answer an item where it was raised.
    pub const REPLIES: [Self; 5] = [Self::Fix, Self::Decline, Self::Answer, Self::Ask, Self::Defer];
}

impl From<Outcome> for ReplyKind {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Implement => Self::Fix,
            Outcome::Decline => Self::Decline,
            Outcome::Answer => Self::Answer,
            Outcome::Ask => Self::Ask,
            Outcome::Defer | Outcome::Done | Outcome::Rerun => Self::Defer,
        }
    }
}

/// Says that one item got one kind of answer: `fix:comment-12@0a1b2c3d`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReplyMarker(String);

impl ReplyMarker {
    /// `request` tells an item from the same item after its reviewer edited it.
    pub fn new(kind: ReplyKind, item: &ItemId, request: &str) -> Self {
        let kind = match kind {
            ReplyKind::Fix => "fix",
            ReplyKind::Decline => "decline",
            ReplyKind::Answer => "answer",
            ReplyKind::Ask => "ask",
            ReplyKind::Defer => "defer",
            ReplyKind::Issue => "issue",
        };
        Self(format!("{kind}:{item}@{request}"))
    }

    pub fn is_in(&self, body: &str) -> bool {
        marks(body).is_some_and(|marks| marks.split(' ').any(|mark| mark == self.0))
    }

    /// The comment that carries this mark. Anyone can paste a marker, so only `me` counts.
    pub fn find<'a>(&self, comments: &'a [Comment], me: &str) -> Option<&'a Comment> {
        comments.iter().find(|comment| comment.author.is(me) && self.is_in(&comment.body))
    }
}

pub fn with_marker(text: &str, marks: &[ReplyMarker]) -> String {
    let marks: Vec<&str> = marks.iter().map(|mark| mark.0.as_str()).collect();
    format!("{}\n\n{OPEN}{}{CLOSE}", text.trim_end(), marks.join(" "))
}

/// Whether Redress sent this body, as opposed to the person typing it.
pub fn has_marker(body: &str) -> bool {
    marks(body).is_some()
}

/// Whether Redress sent this body to say that something is fixed.
pub fn has_fix_marker(body: &str) -> bool {
    marks(body).is_some_and(|marks| marks.split(' ').any(|mark| mark.starts_with("fix:")))
}

/// Whether Redress sent this body to answer the item, however that was worded then.
pub fn has_marker_for(body: &str, item: &ItemId) -> bool {
    marks(body).is_some_and(|marks| marks.contains(&format!(":{item}@")))
}

/// Whether Redress sent this body to fix, decline or answer the item, and not to ask about it or defer it.
pub fn has_closing_marker_for(body: &str, item: &ItemId) -> bool {
    let starts = ["fix", "decline", "answer"].map(|kind| format!("{kind}:{item}@"));
    marks(body).is_some_and(|marks| marks.split(' ').any(|mark| starts.iter().any(|it| mark.starts_with(it))))
}

// A marker must start its line, so one inside a quoted reply does not count.
fn marks(body: &str) -> Option<&str> {
    body.lines().rev().find_map(|line| line.trim_end().strip_prefix(OPEN)?.strip_suffix(CLOSE))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Author;

    #[test]
    fn a_mark_counts_only_whole_unquoted_and_mine() {
        let mark = ReplyMarker::new(ReplyKind::Fix, &"comment-1".into(), "0a1b2c3d");
        let body = with_marker("Fixed.", std::slice::from_ref(&mark));
        let by = |login: &str, body: &str| Comment {
            author: Author { login: login.into(), ..Author::default() },
            body: body.into(),
            ..Comment::default()
        };
        assert_eq!(body, "Fixed.\n\n<!-- redress:v1 fix:comment-1@0a1b2c3d -->");
        assert!(mark.find(&[by("Me", &body.replace('\n', "\r\n"))], "me").is_some());
        assert!(mark.find(&[by("reviewer-a", &body)], "me").is_none());
        assert!(mark.find(&[by("me", &body.replace('\n', "\n> "))], "me").is_none());
        assert!(!ReplyMarker::new(ReplyKind::Fix, &"comment-1".into(), "0a1b").is_in(&body));
    }
}
