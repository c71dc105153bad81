//! Syncing: the forge's pull requests into the cache. Nothing is ever deleted here.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::forge::Forge;
use crate::model::{Problem, ProblemCode, Pull, PullKey, PullState, Result, Timestamp};
use crate::store::Db;

/// Fetches all of one host's open pull requests, and calls `on_stored` as each batch lands.
/// The answer says which of them could not be read.
pub async fn host(
    forge: &dyn Forge,
    db: &Db,
    host: &str,
    on_stored: &(dyn Fn(&[Pull]) + Sync),
) -> Result<Vec<Problem>> {
    let found = Mutex::new((BTreeSet::new(), Ok(())));
    let listing = forge
        .open_pulls(&|pulls| {
            let stored = pulls.iter().try_for_each(|pull| db.put_pull(pull).map(drop));
            let mut found = found.lock().unwrap_or_else(PoisonError::into_inner);
            found.0.extend(pulls.iter().map(|pull| pull.key.to_string().to_lowercase()));
            if stored.is_err() {
                found.1 = stored;
            }
            drop(found);
            on_stored(&pulls);
        })
        .await?;
    let (found, stored) = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    stored?;

    // A pull request that left the list was merged, closed or is hidden from us. Only asking tells which.
    let mut problems = listing.problems;
    for (key, _) in db.pull_versions()? {
        if key.host != host || found.contains(&key.to_string().to_lowercase()) || !is_followed(db, &key)? {
            continue;
        }
        match pull(forge, db, &key).await {
            Ok(pull) => on_stored(&[pull]),
            Err(problem) if matches!(problem.code, ProblemCode::NotFound | ProblemCode::Refused) => {
                if !problems.contains(&problem) {
                    problems.push(problem);
                }
            }
            Err(problem) => return Err(problem),
        }
    }
    db.set_synced_at(host, Timestamp::now())?;
    Ok(problems)
}

pub async fn pull(forge: &dyn Forge, db: &Db, key: &PullKey) -> Result<Pull> {
    let pull = forge.pull(key).await?;
    db.put_pull(&pull)?;
    Ok(pull)
}

fn is_followed(db: &Db, key: &PullKey) -> Result<bool> {
    let work = db.work(key)?;
    let is_wanted = |pull: Pull| pull.state == PullState::Open && (pull.is_mine() || work.is_added);
    Ok(!work.is_removed && db.pull(key)?.is_some_and(is_wanted))
}
