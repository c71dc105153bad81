//! The database: the cache of the forge, unpublished work, and runs. Rows hold JSON.

mod connection;
mod fingerprints;
#[cfg(test)]
mod other_builds;
mod recovery;
mod rename;
mod rows;
#[cfg(test)]
mod tests;
mod unknown;

use std::path::PathBuf;
use std::sync::Mutex;

use rusqlite::{OptionalExtension, TransactionBehavior, params};

use self::connection::{Fault, OpenDatabase};
use super::files;
use crate::disk;
use crate::log::locked;
use crate::model::{Prepared, Problem, Pull, PullKey, PullWork, Result, Run, SyncRecords, Timestamp, digest};

const KEPT_CHECKS: u32 = 500;

/// Several processes may have one file open. A call that finds it damaged rebuilds it and goes on.
/// A value that this build does not know is no damage: it is kept, and never written over.
#[derive(Debug)]
pub struct Db {
    database: Mutex<OpenDatabase>,
}

impl Db {
    /// Closes the file and its folder to other users.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let exposed = files::private_folder(disk::folder_of(&path)).err();
        let mut database = OpenDatabase::new(path);
        database.notice = exposed;
        let db = Self { database: Mutex::new(database) };
        db.call(|_| Ok(()))?;
        Ok(db)
    }

    /// Says once that the database was damaged, that its folder is not private, or that a list left a run out.
    pub fn take_notice(&self) -> Option<Problem> {
        locked(&self.database).notice.take()
    }

    /// Returns whether the cache changed.
    pub fn put_pull(&self, pull: &Pull) -> Result<bool> {
        Ok(self.put_pulls(std::slice::from_ref(pull))?.iter().any(|(_, is_changed)| *is_changed))
    }

    /// Stores them in one transaction. Returns each one's version, and whether the cache had another.
    pub fn put_pulls(&self, pulls: &[Pull]) -> Result<Vec<(String, bool)>> {
        let sql = "INSERT INTO pulls (pull, name, version, json) VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT (pull) DO UPDATE SET name = ?2, version = ?3, json = ?4 WHERE json != ?4";
        self.call(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut stored = Vec::new();
            for pull in pulls {
                let json = rows::encode(pull)?;
                let version = digest(&[&json], 16);
                let changed = transaction
                    .execute(sql, params![rows::key(&pull.key), pull.key.to_string(), version, json])?;
                stored.push((version, changed > 0));
            }
            transaction.commit()?;
            Ok(stored)
        })
    }

    pub fn pull(&self, key: &PullKey) -> Result<Option<Pull>> {
        self.call(|db| rows::cached(db, "SELECT json FROM pulls WHERE pull = ?1", [rows::key(key)]))
    }

    /// Each cached pull request, with a text that changes whenever it does.
    pub fn pull_versions(&self) -> Result<Vec<(PullKey, String)>> {
        self.call(|db| {
            let mut query = db.prepare_cached("SELECT name, version FROM pulls ORDER BY pull")?;
            let found = query.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get(1)?)))?;
            let found: Vec<(String, String)> = found.collect::<Result<_, _>>()?;
            // A name that only another build can read is that build's to list.
            Ok(found.into_iter().filter_map(|(name, version)| Some((name.parse().ok()?, version))).collect())
        })
    }

    pub fn prepared(&self, key: &PullKey) -> Result<Prepared> {
        let found =
            self.call(|db| rows::cached(db, "SELECT json FROM prepared WHERE pull = ?1", [rows::key(key)]));
        Ok(found?.unwrap_or_default())
    }

    pub fn put_prepared(&self, key: &PullKey, prepared: &Prepared) -> Result<()> {
        self.put(
            "REPLACE INTO prepared (pull, json) VALUES (?1, ?2)",
            &rows::key(key),
            &rows::encode(prepared)?,
        )
    }

    pub fn check(&self, key: &str) -> Result<Option<String>> {
        let sql = "SELECT value FROM checks WHERE key = ?1";
        self.call(|db| Ok(db.query_row(sql, [key], |row| row.get(0)).optional()?))
    }

    pub fn put_check(&self, key: &str, value: &str) -> Result<()> {
        self.call(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            transaction.execute("REPLACE INTO checks (key, value) VALUES (?1, ?2)", [key, value])?;
            transaction.execute(
                "DELETE FROM checks WHERE id NOT IN (SELECT id FROM checks ORDER BY id DESC LIMIT ?1)",
                [KEPT_CHECKS],
            )?;
            Ok(transaction.commit()?)
        })
    }

    pub fn synced_at(&self, host_name: &str) -> Result<Option<Timestamp>> {
        self.call(|db| {
            rows::cached(db, "SELECT json FROM synced WHERE host = ?1", [host_name.to_lowercase()])
        })
    }

    pub fn set_synced_at(&self, host_name: &str, at: Timestamp) -> Result<()> {
        self.put(
            "REPLACE INTO synced (host, json) VALUES (?1, ?2)",
            &host_name.to_lowercase(),
            &rows::encode(&at)?,
        )
    }

    pub fn sync_records(&self, host_name: &str) -> Result<SyncRecords> {
        let sql = "SELECT json FROM sightings WHERE host = ?1";
        Ok(self.call(|db| rows::cached(db, sql, [host_name.to_lowercase()]))?.unwrap_or_default())
    }

    pub fn put_sync_records(&self, host_name: &str, sync_records: &SyncRecords) -> Result<()> {
        let sql = "REPLACE INTO sightings (host, json) VALUES (?1, ?2)";
        self.put(sql, &host_name.to_lowercase(), &rows::encode(sync_records)?)
    }

    /// A number that changes when another process writes.
    pub fn outside_version(&self) -> Result<i64> {
        self.call(|db| Ok(db.pragma_query_value(None, "data_version", |row| row.get(0))?))
    }

    pub fn work(&self, key: &PullKey) -> Result<PullWork> {
        self.call(|db| rows::work(db, &rows::key(key)))
    }

    /// Reads, changes and writes in one transaction, so `change` must not use the database itself.
    pub fn update_work<R>(&self, key: &PullKey, change: impl FnOnce(&mut PullWork) -> R) -> Result<R> {
        let key = rows::key(key);
        let mut change = Some(change);
        // If the write meets damage, the retry stores what `change` made the first time.
        let mut changed = None;
        self.call(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let before = rows::work(&transaction, &key)?;
            if let Some(change) = change.take() {
                let mut work = before.clone();
                changed = Some((change(&mut work), work));
            }
            if let Some((_, work)) = changed.as_ref().filter(|(_, work)| *work != before) {
                rows::put_work(&transaction, &key, work)?;
            }
            transaction.commit()?;
            let (result, _) = changed.take().ok_or_else(|| Fault::Damaged("a change was lost".to_owned()))?;
            Ok(result)
        })
    }

    /// Stores a new run and gives it its id.
    pub fn add_run(&self, run: &mut Run) -> Result<()> {
        run.id = self.call(|db| rows::put_run(db, None, run))?;
        Ok(())
    }

    pub fn put_run(&self, run: &Run) -> Result<()> {
        self.call(|db| rows::put_run(db, Some(run.id), run).map(drop))
    }

    pub fn run(&self, id: u32) -> Result<Option<Run>> {
        self.call(|db| rows::runs(db, "id = ?1", [id])?.pop().transpose())
    }

    pub fn unfinished_run(&self, key: &PullKey) -> Result<Option<Run>> {
        let filter = "pull = ?1 AND is_finished = 0 ORDER BY id DESC LIMIT 1";
        self.call(|db| rows::runs(db, filter, [rows::key(key)])?.pop().transpose())
    }

    /// The newest runs that hold `search` as literal text, in any letter case.
    pub fn runs(&self, search: &str, limit: u32) -> Result<Vec<Run>> {
        let filter = "instr(search, ?1) > 0 ORDER BY id DESC LIMIT ?2";
        let mut unknown = None;
        let runs = self.call(|db| {
            let mut runs = Vec::new();
            for run in rows::runs(db, filter, params![search.trim().to_lowercase(), limit])? {
                match run {
                    Err(fault @ Fault::Unknown(_)) => unknown = Some(fault),
                    run => runs.push(run?),
                }
            }
            Ok(runs)
        })?;
        if let Some(fault) = unknown {
            locked(&self.database).tell_of(fault);
        }
        Ok(runs)
    }

    fn put(&self, sql: &str, key: &str, json: &str) -> Result<()> {
        self.call(|db| Ok(db.execute(sql, [key, json]).map(drop)?))
    }

    fn call<T>(&self, action: impl FnMut(&mut rusqlite::Connection) -> Result<T, Fault>) -> Result<T> {
        locked(&self.database).call(action)
    }
}
