//! A kept summary must be the one that a fresh start would derive, whoever changed what.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::Summary;

use crate::app::App;
use crate::model::{Author, Comment, Decided, Decision, NodeId, Problem, Pull, PullKey, Thread};
use crate::process::Clock;
use crate::process::Environment;
use crate::store::Paths;
use crate::wire::{InboxChanges, KnownPulls, OnItem, Search, View};

const PULLS: u64 = 3;
const BODIES: [&str; 3] =
    ["The total ignores the discount.", "Rounding loses a cent here.", "nit: rename the counter variable"];

/// A window, and a command line on the same files.
struct Scene {
    root: TempDir,
    runtime: Runtime,
    window: Arc<App>,
    command: Arc<App>,
}

fn key(number: u64) -> PullKey {
    PullKey { host: "github.com".to_owned(), repo: "acme/shop".to_owned(), number }
}

fn pull(number: u64, bodies: &[&str]) -> Pull {
    let author = |login: &str| Author { login: login.to_owned(), ..Author::default() };
    let thread = |(index, body): (usize, &&str)| Thread {
        id: NodeId(format!("thread-{index}")),
        comments: vec![Comment {
            number: index.to_string(),
            author: Author { is_bot: body.starts_with("nit"), ..author("reviewer-a") },
            body: (*body).to_owned(),
            ..Comment::default()
        }],
        ..Thread::default()
    };
    let threads = bodies.iter().enumerate().map(thread).collect();
    Pull { key: key(number), author: author("me"), viewer: "me".to_owned(), threads, ..Pull::default() }
}

fn open(root: &Path) -> Arc<App> {
    let environment = Environment::from_pairs([("GH_TOKEN", "unused")]);
    App::new(environment, Paths::under(root), None, Arc::new(|_| {})).unwrap()
}

/// It keeps summaries on disk, and runs nothing in the background.
fn open_window(root: &Path) -> Arc<App> {
    let app = open(root);
    app.services.boards.keep_summaries_on_disk();
    app
}

fn shown(app: &App) -> Value {
    let summaries = app.services.boards.summaries().unwrap();
    let mut all = json!(summaries.iter().map(|summary| &**summary).collect::<Vec<&Summary>>());
    // The key of a file changes once it is two seconds old, which can fall between two looks.
    all.as_array_mut().unwrap().iter_mut().for_each(|summary| summary["cache_key"] = Value::Null);
    let search = |summary: &Arc<Summary>| app.services.boards.items_with(summary, &["the"]).unwrap();
    json!([all, summaries.iter().map(search).collect::<Vec<_>>()])
}

impl Scene {
    fn new() -> Self {
        let (root, runtime) = (TempDir::new().unwrap(), Runtime::new().unwrap());
        let (window, command) = (open_window(root.path()), open(root.path()));
        for number in 1..=PULLS {
            command.services.home.db.put_pull(&pull(number, &BODIES)).unwrap();
        }
        Self { root, runtime, window, command }
    }

    fn restart(&mut self) {
        self.window = open_window(self.root.path());
    }

    fn file(&self, number: u64, item: usize) -> PathBuf {
        self.command
            .services
            .home
            .analyses()
            .unwrap()
            .path(&key(number), &format!("comment-{item}").as_str().into())
    }

