//! Finds a comment's code again, and applies, replays and shows changes to it.
//!
//! Files are bytes. Whatever a change does not name stays as it was, and where the place of a change
//! is in doubt the answer is a refusal with the reason.

mod anchor;
mod apply;
mod by_content;
mod conflict;
mod diff_block;
mod editor;
mod fit;
mod follow;
mod hunk;
mod marks;
#[cfg(any(test, feature = "testing"))]
pub mod memory;
mod nearby;
mod removal;
mod replay;
mod show;
mod suggestion;
mod survival;
#[cfg(test)]
mod tests;
mod text;

pub use anchor::{Anchor, locate};
pub use apply::{Applied, apply};
pub use conflict::{OnConflict, first_conflict, replay_parts, unsettled, unsettled_cause};
pub use editor::{carried, from_editor, to_editor};
pub use follow::moved_line;
pub use hunk::hunk_excerpt;
pub use nearby::{changed_by_pull, changed_since};
pub use removal::{Removal, removal};
pub use replay::{between, changed_side, replay};
pub use show::{diff, unified};
pub use survival::{is_kept, is_undone};
pub use text::line_at;
