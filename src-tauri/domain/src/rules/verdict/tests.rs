//! Which verdict the rules give, and when they give none.

use super::{Context, verdict};
use crate::model::*;
use crate::rules::code::memory::{MemoryHistory, PATH};
use crate::rules::reply::validate;

const CODE: &str = "open()\n  check(total)\nclose()\n";
const WITHOUT: &str = "open()\nclose()\n";

/// A bot's comment on the second line.
fn item(memory: &MemoryHistory, suggestion: Option<&str>) -> Feedback {
    Feedback {
        author: Author { login: "review-bot".to_owned(), is_bot: true, ..Author::default() },
        body: "Avoid the Magic Number here.".to_owned(),
        place: Some(memory.place(2, 2)),
        change: suggestion
            .map(|text| ProposedChange::Suggestions(vec![text.lines().map(String::from).collect()])),
        ..Feedback::default()
    }
}

/// Also checks what must hold of every verdict.
fn judge_with(
    item: &Feedback,
    memory: &MemoryHistory,
    suppressions: &[Suppression],
    nitpicks: Nitpicks,
) -> Option<Verdict> {
    let verdict =
        verdict(item, &Context { branch: &memory.branch, history: memory, suppressions, nitpicks })?;
    assert_eq!(verdict.head, memory.branch.head);
    if verdict.classification == Classification::Dismiss && !item.is_withdrawn {
        assert_eq!(validate(verdict.reply.as_ref().unwrap()), [""; 0]);
    }
    for evidence in &verdict.evidence {
        let text =
            String::from_utf8(memory.file(&verdict.head, &evidence.path).unwrap().bytes.to_vec()).unwrap();
        assert!(text.lines().nth(evidence.line as usize - 1).unwrap().contains(&evidence.quote));
    }
    Some(verdict)
}

fn judge(item: &Feedback, memory: &MemoryHistory) -> Option<Verdict> {
    judge_with(item, memory, &[], Nitpicks::Triage)
}

fn cited(verdict: &Verdict) -> Vec<(u32, &str)> {
    verdict.evidence.iter().map(|evidence| (evidence.line, evidence.quote.as_str())).collect()
}

#[test]
fn no_proof_gives_no_verdict() {
    let memory = MemoryHistory::of(&[CODE]);
    assert_eq!(judge(&item(&memory, None), &memory), None);
    assert_eq!(judge(&item(&memory, Some("  check(total)")), &memory), None);
    assert_eq!(judge(&Feedback::default(), &memory), None);
}

#[test]
fn a_withdrawn_comment_needs_no_action() {
    let memory = MemoryHistory::of(&[CODE]);
    let verdict = judge(&Feedback { is_withdrawn: true, ..item(&memory, Some("x")) }, &memory).unwrap();
    assert_eq!((verdict.rule.as_str(), verdict.recommendation), ("withdrawn", Recommendation::NoAction));
    assert_eq!(verdict.reply, None);
}

#[test]
fn a_suggestion_that_applies_has_low_confidence_and_no_evidence() {
    let memory = MemoryHistory::of(&[CODE, &format!("top\n{CODE}")]);
    let verdict = judge(&item(&memory, Some("  check(sum)")), &memory).unwrap();
    assert_eq!((verdict.recommendation, verdict.confidence), (Recommendation::Implement, Confidence::Low));
    assert!(verdict.change.as_ref().unwrap().contains("\n-  check(total)\n+  check(sum)\n"));
    assert_eq!(cited(&verdict), []);
}

#[test]
fn already_fixed_names_the_commit_by_plain_hash() {
    let fixed = CODE.replace("total", "sum");
    let memory = MemoryHistory::of(&[CODE, &fixed, &format!("top\n{fixed}")]);
    let item = item(&memory, Some("  check(sum)"));
    let verdict = judge(&item, &memory).unwrap();
    assert_eq!((verdict.rule.as_str(), verdict.recommendation), ("already-fixed", Recommendation::NoAction));
    assert_eq!(cited(&verdict), [(3, "check(sum)")]);
    assert!(
        verdict
            .reply
            .unwrap()
            .starts_with(&format!("Already fixed in {},", memory.branch.commits[1].short()))
    );

    let follow_up = Feedback { thread: Some("thread".into()), earlier_ids: vec!["comment-1".into()], ..item };
    assert_eq!(judge(&follow_up, &memory), None);
}

