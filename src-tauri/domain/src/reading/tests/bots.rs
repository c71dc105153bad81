//! The other reviewers' bodies, reports in no fixed format, and noise.

use super::{Posted, check, fold, reading, summary};
use crate::reading::Noise;

#[test]
fn copilot_gives_what_it_held_back_and_a_concern_without_a_thread() {
    let held = "**pkg/__init__.py:3**\n* The import is unused.\n```\nimport os\n```\n**a.py:9**\n* Close the file.\n**b.py:1**\n* Name it.";
    let expected =
        ["pkg/__init__.py:3-3 - The import is unused.", "a.py:9-9 - Close the file.", "b.py:1-1 - Name it."];
    for section in [
        fold("Comments suppressed due to low confidence (3)", held),
        format!("### Suppressed comments (3)\n\n{held}"),
    ] {
        let read =
            check("Copilot", &format!("## Pull request overview\n\nAdds a cart.\n\n{section}"), &expected);
        assert_eq!(
            (read.parts[1].body.as_str(), &read.parts[0].change),
            ("**a.py:9**\n* Close the file.", &None)
        );
    }
    let verdict = "## Copilot review overview\n\n### 🔵 Needs a closer look\n\nNo test covers refunds.\n\n**Findings:** None";
    check("copilot-pull-request-reviewer", verdict, &["- - No test covers refunds."]);
}

#[test]
fn codex_gives_linked_findings_without_its_boilerplate() {
    let finding = |line: u32, gap: &str| {
        format!(
            "https://example.com/o/r/blob/abc/src/a.ts#L{line}-L9{gap}**<sub><sub>![P1 Badge](https://example.com/p1)</sub></sub>  Lock row {line} first**\n\nIt races.\n\n"
        )
    };
    let body = format!(
        "\n### 💡 Codex Review\n\n{}{}{}",
        finding(2, "\n"),
        finding(5, "\n\n"),
        fold("ℹ️ About Codex in GitHub", "Setup")
    );
    let read = check(
        "chatgpt-codex-connector",
        &body,
        &["src/a.ts:2-9 Major Lock row 2 first", "src/a.ts:5-9 Major Lock row 5 first"],
    );
    assert!(read.parts[1].body.ends_with("It races."));
}

#[test]
fn bugbot_gives_hidden_severities_and_places_and_keeps_its_key_to_itself() {
    let body = "### Bug: Total is stale\n\n<!-- **High Severity** -->\n\nIt is cached.\n\n<!-- LOCATIONS START\nsrc/a.ts#L4-L5\nLOCATIONS END -->\n\
        <a href=\"https://cursor.com/open?data=KEY\"><img alt=\"Fix in Cursor\" src=\"x.svg\"></a>\n";
    let read = check("cursor", body, &["src/a.ts:4-5 Major Total is stale"]);
    for text in [&read.parts[0].body, &reading("cursor", Posted::Thread, body).whole.body] {
        assert!(text.contains("It is cached.") && !text.contains("KEY") && !text.contains("<!--"), "{text}");
    }
}

#[test]
fn cubic_greptile_gemini_and_sourcery_give_their_body_findings() {
    let prompt = "```text\n<file name=\"a.cs\">\n<violation number=\"1\" location=\"a.cs:7\">\nP2: `List<Row>` can be null.</violation>\n</file>\n```";
    check(
        "cubic-dev-ai",
        &format!("**1 issue found**\n\n{}", fold("Prompt for AI agents", prompt)),
        &["a.cs:7-7 Moderate List<Row> can be null."],
    );

    let prompt =
        fold("Prompt To Fix With AI", "`````markdown\nPath: a.py\nLine: 4:6\n\n```suggestion\nx\n```\n`````");
    let body =
        fold("Additional Comments (1)", &format!("**`a.py`**\nlogic: The loop never ends\n\n{prompt}"));
    assert_eq!(check("greptile-apps", &body, &["a.py:4-6 - The loop never ends"]).parts[0].change, None);

    let body = "## Code Review\n\nSome could not be posted.\n\n**src/a.go:3-4**\n\n![high](https://example.com/h.svg)\n\nCheck the error.";
    check("gemini-code-assist", body, &["src/a.go:3-4 Major Check the error."]);

    let body = format!(
        "Hey - I've left some high level feedback:\n\n- Split the module.\n- Drop the logs.\n\n{}",
        fold("Share", "- [X](https://example.com)")
    );
    check("sourcery-ai", &body, &["- - Split the module.", "- - Drop the logs."]);
}

