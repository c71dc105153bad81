//! "Update my checkout": brings the person's clone up to date. It discards nothing.

use std::path::Path;

use super::fetch::FETCH;
use super::linked::{LocalBranch, idle_checkout};
use super::{Git, LocalRepo, Remote, Repo, Route, failed, failure, said, stash};
use crate::disk;
use crate::log::StepHandle;
use crate::model::{CommitId, Problem, Result, count};
use crate::trace::OrLog;

const INCOMING: &str = "refs/redress/incoming";
const REASON: &str = "Redress: update my checkout";
/// How many unpushed commits are looked for in what was published.
const MAX_RECOGNISED: usize = 30;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Updated {
    /// What happened, in sentences.
    Done(String),
    /// There is uncommitted work, and nothing was changed.
    NeedsStash,
    /// The branch was updated, and the uncommitted work is left in the stash because it conflicts.
    NotRestored(String),
}

impl Repo {
    /// Brings the pull request's local branch up to date. Untracked files stay where they are.
    ///
    /// Only the fetch obeys cancelling, so the person's files are never left half changed.
    pub async fn update_checkout(
        &self,
        remote: &Remote,
        stash: bool,
        running: &StepHandle,
    ) -> Result<Updated> {
        let config = self.config().await?;
        let local = self.linked_branch(remote, &config).await?;
        let (clone, name) = (&local.clone, &local.name);
        let checkout = idle_checkout(&self.environment, clone, name).await?;

        let head = self.fetch_into(clone, &self.route(remote, &config, false).await, running).await?;
        let (mut report, mut is_restored) = (Vec::new(), true);
        if self.is_ancestor(clone, head.as_str(), &local.tip).await? {
            report.push(format!("Your branch {name} has all of the pull request's commits already."));
        } else {
            report.push(format!("Your branch {name} is up to date with {}.", head.short()));
            let is_behind = self.is_ancestor(clone, &local.tip, head.as_str()).await?;
            let mut target = head.to_string();
            if !is_behind {
                target = self.replay(&local, checkout.as_deref(), &target, &mut report).await?;
            }
            let (is_carried, is_dirty) = match &checkout {
                Some(tree) => (self.carry(tree, &local, &target).await?, self.is_dirty(tree).await?),
                None => (false, false),
            };
            if is_dirty && !is_carried && !stash {
                return Ok(Updated::NeedsStash);
            }
            if !is_behind {
                let backup = format!("refs/redress/backup/{}", local.tip);
                self.in_clone(clone).args(["update-ref", &backup, &local.tip]).run("keep a backup").await?;
                report.push(format!("Its earlier commits are kept at {backup}."));
            }
            match &checkout {
                _ if is_carried => report.push(
                    "The edits that were published are now committed, and any others are as you left them."
                        .to_owned(),
                ),
                Some(tree) => is_restored = self.switch(tree, &local, &target, is_dirty, &mut report).await?,
                None => {
                    let git = self.in_clone(clone).args(["update-ref", "-m", REASON]);
                    git.args([&format!("refs/heads/{name}"), &target, &local.tip])
                        .run("move your branch")
                        .await?;
                }
            }
        }
        // These move last: moved earlier, they would let the person's own lease overwrite unseen commits.
        for tracking in &local.tracking {
            let git = self.in_clone(clone).args(["update-ref", "-m", REASON, tracking, head.as_str()]);
            git.run("note the remote's head").await?;
        }
        Ok(if is_restored { Updated::Done(report.join(" ")) } else { Updated::NotRestored(report.join(" ")) })
    }

    pub(super) fn in_clone<'a>(&self, dir: &Path) -> Git<'a> {
        Git::inside(&self.environment, dir)
    }

    async fn fetch_into(&self, clone: &Path, route: &Route, running: &StepHandle) -> Result<CommitId> {
        let refspec = format!("+{}:{INCOMING}", route.remote.branch_ref()?);
        let git = route.authorise(self.in_clone(clone)).log(running).args(FETCH);
        let output = git.args(["--", &route.url, &refspec]).output().await?;
        if !output.succeeded() {
            return Err(failure::of_read("fetch into your clone", route, &output));
        }
        let head = self.in_clone(clone).args(["rev-parse", INCOMING]).text("read the fetched branch").await?;
        self.in_clone(clone).args(["update-ref", "-d", INCOMING]).run("tidy up").await?;
        Ok(CommitId(head))
    }

    pub(super) async fn is_ancestor(&self, clone: &Path, older: &str, newer: &str) -> Result<bool> {
        Ok(self.in_clone(clone).args(["merge-base", "--is-ancestor", older, newer]).answer().await?.is_some())
    }

    async fn is_dirty(&self, tree: &Path) -> Result<bool> {
        let git = self.in_clone(tree).args(["--no-optional-locks", "status", "--porcelain"]);
        let changed =
            git.args(["--untracked-files=no", "--ignore-submodules=all"]).text("read your changes").await?;
        Ok(!changed.is_empty())
    }

