//! Whether a fix is still there after the changes that came later.
//!
//! Where its lines have changed it goes by words, so that a later fix to another part of a line takes nothing away.

use super::conflict::{OnConflict, replay_parts, unsettled};
use super::hunks::made_part;
use super::replay::{file_after, merge, missing_edits, replay};
use super::text::{Change, Text, bordering, changes, collide};
use crate::model::{Blob, FileEdit, Patch};

/// Whether `current` holds all that the edit did.
pub fn is_kept(edit: &FileEdit, current: Option<&Blob>) -> bool {
    let has_its_lines = merge(edit, current).is_ok_and(|again| again.as_ref() == current);
    has_its_lines
        || current != edit.before.as_ref()
            && current.is_some() == edit.after.is_some()
            && missing(edit, current).is_some_and(|(missing, _)| missing == 0)
}

/// Whether a file that was merged with other changes still holds the edit. Those may stand among its lines.
pub fn outlasts(edit: &FileEdit, merged: Option<&Blob>) -> bool {
    let [before, after, now] = [edit.before.as_ref(), edit.after.as_ref(), merged].map(words);
    let times = |words: &[&[u8]], word: &[u8]| words.iter().filter(|other| **other == word).count();
    let since = changes(&after, &now);
    let stays = |change: &Change| {
        let is_replaced = |at: usize| since.iter().any(|later| later.old.contains(&at));
        let is_back = |word: &&[u8]| {
            bordering(&since, &change.new).iter().any(|it| times(&now[it.new.clone()], word) > 0)
        };
        match change.new.is_empty() {
            true => !before[change.old.clone()].iter().all(is_back),
            false => !change.new.clone().any(is_replaced),
        }
    };
    is_kept(edit, merged)
        || merged.is_some() == edit.after.is_some()
            && before != after
            && changes(&before, &after).iter().all(stays)
}

/// Whether the merge that made `merged` of `mine` kept the edit, as far as later changes had left it in `mine`.
pub fn outlasts_merge(edit: &FileEdit, mine: Option<&Blob>, merged: Option<&Blob>) -> bool {
    if mine == merged {
        return true;
    }
    let (Some(before), Some(after), Some(mine)) =
        (&edit.before, &edit.after, mine.filter(|it| Some(*it) != edit.after.as_ref()))
    else {
        return outlasts(&FileEdit { after: mine.cloned(), ..edit.clone() }, merged);
    };
    let [before, after, mut lines] =
        [before, after, mine].map(|file| Vec::from_iter(file.bytes.split_inclusive(|byte| *byte == b'\n')));
    let own = changes(&before, &after);
    for Change { old, new } in changes(&before, &lines).into_iter().rev() {
        if !bordering(&own, &old).is_empty() {
            lines.splice(new, before[old].iter().copied());
        }
    }
    let without = Blob::new(lines.concat(), mine.mode);
    without == *mine
        || outlasts(
            &FileEdit { path: edit.path.clone(), before: Some(without), after: Some(mine.clone()) },
            merged,
        )
}

/// Whether `current` has the base's lines in a place where the edit had written others.
pub fn is_left_to_base(edit: &FileEdit, base: Option<&Blob>, current: Option<&Blob>) -> bool {
    let [before, after, base, now] = [edit.before.as_ref(), edit.after.as_ref(), base, current]
        .map(|file| file.map(|file| Text::new(&file.bytes).whole_lines()).unwrap_or_default());
    let (written, proposed) = (changes(&before, &after), changes(&base, &now));
    let gives_way = |later: &Change| {
        written.iter().any(|it| collide(&it.new, &later.old))
            && !proposed.iter().any(|it| collide(&it.new, &later.new))
    };
    changes(&after, &now).iter().any(gives_way) && !outlasts(edit, current)
}

/// Whether `current` holds nothing of the edit. A formatter may have reworded an edit that it kept.
pub fn is_undone(edit: &FileEdit, current: Option<&Blob>) -> bool {
    current == edit.before.as_ref()
        || missing(edit, current).is_some_and(|(missing, all)| all > 0 && missing == all)
}

/// Whether `new` takes away or undoes a part of `old`. To correct a part, or to add one, takes nothing away.
pub fn drops_part(old: &[FileEdit], new: &[FileEdit]) -> bool {
    old.iter().any(|edit| {
        let now = file_after(new, &edit.path, &|_| edit.before.clone());
        now != edit.after
            && (now == edit.before || undoes_words(edit, now.as_ref()) || cuts_lines(edit, now.as_ref()))
    })
}

/// Whether a word that the edit removed is back, or nothing stands where it added some.
fn undoes_words(edit: &FileEdit, current: Option<&Blob>) -> bool {
    let [before, after, current] = [edit.before.as_ref(), edit.after.as_ref(), current].map(words);
    let now = changes(&before, &current);
    changes(&before, &after).iter().any(|Change { old, .. }| {
        let near = bordering(&now, old);
        near.is_empty() || old.clone().any(|word| !near.iter().any(|it| it.old.contains(&word)))
    })
}

/// Whether fewer lines stand where the edit wrote some. Settling a conflict removes lines by its nature.
fn cuts_lines(edit: &FileEdit, current: Option<&Blob>) -> bool {
    let [before, after, current] = [edit.before.as_ref(), edit.after.as_ref(), current]
        .map(|file| file.map(|file| Text::new(&file.bytes).whole_lines()).unwrap_or_default());
    let written = changes(&before, &after);
    let is_cut = |later: &Change| {
        later.new.len() < later.old.len() && written.iter().any(|it| collide(&it.new, &later.old))
    };
    unsettled(std::slice::from_ref(edit)).is_empty() && changes(&after, &current).iter().any(is_cut)
}

