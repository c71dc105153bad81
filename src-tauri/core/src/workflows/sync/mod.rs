//! Syncing every account, and following or dropping single pull requests.

mod checks;
pub mod looked_for;
mod merge_states;
mod pass;

use std::collections::BTreeSet;
use std::sync::Mutex;

use futures::future::join_all;

use self::pass::Pass;
use crate::log::locked;
use crate::model::{Host, Problem, Pull, PullKey, PullState, Result};
use crate::services::Services;
use crate::services::accounts::signed_out;
use crate::services::jobs::background::Trigger;
use crate::trace::OrLog;
use crate::wire::{Event, OnHost, OnPull};

/// Called with each batch of pull requests that a sync has found changed, once they are in the cache.
pub type OnStored<'a> = &'a (dyn Fn(&[Pull]) + Sync);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Checks for edits only every few minutes.
    Quick,
    /// Always checks for edits.
    Thorough,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// The person asked, so every account is tried, whatever stopped it before.
    Asked(Depth),
    /// Only the accounts whose limits allow it are asked, and a poll that finds nothing sends `Event::Synced` alone.
    Poll,
}

/// Fetches the person's open pull requests. The answer says what could not be read, and is an error only if no
/// account could be read at all.
pub async fn sync(services: &Services, occasion: Occasion, on_stored: OnStored<'_>) -> Result<Vec<Problem>> {
    let Services { accounts, jobs, .. } = services;
    let _one_at_a_time = accounts.lock_syncing().await;
    let (is_asked, problems_before) = (occasion != Occasion::Poll, accounts.sync_problems());
    let listed = accounts.hosts();
    let hosts = Vec::from_iter(listed.iter().flatten().filter(|host| is_asked || accounts.is_due(host)));
    if is_asked {
        accounts.wake_keyring();
    }
    if is_asked || hosts.iter().any(|host| !accounts.has_been_tried(host)) {
        accounts.set_syncing(true);
        jobs.changed();
    }
    // Side by side, so that a host that does not answer holds up no other.
    let results = join_all(hosts.iter().map(async |host| {
        let pass = |depth| sync_host(services, depth, host, on_stored);
        let synced = match occasion {
            Occasion::Asked(depth) => pass(depth).await,
            Occasion::Poll => accounts.within_allowance(host, pass(Depth::Quick)).await,
        };
        accounts.set_problems(host, synced.clone().unwrap_or_else(|problem| vec![problem]));
        synced
    }))
    .await;

    let (was_shown, has_moved) = (accounts.set_syncing(false), services.boards.has_outside_changes());
    if was_shown || has_moved || accounts.sync_problems() != problems_before {
        jobs.changed();
        jobs.emit(Trigger::Synced);
    } else if !hosts.is_empty() {
        jobs.tell(Event::Synced);
        jobs.emit(Trigger::Polled);
        if jobs.has_unfinished_analysis() {
            jobs.emit(Trigger::FeedbackChanged);
        }
    }

    listed?;
    let (read, failed): (Vec<_>, Vec<_>) = results.into_iter().partition(Result::is_ok);
    let mut failures = failed.into_iter().filter_map(Result::err);
    if read.is_empty() && is_asked {
        let nobody = signed_out(&Host::parse(&accounts.default_host()?)?.name);
        return Err(failures.next().unwrap_or(nobody));
    }
    Ok(failures.chain(read.into_iter().flatten().flatten()).collect())
}

/// Its failures are in the sync state, where every screen shows them.
pub async fn sync_now(services: &Services) -> Result<()> {
    sync(services, Occasion::Asked(Depth::Thorough), &|_| {}).await.or_log();
    Ok(())
}

/// Follows a pull request that the person named, even one that is merged or closed.
pub async fn add_pull(services: &Services, key: &PullKey) -> Result<PullKey> {
    let pull = sync_pull(services, key).await?;
    if pull.state != PullState::Open {
        services.home.db.update_work(&pull.key, |work| work.is_added = true)?;
        services.jobs.pull_changed(&pull.key);
    }
    services.jobs.emit(Trigger::FeedbackChanged);
    Ok(pull.key)
}

