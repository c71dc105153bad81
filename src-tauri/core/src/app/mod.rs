//! The one face for both shells: requests in, views and events out. It only translates.
//!
//! Calls block on files, SQLite and git between their awaits, so shells run each on a thread of its own.

mod commands;
pub(crate) mod dispatch;
pub(crate) mod react;
mod round;
mod select;
mod terminal;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) mod typescript;
mod views;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::forge::{Forge, Sample};
use crate::home::Home;
use crate::model::{Problem, Result};
use crate::process::Environment;
use crate::services::Services;
use crate::services::jobs::Listener;
use crate::store::{Paths, private_folder};
use crate::trace::OrLog;
use crate::wire::Event;

pub use self::views::listing::{ListedItem, ListedPull};
pub use crate::agent::may_hold_secrets;
pub use crate::board::{Part, Selector};
pub use crate::services::accounts::AccountStatus;
pub use crate::store::{FindingsFile, LogFile, read_text};
pub use crate::workflows::decide::triage::Undecided;
pub use crate::workflows::findings::approval::{ApprovalLoop, Stale};
pub use crate::workflows::stacks::status::BranchStatus;

/// One set of files and accounts: the person's own, or the sample project's.
pub struct App {
    pub(crate) services: Arc<Services>,
}

impl App {
    /// The person's own files and accounts.
    pub fn open(
        environment: Environment,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Arc<Self>> {
        Self::new(environment, Paths::of_user()?, None, Arc::new(listener))
    }

    /// The sample project, made if need be. Its files stay apart from the person's.
    pub fn open_sample(
        environment: Environment,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Arc<Self>> {
        let own = Paths::of_user()?;
        // The sample may be the first to use the data folder. Opening the person's own files reports a failure.
        private_folder(&own.data).or_log();
        let dir = sample_dir(&own);
        let forge = Sample::open(&dir.join("forge"))?;
        Self::new(environment, Paths::under(&dir), Some(Arc::new(forge)), Arc::new(listener))
    }

    /// The next `open_sample` makes the project afresh.
    pub fn delete_sample() -> Result<()> {
        let dir = sample_dir(&Paths::of_user()?);
        let remove = |dir: &Path| match std::fs::remove_dir_all(dir) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Problem::io("remove", dir, &error)),
            Ok(()) | Err(_) => Ok(()),
        };
        // It is moved aside first, because a window that still shows it makes lock files as it reads.
        let aside = dir.with_extension("old");
        remove(&aside)?;
        let is_moved = std::fs::rename(&dir, &aside).is_ok();
        remove(if is_moved { &aside } else { &dir })
    }

    pub(crate) fn new(
        environment: Environment,
        paths: Paths,
        sample: Option<Arc<dyn Forge>>,
        listener: Listener,
    ) -> Result<Arc<Self>> {
        let services = Services::new(Home::open(environment, paths)?, sample, listener);
        Ok(Arc::new(Self { services: Arc::new(services) }))
    }
}

pub(crate) fn sample_dir(paths: &Paths) -> PathBuf {
    paths.data.join("sample")
}
