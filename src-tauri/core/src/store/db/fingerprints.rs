//! Tells whether a pull request's rows have changed, without loading them. A row with fixes can have megabytes.

use std::hash::{DefaultHasher, Hasher};

use rusqlite::{Connection, ErrorCode, MAIN_DB};

use super::Db;
use super::connection::Fault;
use crate::model::{PullKey, Result};

const ROWS: &str = "
    SELECT 'work', rowid FROM work WHERE pull = ?1
    UNION ALL SELECT 'prepared', rowid FROM prepared WHERE pull = ?1
    UNION ALL SELECT 'runs', rowid FROM runs WHERE pull = ?1 AND is_finished = 0";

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
}

/// Of the row's JSON. `id` must have been read in the same transaction.
pub fn fingerprint(db: &Connection, table: &str, id: i64) -> Result<u64, Fault> {
    let json =
        db.blob_open(MAIN_DB, table, "json", id, true).map_err(|error| match error.sqlite_error_code() {
            // SQLite has no code of its own for a row that only its index has, or that holds no text.
            Some(ErrorCode::Unknown) => Fault::Damaged(error.to_string()),
            _ => error.into(),
        })?;
    let (mut hasher, mut buffer) = (DefaultHasher::new(), [0; 8192]);
    for start in (0..json.len()).step_by(buffer.len()) {
        let length = json.read_at(&mut buffer, start)?;
        hasher.write(&buffer[..length]);
    }
    Ok(hasher.finish())
}
