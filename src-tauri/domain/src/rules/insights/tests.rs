use super::*;
use crate::model::Decision::{Decline, Defer, Implement};
use crate::model::Suppression;

const ASKED: i64 = 1_700_000_000;

fn time(seconds: i64) -> Timestamp {
    Timestamp::from_second(ASKED + seconds).unwrap()
}

fn record(login: &str, decision: Option<Decision>) -> Record {
    let author = Author { login: login.to_owned(), is_bot: !login.starts_with("rev"), ..Author::default() };
    let feedback = Feedback { author, created_at: time(0), ..Feedback::default() };
    Record { feedback, decision, is_waiting: decision.is_none(), ..Record::default() }
}

fn decline(repo: &str, number: u64, title: &str) -> Record {
    let mut record = record("coderabbitai", Some(Decline));
    record.pull = PullKey { host: "github.com".to_owned(), repo: repo.to_owned(), number };
    record.decided_at = Some(time(number as i64));
    (record.feedback.title, record.feedback.body) = (title.to_owned(), format!("**{title}**"));
    record
}

fn all(records: &[Record]) -> Vec<&Record> {
    records.iter().collect()
}

#[test]
fn a_reviewer_is_one_row_whatever_the_spelling() {
    let records = [
        record("reviewer-a", Some(Implement)),
        record("coderabbitai", Some(Decline)),
        record("coderabbitai[bot]", Some(Decline)),
        record("coderabbitai", None),
        record("reviewer-A", Some(Defer)),
        record("reviewer-b", Some(Implement)),
    ];
    let found = figures(&all(&records));
    let row = |it: &ReviewerFigures| {
        let Decisions { implemented, declined, deferred, waiting } = it.decisions;
        format!("{} {implemented} {declined} {deferred} {waiting}", it.author.login)
    };
    let rows: Vec<String> = found.reviewers.iter().map(row).collect();
    assert_eq!(rows, ["coderabbitai 0 2 0 1", "reviewer-a 1 0 1 0", "reviewer-b 1 0 0 0"]);
    assert_eq!(found.totals, Decisions { implemented: 2, declined: 2, deferred: 1, waiting: 1 });
}

#[test]
fn only_an_answer_after_a_known_question_has_a_time() {
    let after =
        |seconds| Record { answered_at: Some(time(seconds)), ..record("reviewer-a", Some(Implement)) };
    let mut records = Vec::from([60, 3599, 3600, 7200, 90_000, 700_000, -5].map(after));
    records.push(record("reviewer-a", Some(Decline)));
    records.push(Record { feedback: Feedback::default(), ..after(10) });
    let times = figures(&all(&records)).time_to_answer;
    assert_eq!((times.answered, times.median_seconds, times.p90_seconds), (6, Some(5400), Some(700_000)));
    assert_eq!(times.bars.iter().map(|bar| bar.answered).collect::<Vec<_>>(), [2, 2, 0, 1, 0, 1]);

    let none = figures(&[]).time_to_answer;
    assert_eq!((none.answered, none.median_seconds, none.p90_seconds), (0, None, None));
}

#[test]
fn declines_repeat_within_a_repository() {
    let (docs, magic) = ("Document the exported function", "Replace the magic number with a constant");
    let records = [
        decline("acme/shop", 1, magic),
        decline("acme/shop", 1, docs),
        decline("Acme/Shop", 2, docs),
        decline("acme/shop", 3, docs),
        decline("acme/shop", 4, magic),
        decline("acme/shop", 5, "Validate the coupon code"),
        decline("acme/api", 6, docs),
        Record { was_moot: true, ..decline("acme/shop", 7, magic) },
        Record { decision: Some(Implement), ..decline("acme/shop", 8, magic) },
    ];
    let numbers = |it: &Repeat| it.declines.iter().map(|record| record.pull.number).collect::<Vec<_>>();
    assert_eq!(repeats(&all(&records)).iter().map(numbers).collect::<Vec<_>>(), [vec![3, 2, 1], vec![4, 1]]);
}

#[test]
fn the_offered_rule_matches_most_and_is_not_offered_twice() {
    let records = [
        Record {
            reply: Some("Types say\nenough.".to_owned()),
            ..decline("acme/shop", 1, "Document exported helper functions")
        },
        decline("acme/shop", 2, "Document exported helper functions here too"),
    ];
    let found = repeats(&all(&records));
    let rule = found[0].rule(&[]).unwrap();
    assert_eq!((&*rule.pattern, &*rule.reason), ("Document exported helper functions", "Types say enough."));
    let narrow = [Suppression { pattern: "here too".to_owned(), ..Suppression::default() }];
    assert_eq!((found[0].matched_by(&narrow), found[0].rule(&narrow).is_some()), (1, true));
    assert_eq!(found[0].rule(&[rule]), None);
}
