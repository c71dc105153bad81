//! What holds for any text.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Posted, reading};
use crate::model::ProposedChange;
use crate::reading::tags::{Token, tokens};
use crate::reading::{logins, to_html, to_terminal};

const PIECES: &[&str] = &[
    "\n",
    "\n\n",
    "\r\n",
    "> ",
    "- ",
    "1. ",
    "### ",
    "**",
    "_",
    "`",
    "```",
    "```diff\n",
    "```suggestion\n",
    "\t",
    "---",
    "|",
    ": ",
    "<details>",
    "</details>",
    "<summary>",
    "</summary>",
    "<!--",
    "-->",
    "<td>",
    "<b>",
    "<code>",
    "<img src=x onerror=y>",
    "<a href='javascript:x'>",
    "<script>",
    "Nitpick comments (2)",
    "Suppressed comments (1)",
    "a.js (1)",
    "`3-4`: ",
    "**a.js:3**",
    "Major",
    "Issues",
    "Code Review",
    "é",
    "🔴",
    "\u{202e}",
    "\u{1b}",
    "![P1](",
    "https://a.example/blob/a/b.js#L1",
    ")",
    "<violation location=\"a.js:1\">",
    "</violation>",
];

fn markup() -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => select(PIECES).prop_map(str::to_owned), 1 => any::<String>()];
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_titled_findings_and_a_person_is_never_set_aside(body in markup()) {
        for login in &logins() {
            for posted in [Posted::Reply, Posted::Review] {
                let read = reading(login, posted, &body);
                for found in read.parts.iter().chain([&read.whole]) {
                    prop_assert!(!found.title.is_empty() && !found.title.contains(char::is_control));
                    prop_assert_eq!(found.request_digest.len(), 8);
                }
                if *login == "reviewer-a" && read.parts.is_empty() {
                    prop_assert_eq!(read.whole.set_aside, None);
                    prop_assert_eq!(read.whole.body, body.trim_start_matches('\u{feff}'));
                }
            }
        }
    }

    #[test]
    fn any_text_gives_a_page_with_nothing_active(body in markup()) {
        let html = to_html(&body);
        prop_assert_eq!(&html, &to_terminal(&html));
        for (token, _) in tokens(&html) {
            if let Token::Open(tag) = token {
                prop_assert!(!["script", "img"].contains(&&*tag.name) && tag.attribute("onerror").is_none());
                prop_assert!(tag.attribute("href").is_none_or(|href| href.starts_with("http") || href.starts_with("mailto:")));
            }
        }
    }

    #[test]
    fn any_lines_come_back_from_a_suggestion(
        lines in prop::collection::vec("[ \ta-z`~>*<&é-]{0,8}", 0..6),
        margin in select(&["", "> ", "  "][..]),
        ending in select(&["\n", "\r\n"][..]),
    ) {
        let fence = "`".repeat(9);
        let written = [format!("{fence}suggestion")].into_iter().chain(lines.clone()).chain([fence]);
        let body: String = written.map(|line| format!("{margin}{line}{ending}")).collect();
        let change = reading("reviewer-a", Posted::Thread, &body).whole.change;
        prop_assert_eq!(change, Some(ProposedChange::Suggestions(vec![lines])));
    }
}
