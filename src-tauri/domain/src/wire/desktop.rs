//! What the tray and notifications ask of the window.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{ItemId, PullKey};

#[derive(Deserialize, TS)]
pub struct TakeDestination {
    /// A screen that still shows the sample must leave the person's own destination to the next one.
    pub is_sample: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Destination {
    Inbox,
    Board,
    Queue { pull: PullKey },
    Item { pull: PullKey, id: ItemId },
    Round { pull: PullKey },
    Accounts,
}
