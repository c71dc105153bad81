//! Judges items against the code at the PR head, by rules and by an agent, and checks the PR's intent.

mod answer;
mod brief;
mod citation;
pub mod intent;
mod judge;
mod material;
mod proof;
mod reuse;
#[cfg(test)]
mod tests;
mod wording;

pub use brief::{Brief, Case, Precedent, batches};
pub use judge::judge;
pub use material::{Code, goal};
pub use proof::{Context, verdict};
