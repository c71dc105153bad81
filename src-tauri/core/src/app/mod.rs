//! The one face for both shells: requests in, views and events out.
//!
//! It alone sequences workflows and takes the OS locks: a pull request's, then its clone's.
//! Calls block on files, SQLite and git2 between their awaits, so shells run each on a thread of its own.

mod accounts;
mod agents;
mod analysing;
mod analysis_root;
pub mod attention;
mod batches;
mod board;
mod branches;
mod checkout;
mod clones;
mod code;
mod decisions;
mod editing;
mod findings;
mod fixing;
mod health;
mod inbox;
mod insights;
mod intent;
mod item;
mod judging;
mod listing;
mod live;
mod overview;
mod polling;
mod renaming;
mod round;
mod selector;
mod session;
mod settings;
mod summaries;
mod suppressions;
mod syncing;
#[cfg(test)]
mod tests;
mod waiting;
pub mod wire;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use crate::store::FindingsFile;
pub use accounts::AccountStatus;
pub use branches::BranchStatus;
pub use findings::{ApprovalLoop, Stale, Undecided};
pub use listing::{ListedItem, ListedPull};
pub use selector::{Part, Selector};
pub use session::Session;

use crate::forge::Forge;
use crate::model::{Problem, Result};
use crate::process::Environment;
use crate::store::{Analyses, Config, Db, Paths, Stamps};
use wire::{Event, SyncState};

type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// One set of files and accounts: the person's own, or the sample project's.
pub struct App {
    environment: Environment,
    paths: Paths,
    db: Db,
    config: Config,
    listener: Listener,
    /// Stands in for every account in the sample project.
    sample: Option<Arc<dyn Forge>>,
    logins: Mutex<HashMap<String, accounts::Login>>,
    readings: Mutex<board::Readings>,
    summaries: summaries::Memory,
    stamps: Arc<Stamps>,
    live: Mutex<live::Lives>,
    questions: Mutex<agents::Questions>,
    sync: Mutex<SyncState>,
    syncing: tokio::sync::Mutex<()>,
    polling: polling::Memory,
    attention: attention::Memory,
    health: health::Memory,
    overviews: overview::Memory,
    notices: Mutex<Vec<Problem>>,
    settings_changed: tokio::sync::Notify,
    /// A window prepares and analyses in the background. A command does only what it is told.
    background: std::sync::OnceLock<live::Background>,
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
        crate::store::private_folder(&own.data).ok();
        let dir = sample_dir(&own);
        let forge = crate::forge::Sample::open(&dir.join("forge"))?;
        Self::new(environment, Paths::under(&dir), Some(Arc::new(forge)), Arc::new(listener))
    }

    fn new(
        environment: Environment,
        paths: Paths,
        sample: Option<Arc<dyn Forge>>,
        listener: Listener,
    ) -> Result<Arc<Self>> {
        let app = Self {
            environment,
            db: Db::open(paths.data.join("redress.db"))?,
            config: Config::new(paths.config.join("config.toml")),
            paths,
            listener,
            sample,
            logins: Mutex::default(),
            readings: Mutex::default(),
            summaries: summaries::Memory::default(),
            stamps: Arc::default(),
            live: Mutex::default(),
            questions: Mutex::default(),
            sync: Mutex::default(),
            syncing: tokio::sync::Mutex::default(),
            polling: polling::Memory::default(),
            attention: attention::Memory::default(),
            health: health::Memory::default(),
            overviews: overview::Memory::default(),
            notices: Mutex::default(),
            settings_changed: tokio::sync::Notify::new(),
            background: std::sync::OnceLock::new(),
        };
        app.note_analysis_root();
        // After a crash, nothing may be read while it is half under one name and half under the other.
        if let Err(problem) = app.move_renames() {
            app.add_notice(problem);
        }
        Ok(Arc::new(app))
    }

    /// What the person should know whatever they asked for, such as a database that was recovered.
    pub fn notices(&self) -> Vec<Problem> {
        let mut notices = locked(&self.notices);
        notices.extend(self.db.take_notice());
        notices.clone()
    }

    fn analyses(&self) -> Result<Analyses> {
        Ok(Analyses::sharing(self.analysis_root()?, self.stamps.clone()))
    }

    fn changed(&self) {
        (self.listener)(Event::Changed);
    }
}

fn today() -> jiff::civil::Date {
    jiff::ZonedDateTime::now().date()
}

fn sample_dir(paths: &Paths) -> PathBuf {
    paths.data.join("sample")
}

/// What these locks guard stays whole if a holder panics, so poisoning is ignored.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
