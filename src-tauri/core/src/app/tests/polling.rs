//! Polls of the sample project, and of hosts on loopback that have no pull requests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use jiff::SignedDuration;
use serde_json::json;

use std::sync::Mutex;
use std::sync::atomic::Ordering;

use crate::app::App;
use crate::forge::{Forge, SAMPLE_HOST, Sample};
use crate::log::locked;
use crate::model::SyncRecords;
use crate::model::{ProblemCode, Pull, Timestamp};
use crate::process::Environment;
use crate::store::{Db, Paths};
use crate::wire::Event;
use crate::workflows::sync::{Occasion, sync};

struct Bench {
    dir: tempfile::TempDir,
    app: Arc<App>,
    events: Arc<Mutex<Vec<&'static str>>>,
}

impl Bench {
    fn new(dir: tempfile::TempDir, forge: Option<Arc<dyn Forge>>) -> Self {
        let events = Arc::new(Mutex::new(Vec::new()));
        let heard = Arc::clone(&events);
        let listener = move |event: Event| {
            locked(&heard).push(if matches!(event, Event::Synced) { "synced" } else { "changed" });
        };
        let environment = Environment::from_pairs([("LANG", "C")]);
        let app = App::new(environment, Paths::under(dir.path()), forge, Arc::new(listener)).unwrap();
        Self { dir, app, events }
    }

    async fn of_sample() -> (Self, Sample) {
        let dir = tempfile::tempdir().unwrap();
        let sample = Sample::open(&dir.path().join("forge")).unwrap();
        let bench = Self::new(dir, Some(Arc::new(sample.clone())));
        bench.poll().await;
        (bench, sample)
    }

    async fn poll(&self) -> Vec<&'static str> {
        locked(&self.events).clear();
        sync(&self.app.services, Occasion::Poll, &|_| {}).await.ok();
        locked(&self.events).clone()
    }

    fn sync_records(&self) -> SyncRecords {
        self.app.services.home.db.sync_records(SAMPLE_HOST).unwrap()
    }

    fn change_sync_records(&self, change: impl FnOnce(&mut SyncRecords)) {
        let mut sync_records = self.sync_records();
        change(&mut sync_records);
        self.app.services.home.db.put_sync_records(SAMPLE_HOST, &sync_records).unwrap();
    }

    async fn add_host(&self) -> Host {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let host = Host::default();
        let served = host.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| served.answer(stream)));
        let request = json!({ "host": url, "token": "a-token-1234", "in_memory": true });
        self.app.services.accounts.sign_in(serde_json::from_value(request).unwrap()).await.unwrap();
        host.take_requests();
        host
    }

    fn codes(&self) -> Vec<ProblemCode> {
        self.app.services.accounts.sync_problems().iter().map(|problem| problem.code).collect()
    }
}

#[derive(Clone, Default)]
struct Host {
    /// The status line's end and any headers. Empty for a plain success.
    head: Arc<Mutex<String>>,
    cost: Arc<AtomicUsize>,
    requests: Arc<AtomicUsize>,
}