    /// In place, and always with the same length.
    fn advise(&self, number: u64, item: usize, advice: &str) {
        let path = self.file(number, item);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("---\nrecommendation: {advice:<9}\n---\n")).unwrap();
    }

    fn decide(app: &App, number: u64, item: usize, decision: Decision) {
        let Ok(board) = app.services.boards.load(&key(number)) else { return };
        let Ok(item) = board.item(&format!("comment-{item}").as_str().into()) else { return };
        let decided = Decided {
            reply: Some("The caller applies it.".to_owned()),
            until: Clock::default().today().tomorrow().ok().filter(|_| decision == Decision::Defer),

            request: Some(item.feedback.request_digest.clone()),
            ..Decided::new(decision.into())
        };
        // A broken file refuses, which is a state like any other here.
        app.services.home.analyses().unwrap().decide(&board.pull, &item.feedback, &decided).ok();
    }

    fn change(&mut self, kind: u8, number: u64, item: usize) {
        let db = &self.command.services.home.db;
        match kind {
            0 => self.advise(number, item, "implement"),
            1 => self.advise(number, item, "reject"),
            2 => self.advise(number, item, "[broken"),
            3 => drop(fs::remove_file(self.file(number, item))),
            4 => Self::decide(&self.command, number, item, Decision::Decline),
            5 => Self::decide(&self.window, number, item, Decision::Implement),
            6 => Self::decide(&self.command, number, item, Decision::Defer),
            7 => drop(db.put_pull(&pull(number, &BODIES[..item])).unwrap()),
            8 => db.update_work(&key(number), |work| work.fold = !work.fold).unwrap(),
            9 => db.update_work(&key(number), |work| work.is_removed = !work.is_removed).unwrap(),
            10 => db.set_synced_at("github.com", jiff::Timestamp::now()).unwrap(),
            11 => {
                self.command.services.home.config.set(None, "nitpicks", (item > 0).then_some("hide")).unwrap()
            }
            12 => self
                .command
                .services
                .home
                .config
                .set(Some("acme/shop"), "agent", (item > 0).then_some("cat"))
                .unwrap(),
            _ => self.restart(),
        }
    }

    fn changes(&self, versions: &[String], most_rows: u32) -> InboxChanges {
        let request = KnownPulls { versions: versions.to_vec(), most_rows };
        self.runtime.block_on(self.window.inbox_changes(request)).unwrap()
    }

    fn boards_read(&self) -> usize {
        crate::log::locked(&self.window.services.boards.readings).len()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, failure_persistence: None, ..ProptestConfig::default() })]

    /// One number is of a pull request that starts with no more than files.
    #[test]
    fn kept_summaries_equal_fresh_ones(
        changes in prop::collection::vec((0..14u8, 1..=PULLS + 1, 0..BODIES.len()), 10..30),
    ) {
        let mut scene = Scene::new();
        shown(&scene.window);
        for (kind, number, item) in changes {
            scene.change(kind, number, item);
            prop_assert_eq!(shown(&scene.window), shown(&open(scene.root.path())), "after change {}", kind);
        }
    }
}

#[test]
fn a_start_derives_only_what_changed_meanwhile_and_survives_a_damaged_shelf() {
    let mut scene = Scene::new();
    let before = shown(&scene.window);
    scene.restart();
    scene.command.services.home.config.set(None, "theme", Some("dark")).unwrap();
    assert_eq!((shown(&scene.window), scene.boards_read()), (before, 0));

    scene.advise(2, 0, "reject");
    scene.restart();
    let after = shown(&scene.window);
    assert_eq!(scene.boards_read(), 1);

    for file in fs::read_dir(scene.root.path().join("data/summaries")).unwrap() {
        fs::write(file.unwrap().path(), "{\"view\":").unwrap();
    }
    scene.restart();
    assert_eq!((shown(&scene.window), scene.boards_read()), (after, 3));
}

#[test]
fn search_finds_the_same_when_its_texts_on_disk_have_gone_since_the_start() {
    let mut scene = Scene::new();
    let before = shown(&scene.window);
    scene.restart();
    scene.window.services.boards.summaries().unwrap();
    fs::remove_dir_all(scene.root.path().join("data/summaries")).unwrap();
    assert_eq!((shown(&scene.window), scene.boards_read()), (before, 3));
}