/// The edits by which the files have since dropped parts of a fix that was taken from them.
/// Files that hold nothing of it were only cleared, which says nothing against the fix.
pub fn withdrawn(taken: &Patch, current: &dyn Fn(&str) -> Option<Blob>) -> Patch {
    let is_cleared = replay(taken, current).is_ok()
        && taken.iter().all(|edit| made_part(edit, current(&edit.path).as_ref()).is_none());
    let missing = if is_cleared { Vec::new() } else { replay_parts(taken, current, OnConflict::Skip) };
    missing
        .into_iter()
        .map(|edit| FileEdit { path: edit.path, before: edit.after, after: edit.before })
        .collect()
}

/// How many of the edit's changes `current` lacks, and how many there are. None if one was overwritten.
fn missing(edit: &FileEdit, current: Option<&Blob>) -> Option<(usize, usize)> {
    let [before, after, current] = [edit.before.as_ref(), edit.after.as_ref(), current].map(words);
    Some((missing_edits(&before, &after, &current).ok()?.len(), changes(&before, &after).len()))
}

fn words(file: Option<&Blob>) -> Vec<&[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let pieces =
        file.into_iter().flat_map(|file| file.bytes.chunk_by(move |a, b| is_letter(a) && is_letter(b)));
    pieces.filter(|piece| !piece[0].is_ascii_whitespace()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patch(before: &str, after: &str) -> Patch {
        vec![FileEdit { path: "a".into(), before: Some(Blob::file(before)), after: Some(Blob::file(after)) }]
    }

    #[test]
    fn a_part_is_dropped_when_it_is_undone_or_cut_and_not_when_it_is_corrected() {
        let base = "cart and till\nb\nc\n";
        let old = patch(base, "baskte and register\nb\nguard\ntest\nc\n");
        for (new, expected) in [
            ("basket and register\nb\nguard\ntest\nc\n", false),
            ("baskte and register\nb\nguard\ntest\nc\nmore\n", false),
            ("baskte and till\nb\nguard\ntest\nc\n", true),
            ("baskte and register\nb\nguard\nc\n", true),
            ("baskte and register\nb\nc\n", true),
        ] {
            assert_eq!(drops_part(&old, &patch(base, new)), expected, "{new}");
        }
        assert!(drops_part(&old, &[]));
    }

    #[test]
    fn a_merge_is_blamed_only_for_what_it_takes_out_itself() {
        let edit = &patch("a\nold\nb\nc\nd\n", "a\nfixed\nb\nc\nd\n")[0];
        for (mine, merged, expected) in [
            ("a\nfixed\nb\nc\nd\n", "a\nfixed\nb\nc\ntheirs\n", true),
            ("a\nfixed\nb\nc\nd\n", "a\ntheirs\nb\nc\nd\n", false),
            ("a\nrefined\nb\nc\nlater\n", "a\nrefined\nb\nc\ntheirs\n", true),
            ("a\nrefined\nb\nc\nlater\n", "a\ntheirs\nb\nc\nlater\n", false),
        ] {
            let files = [mine, merged].map(Blob::file);
            assert_eq!(outlasts_merge(edit, Some(&files[0]), Some(&files[1])), expected, "{mine} {merged}");
        }
    }

    #[test]
    fn a_line_is_left_to_the_base_only_where_the_branch_no_longer_changes_it() {
        let (edit, base) = (&patch("a\nold\nb\nc\n", "a\nfixed\nb\nc\n")[0], Blob::file("a\ntheirs\nb\nc\n"));
        for (now, expected) in
            [("a\ntheirs\nb\nC\n", true), ("a\nrefined\nb\nc\n", false), ("a\nfixed\ntheirs\nb\nc\n", false)]
        {
            assert_eq!(is_left_to_base(edit, Some(&base), Some(&Blob::file(now))), expected, "{now}");
        }
    }

    #[test]
    fn only_a_part_of_a_taken_fix_can_be_withdrawn() {
        let (base, whole, part) = ("a\nb\nc\n", "A\nb\nc\nDEBUG\n", "A\nb\nc\n");
        for (current, expected) in [(whole, Vec::new()), (part, patch(whole, part)), (base, Vec::new())] {
            assert_eq!(withdrawn(&patch(base, whole), &|_| Some(Blob::file(current))), expected, "{current}");
        }
    }

    #[test]
    fn a_fix_is_kept_until_its_own_words_change() {
        let file = |text: &str| Blob::file(text.as_bytes().to_vec());
        let edit = FileEdit {
            path: "a.js".into(),
            before: Some(file("open();\nwait(timer, 5);\nclose();\n")),
            after: Some(file("open();\nwait(timer, 30);\nclose();\n")),
        };
        for (current, kept, undone) in [
            ("open();\nwait(timer, 30);\nclose();\n", true, false),
            ("open();\nawait wait(clock, 30);\nshut();\n", true, false),
            ("open();\n  wait(\n timer, 30\n);\nclose();\n", true, false),
            ("open();\nwait(timer, 3000);\nclose();\n", false, false),
            ("open();\nwait(timer, 5);\nshut();\n", false, true),
        ] {
            let now = file(current);
            assert_eq!(
                (is_kept(&edit, Some(&now)), is_undone(&edit, Some(&now))),
                (kept, undone),
                "{current}"
            );
        }
        assert!(!is_kept(&edit, None));
    }
}
