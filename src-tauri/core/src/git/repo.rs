//! Makes, finds and tidies the clone: bare, shallow and unfiltered.

use std::any::{Any, type_name_of_val};
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::release;
use super::folder::BARE;
use super::remotes::PullBranch;
use super::{Config, Git, hash};
use crate::disk;
use crate::model::{CommitId, Problem, ProblemCode, Pull, Result};
use crate::process::Environment;

/// It has no `Debug`, because git settings can hold credentials.
#[derive(Clone)]
pub struct Repo {
    pub(super) dir: PathBuf,
    pub(super) bare: PathBuf,
    pub(super) environment: Environment,
    pub(super) linked: Option<PathBuf>,
    /// What hooks and checks see as the current branch and its remotes.
    pub(super) pull: Option<Arc<PullBranch>>,
    /// Each former name of the pull request's repositories, in lower case, with today's.
    pub(super) former_names: Vec<(String, String)>,
    pinned: Option<Config>,
}

impl Repo {
    /// Makes the clone on first use. It needs no lock.
    pub async fn open(dir: PathBuf, environment: Environment, linked: Option<PathBuf>) -> Result<Self> {
        release(&environment).await?;
        let dir = std::path::absolute(&dir).map_err(|error| Problem::io("open", &dir, &error))?;
        let repo = Self {
            bare: dir.join(BARE),
            dir,
            environment,
            linked,
            pull: None,
            former_names: Vec::new(),
            pinned: None,
        };
        if !Self::is_at(&repo.dir) {
            repo.create().await?;
        }
        Ok(repo)
    }

    pub fn for_pull(self, pull: &Pull) -> Self {
        Self { pull: Some(Arc::new(PullBranch::of(pull))), ..self }
    }

    pub fn once_called(self, former_names: Vec<(String, String)>) -> Self {
        Self { former_names, ..self }
    }

    /// A copy whose `identity` and `hooks` go by the git settings of this moment, and start no git to read them.
    pub async fn pinned(&self) -> Result<Self> {
        Ok(Self { pinned: Some(self.config().await?), ..self.clone() })
    }

    pub fn unpinned(&self) -> Self {
        Self { pinned: None, ..self.clone() }
    }

    pub(super) async fn pinned_config(&self) -> Result<Config> {
        match &self.pinned {
            Some(config) => Ok(config.clone()),
            None => self.config().await,
        }
    }

    pub fn is_at(dir: impl AsRef<Path>) -> bool {
        let bare = dir.as_ref().join(BARE);
        ["objects", "refs"].iter().all(|part| bare.join(part).is_dir())
            && unsound_files(&bare).next().is_none()
    }

    /// The only folder that git2 may open, since it misreads shallow state through a work tree.
    pub fn bare(&self) -> &Path {
        &self.bare
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Points a ref of our own at the commit.
    pub async fn keep(&self, name: &str, commit: &CommitId) -> Result<()> {
        let (name, id) = (format!("refs/redress/kept/{}", disk::safe_name(name)), oid(commit.as_str())?);
        disk::remove(&self.bare.join(format!("{name}.lock")))?;
        self.read(move |repository| {
            repository.reference(&name, id, true, "").map(drop).map_err(|error| {
                let cause = format!("Redress could not keep a commit in its clone: {}.", error.message());
                Problem::new(ProblemCode::Storage, cause, "Check the free disk space, then try again.")
            })
        })
        .await
    }

    pub(super) async fn set_ref(&self, name: &str, commit: &CommitId) -> Result<()> {
        disk::remove(&self.bare.join(format!("{name}.lock")))?;
        self.git().args(["update-ref", name, hash(commit.as_str())?]).run("keep a commit").await.map(drop)
    }

    pub(super) fn git<'a>(&self) -> Git<'a> {
        Git::inside(&self.environment, &self.dir).env("GIT_DIR", &self.bare)
    }

    /// Runs git2 off the async threads, on a fresh view of the clone.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&git2::Repository) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let bare = self.bare.clone();
        let task = tokio::task::spawn_blocking(move || read(&open_bare(&bare)?));
        task.await.map_err(unreadable)?
    }

    /// Removes what a killed git leaves in the way of the next.
    pub(super) fn clear_leftovers(&self) -> Result<()> {
        disk::sweep(&self.bare, false, |name| disk::is_lock(name) || name.starts_with("shallow_"))?;
        disk::sweep(&self.bare.join("refs"), true, disk::is_lock)?;
        disk::sweep(&self.bare.join("objects/pack"), false, |name| name.starts_with("tmp_"))
    }

    /// The clone appears whole or not at all, even when two processes make it at once.
    async fn create(&self) -> Result<()> {
        let scratch = disk::scratch(&self.dir)?;
        // A clone that lacks a part is completed in place, which keeps its objects.
        let target = if self.bare.exists() { self.bare.clone() } else { scratch.path().join(BARE) };
        unsound_files(&target).try_for_each(|file| disk::remove(&file))?;
        let git = Git::init(&self.environment, &self.dir).args(["--bare", "--"]);
        git.args([&target]).run("make a clone").await?;
        // The setting is stored, because editors run git here too.
        let git = Git::inside(&self.environment, &self.dir).env("GIT_DIR", &target);
        git.args(["config", "gc.auto", "0"]).run("make a clone").await?;
        match fs::rename(&target, &self.bare) {
            Err(error) if !Self::is_at(&self.dir) => Err(Problem::io("create", &self.bare, &error)),
            _ => Ok(()),
        }
    }
}

/// Those of the two files that `git init` writes which are missing, empty or garbled.
fn unsound_files(bare: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let (head, config) = (bare.join("HEAD"), bare.join("config"));
    let has_head = fs::read_to_string(&head).is_ok_and(|text| text.starts_with("ref: refs/"));
    let has_config = git2::Config::open(&config).is_ok_and(|config| config.get_bool("core.bare").is_ok());
    (!has_head).then_some(head).into_iter().chain((!has_config).then_some(config))
}

pub(super) fn open_bare(bare: &Path) -> Result<git2::Repository> {
    git2::Repository::open_bare(bare).map_err(|error| {
        let cause = format!("Redress's clone cannot be opened: {}.", error.message());
        Problem::new(ProblemCode::Storage, cause, "Try again; a damaged clone is fetched afresh.")
            .caused_by(libgit2(&error))
    })
}

pub(super) fn unreadable(error: impl Display + Any) -> Problem {
    let cause = format!("Redress's clone cannot be read: {error}.");
    let source =
        (&error as &dyn Any).downcast_ref().map_or_else(|| type_name_of_val(&error).to_owned(), libgit2);
    Problem::new(ProblemCode::Storage, cause, "Sync the pull request and try again.").caused_by(source)
}

/// The part of the error that is fit for the log, since its message can quote a path or a name.
pub(super) fn libgit2(error: &git2::Error) -> String {
    format!("libgit2: {:?}, {:?}", error.class(), error.code())
}

pub(super) fn oid(id: &str) -> Result<git2::Oid> {
    git2::Oid::from_str(hash(id)?).map_err(unreadable)
}
