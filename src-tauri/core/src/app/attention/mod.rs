//! What needs the person while they look elsewhere: the tray and notifications.

#[derive(Default)]
pub(super) struct Memory {}
