//! The pure layers of the core, under the core's name.

#![allow(dead_code, unused_imports, reason = "the layers above, which are left out, use the rest")]

#[path = "../../src-tauri/core/src/model/mod.rs"]
pub mod model;
#[path = "../../src-tauri/core/src/reading/mod.rs"]
pub mod reading;
#[path = "../../src-tauri/core/src/rules/mod.rs"]
pub mod rules;
