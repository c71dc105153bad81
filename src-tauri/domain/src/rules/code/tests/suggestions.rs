//! `suggestion` blocks, byte for byte.

use super::{assert_refused, assert_writes, file, suggest};
use crate::model::{Blob, FileEdit, LineRange, Place, ProposedChange};
use crate::rules::code::memory::{MemoryHistory, PATH};
use crate::rules::code::{Applied, apply, replay};

#[test]
fn only_the_commented_lines_change() {
    type Case = (&'static str, &'static [u8], (u32, u32), &'static [&'static str], &'static [u8]);
    let cases: &[Case] = &[
        ("one line", b"a\nb\nc\n", (2, 2), &["B"], b"a\nB\nc\n"),
        ("a range shrinks", b"a\nb\nc\nd\n", (2, 3), &["X"], b"a\nX\nd\n"),
        ("a line grows", b"a\nb\nc\n", (2, 2), &["X", "Y"], b"a\nX\nY\nc\n"),
        ("an empty block", b"a\nb\nc\n", (2, 2), &[], b"a\nc\n"),
        ("a blank line", b"a\nb\nc\n", (2, 2), &[""], b"a\n\nc\n"),
        ("the only line deleted", b"a\n", (1, 1), &[], b""),
        ("fences inside", b"a\nb\n", (1, 1), &["```js", "x", "```"], b"```js\nx\n```\nb\n"),
        ("spacing", b"a \nb\t\n", (1, 1), &["\ta  "], b"\ta  \nb\t\n"),
        ("CRLF", b"a\r\nb\r\nc\r\n", (2, 2), &["X", "Y"], b"a\r\nX\r\nY\r\nc\r\n"),
        ("mixed endings", b"a\nb\r\nc\nd\r\n", (2, 4), &["B", "c", "D"], b"a\nB\r\nc\nD\r\n"),
        ("a lone CR is text", b"a\rb\nc\n", (2, 2), &["C"], b"a\rb\nC\n"),
        ("no final newline", b"a\nb", (2, 2), &["B"], b"a\nB"),
        ("no final newline, above", b"a\nb", (1, 1), &["A"], b"A\nb"),
        ("no final newline, grown", b"a\r\nb", (2, 2), &["b", "c"], b"a\r\nb\r\nc"),
        ("no final newline, shrunk", b"a\nb", (1, 2), &["a"], b"a"),
        ("no final newline, deleted", b"a\nb", (2, 2), &[], b"a\n"),
        ("no final newline, blanked", b"a\nb", (2, 2), &[""], b"a\n"),
        ("a final newline asked for", b"a\nb", (2, 2), &["b", ""], b"a\nb\n"),
        ("BOM", b"\xEF\xBB\xBFa\nb\n", (1, 1), &["A"], b"\xEF\xBB\xBFA\nb\n"),
        ("BOM in the block", b"\xEF\xBB\xBFa\n", (1, 1), &["\u{feff}A"], b"\xEF\xBB\xBFA\n"),
        ("BOM, line deleted", b"\xEF\xBB\xBFa\nb\n", (1, 1), &[], b"\xEF\xBB\xBFb\n"),
        ("Latin-1", b"caf\xE9\nb\n", (2, 2), &["B"], b"caf\xE9\nB\n"),
    ];
    for &(case, before, (start, end), block, after) in cases {
        let mut memory = MemoryHistory::of(&[before, before]);
        let place = memory.place(start, end);
        assert_writes(memory.apply(&place, &suggest(block)), after, case);
        memory.force_push();
        assert_writes(memory.apply(&place, &suggest(block)), after, &format!("{case}, force-pushed"));
    }
}

#[test]
fn the_mode_and_the_new_name_are_kept() {
    let mut memory = MemoryHistory::of(&["a\n"]);
    let place = memory.place(1, 1);
    memory.rename("run.sh", "a\n");
    let script = |text: &str| Some(Blob::new(text, 0o100_755));
    memory.commit(&[("run.sh", script("a\n"))]);
    let edit = FileEdit { path: "run.sh".to_owned(), before: script("a\n"), after: script("b\n") };
    assert_eq!(memory.apply(&place, &suggest(&["b"])), Applied::Patch(vec![edit]));
}

#[test]
fn lines_that_moved_or_changed_their_endings_are_found() {
    let memory = MemoryHistory::of(&["a\nb\nc\n", "x\r\ny\r\nz\r\na\r\nb\r\nc\r\n"]);
    assert_writes(
        memory.apply(&memory.place(2, 2), &suggest(&["B"])),
        "x\r\ny\r\nz\r\na\r\nB\r\nc\r\n",
        "moved",
    );
}

