//! Redress's own clone of each repository, and the pull request's branch in it.

pub mod base;
pub mod usage;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::accounts::Accounts;
use super::jobs::Jobs;
use crate::board::{Board, Fixes, Item};
use crate::forge::access;
use crate::git::{self, Reader, Remote, Repo};
use crate::home::Home;
use crate::log::Log;
use crate::model::{
    Branch, CommitId, Conflict, Fix, History, Identity, Patch, Phase, Problem, Pull, PullKey, Result,
    SUPPRESSIONS_PATH, Suppression, Viewer,
};
use crate::round::no_reply;
use crate::services::jobs::waiting::LockKind;
use crate::store::{Lock, parse_suppressions};
use crate::trace::OrLog;

pub struct Clones {
    home: Arc<Home>,
    jobs: Arc<Jobs>,
    accounts: Arc<Accounts>,
}

/// The right to check out, commit and run programs in a clone's work tree.
pub struct TreeLock {
    _held: Lock,
}

/// The right to change a clone's references and objects.
pub struct FetchLock {
    _held: Lock,
}

pub fn shared_suppressions(history: &dyn History, branch: &Branch) -> Result<Vec<Suppression>> {
    history
        .file(&branch.head, SUPPRESSIONS_PATH)
        .map_or(Ok(Vec::new()), |file| parse_suppressions(&file.bytes))
}

impl Clones {
    pub fn new(home: Arc<Home>, jobs: Arc<Jobs>, accounts: Arc<Accounts>) -> Self {
        Self { home, jobs, accounts }
    }

    pub async fn repo(&self, board: &Board) -> Result<Repo> {
        let (dir, linked) = (self.clone_dir(board.key()), board.settings.clone.clone());
        Ok(Repo::open(dir, self.home.environment.clone(), linked)
            .await?
            .for_pull(&board.pull)
            .once_called(self.former_names(&board.pull)?))
    }

    pub async fn remote(&self, pull: &Pull) -> Result<Remote> {
        let repo = pull.head_repo.clone().ok_or_else(Problem::fork_gone)?;
        let token = self.accounts.login_for(&pull.key).await?.and_then(|login| login.token);
        Ok(Remote { repo, branch: pull.head_branch.clone(), token, advice: access::git_advice })
    }

    /// Locks the clone's work tree. Fetching has a lock of its own, taken after this one, so that a long check does
    /// not hold up reading code.
    pub async fn lock_tree(&self, key: &PullKey, log: &Log) -> Result<TreeLock> {
        Ok(TreeLock {
            _held: self.jobs.wait_for(LockKind::Tree, &self.clone_lock("tree", key), key, log).await?,
        })
    }

    pub async fn lock_fetch(&self, key: &PullKey, log: &Log) -> Result<FetchLock> {
        Ok(FetchLock {
            _held: self.jobs.wait_for(LockKind::Fetch, &self.clone_lock("fetch", key), key, log).await?,
        })
    }

    fn clone_lock(&self, part: &str, key: &PullKey) -> PathBuf {
        self.home.lock_path(part, &format!("{}/{}", key.host, key.repo))
    }

    /// The branch as of the last sync, fetched only if the clone lacks it.
    pub async fn branch(&self, board: &Board, log: &Log) -> Result<(Repo, Branch)> {
        if !board.is_synced {
            let cause = format!("{} has not been synced, so its code is not here.", board.key().label());
            return Err(Problem::blocked(cause, "Sync this pull request."));
        }
        let repo = self.repo(board).await?;
        if let Some(branch) = self.fetched(&board.pull, &repo)? {
            return base::own_part(board, repo, branch);
        }
        let lock = self.lock_fetch(board.key(), log).await?;
        // Whoever held the lock may have fetched the same branch.
        let branch = match self.fetched(&board.pull, &repo)? {
            Some(branch) => branch,
            None => self.fetch(&lock, &board.pull, &repo, log).await?,
        };
        base::own_part(board, repo, branch)
    }

    /// As `branch`, for reading code outside a round's log.
    pub async fn code(&self, board: &Board) -> Result<(Branch, Reader)> {
        let (repo, branch) = self.branch(board, &Log::silent()).await?;
        Ok((branch, repo.history()?))
    }

