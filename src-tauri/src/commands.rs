//! All that the page may ask of the shell.

use redress_core::model::Problem;
use redress_core::trace::OrLog;
use serde_json::Value;
use tauri::ipc::Response;
use tauri::{AppHandle, State, WebviewWindow};
use tauri_plugin_dialog::DialogExt;

use crate::{Opened, life};

#[tauri::command]
pub async fn call(opened: State<'_, Opened>, name: String, request: Value) -> Result<Response, Problem> {
    opened.as_ref().map_err(Problem::clone)?.call_for_json(&name, request).await.map(Response::new)
}

#[tauri::command]
pub async fn pick_folder(window: WebviewWindow, title: String) -> Option<String> {
    let (answer, answered) = tokio::sync::oneshot::channel();
    window.dialog().file().set_parent(&window).set_title(title).pick_folder(move |folder| {
        // The window may have closed meanwhile.
        answer.send(folder.and_then(|folder| folder.into_path().ok())).or_log();
    });
    Some(answered.await.ok()??.display().to_string())
}

#[tauri::command]
pub fn zoom(window: WebviewWindow, factor: f64) -> tauri::Result<()> {
    window.set_zoom(factor.clamp(0.5, 3.0))
}

/// The page has saved what was typed.
#[tauri::command]
pub fn closed(app: AppHandle) {
    life::page_is_saved(&app);
}

/// Whether Redress would stay in the tray if the window closed now.
#[tauri::command]
pub async fn has_tray() -> bool {
    life::has_tray().await
}

#[tauri::command]
pub fn quit(app: AppHandle) {
    life::quit(&app);
}
