//! An app as a window runs it: polling, watching for other processes' changes, and reacting by itself.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use super::attention::Attention;
use super::life::Desktop;
use super::polling::keep_polling;
use crate::app::App;
use crate::app::react::Reactor;
use crate::home::Home;
use crate::model::PullKey;
use crate::services::Services;
use crate::services::boards::resting::wake_edited;
use crate::services::jobs::background::Trigger;
use crate::store::ChangedFolders;
use crate::trace::OrLog;

/// Watching a very large folder can take long to begin, which must not hold up the first poll.
const LONGEST_WAIT_FOR_WATCH: Duration = Duration::from_secs(1);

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
        let Services { jobs, agents, boards, accounts, .. } = &*self.services;
        if !Reactor::subscribe(&self.services, runtime.clone()) {
            return;
        }
        agents.ask_the_person();
        boards.keep_summaries_on_disk();
        // The first poll is about to begin, and until it ends nothing may pass for up to date.
        accounts.set_syncing(true);
        let [analyses, sign_ins, proposals] = [(); 3].map(|()| self.services.clone());
        let (app, watching) = (self.app.clone(), CancellationToken::new());
        let has_begun = watching.clone();
        jobs.spawn_loop(runtime, async move || watch_analyses(&analyses, || has_begun.cancel()).await);
        jobs.spawn_loop(runtime, async move || watch_sign_ins(&sign_ins).await);
        jobs.spawn_loop(runtime, async move || watch_proposals(&proposals).await);
        jobs.spawn_loop(runtime, async move || {
            // The inbox is worked out while the web view starts. One step follows another, which leaves a core to
            // the web view, and what was seen of the files is kept only once they are watched.
            tokio::time::timeout(LONGEST_WAIT_FOR_WATCH, watching.cancelled()).await.or_log();
            let Services { jobs, boards, .. } = &*app.services;
            let span = tracing::error_span!("job", name = "read the inbox");
            jobs.run(span, async { boards.summaries() }).await.or_log();
            keep_polling(&app, &desktop.alarm, || desktop.tick()).await
        });
    }
}

/// Tells the window when another tool writes an analysis file, and follows the root if its setting changes.
/// `on_begun` is called once the watch is set or has failed.
async fn watch_analyses(Services { home, jobs, .. }: &Services, on_begun: impl Fn()) {
    loop {
        let root = home.analysis_root().or_log();
        home.note_analysis_root();
        let (shared_home, told) = (home.clone(), jobs.clone());
        let on_change = move |folders| {
            let keys = pulls_in(&shared_home, folders);
            wake_edited(&shared_home, &told, |key| keys.as_ref().is_none_or(|keys| keys.contains(key)))
                .or_log();
            match keys {
                Some(keys) => keys.iter().for_each(|key| told.pull_changed(key)),
                None => told.changed(),
            }
        };
        let watch = async {
            let watcher = home.analyses().and_then(|files| files.watch(on_change));
            on_begun();
            match watcher {
                Ok(watcher) => watcher.run().await,
                Err(problem) if root.is_some() => jobs.add_notice(problem),
                // Settings that cannot be read are shown on every screen already.
                Err(_) => {}
            }
            std::future::pending().await
        };
        let root_changed = async {
            while home.analysis_root().ok() == root {
                home.settings_changed.notified().await;
            }
        };
        tokio::select! {
            () = watch => {}
            () = root_changed => {}
        }
    }
}

/// The pull requests that the folders belong to, or `None` if that is not known for each of them.
/// A folder does not name its host, so the keys come from the pull requests that have been synced.
fn pulls_in(home: &Home, folders: ChangedFolders) -> Option<Vec<PullKey>> {
    let (folders, synced) = (folders?, home.cached_keys().or_log()?);
    let mut keys = Vec::new();
    for (repo, number) in folders {
        let is_owner = |key: &&PullKey| key.number == number && key.repo.eq_ignore_ascii_case(&repo);
        let mut owners = synced.iter().filter(is_owner).peekable();
        owners.peek()?;
        keys.extend(owners.cloned());
    }
    Some(keys)
}

/// Shows the window at once that another process signed in or out.
async fn watch_sign_ins(Services { accounts, jobs, .. }: &Services) {
    let (shared_accounts, told) = (accounts.clone(), jobs.clone());
    let on_change = move || {
        told.changed();
        if shared_accounts.list().or_log().is_some_and(|accounts| !accounts.is_empty()) {
            told.emit(Trigger::SyncAsked);
        }
    };
    match accounts.sign_ins().watch(on_change) {
        Ok(watcher) => watcher.run().await,
        Err(problem) => jobs.add_notice(problem),
    }
}

/// Shows the window at once what the person's own agent has proposed.
async fn watch_proposals(Services { boards, jobs, .. }: &Services) {
    let told = jobs.clone();
    match boards.proposal_stamps().watch(move || told.changed()) {
        Ok(watcher) => watcher.run().await,
        Err(problem) => jobs.add_notice(problem),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Pull;
    use crate::process::Environment;
    use crate::store::Paths;

    #[tokio::test(flavor = "multi_thread")]
    async fn a_panic_in_the_file_watcher_is_shown_and_watching_goes_on() {
        let root = tempfile::TempDir::new().unwrap();
        let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
        let has_panicked = std::sync::atomic::AtomicBool::new(false);
        let listener = move |_| {
            if std::thread::current().name() == Some("analysis files") {
                assert!(has_panicked.swap(true, std::sync::atomic::Ordering::Relaxed), "a fault");
                sender.send(()).or_log();
            }
        };
        let environment = Environment::from_pairs([("LANG", "C")]);
        let app = App::new(environment, Paths::under(root.path()), None, Arc::new(listener)).unwrap();
        let (services, jobs) = (app.services.clone(), &app.services.jobs);
        let folder = services.home.analysis_root().unwrap().join("acme/shop/pull-requests/1/feedback");
        std::fs::create_dir_all(&folder).unwrap();
        jobs.spawn_loop(&Handle::current(), async move || watch_analyses(&services, || {}).await);

        let mut writes = 0..1000;
        while events.try_recv().is_err() {
            let number = writes.next().expect("a change is noticed after the panic");
            std::fs::write(folder.join("comment-1.md"), number.to_string()).unwrap();
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
        assert_eq!(jobs.notices()[0].cause, "Redress met a fault of its own: a fault.");
        jobs.close();
        jobs.closed().await;
    }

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
