//! The session's side of the desktop: keeping the tray current, following clicks, and ending.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use super::workspace::Workspace;
use crate::desktop::attention::{ShellCommand, WindowStatus};
use crate::desktop::polling::Alarm;
use crate::desktop::{Session, Shared, login};
use crate::log::locked;
use crate::model::{LogEvent, Problem, ProblemCode, Result, digest};
use crate::platform;
use crate::process::Environment;
use crate::services::Services;
use crate::services::jobs::background::Trigger;
use crate::store::Paths;
use crate::trace::OrLog;
use crate::wire::{Destination, Event, TakeDestination, TokenSource};

/// The tray waits this long after a change, so that a burst of changes redraws it once.
const SETTLE: Duration = Duration::from_millis(500);
/// How long publishing may go on once the system has asked Redress to end.
const GRACE: Duration = Duration::from_secs(20);
/// Publishing that logs nothing for this long no longer holds up quitting.
const STALL: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct Desktop {
    pub alarm: Alarm,
    stale: Notify,
    is_quiet: AtomicBool,
    is_focused: AtomicBool,
    worked: Mutex<BTreeSet<String>>,
    /// When each pull request's log last grew.
    logged: Mutex<BTreeMap<String, Instant>>,
    destination: Mutex<Option<Destination>>,
}

impl Desktop {
    pub fn on_event(&self, event: &Event) {
        match event {
            Event::Log { pull, event } => {
                let name = pull.canonical();
                if matches!(event, LogEvent::Step { .. }) {
                    locked(&self.worked).insert(name.clone());
                }
                locked(&self.logged).insert(name, Instant::now());
            }
            Event::AnalysisLog { .. } => {}
            Event::Changed { .. } | Event::Synced => self.stale.notify_one(),
        }
    }

    pub fn tick(&self) {
        if self.is_quiet.load(Ordering::Relaxed) {
            self.stale.notify_one();
        }
    }
}

impl Session {
    /// The same for two launches only if they would use the same files.
    pub fn instance_name() -> String {
        let data = Paths::of_user().or_log().map(|it| platform::real_path(&it.data).unwrap_or(it.data));
        digest(&[&data.unwrap_or_default().display().to_string()], 16)
    }

    /// The very first start waits to learn from the shell where the command line keeps its files. It gives the
    /// environment if it had to ask for it.
    pub fn find_first_folders(environment: impl FnOnce() -> Environment) -> Option<Environment> {
        let paths = Paths::of_user().or_log().filter(Paths::is_new)?;
        let environment = environment();
        paths.join_shell_folders(&environment).or_log();
        Some(environment)
    }

    /// Tells the shell what to draw and announce, now and after each change. A failure becomes a notice.
    pub fn run_tray_loop(&self, send_to_shell: impl Fn(ShellCommand) -> Result<()> + Send + 'static) {
        let session = self.clone();
        let (mut drawn, mut starts_at_login) = (None, None);
        std::thread::spawn(move || {
            let Shared { own, desktop, runtime, .. } = &*session.0;
            let order = |order: ShellCommand| {
                send_to_shell(order).unwrap_or_else(|problem| own.services.jobs.add_notice(problem))
            };
            own.services.jobs.supervise(runtime, || {
                loop {
                    std::thread::sleep(SETTLE);
                    // A change that came meanwhile is part of this look.
                    futures::FutureExt::now_or_never(desktop.stale.notified());
                    if let Ok(settings) = own.services.home.config.settings(None)
                        && starts_at_login.replace(settings.start_at_login) != Some(settings.start_at_login)
                    {
                        let tell = |entry| send_to_shell(ShellCommand::StartAtLogin(entry));
                        login::follow_setting(&own.services.home.paths.data, settings.start_at_login, tell)
                            .unwrap_or_else(|problem| own.services.jobs.add_notice(problem));
                    }
                    let status = WindowStatus {
                        time: jiff::ZonedDateTime::now().time(),
                        is_looking: desktop.is_focused.load(Ordering::Relaxed),
                    };
                    let tray = match runtime
                        .block_on(session.tray_workspace().attention.update(&status, &desktop.worked))
                    {
                        Ok(look) => {
                            desktop.is_quiet.store(look.is_quiet, Ordering::Relaxed);
                            look.due.into_iter().map(ShellCommand::Notify).for_each(order);
                            look.tray
                        }
                        Err(problem) => own.attention.broken_tray(&problem),
                    };
                    if drawn.replace(tray.clone()).as_ref() != Some(&tray) {
                        order(ShellCommand::Draw(tray));
                    }
                    desktop.alarm.ring.notify_one();
                    runtime.block_on(desktop.stale.notified());
                }
            });
        });
    }

