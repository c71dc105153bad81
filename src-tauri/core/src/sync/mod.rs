//! Syncing: the forge's pull requests into the cache. Nothing is ever deleted here.
//!
//! A sync glances at every pull request, and reads whole only those whose mark changed. Edits leave no mark,
//! so they have a check of their own. `docs/syncing.md` states the bounds that the constants here give.

mod allowance;
mod changes;
mod pass;
pub mod renames;

pub use self::allowance::Allowance;
use self::pass::Pass;
use crate::forge::{Forge, Glance};
use crate::model::{Problem, Pull, Result, Timestamp};
use crate::store::{Analyses, Db, Renames};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Checks for edits only every few minutes.
    Quick,
    /// Always checks for edits.
    Thorough,
}

/// Where what is read goes.
#[derive(Clone, Copy)]
pub struct Stores<'a> {
    pub db: &'a Db,
    pub analyses: &'a Analyses,
    pub renames: &'a Renames,
}

pub struct Synced {
    /// Why some pull requests could not be read.
    pub problems: Vec<Problem>,
    /// These disagree with the cache about a repository's name, so nothing under their names was stored.
    pub doubted: Vec<Glance>,
}

/// Brings all of one host's open pull requests up to date, and calls `on_stored` as each batch of changed
/// ones lands.
pub async fn host_at(
    depth: Depth,
    forge: &dyn Forge,
    stores: Stores<'_>,
    host: &str,
    on_stored: &(dyn Fn(&[Pull]) + Sync),
) -> Result<Synced> {
    let db = stores.db;
    let before = db.sightings(host)?;
    let mut pass = Pass::new(forge, stores, host, &before, on_stored)?;
    let ended = pass.run(depth).await;
    pass.seen.has_repo_ids |= ended.is_ok() && pass.doubted.is_empty();
    // What was read before a failure is not paid for again.
    if pass.seen != before {
        db.put_sightings(host, &pass.seen)?;
    }
    ended?;
    db.set_synced_at(host, Timestamp::now())?;
    Ok(Synced { problems: pass.problems, doubted: pass.doubted })
}

/// Stores a pull request that was read by itself.
pub fn keep(stores: Stores<'_>, pull: &Pull) -> Result<()> {
    changes::note(stores, pull)?;
    stores.db.put_pull(pull).map(drop)
}
