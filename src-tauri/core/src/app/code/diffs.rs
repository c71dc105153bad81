//! What a diff asks for after it is shown: its unchanged lines, and the changes of a commit.

use super::{lines_of, text_lines};
use crate::app::App;
use crate::app::round::{Derived, Fixes};
use crate::app::wire::{DiffSource, OnCommit, OnItem, ReadLines, ShowReview};
use crate::git::objects::Objects;
use crate::model::{FileDiff, Problem, ProblemCode, Result};
use crate::rules::code;

impl App {
    pub async fn commit_diff(&self, request: OnCommit) -> Result<Vec<FileDiff>> {
        let repo = self.repo(&self.board(&request.pull)?).await?;
        let patch = Objects::open(repo.bare())?.commit_patch(&request.commit)?.ok_or_else(|| {
            let cause =
                format!("Redress's clone no longer holds {} with its parent.", request.commit.short());
            Problem::new(ProblemCode::NotFound, cause, "Look at the commit on GitHub or in your own clone.")
        })?;
        Ok(code::diff(&patch))
    }

    pub async fn diff_lines(&self, request: ReadLines) -> Result<Vec<String>> {
        let ReadLines { source, path } = request;
        let lines = match source {
            DiffSource::Commit(OnCommit { pull, commit }) => {
                lines_of(&self.repo(&self.board(&pull)?).await?.history()?, &commit, &path)
            }
            DiffSource::Fix(at) => self.fixed_lines(&at, &path).await?,
            DiffSource::Review(shown) => {
                let view = self.review_view(ShowReview { whole: vec![path.clone()], ..shown }).await?;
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

    async fn fixed_lines(&self, at: &OnItem, path: &str) -> Result<Option<Vec<String>>> {
        let board = self.board(&at.pull)?;
        let item = board.item(&at.id)?;
        let Some((repo, branch)) = self.last_branch(&board).await else { return Ok(None) };
        let fixes = Fixes::derive(&board, &board.fix_group(item), &branch, &repo.history()?);
        let Some(Derived::Patch(patch)) = fixes.of(item.id()).map(|(_, fix)| &fix.change) else {
            return Ok(None);
        };
        Ok(patch.iter().find(|edit| edit.path == path).and_then(|edit| text_lines(edit.after.clone())))
    }
}
