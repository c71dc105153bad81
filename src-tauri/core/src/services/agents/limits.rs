//! How many agents run at once, and how many in a day. Both hold across processes.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use crate::log::StepHandle;
use crate::model::{Problem, Result};
use crate::process::cancelled;
use crate::services::agents::Agents;
use crate::store::{DailyUsage, Lock, Spending};
use crate::trace::OrLog;

/// The right to run one agent.
pub struct Slot {
    /// An empty folder that no other run uses.
    pub folder: PathBuf,
    _lock: Lock,
}

impl Agents {
    pub async fn take_slot(&self, step: &StepHandle) -> Result<Slot> {
        let mut has_waited = false;
        while !step.cancel().is_cancelled() {
            let count = self.home.config.settings(None)?.agent_parallel;
            for number in (0..count).map(|number| number.to_string()) {
                if let Some(lock) = Lock::try_take(self.home.lock_path("agent", &number))? {
                    let folder = self.home.agent_dir().join(number);
                    // A killed Redress leaves its checkout behind. The next one has a new name, so this may fail.
                    fs::remove_dir_all(&folder).or_log();
                    return Ok(Slot { folder, _lock: lock });
                }
            }
            if !std::mem::replace(&mut has_waited, true) {
                step.output(format!(
                    "Waiting for another run of the agent to end: the limit is {count} at once."
                ));
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Err(cancelled())
    }

    pub fn check_daily_cap(&self) -> Result<()> {
        self.below_cap(&self.spending().on(self.home.today())?)
    }

    pub fn count_run(&self) -> Result<()> {
        self.spending().update(self.home.today(), |spent| self.below_cap(spent).map(|()| spent.runs += 1))
    }

    /// An answer that was paid for is worth more than this sum, so a failure to store it is let go.
    pub fn count_cost(&self, dollars: f64) {
        let add = |spent: &mut DailyUsage| {
            spent.dollars += dollars;
            Ok(())
        };
        self.spending().update(self.home.today(), add).or_log();
    }

    pub fn spending(&self) -> Spending {
        Spending::new(self.home.agent_dir().join("today.json"))
    }

    fn below_cap(&self, spent: &DailyUsage) -> Result<()> {
        let cap = self.home.config.settings(None)?.agent_daily_runs;
        if spent.runs < cap {
            return Ok(());
        }
        Err(Problem::blocked(
            format!("The agent has reached its daily cap on runs, which is {cap}."),
            "Try again tomorrow, or raise the setting `agent_daily_runs`.",
        ))
    }
}
