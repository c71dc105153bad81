//! The window, which shows the bundled page and nothing else.

use std::time::Duration;

use redress_core::trace::OrLog;
use redress_core::wire::Destination;
use tauri::plugin::TauriPlugin;
use tauri::webview::{NewWindowResponse, PageLoadEvent};
use tauri::window::Color;
use tauri::{
    AppHandle, Emitter, Manager, Theme, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Window,
    WindowEvent, Wry,
};
use tauri_plugin_window_state::{AppHandleExt, StateFlags};

use crate::{complain_if_failed, life, platform, session, window_size};

const LABEL: &str = "main";
/// `--bg-surface` of the dark theme.
const DARK: Color = Color(0x17, 0x18, 0x1b, 0xff);
/// How long a compositor gets to hand over the focus.
const FOCUSING: Duration = Duration::from_millis(300);
const REMEMBERED: StateFlags = StateFlags::POSITION.union(StateFlags::MAXIMIZED);

pub fn state_plugin() -> TauriPlugin<Wry> {
    tauri_plugin_window_state::Builder::new().with_state_flags(REMEMBERED).build()
}

pub fn find(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(LABEL)
}

/// Brings the window to the front, and opens it if it is closed.
pub fn raise(app: &AppHandle) {
    let app = app.clone();
    // Making a window inside an event handler deadlocks on Windows.
    tauri::async_runtime::spawn(async move {
        static ONE_AT_A_TIME: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        let _turn = ONE_AT_A_TIME.lock().await;
        let raised = match find(&app) {
            _ if !life::may_open_window(&app) => Ok(()),
            Some(window) => bring_forward(&window).await,
            None => create(&app),
        };
        complain_if_failed("open the window", raised);
    });
}

/// A Wayland compositor may refuse the focus, but it puts a window that appears in front of the person.
async fn bring_forward(window: &WebviewWindow) -> tauri::Result<()> {
    window.unminimize()?;
    window.set_focus()?;
    if platform::is_wayland() {
        tokio::time::sleep(FOCUSING).await;
        // The window may have been closed meanwhile, which is no failure.
        if window.is_visible().unwrap_or(false) && !window.is_focused().unwrap_or(true) {
            window.hide()?;
            window.show()?;
        }
    }
    Ok(())
}

pub fn go(app: &AppHandle, destination: Destination) {
    if let Some(session) = session(app) {
        session.head_for(destination);
    }
    // A page that is not there yet asks by itself.
    app.emit("destination", ()).or_log();
    raise(app);
}

pub fn create(app: &AppHandle) -> tauri::Result<()> {
    let window = window_size::restore(app, WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default()))
        .title("Redress")
        .min_inner_size(900.0, 600.0)
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        // An empty web view is white, so it stays hidden until the page has its colours.
        .visible(false)
        .on_page_load(|window, load| {
            if load.event() == PageLoadEvent::Finished {
                complain_if_failed("show the window", window.show());
            }
        })
        .build()?;
    window_size::fit_on_wayland(&window);
    if window.theme()? == Theme::Dark {
        window.set_background_color(Some(DARK))?;
    }
    Ok(())
}

pub fn destroy(window: &WebviewWindow) {
    let closing = window.clone();
    // The plugin reads the window under a lock that the main thread's events take too.
    window
        .run_on_main_thread(move || {
            window_size::remember(&closing);
            complain_if_failed(
                "remember the window's place",
                closing.app_handle().save_window_state(REMEMBERED),
            );
            complain_if_failed("close the window", closing.destroy());
        })
        .or_log();
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    let app = window.app_handle();
    match event {
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            life::close(app);
        }
        WindowEvent::Focused(_) | WindowEvent::Destroyed => {
            let is_focused = matches!(event, WindowEvent::Focused(true));
            session(app).into_iter().for_each(|session| session.set_focused(is_focused));
        }
        _ => {}
    }
}

fn is_own_page(url: &Url) -> bool {
    let (scheme, host) = platform::ORIGIN;
    url.scheme() == scheme && url.host_str() == Some(host) && matches!(url.path(), "" | "/" | "/index.html")
}
