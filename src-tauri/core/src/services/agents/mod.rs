//! Runs the person's agent. Every job goes through `Agents::run`, which alone holds the guards.

pub mod asking;
pub mod consent;
pub mod guarded;
pub mod limits;
pub mod setup;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::time::Duration;

use super::accounts::Accounts;
use super::jobs::Jobs;
use crate::agent::is_hidden;
use crate::agent::material::Code;
use crate::agent::{Access, Conversation, Launch, Person, Run};
use crate::board::Board;
use crate::git::{Reader, Repo};
use crate::home::Home;
use crate::log::StepHandle;
use crate::model::{Branch, CommitId, FileEdit, Result};
use crate::services::agents::asking::Window;
use crate::services::agents::guarded::Guarded;
use std::sync::Arc;
use std::sync::Mutex;
use std::sync::OnceLock;

pub struct Agents {
    home: Arc<Home>,
    jobs: Arc<Jobs>,
    accounts: Arc<Accounts>,
    /// Absent until someone is there to answer, so that an agent's requests are refused meanwhile.
    questions: OnceLock<Mutex<asking::Questions>>,
}

pub struct Job<'a> {
    pub board: &'a Board,
    pub repo: &'a Repo,
    pub head: &'a CommitId,
    /// Applied first. Changes count from `head` and this.
    pub base: &'a [FileEdit],
    /// Applied next, and part of the changes.
    pub own: &'a [FileEdit],
    pub access: Access,
    pub step: &'a StepHandle,
}

impl Agents {
    pub fn new(home: Arc<Home>, jobs: Arc<Jobs>, accounts: Arc<Accounts>) -> Self {
        Self { home, jobs, accounts, questions: Default::default() }
    }

    pub fn is_on(&self, board: &Board) -> bool {
        self.command_of(board.key()).is_ok()
    }

    /// One run of the repository's agent, in a checkout that is removed afterwards. It needs no lock.
    pub async fn run<T>(
        &self,
        job: Job<'_>,
        talk: impl AsyncFnOnce(&mut dyn Conversation) -> Result<T>,
    ) -> Result<T> {
        let Job { board, repo, head, base, own, access, step } = job;
        self.command_of(board.key())?;
        self.check_daily_cap()?;
        let slot = self.take_slot(step).await?;
        // The person may have switched it off while this waited.
        let launch = Launch::new(&self.command_of(board.key())?, access, &self.home.environment)?;
        let checkout = repo.throwaway(&slot.folder, head, (base, own), is_hidden, step).await?;
        self.count_run()?;

        let window = self.questions.get().map(|questions| Window {
            jobs: &self.jobs,
            questions,
            board,
            step,
            agent: launch.title.clone(),
        });
        let person = window.as_ref().map(|window| window as &dyn Person);
        let limit = Duration::from_secs(board.settings.agent_seconds.into());
        let run = Run::start(launch, &checkout.path, limit, person, step).await?;
        let consent = || self.command_of(board.key()).map(drop);
        let mut guarded = Guarded { run, checkout: &checkout, access, consent: &consent };
        let outcome = talk(&mut guarded).await;
        self.count_cost(guarded.run.end().await);
        let outcome = outcome?;
        guarded::check_writes(&checkout, access).await?;
        Ok(outcome)
    }
}

pub fn code<'a>(history: &'a Reader, branch: &'a Branch) -> Code<'a> {
    Code { branch, history, commits: history.commits(branch), files: history.files(&branch.head) }
}
