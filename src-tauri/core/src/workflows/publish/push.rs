//! Signing, pushing, and confirming commits on the remote.

use super::Publisher;
use crate::git::objects::Objects;
use crate::git::{Remote, Repo};
use crate::log::StepHandle;
use crate::model::{
    Action, CommitId, FileEdit, History, Phase, PlannedItem, Problem, ProblemCode, Progress, PublishedFix,
    PublishedPush, PullState, Push, Result, count,
};

/// A commit that was just seen on the pull request's branch. A reply can name no other kind.
pub(super) struct OnRemote(CommitId);

impl OnRemote {
    pub(super) fn id(&self) -> &CommitId {
        &self.0
    }
}

impl<'b> Publisher<'_, 'b> {
    pub(super) async fn push(&mut self) -> Result<()> {
        let Some(push) = self.run.plan.push.clone() else { return Ok(()) };
        if self.run.pushed().is_none() {
            let title = match self.pull.key.is_local() {
                true => format!("Update the branch {}", push.branch),
                false => format!("Push {} to {}", count(push.commits.len(), "commit"), push.branch),
            };
            let step = self.context.log.begin(Phase::Publish, title, None);
            let pushed =
                self.retry_rate_limited(&step, async |this| this.push_once(&push, &step).await).await;
            step.end(pushed)?;
        }
        for item in self.run.plan.items.clone() {
            if self.run.is_in_push(&item) && !self.outcome(&item).is_executed {
                self.outcome(&item).commit = self.published_commit(&item);
                self.note_sent(&item)?;
            }
        }
        let signed = |planned: &CommitId| self.run.signed.get(push.position(planned)?).cloned();
        let replaced =
            push.replaces.iter().filter_map(|(old, new)| Some((old.clone(), signed(new)?))).collect();
        let fixes = self.run.plan.items.iter().filter(|item| self.run.is_in_push(item)).filter_map(|item| {
            Some(PublishedFix {
                id: item.id.clone(),
                title: item.title.clone(),
                commit: self.published_commit(item)?,
            })
        });
        // A check that fails after an update may fail because of the base, so no fix is blamed for it.
        let fixes = fixes.filter(|_| push.update.is_none()).collect();
        let pushed = self.run.pushed().filter(|_| !self.pull.key.is_local());
        let pushed =
            pushed.map(|to| PublishedPush { from: push.head.clone(), to: to.clone(), fixes, is_seen: false });
        self.context.db.update_work(&self.pull.key, |work| {
            work.fold = false;
            work.restack.clear();
            work.restack_anyway.clear();
            if let Some(update) = &push.update {
                // The branch now holds the base that its parent went into, so git can tell the rest.
                work.built_on.take_if(|it| it.merged_into.as_ref() == Some(&update.base_branch));
                (work.update, work.conflicts, work.resolutions) = Default::default();
            }
            pushed.into_iter().for_each(|push| work.note_push(push));
            work.previewed_on = None;
            work.note_rewrite(&replaced);
        })
    }

    async fn push_once(&mut self, push: &Push, step: &StepHandle) -> Result<()> {
        let (repo, remote) = self.git()?;
        if self.run.progress(Action::Push) == Some(Progress::Started) {
            let is_there = match self.run.signed.last() {
                Some(tip) => is_on_branch(repo, remote, tip, step).await?,
                None => false,
            };
            self.record(Action::Push, is_there.then_some(Progress::Done))?;
            if is_there {
                step.output("The interrupted push had arrived.");
                return Ok(());
            }
        }
        if self.pull.state != PullState::Open {
            let cause = "The pull request is no longer open, so nothing was pushed.";
            return Err(Problem::blocked(cause, "Reopen it, or make these fixes in a new pull request."));
        }
        self.refuse_tokens(repo, push)?;
        if self.run.signed.is_empty() {
            let unsigned: Vec<CommitId> = push.commits.iter().map(|commit| commit.id.clone()).collect();
            self.run.signed = repo.sign(&unsigned, step).await?;
        }
        let planned = self.run.plan.items.clone();
        let items: Vec<_> = planned.iter().filter(|item| self.run.is_in_push(item)).collect();
        let Some(tip) = self.run.signed.last().cloned() else { return Ok(()) };
        let is_local = self.pull.key.is_local();
        let write = async || match is_local {
            true => repo.update_branch(remote, &tip, &push.head, step).await,
            false => repo.push(remote, &tip, &push.head, step).await,
        };
        let look = async || Ok(is_on_branch(repo, remote, &tip, step).await?.then_some(()));
        self.send(&items, &[Action::Push], "the push", write, look).await
    }

    /// Looks at each commit, since one that a later commit undoes is published all the same.
    pub(super) fn refuse_tokens(&self, repo: &Repo, push: &Push) -> Result<()> {
        let (known, objects) = (&self.context.known, Objects::open(repo.bare())?);
        let history = repo.history()?;
        // A large file is read unless the remote has it already, as it does after a rebase.
        let is_new = |edit: &FileEdit| {
            let mut published = [&push.head].into_iter().chain(push.update.as_ref().map(|it| &it.onto));
            edit.after.is_some() && published.all(|commit| history.file(commit, &edit.path) != edit.after)
        };
        for commit in &push.commits {
            known.refuse(&format!("The message of commit {}", commit.id.short()), &commit.message)?;
            let unread = || {
                let cause = format!("Commit {} is missing from Redress's clone.", commit.id.short());
                Problem::blocked(cause, "Open the preview again, which makes its commits afresh.")
            };
            for edit in objects.commit_patch(&commit.id)?.ok_or_else(unread)? {
                if edit.unread().is_none() || is_new(&edit) {
                    known.refuse_in_patch(&[objects.whole_edit(edit)?])?;
                }
            }
        }
        Ok(())
    }

    /// The item's commit under the hash that signing gave it.
    fn published_commit(&self, item: &PlannedItem) -> Option<CommitId> {
        let commit = item.commit.as_ref()?;
        match self.run.plan.push.as_ref().and_then(|push| push.position(commit)) {
            Some(position) => self.run.signed.get(position).cloned(),
            None => Some(commit.clone()),
        }
    }

    /// Asked before each reply, because a force push can take the commit away at any time.
    /// `shown_tip` is where the forge has just shown the branch. Git is asked unless that is where it last found it.
    pub(super) async fn confirm(
        &mut self,
        item: &PlannedItem,
        shown_tip: Option<CommitId>,
        step: &StepHandle,
    ) -> Result<Option<OnRemote>> {
        let Some(commit) = self.published_commit(item) else { return Ok(None) };
        let (repo, remote) = self.git()?;
        // A pull request that was merged or closed takes no more commits, although its branch still does.
        if self.run.pushed().is_some() && self.after_push.is_none() {
            self.after_push = Some(self.context.reader.pull(&self.pull.key).await?);
        }
        // This comes last, so that as little as can be lies between it and the reply.
        self.branch_tip.take_if(|tip| shown_tip.as_ref() != Some(&*tip));
        if !unless_gone(repo.branch_has(remote, &mut self.branch_tip, &commit, step).await)? {
            let cause = format!(
                "Commit {} is not on {} any more, so no reply names it.",
                commit.short(),
                remote.branch
            );
            let next_step = "Open the preview again: the fix is made anew on the branch as it is now.";
            return Err(Problem::new(ProblemCode::BranchMoved, cause, next_step));
        }
        self.after_push.as_ref().unwrap_or(self.pull).check_holds(&commit)?;
        step.output(format!("{} is on {}.", commit.short(), remote.branch));
        self.outcome(item).commit = Some(commit.clone());
        Ok(Some(OnRemote(commit)))
    }

    /// A branch whose repository is gone holds nothing, which settles a started push.
    fn git(&mut self) -> Result<(&'b Repo, &'b Remote)> {
        if let Some(git) = self.context.git {
            return Ok(git);
        }
        if self.run.pushed().is_none() {
            self.record(Action::Push, None)?;
        }
        Err(Problem::fork_gone())
    }
}

pub(super) async fn is_on_branch(
    repo: &Repo,
    remote: &Remote,
    commit: &CommitId,
    step: &StepHandle,
) -> Result<bool> {
    unless_gone(repo.remote_has(remote, commit, step).await)
}

/// A branch or a repository that is gone holds nothing.
fn unless_gone(found: Result<bool>) -> Result<bool> {
    match found {
        Err(problem) if problem.code == ProblemCode::NotFound => Ok(false),
        result => result,
    }
}
