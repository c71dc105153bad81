//! The closed pull requests that held nothing to show when they were last looked at. Losing a row only costs time.

use std::collections::HashMap;

use rusqlite::params;

use super::{Db, rows};
use crate::model::{PullKey, PullWork, Result};

/// What a pull request was like when it was put to rest. A write to its work ends the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rest {
    /// Its version in the cache.
    pub version: String,
    /// In seconds since 1970.
    pub closed_at: i64,
    /// `Analyses::folder_fingerprints`.
    pub folders: u64,
    /// `Analyses::fingerprint`.
    pub files: u64,
}

pub struct NewRest {
    pub key: PullKey,
    pub rest: Rest,
    /// The work in which nothing was found.
    pub work: PullWork,
    /// The points that were declined on it, as JSON.
    pub declined: String,
}

impl Db {
    /// By the pull request's key in lower case.
    pub fn rests(&self) -> Result<HashMap<String, Rest>> {
        let sql = "SELECT pull, version, closed_at, folders, files FROM resting
                   WHERE pull NOT IN (SELECT pull FROM runs WHERE is_finished = 0)";
        self.call(|db| {
            let mut query = db.prepare_cached(sql)?;
            let rests = query.query_map([], |row| {
                let (folders, files) = (row.get::<_, i64>(3)? as u64, row.get::<_, i64>(4)? as u64);
                Ok((row.get(0)?, Rest { version: row.get(1)?, closed_at: row.get(2)?, folders, files }))
            })?;
            Ok(rests.collect::<Result<_, _>>()?)
        })
    }

    /// Leaves out a pull request whose work has changed since it was read.
    pub fn put_rests(&self, rests: &[NewRest]) -> Result<()> {
        let sql = "REPLACE INTO resting (pull, version, closed_at, folders, files, declined)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
        self.write(|db| {
            for NewRest { key, rest, work, declined } in rests {
                let (key, folders, files) = (key.canonical(), rest.folders as i64, rest.files as i64);
                if rows::work(db, &key)? == *work {
                    db.execute(sql, params![key, rest.version, rest.closed_at, folders, files, declined])?;
                }
            }
            Ok(())
        })
    }

    pub fn end_rest(&self, key: &PullKey) -> Result<()> {
        self.call(|db| rows::end_rest(db, &key.canonical()))
    }

    /// `NewRest::declined` of the repository's pull requests, by their keys in lower case.
    pub fn declined_at_rest(&self, repo: &str) -> Result<HashMap<String, String>> {
        self.call(|db| {
            let mut query =
                db.prepare_cached("SELECT pull, declined FROM resting WHERE instr(pull, ?1) > 0")?;
            let name = format!("/{}#", repo.to_lowercase());
            let found = query.query_map([name], |row| Ok((row.get(0)?, row.get(1)?)))?;
            Ok(found.collect::<Result<_, _>>()?)
        })
    }
}
