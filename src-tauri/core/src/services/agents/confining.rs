//! Whether agents are confined here, what they may see, and what may start by itself where they are not.

use std::path::{Path, PathBuf};

use crate::agent::Workplace;
use crate::board::Board;
use crate::model::{AgentFolder, Problem, Result, Settings};
use crate::platform::real_path;
use crate::process::confinement::{Confinement, Reach, Sight};
use crate::services::agents::Agents;
use crate::trace::OrLog;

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
                "Read the comment and retry, or switch on “Start by itself unconfined” (`agent_unconfined`) in the repository's settings.",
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
        self.hide_clones(&mut reach, settings)?;
        Ok(Workplace { checkout, confinement: self.confinement().await?, reach, scratch })
    }

    /// A clone of the person's may lie in a folder of the system, such as `/opt`. It shows only if they say so.
    fn hide_clones(&self, reach: &mut Reach, settings: &Settings) -> Result<()> {
        let config = &self.home.config;
        let others =
            config.repos()?.into_iter().filter_map(|repo| config.settings(Some(&repo)).or_log()?.clone);
        let real = |path: &Path| real_path(path).ok();
        let chosen = reach.paths.iter().filter(|(_, sight)| *sight != Sight::Hidden);
        let chosen = Vec::from_iter(chosen.filter_map(|(path, _)| real(path)));
        // A clone of dotfiles can be the home folder, which is emptied anyway and has to be there.
        let home = self.home.environment.home().and_then(real);
        let clones = others.chain(settings.clone.clone()).filter_map(|clone| real(&clone)).filter(|clone| {
            home.as_ref() != Some(clone) && !chosen.iter().any(|folder| clone.starts_with(folder))
        });
        reach.add(Sight::Hidden, clones);
        Ok(())
    }
}
