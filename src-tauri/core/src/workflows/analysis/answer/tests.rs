//! Which entries of an agent become verdicts, and what it is told about the others.

use serde_json::{Value, json};

use crate::agent::material::Code;
use crate::model::{Author, Blob, Feedback, Pull, Severity, Verdict};
use crate::rules::code::memory::{MemoryHistory, PATH};
use crate::workflows::analysis::brief::{Brief, Case};

const CODE: &str = "\u{feff}open()\r\n\tcheck(total,  limit)\r\nclose()\r\n";
const RULES: &str = "# Rules\n\nKeep it short.\nNever check a\ntotal twice.\n";

fn judge_as(item: impl FnOnce(&mut Feedback), changes: Value) -> Result<Verdict, String> {
    let mut memory = MemoryHistory::of(&[CODE]);
    let rules = || Some(Blob::file(RULES));
    memory.commit(&[("CLAUDE.md", rules()), ("docs/AGENTS.md", rules()), ("README.md", rules())]);
    let mut feedback =
        Feedback { id: "comment-1".into(), place: Some(memory.place(2, 2)), ..Feedback::default() };
    item(&mut feedback);
    let other = Feedback { id: "comment-2".into(), ..Feedback::default() };
    let brief = Brief {
        pull: &Pull { body: "The rest is in SHOP-9.".to_owned(), ..Pull::default() },
        code: &Code { branch: &memory.branch, history: &memory, commits: Vec::new(), files: Vec::new() },
        suppressions: &[],
        precedents: Vec::new(),
        open: vec![&feedback, &other],
        tone: None,
    };
    let mut entry = json!({
        "points_at": "The check.", "asks_for": "A limit.", "reason": "It has one.",
        "rule": "R1", "confidence": "high", "evidence": [cite(2, "check(total")],
        "reply": "Not changing this: cart.js:2 passes the limit already.",
    });
    entry.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    super::verdict(&entry, &Case { item: &feedback, duplicates: Vec::new() }, &brief)
}

fn judge(changes: Value) -> Result<Verdict, String> {
    judge_as(|_| {}, changes)
}

fn cite(line: u32, quote: &str) -> Value {
    json!({ "path": PATH, "line": line, "quote": quote })
}

fn fix(changes: Value) -> Value {
    let mut plan = json!({ "steps": "Pass the limit to the check in cart.js.", "kind": "hardening" });
    plan.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!({ "rule": "R6", "plan": plan })
}

#[test]
fn each_fault_is_named() {
    let rule =
        |path: &str, quote: &str| json!({ "rule": "R5", "repo_rule": { "path": path, "quote": quote } });
    let asking =
        |options: Value| json!({ "rule": "R9", "question": { "text": "Which?", "options": options } });
    let replying =
        |text: &str| json!({ "reply": format!("Not changing cart.js:2, which has a limit. {text}") });
    for (changes, named) in [
        (json!({ "points_at": " ", "asks_for": null }), "`points_at` is missing. `asks_for` is missing."),
        (json!({ "rule": "R10" }), "`rule` cannot be read"),
        (json!({ "confidence": 0.9 }), "`confidence` cannot be read"),
        (json!({ "evidence": [] }), "R1 needs at least one citation"),
        (json!({ "evidence": [cite(0, "open()")] }), "has no line 0"),
        (json!({ "evidence": [cite(1, "close()")] }), "That text is on line 3."),
        (json!({ "evidence": [cite(1, "check(total,\nlimit)")] }), "does not hold"),
        (json!({ "evidence": [cite(1, "(")] }), "too short"),
        (json!({ "evidence": [{ "path": "../a", "line": 1, "quote": "open()" }] }), "no text file ../a"),
        (json!({ "rule": "R4" }), "`commit` is missing"),
        (json!({ "rule": "R4", "commit": "fedcba9" }), "fedcba9 is not a commit of this pull request"),
        (replying("It came in fedcba9."), "fedcba9 is not a commit of this pull request"),
        (replying("Ask @reviewer-b."), "mention nobody"),
        (replying("![](https://example.com/a)"), "no image"),
        (replying("<!-- x -->"), "no hidden text"),
        (json!({ "reply": "Thanks, good point about cart.js:2, but no." }), "Open with the change"),
        (rule("CLAUDE.md", "Always check a total twice."), "does not hold the rule"),
        (rule("README.md", "Keep it short."), "is not a CLAUDE.md"),
        (rule("docs/AGENTS.md", "Keep it short."), "governs only its own folder"),
        (json!({ "rule": "R6" }), "`plan` is missing"),
        (fix(json!({ "steps": "Fix it." })), "at least 30 characters"),
        (
            fix(json!({ "kind": "logic-change", "test_scenario": "Verify it works." })),
            "needs a `test_scenario`",
        ),
        (fix(json!({ "depends_on": ["comment-3"] })), "comment-3, which is not an open item"),
        (asking(json!(["We would keep it."])), "two to four"),
        (asking(json!(["We would keep it.", "Delete the check."])), "as a conditional"),
        (json!({ "rule": "R3", "reuse": { "found": cite(3, "close()") } }), "makes this R6"),
        (json!({ "reason": "x".repeat(30_000) }), "longer than"),
    ] {
        let fault = judge(changes).unwrap_err();
        assert!(fault.contains(named), "{named}: {fault}");
    }
}

