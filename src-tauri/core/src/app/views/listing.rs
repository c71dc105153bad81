//! What `redress list` prints. Programs read it, so a field is never renamed or removed.

use std::path::PathBuf;

use serde::Serialize;

use crate::board::{Board, Item, Selector};
use crate::model::{
    CommitId, Decision, FeedbackKind, ItemId, NodeId, Outcome, Point, Problem, PullKey, PullState,
    Recommendation, Result, Severity, Timestamp,
};
use crate::services::Services;
use crate::wire::{CheckStanding, News, View};

#[derive(Debug, Serialize)]
pub struct ListedPull {
    #[serde(skip)]
    pub key: PullKey,
    pub host: String,
    pub repo: String,
    /// Absent for a local branch.
    pub number: Option<u64>,
    /// The name by which commands take the pull request or branch.
    pub name: String,
    pub title: String,
    pub url: String,
    pub state: PullState,
    pub head_commit: Option<CommitId>,
    pub feedback: Vec<ListedItem>,
    /// Approvals and thanks, newest first.
    pub news: Vec<News>,
    /// The waiting items that have no analysis file.
    pub new_feedback: Vec<ItemId>,
    /// The waiting items that have an analysis file.
    pub pending_decision: Vec<ItemId>,
    pub pending_execution: Vec<ItemId>,
}

#[derive(Debug, Serialize)]
pub struct ListedCheck {
    pub standing: CheckStanding,
    /// The same as a sentence.
    pub status: String,
    /// Those that fail for this one cause.
    pub jobs: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct ListedItem {
    pub id: ItemId,
    pub kind: FeedbackKind,
    pub author: String,
    pub is_bot: bool,
    pub title: String,
    pub body: String,
    /// The first words of a reviewer's later comment in the thread, where that is what waits.
    pub new_reply: Option<String>,
    /// Present where a comment is cut into points, and this is one.
    pub point: Option<Point>,
    /// It came with a review that requested changes, and its reviewer has not approved since.
    pub requests_changes: bool,
    pub url: String,
    pub path: Option<String>,
    pub line: Option<u32>,
    pub severity: Option<Severity>,
    pub category: Option<String>,
    pub thread_id: Option<NodeId>,
    pub has_suggestion: bool,
    pub set_aside: Option<String>,
    pub analysis_path: PathBuf,
    pub recommendation: Option<Recommendation>,
    /// As the window words the recommendation, which tells a suggestion that merely applies from a judged one.
    pub advice: Option<crate::wire::Advice>,
    /// What the person's own agent proposes.
    pub proposal: Option<crate::wire::ProposalRow>,
    /// Changes when the reviewer edits what they ask.
    #[serde(skip)]
    pub request: String,
    pub decision: Option<Decision>,
    /// Finer than `decision`, which has only the three words of the analysis files.
    pub outcome: Option<Outcome>,
    pub executed_at: Option<Timestamp>,
    pub view: View,
    pub duplicates: Vec<ItemId>,
    /// Other reviewers' items that ask for a different change to the same lines.
    pub disagrees_with: Vec<ItemId>,
    pub is_stale: bool,
    /// Says that a part of a body could not be read.
    pub reading_note: Option<String>,
    /// Present for a check.
    pub check: Option<ListedCheck>,
    /// Why its analysis file cannot be read.
    pub problem: Option<Problem>,
}

/// From the cache. `all` adds what is set aside, replied to or executed.
pub fn list(services: &Services, selector: Option<&Selector>, all: bool) -> Result<Vec<ListedPull>> {
    if let Some(selector) = selector {
        let board = services.boards.load_selected(selector)?;
        return Ok(vec![listed(services, &board, |item| selector.holds(&board, item), all)?]);
    }
    let mut pulls = Vec::new();
    for (key, version) in services.boards.awake_pulls()? {
        let board = services.boards.load_at(&key, version)?;
        if board.is_followed() {
            pulls.push(listed(services, &board, |_| true, all)?);
        }
    }
    Ok(pulls)
}

fn listed(
    services: &Services,
    board: &Board,
    is_wanted: impl Fn(&Item) -> bool,
    all: bool,
) -> Result<ListedPull> {
    let (pull, analyses) = (&board.pull, services.home.analyses()?);
    let is_open = |item: &Item| item.view == View::Waiting || item.in_round;
    let items: Vec<&Item> =
        board.items.iter().filter(|item| is_wanted(item) && (all || is_open(item))).collect();
    let ids =
        |keep: &dyn Fn(&Item) -> bool| items.iter().filter(|it| keep(it)).map(|it| it.id().clone()).collect();
    let listed = |item: &&Item| {
        let (feedback, row) = (&item.feedback, board.row(item, None));
        let file = item.file.as_ref().map(|file| file.path.clone());
        ListedItem {
            kind: row.kind,
            author: row.author.login,
            is_bot: row.author.is_bot,
            new_reply: row.is_follow_up.then(|| row.follow_up_title.unwrap_or_else(|| row.title.clone())),
            point: row.point,
            requests_changes: row.requests_changes,
            title: row.title,
            body: feedback.body.clone(),
            url: feedback.url.clone(),
            path: row.path,
            line: row.line,
            severity: feedback.severity,
            category: feedback.category.clone(),
            thread_id: feedback.thread.clone(),
            has_suggestion: feedback.change.is_some(),
            set_aside: row.set_aside,
            analysis_path: file.unwrap_or_else(|| analyses.path(&pull.key, &row.id)),
            advice: item.advice(),
            recommendation: item.analysis().and_then(|analysis| analysis.recommendation),
            proposal: row.proposal,
            request: row.request,
            decision: row.decision,
            outcome: row.outcome,
            executed_at: item.executed_at,
            view: row.view,
            duplicates: row.duplicates,
            disagrees_with: board.disagreeing(item).map(|other| other.id().clone()).collect(),
            is_stale: services.boards.is_stale(board, item),
            reading_note: feedback.reading_note.clone(),
            problem: item.broken().cloned(),
            check: item.check.as_ref().map(|check| ListedCheck {
                standing: check.failed.standing,
                status: board.check_status(item, check),
                jobs: check.failed.jobs().map(|job| job.label()).collect(),
            }),
            id: row.id,
        }
    };
    Ok(ListedPull {
        key: pull.key.clone(),
        host: pull.key.host.clone(),
        repo: pull.key.repo.clone(),
        number: Some(pull.key.number).filter(|_| !pull.key.is_local()),
        name: pull.label(),
        title: pull.title.clone(),
        url: pull.url.clone(),
        state: pull.state,
        head_commit: board.is_synced.then(|| pull.head.clone()),
        feedback: items.iter().map(listed).collect(),
        news: board.news(),
        new_feedback: ids(&|item| item.view == View::Waiting && item.file.is_none()),
        pending_decision: ids(&|item| item.view == View::Waiting && item.file.is_some()),
        pending_execution: ids(&|item| item.in_round),
    })
}
