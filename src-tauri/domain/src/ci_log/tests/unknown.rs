//! A cause in no known form is found among routine lines.

use super::{diagnose, on_actions};

fn run(line: &str, count: usize) -> String {
    (0..count).map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

#[test]
fn the_cause_outlasts_the_routine_around_it() {
    for (output, title, held) in [
        ("These files need formatting\nshop/cart.go", "These files need formatting", "shop/cart.go"),
        ("Links\n  1. [L12] 404 https://example.com/cart\nWrote links.json", "404", "/cart"),
        ("till <2.1\nSeverity: high\nPath traversal\n\n1 vulnerability", "1 vulnerability", "Path traversal"),
        ("* docs ... WARNING\nNo entry for 'tax'\nWarnings found", "docs ... WARNING", "No entry for 'tax'"),
        (
            "cart.lua:14: Expected equal.\nPassed in:\n(number) 3\nExpected:\n(number) 4",
            "equal",
            "(number) 3",
        ),
        ("links | Error: 1 link is broken!", "1 link is broken!", "1 link"),
        ("cart 81 kB of 80 kB\nWrote sizes.json, 0 errors", "exit code 1", "81 kB"),
    ] {
        for routine in
            ["Removed /tmp/shop/#", "* part # ... OK", "Stopping db-#\n12:00:01 [db] closed # files"]
        {
            for count in [0, 60, 400] {
                let noise = run(routine, count);
                let first = diagnose(&on_actions(&format!("{noise}{output}\n{noise}"))).failures.remove(0);
                assert!(first.title.contains(title) && first.excerpt.contains(held), "{count}: {first:?}");
                assert!(noise.lines().all(|line| !first.title.contains(line)), "{}", first.title);
            }
        }
    }
}

#[test]
fn a_list_under_a_complaint_is_shown() {
    let log = on_actions(&format!("Invalid headers:\n{}", run("src/cart#.c", 12)));
    assert_eq!(diagnose(&log).failures[0].excerpt.matches("src/cart").count(), 12);
}

#[test]
fn a_long_list_of_files_gives_a_place_only_if_it_is_meant() {
    let files = run("src/cart#.c", 40);
    for (above, path) in
        [("", Some("src/cart0.c")), ("Please format", Some("src/cart0.c")), ("Packing", None)]
    {
        assert_eq!(diagnose(&on_actions(&format!("{above}\n{files}"))).failures[0].path.as_deref(), path);
    }
}

#[test]
fn a_test_that_logs_as_it_goes_is_placed_where_it_failed() {
    let steps = run("    cart_test.go:20: step # done", 300);
    for (message, after) in [("got 3, want 4", "    cart_test.go:50: closed\n"), ("the total is 3", "")] {
        let output =
            format!("=== RUN   TestTax\n{steps}    cart_test.go:44: {message}\n{after}--- FAIL: TestTax");
        let first = diagnose(&on_actions(&output)).failures.remove(0);
        assert_eq!((first.title, first.line), (format!("TestTax: cart_test.go:44: {message}"), Some(44)));
    }
}

#[test]
fn failures_with_only_an_exit_code_for_a_title_differ() {
    let signature = |output| diagnose(&on_actions(output)).signature;
    assert_ne!(signature("Sizes\ncart is large"), signature("Sizes\ntill is large"));
}
