//! Redress's own clone of each repository, and the pull request's branch in it.

use std::path::PathBuf;

use super::App;
use super::board::Board;
use super::waiting::Guard;
use crate::git::{Remote, Repo};
use crate::model::{Branch, CommitId, History, Identity, Log, Phase, Problem, Pull, PullKey, Result, Viewer};
use crate::store::Lock;

impl App {
    pub(super) async fn repo(&self, board: &Board) -> Result<Repo> {
        let (dir, linked) = (self.clone_dir(board.key()), board.settings.clone.clone());
        Ok(Repo::open(dir, self.environment.clone(), linked)
            .await?
            .for_pull(&board.pull)
            .once_called(self.former_names(&board.pull)?))
    }

    pub(super) async fn remote(&self, pull: &Pull) -> Result<Remote> {
        let repo = pull.head_repo.clone().ok_or_else(Problem::fork_gone)?;
        Ok(Remote { repo, branch: pull.head_branch.clone(), token: self.login(&pull.key.host).await?.token })
    }

    /// The clone has two locks, this and then `lock_fetch`, so that a long check does not hold up reading code.
    pub(super) async fn lock_tree(&self, key: &PullKey, log: &Log) -> Result<Lock> {
        self.wait_for(Guard::Tree, &self.clone_lock("tree", key), key, log).await
    }

    pub(super) async fn lock_fetch(&self, key: &PullKey, log: &Log) -> Result<Lock> {
        self.wait_for(Guard::Fetch, &self.clone_lock("fetch", key), key, log).await
    }

    fn clone_lock(&self, part: &str, key: &PullKey) -> PathBuf {
        self.lock_path(part, &format!("{}/{}", key.host, key.repo))
    }

    /// The branch as of the last sync, fetched only if the clone lacks it.
    pub(super) async fn branch(&self, board: &Board, log: &Log) -> Result<(Repo, Branch)> {
        if !board.is_synced {
            let cause = format!("{} has not been synced, so its code is not here.", board.key().label());
            return Err(Problem::blocked(cause, "Sync this pull request."));
        }
        let repo = self.repo(board).await?;
        if let Some(branch) = self.fetched(&board.pull, &repo)? {
            return Ok((repo, branch));
        }
        let _lock = self.lock_fetch(board.key(), log).await?;
        // Whoever held the lock may have fetched the same branch.
        let branch = match self.fetched(&board.pull, &repo)? {
            Some(branch) => branch,
            None => self.fetch(&board.pull, &repo, log).await?,
        };
        Ok((repo, branch))
    }

    /// The branch as it is on the remote now.
    pub(super) async fn fresh_branch(&self, board: &Board, log: &Log) -> Result<(Repo, Branch)> {
        let repo = self.repo(board).await?;
        let _lock = self.lock_fetch(board.key(), log).await?;
        let branch = self.fetch(&board.pull, &repo, log).await?;
        Ok((repo, branch))
    }

    /// The branch as it was last fetched, however old.
    pub(super) async fn last_branch(&self, board: &Board) -> Option<(Repo, Branch)> {
        let branch = self.db.prepared(board.key()).ok()?.branch?;
        let repo = self.repo(board).await.ok()?;
        repo.holds([&branch.head]).then_some((repo, branch))
    }

    /// Brings in the branches that hooks and checks may compare with.
    pub(super) async fn fetch_base(
        &self,
        pull: &Pull,
        repo: &Repo,
        branch: &Branch,
        log: &Log,
    ) -> Result<()> {
        // A round can be prepared while signed out, from the branches as they were last seen.
        let token = self.login(&pull.key.host).await.ok().and_then(|login| login.token);
        let Some(head_repo) = pull.head_repo.clone() else { return Ok(()) };
        let remote = Remote { repo: head_repo, branch: pull.head_branch.clone(), token };
        let _lock = self.lock_fetch(&pull.key, log).await?;
        let step = log.begin(Phase::Prepare, "Fetch the base branch", None);
        let fetched = repo.fetch_tracking(&remote, &branch.head, &step).await;
        step.end(repo.explain(fetched).await)
    }

    pub(super) async fn identity(&self, pull: &Pull, repo: &Repo) -> Result<Identity> {
        let known = self.login(&pull.key.host).await.ok().and_then(|login| login.viewer);
        let number = pull.author.number.clone().filter(|_| pull.is_mine());
        let viewer = known.unwrap_or(Viewer { login: pull.viewer.clone(), name: None, number });
        let mut fallback = no_reply(&pull.key.host, &viewer.login, viewer.number.as_deref());
        fallback.name = viewer.name.unwrap_or(fallback.name);
        repo.identity(&fallback).await
    }

    fn fetched(&self, pull: &Pull, repo: &Repo) -> Result<Option<Branch>> {
        let Some(branch) = self.db.prepared(&pull.key)?.branch else { return Ok(None) };
        let is_whole = || repo.holds(branch.commits.iter().chain([&branch.head]));
        Ok((branch.forge_head == pull.head && is_whole()).then_some(branch))
    }

    async fn fetch(&self, pull: &Pull, repo: &Repo, log: &Log) -> Result<Branch> {
        let remote = self.remote(pull).await?;
        let step = log.begin(Phase::Prepare, format!("Fetch {}", pull.head_branch), None);
        let fetched = repo.fetch(&remote, pull, &step).await;
        let branch = step.end(fetched)?;

        // Comments made before a force push point into commits that the branch no longer has.
        let history = repo.history()?;
        let open = pull.threads.iter().filter(|thread| !thread.is_resolved);
        let old = open.filter_map(|thread| thread.place.original_commit.as_ref());
        let old = old.chain(pull.reviews.iter().filter_map(|review| review.commit.as_ref()));
        let findings = self.db.work(&pull.key)?.findings;
        let old = old.chain(findings.iter().filter_map(|it| it.place.as_ref()?.original_commit.as_ref()));
        let mut missing: Vec<CommitId> = old.filter(|commit| !history.has(commit)).cloned().collect();
        missing.sort();
        missing.dedup();
        if !missing.is_empty() {
            repo.fetch_commits(&remote, &missing).await.ok();
        }

        let mut prepared = self.db.prepared(&pull.key)?;
        prepared.branch = Some(branch.clone());
        self.db.put_prepared(&pull.key, &prepared)?;
        Ok(branch)
    }

    pub(super) fn clones_dir(&self) -> PathBuf {
        self.paths.data.join("clones")
    }

    pub(super) fn clone_dir(&self, key: &PullKey) -> PathBuf {
        // A port's colon is no part of a folder name on every system.
        self.clones_dir().join(key.host.replace(':', "_")).join(key.repo.to_lowercase())
    }
}

/// The address by which GitHub knows an account without its e-mail.
pub(super) fn no_reply(host: &str, login: &str, number: Option<&str>) -> Identity {
    let host = host.split(':').next().unwrap_or(host);
    let number = number.map(|number| format!("{number}+")).unwrap_or_default();
    Identity { name: login.to_owned(), email: format!("{number}{login}@users.noreply.{host}") }
}
