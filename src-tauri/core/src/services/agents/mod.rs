//! Runs the person's agent. Every job goes through `Agents::run`, which alone holds the guards.

pub mod asking;
pub mod confining;
pub mod consent;
pub mod guarded;
pub mod limits;
pub mod setup;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::accounts::Accounts;
use super::jobs::Jobs;
use crate::agent::material::Code;
use crate::agent::{Access, Conversation, Launch, Person, Run, SecretLines, is_hidden, may_hold_secrets};
use crate::board::Board;
use crate::git::{Reader, Repo};
use crate::home::Home;
use crate::log::StepHandle;
use crate::model::{Branch, CommitId, FileEdit, Result};
use crate::process::confinement::Confinement;
use crate::services::agents::asking::WindowPrompt;
use crate::services::agents::guarded::Guarded;

pub struct Agents {
    home: Arc<Home>,
    jobs: Arc<Jobs>,
    accounts: Arc<Accounts>,
    /// Absent until someone is there to answer, so that an agent's requests are refused meanwhile.
    questions: OnceLock<Mutex<asking::Questions>>,
    /// Absent until it has worked.
    confinement: OnceLock<Confinement>,
}

pub struct Job<'a> {
    pub board: &'a Board,
    pub repo: &'a Repo,
    pub head: &'a CommitId,
    /// The round's earlier fixes. They are applied to `head`, and the agent's changes are counted from the result.
    pub base: &'a [FileEdit],
    /// The item's own fix so far. It is applied after `base`, and counts as part of the agent's changes.
    pub own: &'a [FileEdit],
    pub access: Access,
    pub step: &'a StepHandle,
}

impl Agents {
    pub fn new(home: Arc<Home>, jobs: Arc<Jobs>, accounts: Arc<Accounts>) -> Self {
        Self { home, jobs, accounts, questions: Default::default(), confinement: Default::default() }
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
        // The person may have switched the agent off during the wait for a slot.
        let launch = Launch::new(&self.command_of(board.key())?, access, &self.home.environment)?;
        let checkout =
            repo.throwaway(&slot.folder, head, (base, own), [is_hidden, may_hold_secrets], step).await?;
        let place = self.workplace(&checkout.path, &slot.folder, &board.settings).await?;
        self.count_run()?;

        let window = self.questions.get().map(|questions| WindowPrompt {
            jobs: &self.jobs,
            questions,
            board,
            step,
            agent: launch.title.clone(),
        });
        let person = window.as_ref().map(|window| window as &dyn Person);
        let limit = Duration::from_secs(board.settings.agent_seconds.into());
        let run = Run::start(launch, place, limit, person, step).await?;
        let consent = || self.command_of(board.key()).map(drop);
        let secrets = SecretLines::of(&checkout.withheld);
        let mut guarded = Guarded { run, checkout: &checkout, secrets, access, consent: &consent };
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
