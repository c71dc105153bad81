//! Waiting for a lock: the wait shows in the log with what it is for, and Cancel ends it.

use std::path::Path;
use std::time::Duration;

use crate::log::{Log, StepHandle};
use crate::model::{Phase, PullKey, Result};
use crate::process::cancelled;
use crate::services::jobs::{Jobs, has_publish_step};
use crate::store::Lock;

/// A wait that is shorter than this is not worth a step.
const SILENT_WAIT: Duration = Duration::from_millis(250);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// What a lock guards.
#[derive(Clone, Copy)]
pub enum LockKind {
    Pull,
    /// The clone's work tree.
    Tree,
    /// The clone's references and objects.
    Fetch,
    AgentTask,
}

impl LockKind {
    fn title(self, holder: Option<String>) -> String {
        let holder = holder.unwrap_or_else(|| "this repository".to_owned());
        match self {
            Self::Pull => "Wait for another Redress that is working on this pull request".to_owned(),
            Self::Tree => format!("Wait for the checks and hooks of {holder}"),
            Self::Fetch => format!("Wait for a fetch or push of {holder}"),
            Self::AgentTask => "Wait for the agent that another Redress started".to_owned(),
        }
    }
}

impl Jobs {
    /// Takes the lock at `path` on behalf of a pull request. If `log` is silent, the wait shows in that pull request's log.
    pub async fn wait_for(&self, kind: LockKind, path: &Path, key: &PullKey, log: &Log) -> Result<Lock> {
        let cancel = match log.has_listener() {
            true => log.cancel.clone(),
            false => self.state(key, |state| state.waits.clone()),
        };
        let lock = match tokio::time::timeout(SILENT_WAIT, Lock::take(path)).await {
            Ok(lock) => lock?,
            Err(_) => {
                let mut shown = None;
                let waited =
                    cancel.run_until_cancelled(self.wait_with_step(kind, path, key, log, &mut shown));
                let lock = waited.await.unwrap_or_else(|| Err(cancelled()));
                match shown {
                    Some((_, step)) => step.end(lock)?,
                    None => lock?,
                }
            }
        };
        lock.sign(&key.label());
        Ok(lock)
    }

    /// Keeps a step in `shown` for whoever holds the lock at the moment.
    async fn wait_with_step(
        &self,
        kind: LockKind,
        path: &Path,
        key: &PullKey,
        log: &Log,
        shown: &mut Option<(String, StepHandle)>,
    ) -> Result<Lock> {
        loop {
            let title = kind.title(Lock::holder(path));
            if let Some(lock) = Lock::try_take(path)? {
                return Ok(lock);
            }
            if let Some((_, step)) = shown.take_if(|(old, _)| *old != title) {
                step.end(Ok(()))?;
            }
            if shown.is_none()
                && let Some(log) = self.log_of_wait(key, log)
            {
                *shown = Some((title.clone(), log.begin(Phase::Wait, title, None)));
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    /// The log that shows a wait. There is none while this process is itself working on the pull request, since the
    /// steps of that work already say what takes the time.
    fn log_of_wait(&self, key: &PullKey, own: &Log) -> Option<Log> {
        if own.has_listener() {
            return Some(own.clone());
        }
        let current = self.state(key, |state| state.activity.is_none().then(|| state.log.clone()))?;
        let current = current.filter(|log| !has_publish_step(&log.steps()));
        Some(current.unwrap_or_else(|| self.start_log(key, Vec::new())))
    }
}