#[test]
fn qodo_gives_findings_from_folds_and_tables() {
    let code = "><code>[src/a.cs[R4-8]](https://example.com/files)</code>\n\n<hr/>";
    let body = format!(
        "<h3>Code Review by Qodo</h3>\n\n<code>🐞 Bugs (1)</code>\n\n<img src=\"a.png\" alt=\"Action required\">\n\n{}{}",
        fold("  1.  Lost update <code>🐞 Bug</code> <code>☼ Reliability</code>", code),
        fold("  2.  <s>Old point</s> <code>✓ Resolved</code>", "Gone."),
    );
    let read = check("qodo-code-review", &body, &["src/a.cs:4-8 Major Lost update", "- Major Old point"]);
    assert_eq!(
        (read.parts[0].category.as_deref(), read.parts[1].set_aside.is_some()),
        (Some("Reliability"), true)
    );

    let cell = "<details><summary>Close the stream</summary>\n\n[src/b.kt [2-3]](https://example.com)\n\n```diff\n-a\n+b\n```\n\n</details>";
    let body = format!(
        "## PR Code Suggestions\n\n<table><tr><td>General</td><td>\n\n{cell}</td><td>Low\n\n</td></tr></table>"
    );
    assert!(
        check("qodo-merge-pro", &body, &["src/b.kt:2-3 Minor Close the stream"]).parts[0].change.is_some()
    );
}

fn report(first: &str, second: &str) -> String {
    format!(
        "# Review\n\n| Severity | Count |\n|---|---|\n| 🔴 HIGH | 0 |\n| 🟢 LOW | 2 |\n\n## 🟢 Low Issues (all optional)\n\n{first}\n\n\
         📍 `lib/merge.mjs:36`\n\nNothing checks it.\n\n---\n\n{second}\n\n📍 lib/merge.mjs:52–53\n\n```js\n// 3. Not a finding\n```\n\n---\n\n\
         ## ✅ What's good\n\n### 1. Pure functions\n\n1. **Small** `lib/merge.mjs:1`"
    )
}

#[test]
fn a_numbered_report_is_cut_however_it_is_marked_up() {
    let expected =
        ["lib/merge.mjs:36-36 Minor The cast is unsafe", "lib/merge.mjs:52-53 Minor A path is untested"];
    for (open, close) in
        [("### L#: ", ""), ("#### #. ", ""), ("**#. ", "**"), ("L#: ", ""), ("### Finding # — ", "")]
    {
        let title = |number: &str, text: &str| {
            format!("{}{text}{close}", open.rsplit_once('#').map(|(a, b)| format!("{a}{number}{b}")).unwrap())
        };
        let body = report(&title("1", "The cast is unsafe"), &title("2", "A path is untested"));
        assert!(check("claude", &body, &expected).whole.set_aside.is_some());
        let rest = check("reviewer-a", &body, &expected).whole;
        assert!(
            rest.set_aside.is_none()
                && rest.body.contains("Pure functions")
                && !rest.body.contains("Nothing checks")
        );
    }
}

#[test]
fn a_report_that_states_more_than_was_read_says_so() {
    let body = report("### 1. One", "### 2. Two").replace("LOW | 2", "LOW | 3");
    let note = reading("claude", Posted::Conversation, &body).whole.note;
    assert_eq!(note.as_deref(), Some("The review states 3 findings here, and Redress read 2."));
}

#[test]
fn a_bots_request_outside_its_findings_still_waits() {
    let read = reading(
        "claude",
        Posted::Conversation,
        "Please add a migration.\n\n## Issues\n\n- The key is logged.\n- The lock leaks.",
    );
    assert_eq!(summary(&read), ["- - The key is logged.", "- - The lock leaks."]);
    assert_eq!((read.whole.title.as_str(), read.whole.set_aside), ("Please add a migration.", None));
}

