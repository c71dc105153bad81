//! One process's connection, and how it keeps step with others when the file is replaced.
//!
//! Every call holds a shared lock on a file beside the database; opening and rebuilding hold it alone.
//! That file's length counts the rebuilds and upgrades, so no process goes on using a file that was moved aside,
//! or whose tables have become too new for it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, Error, ErrorCode, TransactionBehavior};

use super::recovery;
use super::rows::MIGRATIONS;
use crate::model::{Problem, ProblemCode, Result};
use crate::store::{Lock, files};
use crate::trace::OrLog;

const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub enum Fault {
    /// Holds the reason.
    Damaged(String),
    /// A sound row that this build cannot decode. Holds the reason.
    Unknown(String),
    Sqlite(Error),
    Other(Problem),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let is_damage = matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
            || matches!(error, Error::Utf8Error(..) | Error::InvalidColumnType(..) | Error::IntegralValueOutOfRange(..))
            // SQLite has no code of its own for a header with an impossible schema format.
            || error.to_string().starts_with("unsupported file format");
        if is_damage { Self::Damaged(error.to_string()) } else { Self::Sqlite(error) }
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self::Other(problem)
    }
}

impl Fault {
    fn into_problem(self, path: &Path) -> Problem {
        let code = if let Self::Sqlite(error) = &self { error.sqlite_error().copied() } else { None };
        let (reason, next_step) = match self {
            Self::Other(problem) => return problem,
            Self::Unknown(reason) => {
                let cause = format!("In {}, {reason}.", path.display());
                let next_step = "Update Redress. That value is kept as it is.";
                return Problem::new(ProblemCode::Storage, cause, next_step);
            }
            Self::Damaged(reason) => (reason, "Check the disk, then move that file away and try again."),
            Self::Sqlite(error) => {
                let next_step = match error.sqlite_error_code() {
                    Some(ErrorCode::DiskFull) => "Free some disk space and try again.",
                    Some(ErrorCode::DatabaseBusy) => {
                        "Close the other program that is using it, and try again."
                    }
                    _ => "Check the free disk space and that file's permissions, then try again.",
                };
                (error.to_string(), next_step)
            }
        };
        let cause = format!("Could not use {}: {reason}.", path.display());
        let problem = Problem::new(ProblemCode::Storage, cause, next_step);
        if let Some(code) = code { problem.caused_by(code) } else { problem }
    }
}

#[derive(Debug)]
pub struct OpenDatabase {
    path: PathBuf,
    connection: Option<Connection>,
    /// How many rebuilds and upgrades there had been when `connection` was opened.
    generation: u64,
    pub notice: Option<Problem>,
}

impl OpenDatabase {
    pub fn new(path: PathBuf) -> Self {
        Self { path, connection: None, generation: 0, notice: None }
    }

    pub fn call<T>(&mut self, mut action: impl FnMut(&mut Connection) -> Result<T, Fault>) -> Result<T> {
        self.call_or_rebuild(&mut action).map_err(|fault| fault.into_problem(&self.path))
    }

    pub fn set_notice(&mut self, fault: Fault) {
        self.notice.get_or_insert(fault.into_problem(&self.path));
    }

    fn call_or_rebuild<T>(
        &mut self,
        action: &mut impl FnMut(&mut Connection) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let lock_path = beside(&self.path, ".lock");
        let shared = Lock::shared(&lock_path)?;
        self.close_if_replaced(&shared)?;
        match self.connection.as_mut().map(&mut *action) {
            None | Some(Err(Fault::Damaged(_))) => drop(shared),
            Some(result) => return result,
        }
        // Another process may have rebuilt it while this one waited, so look again first.
        let exclusive = Lock::exclusive(&lock_path)?;
        self.close_if_replaced(&exclusive)?;
        let reason = match self.connected(&exclusive).and_then(&mut *action) {
            Err(Fault::Damaged(reason)) => reason,
            result => return result,
        };
        self.close();
        self.make_others_reopen(&exclusive)?;
        self.notice = Some(recovery::rebuild(&self.path, &reason)?);
        self.connected(&exclusive).and_then(action)
    }

    fn make_others_reopen(&mut self, exclusive: &Lock) -> Result<()> {
        self.generation += 1;
        let failed = |error| Problem::io("write", &beside(&self.path, ".lock"), &error);
        exclusive.file().set_len(self.generation).map_err(failed)
    }

    fn close_if_replaced(&mut self, lock: &Lock) -> Result<()> {
        let generation =
            lock.file().metadata().map_err(|error| Problem::io("lock", &self.path, &error))?.len();
        if generation != self.generation || !self.path.exists() {
            self.close();
            self.generation = generation;
        }
        Ok(())
    }

    /// Closes without a checkpoint, which would write to the damaged file and delete its log.
    fn close(&mut self) {
        if let Some(connection) = self.connection.take() {
            connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).or_log();
        }
    }

    fn connected(&mut self, exclusive: &Lock) -> Result<&mut Connection, Fault> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => connect(&self.path.clone(), || self.make_others_reopen(exclusive))?,
        };
        Ok(self.connection.insert(connection))
    }
}

/// Opens the file and brings its tables up to date.
pub fn connect(path: &Path, before_upgrade: impl FnOnce() -> Result<()>) -> Result<Connection, Fault> {
    let mut connection = Connection::open(path)?;
    // SQLite gives a new log the permissions of its database. Where the file system has none, the folder's notice says so.
    for suffix in ["", "-wal", "-shm"] {
        files::make_private(&beside(path, suffix)).or_log();
    }
    // Until the file is known to be sound and ours, closing must leave it untouched.
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    let version: i64 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let Some(pending) = usize::try_from(version).ok().and_then(|version| MIGRATIONS.get(version..)) else {
        let cause =
            format!("{} was written by a newer Redress (version {version} of its tables).", path.display());
        return Err(
            Problem::new(ProblemCode::Storage, cause, "Update Redress; the file is untouched.").into()
        );
    };
    connection.pragma_update(None, "journal_mode", "WAL")?;
    // The journal of a run must be on disk before its step starts.
    connection.pragma_update(None, "synchronous", "FULL")?;
    if !pending.is_empty() {
        before_upgrade()?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute_batch(&pending.concat())?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
        transaction.commit()?;
    }
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok(connection)
}

pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
