//! What is happening to each pull request now, and the work that runs in the background.

pub mod analyses;
pub mod background;
mod locks;
pub mod waiting;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;

use crate::home::Home;
use crate::log::{Log, locked};
use crate::model::{Phase, Problem, PullKey, Result, Step};
use crate::services::jobs::waiting::LockKind;
use crate::store::Lock;
use crate::wire::{Activity, Event, OnPull};

pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// What this process is doing to one pull request.
#[derive(Default)]
struct PullRuntime {
    log: Option<Log>,
    /// Ends the waits of work that has no log of its own.
    waits: CancellationToken,
    activity: Option<Activity>,
    /// A background preparation is waiting for the lock, and will see every decision made until then.
    is_queued: bool,
    /// Why the last background preparation or analysis failed.
    problem: Option<Problem>,
    /// The `Board::analysis_digest` that the rules last went through.
    analysed: Option<String>,
    /// Held while a review of the local branch is open here.
    review: Option<Lock>,
    runs: analyses::Runs,
}

pub struct Jobs {
    home: Arc<Home>,
    listener: Listener,
    pulls: Mutex<HashMap<String, PullRuntime>>,
    notices: Mutex<Vec<Problem>>,
    /// News that a command prints, and that the window shows in its own way.
    remarks: Mutex<Vec<Problem>>,
    background: background::Background,
}

impl Jobs {
    pub fn new(home: Arc<Home>, listener: Listener) -> Self {
        let (pulls, notices, remarks, background) = Default::default();
        Self { home, listener, pulls, notices, remarks, background }
    }

    pub fn add_remark(&self, remark: Problem) {
        locked(&self.remarks).push(remark);
    }

    pub fn notices_and_remarks(&self) -> Vec<Problem> {
        [self.notices(), locked(&self.remarks).clone()].concat()
    }

    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    /// Makes the window renew every view. Use `pull_changed` where the change is to one pull request.
    pub fn changed(&self) {
        self.tell(Event::Changed { pull: None });
    }

    pub fn pull_changed(&self, key: &PullKey) {
        self.tell(Event::Changed { pull: Some(key.clone()) });
    }

    /// As `pull_changed`. If the round's fixes have changed, its commits are also built again.
    pub fn round_changed(&self, key: &PullKey, have_fixes_changed: bool) {
        if have_fixes_changed {
            self.emit(background::Trigger::FixesChanged(key.clone()));
        }
        self.pull_changed(key);
    }

    /// Ends the running step, and any wait for a lock.
    pub fn cancel(&self, key: &PullKey) {
        self.state(key, |state| {
            state.log.iter().for_each(|log| log.cancel.cancel());
            std::mem::take(&mut state.waits).cancel();
        });
    }

    pub fn problem(&self, key: &PullKey) -> Option<Problem> {
        self.state(key, |state| state.problem.clone())
    }

    pub fn set_problem(&self, key: &PullKey, problem: Option<Problem>) {
        self.state(key, |state| state.problem = problem);
    }

    /// Answers whether a preparation was queued before.
    pub fn set_queued(&self, key: &PullKey, is_queued: bool) -> bool {
        self.state(key, |state| std::mem::replace(&mut state.is_queued, is_queued))
    }

    pub fn holds_review(&self, key: &PullKey) -> bool {
        self.state(key, |state| state.review.is_some())
    }

    pub fn set_review(&self, key: &PullKey, lock: Option<Lock>) {
        self.state(key, |state| state.review = lock);
    }

    /// The pull requests that this process is publishing, by their keys in lower case.
    pub fn publishing(&self) -> Vec<String> {
        let is_publishing = |it: &PullRuntime| it.activity == Some(Activity::Publishing);
        locked(&self.pulls).iter().filter(|(_, it)| is_publishing(it)).map(|(name, _)| name.clone()).collect()
    }

    /// Whether a restart would cut work short, or forget why some failed.
    pub fn is_busy(&self) -> bool {
        self.has_jobs()
            || locked(&self.pulls).values().any(|it| it.activity.is_some() || it.problem.is_some())
    }

