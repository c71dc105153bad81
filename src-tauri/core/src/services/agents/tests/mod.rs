//! Jobs with the scripted agent of `tests/agent`, real git, and a PATH that holds no other agent.

mod checkout;
mod consent;
mod profiles;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::Job;
use crate::agent::Access;
use crate::app::App;
use crate::git::Repo;
use crate::git::testing::{Files, Rig};
use crate::log::Log;
use crate::model::{FileEdit, Patch, Phase, Result};
use crate::process::Environment;
use crate::store::Paths;

const AGENTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/agent");

struct Bench {
    rig: Rig,
    repo: Repo,
    app: Arc<App>,
    log: Log,
    bin: PathBuf,
    /// The scripted agent's command line.
    command: String,
}

impl Bench {
    async fn new(files: Files<'_>) -> Self {
        Self::on(Rig::new(files, &[("Add the cart", &[("cart.txt", "cart\n")])])).await
    }

    async fn on(rig: Rig) -> Self {
        let bin = rig.root.path().join("bin");
        fs::create_dir(&bin).unwrap();
        let bwrap = crate::platform::sandbox::CAN_CONFINE.then_some("bwrap");
        for name in ["git", "node", "sh", "cat", "touch"].into_iter().chain(bwrap) {
            let program = rig.environment.which(name).unwrap_or_else(|| panic!("This test needs {name}."));
            std::os::unix::fs::symlink(program, bin.join(name)).unwrap();
        }
        let environment: Environment = rig.environment.with("PATH", &bin);
        let app =
            App::new(environment, Paths::under(rig.root.path().join("app")), None, Arc::new(|_| {})).unwrap();
        app.services.home.db.put_pull(&rig.pull()).unwrap();
        let command = shell_words::join([
            "node",
            &format!("{AGENTS}/agent.mjs"),
            rig.home.join("script").to_str().unwrap(),
        ]);
        let bench = Self { repo: rig.fetched(false).await.0, rig, app, log: Log::silent(), bin, command };
        bench.set("agent", &bench.command);
        let folders = format!("{}:rw\n{AGENTS}", bench.rig.home.display());
        bench.app.services.home.config.set(None, "agent_folders", Some(&folders)).unwrap();
        bench
    }

    fn set(&self, key: &str, value: &str) {
        self.app.services.home.config.set(Some("acme/shop"), key, Some(value)).unwrap();
    }

    fn script(&self, script: Value) {
        fs::write(self.rig.home.join("script"), script.to_string()).unwrap();
    }

    fn plays(&self, steps: Value) {
        self.script(json!({ "rules": [{ "steps": steps }] }));
    }

    /// What the agent recorded, of one type.
    fn entries(&self, kind: &str) -> Vec<Value> {
        let record = fs::read_to_string(self.rig.home.join("script.record")).unwrap_or_default();
        let entries = record.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        entries.filter(|entry| entry["type"] == kind).collect()
    }

    fn column(&self, kind: &str, field: &str) -> Vec<Value> {
        self.entries(kind).iter().map(|entry| entry[field].clone()).collect()
    }

    fn logged(&self) -> Vec<String> {
        self.log.steps().into_iter().flat_map(|step| step.output).collect()
    }

    async fn job(&self, access: Access) -> Result<Patch> {
        self.job_on(access, &[], &[]).await
    }

    async fn job_on(&self, access: Access, base: &[FileEdit], own: &[FileEdit]) -> Result<Patch> {
        let board = self.app.services.boards.load(&self.rig.pull().key).unwrap();
        let step = self.log.begin(Phase::Fix, "Fix", None);
        let job =
            Job { board: &board, repo: &self.repo, head: &board.pull.head, base, own, access, step: &step };
        self.app
            .services
            .agents
            .run(job, async |agent| {
                agent.ask("Do it.").await?;
                agent.changes(&[]).await
            })
            .await
    }
}

async fn until<T>(probe: impl AsyncFn() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(found) = probe().await {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("It never happened.");
}
