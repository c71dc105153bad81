//! The changes in the person's own clone, to choose fixes from.

use serde::Serialize;
use ts_rs::TS;

use crate::model::{FileDiff, ItemId};

#[derive(Debug, Serialize, TS)]
pub struct CheckoutView {
    pub path: String,
    /// Says so where the pull request's branch is not the one that is checked out.
    pub note: Option<String>,
    /// What neither the branch nor a fix holds yet.
    pub hunks: Vec<CheckoutHunk>,
    /// The items whose fixes hold the other changes.
    pub taken: Vec<ItemId>,
    /// A sentence for each changed file that cannot be taken.
    pub left_out: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct CheckoutHunk {
    /// Names exactly this change.
    pub id: String,
    /// One file, or two for a rename.
    pub diff: Vec<FileDiff>,
    /// The item that it seems to be for, by its place. It is never one that has a fix.
    pub item: Option<ItemId>,
    /// It changes the lines of that item and of no other, so it starts ticked.
    pub is_sure: bool,
}
