//! A local branch as a pull request with no threads, so that rounds need no second code path.

use std::sync::Arc;

use async_trait::async_trait;

use crate::forge::{Forge, Issue, LinkedIssue, Listing};
use crate::git::LocalRepo;
use crate::model::{
    Author, Comment, HeadRepo, LocalBranch, NodeId, Problem, ProblemCode, Pull, PullKey, PullState, Result,
    Thread, Viewer,
};
use crate::process::Environment;
use crate::services::accounts::Accounts;

/// The author of a local branch and of its notes.
const ME: &str = "me";

pub fn me() -> Author {
    Author { login: ME.to_owned(), ..Author::default() }
}

pub struct LocalForge {
    pub environment: Environment,
    pub branches: Vec<(PullKey, LocalBranch)>,
}

/// A branch whose own commits cannot be told has none, and still takes ordinary commits.
pub async fn read(repo: &LocalRepo, key: &PullKey, branch: &LocalBranch) -> Result<Pull> {
    let url = repo.dir.to_string_lossy().into_owned();
    let mut pull = Pull {
        key: key.clone(),
        title: branch.name.clone(),
        state: PullState::Closed,
        author: me(),
        viewer: ME.to_owned(),
        head_branch: branch.name.clone(),
        head_repo: Some(HeadRepo { name: key.repo.clone(), url: url.clone(), can_push: true }),
        repo_url: url,
        ..Pull::default()
    };
    let Some(head) = repo.head(&branch.name).await? else { return Ok(pull) };
    match repo.range(&branch.name, &head, branch.base.as_deref()).await {
        Ok(range) => {
            pull.commits = range.commits.into_iter().map(|commit| commit.id).collect();
            pull.base_branch = short_ref(&range.target).to_owned();
        }
        Err(problem) if problem.code == ProblemCode::Blocked => {}
        Err(problem) => return Err(problem),
    }
    Ok(Pull { head, state: PullState::Open, ..pull })
}

#[async_trait]
impl Forge for LocalForge {
    async fn viewer(&self) -> Result<Viewer> {
        Ok(Viewer { login: ME.to_owned(), ..Viewer::default() })
    }

    async fn open_pulls(&self, found: &(dyn Fn(Vec<Pull>) + Sync)) -> Result<Listing> {
        let mut listing = Listing::default();
        for (key, _) in &self.branches {
            match self.pull(key).await {
                Ok(pull) => found(vec![pull]),
                Err(problem) => listing.problems.push(problem),
            }
        }
        Ok(listing)
    }

    async fn pull(&self, key: &PullKey) -> Result<Pull> {
        let known = self.branches.iter().find(|(known, _)| known == key);
        let (key, branch) = known.ok_or_else(not_open)?;
        read(&LocalRepo::open(&self.environment, &branch.dir).await?, key, branch).await
    }

    async fn thread(&self, _: &NodeId) -> Result<Thread> {
        Err(never_posts())
    }

    async fn pulls_from(&self, _: &str, _: &str) -> Result<Vec<PullKey>> {
        Ok(Vec::new())
    }

    async fn pulls_onto(&self, _: &str, _: &str) -> Result<Vec<PullKey>> {
        Ok(Vec::new())
    }

    async fn my_issues(&self, _: &str) -> Result<Vec<Issue>> {
        Ok(Vec::new())
    }

    async fn closing_issues(&self, _: &NodeId) -> Result<Vec<PullKey>> {
        Ok(Vec::new())
    }

    async fn issue(&self, _: &str, _: u64) -> Result<Option<LinkedIssue>> {
        Ok(None)
    }

    async fn reply(&self, _: &NodeId, _: &str) -> Result<Comment> {
        Err(never_posts())
    }

    async fn comment(&self, _: &NodeId, _: &str) -> Result<Comment> {
        Err(never_posts())
    }

    async fn resolve(&self, _: &NodeId) -> Result<()> {
        Err(never_posts())
    }

    async fn create_issue(&self, _: &str, _: &str, _: &str) -> Result<Issue> {
        Err(never_posts())
    }

    async fn request_review(&self, _: &NodeId, _: &[Author]) -> Result<()> {
        Err(never_posts())
    }
}

fn never_posts() -> Problem {
    Problem::blocked("A local branch has nowhere to post to.", "Open a pull request for it first.")
}

impl Accounts {
    pub fn local_forge(&self) -> Result<Arc<dyn Forge>> {
        Ok(Arc::new(LocalForge {
            environment: self.home.environment.clone(),
            branches: self.home.branches()?,
        }))
    }
}

/// `origin/main` for `refs/remotes/origin/main`, and a short hash for a full one.
pub fn short_ref(name: &str) -> &str {
    let named = name.strip_prefix("refs/").and_then(|rest| Some(rest.split_once('/')?.1));
    named.or(name.get(..7)).unwrap_or(name)
}

pub fn not_open() -> Problem {
    let next_step =
        "Open its repository in the window, or run the command there with @ for the pull request.";
    Problem::new(ProblemCode::NotFound, "That local branch has not been opened.", next_step)
}
