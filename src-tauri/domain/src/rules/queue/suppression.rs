//! The rule that "Always decline this" offers.

use crate::model::{Feedback, Suppression};

/// A rule whose pattern is the item's title as its body writes it, or the longest piece of that title.
pub fn proposed_suppression(item: &Feedback, reason: &str) -> Suppression {
    let rule = |pattern: &str| Suppression {
        pattern: pattern.trim().to_owned(),
        reason: reason.trim().to_owned(),
        ..Suppression::default()
    };
    let title = item.title.trim_end_matches(['…', '.', '!', '?', '。']);
    let lines = || item.body.lines().map(str::trim);
    let phrase = lines()
        .find_map(|line| as_written(title, line))
        .filter(|phrase| !phrase.trim().is_empty())
        .or_else(|| longest_piece(title, &item.body));
    // A comment that is only a suggestion is known by its longest line.
    let longest = lines().filter(|line| !line.starts_with("```")).max_by_key(|line| line.len());
    let line = longest.filter(|line| !line.is_empty()).unwrap_or(item.body.trim());
    let proposed = rule(phrase.unwrap_or(&line[..line.floor_char_boundary(120)]));
    // A word or two would match far more than this point, so such a rule keeps to the file.
    let is_vague = proposed.pattern.len() < 12;
    Suppression { file: item.place.as_ref().filter(|_| is_vague).map(|place| place.path.clone()), ..proposed }
}

/// The part of a line that reads as `title` once its backticks and emphasis are left out.
fn as_written<'a>(title: &str, line: &'a str) -> Option<&'a str> {
    let is_plain = |letter: &char| !matches!(letter, '`' | '*' | '_' | '\\');
    let wanted: String = title.chars().filter(is_plain).collect();
    let plain: String = line.chars().filter(is_plain).collect();
    let skipped = plain.get(..plain.find(&wanted)?)?.chars().count();
    let mut letters =
        line.char_indices().filter(|(_, letter)| is_plain(letter)).skip(skipped).take(wanted.chars().count());
    let first = letters.next()?;
    let (last, letter) = letters.last().unwrap_or(first);
    line.get(first.0..last + letter.len_utf8())
}

fn longest_piece<'a>(title: &'a str, body: &str) -> Option<&'a str> {
    let spaces = || title.match_indices(' ').map(|(at, _)| at);
    let pieces = std::iter::once(0).chain(spaces().map(|at| at + 1)).filter_map(|start| {
        let ends = spaces().chain([title.len()]).filter(|&end| end > start);
        ends.map(|end| &title[start..end]).take_while(|piece| body.contains(piece)).last()
    });
    pieces.max_by_key(|piece| piece.len()).filter(|piece| piece.len() >= 12)
}
