//! Analysis files on a real disk: their life from advice to execution.

mod drift;
mod properties;

use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use super::*;
use crate::model::{Classification, Confidence, Evidence, LineRange, Place, Recommendation};

/// A file as another tool writes it.
const THEIRS: &str = "---
feedback_id: comment-5
kind: review-comment
repo: acme/shop
pr: 7
author: reviewer-a
created_at: 2026-03-02T10:00:00+00:00
head_commit: 1234567e10
recommendation: implement
confidence: high
# Theirs
session_link: http://localhost:10000/?session=a
---

# Round once

## Comment

> Why round twice?

Location: `src/tax.ts:12` ([thread](https://github.com/acme/shop/pull/7#discussion_r5))

## Analysis

It does; see src/tax.ts:12.

## Suggested reply

It now rounds once.

## Suggested change

```diff
-round(round(x))
+round(x)
```

## Notes

Kept.
";

struct Rig {
    dir: tempfile::TempDir,
    store: Analyses,
    pull: Pull,
    item: Feedback,
}

impl Rig {
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let key = "github.com/acme/shop#7".parse().unwrap();
        let lines = Some(LineRange { start: 12, end: 12 });
        let item = Feedback {
            id: "comment-5".into(),
            title: "Round once".into(),
            body: "Why round twice?".into(),
            url: "https://github.com/acme/shop/pull/7#discussion_r5".into(),
            place: Some(Place { path: "src/tax.ts".into(), lines, ..Place::default() }),
            ..Feedback::default()
        };
        let store = Analyses::new(dir.path().join("home/sdlc"));
        Self { dir, store, pull: Pull { key, head: "abc123".into(), ..Pull::default() }, item }
    }

    fn holding(source: impl AsRef<[u8]>) -> Self {
        let rig = Self::new();
        rig.put(source);
        rig
    }

    fn path(&self) -> PathBuf {
        self.store.path(&self.pull.key, &self.item.id)
    }

    fn put(&self, source: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path().parent().unwrap()).unwrap();
        fs::write(self.path(), source).unwrap();
    }

    fn source(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    fn read(&self) -> Result<Analysis> {
        self.store.read(&self.pull.key, &self.item.id).unwrap().content
    }

    fn decide(&self, decided: &Decided) -> Result<()> {
        self.store.decide(&self.pull, &self.item, decided)
    }

    fn advise(&self, verdict: &Verdict) -> Result<()> {
        self.store.write_verdict(&self.pull, &self.item, verdict)
    }

    fn withdraw(&self) {
        self.store.withdraw_verdict(&self.pull, &self.item, &"def456".into()).unwrap();
    }

    fn fingerprint(&self, decision: Decision) -> Result<()> {
        self.store.mark_executed(&self.pull.key, &self.item.id, decision, noon())
    }
}

fn noon() -> Timestamp {
    "2026-03-02T12:00:00Z".parse().unwrap()
}

fn decided(decision: Decision) -> Decided {
    Decided { at: Some(noon()), ..Decided::new(decision.into()) }
}

fn verdict() -> Verdict {
    Verdict {
        classification: Classification::Dismiss,
        recommendation: Recommendation::NoAction,
        confidence: Confidence::High,
        rule: "already-fixed".into(),
        head: "abc123".into(),
        analysis: "It rounds once now.".into(),
        action: "Decline it.".into(),
        reply: Some("Already fixed in abc123.".into()),
        change: Some("--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n".into()),
        evidence: vec![Evidence {
            path: "src/tax.ts".into(),
            line: 12,
            quote: "round(x)".into(),
            note: "Once.".into(),
        }],
        judgement: None,
        plan: None,
        question: None,
    }
}

#[test]
fn deciding_an_unanalysed_item_makes_a_file_in_the_shared_format() {
    let rig = Rig::new();
    rig.decide(&Decided { reply: Some("No:\nit is fine.".into()), ..decided(Decision::Decline) }).unwrap();
    assert_eq!(rig.path(), rig.dir.path().join("home/sdlc/acme/shop/pull-requests/7/feedback/comment-5.md"));
    let expected = r#"---
feedback_id: comment-5
kind: review-comment
repo: acme/shop
pr: 7
author: ghost
created_at: 1970-01-01T00:00:00Z
head_commit: abc123
decision: decline
decided_at: 2026-03-02T12:00:00Z
redress_for: decline/1772452800
redress_reply: "No:\nit is fine."
---

# Round once

## Comment

> Why round twice?

Location: `src/tax.ts:12` ([thread](https://github.com/acme/shop/pull/7#discussion_r5))

## Analysis

_Not analysed._

## Recommended action

_Not analysed._

## Suggested reply

_Not analysed._
"#;
    assert_eq!(rig.source(), expected);
    let analysis = rig.read().unwrap();
    assert_eq!((analysis.advice.as_str(), analysis.suggested_reply, analysis.by_rules), ("", None, false));
}

#[test]
fn a_verdict_reads_back_and_is_withdrawn_with_its_file() {
    let rig = Rig::new();
    rig.advise(&verdict()).unwrap();
    let analysis = rig.read().unwrap();
    assert!(analysis.by_rules);
    assert_eq!(analysis.rule.unwrap(), "already-fixed");
    assert_eq!(analysis.recommendation, Some(Recommendation::NoAction));
    assert_eq!(analysis.evidence, verdict().evidence);
    assert_eq!((analysis.suggested_reply, analysis.suggested_diff), (verdict().reply, verdict().change));
    assert!(analysis.advice.contains("- `src/tax.ts:12` Once."));
    assert!(!rig.source().contains("redress_exact"), "ordinary text needs no second copy");
    rig.withdraw();
    assert!(!rig.path().exists());
}

#[test]
fn renewing_and_withdrawing_keep_the_decision_and_what_others_wrote() {
    let rig = Rig::holding(THEIRS);
    rig.withdraw();
    assert_eq!(rig.source(), THEIRS, "another tool's advice is not ours to withdraw");
    rig.decide(&decided(Decision::Defer)).unwrap();
    rig.advise(&Verdict { change: None, ..verdict() }).unwrap();
    assert_eq!(rig.read().unwrap().suggested_diff, None);
    rig.withdraw();
    let analysis = rig.read().unwrap();
    assert_eq!((analysis.recommendation, analysis.head), (None, Some("def456".into())));
    assert_eq!(analysis.decided, Some(decided(Decision::Defer)));
    assert_eq!(analysis.advice, "## Notes\n\nKept.");
    assert!(rig.source().contains("# Theirs\nsession_link: http://localhost:10000/?session=a\n"));
}

#[test]
fn advice_that_someone_rewrote_is_no_longer_the_rules() {
    let rig = Rig::new();
    rig.advise(&Verdict { reply: Some("Fine.\r\n".into()), ..verdict() }).unwrap();
    rig.put(rig.source().replace("\nFine.\n", "\nBetter.\n"));
    rig.withdraw();
    let analysis = rig.read().unwrap();
    assert_eq!((analysis.by_rules, analysis.suggested_reply.as_deref()), (false, Some("Better.")));
}

#[test]
fn our_details_lapse_when_another_tool_changes_the_decision() {
    let rig = Rig::new();
    let until = Some(jiff::civil::date(2026, 4, 1));
    let (reply, request) = (Some("Later.".into()), Some("00012e34".into()));
    let deferred = Decided { reply, until, follow_up: true, request, ..decided(Decision::Defer) };
    rig.decide(&deferred).unwrap();
    assert_eq!(rig.read().unwrap().decided, Some(deferred));
    rig.put(rig.source().replace("decision: defer", "decision: decline"));
    assert_eq!(rig.read().unwrap().decided, Some(decided(Decision::Decline)));
    rig.store.set_reply(&rig.pull.key, &rig.item.id, Some("No.")).unwrap();
    let declined = Decided { reply: Some("No.".into()), ..decided(Decision::Decline) };
    assert_eq!(rig.read().unwrap().decided, Some(declined));
}

#[test]
fn only_the_decision_that_the_file_holds_is_stamped() {
    let rig = Rig::new();
    assert_eq!(rig.fingerprint(Decision::Decline).unwrap_err().code, ProblemCode::PreviewChanged);
    rig.decide(&decided(Decision::Decline)).unwrap();
    assert_eq!(rig.fingerprint(Decision::Implement).unwrap_err().code, ProblemCode::PreviewChanged);
    rig.fingerprint(Decision::Decline).unwrap();
    assert_eq!(rig.read().unwrap().executed_at, Some(noon()));
    rig.decide(&decided(Decision::Implement)).unwrap();
    assert!(!rig.source().contains("executed_at"));
}

#[test]
fn a_broken_or_foreign_file_is_shown_and_never_written() {
    for (source, expected) in [
        ("", "empty"),
        ("# Title\n", "does not start"),
        ("---\npr: 7\n", "not closed"),
        ("---\npr: 7\nauthor: [a\n---\n", "line 3"),
        ("---\ndecision: approve\n---\n", "\"approve\", not implement"),
        ("---\ndecision: [defer]\n---\n", "not implement"),
        ("---\ndecision: defer\nexecuted_at: 01/02/2026\n---\n", "executed_at"),
        ("---\nhost: git.example\n---\n", "git.example"),
    ] {
        let rig = Rig::holding(source);
        let problem = rig.read().unwrap_err();
        assert!(problem.cause.contains(expected), "{problem}");
        assert_eq!(rig.decide(&decided(Decision::Defer)), Err(problem.clone()));
        assert_eq!(rig.advise(&verdict()), Err(problem.clone()));
        assert_eq!(rig.store.reset(&rig.pull.key, &rig.item.id), Err(problem));
        assert_eq!(rig.source(), source);
    }
}

#[test]
fn folders_are_reused_in_any_letter_case_and_name_their_host() {
    let mut rig = Rig::holding(THEIRS);
    let folder = rig.path().parent().unwrap().to_owned();
    assert_eq!(rig.store.pulls(), [rig.pull.key.clone()]);
    rig.pull.key = "127.0.0.1:4000/ACME/Shop#7".parse().unwrap();
    rig.item.id = "review-6-0a1b2c3d".into();
    rig.decide(&decided(Decision::Defer)).unwrap();
    assert_eq!(rig.path().parent(), Some(folder.as_path()));
    assert!(rig.source().contains("\nhost: 127.0.0.1:4000\n"));
    assert_eq!(rig.store.pulls(), ["127.0.0.1:4000/acme/shop#7".parse().unwrap()]);
    let files = rig.store.read_all(&rig.pull.key).unwrap();
    assert_eq!(files.values().filter(|file| file.content.is_ok()).count(), 2);
}

#[test]
fn an_id_cannot_leave_the_root() {
    let mut rig = Rig::new();
    for id in ["../../x", "", "a/b", "a.b"] {
        rig.item.id = id.into();
        assert_eq!(rig.decide(&decided(Decision::Defer)).unwrap_err().code, ProblemCode::Usage);
        assert_eq!(rig.path().parent(), Some(rig.store.root.as_path()));
    }
    assert_eq!(fs::read_dir(rig.dir.path()).unwrap().count(), 0);
}

#[test]
fn advice_written_at_the_same_time_never_loses_a_decision() {
    let rig = Rig::new();
    std::thread::scope(|scope| {
        scope.spawn(|| (0..30).for_each(|_| rig.advise(&verdict()).unwrap()));
        for turn in 0..30 {
            let decided = Decided { reply: Some(turn.to_string()), ..decided(Decision::Decline) };
            rig.decide(&decided).unwrap();
            assert_eq!(rig.read().unwrap().decided, Some(decided));
        }
    });
}

#[test]
fn the_watcher_names_the_pull_request_whose_file_changed() {
    let rig = Rig::new();
    rig.put(THEIRS);
    let (sender, changes) = mpsc::channel();
    let _watcher = rig.store.watch(move |folders| sender.send(folders).unwrap_or(())).unwrap();
    let next = || changes.recv_timeout(Duration::from_secs(30)).unwrap();
    let key = rig.store.pulls().remove(0);
    rig.put(THEIRS.replace("high", "low"));
    assert_eq!(next(), Some([(key.repo, key.number)].into()));

    // A change above the pull requests' folders may concern any of them.
    fs::create_dir(rig.store.root.join("another-owner")).unwrap();
    while next().is_some() {}
}

#[test]
fn the_watcher_follows_a_root_that_comes_and_goes_and_ignores_reads() {
    let rig = Rig::new();
    let (sender, changes) = mpsc::channel();
    let watcher = rig.store.watch(move |_| sender.send(()).unwrap()).unwrap();
    let hears_and_settles = || {
        changes.recv_timeout(Duration::from_secs(30)).unwrap();
        while changes.recv_timeout(Duration::from_millis(700)).is_ok() {}
    };
    rig.put(THEIRS);
    hears_and_settles();
    fs::remove_dir_all(&rig.store.root).unwrap();
    rig.put(THEIRS);
    hears_and_settles();
    rig.put(THEIRS.replace("high", "low"));
    hears_and_settles();
    assert_eq!(rig.store.read_all(&rig.store.pulls()[0]).unwrap().len(), 1);
    assert_eq!(changes.recv_timeout(Duration::from_millis(400)), Err(mpsc::RecvTimeoutError::Timeout));
    drop(watcher);
    assert!(changes.recv().is_err(), "the thread ends and drops the callback");
}