    /// The fixes of these items, as they apply to the branch.
    pub async fn fixes(&self, board: &Board, items: &[&Item]) -> Result<Fixes> {
        let (branch, history) = self.code(board).await?;
        Ok(Fixes::derive(board, items, &branch, &history))
    }

    /// The branch as it is on the remote now.
    pub async fn fresh_branch(&self, board: &Board, log: &Log) -> Result<(Repo, Branch)> {
        let repo = self.repo(board).await?;
        let lock = self.lock_fetch(board.key(), log).await?;
        let branch = self.fetch(&lock, &board.pull, &repo, log).await?;
        base::own_part(board, repo, branch)
    }

    /// The branch as it was last fetched, however old.
    pub async fn last_branch(&self, board: &Board) -> Option<(Repo, Branch)> {
        let branch = self.home.db.prepared(board.key()).or_log()?.branch?;
        let repo = self.repo(board).await.or_log()?;
        repo.holds([&branch.head]).then_some((repo, branch))
    }

    /// As `branch`, or as it was last fetched if it cannot be fetched now.
    pub async fn known_branch(&self, board: &Board) -> Result<(Repo, Branch)> {
        match self.branch(board, &Log::silent()).await {
            Err(problem) => self.last_branch(board).await.ok_or(problem),
            found => found,
        }
    }

    /// Brings in the branches and tags that hooks and checks may compare with. Returns whether the remotes answered.
    pub async fn fetch_tracking(&self, pull: &Pull, repo: &Repo, branch: &Branch, log: &Log) -> Result<bool> {
        // A round can be prepared while signed out, from the branches as they were last seen.
        let token = self.accounts.login_for(&pull.key).await.or_log().flatten().and_then(|login| login.token);
        let Some(head_repo) = pull.head_repo.clone() else { return Ok(true) };
        let remote =
            Remote { repo: head_repo, branch: pull.head_branch.clone(), token, advice: access::git_advice };
        let _lock = self.lock_fetch(&pull.key, log).await?;
        let step = log.begin(Phase::Prepare, "Fetch the other branches and the tags", None);
        let fetched = repo.fetch_tracking(&remote, &branch.head, &step).await;
        step.end(repo.explain(fetched).await)
    }

    pub async fn identity(&self, pull: &Pull, repo: &Repo) -> Result<Identity> {
        let known =
            self.accounts.login_for(&pull.key).await.or_log().flatten().and_then(|login| login.viewer);
        let number = pull.author.number.clone().filter(|_| pull.is_mine());
        let viewer = known.unwrap_or(Viewer { login: pull.viewer.clone(), name: None, number });
        let mut fallback = no_reply(&pull.key.host, &viewer.login, viewer.number.as_deref());
        fallback.name = viewer.name.unwrap_or(fallback.name);
        repo.identity(&fallback).await
    }

    fn fetched(&self, pull: &Pull, repo: &Repo) -> Result<Option<Branch>> {
        let Some(branch) = self.home.db.prepared(&pull.key)?.branch else { return Ok(None) };
        let is_whole = || repo.holds(branch.commits.iter().chain([&branch.head]));
        Ok((branch.forge_head == pull.head && is_whole()).then_some(branch))
    }

    async fn fetch(&self, _: &FetchLock, pull: &Pull, repo: &Repo, log: &Log) -> Result<Branch> {
        let remote = self.remote(pull).await?;
        let step = log.begin(Phase::Prepare, format!("Fetch {}", pull.head_branch), None);
        let fetched = repo.fetch(&remote, pull, &step).await;
        let branch = step.end(fetched)?;

        let missing = self.missing_commits(pull, repo)?;
        if !missing.is_empty() {
            repo.fetch_commits(&remote, &missing).await.or_log();
        }

        let mut prepared = self.home.db.prepared(&pull.key)?;
        prepared.branch = Some(branch.clone());
        self.home.db.put_prepared(&pull.key, &prepared)?;
        Ok(branch)
    }

