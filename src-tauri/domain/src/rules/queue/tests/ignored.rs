//! Ignored reviewers.

use super::*;
use crate::rules::queue::items_ignoring;

fn ignoring(pull: &Pull, marks: &ItemOverrides, typed: &str) -> Vec<String> {
    standings(&items_ignoring(pull, marks, &[typed.to_owned()]))
}

#[test]
fn an_ignored_login_is_matched_as_people_type_it() {
    for (login, typed, is_ignored) in [
        ("reviewer-a", "@Reviewer-A", true),
        ("reviewer-a", "reviewer-a[bot]", false),
        ("reviewer-a", "reviewer", false),
        (BOT, "@CodeRabbitAI[bot]", true),
        (BOT, "CodeRabbit", true),
        ("lint-checker", "Lint-Checker[BOT]", true),
        ("lint-checker", "lint", false),
        ("copilot-pull-request-reviewer", "Copilot", true),
        ("copilot-pull-request-reviewer", "copilot-fan", false),
    ] {
        let threads = vec![thread("a", 1, &[comment(1, login, "Rename this variable.")])];
        let found = ignoring(&Pull { threads, ..pull() }, &ItemOverrides::default(), typed);
        let standing =
            if is_ignored { format!("From {login}, whom your settings ignore") } else { "Waiting".into() };
        assert_eq!(found, [format!("comment-1 {standing}")], "{typed}");
    }
}

#[test]
fn an_ignored_follow_up_does_not_hide_what_another_asked() {
    let said = [comment(1, "reviewer-a", "Rename this."), comment(2, "reviewer-b", "And move it up.")];
    let pull = Pull { threads: vec![thread("a", 1, &said)], ..pull() };
    assert_eq!(
        ignoring(&pull, &ItemOverrides::default(), "reviewer-b"),
        ["comment-1 Waiting", "comment-2 From reviewer-b, whom your settings ignore"]
    );
    assert_eq!(ignoring(&pull, &marked("comment-2"), "reviewer-b"), ["comment-2 Waiting"]);
}

#[test]
fn an_ignored_conversation_comment_can_be_brought_back() {
    let pull = Pull { comments: vec![comment(1, "reviewer-a", "Please add a test.")], ..pull() };
    assert_eq!(
        ignoring(&pull, &ItemOverrides::default(), "reviewer-a"),
        ["conversation-1 From reviewer-a, whom your settings ignore"]
    );
    assert_eq!(ignoring(&pull, &marked("conversation-1"), "reviewer-a"), ["conversation-1 Waiting"]);
}
