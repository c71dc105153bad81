//! Starting hidden, closing to the tray and quitting. Redress never runs where nothing shows that it does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use redress_core::desktop::attention::Notification;
use redress_core::log::locked;
use redress_core::trace::OrLog;
use redress_core::wire::Destination;
use tauri::async_runtime::{block_on, spawn, spawn_blocking};
use tauri::{AppHandle, Emitter, Manager, RunEvent};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::{notifications, platform, session, tray, window, window_size};

/// A page that hangs must not keep the window open.
const SAVING: Duration = Duration::from_secs(5);
/// At login the panel may start after Redress, and one that has crashed is usually started again.
const PANEL_SECONDS: u32 = 5;

#[derive(Default)]
pub struct Life {
    saved: Notify,
    tray_may_have_changed: Notify,
    has_started: AtomicBool,
    exit_state: Mutex<ExitState>,
    is_starting_afresh: AtomicBool,
}

#[derive(Default)]
struct ExitState {
    is_closing: bool,
    is_quitting: bool,
    /// The person asked for the window meanwhile, which calls closing and quitting off.
    is_reopening: bool,
    /// The program is exiting, and a request for the window no longer stops that.
    is_ending: bool,
}

fn exit_state(app: &AppHandle) -> MutexGuard<'_, ExitState> {
    locked(&life(app).exit_state)
}

fn life(app: &AppHandle) -> &Life {
    app.state::<Life>().inner()
}

pub fn on_event(app: &AppHandle, event: RunEvent) {
    match event {
        RunEvent::Ready => life(app).has_started.store(true, Ordering::Relaxed),
        // The last window has gone, and `close` decides what follows.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        RunEvent::Exit => end_unasked(app),
        event if platform::asks_for_window(&event) => window::raise(app),
        _ => {}
    }
}

/// The Dock's Quit and a logout on macOS or Windows cannot be refused, but the program lives until this returns.
fn end_unasked(app: &AppHandle) {
    if exit_state(app).is_ending {
        return;
    }
    window::find(app).iter().for_each(window_size::remember);
    session(app).into_iter().for_each(|session| block_on(session.finish()));
}

pub fn start_hidden(app: &AppHandle) {
    platform::reap_inherited();
    life(app).tray_may_have_changed.notify_one();
}

/// Tells the page when the tray comes or goes, and opens the window if neither is in view.
pub fn follow_tray_host(app: &AppHandle) {
    let (app, for_changes) = (app.clone(), app.clone());
    platform::watch_tray_hosts(move || life(&for_changes).tray_may_have_changed.notify_one());
    spawn(async move {
        loop {
            life(&app).tray_may_have_changed.notified().await;
            app.emit("tray", ()).or_log();
            if stays_out_of_sight(&app).await {
                window::raise(&app);
            }
        }
    });
}

async fn stays_out_of_sight(app: &AppHandle) -> bool {
    let is_hidden = || {
        let is_closing = exit_state(app).is_closing;
        !is_closing && !is_quitting(app) && window::find(app).is_none()
    };
    for _ in 0..PANEL_SECONDS {
        if !is_hidden() || has_tray().await {
            return false;
        }
        sleep(Duration::from_secs(1)).await;
    }
    !has_tray().await && is_hidden()
}

/// Closes the window, and quits unless the tray stays in view.
pub fn close(app: &AppHandle) {
    if std::mem::replace(&mut exit_state(app).is_closing, true) {
        return;
    }
    let app = app.clone();
    spawn(async move {
        let stays = has_tray().await;
        destroy_window(&app).await;
        if !stays {
            quit(&app);
        }
        let is_reopening = {
            let mut exit_state = exit_state(&app);
            exit_state.is_closing = false;
            stays && std::mem::take(&mut exit_state.is_reopening)
        };
        if is_reopening {
            window::raise(&app);
        } else if stays {
            life(&app).tray_may_have_changed.notify_one();
            free_web_view(&app).await;
        }
    });
}

