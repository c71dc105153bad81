//! The window, which shows the bundled page and nothing else.

use tauri::webview::{NewWindowResponse, PageLoadEvent};
use tauri::window::Color;
use tauri::{AppHandle, Theme, Url, WebviewUrl, WebviewWindowBuilder};

/// `--bg-surface` of the dark theme.
const DARK: Color = Color(0x17, 0x18, 0x1b, 0xff);

pub fn open(app: &AppHandle) -> tauri::Result<()> {
    let window = WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
        .title("Redress")
        .inner_size(1440.0, 900.0)
        .min_inner_size(900.0, 600.0)
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        // An empty web view is white, so it stays hidden until the page has its colours.
        .visible(false)
        .on_page_load(|window, load| {
            if load.event() == PageLoadEvent::Finished
                && let Err(error) = window.show()
            {
                eprintln!("Could not show the window: {error}.");
            }
        })
        .build()?;
    if window.theme()? == Theme::Dark {
        window.set_background_color(Some(DARK))?;
    }
    Ok(())
}

fn is_own_page(url: &Url) -> bool {
    let origin = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    (url.scheme(), url.host_str()) == origin && matches!(url.path(), "" | "/" | "/index.html")
}
