//! The person's repository, where a branch is reviewed before it has a pull request.
//!
//! Only the git program reads it, because git2 misreads sparse, partial and reftable repositories.

mod content;
mod edits;
mod moving;
mod published;
mod withdrawn;

use std::path::{Path, PathBuf};

use super::command::release;
use super::{Address, Config, Git, hash, said};
use crate::model::{CommitId, Problem, ProblemCode, Result};
use crate::process::Environment;

pub use content::ChangedFile;

/// More than this many commits means that the base is wrong.
const MAX_COMMITS: usize = 1000;

#[derive(Clone, Debug)]
pub struct LocalRepo {
    environment: Environment,
    /// The root of the work tree.
    pub dir: PathBuf,
    /// The git folder that all of its work trees share.
    pub common: PathBuf,
}

/// The commits of a branch since it left its base.
#[derive(Clone, Debug, Default)]
pub struct Range {
    /// The base's full ref name, or its hash.
    pub target: String,
    pub merge_base: CommitId,
    /// Oldest first.
    pub commits: Vec<LocalCommit>,
}

#[derive(Clone, Debug)]
pub struct LocalCommit {
    pub id: CommitId,
    pub parents: Vec<CommitId>,
    pub message: String,
}

impl LocalRepo {
    /// The repository that `dir` is part of.
    pub async fn open(environment: &Environment, dir: &Path) -> Result<Self> {
        release(environment).await?;
        let refused = |reason: &str| {
            let cause = format!("{} cannot be opened as a git repository: {reason}", dir.display());
            Problem::new(ProblemCode::NotFound, cause, "Choose a folder that holds a checkout.")
        };
        if !dir.is_dir() {
            return Err(refused("there is no such folder."));
        }
        let git = Git::inside(environment, dir).args(["rev-parse", "--path-format=absolute"]);
        let output =
            git.args(["--show-toplevel", "--git-common-dir", "--show-object-format"]).output().await?;
        let text = output.text();
        let (true, [top, common, format]) = (output.succeeded(), &text.lines().collect::<Vec<_>>()[..])
        else {
            return Err(refused(&said(&output)));
        };
        if *format != "sha1" {
            return Err(refused(&format!("it uses {format} hashes, and Redress reads only SHA-1.")));
        }
        Ok(Self { environment: environment.clone(), dir: top.into(), common: common.into() })
    }

    /// The branch that is checked out.
    pub async fn branch(&self) -> Result<String> {
        let head = self.git().args(["symbolic-ref", "--quiet", "HEAD"]).answer().await?;
        let branch = head.as_deref().and_then(|name| name.strip_prefix("refs/heads/"));
        branch.map(str::to_owned).ok_or_else(|| {
            let cause =
                format!("HEAD is detached in {}, and reviews belong to a branch.", self.dir.display());
            Problem::blocked(cause, "Finish any rebase, or switch to a branch.")
        })
    }

    /// Absent for a branch that was deleted or has no commit yet.
    pub async fn head(&self, branch: &str) -> Result<Option<CommitId>> {
        self.commit(&format!("refs/heads/{branch}")).await
    }

    /// The commit that any revision names.
    pub async fn commit(&self, revision: &str) -> Result<Option<CommitId>> {
        let git = self.git().args(["rev-parse", "--quiet", "--verify", "--end-of-options"]);
        let found = git.args([format!("{revision}^{{commit}}")]).answer().await?;
        Ok(found.filter(|id| hash(id).is_ok()).map(CommitId))
    }

    /// A base in the form that keeps its meaning: a full ref name, or else a hash.
    pub async fn base_named(&self, text: &str) -> Result<String> {
        let Some(commit) = self.commit(text).await? else {
            let cause = format!("{text:?} names no branch or commit in {}.", self.dir.display());
            return Err(Problem::usage(cause, "Give a base such as main or origin/main."));
        };
        let git =
            self.git().args(["rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", text]);
        let name = git.answer().await?.filter(|name| name.starts_with("refs/") && text != "HEAD");
        Ok(name.unwrap_or(commit.0))
    }

