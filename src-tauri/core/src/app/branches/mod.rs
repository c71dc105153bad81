//! Local branches. Each is a pull request on the host `local`, and its notes are that one's findings.

mod forge;
mod reviewing;
mod status;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod undo;
mod views;

use std::path::Path;
use std::sync::Arc;

pub use status::BranchStatus;

use super::App;
use super::wire::{OpenRepository, SetBase};
use crate::forge::Forge;
use crate::git::LocalRepo;
use crate::model::{
    Attempt, Finding, LOCAL_HOST, LocalBranch, Problem, ProblemCode, PullKey, Result, Scope, StackState,
    Timestamp, digest, is_repo_name,
};

/// Far above any pull request's number, and exact in JavaScript.
const NUMBERS: std::ops::Range<u64> = 1 << 40..1 << 52;
/// As a base, this forgets the one that was picked.
const UPSTREAM: [&str; 2] = ["@{upstream}", "@{u}"];

/// A branch with its repository.
struct Opened {
    key: PullKey,
    repo: LocalRepo,
    branch: LocalBranch,
}

impl App {
    /// Follows the branch that is checked out in `dir`. A `base` is remembered in place of its upstream.
    pub async fn open_branch(&self, dir: &Path, base: Option<&str>) -> Result<PullKey> {
        let opened = self.branch_in(dir, base).await?;
        self.follow_branch(&opened).await?;
        Ok(opened.key)
    }

    pub async fn open_repository(&self, request: OpenRepository) -> Result<PullKey> {
        let typed = request.dir.trim().trim_matches(['"', '\'']);
        self.open_branch(&self.environment.in_home(typed).unwrap_or_else(|| typed.into()), None).await
    }

    pub async fn set_base(&self, request: SetBase) -> Result<()> {
        let mut opened = self.opened(&request.pull).await?;
        opened.set_base(request.base.as_deref().unwrap_or(UPSTREAM[0])).await?;
        self.follow_branch(&opened).await
    }

    pub(super) async fn open_sample_branch(&self, dir: &Path) -> Result<PullKey> {
        crate::stacks::make_sample(dir)?;
        self.open_branch(dir, None).await
    }

    /// Brings the inbox up to date with commits that were made elsewhere. The Branches view shows any failure.
    pub(super) async fn read_branches_again(&self) {
        for (key, _) in self.branches().unwrap_or_default() {
            let before = self.db.pull(&key).ok().flatten();
            if self.db.work(&key).is_ok_and(|work| !work.is_removed)
                && self.refresh(&key).await.is_ok_and(|now| Some(now) != before)
            {
                self.changed();
                self.analyse_in_background();
            }
        }
    }

    /// Whether there is anything to show without an account.
    pub(super) fn has_branches(&self) -> Result<bool> {
        let is_followed = |(key, _): &(PullKey, _)| self.db.work(key).is_ok_and(|work| !work.is_removed);
        Ok(self.branches()?.iter().any(is_followed))
    }

    pub(super) fn local_forge(&self) -> Result<Arc<dyn Forge>> {
        Ok(Arc::new(forge::LocalForge { environment: self.environment.clone(), branches: self.branches()? }))
    }

    /// The branch in `dir` as it is now, if it has been opened before.
    pub(super) async fn known_branch(&self, dir: &Path) -> Result<Option<PullKey>> {
        let Ok(opened) = self.branch_in(dir, None).await else { return Ok(None) };
        if !self.is_synced(&opened.key)? || self.db.work(&opened.key)?.is_removed {
            return Ok(None);
        }
        self.follow_branch(&opened).await?;
        Ok(Some(opened.key))
    }

    /// Reads `owner/repo@branch`, which is how a branch that was opened is written.
    pub(super) fn named_branch(&self, text: &str) -> Option<Result<PullKey>> {
        let (repo, name) = text.split_once('@').filter(|(repo, _)| is_repo_name(repo))?;
        Some(self.branches().and_then(|mut branches| {
            let repo = &self.current_repo(repo)?;
            branches.retain(|(key, branch)| key.repo.eq_ignore_ascii_case(repo) && branch.name == name);
            match &branches[..] {
                [(key, _)] => Ok(key.clone()),
                [] => Err(not_open()),
                _ => Err(Problem::usage(
                    format!("Several clones have the branch {text}."),
                    "Run the command inside one of them, with @ for the pull request.",
                )),
            }
        }))
    }

    pub(super) fn branches(&self) -> Result<Vec<(PullKey, LocalBranch)>> {
        let mut branches = Vec::new();
        for (key, _) in self.db.pull_versions()?.into_iter().filter(|(key, _)| key.is_local()) {
            branches.extend(self.db.work(&key)?.branch.map(|branch| (key, branch)));
        }
        Ok(branches)
    }

