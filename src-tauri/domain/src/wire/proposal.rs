//! Proposals of the person's own agent: making one, showing it, and answering it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{FileDiff, ItemId, Outcome, Problem, PullKey};

pub struct Propose {
    pub pull: PullKey,
    /// Each with the `Row::request` that the agent has read, if it has read one.
    pub items: Vec<(ItemId, Option<String>)>,
    pub source: String,
    pub what: Proposed,
}

/// What the agent should know about the proposal that it has just made.
#[derive(Default)]
pub struct Receipt {
    /// It took the place of an earlier proposal of the same agent.
    pub replaces: bool,
    /// The other items that the earlier one was for, which are left without it.
    pub dropped: Vec<ItemId>,
    /// The items whose fix or proposal changes the same lines.
    pub overlaps: Vec<ItemId>,
    /// The checkout's changed files that were not taken because they may hold secrets.
    pub withheld: Vec<String>,
    /// The checkout's recently written files that were not taken because git ignores them.
    pub ignored: Vec<String>,
}

pub enum Proposed {
    Reply {
        outcome: Outcome,
        reply: String,
    },
    Patch {
        summary: String,
        text: String,
    },
    /// The changes of the clone that `dir` is in, or else of the linked one.
    Checkout {
        summary: String,
        dir: PathBuf,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ProposalRow {
    /// The name that the agent's program gives itself.
    pub source: String,
    pub outcome: Outcome,
    pub state: ProposalState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ProposalState {
    Open,
    Stale,
    Dismissed,
}

/// All of its text is plain, and unverified.
#[derive(Debug, Serialize, TS)]
pub struct ProposalView {
    #[serde(flatten)]
    pub row: ProposalRow,
    /// Changes when the agent proposes something else.
    pub version: String,
    /// Names all that accepting would do, as it is shown here.
    pub digest: String,
    pub summary: Option<String>,
    /// What the item would be answered with. `{commit}` stands for the hash.
    pub reply: Option<String>,
    /// The agent wrote that reply, so it would take the place of a draft.
    pub has_own_reply: bool,
    pub diff: Vec<FileDiff>,
    /// Files of the diff that deserve a close look, each as a sentence.
    pub flags: Vec<String>,
    /// It would take the place of a fix of the person's.
    pub replaces_fix: bool,
    /// The items that are to be implemented already, and that get this fix in place of another. Those that share
    /// one stand together, since bringing it back for one does so for all.
    pub revises: Vec<Vec<ItemId>>,
    /// The other items that the fix was made for.
    pub others: Vec<ProposalMate>,
    /// Why it cannot be accepted now.
    pub obstacle: Option<Problem>,
}

#[derive(Debug, Serialize, TS)]
pub struct ProposalMate {
    pub id: ItemId,
    pub title: String,
    /// False if it is decided or closed already, so that accepting leaves it alone.
    pub is_included: bool,
    /// The agent's reply to it.
    pub reply: Option<String>,
}

#[derive(Deserialize, TS)]
pub struct AcceptProposal {
    pub pull: PullKey,
    pub id: ItemId,
    /// `ProposalView.digest`, as it was shown.
    pub digest: String,
}

#[derive(Deserialize, TS)]
pub struct DismissProposal {
    pub pull: PullKey,
    /// `ProposalView.version`.
    pub version: String,
    /// False brings it back.
    pub is_dismissed: bool,
}

/// How to add Redress's MCP server to each agent.
#[derive(Debug, Serialize, TS)]
pub struct McpSetup {
    pub lines: Vec<McpLine>,
    /// False if the `redress` program was not found.
    pub is_installed: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct McpLine {
    pub agent: String,
    pub line: String,
}
