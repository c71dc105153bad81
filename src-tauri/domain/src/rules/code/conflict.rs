//! Carries a fix that no longer fits onto today's files, and marks what a person has to settle.

use super::replay::{file_after, merge};
use super::text::{Change, Span, Text, carry_gap, changes, collide, to_range};
use crate::model::{Blob, FileEdit, LineRange, Patch};

const OPENING: &[u8] = b"<<<<<<< the branch";
const DIVIDER: &[u8] = b"=======";
const CLOSING: &[u8] = b">>>>>>> the fix";
/// The markers between two fixes that overlap.
const OTHER_OPENING: &[u8] = b"<<<<<<< the other fix";
const OWN_CLOSING: &[u8] = b">>>>>>> this fix";
/// A file that cannot hold markers gets the fix's version beside it, under its name with this ending.
const FIX_SUFFIX: &str = ".conflicting-fix";

#[derive(Clone, Copy, PartialEq)]
pub enum OnConflict {
    /// Both sides stand in the file, between markers.
    Mark,
    /// That place stays as it is on the branch.
    Skip,
}

/// As `replay`, but it never fails: every part that still applies is applied.
pub fn replay_parts(patch: &Patch, current: &dyn Fn(&str) -> Option<Blob>, on_conflict: OnConflict) -> Patch {
    let mut replayed = Vec::new();
    for edit in patch {
        let (path, before) = (edit.path.clone(), current(&edit.path));
        let is_text = [&edit.before, &edit.after, &before].into_iter().flatten().all(Blob::is_text_file);
        let is_edit = edit.after.is_some() && before.is_some();
        match merge(edit, before.as_ref()) {
            Ok(after) => replayed.push(FileEdit { path, before, after }),
            Err(_) if is_text && (is_edit || on_conflict == OnConflict::Mark) => {
                let after = Some(merge_lines(edit, before.as_ref(), on_conflict));
                replayed.push(FileEdit { path, before, after });
            }
            Err(_) if on_conflict == OnConflict::Mark => {
                let path = path + FIX_SUFFIX;
                let after = edit.after.clone().unwrap_or_else(|| Blob::file("The fix deletes this file.\n"));
                replayed.push(FileEdit { before: current(&path), path, after: Some(after) });
            }
            Err(_) => {}
        }
    }
    replayed.retain(|edit| edit.before != edit.after);
    replayed
}

/// Both fixes as one change of `current`, with markers where they overlap.
pub fn joined(other: &Patch, own: &Patch, current: &dyn Fn(&str) -> Option<Blob>) -> Patch {
    let mut both = replay_parts(other, current, OnConflict::Skip);
    for edit in replay_parts(own, &|path| file_after(&both, path, current), OnConflict::Mark) {
        let after = edit.after.map(|file| {
            let mut text = Text::new(&file.bytes);
            for line in &mut text.lines {
                *line = match *line {
                    OPENING => OTHER_OPENING,
                    CLOSING => OWN_CLOSING,
                    line => line,
                };
            }
            Blob::new(text.to_bytes(), file.mode)
        });
        both.retain(|kept| kept.path != edit.path);
        both.push(FileEdit { before: current(&edit.path), path: edit.path, after });
    }
    both
}

/// The files in which the patch leaves a conflict. Markers that a file held before are its own business.
pub fn unsettled(patch: &[FileEdit]) -> Vec<&str> {
    let is_unsettled = |edit: &&FileEdit| {
        // In prose, a line of equals signs underlines a heading.
        let is_prose = [".md", ".markdown", ".rst", ".adoc"].iter().any(|end| edit.path.ends_with(end));
        let is_marker = |line: &[u8]| {
            line.starts_with(b"<<<<<<< ") || line.starts_with(b">>>>>>> ") || (line == DIVIDER && !is_prose)
        };
        let markers = |file: &Option<Blob>| {
            let text = file.as_ref().filter(|file| file.is_text_file()).map(|file| Text::new(&file.bytes));
            text.map_or(0, |text| text.lines.iter().filter(|line| is_marker(line)).count())
        };
        (edit.path.ends_with(FIX_SUFFIX) && edit.after.is_some())
            || markers(&edit.after) > markers(&edit.before)
    };
    patch.iter().filter(is_unsettled).map(|edit| edit.path.as_str()).collect()
}

/// A sentence on what is left to settle, if anything is.
pub fn unsettled_cause(patch: &[FileEdit]) -> Option<String> {
    let paths = unsettled(patch);
    let sentence = |path: &&str| match path.strip_suffix(FIX_SUFFIX) {
        Some(own) => format!("{own} cannot be merged, so the fix's version stands beside it as {path}."),
        None => format!("{path} has conflict markers."),
    };
    (!paths.is_empty()).then(|| paths.iter().map(sentence).collect::<Vec<_>>().join(" "))
}

