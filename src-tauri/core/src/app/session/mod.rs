//! A window's session: the app that it shows, the person's own or the sample, and that app's polling.

mod desktop;
mod polling;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use super::live::Background;
use super::wire::{self, Event, SignIn, SignOut, State};
use super::{App, Listener, locked, sample_dir};
use crate::git;
use crate::model::{Problem, ProblemCode, Result};
use crate::process::Environment;
use crate::store::{Paths, private_folder};

/// Watching and polling, which never end.
const STANDING_TASKS: usize = 2;

#[derive(Clone)]
pub struct Session(Arc<Shared>);

struct Shared {
    environment: Environment,
    listener: Listener,
    runtime: Handle,
    own: Arc<App>,
    sample: Mutex<Option<Arc<App>>>,
    desktop: Arc<desktop::Desktop>,
}

impl Session {
    /// Call it inside a Tokio runtime. It comes back to the sample if that was open last.
    pub fn open(environment: Environment, listener: impl Fn(Event) + Send + Sync + 'static) -> Result<Self> {
        let desktop = Arc::new(desktop::Desktop::default());
        let heard = desktop.clone();
        let listener: Listener = Arc::new(move |event| {
            heard.hear(&event);
            listener(event);
        });
        let own = App::new(environment.clone(), Paths::of_user()?, None, listener.clone())?;
        let runtime = Handle::current();
        let session =
            Self(Arc::new(Shared { environment, listener, runtime, own, sample: Mutex::default(), desktop }));
        if session.sample_flag().exists() {
            *locked(&session.0.sample) = session.new_sample().ok();
        }
        Ok(session)
    }

    /// Begins polling, watching the analysis files, and resuming what was interrupted.
    pub fn start(&self) {
        self.0.own.start(&self.0.runtime, self.0.desktop.clone());
        locked(&self.0.sample).iter().for_each(|sample| sample.start(&self.0.runtime, Arc::default()));
    }

    /// Runs one command of the wire. A panic in it is a problem to show, not the end of the app.
    pub async fn call(&self, name: &str, request: Value) -> Result<Value> {
        serde_json::from_str(&self.call_for_json(name, request).await?).map_err(wire::mismatch)
    }

    /// As `call`, with the answer as JSON text.
    pub async fn call_for_json(&self, name: &str, request: Value) -> Result<String> {
        let (session, name) = (self.clone(), name.to_owned());
        let call = move || session.0.runtime.block_on(wire::dispatch(&session, &name, request));
        self.0.runtime.spawn_blocking(call).await.unwrap_or_else(|error| {
            let cause = format!("Redress met a fault of its own: {error}.");
            Err(Problem::new(ProblemCode::Program, cause, "Try again. Your decisions and drafts are kept."))
        })
    }

    /// Closes a folder of the shell's to other users. A failure becomes a notice.
    pub fn keep_private(&self, folder: &std::path::Path) {
        private_folder(folder).unwrap_or_else(|problem| self.0.own.add_notice(problem));
    }

    pub(super) fn app(&self) -> Arc<App> {
        locked(&self.0.sample).clone().unwrap_or_else(|| self.0.own.clone())
    }

    pub(super) async fn state(&self) -> Result<State> {
        let app = self.app();
        let (accounts, settings) = (app.accounts(), app.config.settings(None));
        let mut notices = app.notices();
        notices.extend(git::find(&self.0.environment).err());
        notices.extend([accounts.as_ref().err(), settings.as_ref().err()].into_iter().flatten().cloned());
        Ok(State {
            is_sample: app.sample.is_some(),
            accounts: accounts.unwrap_or_default(),
            has_branches: app.has_branches().unwrap_or_default(),
            sync: app.sync_state().unwrap_or_default(),
            notices,
            theme: settings.unwrap_or_default().theme,
        })
    }

    pub(super) async fn sign_in(&self, request: SignIn) -> Result<()> {
        self.0.own.sign_in(request).await?;
        self.leave_sample().await?;
        locked(&self.0.own.sync).is_running = true;
        self.0.own.in_background(async |app| drop(app.sync_now().await));
        Ok(())
    }