#[test]
fn what_is_kept_is_the_repositorys_own_text() {
    let evidence = json!([cite(1, "open()"), cite(2, "check(total, limit)\n  close()")]);
    let rule = json!({ "path": "./CLAUDE.md", "quote": "Never check a total twice." });
    let verdict = judge(json!({ "rule": "R5", "evidence": evidence, "repo_rule": rule })).unwrap();
    let quotes: Vec<&str> = verdict.evidence.iter().map(|it| it.quote.as_str()).collect();
    assert_eq!(quotes, ["open()", "check(total,  limit)"]);
    assert_eq!(
        verdict.judgement.unwrap().repo_rule.map(|it| (it.path, it.line)),
        Some(("CLAUDE.md".into(), 4))
    );

    let verdict = judge(fix(json!({ "depends_on": ["comment-2", "comment-1", "comment-2"] }))).unwrap();
    assert_eq!((verdict.plan.unwrap().depends_on, verdict.reply), (vec!["comment-2".into()], None));
}

#[test]
fn a_bots_nitpick_is_fixed_only_once_it_is_promoted() {
    let nitpick = |item: &mut Feedback| {
        (item.author, item.severity) =
            (Author { is_bot: true, ..Author::default() }, Some(Severity::Nitpick));
    };
    let scanned = |could_fail: bool| {
        let mut entry = fix(json!({}));
        entry["nitpick"] =
            json!({ "could_fail": could_fail, "blocks_a_user": false, "reviewer_would_insist": false });
        judge_as(nitpick, entry)
    };
    assert!(judge_as(nitpick, fix(json!({}))).unwrap_err().contains("`nitpick` is missing"));
    assert!(scanned(false).unwrap_err().contains("is dismissed"));
    assert!(scanned(true).unwrap().judgement.unwrap().promoted.unwrap().contains("failure"));
    assert!(judge_as(|item| item.severity = Some(Severity::Nitpick), fix(json!({}))).is_ok());
}

#[test]
fn reuse_is_deferred_only_where_it_is_tracked() {
    let deferred = |reuse: Value| {
        judge_as(
            |item| item.body = "We already have this.".to_owned(),
            json!({ "rule": "R7", "reuse": reuse }),
        )
    };
    assert!(deferred(json!(null)).unwrap_err().contains("`reuse` is missing"));
    assert!(deferred(json!({ "tracked_in": "SHOP-10" })).unwrap_err().contains("tracked_in"));
    assert!(deferred(json!({ "tracked_in": "SHOP-9" })).is_ok());
}
