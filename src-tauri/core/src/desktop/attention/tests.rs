use std::sync::Arc;

use super::facts::{Facts, ItemFacts, PullFacts, Round};
use super::*;
use crate::app::App;
use crate::model::Source;
use crate::model::{Author, Notifications, ProblemCode, PullKey};
use crate::wire::{AgentRequest, Destination, View};

fn key(number: u64) -> PullKey {
    PullKey { host: "github.com".to_owned(), repo: "acme/shop".to_owned(), number }
}

fn item(number: u32, login: &str) -> ItemFacts {
    let author =
        Author { login: login.to_owned(), is_bot: !login.starts_with("reviewer"), ..Author::default() };
    let id = format!("comment-{number}").as_str().into();
    ItemFacts {
        source: Source::Thread,
        id,
        author,
        title: format!("Point {number}"),
        view: View::Waiting,
        lead: None,
        occurrence: None,
    }
}

pub fn pull(number: u64, items: Vec<ItemFacts>) -> PullFacts {
    PullFacts {
        key: key(number),
        title: "Add the cart".to_owned(),
        is_synced: true,
        is_added: false,
        notifications: Notifications::All,
        items,
        round: None,
        standing: None,
    }
}

pub fn synced(pulls: Vec<PullFacts>) -> Facts {
    let hosts = vec!["github.com".to_owned()];
    Facts { synced: hosts.clone(), hosts, pulls, ..Facts::default() }
}

/// An account whose first sync brought one comment on #42.
fn after_first_sync() -> (Facts, Announced) {
    let (facts, mut announced) = (synced(vec![pull(42, vec![item(1, "reviewer-a")])]), Announced::default());
    assert_eq!(news::feedback(&facts, &mut announced, false), (None, true));
    (facts, announced)
}

fn title(facts: &Facts, announced: &mut Announced) -> Option<String> {
    news::feedback(facts, announced, false).0.map(|notification| notification.title)
}

fn texts(tray: &Tray) -> Vec<&str> {
    tray.sections.iter().flatten().map(|entry| entry.text.as_str()).collect()
}

#[test]
fn a_batch_is_announced_once_even_across_a_restart() {
    let (mut facts, mut announced) = after_first_sync();
    facts.pulls[0].items.extend((2..8).map(|number| item(number, "coderabbitai")));
    facts.pulls[0].items.push(item(8, "reviewer-a"));
    let expected = Notification {
        title: "reviewer-a and CodeRabbit: 7 comments on acme/shop#42".to_owned(),
        body: "Point 8".to_owned(),
        destination: Destination::Item { pull: key(42), id: "comment-8".into() },
    };
    assert_eq!(news::feedback(&facts, &mut announced, false), (Some(expected), true));

    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("announced.json");
    announced.write(&path).unwrap();
    assert_eq!(news::feedback(&facts, &mut Announced::read(&path), false), (None, false));
    std::fs::write(&path, "{ broken").unwrap();
    assert_eq!(title(&facts, &mut Announced::read(&path)), None);
}

#[test]
fn a_batch_across_pull_requests_is_one_notification() {
    let (mut facts, mut announced) = after_first_sync();
    let logins = ["reviewer-a", "reviewer-b", "copilot-pull-request-reviewer", "lint-bot"];
    facts
        .pulls
        .extend((1..).zip(logins).map(|(number, login)| pull(number.into(), vec![item(number, login)])));
    let expected = "reviewer-a, reviewer-b and 2 others: 4 comments on acme/shop#1 and 3 others";
    assert_eq!(title(&facts, &mut announced).unwrap(), expected);
}

#[test]
fn only_what_waits_and_is_wanted_is_announced() {
    type Change = fn(&mut PullFacts);
    let cases: [(&str, Change, bool); 8] = [
        ("reviewer-b", |_| {}, true),
        ("reviewer-b", |pull| pull.items[1].view = View::SetAside, false),
        ("reviewer-b", |pull| pull.items[1].view = View::Replied, false),
        ("reviewer-b", |pull| pull.items[1].view = View::Done, false),
        ("reviewer-b", |pull| pull.items[1].source = Source::Imported, false),
        ("reviewer-b", |pull| pull.notifications = Notifications::None, false),
        ("reviewer-b", |pull| pull.notifications = Notifications::People, true),
        ("coderabbitai", |pull| pull.notifications = Notifications::People, false),
    ];
    for (index, (login, change, is_due)) in cases.into_iter().enumerate() {
        let (mut facts, mut announced) = after_first_sync();
        facts.pulls[0].items.push(item(2, login));
        change(&mut facts.pulls[0]);
        assert_eq!(title(&facts, &mut announced).is_some(), is_due, "case {index}");
        // Changing the setting back brings no old news.
        facts.pulls[0].notifications = Notifications::All;
        facts.pulls[0].items[1].view = View::Waiting;
        assert_eq!(title(&facts, &mut announced), None, "case {index}");
    }
}

