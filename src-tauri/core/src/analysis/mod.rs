//! Judges items against the code at the PR head.

mod proof;
#[cfg(test)]
mod tests;

pub use proof::{Context, verdict};
