//! Everything that Redress does, with no window and no terminal.
//!
//! Imports point down this list only, and modules that share a paragraph never import each other.

pub mod desktop;

pub mod app;

pub mod workflows;

pub mod services;

pub mod home;

pub mod agent;
pub mod forge;
pub mod git;
pub mod store;

pub mod process;

pub mod disk;
pub mod log;
pub mod platform;

pub mod trace;

pub use redress_domain::{board, ci_log, model, reading, round, rules, wire};

#[cfg(test)]
mod layers;
