//! The folder of the analysis files, and the offer to bring along what an earlier folder holds.

use std::path::Path;

use crate::model::{Problem, Result, count};
use crate::services::boards::Boards;
use crate::store::AnalysisMove;
use crate::wire::{LeftBehind, SettleLeftBehind};

impl Boards {
    pub async fn left_behind(&self) -> Result<Option<LeftBehind>> {
        self.find_left_behind()
    }

    pub async fn settle_left_behind(&self, request: SettleLeftBehind) -> Result<()> {
        let Some(left) = self.find_left_behind()?.filter(|left| left.from == request.from) else {
            let cause = format!("No analysis files were left behind in {}.", request.from);
            return Err(Problem::blocked(cause, "Look at the settings again."));
        };
        let stayed = match request.is_moved {
            true => AnalysisMove { from: Path::new(&left.from), to: Path::new(&left.to) }.carry_out(),
            false => Ok(Vec::new()),
        };
        let settled = stayed.and_then(|stayed| match stayed.first() {
            None => self.home.analysis_roots().set(Path::new(&left.from), false),
            Some(first) => Err(Problem::blocked(
                format!(
                    "{} stayed, because {} has a different file for the same item. The first is {}.",
                    count(stayed.len(), "file"),
                    left.to,
                    first.display()
                ),
                "Delete the version that you do not want and move them again, or leave them.",
            )),
        });
        self.jobs.changed();
        settled
    }

    pub fn left_behind_notice(&self) -> Option<Problem> {
        let notice = |left: LeftBehind| {
            Problem::blocked(
                left.summary,
                "Move them or leave them. In a terminal, run `redress config move-analyses`.",
            )
        };
        self.find_left_behind().map_or_else(Some, |left| left.map(notice))
    }

    fn find_left_behind(&self) -> Result<Option<LeftBehind>> {
        let to = self.home.analysis_root()?;
        for from in self.home.analysis_roots().list()?.into_iter().filter(|from| *from != to) {
            let (files, decisions) = AnalysisMove { from: &from, to: &to }.count()?;
            if files > 0 {
                let (from, to) = (from.display().to_string(), to.display().to_string());
                let summary = format!(
                    "Your earlier analysis folder, {from}, still holds {} with {}. Redress now reads only {to}.",
                    count(files as usize, "file"),
                    count(decisions as usize, "decision"),
                );
                return Ok(Some(LeftBehind { from, to, files, decisions, summary }));
            }
        }
        Ok(None)
    }
}
