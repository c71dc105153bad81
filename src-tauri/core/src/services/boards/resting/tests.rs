//! Which closed pull requests are loaded, and what ends a rest.

use std::fs::{self, File};
use std::sync::Arc;
use std::time::SystemTime;

use super::*;
use crate::app::App;
use crate::model::{Author, Comment, Decision, NodeId, Pull, Thread, Timestamp, Work};
use crate::process::Environment;
use crate::services::Services;
use crate::store::Paths;

const NEWEST: u64 = CLOSELY_WATCHED as u64 + 6;
const ADVISED: &str = "recommendation: reject";
const DECIDED: &str = "decision: decline";

fn key(number: u64) -> PullKey {
    PullKey { host: "github.com".to_owned(), repo: "Acme/Shop".to_owned(), number }
}

/// A higher number was merged later.
fn merged(number: u64) -> Pull {
    let author = |login: &str| Author { login: login.to_owned(), ..Author::default() };
    let body = "The total ignores the discount.".to_owned();
    let comment = Comment { number: "1".to_owned(), author: author("reviewer"), body, ..Comment::default() };
    Pull {
        key: key(number),
        author: author("me"),
        viewer: "me".to_owned(),
        state: PullState::Merged,
        closed_at: Timestamp::from_second(number as i64).ok(),
        threads: vec![Thread {
            id: NodeId("thread".to_owned()),
            comments: vec![comment],
            ..Thread::default()
        }],
        ..Pull::default()
    }
}

/// Writes in place, and dates the folder and the file back, since a fresh fingerprint changes as it ages.
fn write(services: &Services, number: u64, keys: &str) {
    let path = services.home.analyses().unwrap().path(&key(number), &"comment-1".into());
    let folder = path.parent().unwrap();
    fs::create_dir_all(folder).unwrap();
    fs::write(&path, format!("---\n{keys}\n---\n")).unwrap();
    for path in [path.as_path(), folder] {
        File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
}

fn scene(files: &[(u64, &str)]) -> (tempfile::TempDir, Arc<App>) {
    let root = tempfile::tempdir().unwrap();
    let environment = Environment::from_pairs([("GH_TOKEN", "unused")]);
    let app = App::new(environment, Paths::under(root.path()), None, Arc::new(|_| {})).unwrap();
    app.services.home.db.put_pulls(&Vec::from_iter((1..=NEWEST).map(merged))).unwrap();
    files.iter().for_each(|(number, keys)| write(&app.services, *number, keys));
    rest(&app.services);
    (root, app)
}

fn rest(Services { boards, .. }: &Services) {
    boards.rest_closed(boards.known_pulls(|_| true).unwrap()).unwrap();
}

fn awake(services: &Services) -> Vec<u64> {
    services.boards.awake_pulls().unwrap().iter().map(|(key, _)| key.number).collect()
}

#[test]
fn a_rest_ends_with_whatever_could_bring_the_pull_request_back() {
    let (_root, app) = scene(&[(1, DECIDED), (2, "decision: ["), (3, ADVISED), (NEWEST, ADVISED)]);
    let (services, home) = (&*app.services, &app.services.home);
    assert_eq!(awake(services), [2, 1], "an unpublished decision, and a file that may hold one");

    write(services, NEWEST, DECIDED);
    write(services, 4, DECIDED);
    home.db.update_work(&key(5), |work| work.is_added = true).unwrap();
    home.db.put_pull(&Pull { state: PullState::Open, ..merged(6) }).unwrap();
    assert_eq!(awake(services), [NEWEST, 6, 5, 4, 2, 1]);

    write(services, 3, DECIDED);
    wake_edited(home, &services.jobs, |_| true).unwrap();
    rest(services);
    assert_eq!(awake(services), [NEWEST, 6, 5, 4, 3, 2, 1]);
}

#[test]
fn one_at_rest_still_serves_the_board_for_a_day_and_its_declines_for_good() {
    let published = "decision: decline\nexecuted_at: 2026-01-01T00:00:00Z";
    let (_root, app) = scene(&[(1, published)]);
    let Services { home, boards, .. } = &*app.services;
    let drafts = [(Decision::Decline, "It is applied later.".to_owned())].into();
    let work = Work { drafts, ..Work::default() };
    home.db.update_work(&key(1), |all| all.items.insert("thread".to_owned(), work)).unwrap();
    home.db.put_pull(&Pull { closed_at: Some(home.now()), ..merged(2) }).unwrap();
    rest(&app.services);
    assert_eq!(awake(&app.services), [0; 0]);
    assert_eq!(Vec::from_iter(boards.summaries().unwrap().iter().map(|it| it.view.number)), [2]);
    assert_eq!(boards.load_all().unwrap().count() as u64, NEWEST);

    let declined = boards.declined_in("acme/shop").unwrap().into_iter();
    let declined =
        declined.flat_map(|(key, points)| points.into_iter().map(move |it| (key.label(), it.body)));
    assert_eq!(
        Vec::from_iter(declined),
        [("Acme/Shop#1".to_owned(), merged(1).threads[0].comments[0].body.clone())]
    );
}
