//! What is told by its sentences: concerns in summaries, praise, retractions and titles.

use super::{Posted, reading};

#[test]
fn a_summary_waits_under_the_sentence_that_asks_or_warns() {
    let layouts = [
        ("gemini-code-assist", "## Code Review\n\n"),
        ("copilot-pull-request-reviewer", "## Pull request overview\n\n"),
        ("greptile-apps", "<h3>Greptile Summary</h3>\n\n"),
        ("coderabbitai", "**Actionable comments posted: 0**\n\n"),
    ];
    for (login, top) in layouts {
        let whole = |text: &str| reading(login, Posted::Review, &format!("{top}Adds refunds. {text}")).whole;
        for concern in [
            "However, the script empties the ledger.",
            "The schema is stale, so the build will fail.",
            "Please pin the version.",
            "Not safe to merge: a retry pays twice.",
            "This PR adds an index, but it must be unique.",
        ] {
            let whole = whole(concern);
            assert_eq!((whole.title.as_str(), whole.set_aside), (concern, None), "{login}");
        }
        for plain in [
            "The code is clear.",
            "This PR fixes a bug that could cause data loss.",
            "No issues need to be addressed before merging.",
            "Please let me know what you think.",
            "\n\n**Changes:**\n- Amounts must be positive",
        ] {
            assert!(whole(plain).set_aside.is_some(), "{login}: {plain}");
        }
    }
    for (score, waits) in [(2, true), (5, false)] {
        let body = format!("### Greptile Summary\n\nAdds refunds.\n\n### Confidence Score: {score}/5");
        assert_eq!(reading("greptile-apps", Posted::Conversation, &body).whole.set_aside.is_none(), waits);
    }
}

#[test]
fn praise_and_reports_are_set_aside_only_if_that_is_all() {
    let done = "**Claude finished the task**\n\n- [x] Find what needs to change";
    let clean = "The changes restore the cache. No blocking problems found.";
    for (posted, body, is_set_aside) in [
        (Posted::Thread, "**praise:** A tidy guard.", true),
        (Posted::Thread, "praise (testing): Thorough cases.", true),
        (Posted::Thread, "**praise:** Tidy, but the lock leaks.", false),
        (Posted::Thread, "> Skipped: a bot wrote this.\n\n<!-- An auto-generated reply -->", true),
        (Posted::Thread, "Skipped tests hide this fault.", false),
        (Posted::Reply, done, true),
        (Posted::Reply, &done.replace("[x]", "[ ]"), false),
        (Posted::Review, &format!("{clean}\n\n---\nComment with /go to start the agent."), true),
        (Posted::Review, &format!("Add tests. {clean}"), false),
        (Posted::Review, &format!("{clean} The name is vague."), false),
        (Posted::Review, &format!("{clean}\n\n---\nThe name is vague."), false),
    ] {
        assert_eq!(reading("acme", posted, body).whole.set_aside.is_some(), is_set_aside, "{body}");
        assert_eq!(reading("reviewer-a", posted, body).whole.set_aside, None);
    }
}

#[test]
fn only_a_clear_retraction_by_a_person_withdraws() {
    for (body, withdraws) in [
        ("You're right, never mind. Ignore my suggestion.", true),
        ("> Why?\n\nnvm, it is locked above", true),
        ("Please disregard this comment.", true),
        ("Never mind, use a set.", false),
        ("Never mind the name. The lock matters.", false),
        ("Don't ignore my suggestion.", false),
        ("Scratch that, I meant the other lock.", false),
        ("Never mind. Is it tested?", false),
        ("> Never mind\n\nI do mind.", false),
        ("Scratch that.\n\n```suggestion\nlock();\n```", false),
    ] {
        assert_eq!(reading("reviewer-a", Posted::Reply, body).withdraws, withdraws, "{body}");
    }
}

#[test]
fn a_title_passes_over_greetings_and_generic_headings() {
    for opening in [
        "Thanks for the PR! ",
        "Hi @me,\n\nThanks for tackling refunds. Great work! ",
        "## Pull Request Overview\n\n",
        "# Acme Security Review\n\n| Risk | Count |\n|-|-|\n\n",
        "**Code review**\n\n### Summary\n\n",
        "#### Approvability\n\n",
        "Analyzing CI failures\n\n",
        "A few things:\n\n- ",
    ] {
        let body = format!("{opening}The lock is never released. Free it.");
        assert_eq!(reading("reviewer-a", Posted::Review, &body).whole.title, "The lock is never released.");
    }
    for (body, title) in [
        ("## Review\n\nThis PR adds refunds. Please test them.", "Please test them."),
        (
            "Review\n\n<details><summary>Notes</summary>\n\nIt hangs.\n\n</details>\n\n<sub>Rate us</sub>",
            "It hangs.",
        ),
        ("Thanks for the PR!", "Thanks for the PR!"),
        ("Thanks for this but it hangs.\n\nSee the log.", "Thanks for this but it hangs."),
        ("Review the lock order.\n\nIt hangs.", "Review the lock order."),
        ("It hangs :stop_sign:", "It hangs :stop_sign:"),
        ("It hangs at a.js:3:", "It hangs at a.js:3"),
    ] {
        assert_eq!(reading("reviewer-a", Posted::Review, body).whole.title, title);
    }
}
