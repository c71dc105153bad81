//! Syncing: the forge's pull requests into the cache. Nothing is ever deleted here.
//!
//! A sync reads the header of every pull request, and reads whole only those whose change token differs. Edits leave it as it is,
//! so they have a check of their own. `docs/syncing.md` states the bounds that the constants here give.

use super::pass::Pass;
use crate::forge::{Forge, PullHeader};
use crate::home::Home;
use crate::model::{Problem, Pull, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Checks for edits only every few minutes.
    Quick,
    /// Always checks for edits.
    Thorough,
}

pub struct Synced {
    /// Why some pull requests could not be read.
    pub problems: Vec<Problem>,
    /// These disagree with the cache about a repository's name, so nothing under their names was stored.
    pub doubted: Vec<PullHeader>,
}

/// Brings all of one host's open pull requests up to date, and calls `on_stored` as each batch of changed
/// ones lands.
pub async fn host_at(
    depth: Depth,
    forge: &dyn Forge,
    home: &Home,
    host: &str,
    on_stored: &(dyn Fn(&[Pull]) + Sync),
) -> Result<Synced> {
    let db = &home.db;
    let before = db.sync_records(host)?;
    let mut pass = Pass::new(forge, home, host, &before, on_stored)?;
    let ended = pass.run(depth).await;
    pass.seen.has_repo_ids |= ended.is_ok() && pass.doubted.is_empty();
    // What was read before a failure is not paid for again.
    if pass.seen != before {
        db.put_sync_records(host, &pass.seen)?;
    }
    ended?;
    db.set_synced_at(host, home.now())?;
    Ok(Synced { problems: pass.problems, doubted: pass.doubted })
}
