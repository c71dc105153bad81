//! macOS and Windows, which always have a tray and free a web view with its window.

use redress_core::desktop::attention::AtLogin;
use redress_core::model::{Problem, ProblemCode};
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_autostart::{AutoLaunchManager, ManagerExt};
use tauri_plugin_notification::NotificationBuilder;

pub fn has_tray_host() -> bool {
    true
}

pub fn watch_tray_hosts(_on_change: impl Fn()) {}

pub fn is_wayland() -> bool {
    false
}

pub fn without_markup(title: &str, body: &str) -> (String, String) {
    (title.to_owned(), body.to_owned())
}

pub fn keep_until_closed(
    builder: NotificationBuilder<Wry>,
    _kept: impl Send + 'static,
) -> NotificationBuilder<Wry> {
    builder
}

pub fn start_at_login(app: &AppHandle, wanted: AtLogin) -> Result<(), Problem> {
    let failed = |error: String| {
        let cause = format!("Could not change whether Redress starts at login: {error}.");
        Problem::new(ProblemCode::Program, cause, "Change it in the system's settings.")
    };
    if app.try_state::<AutoLaunchManager>().is_none() {
        let plugin = tauri_plugin_autostart::Builder::new().arg(crate::HIDDEN).build();
        app.plugin(plugin).map_err(|error| failed(error.to_string()))?;
    }
    let entry = app.autolaunch();
    let changed = match wanted {
        AtLogin::On => entry.enable(),
        AtLogin::Off => entry.disable(),
        // Enabling writes the program's path, but on Windows it also undoes the switch in the system's settings.
        AtLogin::AsItIs => entry.is_enabled().and_then(|is_on| if is_on { entry.enable() } else { Ok(()) }),
    };
    changed.map_err(|error| failed(error.to_string()))
}

pub fn can_start_afresh() -> bool {
    false
}

pub fn reap_inherited() {}
