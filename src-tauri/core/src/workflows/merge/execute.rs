//! Carries out a confirmed merge, with a journal.
//!
//! The merge is sent only by the call that has just judged it. A run that is resumed looks whether it arrived, and
//! never sends it: by then nobody has checked what blocks it.

use crate::board::Board;
use crate::forge::Forge;
use crate::log::{Log, StepHandle};
use crate::model::{
    Action, Landing, LandingStep, Phase, Plan, Problem, ProblemCode, Progress, Pull, PullKey, PullState,
    Result, Retarget, Run, Step,
};
use crate::services::Services;
use crate::services::jobs::PullLock;
use crate::trace::OrLog;
use crate::wire::Activity;

pub fn record(services: &Services, board: &Board, landing: Landing, log: &Log) -> Result<Run> {
    services.boards.note_parent(&board.pull, landing.retargets.iter().map(|child| child.number))?;
    let mut run = Run {
        title: board.pull.title.clone(),
        plan: Plan { pull: board.key().clone(), landing: Some(landing), ..Plan::default() },
        started_at: services.home.now(),
        log: log.steps(),
        ..Run::default()
    };
    services.home.db.add_run(&mut run)?;
    Ok(run)
}

/// Failures end up in the run. An error means that the journal itself could not be written.
pub async fn send(services: &Services, _: &PullLock<'_>, run: Run, pull: &Pull, log: &Log) -> Result<Run> {
    Lander { services, run, log }.execute(Some(pull)).await
}

pub async fn resume(services: &Services, asked_for: Run) -> Result<Run> {
    let lock = services.jobs.lock_pull(&asked_for.plan.pull, Activity::Publishing).await?;
    // Another process may have held the lock, and finished the run.
    let mut run = services.home.db.run(asked_for.id)?.unwrap_or(asked_for);
    if run.finished_at.is_some() {
        return Ok(run);
    }
    run.problems.clear();
    run.log.iter_mut().for_each(Step::cut_off);
    let log = services.jobs.start_log(lock.key(), run.log.clone());
    Lander { services, run, log: &log }.execute(None).await
}

struct Lander<'a> {
    services: &'a Services,
    run: Run,
    log: &'a Log,
}

