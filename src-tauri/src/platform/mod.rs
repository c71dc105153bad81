//! All that the shell does differently on Linux, macOS and Windows.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod others;
#[cfg(target_os = "linux")]
mod tray_hosts;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use others::*;
#[cfg(target_os = "linux")]
pub use tray_hosts::*;

/// The scheme and host of the bundled page.
pub const ORIGIN: (&str, &str) =
    if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };

/// Whether the system shows a menu for the whole app.
pub const HAS_APP_MENU: bool = cfg!(target_os = "macos");
/// Whether a click on a notification is reported only if it has a button.
pub const CLICK_NEEDS_BUTTON: bool = cfg!(target_os = "macos");

/// A click on the icon in the Dock.
pub fn asks_for_window(_event: &tauri::RunEvent) -> bool {
    #[cfg(target_os = "macos")]
    if matches!(_event, tauri::RunEvent::Reopen { .. }) {
        return true;
    }
    false
}

/// Returns when the system asks Redress to end, as at logout.
pub async fn asked_to_end() {
    #[cfg(unix)]
    if let Ok(mut signal) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        signal.recv().await;
        return;
    }
    std::future::pending().await
}