    /// The branches that could be a base, the most recently used first.
    pub async fn other_branches(&self, branch: &str) -> Result<Vec<String>> {
        let git = self.git().args(["for-each-ref", "--count=200", "--sort=-committerdate"]);
        let git = git.args(["--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)"]);
        let names = git.args(["refs/heads", "refs/remotes"]).text("list your branches").await?;
        Ok(names.lines().filter(|name| !name.is_empty() && *name != branch).map(str::to_owned).collect())
    }

    /// The `owner/name` of the branch's remote, or else of any remote.
    pub async fn remote_name(&self, branch: &str) -> Result<Option<String>> {
        let config = Config::of_clone(&self.environment, &self.dir).await?;
        let own = config.get(&format!("branch.{branch}.remote"));
        let mut urls = config.named("remote", "url");
        urls.sort_by_key(|(name, _)| (Some(*name) != own, *name != "origin"));
        let forms = urls.into_iter().flat_map(|(_, url)| [url.to_owned(), config.rewrite(url, false)]);
        let mut addresses = forms.filter_map(|url| Address::parse(&url));
        Ok(addresses.find(|address| !address.host.is_empty()).map(|address| address.repo))
    }

    /// With no `base`, the branch's upstream counts.
    pub async fn range(&self, branch: &str, head: &CommitId, base: Option<&str>) -> Result<Range> {
        const PICK: &str =
            "Pick a base. In a terminal, add `--base main` or run `git branch --set-upstream-to`.";
        let target = match base {
            Some(base) => base.to_owned(),
            None => {
                let git = self.git().args(["for-each-ref", "--format=%(upstream)"]);
                git.args([format!("refs/heads/{branch}")]).text("read the upstream").await?
            }
        };
        if target.is_empty() {
            let cause = format!("The branch {branch} has no upstream, so its own commits cannot be told.");
            return Err(Problem::blocked(cause, PICK));
        }
        let Some(other) = self.commit(&target).await? else {
            return Err(Problem::blocked(format!("The base of {branch}, {target}, is gone."), PICK));
        };
        let git = self.git().args(["merge-base", other.as_str(), hash(head.as_str())?]);
        let Some(merge_base) = git.answer().await?.map(CommitId) else {
            let cause = format!("The branch {branch} shares no history with {target} in this clone.");
            return Err(Problem::blocked(cause, "Pick another base, or deepen a shallow clone."));
        };

        let git = self.git().args(["log", "-z", "--topo-order", "--no-show-signature", "--encoding=UTF-8"]);
        let git = git.args(["--format=%H %P%n%B", &format!("--max-count={}", MAX_COMMITS + 1)]);
        let listed = git.args([&format!("{other}..{head}"), "--"]).text("list the commits").await?;
        let commit = |record: &str| {
            let (ids, message) = record.split_once('\n')?;
            let mut ids = ids.split_whitespace().map(CommitId::from);
            Some(LocalCommit { id: ids.next()?, parents: ids.collect(), message: message.to_owned() })
        };
        let commits: Vec<LocalCommit> = listed.split('\0').rev().filter_map(commit).collect();
        if commits.len() > MAX_COMMITS {
            let cause = format!("The branch {branch} is more than {MAX_COMMITS} commits ahead of {target}.");
            return Err(Problem::blocked(cause, "Pick a nearer base."));
        }
        Ok(Range { target, merge_base, commits })
    }

    /// A partial clone is never made to download, so that reviewing needs no network.
    fn git<'a>(&self) -> Git<'a> {
        Git::inside(&self.environment, &self.dir)
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_LITERAL_PATHSPECS", "1")
            .env("GIT_OPTIONAL_LOCKS", "0")
    }

    /// Replaces a failure to read with its real cause, where that is a partial clone's missing files.
    pub async fn explain(&self, problem: Problem) -> Problem {
        let git = self.git().args(["config", "--get-regexp", r"^remote\..*\.promisor$", "true"]);
        let is_read = matches!(problem.code, ProblemCode::Program | ProblemCode::Unreachable);
        if !is_read || !matches!(git.answer().await, Ok(Some(_))) {
            return problem;
        }
        let cause = format!(
            "{} is a partial clone that lacks files of these commits, and Redress downloads nothing. {}",
            self.dir.display(),
            problem.cause
        );
        Problem::blocked(
            cause,
            "Fetch them into your clone, then try again. In a terminal, run `git fetch --refetch --no-filter`.",
        )
    }
}
