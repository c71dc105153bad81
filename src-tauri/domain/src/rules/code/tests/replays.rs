//! Stored fixes made again on files that have changed.

use super::{edit, file};
use crate::model::{Blob, FileEdit};
use crate::rules::code::replay;

/// The merged text, "there" if nothing is left to do, or the reason for refusing.
fn merged(before: &str, after: &str, current: &str) -> String {
    match replay(&vec![edit(before, after)], &|_| Some(Blob::file(current))).as_deref() {
        Ok([]) => "there".to_owned(),
        Ok([edit]) => {
            assert_eq!(edit.before, Some(Blob::file(current)));
            String::from_utf8(edit.after.clone().unwrap().bytes.to_vec()).unwrap()
        }
        Ok(edits) => panic!("{edits:?}"),
        Err(reason) => reason.clone(),
    }
}

#[test]
fn edits_that_do_not_overlap_are_merged() {
    for (before, after, current, expected) in [
        ("a b c", "a B c", "x y a b c", "x y a B c"),
        ("a b c", "a B c", "A b C", "A B C"),
        ("a b c", "a b new c", "a B c", "a B new c"),
        ("a b c", "a new b c", "a B c", "a new B c"),
        ("a b c", "a B c", "a one b two c", "a one B two c"),
        ("a b c d", "a c d", "a b d", "a d"),
        ("a b c d", "A b c D", "A b c d", "A b c D"),
        ("a x", "a x x", "A x", "A x x"),
        ("a x x", "a x", "A x x", "A x"),
    ] {
        assert_eq!(
            merged(&file(before), &file(after), &file(current)),
            file(expected),
            "{after} on {current}"
        );
    }
}

#[test]
fn edits_that_are_there_drop_out() {
    for (before, after, current) in [
        ("a b c", "a B c", "a B c"),
        ("a b c", "a B c", "A B C"),
        ("a b c", "a b new c", "a B new c"),
        ("a b c d", "a c d", "a d"),
        ("a x", "a x x", "A x x"),
    ] {
        assert_eq!(merged(&file(before), &file(after), &file(current)), "there", "{after} on {current}");
    }
}

#[test]
fn overlapping_edits_are_refused() {
    for (before, after, current) in [
        ("a b c", "a B c", "a other c"),
        ("a b c", "a B c", "a c"),
        ("a b c", "a c", "a B c"),
        ("a b c d", "a X d", "a X c d"),
        ("b c d", "X d", "b new c d"),
        ("a b", "a one b", "a two b"),
    ] {
        let reason = "The fix overlaps another change to f.txt, at line 2.";
        assert_eq!(merged(&file(before), &file(after), &file(current)), reason, "{after} on {current}");
    }
}

#[test]
fn endings_and_the_bom_are_merged_too() {
    assert_eq!(merged("a\r\nb\r\nc", "A\r\nb\r\nc", "\u{feff}a\r\nb\r\nC"), "\u{feff}A\r\nb\r\nC");
    assert_eq!(merged("a\nb", "a\nb\n", "A\nb"), "A\nb\n");
    assert_eq!(merged("a\nb\n", "a\nb\nc\n", "a\nB"), "a\nB\nc\n");
}

#[test]
fn whole_files_and_modes() {
    let plain = |text: &str| Some(Blob::file(text));
    let moded = |text: &str, mode| Some(Blob::new(text, mode));
    for (before, after, current, expected) in [
        (None, plain("a"), None, Ok(vec![plain("a")])),
        (None, plain("a"), plain("a"), Ok(vec![])),
        (None, plain("a"), plain("b"), Err("a different file")),
        (plain("a"), None, plain("a"), Ok(vec![None])),
        (plain("a"), None, None, Ok(vec![])),
        (plain("a"), None, plain("b"), Err("has changed since")),
        (plain("a"), plain("b"), None, Err("no longer there")),
        (plain("a"), moded("a", 0o100_755), plain("b"), Ok(vec![moded("b", 0o100_755)])),
        (plain("a"), plain("b"), moded("a", 0o100_755), Ok(vec![moded("b", 0o100_755)])),
        (plain("a"), plain("b"), moded("a", 0o120_000), Err("type or mode")),
        (plain("\0\na\nb"), plain("\0\nA\nb"), plain("\0\na\nB"), Err("not text")),
    ] {
        let patch = vec![FileEdit { path: "f".to_owned(), before, after }];
        match (replay(&patch, &|_| current.clone()), expected) {
            (Ok(edits), Ok(blobs)) => {
                assert_eq!(edits.into_iter().map(|edit| edit.after).collect::<Vec<_>>(), blobs)
            }
            (Err(reason), Err(words)) => assert!(reason.contains(words), "{reason}"),
            (got, expected) => panic!("{patch:?}: {got:?}, not {expected:?}"),
        }
    }
}