#[test]
fn a_check_is_announced_each_time_that_it_fails_anew() {
    let (mut facts, mut announced) = after_first_sync();
    facts.pulls[0].notifications = Notifications::People;
    let failed = Some("CI / test: 1 failing check on acme/shop#42");
    for (occurrence, view, expected) in [
        ("first", View::Waiting, failed),
        ("first", View::Waiting, None),
        ("second", View::Replied, None),
        ("second", View::Waiting, failed),
    ] {
        facts.pulls[0].items.truncate(1);
        facts.pulls[0].items.push(ItemFacts {
            occurrence: Some(occurrence.to_owned()),
            view,
            ..item(2, "CI / test")
        });
        assert_eq!(title(&facts, &mut announced).as_deref(), expected, "{occurrence} {view:?}");
    }
}

#[test]
fn a_status_comment_that_becomes_a_review_is_announced() {
    let (mut facts, mut announced) = after_first_sync();
    facts.pulls[0].items.push(ItemFacts { view: View::SetAside, ..item(2, "claude") });
    assert_eq!(title(&facts, &mut announced), None);
    facts.pulls[0].items[1] = ItemFacts { title: "The review".to_owned(), ..item(2, "claude") };
    assert_eq!(title(&facts, &mut announced).unwrap(), "claude: 1 comment on acme/shop#42");
}

#[test]
fn a_first_sync_is_silent_for_each_account_and_each_added_pull_request() {
    let (mut facts, mut announced) = after_first_sync();
    facts.pulls.push(PullFacts { is_added: true, ..pull(7, vec![item(2, "reviewer-a")]) });
    let elsewhere = |number| PullKey { host: "ghe.example".to_owned(), ..key(number) };
    facts.hosts.push("ghe.example".to_owned());
    facts.pulls.push(PullFacts { key: elsewhere(1), ..pull(1, vec![item(3, "reviewer-a")]) });
    assert_eq!(title(&facts, &mut announced), None);
    // The first sync was cut off, and the second brings the rest.
    facts.pulls.push(PullFacts { key: elsewhere(2), ..pull(2, vec![item(4, "reviewer-a")]) });
    facts.synced = facts.hosts.clone();
    assert_eq!(title(&facts, &mut announced), None);
    facts.pulls[1].items.push(item(5, "reviewer-b"));
    assert_eq!(title(&facts, &mut announced).unwrap(), "reviewer-b: 1 comment on acme/shop#7");
}

#[test]
fn what_was_held_is_announced_afterwards_if_it_still_waits() {
    let (mut facts, mut announced) = after_first_sync();
    for number in 2..5 {
        facts.pulls[0].items.push(item(number, "reviewer-b"));
        assert_eq!(news::feedback(&facts, &mut announced, true).0, None);
    }
    facts.pulls[0].items[1].view = View::Decided;
    assert_eq!(title(&facts, &mut announced).unwrap(), "reviewer-b: 2 comments on acme/shop#42");
}

#[test]
fn a_round_is_announced_when_its_work_ends() {
    let cases = [
        (Round::Ready { fixes: 2 }, Some("acme/shop#42: ready to publish / 2 fixes wait for your review.")),
        (
            Round::Failed("The check\nfailed.".to_owned()),
            Some("acme/shop#42: publishing failed / The check failed."),
        ),
        (Round::Ready { fixes: 0 }, None),
    ];
    for (round, expected) in cases {
        let mut facts = synced(vec![PullFacts { round: Some(round), ..pull(42, vec![]) }]);
        let ended = BTreeSet::from([key(42).canonical()]);
        let told = |facts: &Facts, ended: &BTreeSet<String>| {
            let due = news::rounds(facts, ended, &mut BTreeSet::new());
            due.first().map(|notification| format!("{} / {}", notification.title, notification.body))
        };
        assert_eq!(told(&facts, &ended).as_deref(), expected);
        assert_eq!(told(&facts, &BTreeSet::new()), None);
        facts.pulls[0].notifications = Notifications::None;
        assert_eq!(told(&facts, &ended), None);
    }
}

#[test]
fn an_agents_question_is_announced_once() {
    let mut facts = synced(vec![pull(42, vec![])]);
    let (agent, wish, detail) = (String::new(), "run a command".to_owned(), String::new());
    facts.questions.push(AgentRequest { id: 1, agent, pull: key(42), item: None, wish, detail });
    let (ended, mut asked) = (BTreeSet::new(), BTreeSet::new());
    assert_eq!(news::rounds(&facts, &ended, &mut asked)[0].body, "It wants to run a command.");
    assert_eq!(news::rounds(&facts, &ended, &mut asked), []);
    assert_eq!(tray::of(&facts, false).icon, Icon::NeedsMe);
}

