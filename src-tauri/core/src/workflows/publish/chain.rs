//! The steps that keep a chain of pull requests whole: leaving a merged parent's branch, and restacking.

use std::collections::btree_map::Entry;

use super::Publisher;
use super::journal::changed;
use super::push::is_on_branch;
use crate::git::Remote;
use crate::log::StepHandle;
use crate::model::{
    Action, BaseChange, CommitId, Phase, Problem, ProblemCode, Progress, PublishedPush, PullKey, PullState,
    Restack, Result,
};
use crate::rules::chain::{UPDATE_IT, UPDATE_IT_NOW, with_those_above};

impl Publisher<'_, '_> {
    /// Comes before the push, so that the checks which the push starts are those of the new base.
    pub(super) async fn change_base(&mut self) -> Result<()> {
        let Some(change) = self.run.plan.base_change.clone() else { return Ok(()) };
        if self.run.progress(Action::Retarget(self.pull.key.number)) != Some(Progress::Done) {
            let step =
                self.context.log.begin(Phase::Publish, format!("Change the base to {}", change.to), None);
            let sent =
                self.retry_rate_limited(&step, async |this| this.change_base_once(&change).await).await;
            step.end(sent)?;
        }
        if self.run.plan.push.as_ref().is_none_or(|push| push.update.is_none()) {
            self.context.db.update_work(&self.pull.key, |work| work.update = None)?;
        }
        Ok(())
    }

    async fn change_base_once(&mut self, BaseChange { from, to }: &BaseChange) -> Result<()> {
        let (pull, reader, action) = (self.pull, self.context.reader, Action::Retarget(self.pull.key.number));
        if pull.base_branch == *to {
            return self.record(action, Some(Progress::Done));
        }
        let is_as_shown = pull.base_branch == *from && pull.state == PullState::Open;
        let Some(forge) = self.context.merging.filter(|_| is_as_shown) else {
            self.record(action, None)?;
            return Err(changed(format!("The pull request is no longer open against {from}.")));
        };
        let write = async || forge.retarget(pull, to).await;
        let look = async || Ok((reader.pull(&pull.key).await?.base_branch == *to).then_some(()));
        self.send(&[], &[action], "the change of base", write, look).await
    }

    /// One that fails holds back only those above it.
    pub(super) async fn restack(&mut self) {
        for restack in self.run.plan.restacks.clone() {
            let Some(onto) = self.run.head_of(restack.parent).cloned() else { continue };
            let key = self.pull.key.with_number(restack.number);
            let mut pushed = Ok(());
            if self.run.head_of(restack.number).is_none() {
                let title = format!("Restack #{} onto {}", restack.number, restack.parent_branch);
                let step = self.context.log.begin(Phase::Publish, title, None);
                let attempt = async |this: &mut Self| this.restack_once(&key, &restack, &onto, &step).await;
                let sent = self.retry_rate_limited(&step, attempt).await;
                // An outage says nothing against the restack, so the run stays open and sends it when resumed.
                let is_outage =
                    |it: &Problem| matches!(it.code, ProblemCode::Unreachable | ProblemCode::RateLimited);
                let kept = match sent.as_ref().is_err_and(is_outage) {
                    true => self.record(Action::Restack(restack.number), Some(Progress::Started)),
                    false => Ok(()),
                };
                pushed = step.end(kept.and(sent));
            }
            if let Err(problem) = pushed.and_then(|()| self.note_restacked(&key, &restack, onto)) {
                let cause = format!("Restacking {} did not finish. {}", key.label(), problem.cause);
                // The parent has gone out, so no later round of it holds this push again.
                let is_open = self.run.progress(Action::Restack(restack.number)).is_some();
                let next_step = match is_open {
                    true => problem.next_step.clone(),
                    false => UPDATE_IT_NOW.to_owned(),
                };
                let cause = with_those_above(&cause, &self.held_back_by(restack.number));
                self.run.problems.push(Problem { cause, next_step, ..problem });
            }
        }
    }

