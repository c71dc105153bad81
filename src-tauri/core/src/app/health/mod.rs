//! Whether accounts, tools and files are in order, and what to do if not.

#[derive(Default)]
pub(super) struct Memory {}
