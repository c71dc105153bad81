//! The database: the cache of the forge, unpublished work, and runs. Rows hold JSON.

mod connection;
mod fingerprints;
mod long_work;
#[cfg(test)]
mod other_builds;
mod recovery;
mod rename;
mod resting;
mod rows;
#[cfg(test)]
mod tests;
mod unknown;

use std::path::PathBuf;
use std::sync::Mutex;

use rusqlite::{Connection, TransactionBehavior, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::connection::{Fault, OpenDatabase};
pub use self::resting::{NewRest, Rest};
use super::files;
use crate::disk;
use crate::log::locked;
use crate::model::{
    CASE_FOLDS, Checks, MergeState, Prepared, Problem, Pull, PullKey, PullWork, Result, Run, SyncRecords,
    Timestamp, digest, fold_case,
};

const KEPT_CHECKS: u32 = 500;

/// Several processes may have one file open. A call that finds it damaged rebuilds it and goes on.
/// A value that this build does not know is no damage: it is kept, and never written over.
#[derive(Debug)]
pub struct Db {
    database: Mutex<OpenDatabase>,
    long_work: Mutex<Option<long_work::LongWork>>,
}

impl Db {
    /// Closes the file and its folder to other users.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let exposed = files::private_folder(disk::folder_of(&path)).err();
        let mut database = OpenDatabase::new(path);
        database.notice = exposed;
        let db = Self { database: Mutex::new(database), long_work: Mutex::default() };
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
        self.write(|db| {
            let mut stored = Vec::new();
            for pull in pulls {
                let json = rows::encode(pull)?;
                let version = digest(&[&json], 16);
                let changed =
                    db.execute(sql, params![pull.key.canonical(), pull.key.to_string(), version, json])?;
                stored.push((version, changed > 0));
            }
            Ok(stored)
        })
    }

    /// Replaces the checks of the cached pull request, unless its head is no longer that of `pull`. If that changed
    /// it, the answer is its versions before and after.
    pub fn put_checks(&self, pull: &Pull, checks: &Checks) -> Result<Option<(String, String)>> {
        self.amend_pull(&pull.key, |cached| {
            let is_new = cached.head == pull.head && cached.checks != *checks;
            is_new.then(|| Pull { checks: checks.clone(), ..cached })
        })
    }

    /// As `put_checks`.
    pub fn put_merge_state(&self, key: &PullKey, state: &MergeState) -> Result<Option<(String, String)>> {
        self.amend_pull(key, |cached| {
            let is_new = state.is_about(&cached) && cached.merge_state.as_ref() != Some(state);
            is_new.then(|| Pull { merge_state: Some(state.clone()), ..cached })
        })
    }

    fn amend_pull(
        &self,
        key: &PullKey,
        amend: impl Fn(Pull) -> Option<Pull>,
    ) -> Result<Option<(String, String)>> {
        let key = key.canonical();
        self.write(|db| {
            let cached: Option<Pull> = rows::cached(db, "SELECT json FROM pulls WHERE pull = ?1", &key)?;
            let Some(amended) = cached.and_then(&amend) else { return Ok(None) };
            let before =
                rows::text(db, "SELECT version FROM pulls WHERE pull = ?1", [&key])?.unwrap_or_default();
            let json = rows::encode(&amended)?;
            let version = digest(&[&json], 16);
            db.execute("UPDATE pulls SET version = ?2, json = ?3 WHERE pull = ?1", [&key, &version, &json])?;
            Ok(Some((before, version)))
        })
    }

    pub fn pull(&self, key: &PullKey) -> Result<Option<Pull>> {
        self.cached("SELECT json FROM pulls WHERE pull = ?1", &key.canonical())
    }

    /// The cached pull requests whose base branch has this name, in any repository.
    pub fn pulls_onto(&self, branch: &str) -> Result<Vec<PullKey>> {
        // A search for the text is quicker than parsing each row, and a quote inside a comment is escaped.
        let field = format!("\"base_branch\":{}", serde_json::json!(branch));
        self.call(|db| {
            let mut query = db.prepare_cached("SELECT name FROM pulls WHERE instr(json, ?1) > 0")?;
            let names: Vec<String> =
                query.query_map([&field], |row| row.get(0))?.collect::<Result<_, _>>()?;
            Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
        })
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
        Ok(self.cached("SELECT json FROM prepared WHERE pull = ?1", &key.canonical())?.unwrap_or_default())
    }

    pub fn put_prepared(&self, key: &PullKey, prepared: &Prepared) -> Result<()> {
        self.put("REPLACE INTO prepared (pull, json) VALUES (?1, ?2)", &key.canonical(), prepared)
    }

    pub fn check(&self, key: &str) -> Result<Option<String>> {
        self.call(|db| rows::text(db, "SELECT value FROM checks WHERE key = ?1", [key]))
    }

    pub fn put_check(&self, key: &str, value: &str) -> Result<()> {
        let prune = "DELETE FROM checks WHERE id NOT IN (SELECT id FROM checks ORDER BY id DESC LIMIT ?1)";
        self.write(|db| {
            db.execute("REPLACE INTO checks (key, value) VALUES (?1, ?2)", [key, value])?;
            Ok(db.execute(prune, [KEPT_CHECKS]).map(drop)?)
        })
    }

    pub fn synced_at(&self, host_name: &str) -> Result<Option<Timestamp>> {
        self.cached("SELECT json FROM synced WHERE host = ?1", &host_name.to_lowercase())
    }

    pub fn set_synced_at(&self, host_name: &str, at: Timestamp) -> Result<()> {
        self.put("REPLACE INTO synced (host, json) VALUES (?1, ?2)", &host_name.to_lowercase(), &at)
    }

    pub fn sync_records(&self, host_name: &str) -> Result<SyncRecords> {
        let sql = "SELECT json FROM sightings WHERE host = ?1";
        Ok(self.cached(sql, &host_name.to_lowercase())?.unwrap_or_default())
    }

    pub fn put_sync_records(&self, host_name: &str, sync_records: &SyncRecords) -> Result<()> {
        let sql = "REPLACE INTO sightings (host, json) VALUES (?1, ?2)";
        self.put(sql, &host_name.to_lowercase(), sync_records)
    }

    /// A number that changes when another process writes.
    pub fn outside_version(&self) -> Result<i64> {
        self.call(|db| Ok(db.pragma_query_value(None, "data_version", |row| row.get(0))?))
    }

    /// Reads, changes and writes in one transaction, so `change` must not use the database itself.
    pub fn update_work<R>(&self, key: &PullKey, change: impl FnOnce(&mut PullWork) -> R) -> Result<R> {
        let key = key.canonical();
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

    /// The pull requests that have a merge waiting.
    pub fn waiting_merges(&self) -> Result<Vec<PullKey>> {
        self.call(|db| {
            let mut query =
                db.prepare_cached("SELECT pull FROM work WHERE instr(json, '\"waiting_merge\":{') > 0")?;
            let names: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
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
        self.call(|db| rows::runs(db, filter, [key.canonical()])?.pop().transpose())
    }

    /// The newest runs that hold `search` as literal text, in any letter case.
    pub fn runs(&self, search: &str, limit: u32) -> Result<Vec<Run>> {
        // The column is in lower case, and this does the rest of `fold_case`.
        let fold = |sql, (from, to): &(&str, &str)| format!("replace({sql}, '{from}', '{to}')");
        let folded = CASE_FOLDS.iter().fold("search".to_owned(), fold);
        let filter = format!("instr({folded}, ?1) > 0 ORDER BY id DESC LIMIT ?2");
        let mut unknown = None;
        let runs = self.call(|db| {
            let mut runs = Vec::new();
            for run in rows::runs(db, &filter, params![fold_case(search.trim()), limit])? {
                match run {
                    Err(fault @ Fault::Unknown(_)) => unknown = Some(fault),
                    run => runs.push(run?),
                }
            }
            Ok(runs)
        })?;
        if let Some(fault) = unknown {
            locked(&self.database).set_notice(fault);
        }
        Ok(runs)
    }

    fn cached<T: DeserializeOwned>(&self, sql: &str, key: &str) -> Result<Option<T>> {
        self.call(|db| rows::cached(db, sql, key))
    }

    fn put(&self, sql: &str, key: &str, value: &impl Serialize) -> Result<()> {
        let json = rows::encode(value)?;
        self.call(|db| Ok(db.execute(sql, [key, &json]).map(drop)?))
    }

    /// Runs `action` in one transaction, which takes the write lock from its start.
    fn write<T>(&self, mut action: impl FnMut(&Connection) -> Result<T, Fault>) -> Result<T> {
        self.call(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = action(&transaction)?;
            transaction.commit()?;
            Ok(result)
        })
    }

    fn call<T>(&self, action: impl FnMut(&mut Connection) -> Result<T, Fault>) -> Result<T> {
        locked(&self.database).call(action)
    }
}
