//! Boards, code and runs, translated into what the shells show.

pub mod board;
pub mod check;
pub mod code;
pub mod conflict;
pub mod diffs;
pub mod history;
pub mod inbox;
pub mod insights;
pub mod item;
pub mod listing;
pub mod mcp;
pub mod overview;
