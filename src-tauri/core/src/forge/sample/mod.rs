//! The sample project as a forge: real bare repositories and one JSON file, with no network or account.

mod checkout;
mod checks;
mod history;
mod merging;
mod script;
mod seed;
mod state;
mod status;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{fs, io};

use async_trait::async_trait;

use self::state::State;
use super::{
    Forge, Issue, LinkedIssue, OnBatch, Posting, PullHeader, PullReader, Survey, ThreadNow, VersionedPull,
};
use crate::model::{
    Author, Comment, NodeId, Problem, ProblemCode, Pull, PullKey, PullState, PullStatus, Rerun, Result,
    Review, ReviewState, RunState, Viewer,
};
use crate::trace::OrLog;

pub const SAMPLE_HOST: &str = "sample.invalid";
const VIEWER: &str = "me";

/// Every call reads the folder afresh under a lock, so several processes can share one sample.
#[derive(Clone, Debug)]
pub struct Sample {
    dir: PathBuf,
}

impl Sample {
    /// Opens the sample project in `dir`, which is created if it is absent or empty. Delete it to reset.
    pub fn open(dir: &Path) -> Result<Self> {
        Self::open_or_create(dir, seed::project)
    }

    fn open_or_create(dir: &Path, fill: fn(&Path) -> Result<State>) -> Result<Self> {
        let failed = |error: io::Error| Problem::io("create the sample project in", dir, &error);
        let dir = std::path::absolute(dir).map_err(failed)?;
        if !State::exists(&dir) {
            let parent = dir.parent().unwrap_or(&dir);
            fs::create_dir_all(parent).map_err(failed)?;
            // It is built aside and moved into place, so nobody ever sees half of it.
            let draft = tempfile::Builder::new().prefix(".sample-").tempdir_in(parent).map_err(failed)?;
            fill(draft.path())?.save(draft.path())?;
            // Only an empty folder goes this way, and Windows cannot rename onto one.
            fs::remove_dir(&dir).or_log();
            // Another process may have been quicker, and its sample serves as well.
            fs::rename(draft.path(), &dir)
                .or_else(|error| if State::exists(&dir) { Ok(()) } else { Err(failed(error)) })?;
        }
        Ok(Self { dir })
    }

    fn pulls(&self, wanted: impl Fn(&Pull) -> bool) -> Result<Vec<Pull>> {
        let mut pulls = State::read(&self.dir)?.pulls;
        pulls.retain(wanted);
        pulls.iter_mut().try_for_each(history::refresh)?;
        Ok(pulls)
    }

    /// The pull requests with these keys, and a problem for each that the sample lacks.
    fn find_all<'a>(&self, keys: impl Iterator<Item = &'a PullKey>) -> Result<(Vec<Pull>, Vec<Problem>)> {
        let (mut found, mut problems) = (Vec::new(), Vec::new());
        for key in keys {
            match self.pulls(|pull| pull.key == *key)?.pop() {
                Some(pull) => found.push(pull),
                None => problems.push(unknown(&key.label())),
            }
        }
        Ok((found, problems))
    }

    fn open_where(&self, wanted: impl Fn(&Pull) -> bool) -> Result<impl Iterator<Item = Pull>> {
        Ok(self.pulls(wanted)?.into_iter().filter(|pull| pull.state == PullState::Open))
    }
}

#[async_trait]
impl PullReader for Sample {
    async fn pull(&self, key: &PullKey) -> Result<Pull> {
        self.pulls(|pull| pull.key == *key)?.pop().ok_or_else(|| unknown(&key.label()))
    }
}

#[async_trait]
impl Posting for Sample {
    async fn thread(&self, pull: &Pull, id: &NodeId) -> Result<ThreadNow> {
        let pull = self.pull(&pull.key).await?;
        let thread = pull.thread(id).cloned().ok_or_else(|| unknown("That thread"))?;
        // The head follows the branch only while the pull request is open.
        Ok(ThreadNow { thread, branch_tip: (pull.state == PullState::Open).then_some(pull.head) })
    }

