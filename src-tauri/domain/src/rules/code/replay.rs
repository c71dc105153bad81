//! Makes a stored change again on today's files, by a three-way merge of lines.

use std::hash::Hash;

use super::text::{Change, Span, Text, bordering, carry, changes, collide};
use crate::model::{Blob, FileEdit, Patch};

/// Edits that are there already drop out, so the result can be empty. The error is a sentence.
pub fn replay(patch: &Patch, current: &dyn Fn(&str) -> Option<Blob>) -> Result<Patch, String> {
    let mut replayed = Vec::new();
    for edit in patch {
        let before = current(&edit.path);
        let after = merge(edit, before.as_ref())?;
        if after != before {
            replayed.push(FileEdit { path: edit.path.clone(), before, after });
        }
    }
    Ok(replayed)
}

/// A file as the patch leaves it, or as `before` has it where the patch does not name it.
pub fn file_after(patch: &[FileEdit], path: &str, before: &dyn Fn(&str) -> Option<Blob>) -> Option<Blob> {
    patch.iter().find(|edit| edit.path == path).map_or_else(|| before(path), |edit| edit.after.clone())
}

/// What turns the result of `old` into that of `new`, where both are changes of one tree.
pub fn between(old: &Patch, new: &Patch) -> Patch {
    let is_in = |patch: &Patch, edit: &FileEdit| patch.iter().any(|it| it.path == edit.path);
    let made = new.iter().map(|edit| {
        let before = old.iter().find(|it| it.path == edit.path).map_or(&edit.before, |it| &it.after);
        FileEdit { before: before.clone(), ..edit.clone() }
    });
    let undone = old.iter().filter(|edit| !is_in(new, edit)).map(|edit| FileEdit {
        path: edit.path.clone(),
        before: edit.after.clone(),
        after: edit.before.clone(),
    });
    made.chain(undone).filter(|edit| edit.before != edit.after).collect()
}

/// The side that changed, or nothing if both did and they differ.
pub fn changed_side<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
    if base == ours || ours == theirs { Some(theirs) } else { (base == theirs).then_some(ours) }
}

pub(super) fn merge(edit: &FileEdit, current: Option<&Blob>) -> Result<Option<Blob>, String> {
    let (path, before, after) = (&edit.path, edit.before.as_ref(), edit.after.as_ref());
    if let Some(whole) = changed_side(before, after, current) {
        return Ok(whole.cloned());
    }
    let before =
        before.ok_or_else(|| format!("The fix adds {path}, and a different file now has that name."))?;
    let after = after.ok_or_else(|| format!("The fix deletes {path}, which has changed since."))?;
    let current = current.ok_or_else(|| format!("The fix changes {path}, which is no longer there."))?;
    let is_same_kind = [after, current].iter().all(|blob| blob.mode >> 12 == before.mode >> 12);
    let mode =
        changed_side(before.mode, after.mode, current.mode).filter(|_| is_same_kind).ok_or_else(|| {
            format!("The type or mode of {path} has changed in a way that conflicts with the fix.")
        })?;
    let in_mode = |blob: &Blob| Blob { mode, ..blob.clone() };
    if let Some(whole) = changed_side(in_mode(before), in_mode(after), in_mode(current)) {
        return Ok(Some(whole));
    }
    if ![before, after, current].iter().all(|blob| blob.is_text_file()) {
        return Err(format!("{path} has changed since the fix, and it is not text that can be merged."));
    }

    let [base, ours, theirs] = [before, after, current].map(|blob| Text::new(&blob.bytes));
    let edits = missing_edits(&base.whole_lines(), &ours.whole_lines(), &theirs.whole_lines())
        .map_err(|line| format!("The fix overlaps another change to {path}, at line {}.", line + 1))?;
    let has_bom = if base.has_bom == ours.has_bom { theirs.has_bom } else { ours.has_bom };
    let mut merged = Text { has_bom, ..Text::default() };
    let mut next = 0;
    for Change { old, new } in edits {
        merged.copy(&theirs, next..old.start);
        merged.copy(&ours, new);
        next = old.end;
    }
    merged.copy(&theirs, next..theirs.lines.len());
    Ok(Some(Blob::new(merged.to_bytes(), mode)))
}

/// The edits from `base` to `ours` that `theirs` lacks, each as lines of `theirs` to replace with lines
/// of `ours`. The error is the line of `theirs` where the two conflict. Edits may touch but not overlap.
pub fn missing_edits<T: Eq + Hash>(base: &[T], ours: &[T], theirs: &[T]) -> Result<Vec<Change>, usize> {
    let (others, still_to_do) = (changes(base, theirs), changes(ours, theirs));
    let mut missing: Vec<Change> = Vec::new();
    for edit in changes(base, ours) {
        let reach = slide(&edit, base, ours);
        if is_made(&edit, &reach, &others, &still_to_do) {
            continue;
        }
        let nearby = bordering(&others, &reach.old);
        let first = nearby.iter().find(|other| collide(&other.old, &edit.old));
        let conflict = || first.map_or(edit.old.start, |other| other.new.start);
        let old = carry(&others, &edit.old).ok_or_else(conflict)?;
        missing.push(Change { old, new: edit.new });
    }
    Ok(missing)
}

/// The edits from `base` to `ours` that `theirs` has too.
pub(super) fn made_edits<T: Eq + Hash>(base: &[T], ours: &[T], theirs: &[T]) -> Vec<Change> {
    let (others, still_to_do) = (changes(base, theirs), changes(ours, theirs));
    let mut edits = changes(base, ours);
    edits.retain(|edit| is_made(edit, &slide(edit, base, ours), &others, &still_to_do));
    edits
}

fn is_made(edit: &Change, reach: &Change, others: &[Change], still_to_do: &[Change]) -> bool {
    let (nearby, left) = (bordering(others, &reach.old), bordering(still_to_do, &reach.new));
    let covers = |other: &Change| other.old.start <= edit.old.start && edit.old.end <= other.old.end;
    !nearby.is_empty()
        && if edit.new.is_empty() {
            left.iter().all(|change| change.new.is_empty())
        } else {
            (edit.old.is_empty() || nearby.iter().any(covers))
                && !left.iter().any(|change| collide(&change.old, &reach.new))
        }
}

/// A pure insertion or deletion among repeated lines could as well be a few lines up or down. This is
/// the edit widened to all of those places.
fn slide<T: Eq>(edit: &Change, base: &[T], ours: &[T]) -> Change {
    let (lines, span) = match (edit.old.is_empty(), edit.new.is_empty()) {
        (true, _) => (ours, &edit.new),
        (_, true) => (base, &edit.old),
        (false, false) => return edit.clone(),
    };
    let up = (1..=span.start).take_while(|step| lines[span.start - step] == lines[span.end - step]).count();
    let down = lines[span.start..].iter().zip(&lines[span.end..]).take_while(|(a, b)| a == b).count();
    let widen = |span: &Span| span.start.saturating_sub(up)..span.end + down;
    Change { old: widen(&edit.old), new: widen(&edit.new) }
}
