//! Carrying out the decision on a failing check. Nothing is posted for one, and at most its jobs run again.

use super::Publisher;
use super::journal::changed;
use crate::log::StepHandle;
use crate::model::{
    Action, Awaited, Outcome, PlannedItem, PlannedRerun, Problem, ProblemCode, Progress, PullState, Rerun,
    Result,
};

impl Publisher<'_, '_> {
    pub(super) async fn settle_check(&mut self, item: &PlannedItem, step: &StepHandle) -> Result<()> {
        let mut owed = Vec::new();
        for rerun in item.reruns() {
            if !self.has_arrived(rerun).await? {
                owed.push(rerun);
            }
        }
        if self.is_marked_executed(item) {
            return self.mark_executed(item);
        }
        self.check_decision(item)?;

        let old_head = self.run.plan.push.as_ref().map_or(&self.pull.head, |push| &push.head).clone();
        let awaited = match &item.rerun {
            Some(planned) if planned.runs.is_empty() => {
                let cause = "The push that was to start the check again did not go out.";
                let missing = || Problem::blocked(cause, "Publish what is left.");
                Some(Awaited::Commit { commit: self.run.pushed().ok_or_else(missing)?.clone(), old_head })
            }
            Some(planned) => {
                for rerun in owed {
                    self.send_rerun(item, planned, rerun, step).await?;
                }
                Some(Awaited::Attempt { results: planned.results.clone() })
            }
            None if item.outcome == Outcome::Done => Some(Awaited::Attempt {
                results: self.pull.checks.list.iter().map(|it| it.id.clone()).collect(),
            }),
            None => (self.confirm(item, None, step).await?)
                .map(|commit| Awaited::Commit { commit: commit.id().clone(), old_head }),
        };
        self.context.db.update_work(&self.pull.key, |work| match awaited {
            Some(awaited) => work.awaited.insert(item.id.clone(), awaited),
            None => work.awaited.remove(&item.id),
        })?;
        self.mark_executed(item)
    }

    /// Asks whether a request that the journal holds has started a later attempt, and brings the journal into line.
    async fn has_arrived(&mut self, rerun: &Rerun) -> Result<bool> {
        let action = Action::Rerun(rerun.run);
        // Two items can share a run, and the forge can be slow to show an attempt that it has accepted.
        if self.run.progress(action) == Some(Progress::Done) {
            return Ok(true);
        }
        let state = self.context.posting()?.run_state(self.pull, rerun.run).await;
        if state.as_ref().is_err_and(|it| matches!(it.code, ProblemCode::NotFound | ProblemCode::Refused)) {
            self.record(action, None)?;
        }
        let has_arrived = rerun.has_arrived(state?);
        // Somebody else's attempt may have repeated other jobs only.
        if has_arrived && self.run.progress(action).is_none() {
            let cause = "Its run was started again on GitHub after you confirmed, so Redress sent no re-run.";
            return Err(changed(cause.to_owned()));
        }
        self.record(action, has_arrived.then_some(Progress::Done))?;
        Ok(has_arrived)
    }

    async fn send_rerun(
        &mut self,
        item: &PlannedItem,
        planned: &PlannedRerun,
        rerun: &Rerun,
        step: &StepHandle,
    ) -> Result<()> {
        let (forge, pull) = (self.context.posting()?, self.pull);
        if pull.head != planned.head || pull.state != PullState::Open {
            let cause = "The pull request has moved on since you confirmed, so the check was not re-run.";
            return Err(changed(cause.to_owned()));
        }
        let write = async || forge.rerun(pull, rerun).await;
        let look = async || Ok(rerun.has_arrived(forge.run_state(pull, rerun.run).await?).then_some(()));
        self.send(&[item], &[Action::Rerun(rerun.run)], "the re-run", write, look).await?;
        step.output("The failed jobs are running again.");
        Ok(())
    }
}
