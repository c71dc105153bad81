//! Which items are the same point, and the rule that declines one.

use super::*;
use crate::rules::queue::{disagree, groups, proposed_suppression, same_point};

const LEAK: &str = "**Close the database connection on errors.**\n\nIf `query` throws, the connection never returns to the pool.";

fn threads(said: &[(&str, &str, u32, &str)]) -> Vec<Feedback> {
    let threads = said
        .iter()
        .zip(1..)
        .map(|(&(login, path, line, body), number)| thread(path, line, &[comment(number, login, body)]));
    let mut items = items(&Pull { threads: threads.collect(), ..pull() }, &ItemOverrides::default());
    items.sort_by(|a, b| a.id.cmp(&b.id));
    items
}

fn grouped(said: &[(&str, &str, u32, &str)], marks: &ItemOverrides) -> Vec<String> {
    let items = threads(said);
    let numbers =
        |ids: Vec<crate::model::ItemId>| ids.iter().map(|id| &id.as_str()["comment-".len()..]).collect();
    groups(&items.iter().collect::<Vec<_>>(), marks).into_iter().map(numbers).collect()
}

#[test]
fn one_point_at_one_place_is_a_group_until_it_is_split() {
    let said = [
        (BOT, "db.js", 10, LEAK),
        (
            "reviewer-a",
            "db.js",
            10,
            "close the database connection on errors. If query throws, the connection never returns to the pool",
        ),
        ("Copilot", "a.py", 1, "Import of os is not used."),
        ("Copilot", "a.py", 1, "Import of os is not used."),
        ("reviewer-b", "a.py", 1, "Import of `os` is not used."),
        ("Copilot", "c.py", 1, "Import of os is not used."),
    ];
    assert_eq!(grouped(&said, &ItemOverrides::default()), ["534", "21"]);
    let marks =
        ItemOverrides { split: ["comment-1".into(), "comment-3".into()].into(), ..ItemOverrides::default() };
    assert_eq!(grouped(&said, &marks), ["54"]);
}

#[test]
fn a_comment_with_no_suggestion_never_joins_two_that_disagree() {
    let said = [
        ("reviewer-a", "a.js", 1, "Wrong timeout value"),
        ("reviewer-b", "a.js", 1, "Wrong timeout value\n\n```suggestion\n30\n```"),
        ("reviewer-c", "a.js", 1, "Wrong timeout value\n\n```suggestion\n3000\n```"),
        ("reviewer-d", "a.js", 2, "Wrong timeout value\n\n```suggestion\n9\n```"),
    ];
    assert_eq!(grouped(&said, &ItemOverrides::default()), ["12"]);
    let items = threads(&said);
    assert_eq!(
        items.iter().map(|item| disagree(&items[1], item)).collect::<Vec<_>>(),
        [false, false, true, false]
    );
}

#[test]
fn what_only_looks_alike_stays_apart() {
    let pairs = [
        [
            ("reviewer-a", "a.js", 21, "Missing error handling"),
            ("reviewer-b", "a.js", 22, "Missing error handling"),
        ],
        [
            (BOT, "a.js", 2, "Missing null check on `user`."),
            ("Copilot", "a.js", 2, "Missing null check on `order`."),
        ],
        [
            ("reviewer-a", "a.js", 2, "Missing null check on user"),
            (BOT, "a.js", 2, "Missing null check for order"),
        ],
        [
            ("reviewer-a", "a.js", 2, "Wrong timeout value. Use 30."),
            (BOT, "a.js", 2, "Wrong timeout value. Use 3000."),
        ],
        [
            (
                BOT,
                "a.js",
                2,
                "**Lint rule broken.**\n\nThis line breaks the style guide.\n\n<sub>no-shadow</sub>",
            ),
            (
                BOT,
                "a.js",
                2,
                "**Lint rule broken.**\n\nThis line breaks the style guide.\n\n<sub>no-var</sub>",
            ),
        ],
        [
            (BOT, "db.js", 10, LEAK),
            ("reviewer-a", "db.js", 10, "This `query` on the connection is open to SQL injection."),
        ],
        [("reviewer-a", "a.js", 1, "Same here."), ("reviewer-a", "b.js", 1, "Same here.")],
        [
            ("reviewer-a", "a.js", 1, "```suggestion\na\n```"),
            ("reviewer-b", "a.js", 1, "```suggestion\nb\n```"),
        ],
        [
            ("reviewer-a", "a.js", 1, "Add the retry loop around the payment request."),
            (BOT, "a.js", 1, "Remove the retry loop around the payment request."),
        ],
        [
            ("reviewer-a", "a.js", 1, "Raise the payment request timeout to 30 seconds."),
            ("reviewer-b", "a.js", 1, "Raise the payment request timeout to 60 seconds."),
        ],
        [
            (BOT, "a.js", 1, "**Missing error handling.**\n\nParsing bad JSON crashes."),
            (BOT, "b.js", 1, "**Missing error handling.**\n\nA full disk loses the order."),
        ],
    ];
    for pair in pairs {
        assert_eq!(grouped(&pair, &ItemOverrides::default()), [""; 0], "{pair:?}");
    }
}

#[test]
fn one_sign_or_sentence_makes_another_request() {
    let thirty = "Wrong timeout value\n\n```suggestion\ntimeout = 30\n```";
    for (first, second) in [
        (thirty, "Wrong timeout value\n\n```js\ntimeout = 3000\n```"),
        (thirty, "Wrong timeout value. Use `3000`."),
        (thirty, "Wrong timeout value. It needs a migration too.\n\n```suggestion\ntimeout = 30\n```"),
        ("This handler should be async for the callers", "This handler should not be async for the callers"),
        ("Use >= here for the limit check", "Use <= here for the limit check"),
        ("Call validate before save", "Call save before validate"),
        ("Add a null check for `user`", "Add a null check for `user` and `order`"),
        ("Name it `user`", "Name it `User`"),
    ] {
        let pair = [("reviewer-a", "a.js", 1, first), ("reviewer-b", "a.js", 1, second)];
        assert_eq!(grouped(&pair, &ItemOverrides::default()), [""; 0], "{pair:?}");
    }
}

#[test]
fn a_declined_point_is_known_elsewhere() {
    let reworded =
        "**Close the database connection after an error.**\n\nThe pool runs dry when `query` throws.";
    let items = threads(&[
        (BOT, "db.js", 10, LEAK),
        ("Copilot", "jobs.js", 99, reworded),
        (BOT, "db.js", 10, "**Index the email column.**"),
    ]);
    assert!(same_point(&items[0], &items[1]) && same_point(&items[1], &items[0]));
    assert!(!same_point(&items[0], &items[2]));
}

#[test]
fn a_proposed_rule_matches_its_item_by_a_distinctive_phrase() {
    for (body, pattern, file) in [
        (
            "_🟡 Minor_\n\n**Prefer `const` to `let` here.**\n\nIt is never set.",
            "Prefer `const` to `let` here",
            None,
        ),
        ("See [the guide](https://example.com) on naming private helpers", "on naming private helpers", None),
        ("```suggestion\nconst total = price * count;\n```", "const total = price * count;", None),
        ("Why?", "Why", Some("a.js")),
        ("* *", "* *", Some("a.js")),
    ] {
        let item = &threads(&[(BOT, "a.js", 1, body)])[0];
        let rule = proposed_suppression(item, " House style ");
        assert_eq!(
            (rule.pattern.as_str(), rule.file.as_deref(), rule.reason.as_str()),
            (pattern, file, "House style")
        );
        assert!(rule.matches(item));
    }
}
