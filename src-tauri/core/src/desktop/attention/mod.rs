//! What needs the person while they look elsewhere: the tray and notifications.
//!
//! `facts` reads the inbox, `tray` and `news` decide from those facts alone, and the shell only draws.

pub mod facts;
mod merges;
mod news;
#[cfg(test)]
mod tests;
mod tray;
mod words;

pub use news::Notification;
pub use tray::{Action, Entry, Icon, Tray};

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::log::locked;
use crate::model::{Problem, PullState, Result};
use crate::services::Services;
use crate::store::Announced;
use crate::trace::OrLog;

/// The file in the data folder that holds what was announced.
pub(super) const ANNOUNCED: &str = "announced.json";

/// What has been announced of one app's inbox.
pub struct Attention {
    services: Arc<Services>,
    announced: Mutex<Option<Announced>>,
    /// Why a pull request's last run left something unsent.
    failures: Mutex<BTreeMap<String, String>>,
    /// The agents' questions that were announced or seen.
    asked: Mutex<BTreeSet<u32>>,
}

/// What the shell is to do.
#[derive(Debug)]
pub enum ShellCommand {
    Draw(Tray),
    Notify(Notification),
    StartAtLogin(AtLogin),
}

/// What becomes of the system's entry that starts Redress at login.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtLogin {
    On,
    Off,
    /// It stays on or off, as the system has it, and follows the program if that has moved.
    AsItIs,
}

/// The time of day, and whether the window has the focus.
pub struct WindowStatus {
    pub time: jiff::civil::Time,
    pub is_looking: bool,
}

/// What the tray shows now, and the notifications that are due.
pub struct AttentionUpdate {
    pub tray: Tray,
    pub due: Vec<Notification>,
    /// Only quiet hours hold notifications back, and no change will tell of their end.
    pub is_quiet: bool,
}

impl Attention {
    pub fn new(services: Arc<Services>) -> Self {
        let (announced, failures, asked) = Default::default();
        Self { services, announced, failures, asked }
    }

    /// `worked` names the pull requests on whose round a step has run. Those whose steps have ended are removed from it.
    pub async fn update(
        &self,
        status: &WindowStatus,
        worked: &Mutex<BTreeSet<String>>,
    ) -> Result<AttentionUpdate> {
        let is_quiet = self.services.home.config.settings(None)?.is_quiet_at(status.time);
        // Work that begins during this look is left for the next.
        let mut ended = locked(worked).clone();
        let facts = self.facts(&ended).await?;
        let names = self.services.home.renames().read()?;
        for pull in &facts.pulls {
            for old in names.keys_before(&pull.key) {
                self.with_announced(|announced| announced.follow(&old.canonical(), &pull.key.canonical()));
            }
        }
        let is_paused = self.with_announced(|announced| announced.is_paused);
        let is_held = is_quiet || is_paused;

        let (mut due, is_sample) = (Vec::new(), self.services.accounts.is_sample());
        // One notification covers all that a sync brings, so none is sent before the sync ends.
        if !facts.is_syncing && !is_sample {
            let (notification, is_changed) = self.with_announced(|it| news::feedback(&facts, it, is_held));
            if is_changed {
                self.keep_announced();
            }
            due.extend(notification);
            if !is_held {
                due.extend(self.merge_news(&facts).into_iter().filter(|_| !status.is_looking));
            }
        }
        let working = facts.pulls.iter().filter(|pull| pull.round == Some(facts::Round::Working));
        let working: BTreeSet<String> = working.map(|pull| pull.key.canonical()).collect();
        ended.retain(|name| !working.contains(name));
        let is_told = status.is_looking || !is_held;
        let (told, is_changed) = self.with_announced(|announced| {
            let before = announced.held_rounds.clone();
            let (told, held): (BTreeSet<String>, BTreeSet<String>) =
                before.union(&ended).cloned().partition(|name| is_told && !working.contains(name));
            announced.held_rounds = held;
            (told, announced.held_rounds != before)
        });
        if is_changed {
            self.keep_announced();
        }
        locked(worked).retain(|name| !ended.contains(name));
        if is_told {
            let rounds = news::rounds(&facts, &told, &mut locked(&self.asked));
            due.extend(rounds.into_iter().filter(|_| !status.is_looking && !is_sample));
        }
        Ok(AttentionUpdate { tray: tray::of(&facts, is_paused), due, is_quiet })
    }

    fn merge_news(&self, facts: &facts::Facts) -> Vec<Notification> {
        let (mut due, departed, is_changed) = self.with_announced(|announced| {
            let before = announced.standings.clone();
            (
                merges::changes(facts, announced),
                merges::departed(facts, announced),
                announced.standings != before,
            )
        });
        if is_changed {
            self.keep_announced();
        }
        let pulls =
            departed.iter().filter_map(|name| self.services.home.db.pull(&name.parse().ok()?).or_log()?);
        let merged = pulls.filter(|pull| pull.state == PullState::Merged);
        due.extend(merged.map(|pull| merges::notification(&pull.label(), "merged", &pull.title)));
        due
    }

    pub fn pause_notifications(&self, is_paused: bool) {
        self.with_announced(|announced| announced.is_paused = is_paused);
        self.keep_announced();
    }

    /// What the tray shows when the settings or the database cannot be read.
    pub fn broken_tray(&self, problem: &Problem) -> Tray {
        tray::broken(problem, self.with_announced(|announced| announced.is_paused))
    }

    /// Whether a restart would forget why a run failed.
    pub fn remembers_failure(&self) -> bool {
        !locked(&self.failures).is_empty()
    }

    fn with_announced<R>(&self, change: impl FnOnce(&mut Announced) -> R) -> R {
        change(locked(&self.announced).get_or_insert_with(|| Announced::read(&self.announced_path())))
    }

    fn keep_announced(&self) {
        if let Err(problem) = self.with_announced(|announced| announced.write(&self.announced_path())) {
            self.services.jobs.add_notice(problem);
        }
    }

    fn announced_path(&self) -> PathBuf {
        self.services.home.paths.data.join(ANNOUNCED)
    }
}

impl Tray {
    /// What the tray shows when Redress could not open its files at all.
    pub fn unopened(problem: &Problem) -> Self {
        let mut tray = tray::broken(problem, false);
        for section in &mut tray.sections {
            section.retain(|entry| !matches!(entry.action, Some(Action::SyncNow | Action::Pause(_))));
        }
        tray
    }
}
