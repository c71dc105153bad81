//! Bringing the person's own clone up to date, and the uncommitted work that this left in its stash.

use std::path::PathBuf;

use super::App;
use super::wire::{CheckoutUpdate, RestoreStash, StashedWork, UpdateCheckout};
use crate::git::{self, Stashed, Updated};
use crate::model::{Log, Phase, Problem, Result};

impl App {
    pub async fn update_checkout(&self, request: UpdateCheckout) -> Result<CheckoutUpdate> {
        let board = self.board(&request.pull)?;
        if board.settings.clone.is_none() {
            let cause = format!("No clone of {} is linked.", board.key().repo);
            return Err(Problem::blocked(cause, "Set `clone` in that repository's settings."));
        }
        let (repo, remote) = (self.repo(&board).await?, self.remote(&board.pull).await?);
        let _lock = self.lock_fetch(board.key(), &Log::unheard()).await?;
        let step = Log::unheard().begin(Phase::Publish, "Update my checkout", None);
        Ok(match repo.update_checkout(&remote, request.stash, &step).await? {
            Updated::Done(message) => CheckoutUpdate::Done { message },
            Updated::NeedsStash => CheckoutUpdate::NeedsStash,
            Updated::NotRestored(message) => CheckoutUpdate::NotRestored { message },
        })
    }

    pub async fn stashed_work(&self) -> Result<Vec<StashedWork>> {
        let view = |(repo, clone, work): (String, PathBuf, Stashed)| StashedWork {
            repo,
            clone: clone.display().to_string(),
            branch: work.branch,
            id: work.id,
            name: work.name,
        };
        Ok(self.stashes().await?.into_iter().map(view).collect())
    }

    pub async fn restore_stash(&self, request: RestoreStash) -> Result<String> {
        let gone = || Problem::blocked("These changes are no longer in the stash.", "Look at your clone.");
        let found = self.stashes().await?.into_iter().find(|(.., work)| work.id == request.id);
        let (_, clone, work) = found.ok_or_else(gone)?;
        git::restore_stashed(&self.environment, &clone, &work).await
    }

    /// A clone can be linked to a repository and to its fork, and its work is listed once.
    async fn stashes(&self) -> Result<Vec<(String, PathBuf, Stashed)>> {
        let mut found: Vec<(String, PathBuf, Stashed)> = Vec::new();
        for repo in self.config.repos()? {
            let Some(clone) = self.config.settings(Some(&repo))?.clone else { continue };
            for work in git::stashed(&self.environment, &clone).await? {
                if !found.iter().any(|(.., known)| known.id == work.id) {
                    found.push((repo.clone(), clone.clone(), work));
                }
            }
        }
        Ok(found)
    }
}
