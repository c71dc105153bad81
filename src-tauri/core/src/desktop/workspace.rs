//! An app as a window runs it: polling, watching for other processes' changes, and reacting by itself.

use std::sync::Arc;

use tokio::runtime::Handle;
use tokio::sync::Notify;

use super::attention::Attention;
use super::life::Desktop;
use super::polling::keep_polling;
use crate::app::App;
use crate::app::react::Reactor;
use crate::services::Services;
use crate::services::jobs::background::Trigger;

pub struct Workspace {
    pub app: Arc<App>,
    pub services: Arc<Services>,
    pub attention: Attention,
}

impl Workspace {
    pub fn new(app: Arc<App>) -> Arc<Self> {
        let services = app.services.clone();
        Arc::new(Self { app, attention: Attention::new(services.clone()), services })
    }

    pub fn start(&self, runtime: &Handle, desktop: Arc<Desktop>) {
        let Services { jobs, agents, boards, .. } = &*self.services;
        if !Reactor::subscribe(&self.services, runtime.clone()) {
            return;
        }
        agents.ask_the_person();
        boards.keep_summaries_on_disk();
        let (early, watched, app) = (self.services.clone(), self.services.clone(), self.app.clone());
        // The inbox is worked out while the web view starts.
        jobs.spawn(runtime, async move || drop(early.boards.summaries()));
        jobs.spawn_loop(runtime, async move || {
            tokio::join!(watch_analyses(&watched), watch_sign_ins(&watched));
        });
        jobs.spawn_loop(runtime, async move || keep_polling(&app, &desktop.alarm, || desktop.tick()).await);
    }
}

/// Tells the window when another tool writes an analysis file, and follows the root if its setting changes.
async fn watch_analyses(Services { home, jobs, .. }: &Services) {
    loop {
        let root = home.analysis_root().ok();
        home.note_analysis_root();
        let told = jobs.clone();
        let watcher = home.analyses().and_then(|files| files.watch(move || told.changed()));
        if let (Err(problem), Some(_)) = (&watcher, &root) {
            jobs.add_notice(problem.clone());
        }
        while home.analysis_root().ok() == root {
            home.settings_changed.notified().await;
        }
    }
}

/// Shows the window at once that another process signed in or out.
async fn watch_sign_ins(Services { accounts, jobs, .. }: &Services) {
    let woken = Arc::new(Notify::new());
    let wake = woken.clone();
    let _watcher = match accounts.sign_ins().watch(move || wake.notify_one()) {
        Ok(watcher) => watcher,
        Err(problem) => return jobs.add_notice(problem),
    };
    loop {
        woken.notified().await;
        jobs.changed();
        if accounts.list().is_ok_and(|accounts| !accounts.is_empty()) {
            jobs.emit(Trigger::SyncAsked);
        }
    }
}
