//! Seeded property tests, against models that share no code with the rules.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::{assert_writes, edit, suggest};
use crate::model::{Blob, LineRange, Place, ProposedChange};
use crate::rules::code::memory::{MemoryHistory, seeded};
use crate::rules::code::*;

fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{prefix}{index}")).collect()
}

fn joined(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Few different lines, so that they repeat.
fn repetitive(most: usize) -> impl Strategy<Value = Vec<String>> {
    vec("[abc}]?", 0..most)
}

fn untidy() -> impl Strategy<Value = String> {
    "(a|b|é|\u{feff}| |\t|\r|\r\n|\n|\n|\n){0,24}"
}

fn untidy_diff() -> impl Strategy<Value = String> {
    r"(([-+ ]?[ \t]?[abé]?|@@|@@ -[0-3] \+[0-3] @@|\.\.\.|--- x|\+\+\+ x|\\ No newline)\n){0,8}"
}

fn any_range() -> impl Strategy<Value = Option<LineRange>> {
    let number = || prop_oneof![9 => 0..6u32, 1 => Just(u32::MAX)];
    option::weighted(0.8, (number(), number()).prop_map(|(start, end)| LineRange { start, end }))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_suggestion_is_a_splice(
        (above, commented, below, inserted) in (0..5usize, 1..4usize, 0..5usize, 0..4usize),
        block in vec("(new [a-c])?", 0..4),
        (is_crlf, has_bom, is_open, is_forced) in any::<(bool, bool, bool, bool)>(),
    ) {
        prop_assume!(!is_open || below > 0 || block.last().is_some_and(|line| !line.is_empty()));
        let ending = if is_crlf { "\r\n" } else { "\n" };
        let write = |lines: &[String]| {
            let bom = if has_bom { "\u{feff}" } else { "" };
            format!("{bom}{}{}", lines.join(ending), if is_open || lines.is_empty() { "" } else { ending })
        };
        let old = numbered("line ", above + commented + below);
        let mut new = [numbered("top ", inserted), old.clone()].concat();
        // A file of one open line shows no ending to follow.
        prop_assume!(!is_open || new.len() > 1);
        let mut memory = MemoryHistory::of(&[write(&old), write(&new)]);
        let place = memory.place(above as u32 + 1, (above + commented) as u32);
        if is_forced {
            memory.force_push();
        }
        let change = ProposedChange::Suggestions(vec![block.clone()]);
        let applied = memory.apply(&place, &change);
        new.splice(inserted + above..inserted + above + commented, block);
        assert_writes(applied, write(&new), "splice");
    }

    #[test]
    fn an_anchor_holds_the_commented_text(old in repetitive(12), new in repetitive(12), start in 0..10usize, length in 1..3usize, is_forced: bool) {
        let old = [old, numbered("end", 2)].concat();
        let start = start % (old.len() - 1);
        let mut memory = MemoryHistory::of(&[joined(&old), joined(&new)]);
        let place = memory.place(start as u32 + 1, (start + length) as u32);
        if is_forced {
            memory.force_push();
        }
        let ranges = match locate(&place, &memory.branch, &memory) {
            Anchor::At { lines, .. } => vec![lines.unwrap()],
            Anchor::Ambiguous { candidates, .. } => candidates,
            Anchor::Changed { .. } => Vec::new(),
            other @ (Anchor::FileGone | Anchor::Unknown { .. }) => panic!("{other:?}"),
        };
        for range in ranges {
            prop_assert_eq!(&new[range.start as usize - 1..range.end as usize], &old[start..start + length]);
        }
    }

    #[test]
    fn a_suggestion_applies_once(old in repetitive(10), block in repetitive(4), line in 0..10usize) {
        let old = [old, numbered("end", 1)].concat();
        let line = line % old.len();
        prop_assume!(block != old[line..=line]);
        let mut new = old.clone();
        new.splice(line..=line, block.clone());
        let change = ProposedChange::Suggestions(vec![block]);
        let before = MemoryHistory::of(&[joined(&old)]);
        let place = before.place(line as u32 + 1, line as u32 + 1);
        assert_writes(before.apply(&place, &change), joined(&new), "first");
        let after = MemoryHistory::of(&[joined(&old), joined(&new)]);
        prop_assert_eq!(after.apply(&place, &change), after.already_in(1));
    }

    #[test]
    fn our_own_unified_diff_applies(fates in vec(0..8u8, 2..40)) {
        let old = numbered("line ", fates.len());
        let new = old.iter().zip(&fates).map(|(line, fate)| match fate {
            0 => String::new(),
            1 => format!("changed {line}\n"),
            2 => format!("{line}\nadded after {line}\n"),
            _ => format!("{line}\n"),
        });
        let (old, new) = (joined(&old), new.collect::<String>());
        prop_assume!(old != new);
        let mut memory = MemoryHistory::of::<&str>(&[]);
        memory.commit(&[("f.txt", Some(Blob::file(old.clone())))]);
        let change = ProposedChange::Diff(unified(&[edit(old, &new)]));
        assert_writes(apply(None, &change, &memory.branch, &memory), new, "round trip");
    }

    #[test]
    fn edits_of_different_lines_merge(fates in vec((0..3u8, 0..3usize), 1..14)) {
        // Each line belongs to nobody, to us or to them, and its owner replaces it with up to two lines.
        let version = |owners: &[u8]| -> String {
            let lines = fates.iter().enumerate().map(|(index, (owner, count))| {
                if owners.contains(owner) { joined(&numbered(&format!("new {index}."), *count)) } else { format!("line {index}\n") }
            });
            lines.collect()
        };
        let patch = vec![edit(version(&[]), version(&[1]))];
        let (theirs, both) = (version(&[2]), version(&[1, 2]));
        let expected = if theirs == both { vec![] } else { vec![edit(&theirs, &both)] };
        prop_assert_eq!(replay(&patch, &|_| Some(Blob::file(theirs.clone()))), Ok(expected));
        let again = replay(&patch, &|_| Some(Blob::file(both.clone())));
        prop_assert!(again.as_ref().map_or(true, Vec::is_empty), "made twice: {:?}", again);
    }

    #[test]
    fn the_editor_returns_an_untouched_file(text in untidy()) {
        let blob = Blob::file(text);
        prop_assert_eq!(from_editor(Some(&blob), &to_editor(&blob).unwrap()), blob);
    }

    #[test]
    fn the_editor_keeps_what_was_typed(original in "\u{feff}?([abc]?\r?\n){0,8}[abc]?", typed in "[abc\n]{0,16}") {
        prop_assert_eq!(to_editor(&from_editor(Some(&Blob::file(original)), &typed)), Some(typed));
    }

    #[test]
    fn any_input_gives_a_real_change_or_a_reason(
        versions in [untidy(), untidy(), untidy()],
        (lines, original_lines) in (any_range(), any_range()),
        (header, hunk, block) in ("@@ -[0-3] \\+([0-3]|4294967295) @@\n", untidy_diff(), untidy_diff()),
        (is_old, is_forced) in (prop::bool::weighted(0.1), any::<bool>()),
    ) {
        let mut memory = MemoryHistory::of(&versions);
        let place = Place { lines, original_lines, on_old_side: is_old, diff_hunk: header + &hunk, ..memory.place(1, 1) };
        if is_forced {
            memory.force_push();
        }
        let _ = (locate(&place, &memory.branch, &memory), removal(&place, &memory.branch, &memory), hunk_excerpt(&place));
        for change in [suggest(&versions[0].lines().take(2).collect::<Vec<_>>()), ProposedChange::Diff(block)] {
            match memory.apply(&place, &change) {
                Applied::Patch(patch) => prop_assert!(patch.iter().all(|edit| edit.before != edit.after)),
                Applied::Refused(reason) => prop_assert!(reason.ends_with('.')),
                Applied::Already { .. } => {}
            }
        }
        let patch = vec![edit(&versions[0], &versions[1])];
        let _ = replay(&patch, &|_| Some(Blob::file(versions[2].clone())));
        prop_assert_eq!(diff(&patch).is_empty(), unified(&patch).is_empty());
    }
}
