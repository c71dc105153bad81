//! A window's session: the workspace that it shows, which is the person's own or the sample's.

pub mod attention;
mod batches;
mod life;
mod login;
mod polling;
mod workspace;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tokio::runtime::Handle;

use self::batches::batched;
use self::life::Desktop;
use self::workspace::Workspace;
use crate::app::dispatch::{dispatcher, mismatch};
use crate::app::{App, sample_dir};
use crate::git;
use crate::log::locked;
use crate::model::{Problem, ProblemCode, Result};
use crate::process::Environment;
use crate::services::Services;
use crate::services::jobs::Listener;
use crate::services::jobs::background::Trigger;
use crate::store::{Paths, private_folder};
use crate::trace::OrLog;
use crate::wire::{Destination, Event, SignIn, SignOut, State, TakeDestination};
use crate::workflows::stacks::make_sample;

/// An empty file in the sample's folder, which is there while the window shows the sample.
const IS_OPEN: &str = "is-open";

dispatcher! {
    Session:
    state() -> State;
    sign_in(SignIn) -> ();
    sign_out(SignOut) -> ();
    /// Switches to the sample project, making it if need be.
    open_sample() -> ();
    reset_sample() -> ();
    leave_sample() -> ();
    /// Where the last click on the tray or a notification leads, once.
    take_destination(TakeDestination) -> Option<Destination>;
}

#[derive(Clone)]
pub struct Session(Arc<Shared>);

struct Shared {
    environment: Environment,
    listener: Listener,
    runtime: Handle,
    own: Arc<Workspace>,
    sample: Mutex<Option<Arc<Workspace>>>,
    desktop: Arc<Desktop>,
}

impl Session {
    /// Call it inside a Tokio runtime. It comes back to the sample if that was open last.
    pub fn open(environment: Environment, listener: impl Fn(Event) + Send + Sync + 'static) -> Result<Self> {
        let desktop = Arc::new(Desktop::default());
        let for_events = desktop.clone();
        let runtime = Handle::current();
        let listener: Listener = Arc::new(batched(runtime.clone(), move |event| {
            for_events.on_event(&event);
            listener(event);
        }));
        let paths = Paths::of_user()?;
        let (folders, shell) = (paths.clone(), environment.clone());
        // The inbox does not wait for the shell. Diagnostics tells of folders that stay apart.
        std::thread::spawn(move || folders.join_shell_folders(&shell).or_log());
        let own = Workspace::new(App::new(environment.clone(), paths, None, listener.clone())?);
        let session =
            Self(Arc::new(Shared { environment, listener, runtime, own, sample: Mutex::default(), desktop }));
        if session.sample_dir().join(IS_OPEN).exists() {
            *locked(&session.0.sample) = session.new_sample().or_log();
        }
        Ok(session)
    }

    /// Begins polling, watching the analysis files, and resuming what was interrupted.
    pub fn start(&self) {
        self.0.own.start(&self.0.runtime, self.0.desktop.clone());
        locked(&self.0.sample).iter().for_each(|sample| sample.start(&self.0.runtime, Arc::default()));
    }

    /// Runs one command of the wire, and answers with JSON text.
    pub async fn call_for_json(&self, name: &str, mut request: Value) -> Result<String> {
        let (session, name) = (self.clone(), name.to_owned());
        let call = move || {
            let span = tracing::error_span!("command", %name);
            // The person's own workspace counts the command, because resetting the sample waits for the sample's work.
            session.0.runtime.block_on(session.0.own.services.jobs.run(span, async {
                let answer = match session.dispatch(&name, &mut request).await? {
                    None => session.app().app.dispatch(&name, &mut request).await?,
                    answer => answer,
                };
                answer.ok_or_else(|| mismatch(format!("no command is called {name}")))
            }))
        };
        let ended = |error| {
            Problem::new(ProblemCode::Cancelled, format!("Redress is ending: {error}."), "Start it again.")
        };
        self.0.runtime.spawn_blocking(call).await.map_err(ended)?
    }

