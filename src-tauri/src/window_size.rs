//! The window's size, which is that of its page.
//!
//! The plugin that remembers the window's place counts in a frame that GTK draws, as it does on GNOME. A window
//! that was given that size would grow each time it opened.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use redress_core::trace::OrLog;
use tauri::{AppHandle, LogicalSize, Manager, Webview, WebviewWindow, WebviewWindowBuilder, Wry};

use crate::{complain_if_failed, platform};

type Size = LogicalSize<f64>;
type Builder<'a> = WebviewWindowBuilder<'a, Wry, AppHandle>;

const FIRST: Size = Size::new(1440.0, 900.0);
/// Room for a panel and a title bar, whose sizes Wayland does not tell.
const MARGIN: Size = Size::new(16.0, 88.0);

fn file(app: &AppHandle) -> tauri::Result<PathBuf> {
    Ok(app.path().app_config_dir()?.join("window-size.json"))
}

fn remembered(app: &AppHandle) -> Option<Size> {
    serde_json::from_slice(&fs::read(file(app).ok()?).ok()?).ok()
}

pub fn restore<'a>(app: &AppHandle, builder: Builder<'a>) -> Builder<'a> {
    match remembered(app) {
        Some(size) => builder.inner_size(size.width, size.height),
        None => builder.inner_size(FIRST.width, FIRST.height).prevent_overflow(),
    }
}

/// Wayland has no primary screen for Tauri to go by, and may put the title bar of too large a window out of reach.
pub fn fit_on_wayland(window: &WebviewWindow) {
    if !platform::is_wayland() {
        return;
    }
    let own = window.clone();
    let fit = move || {
        let screens = own.available_monitors()?.into_iter();
        let sizes = screens.map(|screen| screen.size().to_logical::<f64>(screen.scale_factor()));
        let Some(room) = sizes.max_by(|a, b| a.height.total_cmp(&b.height)) else { return Ok(()) };
        let Size { width, height } = remembered(own.app_handle()).unwrap_or(FIRST);
        own.set_size(Size::new(width.min(room.width - MARGIN.width), height.min(room.height - MARGIN.height)))
    };
    // Only the main thread may ask GTK about screens.
    window.run_on_main_thread(move || complain_if_failed("fit the window to the screen", fit())).or_log();
}

pub fn remember(window: &WebviewWindow) {
    let write = || -> Result<(), Box<dyn Error>> {
        if !window.is_visible()?
            || window.is_maximized()?
            || window.is_minimized()?
            || window.is_fullscreen()?
        {
            return Ok(());
        }
        let page: &Webview = window.as_ref();
        let size: Size = page.size()?.to_logical(window.scale_factor()?);
        let app = window.app_handle();
        fs::create_dir_all(app.path().app_config_dir()?)?;
        Ok(fs::write(file(app)?, serde_json::to_vec(&size)?)?)
    };
    complain_if_failed("remember the window's size", write());
}
