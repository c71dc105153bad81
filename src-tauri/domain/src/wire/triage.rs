//! Deciding many items at once, and finding an item by its address.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Decide, OnItem};
use crate::model::{Choice, Decision, FileDiff, ItemId, Outcome, Problem, PullKey, Sent};

#[derive(Deserialize, TS)]
pub struct PlanDecisions {
    pub items: Vec<OnItem>,
    /// Absent for each item's recommendation.
    pub decision: Option<Decision>,
}

#[derive(Debug, Serialize, TS)]
pub struct PlannedDecision {
    pub at: OnItem,
    pub outcome: PlannedOutcome,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PlannedOutcome {
    Decide {
        decision: Outcome,
        /// The reason that a decline would send.
        reply: Option<String>,
        /// The change that Implement would make. Empty if there is none yet, or it cannot be read.
        diff: Vec<FileDiff>,
    },
    /// A reviewer's change that nobody has judged. It is implemented only if the person ticks this diff.
    Read {
        diff: Vec<FileDiff>,
        digest: String,
    },
    Leave {
        why: WhyLeft,
    },
    Refuse {
        problem: Problem,
    },
}

/// Why an item needs the person, and is not decided with the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WhyLeft {
    Decided,
    NoAdvice,
    /// The advice is about an older head or an earlier wording.
    Stale,
    /// The person's own agent has made a proposal, which is accepted only on its item.
    Proposed,
    NeedsInput,
    Rerun,
    NeedsFix,
    NeedsReason,
}

#[derive(Deserialize, TS)]
pub struct DecideMany {
    pub items: Vec<Decide>,
    /// The digests of the `Read` diffs that the person ticked.
    #[ts(optional)]
    pub ticked: Option<Vec<String>>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct DecidedMany {
    /// One for each item that was decided, duplicates included.
    pub replaced: Vec<Replaced>,
    pub failed: Vec<ItemFailure>,
}

#[derive(Debug, Serialize, TS)]
pub struct ItemFailure {
    pub at: OnItem,
    pub problem: Problem,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Replaced {
    pub at: OnItem,
    pub by: Outcome,
    /// Only the core reads this.
    #[ts(type = "unknown")]
    pub before: BeforeDeciding,
}

/// All that a decision overwrites.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct BeforeDeciding {
    pub outcome: Option<Outcome>,
    pub at: Option<Timestamp>,
    pub reply: Option<String>,
    pub until: Option<Date>,
    pub follow_up: bool,
    pub thumbs_up: bool,
    pub request: Option<String>,
    pub fix: Option<String>,
    pub executed_at: Option<Timestamp>,
    pub queued_at: Option<Timestamp>,
    pub choice: Option<Choice>,
    pub resolve: Option<bool>,
    pub sent: Option<Sent>,
    pub is_stranded: bool,
    /// The drafts that the decision's own reply replaced.
    pub drafts: BTreeMap<Decision, Option<String>>,
    /// That reply, to tell it from one that was typed later.
    pub written: Option<String>,
}

#[derive(Deserialize, TS)]
pub struct RestoreDecisions {
    pub items: Vec<Replaced>,
}

#[derive(Debug, Serialize, TS)]
pub struct Located {
    pub pull: PullKey,
    /// Absent where the text names the whole pull request, or a review that asks for nothing.
    pub id: Option<ItemId>,
}
