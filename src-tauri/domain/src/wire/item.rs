//! One item as it is shown: thread, code, analysis, fix and reply.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;
use ts_rs::TS;

use super::Row;
use crate::model::{
    Author, CommitId, CommitInfo, Confidence, Decision, FileDiff, FixPlan, Held, ItemId, Judgement,
    LineRange, Outcome, Problem, PullKey, Question, Route, Suppression,
};

#[derive(Debug, Serialize, TS)]
pub struct ItemView {
    pub row: Row,
    pub url: String,
    pub category: Option<String>,
    /// Says that a part of a body could not be read, or that counts differ.
    pub reading_note: Option<String>,
    /// The whole thread, or the one body or finding.
    pub comments: Vec<CommentView>,
    /// The point's own text, sanitised, where it says more than its title.
    pub point_html: Option<String>,
    /// It is undecided, and has parts that could be decided one by one.
    pub can_split: bool,
    pub agent_prompt: Option<String>,
    /// What the person pastes to set their own agent to work on the item.
    pub for_agent: String,
    /// Present for a check, in place of `comments`.
    pub check: Option<super::CheckView>,
    pub duplicates: Vec<Row>,
    /// Other reviewers' items that ask for a different change to the same lines.
    pub disagreeing: Vec<Row>,
    pub analysis: Option<AnalysisView>,
    /// Why the analysis file cannot be read.
    pub analysis_problem: Option<Problem>,
    /// Why the agent's last analysis gave no verdict.
    pub analysis_failure: Option<Problem>,
    /// An agent is switched on for the repository.
    pub has_agent: bool,
    pub earlier: Option<Earlier>,
    /// What each decision would send. An empty Implement draft means `FixView.reply`.
    pub drafts: PerDecision<String>,
    /// Which drafts the person wrote, as opposed to an analysis.
    pub is_typed: PerDecision<bool>,
    /// Advice on each draft, which holds nothing back.
    pub hints: PerDecision<Vec<String>>,
    pub saved_replies: Vec<String>,
    pub route: Route,
    /// Why no reply is posted, if none is.
    pub route_note: Option<String>,
    /// Absent where there is no thread to resolve.
    pub resolve: Option<PerDecision<bool>>,
    #[ts(type = "string | null")]
    pub until: Option<Date>,
    pub follow_up: bool,
    /// Whether Done adds a 👍. Absent where none can be added.
    pub thumbs_up: Option<bool>,
    /// False with no decision, and once publishing has begun on it.
    pub can_undo: bool,
    /// The work tree that is open in the person's editor.
    pub work_tree: Option<String>,
    /// Absent where no agent is switched on.
    pub agent: Option<super::AgentFixView>,
}

#[derive(Debug, Serialize, TS)]
pub struct PerDecision<T> {
    pub implement: T,
    pub decline: T,
    pub defer: T,
}

