//! Files on their way to the editor and back, and patches as they are shown.

use super::{edit, file};
use crate::model::{Blob, DiffLine, FileEdit};
use crate::rules::code::{diff, from_editor, to_editor, unified};

#[test]
fn the_editor_gets_plain_text_or_nothing() {
    assert_eq!(to_editor(&Blob::file("\u{feff}a\r\nb\nc")).unwrap(), "a\nb\nc");
    for blob in [Blob::file(*b"caf\xE9"), Blob::file("a\0"), Blob::new("target", 0o120_000)] {
        assert_eq!(to_editor(&blob), None);
    }
}

#[test]
fn edited_text_takes_the_files_form_again() {
    for (original, typed, expected) in [
        ("\u{feff}a\r\nb\r\n", "a\nnew\nb\n", "\u{feff}a\r\nnew\r\nb\r\n"),
        ("a\r\nb\nc\r\n", "top\na\nB\nc\nend\n", "top\r\na\r\nB\nc\r\nend\r\n"),
        ("a\r\nb", "a\nb\n", "a\r\nb\r\n"),
        ("a\r\nb\r\n", "a\nb", "a\r\nb"),
        ("a\r\n", "a\npasted\r\n", "a\r\npasted\r\n"),
        ("a\n", "", ""),
    ] {
        let script = |text: &str| Blob::new(text, 0o100_755);
        assert_eq!(from_editor(Some(&script(original)), typed), script(expected), "{typed:?}");
    }
    assert_eq!(from_editor(None, "a\nb\n"), Blob::file("a\nb\n"));
}

#[test]
fn a_diff_has_numbers_context_and_marks() {
    let shown =
        diff(&[edit("1\n2\n3\n4\n😀 = total(a);\n5\n", "1\n2\n3\n4\n😀 = total(b, c);\n5\n")]).remove(0);
    let line = |old, new, text: &str, marks: &[(u32, u32)]| DiffLine {
        old,
        new,
        text: text.to_owned(),
        marks: marks.to_vec(),
    };
    let expected = vec![
        line(Some(2), Some(2), "2", &[]),
        line(Some(3), Some(3), "3", &[]),
        line(Some(4), Some(4), "4", &[]),
        line(Some(5), None, "😀 = total(a);", &[(11, 12)]),
        line(None, Some(5), "😀 = total(b, c);", &[(11, 15)]),
        line(Some(6), Some(6), "5", &[]),
    ];
    assert_eq!((shown.added, shown.removed, shown.note, shown.hunks), (1, 1, None, vec![expected]));
}

#[test]
fn notes_say_what_lines_cannot() {
    let script = Some(Blob::new("a\n", 0o100_755));
    for (edit, note) in [
        (FileEdit { before: None, ..edit("", "a\n") }, "New file."),
        (FileEdit { after: None, ..edit("a\n", "") }, "Deleted file."),
        (FileEdit { after: script, ..edit("a\n", "") }, "Mode changed from 100644 to 100755."),
        (edit("\0a", "\0b"), "Binary content is not shown."),
        (edit("a\n", "a\r\n"), "Line endings changed."),
        (edit("a", "a\n"), "Final newline added."),
        (edit("a\n", "a"), "No final newline."),
        (edit("\u{feff}a\n", "a\n"), "Byte order mark removed."),
    ] {
        assert_eq!(diff(&[edit])[0].note.as_deref(), Some(note));
    }
}

#[test]
fn a_huge_patch_is_counted_whole_and_shown_in_part() {
    let shown = diff(&[edit("", "x\n".repeat(100_005)), edit("a\n", "b\n")]);
    assert_eq!((shown[0].length, shown[1].length), (0, 0), "what is left off must not pass for unchanged");
    let summary: Vec<_> =
        shown.iter().map(|file| (file.added, file.hunks.concat().len(), file.note.as_deref())).collect();
    assert_eq!(
        summary,
        [
            (100_005, 100_000, Some("5 more lines are not shown.")),
            (1, 0, Some("2 more lines are not shown."))
        ]
    );
}

#[test]
fn a_unified_diff_is_in_gits_form() {
    let patch = [
        edit(file("a b c d e f g h i"), "A\nb\nc\nd\ne\nf\ng\nh\ni"),
        FileEdit { path: "new\nname".to_owned(), before: None, after: Some(Blob::file("x\n")) },
    ];
    let expected = r#"diff --git a/f.txt b/f.txt
--- a/f.txt
+++ b/f.txt
@@ -1,4 +1,4 @@
-a
+A
 b
 c
 d
@@ -6,4 +6,4 @@
 f
 g
 h
-i
+i
\ No newline at end of file
diff --git "a/new\012name" "b/new\012name"
new file mode 100644
--- /dev/null
+++ "b/new\012name"
@@ -0,0 +1,1 @@
+x
"#;
    assert_eq!(unified(&patch), expected);
}
