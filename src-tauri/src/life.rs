//! Starting hidden, closing to the tray and quitting. Redress never runs where nothing shows that it does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tauri::async_runtime::{spawn, spawn_blocking};
use tauri::{AppHandle, Emitter, Manager, RunEvent};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::{notifications, platform, session, tray, window};
use redress_core::trace::OrLog;

/// A page that hangs must not keep the window open.
const SAVING: Duration = Duration::from_secs(5);
/// At login the panel may start after Redress.
const PANEL_SECONDS: u32 = 5;

#[derive(Default)]
pub struct Life {
    saved: Notify,
    has_started: AtomicBool,
    leaving: Mutex<Leaving>,
    is_starting_afresh: AtomicBool,
}

#[derive(Default)]
struct Leaving {
    is_closing: bool,
    is_quitting: bool,
    /// The person asked for the window meanwhile, which calls closing and quitting off.
    is_called_back: bool,
    /// Nothing calls this off.
    is_ending: bool,
}

fn leaving(app: &AppHandle) -> MutexGuard<'_, Leaving> {
    life(app).leaving.lock().unwrap_or_else(PoisonError::into_inner)
}

fn life(app: &AppHandle) -> &Life {
    app.state::<Life>().inner()
}

pub fn on_event(app: &AppHandle, event: RunEvent) {
    match event {
        RunEvent::Ready => life(app).has_started.store(true, Ordering::Relaxed),
        // The last window has gone, and `close` decides what follows.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        event if platform::asks_for_window(&event) => window::raise(app),
        _ => {}
    }
}

pub fn start_hidden(app: &AppHandle) {
    platform::reap_inherited();
    let app = app.clone();
    spawn(async move {
        for _ in 0..PANEL_SECONDS {
            sleep(Duration::from_secs(1)).await;
            if has_tray().await {
                return;
            }
        }
        window::raise(&app);
    });
}

/// Closes the window, and quits unless the tray stays in view.
pub fn close(app: &AppHandle) {
    if std::mem::replace(&mut leaving(app).is_closing, true) {
        return;
    }
    let app = app.clone();
    spawn(async move {
        let stays = has_tray().await;
        destroy_window(&app).await;
        if !stays {
            quit(&app);
        }
        let is_called_back = {
            let mut leaving = leaving(&app);
            leaving.is_closing = false;
            stays && std::mem::take(&mut leaving.is_called_back)
        };
        if is_called_back {
            window::raise(&app);
        } else if stays {
            free_web_view(&app).await;
        }
    });
}

/// Closes the window, and ends once what the person confirmed is published.
pub fn quit(app: &AppHandle) {
    if std::mem::replace(&mut leaving(app).is_quitting, true) {
        return;
    }
    let app = app.clone();
    spawn(async move {
        destroy_window(&app).await;
        let began = Instant::now();
        let is_held_up = || {
            let is_publishing = session(&app).is_some_and(|session| session.is_publishing(began));
            let leaving = leaving(&app);
            leaving.is_closing || (is_publishing && !leaving.is_called_back)
        };
        while is_held_up() {
            sleep(Duration::from_millis(50)).await;
        }
        let is_called_back = {
            let mut leaving = leaving(&app);
            let is_called_back = std::mem::take(&mut leaving.is_called_back);
            leaving.is_quitting = !is_called_back;
            is_called_back
        };
        if is_called_back {
            window::raise(&app);
        } else {
            release_instance_name(&app).await;
            app.exit(0);
        }
    });
}

/// The system will not wait long, so neither does this.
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
    leaving(app).is_ending = true;
    let app = app.clone();
    spawn_blocking(move || tauri_plugin_single_instance::destroy(&app)).await.or_log();
}

pub fn page_is_saved(app: &AppHandle) {
    life(app).saved.notify_waiters();
}

/// A second launch can come while the first window is still being made, or while the last one goes.
/// In that case the window opens once it has gone.
pub fn may_open_window(app: &AppHandle) -> bool {
    let mut leaving = leaving(app);
    let is_leaving = leaving.is_closing || leaving.is_quitting;
    leaving.is_called_back |= is_leaving;
    life(app).has_started.load(Ordering::Relaxed) && !is_leaving && !leaving.is_ending
}

fn is_quitting(app: &AppHandle) -> bool {
    let leaving = leaving(app);
    leaving.is_quitting || leaving.is_ending
}

pub fn is_starting_afresh(app: &AppHandle) -> bool {
    life(app).is_starting_afresh.load(Ordering::Relaxed) && !is_quitting(app)
}

async fn has_tray() -> bool {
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
