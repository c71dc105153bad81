//! Applies each suggestion to the file that its `diff_hunk` shows, and checks the result or the refusal.

use redress_domain::model::{Blob, Branch, CommitId, Feedback, History, LineRange, Place};
use redress_domain::rules::code::{Applied, apply};

use super::{Record, Score};

struct OneFile<'a> {
    path: &'a str,
    text: String,
}

impl History for OneFile<'_> {
    fn has(&self, _: &CommitId) -> bool {
        true
    }

    fn file(&self, _: &CommitId, path: &str) -> Option<Blob> {
        (path == self.path).then(|| Blob::file(self.text.as_bytes()))
    }

    fn renamed(&self, _: &CommitId, _: &CommitId, _: &str) -> Option<String> {
        None
    }
}

pub fn check(score: &mut Score, record: &Record, item: &Feedback) {
    let blocks = written_suggestions(&record.body);
    let (Some(block), Some(place)) = (blocks.first(), &item.place) else { return };
    let Some((lines, first)) = file_of(place) else {
        return score.tally("suggestions: the hunk does not hold the lines".to_owned());
    };
    let head = CommitId("1".repeat(40));
    let range = LineRange { start: first as u32 + 1, end: lines.len() as u32 };
    let place = Place {
        lines: Some(range),
        original_lines: Some(range),
        original_commit: Some(head.clone()),
        ..place.clone()
    };
    let branch = Branch { head: head.clone(), commits: vec![head.clone()], base: None, forge_head: head };
    let text_of = |lines: &[String]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    let history = OneFile { path: &place.path, text: text_of(&lines) };
    let wanted = text_of(&lines[..first]) + &text_of(block);
    let true_reasons = [
        (blocks.iter().any(|other| other != block), "several"),
        (place.on_old_side, "deletes"),
        (wanted == history.text, "changes nothing"),
    ];
    let miss = match item.change.as_ref().map(|change| apply(Some(&place), change, &branch, &history)) {
        Some(Applied::Patch(edits)) if edits.len() == 1 && edits[0].after == Some(Blob::file(wanted)) => {
            score.tally("suggestions: applied".to_owned());
            None
        }
        Some(Applied::Refused(reason))
            if true_reasons.iter().any(|(holds, words)| *holds && reason.contains(words)) =>
        {
            score.tally(format!("suggestions: refused: {reason}"));
            None
        }
        Some(Applied::Patch(_)) => Some("the suggestion gave other bytes".to_owned()),
        Some(other) => Some(format!("the suggestion gave {other:?}")),
        None => Some("the suggestion was not read".to_owned()),
    };
    score.check("suggestions apply exactly or are refused for a true reason", record, miss);
}

/// The file up to the commented line, with made-up lines above the hunk, and the index of the first
/// commented line.
fn file_of(place: &Place) -> Option<(Vec<String>, usize)> {
    let commented = place.original_lines.or(place.lines)?;
    let mut rows = place.diff_hunk.lines();
    let (side, other) = if place.on_old_side { ('-', '+') } else { ('+', '-') };
    let start: usize = rows.next()?.split_once(side)?.1.split([',', ' ']).next()?.parse().ok()?;
    let shown: Vec<&str> = rows
        .filter(|row| !row.starts_with([other, '\\']))
        .map(|row| row.get(1..).unwrap_or_default())
        .collect();
    let length = commented.end.checked_sub(commented.start)? as usize + 1;
    let above = (1..start.min(1_000_000)).map(|number| format!("line {number} above the hunk"));
    let lines: Vec<String> = above.chain(shown.iter().map(|row| (*row).to_owned())).collect();
    (length <= shown.len()).then(|| lines.len() - length).map(|first| (lines, first))
}

/// A plain scan of the lines, so that it shares no mistake with the readers.
fn written_suggestions(body: &str) -> Vec<Vec<String>> {
    let mut blocks = Vec::new();
    let mut lines = body.lines();
    while let Some(line) = lines.next() {
        let opening = line.trim_start_matches([' ', '>']);
        let margin = &line[..line.len() - opening.len()];
        let language = opening.trim_start_matches(['`', '~']);
        let fence = &opening[..opening.len() - language.len()];
        if fence.len() < 3 || language.contains('`') {
            continue;
        }
        let inside = lines
            .by_ref()
            .map(|line| line.strip_prefix(margin).or(line.strip_prefix(margin.trim_end())).unwrap_or(line));
        let closes =
            |line: &&str| line.starts_with(fence) && line.trim_end().trim_matches(['`', '~']).is_empty();
        let code: Vec<String> = inside.take_while(|line| !closes(line)).map(str::to_owned).collect();
        if language.trim() == "suggestion" {
            blocks.push(code);
        }
    }
    blocks
}
