//! What waits on me, and what does not.

use super::*;
use crate::model::{ProposedChange, ReplyKind, ReplyMarker, Severity, digest, with_marker};

fn with_thread(comments: &[Comment]) -> Pull {
    Pull { threads: vec![thread("a.js", 3, comments)], ..pull() }
}

#[test]
fn a_thread_keeps_its_id_across_my_reply_and_a_follow_up_is_new() {
    let said = [
        comment(1, BOT, "_⚠️ Potential issue_ | _🟠 Major_\n\n**Lock it.**\n\n```suggestion\nlock();\n```"),
        comment(2, "Me", "Why?"),
        comment(3, "reviewer-a", "It races."),
    ];
    check(&with_thread(&said[..1]), &["comment-1 Waiting"]);
    assert_eq!(check(&with_thread(&said[..2]), &["comment-1 Replied"])[0].answered_at, Some(at(2)));
    let follow_up = &check(&with_thread(&said), &["comment-3 Waiting"])[0];
    assert_eq!(
        (follow_up.severity, &follow_up.earlier_ids),
        (Some(Severity::Major), &vec!["comment-1".into()])
    );
    assert_eq!(follow_up.change, None);
    assert_eq!((follow_up.title.as_str(), follow_up.body.as_str()), ("Lock it.", "It races."));
}

#[test]
fn only_a_bare_agreement_asks_for_the_suggestion_before_it() {
    let request = comment(1, "reviewer-a", "Lock it.\n\n```suggestion\nlock();\n```");
    let lock = Some(ProposedChange::Suggestions(vec![vec!["lock();".into()]]));
    for (text, change) in [("+1", &lock), ("Agreed!", &lock), ("+1, and unlock it too", &None), ("!", &None)]
    {
        let said = [request.clone(), comment(2, "reviewer-b", text)];
        let item = &check(&with_thread(&said), &["comment-2 Waiting"])[0];
        assert_eq!((&item.change, item.change_author.is_some()), (change, change.is_some()), "{text}");
    }
    let said = [request, comment(2, "me", "It is locked above."), comment(3, "reviewer-b", "+1")];
    assert_eq!(check(&with_thread(&said), &["comment-3 Waiting"])[0].change, None);
}

#[test]
fn a_persons_reply_after_my_last_word_waits_in_a_resolved_thread() {
    let (request, mine) = (comment(1, "reviewer-a", "Lock it."), comment(2, "me", "Locked."));
    for (login, text, expected) in [
        ("reviewer-b", "This broke it", "comment-3 Waiting"),
        (BOT, "Also lock the other one.", "comment-3 Resolved"),
    ] {
        let mut pull = with_thread(&[request.clone(), mine.clone(), comment(3, login, text)]);
        pull.threads[0].is_resolved = true;
        check(&pull, &[expected]);
        pull.threads[0].comments.push(comment(4, "me", "Looking."));
        check(&pull, &["comment-3 Resolved"]);
    }
}

#[test]
fn thanks_are_news_unless_they_may_tell_me_to_go_ahead() {
    const NEWS: [&str; 2] = ["comment-1 Replied", "comment-3 Thanks or praise that asks for nothing"];
    let request = comment(1, "reviewer-a", "Lock it.");
    for (login, second, third, expected) in [
        ("me", "It is locked above.", "Makes sense, thanks!", &NEWS[..]),
        ("me", "It is locked above.", "Thanks. And the other one?", &["comment-3 Waiting"]),
        ("me", "Shall I use a mutex?", "Sounds good", &["comment-3 Waiting"]),
        ("me", "I'll use a mutex.", "Perfect", &["comment-3 Waiting"]),
        ("me", "Will do.", "Thanks!", &NEWS[..]),
        ("me", "Locked. Is that better?", "Thanks, looks good now.", &NEWS[..]),
        ("me", "> Why no lock?\n\nIt is locked above.", "Makes sense", &NEWS[..]),
        ("reviewer-b", "A queue is simpler.", "Makes sense", &["comment-2 Waiting", NEWS[1]]),
    ] {
        check(
            &with_thread(&[request.clone(), comment(2, login, second), comment(3, "reviewer-a", third)]),
            expected,
        );
    }
    let mut pull =
        with_thread(&[request, comment(2, "me", "Locked."), comment(3, "reviewer-a", "Ah, got it.")]);
    pull.threads[0].is_resolved = true;
    check(&pull, &["comment-1 Resolved"]);
}

