//! Tells whether a pull request's rows have changed, without loading them. A row with fixes can have megabytes.

use std::hash::{DefaultHasher, Hasher};

use rusqlite::{Connection, MAIN_DB, OptionalExtension};

use super::connection::Fault;
use super::{Db, rows};
use crate::log::locked;
use crate::model::{PullKey, PullWork, Result};

const ROWS: &str = "
    SELECT 'work', rowid FROM work WHERE pull = ?1
    UNION ALL SELECT 'prepared', rowid FROM prepared WHERE pull = ?1
    UNION ALL SELECT 'runs', rowid FROM runs WHERE pull = ?1 AND is_finished = 0";
const LONG_WORK: &str = "SELECT rowid FROM work WHERE pull = ?1 AND octet_length(json) > 100000";

/// The long row of work that was read last, under its fingerprint.
pub type LongWork = Option<(u64, PullWork)>;

impl Db {
    /// One for each key. It covers the work, the prepared round and any unfinished run.
    pub fn work_fingerprints(&self, keys: &[&PullKey]) -> Result<Vec<u64>> {
        self.call(|db| {
            // Outside a transaction, each query would lock the file anew.
            let transaction = db.transaction()?;
            let mut query = transaction.prepare_cached(ROWS)?;
            let mut fingerprints = Vec::new();
            for key in keys {
                let (mut rows, mut hasher) = (query.query([key.canonical()])?, DefaultHasher::new());
                while let Some(row) = rows.next()? {
                    hasher.write_u64(fingerprint(&transaction, &row.get::<_, String>(0)?, row.get(1)?)?);
                }
                fingerprints.push(hasher.finish());
            }
            Ok(fingerprints)
        })
    }

    /// Each view of the window asks for it, so a long row is decoded only when it has changed.
    pub fn work(&self, key: &PullKey) -> Result<PullWork> {
        let key = key.canonical();
        self.call(|db| {
            let db = db.transaction()?;
            let long = db.prepare_cached(LONG_WORK)?.query_row([&key], |row| row.get(0)).optional()?;
            let Some(id) = long else { return rows::work(&db, &key) };
            let (now, mut kept) = (fingerprint(&db, "work", id)?, locked(&self.long_work));
            let work = match kept.take().filter(|(then, _)| *then == now) {
                Some((_, work)) => work,
                None => rows::work(&db, &key)?,
            };
            *kept = Some((now, work.clone()));
            Ok(work)
        })
    }
}

fn fingerprint(db: &Connection, table: &str, id: i64) -> Result<u64, Fault> {
    let json = db.blob_open(MAIN_DB, table, "json", id, true)?;
    let (mut hasher, mut buffer) = (DefaultHasher::new(), [0; 8192]);
    for start in (0..json.len()).step_by(buffer.len()) {
        let length = json.read_at(&mut buffer, start)?;
        hasher.write(&buffer[..length]);
    }
    Ok(hasher.finish())
}