/// The lines of the first conflict that `replay_parts` marked.
pub fn first_conflict(file: &Blob) -> Option<LineRange> {
    let lines = Text::new(&file.bytes).lines;
    let start = lines.iter().position(|line| [OPENING, OTHER_OPENING].contains(line))?;
    let end = start + lines[start..].iter().position(|line| [CLOSING, OWN_CLOSING].contains(line))?;
    Some(to_range(&(start..end + 1), lines.len()))
}

/// A file that is absent on one side counts as empty there.
fn merge_lines(edit: &FileEdit, current: Option<&Blob>, on_conflict: OnConflict) -> Blob {
    let sides = [edit.before.as_ref(), edit.after.as_ref(), current];
    let [base, ours, theirs] = sides.map(|file| Text::new(file.map_or(&[][..], |file| &file.bytes[..])));
    // Endings are left out of the comparison, or a branch that changed them would conflict on every line.
    let (own, others) = (changes(&base.lines, &ours.lines), changes(&base.lines, &theirs.lines));
    let ending =
        theirs.endings.iter().chain(&ours.endings).copied().find(|it| !it.is_empty()).unwrap_or(b"\n");
    let mut merged =
        Text { has_bom: if current.is_some() { theirs.has_bom } else { ours.has_bom }, ..Text::default() };

    // Where one side has no file, or neither had one, the two files conflict as wholes.
    let is_whole = sides.contains(&None);
    let regions = match is_whole {
        true => vec![Region { ours: 0..ours.lines.len(), theirs: 0..theirs.lines.len(), is_contested: true }],
        false => regions(&own, &others),
    };
    let mut next = 0;
    for region in regions {
        merged.copy(&theirs, next..region.theirs.start);
        next = region.theirs.end;
        let is_same = !is_whole && ours.lines[region.ours.clone()] == theirs.lines[region.theirs.clone()];
        let is_marked = region.is_contested && !is_same && on_conflict == OnConflict::Mark;
        if is_marked {
            merged.push(OPENING, ending);
        }
        if region.is_contested {
            merged.copy(&theirs, region.theirs);
        }
        if is_marked {
            merged.push(DIVIDER, ending);
        }
        if is_marked || !region.is_contested {
            for index in region.ours {
                merged.push(ours.lines[index], if ours.endings[index].is_empty() { b"" } else { ending });
            }
        }
        if is_marked {
            merged.push(CLOSING, ending);
        }
    }
    merged.copy(&theirs, next..theirs.lines.len());

    let [old, new, now] = sides.map(|file| file.map(|file| file.mode));
    let mode = if old == new { now.or(new) } else { new.or(now) };
    Blob::new(merged.to_bytes(), mode.unwrap_or(crate::model::FILE_MODE))
}

/// A run of lines that the fix changes, as it stands in the fix and on the branch.
struct Region {
    ours: Span,
    theirs: Span,
    /// The branch has changed it too.
    is_contested: bool,
}