    async fn my_issues(&self, repo: &str) -> Result<Vec<Issue>> {
        let mut issues = State::read(&self.dir)?.issues_mut(repo)?.clone();
        issues.reverse();
        Ok(issues)
    }

    async fn reply(&self, pull: &Pull, thread: &NodeId, body: &str) -> Result<Comment> {
        State::update(&self.dir, |state| {
            let (review_number, number) = (state.next_number(), state.next_number());
            let pull = state.pull_mut(&pull.id)?;
            let mut reply = Kind::Thread.comment(pull, number, VIEWER, body);
            let draft = pull
                .reviews
                .iter()
                .find(|review| review.state == ReviewState::Pending && review.comment.author.is(VIEWER));
            reply.is_pending = draft.is_some();
            reply.review =
                Some(draft.map_or(review_number.to_string(), |draft| draft.comment.number.clone()));
            if !reply.is_pending {
                // GitHub wraps each lone reply in a review with no text.
                let comment = Kind::Review.comment(pull, review_number, VIEWER, "");
                pull.reviews.push(Review { comment, ..Review::default() });
            }
            let thread = state.thread_mut(thread)?;
            allowed(thread.can_reply, "reply to")?;
            thread.comments.push(reply.clone());
            Ok(reply)
        })
    }

    async fn comment(&self, pull: &Pull, body: &str) -> Result<Comment> {
        State::update(&self.dir, |state| {
            let number = state.next_number();
            let pull = state.pull_mut(&pull.id)?;
            let comment = Kind::Conversation.comment(pull, number, VIEWER, body);
            pull.comments.push(comment.clone());
            Ok(comment)
        })
    }

    async fn resolve(&self, _: &Pull, thread: &NodeId) -> Result<()> {
        State::update(&self.dir, |state| {
            let thread = state.thread_mut(thread)?;
            allowed(thread.is_resolved || thread.can_resolve, "resolve")?;
            thread.is_resolved = true;
            Ok(())
        })
    }

    async fn has_thumbs_up(&self, comment: &NodeId) -> Result<bool> {
        Ok(State::read(&self.dir)?.thumbs_up.contains(comment))
    }

    async fn add_thumbs_up(&self, comment: &NodeId) -> Result<()> {
        State::update(&self.dir, |state| Ok(state.thumbs_up.insert(comment.clone()))).map(drop)
    }

    async fn create_issue(&self, repo: &str, _title: &str, body: &str) -> Result<Issue> {
        State::update(&self.dir, |state| {
            // Issues and pull requests draw their numbers from one sequence.
            let pulls = state.pulls.iter().filter(|pull| pull.key.repo.eq_ignore_ascii_case(repo));
            let last_pull = pulls.map(|pull| pull.key.number).max().unwrap_or_default();
            let issues = state.issues_mut(repo)?;
            let url = format!("https://{SAMPLE_HOST}/{repo}/issues/{}", last_pull + issues.len() as u64 + 1);
            let issue = Issue { url, body: body.to_owned() };
            issues.push(issue.clone());
            Ok(issue)
        })
    }

    /// The sample's reviewers never come back, so there is nothing to keep.
    async fn request_review(&self, pull: &Pull, _reviewers: &[Author]) -> Result<()> {
        State::read(&self.dir)?.pull_mut(&pull.id).map(drop)
    }

    async fn rerun(&self, _: &Pull, rerun: &Rerun) -> Result<()> {
        self.run_again(rerun)
    }

    async fn run_state(&self, _: &Pull, run: u64) -> Result<RunState> {
        self.run(run)
    }
}

#[async_trait]
impl Forge for Sample {
    async fn survey(&self, with_mine: bool, others: &[(PullKey, NodeId)]) -> Result<Survey> {
        let mine = self.open_where(|pull| with_mine && pull.author.is(VIEWER))?;
        let mine = mine.map(|pull| self.header(&pull)).collect::<Result<_>>()?;
        let (others, problems) = self.find_all(others.iter().map(|(key, _)| key))?;
        Ok(Survey {
            viewer: None,
            mine,
            others: others.iter().map(|pull| self.header(pull)).collect::<Result<_>>()?,
            assigned: Vec::new(),
            problems,
        })
    }