    /// Comments made before a force push point into commits that the branch no longer has.
    fn missing_commits(&self, pull: &Pull, repo: &Repo) -> Result<Vec<CommitId>> {
        let history = repo.history()?;
        let open = pull.threads.iter().filter(|thread| !thread.is_resolved);
        let old = open.filter_map(|thread| thread.place.original_commit.as_ref());
        let old = old.chain(pull.reviews.iter().filter_map(|review| review.commit.as_ref()));
        let findings = self.home.db.work(&pull.key)?.findings;
        let old = old.chain(findings.iter().filter_map(|it| it.place.as_ref()?.original_commit.as_ref()));
        let mut missing: Vec<CommitId> = old.filter(|commit| !history.has(commit)).cloned().collect();
        missing.sort();
        missing.dedup();
        Ok(missing)
    }

    pub fn clones_dir(&self) -> PathBuf {
        self.home.paths.clones.clone()
    }

    pub fn clone_dir(&self, key: &PullKey) -> PathBuf {
        // A port's colon is no part of a folder name on every system.
        self.clones_dir().join(key.host.replace(':', "_")).join(key.repo.to_lowercase())
    }

    /// Removes the work trees of published fixes, unless they were edited after their changes were taken.
    pub async fn close_work_trees(&self, board: &Board, repo: &Repo, published: &[&Item]) {
        for item in published {
            if item.is_conflict() {
                self.close_conflict_tree(board, repo, item).await;
            }
            let (Some(open), Some(Fix::Edit { patch })) = (&item.work.work_tree, &item.work.fix) else {
                continue;
            };
            let name = tree_name(board, item);
            let is_taken = |now: Patch| &now == patch || open.agreed.as_ref() == Some(&now);
            if repo.work_tree_changes(&name, &open.from).await.is_ok_and(is_taken) {
                repo.remove_work_tree(&name).await.or_log();
            }
        }
    }

    /// Removes the conflict's work tree unless it holds edits that were not taken, and says whether it did.
    pub async fn close_conflict_tree(&self, board: &Board, repo: &Repo, item: &Item) -> bool {
        let Some((open, conflict)) =
            item.work.work_tree.as_ref().and_then(|it| Some((it, it.conflict.as_ref()?)))
        else {
            return false;
        };
        let name = conflict_tree_name(board, item, conflict);
        repo.work_tree_changes(&name, &open.from).await.is_ok_and(|now| open.agreed == Some(now))
            && repo.remove_work_tree(&name).await.or_log().is_some()
    }

    /// Each former name of the pull request's repository and of its fork, with today's.
    pub fn former_names(&self, pull: &Pull) -> Result<Vec<(String, String)>> {
        let names = self.home.renames().read()?;
        let repos = Vec::from_iter(pull.head_repo.iter().map(|head| &head.name).chain([&pull.key.repo]));
        let pairs = repos.iter().flat_map(|&now| {
            names.before(&pull.key.host, now).into_iter().map(move |old| (old, now.clone()))
        });
        // A fork can have taken the name that its parent gave up.
        Ok(pairs.filter(|(old, _)| !repos.iter().any(|now| now.eq_ignore_ascii_case(old))).collect())
    }

    /// Fails unless `clone` is a clone of `repo`, or of a fork that one of its pull requests comes from.
    pub async fn verify_clone(&self, repo: &str, clone: &Path) -> Result<()> {
        let (mut names, renames) = (vec![repo.to_owned()], self.home.renames().read()?);
        let mut former = std::collections::BTreeSet::new();
        for key in self.home.cached_keys()?.iter().filter(|key| key.repo.eq_ignore_ascii_case(repo)) {
            let fork = self.home.db.pull(key)?.and_then(|pull| pull.head_repo).map(|fork| fork.name);
            let fork = fork.filter(|fork| !names.iter().any(|name| name.eq_ignore_ascii_case(fork)));
            names.extend(fork);
            former.extend(names.iter().flat_map(|name| renames.before(&key.host, name)));
        }
        names.extend(former);
        git::verify_link(&self.home.environment, clone, &Vec::from_iter(names.iter().map(String::as_str)))
            .await
    }
}

/// Each version of a conflict has a work tree of its own, since its markers are about that version.
pub fn conflict_tree_name(board: &Board, item: &Item, conflict: &Conflict) -> String {
    format!("{}-{}", tree_name(board, item), conflict.version())
}

pub fn tree_name(board: &Board, item: &Item) -> String {
    format!("{}-{}", board.key().number, item.work_key())
}
