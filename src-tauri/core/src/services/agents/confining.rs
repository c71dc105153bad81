//! Whether agents are confined here, what they may see, and what may start by itself where they are not.

use std::path::{Path, PathBuf};

use crate::agent::Workplace;
use crate::board::Board;
use crate::model::{AgentFolder, Problem, Result, Settings};
use crate::process::confinement::{Confinement, Reach, Sight};
use crate::services::agents::Agents;

impl Agents {
    /// Once it has worked it is not tried again, so a later failure stops the agent rather than freeing it.
    pub async fn confinement(&self) -> Result<Confinement> {
        if let Some(works) = self.confinement.get() {
            return Ok(works.clone());
        }
        let found = Confinement::find(&self.home.environment).await?;
        if matches!(found, Confinement::Works(_)) {
            self.confinement.get_or_init(|| found.clone());
        }
        Ok(found)
    }

    /// Why the agent may not start by itself on other people's text, if it may not.
    pub async fn why_not_unasked(&self, board: &Board) -> Option<Problem> {
        let has_agreed =
            board.settings.agent_unconfined && self.check_host(board.key(), "agent_unconfined").is_ok();
        let is_absent = !has_agreed && !matches!(self.confinement().await, Ok(Confinement::Works(_)));
        is_absent.then(|| {
            Problem::blocked(
                "The agent is not confined here, so it does not start by itself on other people's text.",
                "Read the comment and retry, or agree to that with the repository's setting `agent_unconfined`.",
            )
        })
    }

    pub(super) async fn workplace<'a>(
        &self,
        checkout: &'a Path,
        scratch: &'a Path,
        settings: &Settings,
    ) -> Result<Workplace<'a>> {
        let (paths, mut reach) = (&self.home.paths, Reach::default());
        reach.add(Sight::Hidden, [&paths.data, &paths.config, &paths.sdlc].map(PathBuf::clone));
        reach.add(Sight::Hidden, settings.analysis_root.clone());
        for AgentFolder { path, is_writable } in settings.agent_folders.iter().map(|it| AgentFolder::read(it))
        {
            let path = self.home.environment.in_home(path).unwrap_or_else(|| path.into());
            reach.add(if is_writable { Sight::Write } else { Sight::Read }, [path]);
        }
        Ok(Workplace { checkout, confinement: self.confinement().await?, reach, scratch })
    }
}
