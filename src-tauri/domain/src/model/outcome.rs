//! What the person meant by a decision, which is finer than the three words that other tools share.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Decision;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Implement,
    Decline,
    /// A reply that closes the point, and is no refusal.
    Answer,
    /// A reply that waits for the reviewer.
    Ask,
    Defer,
    /// Clears the item with no words. It may resolve the thread or add a 👍.
    Done,
    /// Has a failing check run again.
    Rerun,
}

impl Outcome {
    /// What the analysis file says, so that another tool that carries it out does no harm.
    pub fn decision(self) -> Decision {
        match self {
            Self::Implement => Decision::Implement,
            Self::Decline | Self::Answer => Decision::Decline,
            Self::Ask | Self::Defer | Self::Done | Self::Rerun => Decision::Defer,
        }
    }

    /// Which of an item's three drafts it takes. A message that neither fixes nor refuses is one draft,
    /// whether it answers, asks or goes with a deferral.
    pub fn draft(self) -> Decision {
        if self == Self::Answer { Decision::Defer } else { self.decision() }
    }

    /// Whether it is nothing without a reply.
    pub fn is_reply(self) -> bool {
        matches!(self, Self::Answer | Self::Ask)
    }

    /// Whether the point is still open afterwards, so that its thread is never resolved.
    pub fn stays_open(self) -> bool {
        matches!(self, Self::Ask | Self::Defer)
    }

    /// Completes "3 items were …".
    pub fn past(self) -> &'static str {
        match self {
            Self::Implement => "fixed",
            Self::Decline => "declined",
            Self::Answer => "answered",
            Self::Ask => "asked",
            Self::Defer => "deferred",
            Self::Done => "done",
            Self::Rerun => "re-run",
        }
    }
}

impl From<Decision> for Outcome {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Implement => Self::Implement,
            Decision::Decline => Self::Decline,
            Decision::Defer => Self::Defer,
        }
    }
}
