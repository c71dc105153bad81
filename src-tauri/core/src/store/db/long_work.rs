//! Reads a pull request's work. Every view needs it, so a long row is decoded only when it has changed.

use rusqlite::{OptionalExtension, params};

use super::fingerprints::fingerprint;
use super::{Db, rows};
use crate::log::locked;
use crate::model::{PullKey, PullWork, Result};

/// In bytes. Only the files of fixes make a row this long.
const LONG: u32 = 100_000;

/// The long row that was read last.
#[derive(Debug)]
pub struct LongWork {
    key: String,
    fingerprint: u64,
    work: PullWork,
}

impl Db {
    pub fn work(&self, key: &PullKey) -> Result<PullWork> {
        let key = key.canonical();
        let sql = "SELECT rowid FROM work WHERE pull = ?1 AND octet_length(json) > ?2";
        self.call(|db| {
            let db = db.transaction()?;
            let mut last = locked(&self.long_work);
            let own = last.take_if(|last| last.key == key);
            let long = db.prepare_cached(sql)?.query_row(params![key, LONG], |row| row.get(0)).optional()?;
            let Some(id) = long else { return rows::work(&db, &key) };
            let fingerprint = fingerprint(&db, "work", id)?;
            let work = match own.filter(|own| own.fingerprint == fingerprint) {
                Some(own) => own.work,
                None => rows::work(&db, &key)?,
            };
            *last = Some(LongWork { key: key.clone(), fingerprint, work: work.clone() });
            Ok(work)
        })
    }
}