#[test]
fn a_nit_or_a_typo_is_named_by_its_code() {
    for (body, title) in [
        ("typo\n```suggestion\n// We receive it.\n```", "Typo: “recieve” → “receive”"),
        ("Nit:\n```suggestion\n// We recieve it\n```", "Nit: remove “.”"),
        ("nit: typo", "Typo in “// We recieve it.”"),
        ("nit: too long", "too long"),
    ] {
        let mut pull = with_thread(&[comment(1, "reviewer-a", body)]);
        pull.threads[0].place.diff_hunk = "@@ -1,2 +1,3 @@\n a\n b\n+// We recieve it.".into();
        assert_eq!(waiting(&pull)[0].title, title);
    }
}

#[test]
fn changes_are_requested_until_their_reviewer_approves() {
    let mut pull =
        with_thread(&[Comment { review: Some("2".into()), ..comment(1, "reviewer-a", "Lock it.") }]);
    for (number, state, expected) in [
        (2, ReviewState::ChangesRequested, true),
        (3, ReviewState::Commented, true),
        (4, ReviewState::Approved, false),
    ] {
        pull.reviews.push(review(state, comment(number, "reviewer-a", "")));
        assert_eq!(waiting(&pull)[0].requests_changes, expected);
    }
}

#[test]
fn a_finding_about_another_name_is_no_copy_of_a_thread() {
    let mut pull = with_thread(&[comment(1, BOT, "**Missing null check.**\n\n`user` can be null here.")]);
    pull.reviews.push(bot_review(
        2,
        "Nitpick",
        &[(5, "**Missing null check.**\n\n`order` can be null here.")],
    ));
    assert_eq!(waiting(&pull).len(), 2);
}

#[test]
fn what_is_set_aside_at_the_end_of_a_thread_hides_no_request() {
    let (request, mine) = (comment(1, BOT, "Lock it."), comment(2, "me", "It is locked above."));
    let thanks = comment(3, BOT, "Thanks, understood.");
    let aside = "comment-3 An acknowledgement from a bot";
    check(&with_thread(&[request.clone(), thanks.clone()]), &["comment-1 Waiting", aside]);
    let answered = with_thread(&[request.clone(), mine, thanks]);
    check(&answered, &["comment-1 Replied", aside]);
    assert_eq!(standings(&items(&answered, &marked("comment-3"))), ["comment-3 Waiting"]);

    let spam = Comment { minimized: Some("spam".into()), ..comment(3, "reviewer-b", "Buy now") };
    check(&with_thread(&[request, spam.clone()]), &["comment-1 Waiting", "comment-3 Minimised as spam"]);
    check(&with_thread(&[spam]), &["comment-3 Minimised as spam"]);
}

#[test]
fn only_its_own_reviewer_withdraws_a_request() {
    for (login, is_withdrawn) in [(BOT, true), ("reviewer-a", false)] {
        let pull = with_thread(&[comment(1, login, "Lock it."), comment(2, BOT, "My mistake.")]);
        let items = check(&pull, &["comment-1 Waiting", "comment-2 An acknowledgement from a bot"]);
        assert_eq!(items[0].is_withdrawn, is_withdrawn);
    }
}

#[test]
fn outdated_threads_wait_and_resolved_or_pending_ones_do_not() {
    let request = comment(1, "reviewer-a", "Lock it.");
    let draft = Comment { is_pending: true, ..comment(2, "me", "Done") };
    let mut pull = with_thread(&[request, draft.clone()]);
    pull.threads.push(thread("b.js", 1, std::slice::from_ref(&draft)));
    pull.reviews.push(review(ReviewState::Pending, comment(3, "me", "A draft")));
    (pull.threads[0].place.lines, pull.threads[0].place.is_outdated) = (None, true);
    check(&pull, &["comment-1 Waiting"]);
    pull.threads[0].is_resolved = true;
    check(&pull, &["comment-1 Resolved"]);
}