/// Closes the window, and ends once what the person confirmed is published.
pub fn quit(app: &AppHandle) {
    if std::mem::replace(&mut exit_state(app).is_quitting, true) {
        return;
    }
    let app = app.clone();
    spawn(async move {
        destroy_window(&app).await;
        let began = Instant::now();
        let is_publishing = || session(&app).is_some_and(|session| session.is_publishing(began));
        if is_publishing() {
            notifications::show(&app, &still_publishing());
        }
        let is_held_up = || {
            let is_publishing = is_publishing();
            let exit_state = exit_state(&app);
            exit_state.is_closing || (is_publishing && !exit_state.is_reopening)
        };
        while is_held_up() {
            sleep(Duration::from_millis(50)).await;
        }
        let is_reopening = {
            let mut exit_state = exit_state(&app);
            let is_reopening = std::mem::take(&mut exit_state.is_reopening);
            exit_state.is_quitting = !is_reopening;
            is_reopening
        };
        if is_reopening {
            window::raise(&app);
        } else {
            release_instance_name(&app).await;
            app.exit(0);
        }
    });
}

/// With the window gone, nothing else may show that Redress still runs.
fn still_publishing() -> Notification {
    Notification {
        title: "Redress is still publishing".to_owned(),
        body: "It quits once all that you confirmed has gone out.".to_owned(),
        destination: Destination::Inbox,
    }
}

/// Quits when the system asks, as at logout, with only the short wait that the system allows.
pub fn quit_on_signal(app: &AppHandle) {
    let app = app.clone();
    spawn(async move {
        platform::asked_to_end().await;
        release_instance_name(&app).await;
        destroy_window(&app).await;
        if let Some(session) = session(&app) {
            session.finish().await;
        }
        app.exit(0);
    });
}

/// From here on a launch starts a program of its own.
async fn release_instance_name(app: &AppHandle) {
    exit_state(app).is_ending = true;
    let app = app.clone();
    spawn_blocking(move || tauri_plugin_single_instance::destroy(&app)).await.or_log();
}

pub fn page_is_saved(app: &AppHandle) {
    life(app).saved.notify_waiters();
}

/// A second launch can come while the first window is still being made, or while the last one goes.
/// In that case the window opens once it has gone.
pub fn may_open_window(app: &AppHandle) -> bool {
    let mut exit_state = exit_state(app);
    let is_leaving = exit_state.is_closing || exit_state.is_quitting;
    exit_state.is_reopening |= is_leaving;
    life(app).has_started.load(Ordering::Relaxed) && !is_leaving && !exit_state.is_ending
}

fn is_quitting(app: &AppHandle) -> bool {
    let exit_state = exit_state(app);
    exit_state.is_quitting || exit_state.is_ending
}

pub fn is_starting_afresh(app: &AppHandle) -> bool {
    life(app).is_starting_afresh.load(Ordering::Relaxed) && !is_quitting(app)
}

pub async fn has_tray() -> bool {
    let asked = timeout(Duration::from_secs(2), spawn_blocking(platform::has_tray_host));
    !tray::has_failed() && matches!(asked.await, Ok(Ok(true)))
}

async fn destroy_window(app: &AppHandle) {
    let Some(window) = window::find(app) else { return };
    let saved = life(app).saved.notified();
    if window.emit("closing", ()).is_ok() {
        timeout(SAVING, saved).await.or_log();
    }
    window::destroy(&window);
    let gone = async {
        while window::find(app).is_some() {
            sleep(Duration::from_millis(20)).await;
        }
    };
    timeout(SAVING, gone).await.or_log();
}

/// Where the web view's memory outlives its window, only a fresh start of the program gives it back.
async fn free_web_view(app: &AppHandle) {
    let Some(session) = session(app).filter(|_| platform::can_start_afresh()) else { return };
    let mut wait = Duration::from_secs(1);
    loop {
        sleep(wait).await;
        if window::find(app).is_some() || is_quitting(app) {
            return;
        }
        // A notification can be clicked only while the process that showed it lives.
        if session.is_at_rest() && !notifications::any_is_shown(app) {
            life(app).is_starting_afresh.store(true, Ordering::Relaxed);
            return app.exit(0);
        }
        wait = (wait * 2).min(Duration::from_secs(60));
    }
}