    pub(super) async fn sign_out(&self, request: SignOut) -> Result<()> {
        match self.app().sample {
            Some(_) => self.leave_sample().await,
            None => self.0.own.sign_out(&request.host).await,
        }
    }

    pub(super) async fn open_sample(&self) -> Result<()> {
        let sample = self.new_sample()?;
        sample.sync(&|_| {}).await?;
        // With no git the rest of the sample still opens, under the notice that says so.
        if git::find(&self.0.environment).is_ok() {
            sample.open_sample_branch(&sample_dir(&self.0.own.paths).join("storefront")).await?;
        }
        let flag = self.sample_flag();
        std::fs::write(&flag, "").map_err(|error| Problem::io("write", &flag, &error))?;
        sample.start(&self.0.runtime, Arc::default());
        self.show(Some(sample));
        Ok(())
    }

    pub(super) async fn reset_sample(&self) -> Result<()> {
        // Its background work must have stopped before its files go, or it would write some of them back.
        let old = locked(&self.0.sample).clone();
        if let Some(old) = &old {
            old.stop().await;
        }
        App::delete_sample()?;
        self.open_sample().await
    }

    pub(super) async fn leave_sample(&self) -> Result<()> {
        self.leave_sample_now()
    }

    fn leave_sample_now(&self) -> Result<()> {
        let flag = self.sample_flag();
        if flag.exists() {
            std::fs::remove_file(&flag).map_err(|error| Problem::io("remove", &flag, &error))?;
        }
        self.show(None);
        Ok(())
    }

    fn show(&self, sample: Option<Arc<App>>) {
        let old = std::mem::replace(&mut *locked(&self.0.sample), sample);
        old.iter().filter_map(|old| old.background.get()).for_each(|background| background.closed.cancel());
        (self.0.listener)(Event::Changed);
    }

    fn new_sample(&self) -> Result<Arc<App>> {
        let listener = self.0.listener.clone();
        App::open_sample(self.0.environment.clone(), move |event| listener(event))
    }

    fn sample_flag(&self) -> PathBuf {
        sample_dir(&self.0.own.paths).join("is-open")
    }
}

impl App {
    /// The next `open_sample` makes the project afresh.
    pub fn delete_sample() -> Result<()> {
        let dir = sample_dir(&Paths::of_user()?);
        let remove = |dir: &std::path::Path| match std::fs::remove_dir_all(dir) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                Err(Problem::io("remove", dir, &error))
            }
            Ok(()) | Err(_) => Ok(()),
        };
        // It is moved aside first, because a window that still shows it makes lock files as it reads.
        let aside = dir.with_extension("old");
        remove(&aside)?;
        let is_moved = std::fs::rename(&dir, &aside).is_ok();
        remove(if is_moved { &aside } else { &dir })
    }

    fn start(self: &Arc<Self>, runtime: &Handle, desktop: Arc<desktop::Desktop>) {
        let background = Background {
            app: Arc::downgrade(self),
            runtime: runtime.clone(),
            closed: CancellationToken::new(),
            tasks: Arc::default(),
        };
        if self.background.set(background).is_ok() {
            // The inbox is worked out while the web view starts.
            self.in_background(async |app| drop(app.summaries()));
            self.in_background(async |app| {
                tokio::join!(app.watch(), app.follow_sign_ins());
            });
            self.in_background(async move |app| app.keep_polling(&desktop.alarm, || desktop.tick()).await);
        }
    }

    async fn stop(&self) {
        if let Some(background) = self.background.get() {
            background.closed.cancel();
            drop(background.tasks.write().await);
        }
    }

    /// Tells the window when another tool writes an analysis file, and follows the root if its setting changes.
    async fn watch(&self) {
        loop {
            let root = self.config.settings(None).ok().map(|settings| settings.analysis_root);
            self.note_analysis_root();
            let listener = self.listener.clone();
            let watcher = self.analyses().and_then(|files| files.watch(move || listener(Event::Changed)));
            if let (Err(problem), Some(_)) = (&watcher, &root) {
                locked(&self.notices).push(problem.clone());
            }
            while self.config.settings(None).ok().map(|settings| settings.analysis_root) == root {
                self.settings_changed.notified().await;
            }
        }
    }
}
