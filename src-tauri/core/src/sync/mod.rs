//! Syncing: the forge's pull requests into the cache. Nothing is ever deleted here.
//!
//! A sync glances at every pull request, and reads whole only those whose mark changed. Edits leave no mark,
//! so they have a check of their own. `docs/syncing.md` states the bounds that the constants here give.

mod allowance;
mod changes;
mod pass;

pub use self::allowance::Allowance;
use self::pass::Pass;
use crate::forge::Forge;
use crate::model::{Problem, Pull, PullKey, Result, Timestamp};
use crate::store::{Analyses, Db};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Checks for edits only every few minutes.
    Quick,
    /// Always checks for edits.
    Thorough,
}

/// Brings all of one host's open pull requests up to date, and calls `on_stored` as each batch of changed
/// ones lands. The answer says which of them could not be read.
pub async fn host_at(
    depth: Depth,
    forge: &dyn Forge,
    db: &Db,
    analyses: &Analyses,
    host: &str,
    on_stored: &(dyn Fn(&[Pull]) + Sync),
) -> Result<Vec<Problem>> {
    let before = db.sightings(host)?;
    let mut pass = Pass::new(forge, db, analyses, host, &before, on_stored)?;
    let ended = pass.run(depth).await;
    // What was read before a failure is not paid for again.
    if pass.seen != before {
        db.put_sightings(host, &pass.seen)?;
    }
    ended?;
    db.set_synced_at(host, Timestamp::now())?;
    Ok(pass.problems)
}

pub async fn pull(forge: &dyn Forge, db: &Db, analyses: &Analyses, key: &PullKey) -> Result<Pull> {
    let pull = forge.pull(key).await?;
    changes::note(db, analyses, &pull)?;
    db.put_pull(&pull)?;
    Ok(pull)
}
