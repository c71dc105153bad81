//! The desktop shell: one window, and one command that forwards to the core.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod window;

use redress_core::app::Session;
use redress_core::model::Problem;
use redress_core::process::Environment;
use serde_json::Value;
use tauri::{AppHandle, Emitter, Manager, State};

/// A session that could not be opened is kept as its problem, for the window to show.
type Opened = Result<Session, Problem>;

#[tauri::command]
async fn call(opened: State<'_, Opened>, name: String, request: Value) -> Result<Value, Problem> {
    opened.as_ref().map_err(Problem::clone)?.call(&name, request).await
}

/// Async only so that the session's tasks find the runtime.
async fn open(app: AppHandle) -> Opened {
    let session = Session::open(Environment::current(), move |event| {
        // With no window to hear it, there is nothing to bring up to date.
        let _ = app.emit("redress", event);
    })?;
    session.start();
    Ok(session)
}

fn main() -> tauri::Result<()> {
    tauri::Builder::default()
        .plugin(tauri_plugin_opener::Builder::new().open_js_links_on_click(false).build())
        .invoke_handler(tauri::generate_handler![call])
        .setup(|app| {
            app.manage(tauri::async_runtime::block_on(open(app.handle().clone())));
            Ok(window::open(app.handle())?)
        })
        .run(tauri::generate_context!())
}
