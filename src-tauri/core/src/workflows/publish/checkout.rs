//! Bringing the person's own clone up to date, and the uncommitted work that this left in its stash.

use std::path::PathBuf;

use crate::git::{self, Stashed, Updated};
use crate::log::Log;
use crate::model::{Phase, Problem, PullWork, Result, and_list};
use crate::services::Services;
use crate::wire::{CheckoutUpdate, RestoreStash, StashedWork, UpdateCheckout};

pub async fn update_checkout(services: &Services, request: UpdateCheckout) -> Result<CheckoutUpdate> {
    let board = services.boards.load(&request.pull)?;
    if board.settings.clone.is_none() {
        let cause = format!("No clone of {} is linked.", board.key().repo);
        return Err(Problem::blocked(cause, "Set `clone` in that repository's settings."));
    }
    let (repo, remote) = (services.clones.repo(&board).await?, services.clones.remote(&board.pull).await?);
    let _lock = services.clones.lock_fetch(board.key(), &Log::silent()).await?;
    let step = Log::silent().begin(Phase::Publish, "Update my checkout", None);
    let withdrawn = repo.withdrawn(&remote, &board.work.taken).await?;
    Ok(match repo.update_checkout(&remote, request.stash, &step).await? {
        Updated::Done(mut message) => {
            let paths = match withdrawn {
                Some(withdrawn) => withdrawn.restore().await?,
                None => Vec::new(),
            };
            if !paths.is_empty() {
                message.push_str(&format!(
        " The branch holds changes to {} that you had taken back since. Yours stay as uncommitted edits.",
        and_list(&paths)
    ));
            }
            services.home.db.update_work(board.key(), PullWork::note_clone_updated)?;
            CheckoutUpdate::Done { message }
        }
        Updated::NeedsStash => CheckoutUpdate::NeedsStash,
        Updated::NotRestored(message) => CheckoutUpdate::NotRestored { message },
    })
}

pub async fn stashed_work(services: &Services) -> Result<Vec<StashedWork>> {
    let view = |(repo, clone, work): (String, PathBuf, Stashed)| StashedWork {
        repo,
        clone: clone.display().to_string(),
        branch: work.branch,
        id: work.id,
        name: work.name,
    };
    Ok(stashes(services).await?.into_iter().map(view).collect())
}

pub async fn restore_stash(services: &Services, request: RestoreStash) -> Result<String> {
    let gone = || Problem::blocked("These changes are no longer in the stash.", "Look at your clone.");
    let found = stashes(services).await?.into_iter().find(|(.., work)| work.id == request.id);
    let (_, clone, work) = found.ok_or_else(gone)?;
    git::restore_stashed(&services.home.environment, &clone, &work).await
}

/// A clone can be linked to a repository and to its fork, and its work is listed once.
async fn stashes(services: &Services) -> Result<Vec<(String, PathBuf, Stashed)>> {
    let mut found: Vec<(String, PathBuf, Stashed)> = Vec::new();
    for repo in services.home.config.repos()? {
        let Some(clone) = services.home.config.settings(Some(&repo))?.clone else { continue };
        for work in git::stashed(&services.home.environment, &clone).await? {
            if !found.iter().any(|(.., known)| known.id == work.id) {
                found.push((repo.clone(), clone.clone(), work));
            }
        }
    }
    Ok(found)
}
