//! Polling: which accounts are asked, and how a poll that finds nothing stays quiet.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use jiff::civil::Date;

use super::wire::Event;
use super::{App, locked, today};
use crate::model::{Problem, ProblemCode, Pull, Result, Timestamp};
use crate::sync::{Allowance, Depth};

#[derive(Default)]
pub(super) struct Memory {
    accounts: Mutex<BTreeMap<String, Account>>,
    surroundings: Mutex<Option<Surroundings>>,
}

#[derive(Default)]
struct Account {
    /// Those of its last sync.
    problems: Vec<Problem>,
    allowance: Allowance,
}

impl Account {
    fn is_due(&self, now: Timestamp) -> bool {
        // GitHub blocks an account that keeps sending a bad token, so only the person tries again.
        let stops =
            |it: &Problem| it.code == ProblemCode::SignedOut || it.retry_at.is_some_and(|at| at > now);
        !self.problems.iter().any(stops) && self.allowance.allows(now)
    }
}

/// What changes the views with no call to this process: a command's writes, and the day that ends a deferral.
#[derive(PartialEq)]
struct Surroundings {
    database: Option<i64>,
    settings: Option<SystemTime>,
    day: Date,
}

impl App {
    /// Syncs the accounts that are due, and returns the time until the next poll. One that comes sooner than
    /// an account's limits allow leaves that account out. With nothing new it sends `Event::Synced` alone.
    pub async fn poll_once(&self) -> Duration {
        let _one_at_a_time = self.syncing.lock().await;
        let hosts: Vec<_> = self.accounts().unwrap_or_default().into_iter().map(|it| it.host).collect();
        let now = Timestamp::now();
        let is_due =
            |host: &&String| locked(&self.polling.accounts).get(*host).is_none_or(|it| it.is_due(now));
        let due: Vec<&String> = hosts.iter().filter(is_due).collect();
        let is_first = due.iter().any(|host| !locked(&self.polling.accounts).contains_key(*host));
        if is_first {
            locked(&self.sync).is_running = true;
            self.changed();
        }

        let has_stored = AtomicBool::new(false);
        let on_stored = |_: &[Pull]| {
            // Notifications wait for the end of a sync, so that its batches make one.
            locked(&self.sync).is_running = true;
            has_stored.store(true, Ordering::Relaxed);
        };
        futures::future::join_all(due.iter().map(|host| self.poll_account(host, &on_stored))).await;

        let problems = self.sync_problems(&hosts);
        let has_other_problems =
            std::mem::replace(&mut locked(&self.sync).problems, problems.clone()) != problems;
        let was_running = is_first || has_stored.load(Ordering::Relaxed);
        if was_running {
            locked(&self.sync).is_running = false;
        }
        let has_moved = self.have_surroundings_changed();
        if was_running || has_moved || has_other_problems {
            self.after_sync();
        } else if !due.is_empty() {
            (self.listener)(Event::Synced);
            // The rules could not get at some code last time.
            if locked(&self.live).values().any(|live| live.analysed.is_none()) {
                self.analyse_in_background();
            }
        }
        Duration::from_secs(self.config.settings(None).unwrap_or_default().poll_seconds.max(10).into())
    }

    pub(super) fn note_sync(&self, host: &str, synced: &Result<Vec<Problem>>) {
        let problems = synced.clone().unwrap_or_else(|problem| vec![problem]);
        self.note_account(host, &problems);
        locked(&self.polling.accounts).entry(host.to_owned()).or_default().problems = problems;
    }

    async fn poll_account(&self, host: &str, on_stored: &(dyn Fn(&[Pull]) + Sync)) {
        let synced = async {
            let forge = self.login(host).await?.forge;
            let before = forge.budget().await.spent;
            let synced = self.sync_host(Depth::Quick, host, on_stored).await;
            let (budget, now) = (forge.budget().await, Timestamp::now());
            let points = budget.spent.saturating_sub(before);
            locked(&self.polling.accounts).entry(host.to_owned()).or_default().allowance.spend(points, now);
            let mut problems = synced?;
            problems.extend(budget.low_until.filter(|until| *until > now).map(|until| resting(host, until)));
            Ok::<_, Problem>(problems)
        };
        self.note_sync(host, &synced.await);
    }

    fn sync_problems(&self, hosts: &[String]) -> Vec<Problem> {
        let accounts = locked(&self.polling.accounts);
        hosts.iter().filter_map(|host| accounts.get(host)).flat_map(|it| it.problems.clone()).collect()
    }

    fn have_surroundings_changed(&self) -> bool {
        let settings = self.paths.config.join("config.toml").metadata().and_then(|file| file.modified());
        let now =
            Surroundings { database: self.db.outside_version().ok(), settings: settings.ok(), day: today() };
        let mut known = locked(&self.polling.surroundings);
        let has_changed = known.as_ref() != Some(&now);
        *known = Some(now);
        has_changed
    }
}

fn resting(host: &str, until: Timestamp) -> Problem {
    let cause = format!("Little is left of your rate limit on {host}, so polling rests to leave it to you.");
    let next_step = "Syncing by hand and publishing still work.";
    Problem { retry_at: Some(until), ..Problem::new(ProblemCode::RateLimited, cause, next_step) }
}

#[cfg(test)]
mod tests;
