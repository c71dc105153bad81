//! An app as a window runs it: polling, watching for other processes' changes, and reacting by itself.

use std::sync::Arc;

use tokio::runtime::Handle;
use tokio::sync::Notify;

use super::attention::Attention;
use super::life::Desktop;
use super::polling::keep_polling;
use crate::app::App;
use crate::app::react::Reactor;
use crate::home::Home;
use crate::model::PullKey;
use crate::services::Services;
use crate::services::jobs::background::Trigger;
use crate::store::ChangedFolders;
use crate::trace::OrLog;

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
        jobs.spawn(runtime, async move || {
            let span = tracing::error_span!("job", name = "read the inbox");
            early.jobs.run(span, async { early.boards.summaries() }).await.or_log();
        });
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
        let (shared_home, told) = (home.clone(), jobs.clone());
        let on_change = move |folders| match pulls_in(&shared_home, folders) {
            Some(keys) => keys.iter().for_each(|key| told.pull_changed(key)),
            None => told.changed(),
        };
        let watcher = home.analyses().and_then(|files| files.watch(on_change));
        if let (Err(problem), Some(_)) = (&watcher, &root) {
            jobs.add_notice(problem.clone());
        }
        while home.analysis_root().ok() == root {
            home.settings_changed.notified().await;
        }
    }
}

/// The pull requests that the folders belong to, or `None` if that is not known for each of them.
/// A folder does not name its host, so the keys come from the pull requests that have been synced.
fn pulls_in(home: &Home, folders: ChangedFolders) -> Option<Vec<PullKey>> {
    let (folders, synced) = (folders?, home.db.pull_versions().ok()?);
    let mut keys = Vec::new();
    for (repo, number) in folders {
        let is_owner = |key: &&PullKey| key.number == number && key.repo.eq_ignore_ascii_case(&repo);
        let mut owners = synced.iter().map(|(key, _)| key).filter(is_owner).peekable();
        owners.peek()?;
        keys.extend(owners.cloned());
    }
    Some(keys)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Pull;
    use crate::process::Environment;
    use crate::store::Paths;

    #[test]
    fn a_changed_folder_names_its_synced_pull_requests_on_every_host() {
        let root = tempfile::TempDir::new().unwrap();
        let environment = Environment::from_pairs([("GH_TOKEN", "unused")]);
        let app = App::new(environment, Paths::under(root.path()), None, Arc::new(|_| {})).unwrap();
        let home = &app.services.home;
        for key in ["github.com/acme/shop#1", "git.example.com/acme/shop#1", "github.com/acme/shop#2"] {
            home.db.put_pull(&Pull { key: key.parse().unwrap(), ..Pull::default() }).unwrap();
        }
        let named = |numbers: &[u64]| {
            let folders = numbers.iter().map(|number| ("Acme/Shop".to_owned(), *number)).collect();
            let mut keys: Vec<String> =
                pulls_in(home, Some(folders))?.into_iter().map(String::from).collect();
            keys.sort();
            Some(keys)
        };
        assert_eq!(named(&[1]).unwrap(), ["git.example.com/acme/shop#1", "github.com/acme/shop#1"]);
        assert_eq!(named(&[2, 3]), None, "number 3 was never synced, so its key is not known");
    }
}