pub async fn recheck_account(services: &Services, request: OnHost) -> Result<()> {
    services.accounts.wake_keyring();
    if let Err(problem) = services.accounts.ask_viewer(&request.host).await {
        services.accounts.set_problems(&request.host, vec![problem]);
        services.jobs.changed();
        return Ok(());
    }
    sync_now(services).await
}

/// Fetches one pull request, and follows it from now on even if it is someone else's.
pub async fn sync_pull(services: &Services, key: &PullKey) -> Result<Pull> {
    let pull = services.boards.across_renames(key, async || services.boards.refresh(key).await).await?;
    // Why they could not be read is cached with them.
    let pull = services.boards.refresh_checks(&pull.key).await.or_log().unwrap_or(pull);
    let pull = services.boards.refresh_merge_state(pull.clone()).await.or_log().unwrap_or(pull);
    let work = services.home.db.work(&pull.key)?;
    if work.is_removed || !(work.is_added || pull.is_my_task()) {
        services.home.db.update_work(&pull.key, |work| {
            work.is_added = !pull.is_my_task();
            work.is_removed = false;
        })?;
    }
    services.boards.sync_conflicts(&pull.key).await.or_log();
    services.boards.sync_proposals(&pull.key).await.or_log();
    services.jobs.pull_changed(&pull.key);
    Ok(pull)
}

pub async fn remove_pull(services: &Services, request: OnPull) -> Result<()> {
    services.home.db.update_work(&request.pull, |work| {
        work.is_added = false;
        work.is_removed = true;
    })?;
    services.jobs.pull_changed(&request.pull);
    Ok(())
}

async fn sync_host(
    services: &Services,
    depth: Depth,
    host: &str,
    on_stored: OnStored<'_>,
) -> Result<Vec<Problem>> {
    let stored = Mutex::new(BTreeSet::new());
    let on_stored = |pulls: &[Pull]| {
        locked(&stored).extend(pulls.iter().map(|pull| pull.key.clone()));
        // Notifications wait for the end of a sync, so that its batches make one.
        services.accounts.set_syncing(true);
        on_stored(pulls);
        pulls.iter().for_each(|pull| services.jobs.pull_changed(&pull.key));
    };
    let forge = services.accounts.forge(host).await?;
    // A move that cannot be finished is reported below, and holds up no other repository.
    services.boards.move_renames().or_log();
    let mut synced = Pass::over(host, depth, &*forge, services, &on_stored).await?;
    let mut keys = std::mem::take(&mut *locked(&stored));
    keys.extend(
        synced.seen.pulls.values().filter(|it| it.is_open && it.is_conflicting).map(|it| it.key.clone()),
    );
    for key in &keys {
        services.boards.sync_built_on(key).await.or_log();
        // The board says that it conflicts all the same, and the next sync looks for the files again.
        services.boards.sync_conflicts(key).await.or_log();
        services.boards.sync_proposals(key).await.or_log();
    }
    let strays = services.boards.strays(host)?;
    if synced.possibly_renamed.is_empty() && strays.is_empty() {
        return Ok(synced.problems);
    }
    services.boards.note_renames(&*forge, host, &synced.possibly_renamed, None).await?;
    for key in &strays {
        // Only the forge's redirect matters here, and that is noted whatever the answer.
        services.boards.check_name(&*forge, key, &forge.pull(key).await).await.or_log();
    }
    match services.boards.finish_renames().await {
        Ok(()) if synced.possibly_renamed.is_empty() => {}
        Ok(()) => synced = Pass::over(host, depth, &*forge, services, &on_stored).await?,
        Err(problem) => synced.problems.push(problem),
    }
    Ok(synced.problems)
}
