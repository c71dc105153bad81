//! Judges items against the code at the PR head, by rules and by an agent, and checks the PR's intent.

mod answer;
mod brief;
mod citation;
pub mod criteria;
pub mod intent;
pub mod items;
mod judge;
pub mod judging;
mod reuse;
pub mod suppressions;
mod wording;
