//! What every command works with: the app, the output, and the pull request or item that was named.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;

use redress_core::app::{App, Selector};
use redress_core::board::bare_number;
use redress_core::model::{Problem, ProblemCode, Pull, PullKey, Result};
use redress_core::process::Environment;
use redress_core::trace::OrLog;
use redress_core::wire::OnPull;

use crate::output::{Output, tell_problem};
use crate::progress::Progress;

pub struct Context {
    pub app: Arc<App>,
    pub output: Output,
    pub progress: Progress,
    pub is_sample: bool,
    /// The pull request whose work Ctrl-C cancels.
    selected: RefCell<Option<PullKey>>,
    is_cancelled: Cell<bool>,
}

impl Context {
    pub async fn open(is_sample: bool, output: Output) -> Result<Self> {
        let progress = Progress::on_stderr();
        let listening = progress.clone();
        let listener = move |event| listening.on_event(event);
        let app = match is_sample {
            true => App::open_sample(Environment::current(), listener)?,
            false => App::open(Environment::current(), listener)?,
        };
        if is_sample && app.list(None, false)?.is_empty() {
            app.sync(false, &|_| {}).await?;
        }
        let (selected, is_cancelled) = Default::default();
        Ok(Self { app, output, progress, is_sample, selected, is_cancelled })
    }

    /// For one call of the MCP server, whose terminal belongs to the agent.
    pub fn for_agent(app: Arc<App>, is_sample: bool) -> Self {
        let (output, progress) = (Output { is_json: false }, Progress::plain());
        Self { app, output, progress, is_sample, selected: RefCell::default(), is_cancelled: Cell::default() }
    }

    pub fn close(&self) {
        self.progress.clear();
        self.app.notices_and_remarks().iter().for_each(|notice| tell_problem("notice", notice));
    }

    pub async fn cancel(&self) {
        self.is_cancelled.set(true);
        if let Some(pull) = self.selected.take() {
            self.app.cancel_analysis(OnPull { pull: pull.clone() }).await.or_log();
            self.app.interrupt(&pull);
        }
    }

    /// Fails after Ctrl-C. Call it before each step that must not begin then.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.is_cancelled.get() { Err(interrupted()) } else { Ok(()) }
    }

    /// With no text, the pull request of the branch that is checked out here.
    pub async fn select(&self, text: Option<&str>) -> Result<Selector> {
        let selector = match text {
            Some("@") => self.app.open_branch(&here(), None).await?.into(),
            Some(text) => match bare_number(text) {
                Some(number) => self.app.select_number(&here(), number).await?,
                None => self.app.select(text)?,
            },
            None => self.app.select_current(&here(), true).await?,
        };
        self.selected.replace(Some(selector.pull.clone()));
        Ok(selector)
    }

    /// The repository that `--repo` names, under today's name.
    pub fn repo(&self, typed: Option<String>) -> Result<Option<String>> {
        typed.map(|typed| self.app.current_repo(&typed)).transpose()
    }

    /// Selects, and syncs what was selected if the forge can be asked.
    pub async fn select_synced(&self, text: Option<&str>) -> Result<Selector> {
        let pull = self.select(text).await?.pull;
        self.refresh(&pull, self.app.is_synced(&pull)?).await?;
        // The forge's spelling of the name counts from now on.
        self.select(text).await
    }

    pub async fn sync(&self, pull: &PullKey) -> Result<Pull> {
        self.progress.during(&format!("Sync {}", pull.label()), self.app.sync_pull(pull)).await
    }

    /// Syncs, and makes do with what is on this machine if `has_fallback` and the forge cannot be asked.
    pub async fn refresh(&self, pull: &PullKey, has_fallback: bool) -> Result<()> {
        let is_offline = |code| {
            matches!(code, ProblemCode::Unreachable | ProblemCode::RateLimited | ProblemCode::SignedOut)
        };
        match self.sync(pull).await {
            Err(problem) if has_fallback && is_offline(problem.code) => {
                let cause = format!("{} Redress goes on with what it has.", problem.cause);
                tell_problem("warning", &Problem { cause, ..problem });
                Ok(())
            }
            result => result.map(drop),
        }
    }
}

pub fn interrupted() -> Problem {
    Problem::new(ProblemCode::Cancelled, "The command was interrupted.", "Run it again to go on.")
}

pub fn here() -> PathBuf {
    std::env::current_dir().unwrap_or_else(|_| ".".into())
}
