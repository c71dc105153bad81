//! Work that follows by itself from what a workflow did. Only a window subscribes, so a command does no more than it is told.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::FutureExt;
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::Span;

use super::Jobs;
use crate::model::{Problem, ProblemCode, PullKey, Result};
use crate::trace::timed;

/// The pause before a standing task is restarted doubles with each panic, so that a lasting fault costs little.
const FIRST_RESTART: Duration = Duration::from_millis(100);
const LONGEST_RESTART: Duration = Duration::from_secs(60);

/// Something that has happened, and that other work may follow from.
#[derive(Debug)]
pub enum Trigger {
    /// The person signed in, or chose Sync now in the tray.
    SyncAsked,
    /// A sync has ended, and the cache or the settings may have changed.
    Synced,
    /// A poll has ended with nothing new, or a merge has begun to wait.
    Polled,
    /// There are new items, from elsewhere than a sync.
    FeedbackChanged,
    /// The `nitpicks` setting of this repository, or the global one.
    NitpicksChanged(Option<String>),
    /// The overview has been read, where a branch that is behind its base is offered an update.
    OverviewRead(PullKey),
    FixesChanged(PullKey),
    /// The round's commits have been built and checked.
    Built(PullKey),
    Pushed(PullKey),
}

#[derive(Default)]
pub(super) struct Background {
    subscriber: OnceLock<Box<dyn Fn(Trigger) + Send + Sync>>,
    /// Commands and background jobs, each of which ends by itself.
    jobs: TaskTracker,
    /// Polling and watching, which run until `close`.
    loops: TaskTracker,
    closed: CancellationToken,
}

impl Jobs {
    /// False if there is a subscriber already.
    pub fn subscribe(&self, subscriber: impl Fn(Trigger) + Send + Sync + 'static) -> bool {
        self.background.subscriber.set(Box::new(subscriber)).is_ok()
    }

    pub fn emit(&self, trigger: Trigger) {
        if let Some(subscriber) = self.background.subscriber.get() {
            subscriber(trigger);
        }
    }

    /// Runs `job` on a thread of its own, since it blocks on files, SQLite and git between its awaits.
    pub fn spawn(&self, runtime: &Handle, job: impl AsyncFnOnce() + Send + 'static) {
        let Background { jobs, closed, .. } = &self.background;
        let (runtime, closed, running) = (runtime.clone(), closed.clone(), jobs.token());
        std::thread::spawn(move || {
            runtime.block_on(closed.run_until_cancelled(job()));
            drop(running);
        });
    }

    /// As `spawn`, for a standing task, which never ends and so does not count as work in hand.
    pub fn spawn_loop(self: &Arc<Self>, runtime: &Handle, job: impl AsyncFn() + Send + 'static) {
        let (jobs, runtime, running) = (self.clone(), runtime.clone(), self.background.loops.token());
        std::thread::spawn(move || {
            jobs.supervise(&runtime, || {
                runtime.block_on(jobs.background.closed.run_until_cancelled(job()));
            });
            drop(running);
        });
    }

    /// Runs a standing task on this thread. If it panics, that is shown as a notice and the task starts again.
    pub fn supervise(&self, runtime: &Handle, mut task: impl FnMut()) {
        let mut pause = FIRST_RESTART;
        while let Err(panic) = std::panic::catch_unwind(AssertUnwindSafe(&mut task)) {
            self.add_notice(panicked(&*panic));
            runtime.block_on(async {
                self.background.closed.run_until_cancelled(tokio::time::sleep(pause)).await
            });
            pause = LONGEST_RESTART.min(pause * 2);
        }
    }

    /// Runs a command or a job, which counts as work in hand. A panic in it is a problem to show, not the end of Redress.
    pub async fn run<T>(&self, span: Span, work: impl Future<Output = Result<T>>) -> Result<T> {
        let work = self.background.jobs.track_future(AssertUnwindSafe(work).catch_unwind());
        timed(span, work.map(|ended| ended.unwrap_or_else(|panic| Err(panicked(&*panic))))).await
    }

    pub fn close(&self) {
        self.background.closed.cancel();
    }

    /// Waits until the work that `close` cancelled has ended.
    pub async fn closed(&self) {
        for tracker in [&self.background.jobs, &self.background.loops] {
            tracker.close();
            tracker.wait().await;
        }
    }

    pub(super) fn has_jobs(&self) -> bool {
        !self.background.jobs.is_empty()
    }

    pub(super) fn cancel_token(&self) -> CancellationToken {
        self.background.closed.child_token()
    }
}

fn panicked(panic: &(dyn Any + Send)) -> Problem {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
    let cause = format!("Redress met a fault of its own: {}.", text.unwrap_or("a panic"));
    Problem::new(ProblemCode::Program, cause, "Try again. Your decisions and drafts are kept.")
}