    /// Moves the branch with no stash if `target` holds some of the uncommitted edits, and says whether it did.
    async fn carry(&self, tree: &Path, local: &LocalBranch, target: &str) -> Result<bool> {
        let repo = LocalRepo::open(&self.environment, tree).await?;
        repo.move_under_edits(&local.name, &local.tip, target).await
    }

    /// How many of `own`, the unpushed commits with the newest first, remain after those that `head` holds as fixes.
    async fn still_unpublished(
        &self,
        local: &LocalBranch,
        checkout: Option<&Path>,
        own: &[String],
        head: &str,
    ) -> Result<usize> {
        let repo = LocalRepo::open(&self.environment, checkout.unwrap_or(&local.clone)).await?;
        let base = self.last_pushed(local, own).await?;
        for (newer, commit) in own.iter().enumerate().take(MAX_RECOGNISED) {
            if repo.is_published(&base, commit, head, newer == 0 && checkout.is_some()).await? {
                return Ok(newer);
            }
        }
        Ok(own.len())
    }

    /// Puts the unpushed commits on `head`, in a work tree of its own so that a conflict touches nothing.
    async fn replay(
        &self,
        local: &LocalBranch,
        checkout: Option<&Path>,
        head: &str,
        report: &mut Vec<String>,
    ) -> Result<String> {
        let own = self.only_local(local, head, &[]).await?;
        if own.is_empty() {
            return Ok(head.to_owned());
        }
        let stop = |reason: String| {
            let cause = format!(
                "The unpushed commits on {} cannot be put on top, so nothing was changed: {reason}",
                local.name
            );
            Problem::blocked(
                cause,
                "Rebase your clone on the remote branch, and settle it there. In a terminal, run `git pull --rebase`.",
            )
        };
        if !self.are_plain(local, head, &own).await? {
            return Err(stop("they hold a merge, or commits of another branch.".to_owned()));
        }
        // Commits that are too large to compare are replayed, and git drops those that come to nothing.
        let left = self.still_unpublished(local, checkout, &own, head).await.or_log().unwrap_or(own.len());
        if left < own.len() {
            report.push(format!(
                "It already holds the changes of {}.",
                count(own.len() - left, "unpushed commit")
            ));
        }
        let Some(oldest) = own[..left].last() else { return Ok(head.to_owned()) };

        let scratch = disk::scratch(&self.dir)?;
        let tree = scratch.path().join("redress-replay");
        let git = |dir: &Path| self.in_clone(dir).env("GIT_LFS_SKIP_SMUDGE", "1");
        let add = git(&local.clone).args(["worktree", "add", "--quiet", "--detach", "--"]).args([&tree]);
        add.args([&local.tip]).run("make a work tree").await?;
        let replayed = async {
            let rebase = git(&tree).settings([("rebase.updateRefs", "false"), ("rerere.enabled", "false")]);
            let rebase =
                rebase.args(["rebase", "--quiet", "--no-autosquash", "--no-autostash", "--onto", head]);
            let output = rebase.args([format!("{oldest}^")]).output().await?;
            if output.succeeded() {
                return git(&tree).args(["rev-parse", "HEAD"]).text("read the rebased commits").await;
            }
            let conflicts =
                git(&tree).args(["diff", "--name-only", "--diff-filter=U"]).text("list conflicts").await?;
            Err(stop(match conflicts.as_str() {
                "" => said(&output),
                paths => format!("they conflict in {}.", paths.replace('\n', ", ")),
            }))
        }
        .await;
        let remove = git(&local.clone).args(["worktree", "remove", "--force", "--"]).args([&tree]);
        remove.run("remove a work tree").await?;
        report.push(match left {
            1 => "Your unpushed commit was put on top.".to_owned(),
            count => format!("Your {count} unpushed commits were put on top."),
        });
        replayed
    }

    /// Moves a branch that is checked out, and says whether its uncommitted work is in place again.
    async fn switch(
        &self,
        tree: &Path,
        local: &LocalBranch,
        target: &str,
        is_dirty: bool,
        report: &mut Vec<String>,
    ) -> Result<bool> {
        let git = || self.in_clone(tree);
        let now = git().args(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]);
        if now.text("read your branch").await? != format!("{}\nrefs/heads/{}", local.tip, local.name) {
            return Err(Problem::blocked(
                "Your clone changed meanwhile, so Redress left it alone.",
                "Update again.",
            ));
        }
        let work = if is_dirty { stash::set_aside(&self.environment, tree).await? } else { None };
        let moved =
            git().args(["checkout", "--quiet", "--no-overwrite-ignore", "-B", &local.name, target, "--"]);
        let moved = moved.output().await?;
        let restored = match &work {
            Some(work) => stash::bring_back(&self.environment, tree, work).await?,
            None => None,
        };
        if moved.succeeded() {
            report.extend(restored.map(str::to_owned));
            return Ok(work.is_none() || restored.is_some());
        }
        let mut problem = failed("update your files", &moved);
        problem.cause.extend(restored.map(|sentence| format!(" {sentence}")));
        Err(problem)
    }
}
