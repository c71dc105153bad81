//! Whether a finding's `suggestion` is code that replaces its lines. The same field also holds advice in
//! words and fragments of code, which would wreck the file. In doubt the answer is no.

use std::collections::HashSet;

use super::lines::{fenced, indentation};
use crate::model::{LineRange, ProposedChange};

/// `file` is the `Blob::lossy_text` of the file that `range` counts in.
pub fn replacement(suggestion: &str, file: &str, range: LineRange) -> Option<ProposedChange> {
    let (language, text) = fenced(suggestion).map_or((None, suggestion), |(info, text)| (Some(info), text));
    let mut new: Vec<String> = text.trim_matches('\n').lines().map(str::to_owned).collect();
    match language {
        Some("diff") => return Some(ProposedChange::Diff(format!("{text}\n"))),
        Some("suggestion") => return Some(ProposedChange::Suggestions(vec![new])),
        _ => {}
    }
    let all: Vec<&str> = file.lines().collect();
    let (start, end) = ((range.start as usize).checked_sub(1)?, range.end as usize);
    let old = all.get(start..end)?;
    let old_text = old.join("\n");

    let is_code = language.is_some() || is_like(text, &old_text) || !is_prose(text, &old_text);
    // Code that repeats the lines around the range was written for a wider one.
    let around = all[start.saturating_sub(1)..start].iter().chain(all[end..].iter().take(new.len()));
    let mut around = around.map(|line| line.trim()).filter(|line| line.contains(char::is_alphanumeric));
    let is_wider = around
        .any(|line| new.iter().any(|own| own.trim() == line) && !old.iter().any(|own| own.trim() == line));
    let is_partial = new.iter().any(|line| is_elision(line)) && !old.iter().any(|line| is_elision(line));
    if !is_code || is_wider || is_partial || text.contains("```") || depths(text) != depths(&old_text) {
        return None;
    }

    // Models write code flush left, or trim only its first line.
    let margin = indentation(old.first()?);
    if indentation(new.first()?).is_empty() {
        let is_flush = new.iter().skip(1).any(|line| !line.is_empty() && !line.starts_with(margin));
        let is_block = new.last().is_some_and(|last| new.len() > 1 && indentation(last) != margin);
        let opens_block =
            matches!(&new[..], [first, next, ..] if first.ends_with(':') && indentation(next) == margin);
        let count = if is_flush || is_block || opens_block { new.len() } else { 1 };
        new.iter_mut()
            .take(count)
            .filter(|line| !line.is_empty())
            .for_each(|line| line.insert_str(0, margin));
    }
    Some(ProposedChange::Suggestions(vec![new]))
}

fn names(text: &str) -> HashSet<&str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|it| !it.is_empty())
        .collect()
}

/// A small edit of the lines replaces them, even where they are sentences themselves.
fn is_like(text: &str, old: &str) -> bool {
    let (new, old) = (names(text), names(old));
    let opens_alike = old.contains(text.split_whitespace().next().unwrap_or_default());
    opens_alike && 10 * new.intersection(&old).count() >= 3 * (new.len() + old.len())
}

fn is_prose(text: &str, old: &str) -> bool {
    let is_plain = |word: &str| word.trim_end_matches([',', '.']).chars().all(char::is_alphabetic);
    let is_sentence = |line: &str| {
        // Comments and strings hold sentences in any code.
        let code = line.split(['"', '#']).next().unwrap_or_default().split("//").next().unwrap_or_default();
        let words: Vec<&str> = code.split_whitespace().collect();
        let opens_as_one = matches!(words[..], [first, _, ..]
            if is_plain(first) && first.starts_with(char::is_uppercase) && first.contains(char::is_lowercase)
                && !code.contains(" = "));
        let quotes_code = words.first().is_some_and(|word| is_plain(word))
            && words.iter().any(|word| word.starts_with('`'))
            && !old.contains('`');
        let is_statement = code.trim_end().ends_with([';', '{', '}']);
        !is_statement
            && (opens_as_one || quotes_code || words.windows(4).any(|run| run.iter().all(|it| is_plain(it))))
    };
    let is_bare = text.split_whitespace().all(is_plain);
    let opens_alike = text.split_whitespace().next() == old.split_whitespace().next();
    text.lines().any(is_sentence) || is_bare && !opens_alike
}

/// `...`, alone or in a comment, stands for code that was left out.
fn is_elision(line: &str) -> bool {
    let line = line.trim().trim_start_matches(['/', '*', '#', ' ']).replace('…', "...");
    line == "..." || line.starts_with("... ") || line.contains("{ ... }") || line.contains("(...)")
}

/// How many more brackets of each kind the text opens than it closes.
fn depths(text: &str) -> [isize; 3] {
    let count = |bracket: char| text.matches(bracket).count().cast_signed();
    [('(', ')'), ('[', ']'), ('{', '}')].map(|(open, close)| count(open) - count(close))
}