#[test]
fn several_in_one_file_apply_in_any_order() {
    let memory = MemoryHistory::of(&[file("a b c d")]);
    let patches = [(1, &["A1", "A2", "A3"][..]), (2, &[]), (3, &["C"])].map(|(line, block)| {
        let Applied::Patch(patch) = memory.apply(&memory.place(line, line), &suggest(block)) else {
            panic!()
        };
        patch
    });
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let result = order.iter().fold(Blob::file(file("a b c d")), |blob, &index| {
            replay(&patches[index], &|_| Some(blob.clone())).unwrap().remove(0).after.unwrap()
        });
        assert_eq!(result, Blob::file(file("A1 A2 A3 C d")), "{order:?}");
    }
}

#[test]
fn a_suggestion_that_was_made_names_its_commit() {
    for (block, made) in [
        (&["B"][..], "a B c"),
        (&["b", "extra"], "a b extra c"),
        (&["extra", "b"], "a extra b c"),
        (&[], "a c"),
        (&["B"], "A B C"),
    ] {
        let later = format!("top {made}");
        let memory = MemoryHistory::of(
            &["a b c", "a b c end", &format!("{made} end"), &format!("{later} end")].map(file),
        );
        assert_eq!(memory.apply(&memory.place(2, 2), &suggest(block)), memory.already_in(2), "{made}");
    }
}

#[test]
fn a_suggestion_made_before_a_force_push_is_not_made_twice() {
    for (block, made) in [(&["B"][..], "a B c"), (&["b", "extra"], "a b extra c")] {
        let mut memory = MemoryHistory::of(&["a b c", "a b c", made].map(file));
        let place = memory.place(2, 2);
        memory.force_push();
        assert_eq!(memory.apply(&place, &suggest(block)), memory.already_in(1), "{made}");
    }
}

#[test]
fn another_edit_is_never_taken_for_the_suggestion() {
    for (old, (start, end), block, new) in [
        ("a b c", (2, 2), &["B"][..], "a other c"),
        ("a b c B", (2, 2), &["B"], "a other c B"),
        ("a b c", (2, 2), &[], "a other c"),
        ("a b c d", (2, 3), &["b"], "a b other d"),
        ("a b c d", (2, 3), &["X"], "a X c d"),
    ] {
        let memory = MemoryHistory::of(&[file(old), file(new)]);
        assert_refused(memory.apply(&memory.place(start, end), &suggest(block)), "edited or removed");
    }
}

#[test]
fn refusals_give_the_true_reason() {
    let memory = MemoryHistory::of(&[file("a b c")]);
    let (place, change) = (memory.place(2, 2), suggest(&["B"]));
    let blocks =
        |lines: [&str; 2]| ProposedChange::Suggestions(lines.map(|line| vec![line.to_owned()]).into());
    assert_refused(memory.apply(&place, &blocks(["X", "Y"])), "several different");
    assert_writes(memory.apply(&place, &blocks(["X", "X"])), file("a X c"), "one block, repeated");
    assert_refused(memory.apply(&place, &suggest(&["b"])), "changes nothing");
    assert_refused(memory.apply(&place, &suggest(&["\0"])), "NUL");
    assert_refused(apply(None, &change, &memory.branch, &memory), "names no lines");
    let past_the_end = Some(LineRange { start: 9, end: 9 });
    for (place, words) in [
        (Place { original_lines: None, ..place.clone() }, "names no lines"),
        (Place { original_lines: past_the_end, ..place.clone() }, "Nothing shows"),
        (Place { on_old_side: true, ..place.clone() }, "deletes"),
        (Place { path: "other.js".to_owned(), ..place.clone() }, "no file other.js"),
    ] {
        assert_refused(memory.apply(&place, &change), words);
    }
    for path in ["../x", "/etc/x", "a/../../x", ".git/config", "a/.GIT/x", "..\\x", ""] {
        assert_refused(
            memory.apply(&Place { path: path.to_owned(), ..place.clone() }, &change),
            "not a path",
        );
    }
    for (blob, block, words) in [
        (Blob::file(file("a b b c")), "B", "2 places"),
        (Blob::file("a\nb\n\0"), "B", "binary"),
        (Blob::new("a\nb\nc\n", 0o120_000), "B", "link"),
        (Blob::file(*b"a\nb\n\xE9\n"), "é", "not UTF-8"),
    ] {
        let mut memory = MemoryHistory::of(&[file("a b c")]);
        memory.commit(&[(PATH, Some(blob))]);
        assert_refused(memory.apply(&place, &suggest(&[block])), words);
    }
}