#[test]
fn the_icon_shows_what_is_most_urgent() {
    let mut facts = synced(vec![pull(42, vec![])]);
    let icon = |facts: &Facts| tray::of(facts, false).icon;
    assert_eq!(icon(&facts), Icon::Clear);
    facts.pulls[0].items.push(item(1, "reviewer-a"));
    facts.pulls[0].round = Some(Round::Working);
    assert_eq!(icon(&facts), Icon::Waiting);
    facts.pulls[0].round = Some(Round::Ready { fixes: 1 });
    assert_eq!(icon(&facts), Icon::NeedsMe);
    facts.sync_problem = Some(Problem::new(ProblemCode::Unreachable, "No network.", "Wait."));
    assert_eq!(icon(&facts), Icon::SyncFailing);
    facts.pulls[0].round = Some(Round::Failed(String::new()));
    assert_eq!(icon(&facts), Icon::NeedsMe);
}

#[test]
fn the_menu_counts_as_the_queue_does_and_stays_short() {
    let mut facts = synced((1..=20).map(|number| pull(number, vec![item(1, "reviewer-a")])).collect());
    facts.pulls[0].items[0].view = View::Deferred;
    facts.pulls[9].title = format!("Line\none \u{202e}{}", "x".repeat(100));
    facts.pulls[9].items.push(item(2, "reviewer-a"));
    facts.pulls[9].items.push(ItemFacts { lead: Some("comment-2".into()), ..item(3, "cubic") });
    let tray = tray::of(&facts, true);
    let texts = texts(&tray);
    assert_eq!(
        texts[..2],
        ["20 items wait on you", &format!("acme/shop#10 Line one {}… (2)", "x".repeat(37))]
    );
    assert_eq!(texts[9..], ["11 more…", "Open Redress", "Sync now", "Resume notifications", "Quit"]);
    assert_eq!(tray.sections[0][1].action, Some(Action::Go(Destination::Queue { pull: key(10) })));
}

#[test]
fn the_menu_never_says_that_nothing_waits_before_it_knows() {
    let mut facts = Facts::default();
    assert_eq!(texts(&tray::of(&facts, false))[0], "Not signed in");
    facts.hosts.push("github.com".to_owned());
    assert_eq!(texts(&tray::of(&facts, false))[0], "Not synced yet");
    assert_eq!(texts(&tray::of(&synced(vec![]), false))[0], "No feedback waits");
}

/// An app with one synced account, on which a comment arrives after the first look.
#[test]
fn quiet_hours_and_a_pause_hold_notifications_until_they_end() {
    use crate::model::{Comment, Pull, Timestamp};

    let dir = tempfile::tempdir().unwrap();
    let environment = crate::process::Environment::from_pairs([("GH_TOKEN", "unused")]);
    let app = App::new(environment, crate::store::Paths::under(dir.path()), None, Arc::new(|_| {})).unwrap();
    let attention = Attention::new(app.services.clone());
    app.services.home.config.set(None, "quiet_hours", Some("22:00-07:00")).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let due = |hour| {
        let status = WindowStatus { time: jiff::civil::time(hour, 0, 0, 0), is_looking: false };
        runtime.block_on(attention.update(&status, &Mutex::default())).unwrap().due.len()
    };
    let author = |login: &str| Author { login: login.to_owned(), ..Author::default() };
    let mut pull = Pull { key: key(42), author: author("me"), viewer: "me".to_owned(), ..Pull::default() };
    let mut comment = |number: u32| {
        let body = format!("Please rename variable {number}.");
        pull.comments.push(Comment {
            number: number.to_string(),
            author: author("reviewer-a"),
            body,
            ..Comment::default()
        });
        app.services.home.db.put_pull(&pull).unwrap();
    };
    comment(1);
    app.services.home.db.set_synced_at("github.com", Timestamp::now()).unwrap();
    assert_eq!(due(12), 0);
    comment(2);
    assert_eq!([due(23), due(3), due(7), due(8)], [0, 0, 1, 0]);
    attention.pause_notifications(true);
    comment(3);
    assert_eq!(due(12), 0);
    attention.pause_notifications(false);
    assert_eq!([due(12), due(12)], [1, 0]);

    // A round that ends meanwhile leaves nothing in memory, and is announced by the next start.
    let request = serde_json::json!({ "pull": key(42), "id": "conversation-1", "outcome": "implement" });
    runtime.block_on(app.decide(serde_json::from_value(request).unwrap())).unwrap();
    let worked = Mutex::new(BTreeSet::from([key(42).canonical()]));
    let told = |attention: &Attention, hour| {
        let status = WindowStatus { time: jiff::civil::time(hour, 0, 0, 0), is_looking: false };
        runtime.block_on(attention.update(&status, &worked)).unwrap().due.len()
    };
    assert_eq!(told(&attention, 23), 0);
    assert!(locked(&worked).is_empty());
    let paths = crate::store::Paths::under(dir.path());
    let restarted = App::new(app.services.home.environment.clone(), paths, None, Arc::new(|_| {})).unwrap();
    let restarted = Attention::new(restarted.services.clone());
    assert_eq!([told(&restarted, 3), told(&restarted, 7), told(&restarted, 8)], [0, 1, 0]);
}
