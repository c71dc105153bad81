//! Files as models write them and editors save them read like the clean one.

use super::*;
use crate::store::text::Encoding;

#[test]
fn another_tools_file_is_read_whole() {
    let expected = Analysis {
        title: Some("Round once".into()),
        kind: Some(crate::model::FeedbackKind::ReviewComment),
        author: Some("reviewer-a".into()),
        created_at: "2026-03-02T10:00:00Z".parse().ok(),
        head: Some("1234567e10".into()),
        recommendation: Some(Recommendation::Implement),
        confidence: Some(Confidence::High),
        comment: Some("Why round twice?".into()),
        location: Some("src/tax.ts:12".into()),
        url: Some("https://github.com/acme/shop/pull/7#discussion_r5".into()),
        advice: "## Analysis\n\nIt does; see src/tax.ts:12.\n\n## Suggested change\n\n\
                 ```diff\n-round(round(x))\n+round(x)\n```\n\n## Notes\n\nKept."
            .into(),
        suggested_reply: Some("It now rounds once.".into()),
        suggested_diff: Some("-round(round(x))\n+round(x)\n".into()),
        is_foreign: true,
        ..Analysis::default()
    };
    assert_eq!(Rig::holding(THEIRS).read(), Ok(expected));
}

#[test]
fn drift_changes_nothing() {
    let clean = Rig::holding(THEIRS).read();
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("---\nfeedback", "\n---  \nfeedback"),
        ("recommendation: implement", "Recommendation:\tAccept (small)"),
        ("recommendation: implement", "recommendation: reject\nrecommendation: 'Implement' # sure"),
        ("confidence: high", "confidence:HIGH"),
        ("pr: 7", "pr: 7\nhost: https://GitHub.com/\nsummary: Bug: rounds twice\ntags:\n- a"),
        ("pr: 7", "pr: 7\ndecision: null\ndecided_at:"),
        ("pr: 7", "pr: 7\ndecision: pending\nexecuted_at: 2026-03-02"),
        ("It now rounds once.", "> It now rounds once."),
        ("It now rounds once.", "\"It now rounds once.\""),
        ("It now rounds once.", "```text\nIt now rounds once.\n```"),
        ("It now rounds once.", "\u{1b}[32mIt now rounds once.\u{1b}[0m\0"),
        ("## Suggested reply", "## Draft Reply:"),
        ("Location:", "**Location:**"),
    ] {
        assert_eq!(Rig::holding(THEIRS.replace(from, to)).read(), clean, "{to:?}");
    }
    let declined = Rig::holding(THEIRS.replace(": implement", ": decline")).read().unwrap();
    assert_eq!(declined.recommendation, Some(Recommendation::Reject));
}

#[test]
fn a_file_with_a_byte_order_mark_is_written_back_as_the_other_readers_need_it() {
    for encoding in [Encoding::Utf8Bom, Encoding::Utf16Le, Encoding::Utf16Be] {
        let rig = Rig::holding(encoding.encode(THEIRS));
        rig.decide(&decided(Decision::Defer)).unwrap();
        let added = "decision: defer\ndecided_at: 2026-03-02T12:00:00Z\n---\n\n";
        assert_eq!(rig.source(), THEIRS.replace("---\n\n", added));
    }
}

#[test]
fn a_time_has_many_spellings() {
    for spelling in [
        "2026-03-02T12:00:00Z",
        "2026-03-02t13:00:00.000+0100",
        "2026-03-02 12:00",
        "2026-03-02 12:00:00 UTC",
        "2026-03-02 07:00:00 -05:00",
        "2026/3/2 12:00:00",
        "02.03.2026 12:00",
        "March 2, 2026 at 12:00 PM",
        "Mon, 2 Mar 2026 12:00:00 GMT",
        "1772452800",
    ] {
        assert_eq!(spellings::time(spelling), Some(noon()), "{spelling}");
    }
    assert_eq!(spellings::time("25/03/2026"), "2026-03-25T00:00:00Z".parse().ok());
    assert_eq!(spellings::time("02/03/2026"), None);
}