    async fn read(&self, wanted: &[PullHeader], found: &OnBatch<'_>) -> Result<Vec<Problem>> {
        let (pulls, problems) = self.find_all(wanted.iter().map(|header| &header.key))?;
        let versioned = |pull| VersionedPull { change_token: PullHeader::of(&pull).change_token, pull };
        found(pulls.into_iter().map(versioned).collect());
        Ok(problems)
    }

    async fn viewer(&self) -> Result<Viewer> {
        Ok(Viewer { login: VIEWER.to_owned(), name: None, number: None })
    }

    async fn status(&self, key: &PullKey) -> Result<PullStatus> {
        status::of(&self.pull(key).await?)
    }

    async fn pulls_from(&self, repo: &str, branch: &str) -> Result<Vec<PullKey>> {
        let is_from = |pull: &Pull| {
            pull.head_branch == branch
                && pull.head_repo.as_ref().is_some_and(|head| head.name.eq_ignore_ascii_case(repo))
        };
        Ok(self.open_where(is_from)?.map(|pull| pull.key).collect())
    }

    async fn pulls_onto(&self, repo: &str, branch: &str) -> Result<Vec<PullKey>> {
        let is_onto = |pull: &Pull| pull.base_branch == branch && pull.key.repo.eq_ignore_ascii_case(repo);
        Ok(self.open_where(is_onto)?.map(|pull| pull.key).collect())
    }

    /// The sample's descriptions name all their issues.
    async fn closing_issues(&self, pull: &Pull) -> Result<Vec<PullKey>> {
        State::read(&self.dir)?.pull_mut(&pull.id).map(|_| Vec::new())
    }

    async fn issue(&self, repo: &str, number: u64) -> Result<Option<LinkedIssue>> {
        let key = PullKey { host: SAMPLE_HOST.to_owned(), repo: repo.to_owned(), number };
        if State::read(&self.dir)?.pulls.iter().any(|pull| pull.key == key) {
            return Ok(None);
        }
        let issues: Vec<script::Issue> = serde_saphyr::from_str(script::ISSUES).map_err(damaged)?;
        let issue = issues.into_iter().find(|it| it.number == number && it.repo.eq_ignore_ascii_case(repo));
        let script::Issue { title, body, .. } = issue.ok_or_else(|| unknown(&key.label()))?;
        Ok(Some(LinkedIssue { title, body, url: format!("https://{SAMPLE_HOST}/{repo}/issues/{number}") }))
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Thread,
    Review,
    Conversation,
}

impl Kind {
    /// A comment written now.
    fn comment(self, pull: &Pull, number: u64, by: &str, body: &str) -> Comment {
        let anchor = match self {
            Self::Thread => "discussion_r",
            Self::Review => "pullrequestreview-",
            Self::Conversation => "issuecomment-",
        };
        Comment {
            id: NodeId(format!("{anchor}{number}")),
            number: number.to_string(),
            author: author(by),
            is_by_collaborator: !author(by).is_bot,
            body: body.to_owned(),
            url: format!("{}#{anchor}{number}", pull.url),
            created_at: jiff::Timestamp::now(),
            ..Comment::default()
        }
    }
}

fn author(login: &str) -> Author {
    let is_bot = login != VIEWER && !login.starts_with("reviewer-");
    Author { login: login.to_owned(), is_bot, id: Some(NodeId(format!("actor-{login}"))), number: None }
}

fn allowed(can: bool, verb: &str) -> Result<()> {
    let cause = format!("You may not {verb} this thread of the sample project.");
    if can { Ok(()) } else { Err(Problem::new(ProblemCode::Refused, cause, "Reset the sample project.")) }
}

fn unknown(what: &str) -> Problem {
    let cause = format!("{what} is not in the sample project.");
    Problem::new(ProblemCode::NotFound, cause, "Sync to see what it holds, or sign in to reach GitHub.")
}

fn damaged(reason: impl std::fmt::Display) -> Problem {
    let cause = format!("The sample project cannot be used: {reason}.");
    Problem::new(ProblemCode::Storage, cause, "Check that the disk has space, then reset the sample project.")
}
