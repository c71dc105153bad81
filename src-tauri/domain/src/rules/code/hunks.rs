//! Takes a patch apart into hunks that can be chosen one by one, and tells how near each is to a comment.

use std::collections::HashSet;

use super::anchor::{Anchor, locate};
use super::editor::carried;
use super::replay::{made_edits, merge};
use super::text::{Change, Text, changes, has_words, to_range};
use crate::model::{Blob, Branch, FileEdit, History, LineRange, Patch, Place, digest};

/// A file with more changes than this was reformatted or generated, and is one hunk.
const MAX_HUNKS_IN_FILE: usize = 60;

/// A part of the patch that it was split from.
pub struct PatchHunk {
    /// The index of its file, and of the new name if it renames that.
    files: Vec<usize>,
    /// Absent where it is the whole file.
    change: Option<(Change, LineRange)>,
}

pub fn split(patch: &[FileEdit]) -> Vec<PatchHunk> {
    let (mut hunks, mut new_names) = (Vec::new(), Vec::new());
    for (index, edit) in patch.iter().enumerate() {
        let Some(old) = edit.before.as_ref().filter(|_| edit.after.is_none()) else { continue };
        let is_new_name = |at: &usize| {
            let new = patch[*at].after.as_ref().filter(|_| patch[*at].before.is_none());
            !new_names.contains(at) && new.is_some_and(|new| is_alike(old, new))
        };
        let new_name = (0..patch.len()).find(is_new_name);
        new_names.extend(new_name);
        hunks.push(PatchHunk { files: [index].into_iter().chain(new_name).collect(), change: None });
    }
    let others =
        patch.iter().enumerate().filter(|(at, edit)| edit.after.is_some() && !new_names.contains(at));
    for (index, edit) in others {
        let hunk = |change| PatchHunk { files: vec![index], change };
        match line_changes(edit) {
            Some(found) => hunks.extend(found.into_iter().map(Some).map(hunk)),
            None => hunks.push(hunk(None)),
        }
    }
    hunks.sort_by_key(|hunk| hunk.files[0]);
    hunks
}

/// Absent where the edit changes more than lines. Changes with only a blank or a bracket between them are one.
fn line_changes(edit: &FileEdit) -> Option<Vec<(Change, LineRange)>> {
    let (before, after) = edit.before.as_ref().zip(edit.after.as_ref())?;
    let (old, new) = (Text::new(&before.bytes), Text::new(&after.bytes));
    if !before.is_text_file()
        || !after.is_text_file()
        || (before.mode, old.has_bom) != (after.mode, new.has_bom)
    {
        return None;
    }
    let mut found: Vec<Change> = Vec::new();
    for change in changes(&old.whole_lines(), &new.whole_lines()) {
        let is_next = |last: &&mut Change| {
            last.old.end + 1 == change.old.start && !has_words(&[old.lines[last.old.end]])
        };
        match found.last_mut().filter(is_next) {
            Some(last) => (last.old.end, last.new.end) = (change.old.end, change.new.end),
            None => found.push(change),
        }
    }
    let with_lines = |change: Change| (change.clone(), to_range(&change.old, old.lines.len()));
    (found.len() <= MAX_HUNKS_IN_FILE).then(|| found.into_iter().map(with_lines).collect())
}

/// Whether two files share more than half of their lines, as after a rename.
pub fn is_alike(one: &Blob, other: &Blob) -> bool {
    let [a, b] = [one, other].map(|file| Text::new(&file.bytes).lines.into_iter().collect::<HashSet<_>>());
    one == other || (one.is_text_file() && a.intersection(&b).count() * 2 > a.len().max(b.len()))
}

impl PatchHunk {
    /// Names its content and place, so that a choice holds only for what was shown.
    pub fn id(&self, patch: &[FileEdit]) -> String {
        let side = |file: &Option<Blob>, is_old: bool| match (file, &self.change) {
            (None, _) => String::new(),
            (Some(file), None) => format!("{} {}", file.mode, hex::encode(&file.bytes)),
            (Some(file), Some((Change { old, new }, _))) => {
                let lines = Text::new(&file.bytes).whole_lines();
                format!("{} {:?}", new.start, &lines[if is_old { old.clone() } else { new.clone() }])
            }
        };
        let edits = self.files.iter().map(|&index| &patch[index]);
        let parts: Vec<String> =
            edits.flat_map(|it| [it.path.clone(), side(&it.before, true), side(&it.after, false)]).collect();
        digest(&Vec::from_iter(parts.iter().map(String::as_str)), 16)
    }
}

/// The patch with only these of its hunks, which must be in their order.
pub fn with_only(patch: &[FileEdit], hunks: &[&PatchHunk]) -> Patch {
    let chosen = |(index, edit): (usize, &FileEdit)| {
        let own: Vec<&&PatchHunk> = hunks.iter().filter(|hunk| hunk.files.contains(&index)).collect();
        let changes: Vec<Change> = own.iter().filter_map(|hunk| Some(hunk.change.clone()?.0)).collect();
        (!own.is_empty()).then(|| if changes.is_empty() { edit.clone() } else { spliced(edit, &changes) })
    };
    patch.iter().enumerate().filter_map(chosen).collect()
}

