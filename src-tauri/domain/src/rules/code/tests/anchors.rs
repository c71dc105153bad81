//! Where a comment is found after the code has changed.

use super::file;
use crate::model::{LineRange, Place};
use crate::rules::code::memory::{MemoryHistory, PATH};
use crate::rules::code::{Anchor, hunk_excerpt, locate};

fn found(place: &Place, memory: &MemoryHistory) -> String {
    let lines = |range: &LineRange| format!("{}-{}", range.start, range.end);
    match locate(place, &memory.branch, memory) {
        Anchor::At { lines: Some(range), .. } => format!("at {}", lines(&range)),
        Anchor::At { lines: None, .. } => "file".to_owned(),
        Anchor::Changed { near, .. } => format!("changed {}", lines(&near)),
        Anchor::Ambiguous { candidates, .. } => {
            format!("one of {}", candidates.iter().map(lines).collect::<Vec<_>>().join(" "))
        }
        Anchor::FileGone => "gone".to_owned(),
        Anchor::Unknown { .. } => "unknown".to_owned(),
    }
}

#[test]
fn lines_are_followed_from_the_original_commit() {
    for (old, (start, end), new, expected) in [
        ("a b c", (2, 2), "a b c", "at 2-2"),
        ("a b c d", (2, 3), "x y z a b c d", "at 5-6"),
        ("a b c d", (3, 3), "c d", "at 1-1"),
        ("a b c", (2, 2), "A b C", "at 2-2"),
        ("a b c", (2, 2), "a B c", "changed 2-2"),
        ("a b c", (2, 2), "a c", "changed 2-2"),
        ("a b c", (3, 3), "", "changed 1-1"),
        ("a b c d", (2, 3), "a b new c d", "changed 2-4"),
        ("m n a b c d", (1, 2), "a b c d m n", "at 5-6"),
        ("m a b c d", (1, 1), "a b m c d m", "one of 3-3 6-6"),
        ("a x b c x d", (5, 5), "top a x b c x d", "at 6-6"),
        ("a x b c x d", (2, 2), "a X b c x d", "changed 2-2"),
        ("a x b c x d", (2, 2), "c x d", "changed 1-1"),
        ("a x b c d", (2, 2), "a X b c d x", "changed 2-2"),
        ("a b x c d", (3, 3), "a b x c d e x f", "at 3-3"),
        ("a x b", (2, 2), "a x x b", "one of 2-2 3-3"),
        ("a x x b", (2, 2), "a x b", "one of 2-2"),
        ("} a b c", (1, 1), "a b c }", "changed 1-1"),
    ] {
        let memory = MemoryHistory::of(&[file(old), file(new)]);
        assert_eq!(found(&memory.place(start, end), &memory), expected, "{old} -> {new}");
    }
}

#[test]
fn swapped_functions_do_not_trade_their_equal_lines() {
    let memory =
        MemoryHistory::of(&[file("one log ret } two log ret }"), file("two log ret } one log ret }")]);
    let anchor = found(&memory.place(3, 3), &memory);
    assert!(["at 7-7", "one of 3-3 7-7"].contains(&anchor.as_str()), "{anchor}");
}

#[test]
fn the_hunk_stands_in_for_a_commit_lost_to_a_force_push() {
    for (old, (start, end), new, expected) in [
        ("a b c d e", (4, 5), "x y a b c d e", "at 6-7"),
        ("a b c", (3, 3), "a B c", "at 3-3"),
        ("a b c d", (3, 3), "top a b C d", "changed 4-4"),
        ("a b x c d x", (3, 3), "c d x a b x", "at 6-6"),
        ("a b x", (3, 3), "a b x a b x", "at 3-3"),
        ("a b x", (3, 3), "top a b x a b x", "one of 4-4 7-7"),
        ("a b x c x", (3, 3), "a b X c x", "one of 5-5"),
    ] {
        let mut memory = MemoryHistory::of(&[file(old), file(new)]);
        let place = memory.place(start, end);
        memory.force_push();
        assert_eq!(found(&place, &memory), expected, "{old} -> {new}");
    }
}

#[test]
fn the_forges_lines_count_in_the_forges_head() {
    let mut memory = MemoryHistory::of(&[file("a b c"), file("x a b c")]);
    memory.branch.forge_head = memory.branch.commits[0].clone();
    let place =
        Place { path: PATH.to_owned(), lines: Some(LineRange { start: 2, end: 2 }), ..Place::default() };
    assert_eq!(found(&place, &memory), "at 3-3");
}

#[test]
fn the_forges_lines_must_hold_the_hunks_text() {
    let mut memory = MemoryHistory::of(&[file("a b c d"), file("a B c d")]);
    let place = Place { lines: Some(LineRange { start: 2, end: 3 }), ..memory.place(2, 3) };
    memory.force_push();
    assert_eq!(found(&place, &memory), "changed 2-3");
}

#[test]
fn places_without_usable_lines() {
    let mut memory = MemoryHistory::of(&[file("a b c")]);
    let place = memory.place(2, 2);
    let bare = Place { diff_hunk: String::new(), ..place.clone() };
    assert_eq!(found(&Place { original_lines: None, ..bare.clone() }, &memory), "file");
    assert_eq!(found(&Place { original_commit: None, ..bare.clone() }, &memory), "unknown");
    assert_eq!(
        found(&Place { original_lines: Some(LineRange { start: 3, end: 9 }), ..bare }, &memory),
        "unknown"
    );
    let old_side =
        Place { on_old_side: true, diff_hunk: "@@ -1,4 +1,3 @@\n a\n-old".to_owned(), ..place.clone() };
    assert_eq!(found(&old_side, &memory), "changed 2-2");
    memory.commit(&[(PATH, None)]);
    assert_eq!(found(&place, &memory), "gone");
}

#[test]
fn a_rename_is_followed_even_after_a_force_push() {
    let mut memory = MemoryHistory::of(&[file("a b c"), file("a b c")]);
    let place = memory.place(2, 2);
    memory.rename("lib/cart.js", &file("x a b c"));
    let expected = Anchor::At { path: "lib/cart.js".to_owned(), lines: Some(LineRange { start: 3, end: 3 }) };
    assert_eq!(locate(&place, &memory.branch, &memory), expected);
    memory.force_push();
    assert_eq!(locate(&place, &memory.branch, &memory), expected);
}

#[test]
fn an_excerpt_shows_the_commented_side() {
    let excerpt = |hunk: &str, start, end, on_old_side| {
        let original_lines = Some(LineRange { start, end });
        let place = Place { diff_hunk: hunk.to_owned(), original_lines, on_old_side, ..Place::default() };
        hunk_excerpt(&place).map(|(first, lines, range)| {
            format!("{first}: {} ({}-{})", lines.join(" "), range.start, range.end)
        })
    };
    let hunk = "@@ -7,9 +10,9 @@ fn f()\n a\r\n-b\n\\ No newline at end of file\n+B\n c\r";
    assert_eq!(excerpt(hunk, 11, 12, false).unwrap(), "10: a B c (11-12)");
    assert_eq!(excerpt(hunk, 8, 8, true).unwrap(), "7: a b (8-8)");
    let long: String = (1..=30).map(|line| format!("\n+{line}")).collect();
    let expected = "19: 19 20 21 22 23 24 25 26 27 28 29 30 (30-30)";
    assert_eq!(excerpt(&format!("@@ -0,0 +1,40 @@{long}"), 30, 30, false).unwrap(), expected);
    assert_eq!(excerpt("", 1, 1, false), None);
}