impl Host {
    fn answer(&self, mut stream: std::net::TcpStream) {
        let mut reader = BufReader::new(&stream);
        let head: Vec<_> =
            reader.by_ref().lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        reader.read_exact(&mut vec![0; length.parse().unwrap()]).unwrap();
        self.requests.fetch_add(1, Ordering::SeqCst);
        let none = json!({ "nodes": [], "pageInfo": { "hasNextPage": false } });
        let limit = json!({ "cost": self.cost.load(Ordering::SeqCst) });
        let viewer = json!({ "login": "me", "pullRequests": none });
        let body = json!({ "data": { "viewer": viewer, "assigned": none, "rateLimit": limit } });
        let (body, head) = (body.to_string(), locked(&self.head).clone());
        let head = if head.is_empty() { "200 OK" } else { head.as_str() };
        write!(
            stream,
            "HTTP/1.1 {head}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
    }

    fn say(&self, head: &str) {
        *locked(&self.head) = head.to_owned();
    }

    fn take_requests(&self) -> usize {
        self.requests.swap(0, Ordering::SeqCst)
    }
}

fn ago(minutes: i64) -> Timestamp {
    Timestamp::now() - SignedDuration::from_mins(minutes)
}

#[tokio::test]
async fn a_poll_with_nothing_new_rewrites_nothing_and_sends_one_small_event() {
    let (bench, sample) = Bench::of_sample().await;
    let before = (bench.app.services.home.db.pull_versions().unwrap(), bench.sync_records());
    assert_eq!(before.0.len(), 9);
    assert_eq!(bench.poll().await, ["synced"]);
    assert_eq!((bench.app.services.home.db.pull_versions().unwrap(), bench.sync_records()), before);

    sample.edit(|pulls| pulls[0].title = "Renamed".to_owned()).unwrap();
    assert!(bench.poll().await.contains(&"changed"));
    assert_eq!(bench.poll().await, ["synced"]);
}

#[tokio::test]
async fn checks_are_expected_just_after_a_push_and_then_only_while_one_is_pending() {
    let (bench, _) = Bench::of_sample().await;
    let boards = &bench.app.services.boards;
    let cases = [
        ("shop#466", 2, true),
        ("shop#466", 4, false),
        ("billing-api#131", 59, true),
        ("billing-api#131", 61, false),
    ];
    for (name, minutes, is_expected) in cases {
        boards.expect_checks(&format!("{SAMPLE_HOST}/acme/{name}").parse().unwrap());
        let later = ago(-minutes);
        assert_eq!(boards.expects_checks_at(later), is_expected, "{name} {minutes}");
    }
}

#[tokio::test]
async fn what_a_command_wrote_meanwhile_reaches_the_window_with_the_next_poll() {
    let (bench, _) = Bench::of_sample().await;
    let other = Db::open(bench.dir.path().join("data/redress.db")).unwrap();
    let key = other.pull_versions().unwrap().remove(0).0;
    other.update_work(&key, |work| work.is_removed = true).unwrap();
    assert_eq!([bench.poll().await, bench.poll().await], [["changed"], ["synced"]]);
    bench.app.services.home.config.set(None, "poll_seconds", Some("30")).unwrap();
    assert_eq!([bench.poll().await, bench.poll().await], [["changed"], ["synced"]]);
}

#[tokio::test]
async fn edits_are_checked_for_every_ten_minutes_whichever_way_the_clock_moved() {
    let (bench, _) = Bench::of_sample().await;
    for (minutes, is_checked) in [(9, false), (10, true), (-60, true)] {
        let last = ago(minutes);
        bench.change_sync_records(|seen| seen.checked_at = last);
        bench.poll().await;
        assert_eq!(bench.sync_records().checked_at != last, is_checked, "{minutes}");
    }
}

#[tokio::test]
async fn a_change_that_left_no_mark_is_read_in_its_turn_or_after_a_day() {
    let (bench, _) = Bench::of_sample().await;
    let db = &bench.app.services.home.db;
    let key = db.pull_versions().unwrap().remove(0).0;
    let true_pull = db.pull(&key).unwrap().unwrap();
    for (read, checked, is_mended) in [(59, 0, false), (60, 0, true), (60, 10, false), (24 * 60, 10, true)] {
        let (version, _) =
            db.put_pulls(&[Pull { body: "Old".into(), ..true_pull.clone() }]).unwrap().remove(0);
        bench.change_sync_records(|seen| {
            seen.checked_at = ago(checked);
            let one = seen.pulls.values_mut().find(|it| it.key == key).unwrap();
            (one.version, one.read_at) = (version, ago(read));
        });
        bench.poll().await;
        assert_eq!(db.pull(&key).unwrap().unwrap() == true_pull, is_mended, "{read} {checked}");
    }
}

#[tokio::test]
async fn a_rejected_token_is_not_sent_again_until_the_person_syncs_and_stops_no_other_account() {
    let bench = Bench::new(tempfile::tempdir().unwrap(), None);
    let (expired, sound) = (bench.add_host().await, bench.add_host().await);
    expired.say("401 Unauthorized");
    for _ in 0..3 {
        bench.poll().await;
    }
    assert_eq!((expired.take_requests(), sound.take_requests()), (1, 3));
    assert_eq!(bench.codes(), [ProblemCode::SignedOut]);

    expired.say("");
    bench.app.sync_now().await.unwrap();
    bench.poll().await;
    assert_eq!((expired.take_requests(), bench.codes()), (2, Vec::new()));
}

#[tokio::test]
async fn polls_rest_when_they_cost_too_much_or_little_is_left_but_the_person_may_sync() {
    let bench = Bench::new(tempfile::tempdir().unwrap(), None);
    let (costly, low) = (bench.add_host().await, bench.add_host().await);
    costly.cost.store(100, Ordering::SeqCst);
    let reset = ago(-30).as_second();
    low.say(&format!(
        "200 OK\r\nx-ratelimit-limit: 5000\r\nx-ratelimit-remaining: 250\r\nx-ratelimit-reset: {reset}"
    ));
    for _ in 0..4 {
        bench.poll().await;
    }
    assert_eq!((costly.take_requests(), low.take_requests()), (2, 1));
    assert_eq!(bench.codes(), [ProblemCode::RateLimited]);
    bench.app.sync_now().await.unwrap();
    assert_eq!((costly.take_requests(), low.take_requests()), (1, 1));
}
