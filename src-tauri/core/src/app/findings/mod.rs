//! Findings from files, and the two loops that a person walks in a terminal.

mod approval;
mod import;
mod triage;

pub use approval::{ApprovalLoop, Stale};
pub use triage::Undecided;