/// The part of the edit that `current` holds too, if there is any.
pub fn made_part(edit: &FileEdit, current: Option<&Blob>) -> Option<FileEdit> {
    if edit.before == edit.after {
        return None;
    }
    if merge(edit, current).is_ok_and(|merged| merged.as_ref() == current) {
        return Some(edit.clone());
    }
    let files = [edit.before.as_ref()?, edit.after.as_ref()?, current?];
    let [base, ours, theirs] = files.map(|file| Text::new(&file.bytes).whole_lines());
    let made = files.iter().all(|file| file.is_text_file()).then(|| made_edits(&base, &ours, &theirs))?;
    (!made.is_empty()).then(|| spliced(edit, &made))
}

fn spliced(edit: &FileEdit, chosen: &[Change]) -> FileEdit {
    let after = edit.before.as_ref().zip(edit.after.as_ref()).map(|(before, after)| {
        let (old, new) = (Text::new(&before.bytes), Text::new(&after.bytes));
        let (mut text, mut next) = (Text { has_bom: old.has_bom, ..Text::default() }, 0);
        for change in chosen {
            text.copy(&old, next..change.old.start);
            text.copy(&new, change.new.clone());
            next = change.old.end;
        }
        text.copy(&old, next..old.lines.len());
        Blob::new(text.to_bytes(), before.mode)
    });
    FileEdit { path: edit.path.clone(), before: edit.before.clone(), after }
}

/// Where a comment stands at the head.
pub struct Site {
    pub path: String,
    /// Absent for a comment on the whole file.
    pub lines: Option<LineRange>,
    text: String,
}

impl Site {
    pub fn of(place: &Place, branch: &Branch, history: &dyn History) -> Option<Self> {
        let (path, lines) = match locate(place, branch, history) {
            Anchor::At { path, lines } => (path, lines),
            Anchor::Changed { path, near } => (path, Some(near)),
            Anchor::Ambiguous { path, candidates } => (path, candidates.first().copied()),
            Anchor::Unknown { path } => (path, place.best_lines()),
            Anchor::FileGone => return None,
        };
        let text = history.file(&branch.head, &path)?.lossy_text();
        Some(Self { path, lines, text })
    }

    /// The commented lines in another version of the file.
    pub fn lines_in(&self, file: &Blob) -> Option<LineRange> {
        Some(carried(&self.text, &file.lossy_text(), self.lines?))
    }

    /// How many lines the hunk is from the commented ones. Absent for a hunk in another file.
    pub fn distance(&self, patch: &[FileEdit], hunk: &PatchHunk) -> Option<u32> {
        let edit = hunk.files.iter().map(|&index| &patch[index]).find(|edit| edit.path == self.path)?;
        let Some((_, changed)) = hunk.change else { return Some(0) };
        let lines = edit.before.as_ref().and_then(|file| self.lines_in(file));
        Some(lines.map_or(u32::MAX, |lines| lines.distance(changed)))
    }

    pub fn is_changed_by(&self, patch: &[FileEdit]) -> bool {
        let own: Patch = patch.iter().filter(|edit| edit.path == self.path).cloned().collect();
        split(&own).iter().any(|hunk| self.distance(&own, hunk) == Some(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(path: &str, before: Option<&str>, after: Option<&str>) -> FileEdit {
        FileEdit { path: path.into(), before: before.map(Blob::file), after: after.map(Blob::file) }
    }

    #[test]
    fn hunks_are_taken_one_by_one_and_a_rename_as_one() {
        let old = Some("a\r\nb\r\nc\r\n}\r\nd");
        let patch = [
            edit("code", old, Some("A\r\nb\r\nC\r\n}\r\nD")),
            edit("moved", None, Some("1\n2\n3\n4\n")),
            edit("new", None, Some("x\n")),
            edit("old", Some("1\n2\n3\n"), None),
        ];
        let taken: Vec<Patch> = split(&patch).iter().map(|hunk| with_only(&patch, &[hunk])).collect();
        let expected = [
            vec![edit("code", old, Some("A\r\nb\r\nc\r\n}\r\nd"))],
            vec![edit("code", old, Some("a\r\nb\r\nC\r\n}\r\nD"))],
            vec![patch[2].clone()],
            vec![patch[1].clone(), patch[3].clone()],
        ];
        assert_eq!(taken, expected);
        assert_eq!(with_only(&patch, &Vec::from_iter(&split(&patch))), patch);
    }

    #[test]
    fn only_what_a_file_holds_of_an_edit_is_made() {
        let both = edit("a", Some("1\n2\n3\n4\n"), Some("one\n2\n3\nfour\n"));
        for (current, expected) in [
            ("one\ntwo\n3\nfour\n", Some("one\n2\n3\nfour\n")),
            ("one\n2\n3\nIV\n", Some("one\n2\n3\n4\n")),
            ("I\n2\n3\n4\n", None),
        ] {
            let made = made_part(&both, Some(&Blob::file(current)));
            assert_eq!(made.and_then(|edit| edit.after), expected.map(Blob::file), "{current}");
        }
    }
}
