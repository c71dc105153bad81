//! Local branches and their reviews: what the window asks for, and what it is shown.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{CommitId, FileDiff, Note, Problem, PullKey, StackState};

#[derive(Debug, Deserialize, TS)]
pub struct OpenRepository {
    /// Any folder of a checkout. It may start with `~`.
    pub dir: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct SetBase {
    pub pull: PullKey,
    /// Absent for the upstream.
    pub base: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct ShowReview {
    pub pull: PullKey,
    /// Any commit of a stack. Absent for the review that is under way.
    pub stack: Option<CommitId>,
    pub ignores_whitespace: bool,
    pub since_last_review: bool,
    /// The files to show from top to bottom. A review of files shows no others.
    pub whole: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct StartReview {
    pub pull: PullKey,
    pub what: Reviewed,
    /// Needed where a review was interrupted, is incomplete or left feedback.
    pub choice: Option<Restart>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reviewed {
    /// By its tip, so that no fixup is reviewed unseen.
    Stack { tip: CommitId },
    /// A file or a folder of the work tree.
    Files { path: String, untracked: bool },
    /// Whatever was under way.
    Interrupted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Restart {
    /// Goes on with its marks and notes, on the commits that it began with.
    Recover,
    /// Starts afresh, and keeps the other as history.
    Replace,
}

#[derive(Debug, Deserialize, TS)]
pub struct EditReview {
    pub pull: PullKey,
    pub change: ReviewEdit,
}

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ReviewEdit {
    /// Marks a file as reviewed, or takes that back.
    Mark { path: String, is_reviewed: bool },
    /// Adds the note, or replaces the one with its number. One with no text is deleted.
    Note { note: Note },
}

/// Both ends are included.
#[derive(Debug, Deserialize, TS)]
pub struct StackRange {
    pub pull: PullKey,
    pub start: CommitId,
    pub end: CommitId,
}

#[derive(Debug, Deserialize, TS)]
pub struct NextStack {
    pub pull: PullKey,
    pub after: Option<CommitId>,
    pub start: Option<CommitId>,
    pub end: Option<CommitId>,
}

#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Next {
    /// The stack to review next.
    Stack { id: CommitId },
    /// Every stack within the bounds is approved.
    RangeComplete,
    /// Only stacks with feedback are left.
    Feedback,
}

#[derive(Debug, Serialize, TS)]
pub struct BranchView {
    pub name: String,
    pub dir: String,
    pub base: Option<String>,
    pub is_base_picked: bool,
    /// The branches that could be picked.
    pub bases: Vec<String>,
    /// Why it has no stacks.
    pub problem: Option<Problem>,
    /// Oldest first.
    pub stacks: Vec<StackRow>,
    pub summary: Vec<StateCount>,
    pub active: Option<ActiveReview>,
    /// The reviews of files, and those with notes whose stack is gone. Newest first.
    pub other_reviews: Vec<PastReview>,
    /// The head, if the last round left the branch there.
    pub undoable: Option<CommitId>,
}

#[derive(Debug, Serialize, TS)]
pub struct StateCount {
    pub state: StackState,
    /// Commits, fixups included.
    pub count: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct StackRow {
    /// The original commit.
    pub id: CommitId,
    pub tip: CommitId,
    pub subject: String,
    /// Each one's hash and subject.
    pub fixups: Vec<(CommitId, String)>,
    pub state: StackState,
    pub files: u32,
    pub notes: u32,
    /// The commit message counts as one.
    pub reviewed: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct ActiveReview {
    pub title: String,
    /// Absent for files, and for commits that the branch no longer has.
    pub stack: Option<CommitId>,
    /// No window has it open.
    pub is_interrupted: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct ReviewView {
    pub title: String,
    pub state: StackState,
    /// Empty for a review of files.
    pub commits: Vec<CommitId>,
    pub message: Option<String>,
    pub files: Vec<FileDiff>,
    /// Every path that there is to mark, where the commit message is an empty one.
    pub paths: Vec<String>,
    pub reviewed: Vec<String>,
    pub notes: Vec<NoteView>,
    /// This window has the review open, so marks and notes go into it.
    pub is_open: bool,
    /// An earlier version of the stack was reviewed.
    pub can_compare: bool,
    /// The other reviews of this stack and its earlier versions, newest first.
    pub history: Vec<PastReview>,
}

#[derive(Debug, Serialize, TS)]
pub struct NoteView {
    pub note: Note,
    pub html: String,
}

#[derive(Debug, Serialize, TS)]
pub struct PastReview {
    pub id: String,
    pub title: String,
    pub status: StackState,
    #[ts(type = "string")]
    pub started_at: Timestamp,
    pub notes: Vec<NoteView>,
}