#[test]
fn deleted_code_is_gone() {
    let memory = MemoryHistory::of(&[CODE, WITHOUT, &format!("{WITHOUT}end\n")]);
    let verdict = judge(&item(&memory, None), &memory).unwrap();
    assert_eq!((verdict.rule.as_str(), verdict.recommendation), ("code-gone", Recommendation::Reject));
    assert!(verdict.reply.unwrap().contains(&format!("removed in {},", memory.branch.commits[1].short())));

    let mut memory = MemoryHistory::of(&[CODE]);
    let commit = memory.commit(&[(PATH, None)]);
    let reply = format!("The file `{PATH}` was removed in {}, so this no longer applies.", commit.short());
    assert_eq!(judge(&item(&memory, None), &memory).unwrap().reply, Some(reply));
}

#[test]
fn edited_moved_or_unseen_code_is_not_gone() {
    let text = |text: &str| Some(Blob::file(text));
    for files in [
        vec![(PATH, text("open()\n  check(sum)\nclose()\n"))],
        vec![(PATH, text("open()\nclose()\n        check(total)\n"))],
        vec![(PATH, text("open()\nclose()\n  check(total, tax)\n"))],
        vec![(PATH, text(WITHOUT)), ("other.js", text("check(total)\n"))],
        vec![(PATH, None), ("other.js", text("check(total)\n"))],
    ] {
        let mut memory = MemoryHistory::of(&[CODE]);
        memory.commit(&files);
        assert_eq!(judge(&item(&memory, None), &memory), None, "{files:?}");
    }

    let mut memory = MemoryHistory::of(&[CODE, WITHOUT]);
    let item = item(&memory, None);
    let on_old_side = Some(Place { on_old_side: true, ..memory.place(2, 2) });
    assert_eq!(judge(&Feedback { place: on_old_side, ..item.clone() }, &memory), None);
    memory.force_push();
    assert_eq!(judge(&item, &memory), None);
}

#[test]
fn a_suppression_is_quoted_and_is_only_advice_about_a_person() {
    let memory = MemoryHistory::of(&[CODE]);
    let reason = "Agreed with @reviewer-b\n<!-- here".to_owned();
    let rules = [Suppression { pattern: "magic number".to_owned(), reason, ..Suppression::default() }];
    let from_bot = item(&memory, Some("x"));
    let verdict = judge_with(&from_bot, &memory, &rules, Nitpicks::Triage).unwrap();
    assert_eq!((verdict.rule.as_str(), verdict.confidence), ("suppressed", Confidence::High));
    assert!(verdict.reply.unwrap().ends_with("\"Agreed with @\u{200b}reviewer-b &lt;!-- here\""));

    let from_person = Feedback { author: Author::default(), ..from_bot };
    let verdict = judge_with(&from_person, &memory, &rules, Nitpicks::Triage).unwrap();
    assert!(verdict.analysis.contains("only advice"));
}

#[test]
fn only_a_bots_nitpick_follows_the_setting() {
    let memory = MemoryHistory::of(&[CODE]);
    let nitpick = Feedback { severity: Some(Severity::Nitpick), ..item(&memory, None) };
    let rule = |item: &Feedback, setting| judge_with(item, &memory, &[], setting).map(|verdict| verdict.rule);
    assert_eq!(rule(&nitpick, Nitpicks::Decline).as_deref(), Some("nitpick"));
    assert_eq!(rule(&nitpick, Nitpicks::Triage), None);
    assert_eq!(rule(&Feedback { author: Author::default(), ..nitpick.clone() }, Nitpicks::Decline), None);
    assert_eq!(rule(&Feedback { severity: Some(Severity::Minor), ..nitpick }, Nitpicks::Decline), None);
}
