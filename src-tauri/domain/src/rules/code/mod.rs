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
mod hunks;
mod marks;
#[cfg(any(test, feature = "testing"))]
pub mod memory;
mod nearby;
mod patch_file;
mod removal;
mod replay;
mod show;
mod suggestion;
mod survival;
#[cfg(test)]
mod tests;
mod text;
mod three_way;

pub use anchor::{Anchor, locate};
pub use apply::{Applied, apply};
pub use conflict::{OnConflict, first_conflict, joined, replay_parts, unsettled, unsettled_cause};
pub use editor::{carried, from_editor, to_editor};
pub use follow::moved_line;
pub use hunk::hunk_excerpt;
pub use hunks::{PatchHunk, Site, is_alike, made_part, split, with_only};
pub use nearby::{changed_by_pull, changed_since};
pub use patch_file::{PatchReading, patch_readings};
pub use removal::{Removal, removal};
pub use replay::{between, changed_side, file_after, replay};
pub use show::{diff, unified};
pub use survival::{drops_part, is_kept, is_left_to_base, is_undone, outlasts, outlasts_merge, withdrawn};
pub use text::line_at;
pub use three_way::{Hunk, ThreeWay, change_digest};
