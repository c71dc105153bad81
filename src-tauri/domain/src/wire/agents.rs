//! Choosing and testing an agent, and its requests for permission.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{Problem, PullKey};

#[derive(Clone, Debug, Serialize, TS)]
pub struct AgentsView {
    pub profiles: Vec<AgentProfile>,
    /// Why an agent cannot be confined here, if it cannot.
    pub unconfined: Option<Problem>,
    pub runs_today: u32,
    /// Not every agent reports a cost.
    pub dollars_today: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AgentProfile {
    /// The value of the setting `agent`.
    pub name: String,
    pub title: String,
    pub is_installed: bool,
    /// The maker's own program is there, so at most the adapter is missing.
    pub has_client: bool,
    /// The command that installs what is missing.
    pub install: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct TestAgent {
    /// A profile's name or a command line.
    pub agent: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AgentTrial {
    /// As the agent names itself, with its version.
    pub name: String,
    pub reply: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AgentRequest {
    pub id: u32,
    pub agent: String,
    pub pull: PullKey,
    /// The title of the item that the agent is working on.
    pub item: Option<String>,
    /// It completes "The agent wants to …".
    pub wish: String,
    /// The whole command, or else the paths or the tool's arguments.
    pub detail: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct AnswerAgent {
    pub id: u32,
    pub allow: bool,
}
