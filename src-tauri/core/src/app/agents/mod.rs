//! Runs the person's agent. Every job goes through `with_agent`, which alone holds the guards.

mod asking;
mod consent;
mod guarded;
mod limits;
mod setup;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::time::Duration;

pub(super) use asking::Questions;

use super::App;
use super::board::Board;
use crate::agent::{Access, Conversation, Launch, Person, Run, is_hidden};
use crate::git::Repo;
use crate::model::{CommitId, FileEdit, Result, Running};
use asking::Window;
use guarded::Guarded;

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
    pub(super) fn agent_is_on(&self, board: &Board) -> bool {
        self.agent_of(board.key()).is_ok()
    }

    /// One run of the repository's agent, in a checkout that is removed afterwards. It needs no lock.
    pub(super) async fn with_agent<T>(
        &self,
        job: Job<'_>,
        talk: impl AsyncFnOnce(&mut dyn Conversation) -> Result<T>,
    ) -> Result<T> {
        let Job { board, repo, head, base, own, access, step } = job;
        self.agent_of(board.key())?;
        self.check_daily_cap()?;
        let slot = self.take_slot(step).await?;
        // The person may have switched it off while this waited.
        let launch = Launch::new(&self.agent_of(board.key())?, access, &self.environment)?;
        let checkout = repo.throwaway(&slot.folder, head, (base, own), is_hidden, step).await?;
        self.count_run()?;

        let window = self.background.get().map(|_| Window::new(self, board, step, &launch.title));
        let person = window.as_ref().map(|window| window as &dyn Person);
        let limit = Duration::from_secs(board.settings.agent_seconds.into());
        let run = Run::start(launch, &checkout.path, limit, person, step).await?;
        let consent = || self.agent_of(board.key()).map(drop);
        let mut guarded = Guarded { run, checkout: &checkout, access, consent: &consent };
        let outcome = talk(&mut guarded).await;
        self.count_cost(guarded.run.end().await);
        let outcome = outcome?;
        guarded::check_writes(&checkout, access).await?;
        Ok(outcome)
    }
}