#[test]
fn a_line_in_bold_labels_a_list_as_a_heading_does() {
    let body = "**Strengths:**\n\n1. **Small** `a.js:1`\n\n**Major issues:**\n\n- The key is logged.\n- The lock leaks.";
    check("claude", body, &["- Major The key is logged.", "- Major The lock leaks."]);
}

#[test]
fn a_bots_chat_reply_is_no_list_of_findings() {
    let list = "### 1. The lock guards `a.js:3`\n\n### 2. The retry is in `b.js:8`";
    assert_eq!(reading("acme", Posted::Conversation, list).parts.len(), 2);
    for (login, opening) in [
        ("acme", "> How does it work?\n\n@me It has two parts."),
        ("coderabbitai", "<!-- This is an auto-generated reply by CodeRabbit -->\nIt has two parts."),
    ] {
        let read = reading(login, Posted::Conversation, &format!("{opening}\n\n{list}"));
        assert!(read.parts.is_empty() && read.whole.body.contains("b.js:8"), "{opening}");
    }
}

#[test]
fn a_persons_plain_list_is_no_report() {
    check(
        "reviewer-a",
        "To see it:\n\n1. Open the cart\n2. Press pay\n\n## Issues\n\n- It hangs\n- It logs",
        &[],
    );
}

#[test]
fn noise_is_set_aside_only_when_a_bot_wrote_it() {
    let cases = [
        (
            "coderabbitai",
            "<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\n## Walkthrough",
            Noise::Walkthrough,
        ),
        (
            "coderabbitai",
            "<!-- This is an auto-generated comment: rate limited by coderabbit.ai -->\nWait.",
            Noise::Limit,
        ),
        ("coderabbitai", "**Actionable comments posted: 2**", Noise::ReviewSummary),
        ("gemini-code-assist", "## Summary of Changes\n\nAdds a cart.", Noise::Walkthrough),
        ("chatgpt-codex-connector", "You have reached your usage limits.", Noise::Limit),
        ("acme", "<!-- acme-review-status -->\nQueued.", Noise::Status),
        ("codecov", "## [Codecov](https://app.codecov.io/x) says\n\n91%", Noise::Card),
        ("github-actions", "## Deploy preview\n\nReady.", Noise::Card),
        ("acme", "Looks good to me! 👍", Noise::Praise),
    ];
    for (login, body, reason) in cases {
        assert_eq!(
            reading(login, Posted::Conversation, body).whole.set_aside.as_deref(),
            Some(reason.reason()),
            "{body}"
        );
        assert_eq!(reading("reviewer-a", Posted::Conversation, body).whole.set_aside, None);
    }
}

#[test]
fn a_finding_that_uses_the_words_of_noise_waits() {
    for body in [
        "The retry in `src/api.ts:40` ignores a rate limit exceeded answer.",
        "The handler should tell the user when the usage limit is hit.",
        "Deploying this will drop the orders table.",
        "Looks good, but the lock leaks.",
        "A format that nobody has seen.",
    ] {
        for login in ["coderabbitai", "gemini-code-assist", "github-actions"] {
            assert_eq!(reading(login, Posted::Conversation, body).whole.set_aside, None, "{login}: {body}");
        }
    }
}

#[test]
fn a_bots_reply_is_an_acknowledgement_only_if_it_asks_for_nothing_more() {
    for (body, is_set_aside, withdraws) in [
        ("@me Thanks, that makes sense.", true, false),
        ("Renamed it in commit 0a1b2c3.", true, false),
        ("I was wrong, please disregard my comment.", true, true),
        ("了解しました。\n\n<!-- <review_comment_withdrawn> -->", true, true),
        ("Thanks! However, the lock still leaks.", false, false),
        ("Thanks. Does the lock leak on an error?", false, false),
        ("This is not fixed.", false, false),
        ("Agreed.\n\n```suggestion\nunlock();\n```", false, false),
    ] {
        let read = reading("coderabbitai", Posted::Reply, body);
        assert_eq!((read.whole.set_aside.is_some(), read.withdraws), (is_set_aside, withdraws), "{body}");
    }
}