#[test]
fn a_watched_window_sees_its_own_write_at_once_and_anothers_when_it_is_told() {
    let scene = Scene::new();
    (1..=PULLS).for_each(|number| scene.advise(number, 0, "implement"));
    let (sender, told) = mpsc::channel();
    let _watcher =
        scene.window.services.home.analyses().unwrap().watch(move |_| sender.send(()).unwrap_or(())).unwrap();
    let is_current = || shown(&scene.window) == shown(&open(scene.root.path()));
    let hears = || {
        while !is_current() {
            told.recv_timeout(Duration::from_secs(15)).unwrap();
        }
    };
    assert!(is_current());
    Scene::decide(&scene.window, 1, 0, Decision::Decline);
    assert!(is_current());
    scene.advise(2, 0, "reject");
    hears();
    scene.advise(PULLS + 1, 1, "reject");
    hears();
    fs::rename(scene.root.path().join("sdlc/acme"), scene.root.path().join("away")).unwrap();
    hears();
}

#[test]
fn a_summary_lapses_on_the_day_that_an_item_comes_back_and_follows_live_state() {
    let scene = Scene::new();
    Scene::decide(&scene.window, 1, 0, Decision::Defer);
    let last = || scene.window.services.boards.summaries().unwrap().pop().unwrap();
    let (kept, tomorrow) = (last(), Clock::default().today().tomorrow().unwrap());
    assert_eq!(kept.view.items.iter().filter(|row| row.view == View::Deferred).count(), 1);
    let version = scene.window.services.home.db.pull_versions().unwrap().remove(0).1;
    let on = |day| scene.window.services.boards.summary(&key(1), Some(version.clone()), kept.cache_key, day);
    assert!(Arc::ptr_eq(&kept, &on(Clock::default().today())));
    assert!(!Arc::ptr_eq(&kept, &on(tomorrow)));

    scene.window.services.jobs.set_queued(&key(1), true);
    assert!(last().view.activity.is_some());
    scene.window.services.jobs.set_queued(&key(1), false);
    assert!(last().view.activity.is_none());
    scene.window.services.jobs.set_problem(&key(1), Some(Problem::blocked("It failed.", "Try again.")));
    assert!(last().view.problem.is_some());
}

#[test]
fn the_window_is_sent_only_what_it_lacks_with_the_most_urgent_first() {
    let scene = Scene::new();
    scene.command.services.home.db.put_pull(&pull(2, &["**Critical:** the token is logged."])).unwrap();
    let numbers = |changes: &InboxChanges| -> Vec<u64> {
        changes.changed.iter().map(|changed| changed.pull.number).collect()
    };
    assert_eq!(numbers(&scene.changes(&[], 1)), [2]);
    let all = scene.changes(&[], 100);
    assert_eq!((numbers(&all), all.versions.len()), (vec![2, 3, 1], 3));
    assert!(scene.changes(&all.versions, 100).changed.is_empty());
    scene.advise(3, 1, "reject");
    assert_eq!(numbers(&scene.changes(&all.versions, 100)), [3]);
}

#[test]
fn search_and_an_earlier_reason_reach_across_pull_requests() {
    let scene = Scene::new();
    scene.changes(&[], 1);
    let search = Search { text: " CENT Reviewer-a ".to_owned() };
    let found = scene.runtime.block_on(scene.window.matches(search)).unwrap();
    let mut found: Vec<_> =
        found.iter().flat_map(|it| it.ids.iter().map(|id| (it.pull.number, id.as_str()))).collect();
    found.sort();
    assert_eq!(found, [(1, "comment-1"), (2, "comment-1"), (3, "comment-1")]);
    assert!(scene.runtime.block_on(scene.window.matches(Search { text: " ".into() })).unwrap().is_empty());

    Scene::decide(&scene.command, 1, 0, Decision::Decline);
    let earlier = |id: &str| {
        scene.runtime.block_on(scene.window.item(OnItem { pull: key(2), id: id.into() })).unwrap().earlier
    };
    assert_eq!(earlier("comment-0").unwrap().when, "in acme/shop#1");
    assert!(earlier("comment-1").is_none());
}
