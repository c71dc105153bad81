//! Runs the person's agent inside its guards.
#![allow(dead_code)]

use super::App;
use super::board::Board;
use crate::agent::{Access, Conversation};
use crate::git::Repo;
use crate::model::{CommitId, FileEdit, Problem, Result, Running};

pub(super) struct Job<'a> {
    pub board: &'a Board,
    pub repo: &'a Repo,
    pub head: &'a CommitId,
    /// Applied first. Changes count from `head` and this.
    pub base: &'a [FileEdit],
    /// Applied next, and part of the changes.
    pub own: &'a [FileEdit],
    pub access: Access,
    pub step: &'a Running,
}

impl App {
    /// A global `agent` only names the default: code goes to an agent once it is set for the repository.
    pub(super) fn agent_is_on(&self, board: &Board) -> bool {
        let own = self.config.overridden(Some(&board.key().repo)).unwrap_or_default();
        board.settings.agent.is_some() && own.iter().any(|key| key == "agent")
    }

    pub(super) async fn with_agent<T>(
        &self,
        _job: Job<'_>,
        _talk: impl AsyncFnOnce(&mut dyn Conversation) -> Result<T>,
    ) -> Result<T> {
        Err(Problem::blocked("No agent is connected.", "Choose one in Settings."))
    }
}
