//! Where a pull request stands.

#[derive(Default)]
pub(super) struct Memory {}
