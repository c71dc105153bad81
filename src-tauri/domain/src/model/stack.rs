//! A local branch, its stacks, and the person's reviews of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CommitId, ItemId, LineRange, Work, digest};

/// The host of every local branch.
pub const LOCAL_HOST: &str = "local";
/// Stands for the commit message among a review's paths. No file has this name.
pub const MESSAGE_PATH: &str = "";

/// What the person's repository does not hold about a branch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LocalBranch {
    /// The work tree that it was last opened from.
    pub dir: PathBuf,
    pub name: String,
    /// The base that the person picked, in place of the upstream.
    pub base: Option<String>,
    /// Oldest first.
    pub attempts: Vec<Attempt>,
    /// The last run that set out to move the branch, after the last one that did.
    pub updates: Vec<BranchUpdate>,
}

impl LocalBranch {
    pub fn active(&self) -> Option<&Attempt> {
        self.attempts.iter().rfind(|attempt| attempt.status == StackState::Reviewing)
    }
}

/// A run, with the work that Undo gives back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BranchUpdate {
    pub run: u32,
    pub work: BTreeMap<String, Work>,
}

/// An original commit and the fixups that follow it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stack {
    /// Oldest first.
    pub commits: Vec<CommitId>,
    /// The original's parent.
    pub base: CommitId,
    pub tip: CommitId,
    pub subject: String,
    /// The message once every `amend!` is applied.
    pub message: String,
    /// Absent for an empty diff.
    pub patch_hash: Option<String>,
    pub change_id: Option<String>,
    /// How many `amend!` and `reword!` commits it has.
    pub amend_count: u32,
}

impl Stack {
    pub fn original(&self) -> &CommitId {
        self.commits.first().unwrap_or(&self.tip)
    }

    /// `abc1234`, or `abc1234..def5678` with both ends included.
    pub fn range(&self) -> String {
        match self.commits.len() {
            0 | 1 => self.tip.short().to_owned(),
            _ => format!("{}..{}", self.original().short(), self.tip.short()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StackState {
    NeedsReview,
    Reviewing,
    Feedback,
    Incomplete,
    Approved,
}

impl StackState {
    pub const ALL: [Self; 5] =
        [Self::NeedsReview, Self::Reviewing, Self::Feedback, Self::Incomplete, Self::Approved];
}

/// One review, finished or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub id: String,
    /// Never `NeedsReview`.
    pub status: StackState,
    pub started_at: Timestamp,
    pub scope: Scope,
    /// Every path that there is to mark.
    pub paths: Vec<String>,
    pub reviewed: BTreeSet<String>,
    pub notes: Vec<Note>,
}

impl Attempt {
    pub fn stack(&self) -> Option<&Stack> {
        match &self.scope {
            Scope::Stack(stack) => Some(stack),
            Scope::Files { .. } => None,
        }
    }

    /// A deleted note stays as an empty one until its review ends, and is not among these.
    pub fn written_notes(&self) -> impl Iterator<Item = &Note> {
        self.notes.iter().filter(|note| !note.text.trim().is_empty())
    }

    /// The inbox ids of all the notes, deleted ones included.
    pub fn item_ids(&self) -> Vec<ItemId> {
        self.notes.iter().map(|note| self.item_id(note)).collect()
    }

    /// The id that a note has in the inbox.
    pub fn item_id(&self, note: &Note) -> ItemId {
        ItemId(format!("note-{}", digest(&[&self.id, &note.number.to_string()], 12)))
    }
}

/// What a review looks at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Scope {
    /// The stack as it was when the review began.
    Stack(Stack),
    /// A file or a folder of the work tree. An empty path is all of it.
    Files { path: String, untracked: bool },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Note {
    /// Unique in its review.
    pub number: u32,
    /// Absent for the whole, and empty for the commit message.
    pub path: Option<String>,
    pub lines: Option<LineRange>,
    /// The lines are deleted ones, so they count in the old file.
    pub on_old_side: bool,
    /// Markdown.
    pub text: String,
}