#[test]
fn my_own_comments_are_feedback_only_when_i_say_so() {
    let note = comment(1, "me", "Lock it.");
    check(&with_thread(std::slice::from_ref(&note)), &["comment-1 Mine"]);
    assert_eq!(
        standings(&items(&with_thread(std::slice::from_ref(&note)), &marked("comment-1"))),
        ["comment-1 Waiting"]
    );
    assert_eq!(
        standings(&items(&with_thread(&[note, comment(2, "me", "Done")]), &marked("comment-1"))),
        ["comment-1 Replied"]
    );

    let pull = Pull {
        comments: vec![comment(5, "me", "### 1. Lock it\n\n### 2. Test it"), comment(6, "me", "Pushed.")],
        ..pull()
    };
    let waiting =
        |marks| items(&pull, &marks).iter().filter(|item| item.standing == Standing::Waiting).count();
    assert_eq!((waiting(ItemOverrides::default()), waiting(marked("conversation-5"))), (0, 2));
}

#[test]
fn on_someone_elses_pull_request_its_author_answers_too() {
    let mut pull = with_thread(&[comment(1, "reviewer-a", "Lock it."), comment(2, "reviewer-b", "Done")]);
    pull.author = comment(0, "reviewer-b", "").author;
    check(&pull, &["comment-1 Replied"]);
    (pull.author, pull.threads[0].comments[1].author) = (Author::default(), Author::default());
    check(&pull, &["comment-2 Waiting"]);
}

#[test]
fn only_an_approval_replaces_a_persons_review() {
    let reviews = vec![
        review(ReviewState::ChangesRequested, comment(1, "reviewer-a", "Add tests.")),
        review(ReviewState::ChangesRequested, comment(2, "reviewer-b", "Add docs.")),
        review(ReviewState::Commented, comment(3, "reviewer-b", " ")),
        review(ReviewState::Approved, comment(4, "reviewer-a", "LGTM!")),
        review(ReviewState::Approved, comment(5, "reviewer-c", "LGTM, but fix the typo.")),
        review(ReviewState::Commented, comment(6, "reviewer-a", "LGTM")),
    ];
    check(
        &Pull { reviews, ..pull() },
        &[
            "review-1 Replaced by its author's later approval",
            "review-2 Waiting",
            "review-4 An approval that asks for nothing",
            "review-5 Waiting",
            "review-6 Thanks or praise that asks for nothing",
        ],
    );
}

#[test]
fn only_a_comment_that_i_typed_answers_all_before_it() {
    let mut pull = Pull {
        comments: vec![comment(1, "reviewer-a", "Rebase?"), comment(2, "reviewer-b", "Docs?")],
        ..pull()
    };
    let first = &check(&pull, &["conversation-1 Waiting", "conversation-2 Waiting"])[0];
    let sent = with_marker("Rebased.", &[ReplyMarker::new(ReplyKind::Fix, &first.id, &first.request_digest)]);
    pull.comments.extend([comment(3, "me", &sent), comment(4, "me", "@coderabbitai review")]);
    check(&pull, &["conversation-1 Replied", "conversation-2 Waiting", "conversation-4 Mine"]);
    pull.comments[0].body = "Rebase and squash?".into();
    check(&pull, &["conversation-1 Waiting", "conversation-2 Waiting", "conversation-4 Mine"]);
    pull.comments[3] = comment(4, "me", "Both done.");
    pull.comments.push(comment(5, "reviewer-a", "One more."));
    check(
        &pull,
        &[
            "conversation-1 Replied",
            "conversation-2 Replied",
            "conversation-4 Mine",
            "conversation-5 Waiting",
        ],
    );
}

fn bot_review(number: u32, section: &str, findings: &[(u32, &str)]) -> Review {
    let count = findings.len();
    let findings: Vec<String> =
        findings.iter().map(|(line, text)| format!("`{line}-{line}`: {text}")).collect();
    let body = format!(
        "<details><summary>{section} comments ({count})</summary>\n<details><summary>a.js ({count})</summary>\n\n{}\n\n</details></details>",
        findings.join("\n\n---\n\n")
    );
    review(ReviewState::Commented, comment(number, BOT, &body))
}

fn waiting(pull: &Pull) -> Vec<Feedback> {
    items(pull, &ItemOverrides::default())
        .into_iter()
        .filter(|item| item.standing == Standing::Waiting)
        .collect()
}

