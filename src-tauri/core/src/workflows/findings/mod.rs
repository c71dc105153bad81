//! Findings from files: importing them, and the approval loop in a terminal.

pub mod approval;
pub mod import;
