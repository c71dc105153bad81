//! A local branch as a pull request with no threads, so that rounds need no second code path.

use std::sync::Arc;

use async_trait::async_trait;

use crate::forge::PullReader;
use crate::git::LocalRepo;
use crate::home::Home;
use crate::model::{Author, HeadRepo, LocalBranch, Problem, ProblemCode, Pull, PullKey, PullState, Result};
use crate::services::accounts::{Accounts, Login};

/// The author of a local branch and of its notes.
const ME: &str = "me";

pub fn me() -> Author {
    Author { login: ME.to_owned(), ..Author::default() }
}

struct LocalBranches(Arc<Home>);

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
impl PullReader for LocalBranches {
    async fn pull(&self, key: &PullKey) -> Result<Pull> {
        let known = self.0.branches()?.into_iter().find(|(known, _)| known == key);
        let (key, branch) = known.ok_or_else(not_open)?;
        read(&LocalRepo::open(&self.0.environment, &branch.dir).await?, &key, &branch).await
    }
}

impl Accounts {
    /// Absent for a local branch, which has no account.
    pub async fn login_for(&self, key: &PullKey) -> Result<Option<Login>> {
        if key.is_local() { Ok(None) } else { self.login(&key.host).await.map(Some) }
    }

    pub async fn reader(&self, key: &PullKey) -> Result<Arc<dyn PullReader>> {
        Ok(match self.login_for(key).await? {
            Some(login) => login.forge,
            None => Arc::new(LocalBranches(self.home.clone())),
        })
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