    async fn opened(&self, key: &PullKey) -> Result<Opened> {
        let branch = self.db.work(key)?.branch.ok_or_else(not_open)?;
        Ok(Opened { key: key.clone(), repo: LocalRepo::open(&self.environment, &branch.dir).await?, branch })
    }

    /// Changes the reviews and their items in one transaction.
    fn change_branch<R>(
        &self,
        key: &PullKey,
        change: impl FnOnce(&mut LocalBranch, &mut Vec<Finding>) -> Result<R>,
    ) -> Result<R> {
        let changed = self.db.update_work(key, |work| {
            change(work.branch.as_mut().ok_or_else(not_open)?, &mut work.findings)
        })?;
        self.changed();
        changed
    }

    /// Stores nothing.
    async fn branch_in(&self, dir: &Path, base: Option<&str>) -> Result<Opened> {
        let repo = LocalRepo::open(&self.environment, dir).await?;
        let name = repo.branch().await?;
        if repo.head(&name).await?.is_none() {
            let cause = format!("The branch {name} has no commits yet.");
            return Err(Problem::blocked(cause, "Make the first commit, then open it again."));
        }
        let hash = u64::from_str_radix(&digest(&[&repo.common.to_string_lossy(), &name], 15), 16);
        let number = NUMBERS.start + hash.unwrap_or_default() % (NUMBERS.end - NUMBERS.start);
        // The first name stays, so that adding a remote loses no review.
        let mut cached = self.db.pull_versions()?.into_iter().map(|(key, _)| key);
        let key = match cached.find(|key| key.is_local() && key.number == number) {
            Some(key) => key,
            None => {
                let repo = repo.remote_name(&name).await?.unwrap_or_else(|| folder_name(&repo));
                let repo = self.current_repo(&repo)?;
                PullKey { host: LOCAL_HOST.to_owned(), repo, number }
            }
        };
        let branch =
            LocalBranch { dir: repo.dir.clone(), name, ..self.db.work(&key)?.branch.unwrap_or_default() };
        let mut opened = Opened { key, repo, branch };
        if let Some(base) = base {
            opened.set_base(base).await?;
        }
        Ok(opened)
    }

    async fn follow_branch(&self, Opened { key, repo, branch }: &Opened) -> Result<()> {
        let pull = forge::read(repo, key, branch).await?;
        let was_removed = self.db.update_work(key, |work| {
            let kept = work.branch.get_or_insert_default();
            (kept.dir, kept.name, kept.base) = (branch.dir.clone(), branch.name.clone(), branch.base.clone());
            std::mem::take(&mut work.is_removed)
        })?;
        if self.db.put_pull(&pull)? || was_removed {
            self.changed();
        }
        self.retarget_notes(&pull).await
    }
}

fn new_attempt(key: &PullKey, scope: Scope, paths: Vec<String>) -> Attempt {
    let started_at = Timestamp::now();
    let id = digest(&[&key.to_string(), &format!("{scope:?}"), &started_at.to_string()], 32);
    let (reviewed, notes) = Default::default();
    Attempt { id, status: StackState::Reviewing, started_at, scope, paths, reviewed, notes }
}

impl Opened {
    async fn set_base(&mut self, base: &str) -> Result<()> {
        self.branch.base = match base.trim() {
            base if UPSTREAM.contains(&base) => None,
            base => Some(self.repo.base_named(base).await?),
        };
        Ok(())
    }
}

/// `local/<folder>`, after the main work tree, with whatever a repository's name may not hold replaced.
fn folder_name(repo: &LocalRepo) -> String {
    let main = repo.common.parent().filter(|_| repo.common.ends_with(".git")).unwrap_or(&repo.common);
    let name = main.file_name().unwrap_or_default().to_string_lossy();
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric() && !"-_.".contains(letter), "-");
    Some(format!("local/{name}"))
        .filter(|name| is_repo_name(name))
        .unwrap_or_else(|| "local/repository".into())
}

/// `origin/main` for `refs/remotes/origin/main`, and a short hash for a full one.
fn short_ref(name: &str) -> &str {
    let named = name.strip_prefix("refs/").and_then(|rest| Some(rest.split_once('/')?.1));
    named.or(name.get(..7)).unwrap_or(name)
}

fn not_open() -> Problem {
    let next_step =
        "Open its repository in the window, or run the command there with @ for the pull request.";
    Problem::new(ProblemCode::NotFound, "That local branch has not been opened.", next_step)
}