    pub fn add_notice(&self, problem: Problem) {
        let mut notices = locked(&self.notices);
        if !notices.contains(&problem) {
            tracing::warn!(problem = %crate::trace::describe(&problem), "showed a notice");
            notices.push(problem);
            drop(notices);
            self.changed();
        }
    }

    pub async fn log(&self, request: OnPull) -> Result<Vec<Step>> {
        Ok(self.steps(&request.pull))
    }

    fn state<R>(&self, key: &PullKey, change: impl FnOnce(&mut PullRuntime) -> R) -> R {
        change(locked(&self.pulls).entry(key.canonical()).or_default())
    }

    pub fn steps(&self, key: &PullKey) -> Vec<Step> {
        self.state(key, |state| state.log.as_ref().map(Log::steps)).unwrap_or_default()
    }

    /// Starts the pull request's log after `earlier`. It is the one that the window shows and that Cancel stops.
    pub fn start_log(&self, key: &PullKey, earlier: Vec<Step>) -> Log {
        let (listener, pull) = (self.listener.clone(), key.clone());
        let mut log = Log::new(earlier, move |event| listener(Event::Log { pull: pull.clone(), event }));
        self.state(key, |state| {
            // An agent's step outlasts a preparation, and must keep its place in the log.
            log = state.log.take().filter(Log::is_running).unwrap_or(log.clone());
            log.cancel = self.cancel_token();
            state.log = Some(log.clone());
        });
        log
    }

    /// The round's log so far, for work that runs beside its preparation and is stopped apart from it.
    pub fn join_log(&self, key: &PullKey) -> Log {
        let current =
            self.state(key, |state| state.log.clone()).filter(|log| !has_publish_step(&log.steps()));
        let mut log = current.unwrap_or_else(|| self.start_log(key, Vec::new()));
        log.cancel = self.cancel_token();
        log
    }

    pub async fn lock_pull(&self, key: &PullKey, activity: Activity) -> Result<PullLock<'_>> {
        let path = self.home.lock_path("pull", &key.to_string());
        let lock = self.wait_for(LockKind::Pull, &path, key, &Log::silent()).await?;
        self.state(key, |state| state.activity = Some(activity));
        self.pull_changed(key);
        Ok(PullLock { jobs: self, key: key.clone(), _lock: lock })
    }

    /// An unfinished run is under way if some process holds the lock, and was cut off if none does.
    pub fn activity(&self, key: &PullKey, has_run: bool) -> Option<Activity> {
        match self.state(key, |state| state.activity.or(state.is_queued.then_some(Activity::Preparing))) {
            Some(Activity::Publishing) => Some(Activity::Publishing),
            own if !has_run => own,
            Some(_) => Some(Activity::Interrupted),
            None => match Lock::try_take(self.home.lock_path("pull", &key.to_string())) {
                Ok(None) => Some(Activity::Publishing),
                Ok(Some(_)) | Err(_) => Some(Activity::Interrupted),
            },
        }
    }

    /// What the person should know whatever they asked for, such as a database that was recovered.
    pub fn notices(&self) -> Vec<Problem> {
        let mut notices = locked(&self.notices);
        notices.extend(self.home.db.take_notice());
        notices.clone()
    }
}

/// The right to prepare or publish one pull request, against every other task and process.
pub struct PullLock<'a> {
    jobs: &'a Jobs,
    key: PullKey,
    _lock: Lock,
}

impl PullLock<'_> {
    pub fn key(&self) -> &PullKey {
        &self.key
    }
}

impl Drop for PullLock<'_> {
    fn drop(&mut self) {
        self.jobs.state(&self.key, |state| state.activity = None);
        self.jobs.pull_changed(&self.key);
    }
}

/// Whether these steps are the log of a round that has been published.
pub fn has_publish_step(steps: &[Step]) -> bool {
    steps.iter().any(|step| step.phase == Phase::Publish)
}
