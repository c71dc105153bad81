//! A title for a comment that says only "nit" or "typo", made from the code that it is on.

use crate::model::{Feedback, ProposedChange, first_chars, one_line};
use crate::reading::{Words, prose, to_terminal};

const LABELS: [&str; 8] =
    ["nit", "nitpick", "typo", "typos", "spelling", "whitespace", "formatting", "ditto"];
const PADDING: [&str; 6] = ["a", "small", "minor", "same", "here", "too"];
const QUOTED_CHARS: usize = 48;

pub(super) fn title(item: &Feedback) -> Option<String> {
    if item.body.len() > 2000 || item.title.len() > 24 {
        return None;
    }
    let words = Words::of(&prose(&item.body));
    if !words.iter().all(|word| LABELS.contains(&word) || PADDING.contains(&word)) {
        return None;
    }
    let label = words.iter().filter(|word| LABELS.contains(word)).last()?;
    let label = label[..1].to_uppercase() + &label[1..];
    let place = item.place.as_ref()?;
    let lines = place.original_lines.or(place.lines)?;
    let shown = place.diff_hunk.lines().skip(1).filter(|line| line.starts_with(['+', ' ']));
    let shown: Vec<&str> = shown.map(|line| &line[1..]).collect();
    let count = lines.end.saturating_sub(lines.start) as usize + 1;
    let old = one_line(&shown.get(shown.len().checked_sub(count)?..)?.join(" "));
    let new = match &item.change {
        Some(ProposedChange::Suggestions(blocks)) => one_line(&blocks.concat().join(" ")),
        Some(ProposedChange::Diff(_)) | None => old.clone(),
    };
    match differing(&old, &new) {
        _ if place.on_old_side || old.is_empty() => None,
        ("", "") => Some(format!("{label} in {}", quoted(&old))),
        (old, "") => Some(format!("{label}: remove {}", quoted(old))),
        ("", new) => Some(format!("{label}: add {}", quoted(new))),
        (old, new) => Some(format!("{label}: {} → {}", quoted(old), quoted(new))),
    }
}

/// Both texts without the whole words that they share at their start and at their end.
fn differing<'a>(old: &'a str, new: &'a str) -> (&'a str, &'a str) {
    let tokens =
        |text: &'a str| Vec::from_iter(regex::regex!(r"\w+|\W").find_iter(text).map(|it| it.as_str()));
    let (a, b) = (tokens(old), tokens(new));
    let start: usize = a.iter().zip(&b).take_while(|(a, b)| a == b).map(|(a, _)| a.len()).sum();
    let (old, new) = (&old[start..], &new[start..]);
    let (a, b) = (tokens(old), tokens(new));
    let end: usize =
        a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).map(|(a, _)| a.len()).sum();
    (old[..old.len() - end].trim(), new[..new.len() - end].trim())
}

fn quoted(code: &str) -> String {
    let more = if code.chars().count() > QUOTED_CHARS { "…" } else { "" };
    format!("“{}{more}”", to_terminal(&first_chars(code, QUOTED_CHARS)))
}