impl<T> PerDecision<T> {
    pub fn new(value: impl Fn(Decision) -> T) -> Self {
        Self {
            implement: value(Decision::Implement),
            decline: value(Decision::Decline),
            defer: value(Decision::Defer),
        }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct CommentView {
    pub author: Author,
    pub is_me: bool,
    /// Sanitised.
    pub html: String,
    /// Plain text, for the terminal.
    #[serde(skip)]
    pub text: String,
    #[ts(type = "string")]
    pub created_at: Timestamp,
    pub is_edited: bool,
    /// Why GitHub hides it.
    pub minimized: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct AnalysisView {
    pub path: String,
    pub confidence: Option<Confidence>,
    /// `suppressed`, `already-fixed`, `code-gone`, `withdrawn`, `suggestion-applies`, `nitpick`, or a foreign name.
    pub rule: Option<String>,
    /// Sanitised.
    pub html: String,
    /// Undecided, and made on an older head.
    pub is_stale: bool,
    /// This and the next two come with an agent's verdict. They are plain text.
    pub judgement: Option<Judgement>,
    pub plan: Option<FixPlan>,
    pub question: Option<Question>,
}

/// What I decided about the same point before.
#[derive(Debug, Serialize, TS)]
pub struct Earlier {
    pub decision: Decision,
    pub outcome: Outcome,
    pub reply: Option<String>,
    /// Completes "You declined this …": "earlier in this thread", "in acme/shop#7".
    pub when: String,
    /// It had something to send, and was not published.
    pub is_unsent: bool,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct CodeView {
    /// Absent for an item with no place.
    pub excerpt: Option<Excerpt>,
    /// Present for a check that names a line.
    pub last_change: Option<super::LastChange>,
    /// The analysis's citations, checked against the head.
    pub evidence: Vec<Citation>,
    /// Absent where nothing is proposed and nothing was edited.
    pub fix: Option<FixView>,
    /// The item is a follow-up, and a suggestion from earlier in its thread still applies.
    pub has_earlier_suggestion: bool,
    /// The other items whose fixes or lines bear on this one's.
    pub related: Vec<RelatedItem>,
    /// Why the branch could not be read. The excerpt then comes from the comment.
    pub problem: Option<Problem>,
}

#[derive(Debug, Serialize, TS)]
pub struct RelatedItem {
    pub id: ItemId,
    pub title: String,
    pub relation: Relation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    /// The two have one fix.
    Shares,
    /// Their fixes change the same lines, so they cannot both go out.
    Overlaps,
    /// This item's fix changes the lines of the other, which still needs one.
    Covers,
    /// The other's fix changes the lines of this item, which still needs one.
    CoveredBy,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Excerpt {
    /// The file's name at the head.
    pub path: String,
    /// The head that this shows, or absent for the code as it was when the comment was written.
    pub commit: Option<CommitId>,
    pub first_line: u32,
    pub lines: Vec<String>,
    pub marked: Option<LineRange>,
    pub has_more: bool,
    /// Says that the lines changed, moved or are gone.
    pub note: Option<String>,
    /// What became of the commented lines, if they have been edited or removed.
    pub changes: Option<FileDiff>,
}

#[derive(Debug, Serialize, TS)]
pub struct Citation {
    pub path: String,
    pub line: u32,
    pub quote: String,
    pub note: String,
    pub is_verified: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct FixView {
    pub source: FixSource,
    /// The agent whose proposal it was, until the person edits it.
    pub proposed_by: Option<String>,
    /// The reviewer proposes a change that could take its place.
    pub has_proposal: bool,
    /// It replaced a fix that can be brought back.
    pub has_previous: bool,
    /// Left empty if the request's `known_diff` is its version.
    pub diff: Vec<FileDiff>,
    pub diff_version: Option<String>,
    /// Names the change, wherever in its files it stands.
    pub digest: String,
    /// The commit that holds the fix already, or the one that is reworded.
    pub commit: Option<CommitInfo>,
    /// The new commit message.
    pub message: Option<String>,
    /// The commits that the prepared fix joins.
    pub joins: Vec<CommitInfo>,
    /// Why it does not apply, or is left out of the round.
    pub held: Option<Held>,
    /// The person's line on what it does.
    pub summary: Option<String>,
    /// What is sent unless the person writes a reply. `{commit}` stands for the hash.
    pub reply: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FixSource {
    /// The reviewer's suggestion or diff, or the analysis file's.
    Proposal,
    Edit,
    Agent,
    Pushed,
    Reword,
}

#[derive(Debug, Serialize, TS)]
pub struct Browse {
    pub paths: Vec<String>,
    /// Oldest first.
    pub commits: Vec<CommitInfo>,
}

#[derive(Debug, Serialize, TS)]
pub struct EditorFile {
    pub path: String,
    /// With LF endings. The file's own are restored on saving.
    pub text: String,
    /// Opaque: what the edit counts from, so that a push meanwhile cannot turn into a revert.
    pub base: String,
    /// The file's first conflict, or else the commented lines in the item's own file.
    pub marked: Option<LineRange>,
    pub is_new: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct WorkTree {
    pub path: String,
    /// The files that hold a conflict to settle.
    pub conflicts: Vec<String>,
    /// Why no editor opened, or the folder is not on the newest head. It is there all the same.
    pub problem: Option<Problem>,
}

#[derive(Debug, Serialize, TS)]
pub struct SuppressionTrial {
    pub rule: Suppression,
    pub matches: Vec<Match>,
}

#[derive(Debug, Serialize, TS)]
pub struct Match {
    pub pull: PullKey,
    pub row: Row,
}
