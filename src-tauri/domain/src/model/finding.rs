//! Feedback that comes from no forge: a note or a change of the person's own, or a finding from a file.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Author, CommitId, Feedback, FeedbackKind, ItemId, Place, ProposedChange, Pull, Severity, Source, digest,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// `note-`, `change-` or `finding-`, then hex digits that are unique across all pull requests.
    pub id: ItemId,
    /// Who or what wrote it, such as a tool's name.
    pub source: String,
    pub is_bot: bool,
    /// One line of plain text.
    pub title: String,
    /// Markdown.
    pub body: String,
    pub place: Option<Place>,
    pub severity: Option<Severity>,
    pub category: Option<String>,
    pub change: Option<ProposedChange>,
    /// The commit that its fix should join, where the finding names one.
    pub target: Option<CommitId>,
    /// Its fix is an ordinary commit, never a fixup.
    pub is_ordinary: bool,
    pub created_at: Timestamp,
}

impl Finding {
    /// An item for a change that no comment asked for.
    pub fn own_change(pull: &Pull, title: Option<&str>, now: Timestamp) -> Self {
        Self {
            id: ItemId(format!("change-{}", digest(&[&pull.key.to_string(), &now.to_string()], 12))),
            source: pull.viewer.clone(),
            title: title.unwrap_or("A change of my own").to_owned(),
            body: "You added this change yourself. No comment asked for it.".to_owned(),
            created_at: now,
            ..Self::default()
        }
    }

    /// The stored id is all that tells a note, a change and an imported finding apart.
    pub fn origin(&self) -> Source {
        match self.id.as_str().split('-').next() {
            Some("note") => Source::Note,
            Some("change") => Source::Change,
            _ => Source::Imported,
        }
    }

    pub fn feedback(&self) -> Feedback {
        // A change is named after its fix, which is no edit of a request.
        let (kind, request) = match (self.origin(), &self.place) {
            (Source::Change, _) => (FeedbackKind::Change, ""),
            (_, Some(_)) => (FeedbackKind::ReviewComment, self.title.as_str()),
            (_, None) => (FeedbackKind::Review, self.title.as_str()),
        };
        Feedback {
            id: self.id.clone(),
            source: self.origin(),
            kind,
            author: Author { is_bot: self.is_bot, ..Author::named(self.source.clone()) },
            title: self.title.clone(),
            body: self.body.clone(),
            created_at: self.created_at,
            place: self.place.clone(),
            severity: self.severity,
            category: self.category.clone(),
            change: self.change.clone(),
            request_digest: digest(&[request, &self.body], 8),
            ..Feedback::default()
        }
    }
}
