//! Choosing an agent: what is installed, whether it answers, and what it has used today.

use std::fs;
use std::time::Duration;

use crate::agent::{Access, Launch, PROFILES, Profile, Run};
use crate::log::Log;
use crate::model::{Phase, Problem, ProblemCode, Result, first_chars};
use crate::process::confinement::Confinement;
use crate::services::agents::Agents;
use crate::wire::{AgentProfile, AgentTrial, AgentsView, TestAgent};

const TRIAL: Duration = Duration::from_secs(120);

impl Agents {
    /// Looks for each known agent along PATH, and starts none.
    pub async fn agents(&self) -> Result<AgentsView> {
        let view = |profile: &Profile| AgentProfile {
            name: profile.name.to_owned(),
            title: profile.title.to_owned(),
            is_installed: self.home.environment.which(profile.program).is_some(),
            has_client: self.home.environment.which(profile.name).is_some(),
            install: profile.install(),
        };
        let spent = self.spending().on(self.home.today())?;
        let unconfined = match self.confinement().await {
            Ok(Confinement::Works(_)) => None,
            Ok(Confinement::Absent(problem)) | Err(problem) => Some(problem),
        };
        Ok(AgentsView {
            unconfined,
            profiles: PROFILES.iter().map(view).collect(),
            runs_today: spent.runs,
            dollars_today: spent.dollars,
        })
    }

    /// One short turn in an empty folder, so no repository's code goes out.
    pub async fn test_agent(&self, request: TestAgent) -> Result<AgentTrial> {
        let launch = Launch::new(&request.agent, Access::Read, &self.home.environment)?;
        let parent = self.home.agent_dir();
        let folder = fs::create_dir_all(&parent)
            .and_then(|()| tempfile::tempdir_in(&parent))
            .map_err(|error| Problem::io("write in", &parent, &error))?;
        let settings = self.home.config.settings(None)?;
        let place = self.workplace(folder.path(), &parent, &settings).await?;
        let limit = TRIAL.min(Duration::from_secs(settings.agent_seconds.into()));
        let step = Log::silent().begin(Phase::Prepare, "Test the agent", None);

        let mut run = Run::start(launch, place, limit, None, &step).await?;
        let reply = run.ask(include_str!("../../../prompts/connection-test.md")).await;
        let name = run.name().to_owned();
        self.count_cost(run.end().await);
        match reply?.trim() {
            "" => Err(Problem::new(
                ProblemCode::Program,
                format!("{name} started, but its reply was empty."),
                "Check in a terminal that it is signed in and has a model, then try again.",
            )),
            reply => Ok(AgentTrial { name, reply: first_chars(reply, 300) }),
        }
    }
}
