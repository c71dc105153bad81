//! The services. Each owns its state and its locks, and uses only those that are listed after it.

pub mod boards;

pub mod clones;

pub mod agents;

pub mod accounts;

pub mod jobs;

use std::sync::Arc;

use self::accounts::Accounts;
use self::agents::Agents;
use self::boards::Boards;
use self::clones::Clones;
use self::jobs::{Jobs, Listener};
use crate::forge::Forge;
use crate::home::Home;

pub struct Services {
    pub home: Arc<Home>,
    pub jobs: Arc<Jobs>,
    pub accounts: Arc<Accounts>,
    pub agents: Arc<Agents>,
    pub clones: Arc<Clones>,
    pub boards: Boards,
}

impl Services {
    /// `sample` stands in for every account in the sample project.
    pub fn new(home: Home, sample: Option<Arc<dyn Forge>>, listener: Listener) -> Self {
        let home = Arc::new(home);
        let jobs = Arc::new(Jobs::new(home.clone(), listener));
        let accounts = Arc::new(Accounts::new(home.clone(), jobs.clone(), sample));
        let agents = Arc::new(Agents::new(home.clone(), jobs.clone(), accounts.clone()));
        let clones = Arc::new(Clones::new(home.clone(), jobs.clone(), accounts.clone()));
        let boards =
            Boards::new(home.clone(), jobs.clone(), accounts.clone(), agents.clone(), clones.clone());
        // After a crash, nothing may be read while it is half under one name and half under the other.
        if let Err(problem) = boards.move_renames() {
            jobs.add_notice(problem);
        }
        Self { home, jobs, accounts, agents, clones, boards }
    }
}
