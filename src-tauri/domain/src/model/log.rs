//! The steps of a round's log, as they are shown and stored.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ItemId, Problem};

/// A step keeps its last lines only, so a flood cannot fill memory or the database.
pub const KEPT_LINES: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    /// Its place in the log.
    pub index: u32,
    pub phase: Phase,
    pub title: String,
    pub item: Option<ItemId>,
    pub state: StepState,
    pub millis: u32,
    #[ts(as = "Vec<String>")]
    pub output: VecDeque<String>,
    pub problem: Option<Problem>,
}

impl Step {
    /// For a step of a stored log, whose process is gone.
    pub fn cut_off(&mut self) {
        if self.state == StepState::Running {
            self.state = StepState::Failed;
            self.output.push_back("Interrupted.".to_owned());
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// For a lock that other work holds.
    Wait,
    Analyse,
    Prepare,
    Fix,
    Publish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepState {
    Running,
    Done,
    /// A fix was made, and no check has passed on it.
    Untested,
    Failed,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LogEvent {
    /// A step began or ended. It replaces the step with its index, and any after it if it began.
    Step { step: Step },
    /// The step with this index printed a line.
    Output { index: u32, line: String },
}
