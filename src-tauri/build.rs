//! Declares the shell's one command, so that the window may use it only through its capability.

mod build_ui;

use tauri_build::{AppManifest, Attributes};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    build_ui::ensure();
    Ok(tauri_build::try_build(Attributes::new().app_manifest(AppManifest::new().commands(&["call"])))?)
}
