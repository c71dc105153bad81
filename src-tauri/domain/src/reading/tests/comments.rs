//! The fields of one comment: its header and its proposed change.

use super::{Posted, fold, reading};
use crate::model::ProposedChange;
use crate::model::Severity::{Critical, Major, Minor, Moderate, Nitpick};

#[test]
fn headers_are_read_by_their_words() {
    let chain = fold("🧩 Analysis chain", "**Not the title.**");
    let cases = [
        (
            "_:hammer_and_wrench: Refactor suggestion_\n\n**Lock the row.**",
            Some(Minor),
            Some("Refactor suggestion"),
        ),
        (
            &format!("_⚠️ Potential issue_ | _🔴 Critical_ | _⚡ Quick win_\n\n{chain}\n**Lock the row.**"),
            Some(Critical),
            Some("Potential issue"),
        ),
        ("_🧹 Nitpick (assertive)_\n\n**Lock the row.**", Some(Nitpick), None),
        (
            "**Quick win** · **Data Safety** · **Major**\n\n**Lock the row.** It races.",
            Some(Major),
            Some("Data Safety"),
        ),
        ("🟡 **Moderate** · Performance\n\nLock the row.", Some(Moderate), Some("Performance")),
        ("![medium](https://example.com/m.svg)\n\nLock the row.", Some(Moderate), None),
        ("### Lock the row.\n\n**Low Severity**\n\nIt races.", Some(Minor), None),
        ("<a href=\"#\"><img alt=\"P0\" src=\"p.svg\"></a> **Lock the row.**", Some(Critical), None),
        ("**issue (bug_risk):** Lock the row.\n\nIt races.", None, Some("bug_risk")),
        ("[nitpick] Lock the row.", Some(Nitpick), None),
        ("\u{feff}NIT: Lock the row.", Some(Nitpick), None),
        ("Lock the row.\n\nIt races.\n\nSeverity: Serious\nCategory: Races", Some(Major), Some("Races")),
        ("> Critical: is this safe?\n\nLock the row.", None, None),
        ("Lock the row.\n\nIt races.\n\n**Important**\n\nSo does the cache.", None, None),
    ];
    for (body, severity, category) in cases {
        let found = reading("acme", Posted::Thread, body).whole;
        assert_eq!(
            (found.title.as_str(), found.severity, found.category.as_deref()),
            ("Lock the row.", severity, category),
            "{body}"
        );
    }
}

#[test]
fn a_title_is_one_short_printable_line() {
    let long = "word ".repeat(60);
    for (body, title) in [
        ("High memory use here, e.g. on import. Stream it.", "High memory use here, e.g. on import."),
        ("The field is now a `String?` in Kotlin. Why?", "The field is now a String? in Kotlin."),
        ("std::mem::take is shorter", "std::mem::take is shorter"),
        ("Bell\u{7} and \u{202e}flip", "Bell and flip"),
        ("```suggestion\nx\n```", "Suggested change"),
        ("nit", "nit"),
        ("🙌", "🙌"),
        ("", "Comment with no text"),
        (&long, &format!("{}…", long[..120].trim_end())),
    ] {
        assert_eq!(reading("reviewer-a", Posted::Thread, body).whole.title, title);
    }
}

#[test]
fn suggestions_are_exact() {
    let cases: &[(&str, &[&[&str]])] = &[
        ("```suggestion\n```", &[&[]]),
        ("```suggestion\n\n```", &[&[""]]),
        ("Try\r\n```suggestion \r\n\ta  \r\n\r\n \r\n```\r\n", &[&["\ta  ", "", " "]]),
        ("````suggestion\n```sh\nmake\n```\n````", &[&["```sh", "make", "```"]]),
        ("~~~suggestion\n```\n&amp; <b> \\*\n~~~", &[&["```", "&amp; <b> \\*"]]),
        ("- Try\n  ```suggestion\n  \ta\n    b\n  ```", &[&["\ta", "  b"]]),
        (" ```suggestion\n\ta\n  b\n```", &[&["\ta", " b"]]),
        ("> ```suggestion\n> \ta\n>\n> > b\n> ```", &[&["\ta", "", "> b"]]),
        ("> ```suggestion\n> theirs\n> ```\n\n```suggestion\nmine\n```", &[&["mine"]]),
        ("```suggestion\na\n```\nor\n```suggestion\nb", &[&["a"], &["b"]]),
        ("```diff\n-a\n+b\n```\n\n```suggestion\nb\n```", &[&["b"]]),
    ];
    for (body, blocks) in cases {
        let blocks =
            blocks.iter().map(|lines| lines.iter().map(|line| (*line).to_owned()).collect()).collect();
        assert_eq!(
            reading("reviewer-a", Posted::Thread, body).whole.change,
            Some(ProposedChange::Suggestions(blocks)),
            "{body:?}"
        );
    }
}

#[test]
fn diffs_are_joined_unless_they_are_alternatives_or_tool_output() {
    let change = |body: &str| reading("acme", Posted::Thread, body).whole.change;
    let diff = |text: &str| Some(ProposedChange::Diff(text.to_owned()));
    assert_eq!(
        change("```diff\r\n-a\r\n+b\r\n```\r\nAnd:\r\n```diff\r\n-c\r\n```"),
        diff("-a\n+b\n@@\n-c\n")
    );
    assert_eq!(change("```diff\n-a\n+b\n```\nAlternatively:\n```diff\n-a\n+c\n```"), diff("-a\n+b\n"));
    assert_eq!(change("```diff\n-a\n ```\n+b\n```"), diff("-a\n ```\n+b\n"));
    assert_eq!(change("```diff\n-a\n ```\n\n```sh\nmake\n```"), diff("-a\n"));
    assert_eq!(change(&fold("🧩 Analysis chain", "```diff\n-a\n```")), None);
    assert_eq!(change("````md\n```suggestion\na\n```\n````"), None);
}

#[test]
fn what_is_past_a_limit_waits_whole_with_the_cause() {
    for (body, cause) in [
        (">".repeat(500) + " deep", "nested"),
        ("- ".repeat(500) + "deep", "nested"),
        ("<details>".repeat(500), "nested"),
        ("a".repeat(1024 * 1024 + 1), "longer"),
        ("a\n\n".repeat(12_001), "too many"),
        ("a\n".repeat(30_001), "too many"),
    ] {
        let whole = reading("coderabbitai", Posted::Review, &body).whole;
        assert!(whole.body == body && whole.set_aside.is_none() && whole.note.unwrap().contains(cause));
    }
}