    /// The restacks that cannot go out because this one has not.
    fn held_back_by(&self, number: u64) -> Vec<u64> {
        let mut above = Vec::new();
        for restack in self.run.plan.restacks.iter().filter(|it| self.run.head_of(it.parent).is_none()) {
            if restack.parent == number || above.contains(&restack.parent) {
                above.push(restack.number);
            }
        }
        above
    }

    /// `onto` is the parent's head as it was pushed.
    async fn restack_once(
        &mut self,
        key: &PullKey,
        restack: &Restack,
        onto: &CommitId,
        step: &StepHandle,
    ) -> Result<()> {
        let (action, push) = (Action::Restack(restack.number), &restack.push);
        let read = self.context.reader.pull(key).await;
        let head_repo = match &read {
            Err(problem) if problem.code != ProblemCode::NotFound => return Err(problem.clone()),
            read => read.as_ref().ok().and_then(|child| child.head_repo.clone()),
        };
        let (Some((repo, own)), Some(head_repo), Ok(child)) = (self.context.git, head_repo, read) else {
            self.record(action, None)?;
            return Err(Problem::blocked("It or its repository is gone.", UPDATE_IT));
        };
        let repo = repo.clone().for_pull(&child);
        let remote = Remote { repo: head_repo, branch: push.branch.clone(), ..own.clone() };
        if self.run.progress(action) == Some(Progress::Started) {
            let is_there = match self.run.restacked.get(&restack.number).and_then(|signed| signed.last()) {
                Some(tip) => is_on_branch(&repo, &remote, tip, step).await?,
                None => false,
            };
            self.record(action, is_there.then_some(Progress::Done))?;
            if is_there {
                step.output("The interrupted push had arrived.");
                return Ok(());
            }
        }
        let below = Remote { branch: restack.parent_branch.clone(), ..own.clone() };
        if child.state != PullState::Open || child.base_branch != below.branch {
            return Err(changed(format!("It is no longer open against {}.", below.branch)));
        }
        if !is_on_branch(&repo, &below, onto, step).await? {
            return Err(changed(format!("{} was rewritten again meanwhile.", below.branch)));
        }
        self.refuse_tokens(&repo, push)?;
        if let Entry::Vacant(signed) = self.run.restacked.entry(restack.number) {
            let unsigned: Vec<CommitId> = push.commits.iter().map(|commit| commit.id.clone()).collect();
            signed.insert(repo.sign_above(Some((&restack.onto, onto)), &unsigned, step).await?);
        }
        let Some(tip) = self.run.restacked.get(&restack.number).and_then(|it| it.last()).cloned() else {
            return Ok(());
        };
        let write = async || repo.push(&remote, &tip, &push.head, step).await;
        let look = async || Ok(is_on_branch(&repo, &remote, &tip, step).await?.then_some(()));
        self.send(&[], &[action], "the push", write, look).await
    }

    fn note_restacked(&self, key: &PullKey, restack: &Restack, onto: CommitId) -> Result<()> {
        let (push, db) = (&restack.push, self.context.db);
        let signed = |planned| self.run.restacked.get(&restack.number)?.get(push.position(planned)?).cloned();
        let replaced =
            push.replaces.iter().filter_map(|(old, new)| Some((old.clone(), signed(new)?))).collect();
        let Some(to) = self.run.head_of(restack.number).cloned() else { return Ok(()) };
        db.update_work(key, |work| {
            work.note_push(PublishedPush { from: push.head.clone(), to, fixes: Vec::new(), is_seen: false });
            work.note_restack(&replaced);
            work.note_parent(restack.parent, &restack.parent_branch, [onto]);
        })?;
        let mut prepared = db.prepared(key)?;
        prepared.outdate_branch();
        db.put_prepared(key, &prepared)
    }
}
