//! The journal of a run, and the records that outlive it.

use std::cell::Cell;

use super::Publisher;
use crate::model::{Action, Outcome, PlannedItem, Problem, ProblemCode, Progress, Result, Sent, Work};
use crate::process::Environment;
use crate::trace::OrLog;

/// Ends the process at the nth point before or after a durable write, for the tests of resuming.
/// Release builds never set it.
#[derive(Default)]
pub struct CrashPoint(Cell<Option<u32>>);

impl CrashPoint {
    pub fn from_environment(environment: &Environment) -> Self {
        let count = environment.get("REDRESS_CRASH_AT").filter(|_| cfg!(debug_assertions));
        Self(Cell::new(count.and_then(|count| count.parse().ok())))
    }

    fn around<T>(&self, write: impl FnOnce() -> T) -> T {
        self.pass();
        let result = write();
        self.pass();
        result
    }

    fn pass(&self) {
        match self.0.get() {
            Some(0) if cfg!(test) => std::panic::resume_unwind(Box::new("crash")),
            Some(0) => std::process::abort(),
            left => self.0.set(left.map(|left| left - 1)),
        }
    }
}

impl Publisher<'_, '_> {
    pub(super) fn save(&mut self) -> Result<()> {
        self.run.log = self.context.log.steps();
        self.context.crash.around(|| self.context.db.put_run(self.run))
    }

    /// `None` puts the action back to pending.
    pub(super) fn record(&mut self, action: Action<'_>, progress: Option<Progress>) -> Result<()> {
        self.record_all(&[action], progress)
    }

    pub(super) fn record_all(&mut self, actions: &[Action<'_>], progress: Option<Progress>) -> Result<()> {
        if actions.iter().all(|action| self.run.progress(*action) == progress) {
            return Ok(());
        }
        for action in actions {
            match progress {
                Some(progress) => self.run.journal.insert(action.name(), progress),
                None => self.run.journal.remove(&action.name()),
            };
        }
        self.save()
    }

    /// Sends one write. If its answer is lost, `look` asks the remote what happened; if that fails too,
    /// the actions stay started. `items` are those that the write speaks for.
    pub(super) async fn send<T>(
        &mut self,
        items: &[&PlannedItem],
        actions: &[Action<'_>],
        what: &str,
        write: impl AsyncFnOnce() -> Result<T>,
        look: impl AsyncFnOnce() -> Result<Option<T>>,
    ) -> Result<T> {
        self.record_all(actions, Some(Progress::Started))?;
        // Undo is refused from here on, so this look is the last that is needed.
        let result = match items.iter().try_for_each(|item| self.check_decision(item)) {
            Ok(()) => match write().await {
                Err(problem) if problem.code == ProblemCode::OutcomeUnknown => {
                    let cause = format!("GitHub gave no clear answer to {what}, and does not show it.");
                    let next_step = "Retry. Redress looks for it again first, so it is never sent twice.";
                    look().await?.ok_or_else(|| Problem::new(ProblemCode::OutcomeUnknown, cause, next_step))
                }
                result => result,
            },
            Err(problem) => Err(problem),
        };
        self.record_all(actions, result.is_ok().then_some(Progress::Done))?;
        result
    }

    /// Notes on the item's work what has gone out, which ends its undo and shapes a retry.
    pub(super) fn note_sent(&mut self, item: &PlannedItem) -> Result<()> {
        if self.is_marked_executed(item) {
            return Ok(());
        }
        let outcome = self.outcome(item).clone();
        self.context.crash.around(|| {
            self.context.db.update_work(&self.pull.key, |work| {
                let sent = &mut work.items.entry(item.work.clone()).or_default().sent;
                let earlier = sent.take().filter(|sent| sent.item == item.id && sent.outcome == item.outcome);
                let (commit, issue_url, reply_url) =
                    earlier.map(|sent| (sent.commit, sent.issue_url, sent.reply_url)).unwrap_or_default();
                *sent = Some(Sent {
                    item: item.id.clone(),
                    outcome: item.outcome,
                    spent: item.spent.clone(),
                    commit: outcome.commit.or(commit),
                    issue_url: outcome.issue_url.or(issue_url),
                    reply_url: outcome.reply_url.or(reply_url),
                    reply: item.reply.clone(),
                });
            })
        })
    }

    /// Reads the analysis file again. It is the truth, and any tool can have changed it.
    pub(super) fn check_decision(&self, item: &PlannedItem) -> Result<()> {
        let file = self.context.analyses.read(&self.pull.key, &item.id);
        let analysis = file.map(|file| file.content).transpose()?.unwrap_or_default();
        if analysis.executed_at.is_some() {
            return Err(changed(format!("Another tool has carried out “{}” meanwhile.", item.title)));
        }
        if analysis.decided.is_none_or(|decided| decided.digest() != item.decided) {
            return Err(changed(format!("The decision on “{}” changed after you confirmed it.", item.title)));
        }
        let work = self.context.db.work(&self.pull.key)?;
        let fix = work.items.get(&item.work).and_then(Work::fix_digest);
        if item.outcome == Outcome::Implement && fix.is_some() && fix != item.spent.fix {
            return Err(changed(format!("The fix for “{}” changed after you confirmed it.", item.title)));
        }
        Ok(())
    }

    /// Whether this run set `executed_at` in the analysis file, and was cut off before its journal recorded that.
    pub(super) fn is_marked_executed(&self, item: &PlannedItem) -> bool {
        let analysis =
            self.context.analyses.read(&self.pull.key, &item.id).and_then(|file| file.content.or_log());
        analysis.is_some_and(|analysis| {
            analysis.executed_at.is_some()
                && analysis.decided.is_some_and(|decided| decided.digest() == item.decided)
        })
    }

    pub(super) fn mark_executed(&mut self, item: &PlannedItem) -> Result<()> {
        let key = &self.pull.key;
        if !self.is_marked_executed(item) {
            let mark_executed = || {
                self.context.analyses.mark_executed(
                    key,
                    &item.id,
                    item.outcome.decision(),
                    self.context.clock.now(),
                )
            };
            self.context.crash.around(mark_executed)?;
        }
        self.context.db.update_work(key, |work| {
            if let Some(work) = work.items.get_mut(&item.work) {
                work.finish(item.outcome.draft(), &item.spent);
            }
            work.items.retain(|_, work| *work != Default::default());
            work.forget_proposals(&item.work);
        })?;
        self.outcome(item).is_executed = true;
        self.save()
    }
}

pub(super) fn changed(cause: String) -> Problem {
    Problem::new(ProblemCode::PreviewChanged, cause, "Look at it again, then publish what is left.")
}
