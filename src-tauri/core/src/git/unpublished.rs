//! What the person's clone holds beyond the pull request: unpushed commits and uncommitted edits. It is only read.

use std::path::{Path, PathBuf};

use super::linked::{LocalBranch, idle_checkout};
use super::{LocalRepo, Remote, Repo};
use crate::model::{CommitId, Patch, Problem, Result};

pub struct Unpublished {
    pub dir: PathBuf,
    /// The local branch of the pull request.
    pub branch: String,
    /// If it is not, the files belong to another branch, and only its commits count.
    pub is_checked_out: bool,
    pub edits: Patch,
    /// A sentence for each changed file that cannot be part of a fix.
    pub left_out: Vec<String>,
}

impl Repo {
    pub fn linked_to(mut self, clone: PathBuf) -> Self {
        self.linked = Some(clone);
        self
    }

    pub async fn unpublished(&self, remote: &Remote, head: &CommitId) -> Result<Unpublished> {
        let local = self.linked_branch(remote, &self.config().await?).await?;
        let checkout = idle_checkout(&self.environment, &local.clone, &local.name).await?;
        let own = self.only_local(&local, head.as_str(), &[]).await?;
        if !self.are_plain(&local, head.as_str(), &own).await? {
            let cause =
                format!("The unpushed commits on {} hold a merge, or commits of another branch.", local.name);
            return Err(Problem::blocked(
                cause,
                "Push them yourself, and then name the commit that holds the fix.",
            ));
        }
        let repo = LocalRepo::open(&self.environment, checkout.as_deref().unwrap_or(&local.clone)).await?;
        let base = self.last_pushed(&local, &own).await?;
        let tip = checkout.is_none().then_some(local.tip.as_str());
        let (edits, left_out) = repo.edits(&base, tip, &|_| true).await?;
        Ok(Unpublished {
            dir: repo.dir,
            branch: local.name,
            is_checked_out: checkout.is_some(),
            edits,
            left_out,
        })
    }

    /// Whether `own`, the unpushed commits, hold no merge and nothing of another branch.
    pub(super) async fn are_plain(&self, local: &LocalBranch, head: &str, own: &[String]) -> Result<bool> {
        Ok(own.is_empty()
            || own == self.only_local(local, head, &["--no-merges", "--not", "--remotes"]).await?)
    }

    /// The commit that the person's changes count from. After an amend, that is the commit which was amended.
    pub(super) async fn last_pushed(&self, local: &LocalBranch, own: &[String]) -> Result<String> {
        let Some(oldest) = own.last() else { return Ok(local.tip.clone()) };
        let git = || self.in_clone(&local.clone);
        let parent =
            git().args(["rev-parse", "--verify", &format!("{oldest}^")]).text("read your branch").await?;
        let log = git().args(["rev-list", "--walk-reflogs", &format!("refs/heads/{}", local.name), "--"]);
        let log = log.answer().await?.unwrap_or_default();
        match log.lines().find(|id| local.seen_heads.iter().any(|head| head.as_str() == *id)) {
            Some(pushed) if self.is_ancestor(&local.clone, &parent, pushed).await? => Ok(pushed.to_owned()),
            Some(_) | None => Ok(parent),
        }
    }

    /// The commit that a revision names in `clone`, or with none in the pull request, whose head `HEAD` then is.
    pub async fn revision(
        &self,
        text: &str,
        clone: Option<&Path>,
        head: &CommitId,
    ) -> Result<Option<CommitId>> {
        if let Some(clone) = clone {
            return LocalRepo::open(&self.environment, clone).await?.commit(text).await;
        }
        let (name, steps) = text.split_at(text.find(['~', '^']).unwrap_or(text.len()));
        let name = if matches!(name, "HEAD" | "@") { head.as_str() } else { name };
        let git = self.git().args(["rev-parse", "--quiet", "--verify", "--end-of-options"]);
        Ok(git.args([format!("{name}{steps}^{{commit}}")]).answer().await?.map(CommitId))
    }
}