#[test]
fn a_findings_id_comes_from_its_path_title_and_occurrence() {
    let found = waiting(&Pull {
        reviews: vec![bot_review(7, "Nitpick", &[(3, "**Name it.**"), (9, "**Name it.**")])],
        ..pull()
    });
    let ids: Vec<&str> = found.iter().map(|item| item.id.as_str()).collect();
    assert_eq!(
        ids,
        ["0", "1"].map(|occurrence| format!("review-7-{}", digest(&["a.js", "Name it.", occurrence], 8)))
    );
    let place = found[0].place.as_ref().unwrap();
    assert_eq!((place.lines, place.original_lines), (None, Some(LineRange { start: 3, end: 3 })));
    assert_eq!((&place.original_commit, found[0].review.as_deref()), (&Some("abc".into()), Some("7")));
}

#[test]
fn a_repeated_finding_waits_once_and_knows_its_earlier_ids() {
    let reviews = vec![
        bot_review(
            1,
            "Nitpick",
            &[(3, "**Name the tax rate.**"), (50, "**Add a docstring.** `parse` takes raw bytes.")],
        ),
        bot_review(
            2,
            "Nitpick",
            &[(5, "**Name the tax rate.**"), (400, "**Add a docstring.** `render` mutates global state.")],
        ),
        bot_review(3, "Duplicate", &[(6, "**Name the tax rate constant.**")]),
    ];
    let found = waiting(&Pull { reviews, ..pull() });
    let titles: Vec<&str> = found.iter().map(|item| item.title.as_str()).collect();
    assert_eq!(titles, ["Name the tax rate constant.", "Add a docstring.", "Add a docstring."]);
    let earlier: Vec<&str> = found[0].earlier_ids.iter().map(|id| &id.as_str()[..8]).collect();
    assert_eq!(earlier, ["review-2", "review-1"]);
}

#[test]
fn a_finding_with_an_open_thread_waits_as_that_thread_and_comes_back_after_it() {
    let mut pull = with_thread(&[comment(1, BOT, "**Name the tax rate.**")]);
    pull.reviews.push(bot_review(2, "Duplicate", &[(3, "**Name the tax rate.**")]));
    assert_eq!(standings(&waiting(&pull)), ["comment-1 Waiting"]);
    pull.threads[0].is_resolved = true;
    assert_eq!(
        waiting(&pull).iter().map(|item| item.earlier_ids.clone()).collect::<Vec<_>>(),
        [["comment-1".into()]]
    );
}

#[test]
fn the_critical_comes_first_then_people_then_severity_file_and_line() {
    let threads = vec![
        thread("z.js", 1, &[comment(7, BOT, "P0: z")]),
        thread("b.js", 1, &[comment(5, BOT, "P1: e")]),
        thread("a.js", 10, &[comment(4, BOT, "P1: d")]),
        thread("a.js", 9, &[comment(3, BOT, "P1: c")]),
        thread("a.js", 1, &[comment(2, "reviewer-a", "nit: b")]),
        thread("z.js", 1, &[comment(1, "reviewer-a", "a")]),
        thread("a.js", 1, &[comment(6, BOT, "P3: f")]),
    ];
    let titles: String = waiting(&Pull { threads, ..pull() }).into_iter().map(|item| item.title).collect();
    assert_eq!(titles, "zabcdef");
}

#[test]
fn a_persons_retraction_waits_without_their_suggestion() {
    let request = comment(1, "reviewer-a", "Lock it.\n\n```suggestion\nlock();\n```");
    for (login, is_withdrawn) in [("reviewer-a", true), ("reviewer-b", false)] {
        let mut said =
            vec![request.clone(), comment(2, "me", "It is locked."), comment(3, login, "Never mind.")];
        let item = &check(&with_thread(&said), &["comment-3 Waiting"])[0];
        assert_eq!((item.is_withdrawn, &item.change), (is_withdrawn, &None));
        said.push(comment(4, login, "Say so in a comment."));
        let item = &check(&with_thread(&said), &["comment-4 Waiting"])[0];
        assert_eq!((item.is_withdrawn, &item.change), (false, &None));
    }
}

#[test]
fn a_summary_of_threads_waits_only_if_its_review_has_none() {
    let login = "gemini-code-assist";
    let mut pull = with_thread(&[comment(1, login, "Lock it.")]);
    pull.reviews
        .push(review(ReviewState::Commented, comment(2, login, "## Code Review\n\nThe row must be locked.")));
    check(&pull, &["comment-1 Waiting", "review-2 Waiting"]);
    pull.threads[0].comments[0].review = Some("2".into());
    check(&pull, &["comment-1 Waiting", "review-2 A summary of a review whose findings are listed"]);
}
