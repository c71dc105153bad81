//! What a shell asks of the agent about a fix, and what it is shown of the agent's work.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{FixKind, FixReport, ItemId, Problem, PullKey, RoundReview};

/// A text that is absent stays as it is, and a blank one is removed.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct Guide {
    pub pull: PullKey,
    pub id: ItemId,
    pub guidance: Option<String>,
    pub plan: Option<String>,
}

#[derive(Deserialize, TS)]
pub struct DirectAgent {
    pub pull: PullKey,
    pub id: ItemId,
    pub direction: Direction,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Direction {
    /// Decides Implement, and has the fix written afresh.
    Write,
    /// Decides Implement, and has the fix changed.
    Revise { remark: String },
    /// Runs the task that failed again.
    Retry,
    /// Stops the task that is under way.
    Stop,
    /// Gives up what was asked, and keeps the fix that there was before.
    Keep,
}

#[derive(Debug, Serialize, TS)]
pub struct AgentFixView {
    pub guidance: String,
    /// The analysis's plan, and the person's edit of it.
    pub plan: Option<String>,
    pub edited_plan: Option<String>,
    /// What the agent is doing to the fix, or is about to.
    pub doing: Option<String>,
    pub failure: Option<Problem>,
    /// Present where the fix holds the agent's code.
    #[serde(rename = "account")]
    pub report: Option<FixReport>,
    /// A failed check has gone back to the agent.
    pub has_mended: bool,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct AgentRoundView {
    /// The fixes that go out, where it is known what kind they are.
    pub changes: Vec<ChangeToTest>,
    /// The review of exactly these fixes.
    pub review: Option<RoundReview>,
    /// What the agent has yet to do, which would change this preview.
    pub doing: Vec<String>,
    /// `PullView.agent_progress` as of this preview.
    pub progress: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct ChangeToTest {
    pub id: ItemId,
    pub title: String,
    pub kind: FixKind,
    pub test_scenario: Option<String>,
}
