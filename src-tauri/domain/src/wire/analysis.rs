//! The agent's analysis and the intent check, as shells ask for and show them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{Intent, PullKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Analysing {
    Running,
    Failed,
    Cancelled,
}

#[derive(Deserialize, TS)]
pub struct CitedCode {
    pub pull: PullKey,
    pub path: String,
    pub line: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct IntentView {
    /// It has no sources until they have been read once.
    pub intent: Intent,
    /// The branch has moved since the last check.
    pub is_stale: bool,
    pub is_checking: bool,
    /// There is a criterion that an agent could be asked about.
    pub can_check: bool,
    pub has_agent: bool,
}
