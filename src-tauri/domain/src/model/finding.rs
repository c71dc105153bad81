//! Feedback that comes from no forge: a note of the person's own, or a finding from a file.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Author, CommitId, Feedback, FeedbackKind, ItemId, Place, ProposedChange, Severity, Source, digest,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// `note-` or `finding-`, then hex digits that are unique across all pull requests.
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
    /// The stored id is all that tells a note from an imported finding.
    pub fn origin(&self) -> Source {
        if self.id.as_str().starts_with("note-") { Source::Note } else { Source::Imported }
    }

    pub fn feedback(&self) -> Feedback {
        Feedback {
            id: self.id.clone(),
            source: self.origin(),
            kind: if self.place.is_some() { FeedbackKind::ReviewComment } else { FeedbackKind::Review },
            author: Author { is_bot: self.is_bot, ..Author::named(self.source.clone()) },
            title: self.title.clone(),
            body: self.body.clone(),
            created_at: self.created_at,
            place: self.place.clone(),
            severity: self.severity,
            category: self.category.clone(),
            change: self.change.clone(),
            request_digest: digest(&[&self.title, &self.body], 8),
            ..Feedback::default()
        }
    }
}
