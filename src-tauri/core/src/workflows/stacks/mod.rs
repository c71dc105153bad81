//! Stack review: a branch's commits as stacks, the state that reviews give each, and what a review shows.

pub mod branches;
mod group;
pub mod reviewing;
pub mod status;
pub mod undo;
pub mod views;

mod notes;
mod sample;
mod show;
mod state;
#[cfg(test)]
#[cfg(unix)]
mod tests;

pub use notes::findings;
pub use sample::make_sample;
pub use show::{Style, file_diff, since};
pub use state::{Reviews, outcome, successor};

use crate::git::{LocalCommit, LocalRepo};
use crate::model::{CommitId, Problem, Result, Stack};

/// The stacks of these commits, oldest first, with their patch hashes.
pub async fn read(repo: &LocalRepo, commits: &[LocalCommit]) -> Result<Vec<Stack>> {
    let mut stacks = group::group(commits)?;
    let mut hashes = repo.patch_hashes(&spans(&stacks)).await?;
    for stack in &mut stacks {
        stack.patch_hash = hashes.remove(&stack.tip);
    }
    Ok(stacks)
}

pub fn spans(stacks: &[Stack]) -> Vec<(&CommitId, &CommitId)> {
    stacks.iter().map(|stack| (&stack.base, &stack.tip)).collect()
}

/// The place of the stack that holds the commit.
pub fn position(stacks: &[Stack], commit: &CommitId) -> Result<usize> {
    stacks.iter().position(|stack| stack.commits.contains(commit)).ok_or_else(|| {
        let cause = format!("{} is not one of the branch's own commits.", commit.short());
        Problem::blocked(cause, "Look at the stacks again, since the branch may have changed.")
    })
}

/// The stacks from the one that holds `start` to the one that holds `end`. An absent end is the branch's.
pub fn between<'a>(
    stacks: &'a [Stack],
    start: Option<&CommitId>,
    end: Option<&CommitId>,
) -> Result<&'a [Stack]> {
    let first = start.map(|commit| position(stacks, commit)).transpose()?.unwrap_or(0);
    let last = end.map(|commit| position(stacks, commit)).transpose()?;
    if last.is_some_and(|last| last < first) {
        return Err(Problem::blocked("The range ends before it starts.", "Name the older commit first."));
    }
    Ok(&stacks[first..last.map_or(stacks.len(), |last| last + 1)])
}

/// As `between`, where the ends must not cut a stack.
pub fn whole<'a>(stacks: &'a [Stack], start: &CommitId, end: &CommitId) -> Result<&'a [Stack]> {
    let chosen = between(stacks, Some(start), Some(end))?;
    let cut = chosen.first().filter(|stack| stack.original() != start);
    match cut.or(chosen.last().filter(|stack| &stack.tip != end)) {
        None => Ok(chosen),
        Some(stack) => Err(Problem::blocked(
            format!("The range holds only a part of the stack {} “{}”.", stack.range(), stack.subject),
            "Start at an original commit, and end at a stack's last fixup.",
        )),
    }
}
