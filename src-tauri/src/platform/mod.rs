//! All that the shell does differently on Linux, macOS and Windows.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod others;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use others::*;

/// The scheme and host of the bundled page.
pub const ORIGIN: (&str, &str) =
    if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };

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
