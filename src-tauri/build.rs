//! Declares the shell's commands, so that the window may use them only through its capability.

mod build_ui;

use tauri_build::{AppManifest, Attributes};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    build_ui::ensure();
    let manifest =
        AppManifest::new().commands(&["call", "pick_folder", "zoom", "closed", "has_tray", "quit"]);
    Ok(tauri_build::try_build(Attributes::new().app_manifest(manifest))?)
}
