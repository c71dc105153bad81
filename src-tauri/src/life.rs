//! Starting hidden, closing to the tray and quitting. Redress never runs where nothing shows that it does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tauri::async_runtime::{spawn, spawn_blocking};
use tauri::{AppHandle, Emitter, Manager, RunEvent};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::{notifications, platform, session, tray, window};

/// A page that hangs must not keep the window open.
const SAVING: Duration = Duration::from_secs(5);
/// At login the panel may start after Redress.
const PANEL_SECONDS: u32 = 5;

#[derive(Default)]
pub struct Life {
    saved: Notify,
    has_started: AtomicBool,
    is_closing: AtomicBool,
    is_quitting: AtomicBool,
    is_starting_afresh: AtomicBool,
}

fn life(app: &AppHandle) -> &Life {
    app.state::<Life>().inner()
}

pub fn hear(app: &AppHandle, event: RunEvent) {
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
    if life(app).is_closing.swap(true, Ordering::Relaxed) {
        return;
    }
    let app = app.clone();
    spawn(async move {
        let stays = has_tray().await;
        destroy_window(&app).await;
        life(&app).is_closing.store(false, Ordering::Relaxed);
        match stays {
            true => free_web_view(&app).await,
            false => quit(&app),
        }
    });
}

pub fn quit(app: &AppHandle) {
    if life(app).is_quitting.swap(true, Ordering::Relaxed) {
        return;
    }
    let app = app.clone();
    spawn(async move {
        destroy_window(&app).await;
        // Publishing may take a while yet, and a launch meanwhile must get a window of its own.
        let handle = app.clone();
        let _ = spawn_blocking(move || tauri_plugin_single_instance::destroy(&handle)).await;
        notifications::withdraw(&app).await;
        if let Some(session) = session(&app) {
            session.finish().await;
        }
        app.exit(0);
    });
}

pub fn quit_on_signal(app: &AppHandle) {
    let app = app.clone();
    spawn(async move {
        platform::asked_to_end().await;
        quit(&app);
    });
}

pub fn page_is_saved(app: &AppHandle) {
    life(app).saved.notify_waiters();
}

/// A second launch can come while the first window is still being made.
pub fn may_open_window(app: &AppHandle) -> bool {
    life(app).has_started.load(Ordering::Relaxed) && !is_quitting(app)
}

fn is_quitting(app: &AppHandle) -> bool {
    life(app).is_quitting.load(Ordering::Relaxed)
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
        let _ = timeout(SAVING, saved).await;
    }
    window::destroy(&window);
    let gone = async {
        while window::find(app).is_some() {
            sleep(Duration::from_millis(20)).await;
        }
    };
    let _ = timeout(SAVING, gone).await;
}

/// Where the web view's memory outlives its window, only a fresh start of the program gives it back.
async fn free_web_view(app: &AppHandle) {
    let Some(session) = session(app).filter(|_| platform::can_start_afresh()) else { return };
    notifications::withdraw(app).await;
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
        wait = (wait * 2).min(Duration::from_secs(600));
    }
}
