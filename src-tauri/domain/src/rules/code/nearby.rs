//! The changes at a comment's lines: those since it was written, and those of the whole pull request.

use super::anchor::{Anchor, CommentSite, file_before, locate};
use super::follow::Followed;
use super::show::diff;
use super::text::{Text, to_range};
use crate::model::{Blob, Branch, CommitId, DiffLine, FileDiff, FileEdit, History, LineRange, Place};

/// More than anyone reads beside a comment.
const MAX_LINES: usize = 400;
/// As many unchanged lines as a hunk has on each side.
const CONTEXT: u32 = 3;

/// What became of the commented lines, if they have been edited or removed.
pub fn changed_since(place: &Place, branch: &Branch, history: &dyn History) -> Option<FileDiff> {
    let site = CommentSite::find(place, branch, history).filter(|_| !place.on_old_side)?;
    let Some(Followed::Changed(now)) = &site.followed else { return None };
    let head = Text::new(&site.blob.bytes).lines;
    let (before, after) = match (&site.original, &site.hunk) {
        (Some((blob, _)), _) => (blob.clone(), site.blob.clone()),
        // A force-push has taken the commit away, so the comment's own copy of its lines is all that is left.
        (None, Some(hunk)) => {
            let file = |lines: &[&[u8]]| Blob::file([lines.join(&b'\n'), b"\n".to_vec()].concat());
            let then = [&head[..now.start], &hunk.bytes()[hunk.span()], &head[now.end..]].concat();
            (file(&then), file(&head))
        }
        (None, None) => return None,
    };
    let edit = FileEdit { path: site.path.clone(), before: Some(before), after: Some(after) };
    Some(near(edit, Some(to_range(now, head.len())), CONTEXT)).filter(|shown| !shown.hunks.is_empty())
}

/// What the pull request changes since `base` within `context` lines of the comment. It may be nothing.
pub fn changed_by_pull(
    place: &Place,
    base: &CommitId,
    branch: &Branch,
    history: &dyn History,
    context: u32,
) -> FileDiff {
    let (path, lines) = match locate(place, branch, history) {
        Anchor::At { path, lines } => (path, lines),
        Anchor::Changed { path, near } => (path, Some(near)),
        Anchor::Ambiguous { path, candidates } => (path, candidates.first().copied()),
        Anchor::Unknown { path } => (path, place.best_lines()),
        Anchor::FileGone => (place.path.clone(), None),
    };
    let (before, after) = (file_before(&path, base, branch, history), history.file(&branch.head, &path));
    near(FileEdit { path, before, after }, lines, context.max(CONTEXT))
}

/// The part of the edit's diff around `lines` of the new file, or its beginning if there are none.
fn near(edit: FileEdit, lines: Option<LineRange>, context: u32) -> FileDiff {
    let path = edit.path.clone();
    let whole = diff(&[edit]).pop().unwrap_or_else(|| FileDiff { path, ..FileDiff::default() });
    let wanted =
        lines.map_or(0..=u32::MAX, |it| it.start.saturating_sub(context)..=it.end.saturating_add(context));
    let mut room = MAX_LINES;
    let cut = |hunk: Vec<DiffLine>| {
        // A removed line counts where the next line of the new file stands.
        let mut next = hunk.iter().find_map(|line| line.new).unwrap_or(1);
        let is_near = |line: &DiffLine| {
            let number = line.new.unwrap_or(next);
            next = line.new.map_or(next, |new| new + 1);
            wanted.contains(&number)
        };
        let kept: Vec<DiffLine> = hunk.into_iter().filter(is_near).take(room).collect();
        room -= kept.len();
        kept.iter().any(|line| line.old.is_none() || line.new.is_none()).then_some(kept)
    };
    let hunks = whole.hunks.into_iter().filter_map(cut).collect();
    FileDiff { hunks, length: 0, ..whole }
}

#[cfg(test)]
mod tests {
    use super::super::memory::MemoryHistory;
    use super::*;

    /// Thirty numbered lines, with some replaced by any number of others.
    fn file(replaced: &[(u32, &str)]) -> String {
        let line =
            |n| replaced.iter().find(|it| it.0 == n).map_or(format!("line {n}\n"), |it| it.1.to_owned());
        (1..=30).map(line).collect()
    }

    fn changes(shown: &FileDiff) -> Vec<String> {
        let signed = |line: &DiffLine| match (line.old, line.new) {
            (None, _) => Some(format!("+{}", line.text)),
            (_, None) => Some(format!("-{}", line.text)),
            (Some(_), Some(_)) => None,
        };
        shown.hunks.iter().flatten().filter_map(signed).collect()
    }

    #[test]
    fn an_outdated_comment_shows_what_became_of_its_own_lines() {
        let cases = [
            ("ten\n", false, Some(vec!["-line 10", "+ten"])),
            ("ten\n", true, Some(vec!["-line 10", "+ten"])),
            ("", false, Some(vec!["-line 10"])),
            ("line 10\n", false, None),
        ];
        for (now, is_forced, expected) in cases {
            let mut memory = MemoryHistory::of(&[file(&[]), file(&[(10, now), (25, "far away\n")])]);
            let place = memory.place(10, 10);
            if is_forced {
                memory.force_push();
            }
            let shown = changed_since(&place, &memory.branch, &memory).map(|shown| changes(&shown));
            let expected = expected.map(|lines| lines.into_iter().map(str::to_owned).collect::<Vec<_>>());
            assert_eq!(shown, expected, "{now:?}, forced: {is_forced}");
        }
    }

    #[test]
    fn the_diff_of_the_pull_request_is_cut_to_the_comment() {
        let memory = MemoryHistory::of(&[file(&[]), file(&[(10, "ten\n"), (25, "far away\n")])]);
        let shown = |line, context| {
            let base = &memory.branch.commits[0];
            changes(&changed_by_pull(&memory.place(line, line), base, &memory.branch, &memory, context))
        };
        assert_eq!(shown(11, 2), ["-line 10", "+ten"]);
        assert_eq!(shown(11, 20), ["-line 10", "+ten", "-line 25", "+far away"]);
        assert!(shown(18, 2).is_empty());
    }
}
