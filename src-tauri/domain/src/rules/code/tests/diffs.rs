//! `diff` blocks, applied by content.

use super::{assert_refused, assert_writes, file};
use crate::model::{Blob, ProposedChange};
use crate::rules::code::memory::MemoryHistory;
use crate::rules::code::{Applied, apply};

fn applied(versions: &[&str], line: u32, block: &str) -> Applied {
    let memory = MemoryHistory::of(versions);
    memory.apply(&memory.place(line, line), &ProposedChange::Diff(block.to_owned()))
}

#[test]
fn blocks_apply_as_reviewers_write_them() {
    let code = "f {\n    a\n    b\n\n    c\n}\n";
    let changed = "f {\n    a\n    B\n\n    c\n}\n";
    let twice = "f {\n    A\n    b\n\n    C\n}\n";
    let grown = "f {\n    a\n    new\n    b\n\n    c\n}\n";
    for (case, block, expected) in [
        ("bare", "-    b\n+    B\n", changed),
        ("context", "     a\n-    b\n+    B\n\n     c\n", changed),
        ("wrong numbers", "@@ -40,7 +40,9 @@\n-    b\n+    B\n", changed),
        (
            "file header",
            "diff --git a/src/cart.js b/src/cart.js\nindex 1..2\n--- a/src/cart.js\n+++ b/src/cart.js\n@@\n-    b\n+    B",
            changed,
        ),
        ("short header", "--- cart.js\n+++ cart.js\n-    b\n+    B", changed),
        ("lost space", "f {\n    a\n-    b\n+    B\n", changed),
        ("less indented", " a\n-b\n+B\n", changed),
        ("more indented", "         a\n-        b\n+        B\n", changed),
        ("space after the sign", "- b\n+ B\n", changed),
        ("blank edges", "\n-    b\n+    B\n\n\n", changed),
        ("two hunks", "-    a\n+    A\n@@\n-    c\n+    C\n", twice),
        ("hunks out of order", "-    c\n+    C\n@@\n-    a\n+    A\n", twice),
        ("elision", "-    a\n+    A\n...\n-    c\n+    C\n", twice),
        (
            "elision in a comment",
            " f {\n-    a\n+    A\n     // ... existing code ...\n-    c\n+    C\n",
            twice,
        ),
        ("addition", "     a\n+    new\n", grown),
        ("addition, lost space", "    a\n+    new\n    b\n", grown),
        ("addition, sign over a space", "    a\n+   new\n    b\n", grown),
        ("addition, less indented", "+new\n b\n", grown),
        ("removal", "-    b\n", "f {\n    a\n\n    c\n}\n"),
        ("indentation alone", "-    b\n+\tb\n", "f {\n    a\n\tb\n\n    c\n}\n"),
    ] {
        assert_writes(applied(&[code], 3, block), expected, case);
    }
}

#[test]
fn bytes_outside_the_change_stay() {
    for (before, block, after) in [
        ("\u{feff}a \r\nb\r\nc", " a\n-b\n+B\n+X\n c", "\u{feff}a \r\nB\r\nX\r\nc"),
        ("a\nb", " b\n+c", "a\nb\nc"),
        ("a\nb", "-b\n\\ No newline at end of file\n+b", "a\nb\n"),
        ("a\nb\n", "-b\n+b\n\\ No newline at end of file", "a\nb"),
        ("def f():\n    ...\nx\n", " def f():\n+    pass\n     ...", "def f():\n    pass\n    ...\nx\n"),
        ("-- old note\nx\n", "--- old note\n+++ new note", "++ new note\nx\n"),
    ] {
        assert_writes(applied(&[before], 1, block), after, block);
    }
}

#[test]
fn ties_are_broken_by_the_place_the_header_or_the_order() {
    let code = file("a x b x c");
    assert_writes(applied(&[&code], 4, "-x\n+X"), file("a x b X c"), "place");
    assert_writes(applied(&[&code], 5, "@@ -2 +2 @@\n-x\n+X"), file("a X b x c"), "header");
    assert_writes(applied(&[&code], 5, " b\n...\n-x\n+X"), file("a x b X c"), "order");
    assert_refused(applied(&[&code], 5, "-x\n+X"), "2 places");
}

#[test]
fn a_twin_of_the_commented_line_is_left_alone() {
    let code = file("a x b x c");
    assert_refused(applied(&[&code, &file("a other b x c")], 2, "-x\n+X"), "have changed");
    let memory = MemoryHistory::of(&[code, file("a X b x c")]);
    let change = ProposedChange::Diff("-x\n+X".to_owned());
    assert_eq!(memory.apply(&memory.place(2, 2), &change), memory.already_in(1));
}

#[test]
fn a_block_that_was_made_is_not_made_twice() {
    for (block, made) in [
        ("-b\n+B", "a\nB\nc\n"),
        (" b\n+new", "a\nb\nnew\nc\n"),
        (" a\n-b\n c", "a\nc\n"),
        ("-b\n+  b", "a\n  b\nc\n"),
    ] {
        let memory = MemoryHistory::of(&["a\nb\nc\n", made, &format!("{made}end\n")]);
        let change = ProposedChange::Diff(block.to_owned());
        assert_eq!(memory.apply(&memory.place(2, 2), &change), memory.already_in(1), "{block}");
    }
    assert_writes(applied(&["a\nb\nc\n", "A\nb\nc\n"], 1, "-a\n+A\n@@\n-c\n+C"), "A\nb\nC\n", "half made");
}

#[test]
fn headers_name_other_files() {
    let mut memory = MemoryHistory::of(&["a\n"]);
    memory.commit(&[("b/other.txt", Some(Blob::file("x\n")))]);
    let block = "--- a/src/cart.js\n+++ b/src/cart.js\n-a\n+A\n--- b/other.txt\n+++ b/other.txt\n-x\n+X\n";
    let applied = apply(None, &ProposedChange::Diff(block.to_owned()), &memory.branch, &memory);
    let Applied::Patch(patch) = applied else { panic!("{applied:?}") };
    let written: Vec<_> =
        patch.iter().map(|edit| (edit.path.as_str(), edit.after.clone().unwrap())).collect();
    assert_eq!(written, [("src/cart.js", Blob::file("A\n")), ("b/other.txt", Blob::file("X\n"))]);
}

#[test]
fn refusals_give_the_true_reason() {
    for (block, words) in [
        ("+new", "no context"),
        (" a\n b", "adds and removes nothing"),
        ("-b\n+b", "changes nothing"),
        ("-missing\n+new", "are not in"),
        (" wrong\n-b\n+B", "are not in"),
        ("-a\n-  b\n+new", "are not in"),
        ("-missing\n+b", "already in"),
        ("-    b\n+new", "indentation"),
        ("-b\n+X\n@@\n-b\n+Y", "same lines"),
        ("-b\n+B\n+// ... rest of the code", "leaves out"),
        ("--- /dev/null\n+++ b/new.js\n+x", "creates or deletes"),
        ("--- a/../x\n+++ b/../x\n-a\n+b", "not a path"),
        ("--- a/.git/config\n+++ b/.git/config\n-a\n+b", "not a path"),
        (&"-a\n".repeat(20_001), "longer than"),
    ] {
        assert_refused(applied(&["a\nb\nc\n"], 2, block), words);
    }
}
