//! Where a pull request stands. The view is made from what is on this machine; only `read_overview` asks the forge.

use serde::{Deserialize, Serialize};

use super::App;
use super::board::Board;
use super::wire::{CommitLine, CommitStack, ItemProgress, OnPull, OverviewView, ReadOverview, View};
use crate::git::Repo;
use crate::git::objects::{Objects, commit_id, subject};
use crate::model::{Branch, CommitRole, LatestReview, Log, Problem, PullKey, PullStatus, Result, Timestamp};
use crate::rules::review_round;

/// Opening the overview again within this time costs no request.
const FRESH_SECONDS: i64 = 60;

#[derive(Default)]
pub(super) struct Memory {
    /// Whoever waits here finds the status fresh.
    reading: tokio::sync::Mutex<()>,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    status: PullStatus,
    read_at: Timestamp,
}

impl App {
    pub async fn overview(&self, request: OnPull) -> Result<OverviewView> {
        let board = self.board(&request.pull)?;
        let (pull, kept) = (&board.pull, self.kept_status(board.key())?);
        let synced_at = self.db.synced_at(&pull.key.host)?;
        let reviews = match kept.as_ref().filter(|kept| Some(kept.read_at) >= synced_at) {
            Some(kept) => kept.status.reviews.clone(),
            None => {
                let cached = pull.reviews.iter();
                let cached =
                    cached.map(|it| LatestReview { author: it.comment.author.clone(), state: it.state });
                LatestReview::each(cached, &pull.author)
            }
        };
        let mut view = OverviewView {
            head: pull.head.clone(),
            head_branch: pull.head_branch.clone(),
            base_branch: pull.base_branch.clone(),
            auto_merge: pull.auto_merge,
            // A head that the cache does not know is a newer one, unless a sync has come since.
            is_status_old: kept.as_ref().is_some_and(|kept| {
                let head = &kept.status.head;
                *head != pull.head && (pull.commits.contains(head) || Some(kept.read_at) < synced_at)
            }),
            read_at: kept.as_ref().map(|kept| kept.read_at),
            status: kept.map(|kept| kept.status),
            reviews,
            round: review_round::round(pull),
            progress: progress(&board),
            stacks: None,
            are_commits_old: false,
            prepared: Vec::new(),
        };
        let Some((repo, branch)) = self.last_branch(&board).await else { return Ok(view) };
        let mut stacks = stacks(&repo, &branch)?;
        let built = self.settled_build(&board).filter(|built| built.head == branch.head);
        for commit in built.into_iter().flat_map(|built| built.commits) {
            let is_target = |line: &CommitLine| Some(&line.id) == commit.target.as_ref();
            let home = stacks.iter_mut().find(|it| is_target(&it.commit) || it.fixups.iter().any(is_target));
            match (commit.role, home) {
                (CommitRole::Replayed, _) => {}
                (CommitRole::Ordinary, _) | (_, None) => view.prepared.push(commit),
                (CommitRole::Fixup | CommitRole::Amend | CommitRole::Folded, Some(home)) => {
                    home.prepared.push(commit)
                }
            }
        }
        (view.stacks, view.are_commits_old) = (Some(stacks), branch.forge_head != pull.head);
        Ok(view)
    }

    /// Answers with what could not be read, since the rest still serves.
    pub async fn read_overview(&self, request: ReadOverview) -> Result<Vec<Problem>> {
        let board = self.board(&request.pull)?;
        let status = self.read_status(&board, request.again).await;
        self.changed();
        let branch = self.branch(&board, &Log::unheard()).await;
        // One cause, such as being offline, fails both.
        let mut problems: Vec<Problem> = status.err().into_iter().chain(branch.err()).collect();
        problems.dedup_by_key(|problem| problem.code);
        Ok(problems)
    }

    async fn read_status(&self, board: &Board, again: bool) -> Result<()> {
        let key = board.key();
        let _reading = self.overviews.reading.lock().await;
        let is_fresh = self.kept_status(key)?.is_some_and(|kept| {
            let age = Timestamp::now().as_second() - kept.read_at.as_second();
            kept.status.head == board.pull.head && (0..FRESH_SECONDS).contains(&age)
        });
        if key.is_local() || (is_fresh && !again) {
            return Ok(());
        }
        let status = self.login(&key.host).await?.forge.status(key).await?;
        match serde_json::to_string(&Kept { status, read_at: Timestamp::now() }) {
            Ok(json) => self.db.put_check(&status_key(key), &json),
            Err(error) => Err(Problem::blocked(format!("The status cannot be kept: {error}."), "Try again.")),
        }
    }

    /// One that another version wrote in another form is as good as none.
    fn kept_status(&self, key: &PullKey) -> Result<Option<Kept>> {
        Ok(self.db.check(&status_key(key))?.and_then(|json| serde_json::from_str(&json).ok()))
    }
}

fn status_key(key: &PullKey) -> String {
    format!("status {key}").to_lowercase()
}

/// Duplicates count once, as they do in the queue.
fn progress(board: &Board) -> ItemProgress {
    let count =
        |view| board.items.iter().filter(|item| item.view == view && item.lead.is_none()).count() as u32;
    ItemProgress {
        waiting: count(View::Waiting),
        decided: count(View::Decided),
        deferred: count(View::Deferred),
        replied: count(View::Replied),
        done: count(View::Done),
        set_aside: count(View::SetAside),
    }
}

fn stacks(repo: &Repo, branch: &Branch) -> Result<Vec<CommitStack>> {
    if branch.commits.is_empty() {
        return Ok(Vec::new());
    }
    let series = Objects::open(repo.bare())?.series(branch)?;
    let mut stacks = std::collections::BTreeMap::<usize, CommitStack>::new();
    for (node, root) in series.pushed().iter().zip(series.roots()) {
        let commit = CommitLine { id: commit_id(node.id), subject: subject(&node.message) };
        match stacks.get_mut(&root) {
            Some(stack) => stack.fixups.push(commit),
            None => {
                drop(stacks.insert(root, CommitStack { commit, fixups: Vec::new(), prepared: Vec::new() }))
            }
        }
    }
    Ok(stacks.into_values().collect())
}
