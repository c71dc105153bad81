//! What only a failing check's item has: its whole log, and the commit that last changed its line.

use crate::ci_log::Step;
use crate::git::Repo;
use crate::git::objects::Objects;
use crate::model::{Branch, Problem, Result};
use crate::services::Services;
use crate::wire::{CheckLog, Excerpt, LastChange, LogStep, OnItem};

pub async fn check_log(services: &Services, request: OnItem) -> Result<CheckLog> {
    let board = services.boards.load(&request.pull)?;
    let no_check =
        || Problem::usage(format!("{} is not a check, so it has no log.", request.id), "Choose a check.");
    let check = board.item(&request.id)?.check.as_ref().ok_or_else(no_check)?;
    let log = services.boards.check_log(&board.pull, &check.failed.cause).await?;
    let step = |Step { name, has_failed, lines }| {
        let lines = lines.into_iter().map(|line| (line.number, line.text, line.is_error)).collect();
        LogStep { name, has_failed, lines }
    };
    Ok(CheckLog { steps: log.steps.into_iter().map(step).collect(), skipped_lines: log.skipped_lines })
}

pub fn last_change(repo: &Repo, branch: &Branch, excerpt: &Excerpt) -> Result<Option<LastChange>> {
    let Some(marked) = excerpt.marked.filter(|_| excerpt.commit.is_some() && excerpt.note.is_none()) else {
        return Ok(None);
    };
    let writer = Objects::open(repo.bare())?.last_writer(branch, &excerpt.path, marked.end)?;
    let commit = repo.history()?.commits(branch).into_iter().find(|it| Some(&it.id) == writer.as_ref());
    Ok(Some(LastChange { commit }))
}
