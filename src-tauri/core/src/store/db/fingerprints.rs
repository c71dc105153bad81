//! What changes whenever a pull request's rows do, read for many of them at once.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Db;
use super::rows::json_of;
use crate::model::{PullKey, Result};

const ROWS: &str = "
    SELECT json FROM work WHERE pull = ?1
    UNION ALL SELECT json FROM prepared WHERE pull = ?1
    UNION ALL SELECT json FROM runs WHERE pull = ?1 AND is_finished = 0";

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
                    json_of(row)?.hash(&mut hasher);
                }
                fingerprints.push(hasher.finish());
            }
            Ok(fingerprints)
        })
    }
}