impl Lander<'_> {
    /// `judged` is the pull request as it was found fit just now, which a resumed run does not have.
    async fn execute(mut self, judged: Option<&Pull>) -> Result<Run> {
        let Some(landing) = self.run.plan.landing.clone() else { return Ok(self.run) };
        let forge = self.services.accounts.forge(&self.run.plan.pull.host).await?;
        if self.run.progress(Action::Land) != Some(Progress::Done) {
            let step = self.log.begin(Phase::Publish, landing.words().0, None);
            let landed = match judged {
                Some(pull) => self.land(&*forge, &landing, pull, &step).await,
                None => self.settle(&landing).await,
            };
            self.run.problems.extend(step.end(landed).err());
        }
        if self.run.progress(Action::Land) == Some(Progress::Done) {
            for child in &landing.retargets {
                if self.run.progress(Action::Retarget(child.number)) != Some(Progress::Done) {
                    let title = format!("Change the base of #{} to {}", child.number, landing.base_branch);
                    let step = self.log.begin(Phase::Publish, title, None);
                    let moved = self.retarget(&*forge, &landing, child).await;
                    self.run.problems.extend(step.end(moved).err());
                }
            }
        }
        if !self.run.journal.values().any(|progress| *progress == Progress::Started) {
            self.run.finished_at = Some(self.services.home.now());
        }
        self.save()?;
        // The run stands whether or not these reads work, and the next sync makes up for them.
        let children = landing.retargets.iter().map(|child| self.key_of(child));
        for key in children.chain([self.run.plan.pull.clone()]) {
            self.read(&key).await.or_log();
        }
        Ok(self.run)
    }

    async fn land(
        &mut self,
        forge: &dyn Forge,
        landing: &Landing,
        pull: &Pull,
        step: &StepHandle,
    ) -> Result<()> {
        if step.cancel().is_cancelled() {
            return Err(Problem::new(
                ProblemCode::Cancelled,
                "It was cancelled, and not sent.",
                "Confirm it again.",
            ));
        }
        self.note(Action::Land, Some(Progress::Started))?;
        let sent = match &landing.step {
            LandingStep::Merge { method, message } => {
                forge.merge(pull, &landing.head, *method, message.as_ref()).await
            }
            LandingStep::Enqueue => forge.enqueue(pull, &landing.head).await,
            LandingStep::MarkReady => forge.mark_ready(pull).await,
        };
        let sent = match sent {
            Err(problem) if problem.code == ProblemCode::OutcomeUnknown => {
                // The forge can still be at work on it, so the run stays open for another look.
                if !self.read(&pull.key).await.is_ok_and(|now| landing.has_arrived(&now)) {
                    let next_step =
                        "Resume it. Redress looks whether it arrived, and does not send it again.";
                    return Err(Problem { next_step: next_step.to_owned(), ..problem });
                }
                Ok(())
            }
            sent => sent,
        };
        self.note(Action::Land, sent.is_ok().then_some(Progress::Done))?;
        sent
    }

    async fn settle(&mut self, landing: &Landing) -> Result<()> {
        let has_arrived = self.run.progress(Action::Land).is_some()
            && match self.read(&self.run.plan.pull).await {
                Err(problem) if problem.code == ProblemCode::NotFound => false,
                read => landing.has_arrived(&read?),
            };
        self.note(Action::Land, has_arrived.then_some(Progress::Done))?;
        let cause = "It was cut off and did not reach GitHub, so nothing has changed there.";
        if has_arrived {
            Ok(())
        } else {
            Err(Problem::blocked(cause, "Confirm it again if you still want it."))
        }
    }

    /// Setting a base twice does no harm, so this stays started, and is tried again, until the forge has answered.
    async fn retarget(&mut self, forge: &dyn Forge, landing: &Landing, child: &Retarget) -> Result<()> {
        let (action, key) = (Action::Retarget(child.number), self.key_of(child));
        self.note(action, Some(Progress::Started))?;
        let moved = async {
            let pull = forge.pull(&key).await?;
            // GitHub moves it by itself where it deletes merged branches, and the person may have chosen another base.
            if pull.base_branch != landing.head_branch || pull.state == PullState::Merged {
                return Ok(());
            }
            if pull.state == PullState::Closed {
                let cause = format!("{} was closed before its base could be changed.", key.label());
                let next_step =
                    format!("On GitHub, restore {}, reopen it and change its base.", landing.head_branch);
                return Err(Problem::blocked(cause, next_step));
            }
            match forge.retarget(&pull, &landing.base_branch).await {
                Err(problem) if problem.code == ProblemCode::OutcomeUnknown => {
                    if forge.pull(&key).await?.base_branch == landing.base_branch {
                        Ok(())
                    } else {
                        Err(problem)
                    }
                }
                sent => sent,
            }
        };
        let moved: Result<()> = moved.await;
        match moved.as_ref().map_err(|problem| problem.code) {
            Ok(()) => self.note(action, Some(Progress::Done))?,
            Err(ProblemCode::Refused | ProblemCode::NotFound | ProblemCode::Blocked) => {
                self.note(action, None)?
            }
            Err(_) => {}
        }
        moved
    }

    async fn read(&self, key: &PullKey) -> Result<Pull> {
        let pull = self.services.boards.refresh(key).await?;
        self.services.jobs.pull_changed(&pull.key);
        self.services.boards.refresh_merge_state(pull).await
    }

    fn key_of(&self, child: &Retarget) -> PullKey {
        self.run.plan.pull.with_number(child.number)
    }

    /// `None` puts the action back to pending.
    fn note(&mut self, action: Action<'_>, progress: Option<Progress>) -> Result<()> {
        match progress {
            Some(progress) => self.run.journal.insert(action.name(), progress),
            None => self.run.journal.remove(&action.name()),
        };
        self.save()
    }

    fn save(&mut self) -> Result<()> {
        self.run.log = self.log.steps();
        self.services.home.db.put_run(&self.run)
    }
}
