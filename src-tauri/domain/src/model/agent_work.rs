//! What the agent has been asked to do to a fix, and what came of it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{FixKind, ItemId, Problem};

/// The agent's part of one item's work. It is stored, so a restart neither loses a task nor repeats one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentWork {
    pub guidance: Option<String>,
    /// The person's edit of the analysis's plan.
    pub plan: Option<String>,
    #[serde(rename = "errand")]
    pub task: Option<AgentTask>,
    /// Counts changes of the task, so that a run can tell that its own was replaced.
    pub serial: u32,
    /// Why the task was not done. It then waits for Retry.
    pub failure: Option<Problem>,
    /// The person has been told that its dependencies cannot come first, so Retry goes ahead without them.
    pub was_warned: bool,
    /// The fixes that its plan depends on, and that were there when the patch was written.
    pub written_on: Vec<ItemId>,
    /// How often a failed check, and a review's findings, have gone back to the agent.
    pub check_turns: u32,
    pub review_turns: u32,
    /// Present while the item's patch holds the agent's code.
    #[serde(rename = "account")]
    pub report: Option<FixReport>,
    pub reply: Option<AgentReply>,
}

impl AgentWork {
    pub fn set_task(&mut self, task: Option<AgentTask>) {
        (self.task, self.failure, self.serial) = (task, None, self.serial.wrapping_add(1));
    }

    /// The task that is under way or waits for its turn.
    pub fn pending(&self) -> Option<&AgentTask> {
        self.task.as_ref().filter(|_| self.failure.is_none())
    }

    /// The patch is as the agent left it, so the agent may change it without being asked.
    pub fn is_author(&self) -> bool {
        self.report.as_ref().is_some_and(|report| !report.is_edited)
    }

    /// Only what the person decided on is held for Retry. A fix that was being mended stands as it was.
    pub fn fail(&mut self, problem: Problem) {
        match self.task.clone() {
            None => return,
            Some(task @ (AgentTask::Write | AgentTask::Revise { .. })) => {
                self.set_task(Some(task));
                return self.failure = Some(problem);
            }
            Some(AgentTask::MendCheck { .. }) => self.check_turns = MAX_TURNS,
            Some(AgentTask::MendFindings { .. }) => self.review_turns = MAX_TURNS,
            Some(AgentTask::Reply { of, .. }) => self.reply = Some(AgentReply { of, text: None }),
        }
        self.set_task(None);
    }
}

/// How often one fix goes back to the agent for its check, and how often for a review.
pub const MAX_TURNS: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AgentTask {
    /// Write the fix afresh.
    Write,
    /// Change the fix as the person's remark says.
    Revise { remark: String },
    /// Correct the fix, whose check failed with this output.
    MendCheck { output: String },
    /// Correct what the round's review found in the fix.
    MendFindings { findings: String },
    /// The finished commits differ from the diff that the reply was written from.
    Reply { of: String, diff: String },
}

impl AgentTask {
    pub fn changes_code(&self) -> bool {
        !matches!(self, Self::Reply { .. })
    }
}

/// What is known about an agent's patch beyond its diff.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FixReport {
    /// The agent's own words, unverified.
    pub summary: String,
    pub kind: FixKind,
    pub test_scenario: Option<String>,
    /// A sentence for each file that deserves a second look. Redress works these out from the patch.
    pub flags: Vec<String>,
    #[serde(default)]
    #[ts(skip)]
    pub ignored: IgnoredFiles,
    /// The person has edited the patch since.
    pub is_edited: bool,
}

/// What the agent wrote where git ignores it. A fix with any waits until the person has read it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct IgnoredFiles {
    /// The files that the patch adds all the same.
    pub added: Vec<String>,
    /// The first of those that the agent gave no answer on, and that the patch lacks.
    pub unsorted: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentReply {
    /// The digest of the diff and the tone that it was written from.
    pub of: String,
    /// Absent where the agent gave none that may be sent.
    pub text: Option<String>,
}

/// The last review of a round's diff.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RoundReview {
    /// The digest of the fixes that were reviewed.
    #[ts(skip)]
    pub of: String,
    pub findings: Vec<ReviewFinding>,
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ReviewFinding {
    pub item: ItemId,
    pub weight: FindingWeight,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FindingWeight {
    Serious,
    Simplify,
    Minor,
}