    /// Closes a folder of the shell's to other users. A failure becomes a notice.
    pub fn keep_private(&self, folder: &std::path::Path) {
        private_folder(folder).unwrap_or_else(|problem| self.0.own.services.jobs.add_notice(problem));
    }

    pub fn app(&self) -> Arc<Workspace> {
        locked(&self.0.sample).clone().unwrap_or_else(|| self.0.own.clone())
    }

    pub async fn state(&self) -> Result<State> {
        let workspace = self.app();
        let Services { home, jobs, boards, accounts: service, .. } = &*workspace.services;
        let (accounts, settings) = (service.list(), home.config.settings(None));
        let mut notices = jobs.notices();
        notices.extend(git::find(&self.0.environment).err());
        notices.extend([accounts.as_ref().err(), settings.as_ref().err()].into_iter().flatten().cloned());
        Ok(State {
            is_sample: service.is_sample(),
            accounts: accounts.unwrap_or_default(),
            has_branches: boards.has_branches().or_log().unwrap_or_default(),
            sync: service.sync_state().or_log().unwrap_or_default(),
            notices,
            theme: settings.unwrap_or_default().theme,
        })
    }

    pub async fn sign_in(&self, request: SignIn) -> Result<()> {
        self.0.own.app.sign_in(request).await?;
        self.leave_sample().await?;
        self.0.own.services.accounts.set_syncing(true);
        self.0.own.services.jobs.emit(Trigger::SyncAsked);
        Ok(())
    }

    pub async fn sign_out(&self, request: SignOut) -> Result<()> {
        match self.app().services.accounts.is_sample() {
            true => self.leave_sample().await,
            false => self.0.own.app.sign_out(&request.host).await,
        }
    }

    pub async fn open_sample(&self) -> Result<()> {
        let sample = self.new_sample()?;
        sample.app.sync(false, &|_| {}).await?;
        // With no git or an old one, the rest of the sample still opens.
        if git::require_for_branches(&self.0.environment).await.is_ok() {
            let dir = self.sample_dir().join("storefront");
            make_sample(&dir)?;
            sample.app.open_branch(&dir, None).await?;
        }
        let flag = self.sample_dir().join(IS_OPEN);
        std::fs::write(&flag, "").map_err(|error| Problem::io("write", &flag, &error))?;
        sample.start(&self.0.runtime, Arc::default());
        self.show(Some(sample));
        Ok(())
    }

    pub async fn reset_sample(&self) -> Result<()> {
        // Its background work must have stopped before its files go, or it would write some of them back.
        let old = locked(&self.0.sample).clone();
        if let Some(old) = &old {
            old.services.jobs.close();
            old.services.jobs.closed().await;
        }
        App::delete_sample()?;
        self.open_sample().await
    }

    pub async fn leave_sample(&self) -> Result<()> {
        self.leave_sample_now()
    }

    fn leave_sample_now(&self) -> Result<()> {
        let flag = self.sample_dir().join(IS_OPEN);
        if flag.exists() {
            std::fs::remove_file(&flag).map_err(|error| Problem::io("remove", &flag, &error))?;
        }
        self.show(None);
        Ok(())
    }

    fn show(&self, sample: Option<Arc<Workspace>>) {
        let old = std::mem::replace(&mut *locked(&self.0.sample), sample);
        old.iter().for_each(|old| old.services.jobs.close());
        (self.0.listener)(Event::Changed { pull: None });
    }

    fn new_sample(&self) -> Result<Arc<Workspace>> {
        let listener = self.0.listener.clone();
        App::open_sample(self.0.environment.clone(), move |event| listener(event)).map(Workspace::new)
    }

    fn sample_dir(&self) -> PathBuf {
        sample_dir(&self.0.own.services.home.paths)
    }
}
