//! Everything that Redress does, with no window and no terminal.
//!
//! Imports point down this list only, and modules that share a paragraph never import each other.

pub mod app;

pub mod analysis;
pub mod prepare;
pub mod publish;
pub mod stacks;
pub mod sync;

pub mod agent;
pub mod forge;
pub mod git;
pub mod store;

pub mod process;

pub mod platform;

pub mod rules;

pub mod reading;

pub mod model;

#[cfg(test)]
mod layers;