    pub fn set_focused(&self, is_focused: bool) {
        let desktop = &self.0.desktop;
        desktop.is_focused.store(is_focused, Ordering::Relaxed);
        if is_focused {
            desktop.alarm.was_focused.store(true, Ordering::Relaxed);
            desktop.alarm.ring.notify_one();
        }
    }

    /// Returns at once. A failure shows in the tray.
    pub fn sync_in_background(&self) {
        self.tray_workspace().services.jobs.emit(Trigger::SyncAsked);
    }

    pub fn pause_notifications(&self, is_paused: bool) {
        self.tray_workspace().attention.pause_notifications(is_paused);
        self.0.desktop.stale.notify_one();
    }

    /// Keeps the destination until the window takes it, which it may first have to open for.
    pub fn head_for(&self, destination: Destination) {
        *locked(&self.0.desktop.destination) = Some(destination);
        if !Arc::ptr_eq(&self.tray_workspace(), &self.app()) {
            self.leave_sample_now().unwrap_or_else(|problem| self.report(problem));
        }
    }

    /// Shows a problem of the shell on every screen.
    pub fn report(&self, problem: Problem) {
        self.app().services.jobs.add_notice(problem);
    }

    /// Whether starting the program afresh would lose nothing: no work in hand, and nothing kept only in memory.
    pub fn is_at_rest(&self) -> bool {
        let is_at_rest = |workspace: &Arc<Workspace>| {
            let Services { accounts, jobs, .. } = &*workspace.services;
            // A rejected token, a locked keyring or a rate limit must not be tried again.
            let is_stop = |it: &Problem| {
                matches!(it.code, ProblemCode::SignedOut | ProblemCode::Keyring) || it.retry_at.is_some()
            };
            let would_lose = jobs.is_busy()
                || accounts.is_syncing()
                || workspace.attention.remembers_failure()
                || accounts.sync_problems().iter().any(is_stop)
                || accounts.list().iter().flatten().any(|account| account.source == TokenSource::Memory);
            !would_lose
        };
        locked(&self.0.desktop.worked).is_empty()
            && is_at_rest(&self.0.own)
            && locked(&self.0.sample).iter().all(is_at_rest)
    }

    /// Whether a run is under way whose log has grown within `STALL`. The time before `since` does not count.
    pub fn is_publishing(&self, since: Instant) -> bool {
        let names = self.publishing();
        let logged = locked(&self.0.desktop.logged);
        names.iter().any(|name| logged.get(name).map_or(since, |at| since.max(*at)).elapsed() < STALL)
    }

    /// Gives publishing a short time to end. Whatever is cut off, a run or an agent's fix, goes on at the next start.
    pub async fn finish(&self) {
        // Tests of a debug build do without the wait, so that they need not outlast it.
        let has_grace = !(cfg!(debug_assertions) && self.0.environment.get("REDRESS_NO_GRACE").is_some());
        let began = Instant::now();
        while has_grace && !self.publishing().is_empty() && began.elapsed() < GRACE {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    fn publishing(&self) -> Vec<String> {
        [self.0.own.clone(), self.app()].iter().flat_map(|it| it.services.jobs.publishing()).collect()
    }

    pub async fn take_destination(&self, request: TakeDestination) -> Result<Option<Destination>> {
        let is_current = request.is_sample == self.app().services.accounts.is_sample();
        Ok(locked(&self.0.desktop.destination).take_if(|_| is_current))
    }

    /// The person's own feedback, even behind the sample. Only someone with no account sees the sample's.
    fn tray_workspace(&self) -> Arc<Workspace> {
        match self.0.own.services.accounts.list() {
            Ok(accounts) if accounts.is_empty() => self.app(),
            Ok(_) | Err(_) => self.0.own.clone(),
        }
    }
}
