//! What changes whenever a pull request's rows do, read for all of them at once.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Db;
use crate::model::Result;

const ROWS: &str = "
    SELECT pull, json FROM work
    UNION ALL SELECT pull, json FROM prepared
    UNION ALL SELECT pull, json FROM runs WHERE is_finished = 0";

impl Db {
    /// Covers the work, the prepared round and any unfinished run, by the pull request's key in lower case.
    pub fn work_fingerprints(&self) -> Result<HashMap<String, u64>> {
        self.call(|db| {
            let mut fingerprints: HashMap<String, u64> = HashMap::new();
            let mut query = db.prepare_cached(ROWS)?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                let mut hasher = DefaultHasher::new();
                row.get::<_, String>(1)?.hash(&mut hasher);
                let sum = fingerprints.entry(row.get(0)?).or_default();
                *sum = sum.wrapping_add(hasher.finish());
            }
            Ok(fingerprints)
        })
    }
}
