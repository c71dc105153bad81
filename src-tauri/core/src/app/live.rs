//! What is happening to each pull request now: its log, its lock, and work in the background.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use super::batches::batched;
use super::waiting::Guard;
use super::wire::{Activity, Event, OnPull};
use super::{App, locked};
use crate::model::{Log, LogEvent, Phase, Problem, PullKey, Result, Step, digest};
use crate::store::Lock;

pub(super) type Lives = HashMap<String, Live>;

#[derive(Default)]
pub(super) struct Live {
    pub log: Option<Log>,
    /// Ends the waits of work that has no log of its own.
    pub waits: CancellationToken,
    pub activity: Option<Activity>,
    /// A background preparation is waiting for its turn, and will see every decision made until then.
    pub is_queued: bool,
    /// Why the last background preparation or analysis failed.
    pub problem: Option<Problem>,
    /// The version of the pull request that the rules last went through.
    pub analysed: Option<String>,
    /// Held while a review of the local branch is open here.
    pub review: Option<Lock>,
    pub runs: super::judging::Runs,
}

pub(super) struct Background {
    pub app: Weak<App>,
    pub runtime: Handle,
    pub closed: CancellationToken,
    /// Each task holds it for reading, so taking it for writing waits for them all.
    pub tasks: Arc<tokio::sync::RwLock<()>>,
}

/// The right to prepare or publish one pull request, against every other task and process.
pub(super) struct Turn<'a> {
    app: &'a App,
    key: PullKey,
    _lock: Lock,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.app.live(&self.key, |live| live.activity = None);
        self.app.changed();
    }
}

/// The log of a round that has been published.
pub(super) fn is_spent(steps: &[Step]) -> bool {
    steps.iter().any(|step| step.phase == Phase::Publish)
}

impl App {
    pub async fn log(&self, request: OnPull) -> Result<Vec<Step>> {
        Ok(self.steps(&request.pull))
    }

    pub async fn cancel(&self, request: OnPull) -> Result<()> {
        self.live(&request.pull, |live| {
            live.log.iter().for_each(|log| log.cancel.cancel());
            std::mem::take(&mut live.waits).cancel();
        });
        // An interrupted command leaves its errands to the next one.
        self.background.get().map_or(Ok(()), |_| self.stop_agent(&request.pull))
    }

    pub(super) fn live<R>(&self, key: &PullKey, change: impl FnOnce(&mut Live) -> R) -> R {
        change(locked(&self.live).entry(key.to_string().to_lowercase()).or_default())
    }

    pub(super) fn steps(&self, key: &PullKey) -> Vec<Step> {
        self.live(key, |live| live.log.as_ref().map(Log::steps)).unwrap_or_default()
    }

    /// Makes this the log that the window shows and that Cancel stops.
    pub(super) fn start_log(&self, key: &PullKey, earlier: Vec<Step>) -> Log {
        let (listener, pull) = (self.listener.clone(), key.clone());
        let mut log = self.new_log(earlier, move |event| listener(Event::Log { pull: pull.clone(), event }));
        self.live(key, |live| {
            // An agent's step outlasts a preparation, and must keep its place in the log.
            log = live.log.take().filter(Log::is_running).unwrap_or(log.clone());
            log.cancel = self.new_switch();
            live.log = Some(log.clone());
        });
        log
    }

    /// A command prints each line as it comes, and a window gets them in batches.
    pub(super) fn new_log(&self, earlier: Vec<Step>, tell: impl Fn(LogEvent) + Send + Sync + 'static) -> Log {
        match self.background.get() {
            Some(background) => Log::new(earlier, batched(background.runtime.clone(), tell)),
            None => Log::new(earlier, tell),
        }
    }

    /// The round's log so far, for work that runs beside its preparation and is stopped apart from it.
    pub(super) fn join_log(&self, key: &PullKey) -> Log {
        let current = self.live(key, |live| live.log.clone()).filter(|log| !is_spent(&log.steps()));
        let mut log = current.unwrap_or_else(|| self.start_log(key, Vec::new()));
        log.cancel = self.new_switch();
        log
    }

    fn new_switch(&self) -> CancellationToken {
        self.background.get().map(|background| background.closed.child_token()).unwrap_or_default()
    }

    pub(super) async fn take_turn(&self, key: &PullKey, activity: Activity) -> Result<Turn<'_>> {
        let path = self.lock_path("pull", &key.to_string());
        let lock = self.wait_for(Guard::Pull, &path, key, &Log::unheard()).await?;
        self.live(key, |live| live.activity = Some(activity));
        self.changed();
        Ok(Turn { app: self, key: key.clone(), _lock: lock })
    }

    /// An unfinished run is under way if some process holds the turn, and was cut off if none does.
    pub(super) fn activity(&self, key: &PullKey, has_run: bool) -> Option<Activity> {
        match self.live(key, |live| live.activity.or(live.is_queued.then_some(Activity::Preparing))) {
            Some(Activity::Publishing) => Some(Activity::Publishing),
            own if !has_run => own,
            Some(_) => Some(Activity::Interrupted),
            None => match Lock::try_take(self.lock_path("pull", &key.to_string())) {
                Ok(None) => Some(Activity::Publishing),
                Ok(Some(_)) | Err(_) => Some(Activity::Interrupted),
            },
        }
    }

    pub(super) fn lock_path(&self, kind: &str, name: &str) -> PathBuf {
        self.paths.data.join("locks").join(format!("{kind}-{}", digest(&[&name.to_lowercase()], 16)))
    }

    /// Runs `task` on a thread of its own, until the app is closed. Without a window it does nothing.
    pub(super) fn in_background(&self, task: impl AsyncFnOnce(Arc<App>) + Send + 'static) {
        let Some(background) = self.background.get() else { return };
        let Some(app) = background.app.upgrade() else { return };
        let (runtime, closed) = (background.runtime.clone(), background.closed.clone());
        let Ok(running) = background.tasks.clone().try_read_owned() else { return };
        std::thread::spawn(move || {
            runtime.block_on(closed.run_until_cancelled(task(app)));
            drop(running);
        });
    }
}
