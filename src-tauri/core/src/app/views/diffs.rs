//! What a diff asks for after it is shown: its unchanged lines, and the changes of commits.

use crate::app::views::code::{lines_of, text_lines};
use crate::board::{Fixes, ResolvedFix};
use crate::git::objects::Objects;
use crate::model::{FileDiff, History, Problem, ProblemCode, Result};
use crate::rules::code;
use crate::services::Services;
use crate::wire::{CommitRange, DiffSource, OnCommit, OnItem, ReadLines, ShowCode, ShowReview};
use crate::workflows::stacks::views::review_view;

pub async fn commit_diff(services: &Services, request: OnCommit) -> Result<Vec<FileDiff>> {
    let repo = services.clones.repo(&services.boards.load(&request.pull)?).await?;
    let patch = Objects::open(repo.bare())?.commit_patch(&request.commit)?.ok_or_else(|| {
        let cause = format!("Redress's clone no longer holds {} with its parent.", request.commit.short());
        Problem::new(ProblemCode::NotFound, cause, "Look at the commit on GitHub or in your own clone.")
    })?;
    Ok(code::diff(&patch))
}

pub async fn range_diff(services: &Services, request: CommitRange) -> Result<Vec<FileDiff>> {
    let repo = services.clones.repo(&services.boards.load(&request.pull)?).await?;
    let patch = Objects::open(repo.bare())?.patch_between(&request.from, &request.to)?.ok_or_else(|| {
        let cause = "Redress's clone no longer holds these commits.";
        Problem::new(ProblemCode::NotFound, cause, "Open the preview again.")
    })?;
    Ok(code::diff(&patch))
}

pub async fn pull_diff(services: &Services, request: ShowCode) -> Result<FileDiff> {
    let board = services.boards.load(&request.pull)?;
    let missing = |cause: &str| Problem::new(ProblemCode::NotFound, cause, "Look at the diff on GitHub.");
    let place = board.item(&request.id)?.feedback.place.as_ref();
    let place = place.ok_or_else(|| missing("This item is not on a file."))?;
    let fetched = services.clones.last_branch(&board).await;
    let (repo, branch) = fetched.ok_or_else(|| missing("The branch has not been fetched."))?;
    let history = repo.history()?;
    let base = Objects::open(repo.bare())?.merged_base(&branch).or_else(|| branch.base.clone());
    let base = base.filter(|base| history.has(base));
    let base = base.ok_or_else(|| missing("Redress's clone does not hold the pull request's base."))?;
    Ok(code::changed_by_pull(place, &base, &branch, &history, request.context))
}

pub async fn diff_lines(services: &Services, request: ReadLines) -> Result<Vec<String>> {
    let ReadLines { source, path } = request;
    let lines = match source {
        DiffSource::Commit(OnCommit { pull, commit }) => {
            lines_of(&services.clones.repo(&services.boards.load(&pull)?).await?.history()?, &commit, &path)
        }
        DiffSource::Fix(at) => fixed_lines(services, &at, &path).await?,
        DiffSource::Review(shown) => {
            let view = review_view(services, ShowReview { whole: vec![path.clone()], ..shown }).await?;
            view.files.into_iter().find(|file| file.path == path).map(|file| {
                let kept = file.hunks.into_iter().flatten().filter(|line| line.new.is_some());
                kept.map(|line| line.text).collect()
            })
        }
    };
    lines.ok_or_else(|| {
        let cause = format!("The rest of {path} cannot be read, since the change is no longer as shown.");
        Problem::new(ProblemCode::NotFound, cause, "Open it again.")
    })
}

async fn fixed_lines(services: &Services, at: &OnItem, path: &str) -> Result<Option<Vec<String>>> {
    let board = services.boards.load(&at.pull)?;
    let item = board.item(&at.id)?;
    let Some((repo, branch)) = services.clones.last_branch(&board).await else { return Ok(None) };
    let fixes = Fixes::derive(&board, &board.fix_group(item), &branch, &repo.history()?);
    let Some(ResolvedFix::Patch(patch)) = fixes.of(item.id()).map(|(_, fix)| &fix.change) else {
        return Ok(None);
    };
    Ok(patch.iter().find(|edit| edit.path == path).and_then(|edit| text_lines(edit.after.clone())))
}