/// Changes that collide, directly or through others, make one region.
fn regions(own: &[Change], others: &[Change]) -> Vec<Region> {
    let mut all: Vec<(&Change, bool)> = own.iter().map(|it| (it, true)).collect();
    all.extend(others.iter().map(|it| (it, false)));
    all.sort_by_key(|(change, _)| (change.old.start, change.old.end));
    let mut groups: Vec<(Span, Vec<(&Change, bool)>)> = Vec::new();
    for member in all {
        match groups.last_mut() {
            Some((span, members)) if collide(span, &member.0.old) => {
                span.end = span.end.max(member.0.old.end);
                members.push(member);
            }
            _ => groups.push((member.0.old.clone(), vec![member])),
        }
    }
    let region = |(span, members): (Span, Vec<(&Change, bool)>)| {
        let on_side = |is_own: bool| {
            let mut changes = members.iter().filter(|member| member.1 == is_own).map(|member| member.0);
            let first = changes.next()?;
            let last = changes.next_back().unwrap_or(first);
            Some(first.new.start - (first.old.start - span.start)..last.new.end + (span.end - last.old.end))
        };
        let (ours, contested) = (on_side(true)?, on_side(false));
        let start = carry_gap(others, span.start);
        Some(Region {
            ours,
            is_contested: contested.is_some(),
            theirs: contested.unwrap_or(start..start + span.len()),
        })
    };
    groups.into_iter().filter_map(region).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn edit(path: &str, before: Option<&str>, after: Option<&str>) -> Patch {
        vec![FileEdit { path: path.into(), before: before.map(Blob::file), after: after.map(Blob::file) }]
    }

    fn replayed(patch: &Patch, now: Option<&str>, on_conflict: OnConflict) -> Patch {
        replay_parts(patch, &|path| now.filter(|_| path == "a").map(Blob::file), on_conflict)
    }

    fn marked(branch: &str, fix: &str) -> String {
        format!("<<<<<<< the branch\n{branch}=======\n{fix}>>>>>>> the fix\n")
    }

    #[test]
    fn only_the_contested_lines_are_marked_or_skipped() {
        let fix = edit("a", Some("1\n2\n3\n4\n5\n"), Some("one\n2\nthree\n4\n5\n"));
        let now = Some("1\n2\nIII\n4\nV\n");
        let patch = replayed(&fix, now, OnConflict::Mark);
        assert_eq!(patch, edit("a", now, Some(&format!("one\n2\n{}4\nV\n", marked("III\n", "three\n")))));
        assert_eq!(unsettled(&patch), ["a"]);
        assert_eq!(first_conflict(patch[0].after.as_ref().unwrap()), Some(LineRange { start: 3, end: 7 }));
        assert_eq!(replayed(&fix, now, OnConflict::Skip), edit("a", now, Some("one\n2\nIII\n4\nV\n")));
    }

    #[test]
    fn markers_take_the_branchs_endings_and_stand_on_lines_of_their_own() {
        let now = Some("\u{feff}1\r\nII");
        let patch = replayed(&edit("a", Some("1\n2"), Some("1\ntwo")), now, OnConflict::Mark);
        let expected = format!("\u{feff}1\n{}", marked("II\n", "two\n")).replace('\n', "\r\n");
        assert_eq!(patch, edit("a", now, Some(&expected)));
    }

    #[test]
    fn a_file_that_one_side_deleted_or_both_added_conflicts_as_a_whole() {
        for (before, after, now, expected) in [
            (Some("1\n"), Some("one\n"), None, marked("", "one\n")),
            (Some("1\n"), None, Some("I\n"), marked("I\n", "")),
            (None, Some("one\n"), Some("I\n"), marked("I\n", "one\n")),
        ] {
            let fix = edit("a", before, after);
            assert_eq!(replayed(&fix, now, OnConflict::Mark), edit("a", now, Some(&expected)));
            assert_eq!(replayed(&fix, now, OnConflict::Skip), []);
        }
    }

    #[test]
    fn a_binary_file_gets_the_fixs_version_beside_it() {
        let patch = replayed(&edit("a", Some("\0old"), Some("\0mine")), Some("\0theirs"), OnConflict::Mark);
        assert_eq!(patch, edit("a.conflicting-fix", None, Some("\0mine")));
        assert_eq!(unsettled(&patch), ["a.conflicting-fix"]);
    }

    #[test]
    fn any_added_marker_is_unsettled_but_a_heading_or_an_old_one_is_not() {
        let old = marked("1\n", "2\n");
        for (path, before, after, expected) in [
            ("a", "1\n", "1\n=======\r\n2\n", true),
            ("a.md", "1\n", ">>>>>>> Stashed changes\n", true),
            ("a.md", "1\n", "Heading\n=======\n", false),
            ("a", &old, &format!("{old}3\n"), false),
        ] {
            assert_eq!(!unsettled(&edit(path, Some(before), Some(after))).is_empty(), expected, "{after}");
        }
    }

    proptest! {
        #[test]
        fn no_new_line_of_either_side_is_lost(fates in prop::collection::vec((0..5, 0..5), 1..12)) {
            let side = |name: &str, pick: fn(&(i32, i32)) -> i32| -> String {
                let line = |(at, fate)| match pick(fate) {
                    0 => String::new(),
                    1 => format!("{name}{at}\n"),
                    2 => format!("{name}{at}\nbase{at}\n"),
                    _ => format!("base{at}\n"),
                };
                fates.iter().enumerate().map(line).collect()
            };
            let (base, ours, theirs) = (side("", |_| 3), side("own", |it| it.0), side("other", |it| it.1));
            let merged = merge_lines(&edit("a", Some(&base), Some(&ours))[0], Some(&Blob::file(&*theirs)), OnConflict::Mark);
            let merged = merged.lossy_text();
            for line in ours.lines().chain(theirs.lines()) {
                let is_due = !line.starts_with("base") || [&ours, &theirs].iter().all(|it| it.lines().any(|it| it == line));
                prop_assert!(!is_due || merged.lines().filter(|it| *it == line).count() == 1, "{line} in {merged}");
            }
        }
    }
}
