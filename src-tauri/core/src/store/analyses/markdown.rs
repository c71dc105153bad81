//! Puts text into an analysis file's body so that no reader takes it for a key or a heading, and gets it back.
//!
//! One other reader takes any `key: value` at column 0 for a key, and one splits on `# ` even inside code.

use crate::reading::{backticks, fence};
use crate::store::{text, yaml};

/// Removes the blank lines around a text, and keeps its first line's indentation.
pub fn trim(text: &str) -> &str {
    let blank: usize = text::lines(text).take_while(|line| line.trim().is_empty()).map(str::len).sum();
    text[blank..].trim_end()
}

/// Turns all that Python counts as a line break into LF, and hides other control characters.
fn printable(text: &str) -> String {
    let shown = |letter: char| match letter {
        '\u{b}' | '\u{c}' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}' | '\n' => '\n',
        _ if letter.is_control() && letter != '\t' => '\u{fffd}',
        _ => letter,
    };
    text::with_lf(text).chars().map(shown).collect()
}

pub fn one_line(text: &str) -> String {
    crate::model::one_line(&printable(text))
}

fn prefixed(text: &str, prefix: &str) -> String {
    let line =
        |line: &str| if line.is_empty() { prefix.trim_end().to_owned() } else { format!("{prefix}{line}") };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

fn is_hazard(line: &str) -> bool {
    line.starts_with('#') || fence(line).is_some() || yaml::key_line(line).is_some()
}

/// Markdown, indented by a space if any line could be misread. It renders the same either way.
pub fn prose(text: &str) -> String {
    let text = printable(text);
    let text = trim(&text);
    if text.lines().any(is_hazard) { prefixed(text, " ") } else { text.to_owned() }
}

/// Undoes the indentation of `prose`.
pub fn dedent(text: &str) -> String {
    let lines: Option<Vec<&str>> =
        text.lines().map(|line| if line.is_empty() { Some(line) } else { line.strip_prefix(' ') }).collect();
    lines.map_or_else(|| text.to_owned(), |lines| lines.join("\n"))
}

pub fn quote(text: &str) -> String {
    prefixed(trim(&printable(text)), "> ")
}

pub fn unquote(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('>')?;
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}

pub fn code_span(text: &str) -> String {
    let text = one_line(text);
    let (ticks, pad) = (backticks(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

pub fn diff_block(diff: &str) -> String {
    let diff = printable(diff);
    let ticks = backticks(&diff, 3);
    let block = format!("{ticks}diff\n{}\n{ticks}", diff.strip_suffix('\n').unwrap_or(&diff));
    if diff.lines().any(is_hazard) { prefixed(&block, " ") } else { block }
}

pub struct Block<'a> {
    pub language: &'a str,
    /// The indexes of its two fences.
    pub open: usize,
    pub close: usize,
}

/// The code blocks up to the first fence that is never closed, which must not swallow the rest. A fence
/// counts only at column 0, since an indented one may be a diff's context line.
pub fn blocks<'a>(lines: &[&'a str]) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    let mut opened = None;
    for (index, (marks, language)) in
        lines.iter().enumerate().filter_map(|(at, line)| Some((at, fence(line)?)))
    {
        match opened {
            None => opened = Some((index, marks, language)),
            Some((open, opening, opened_as)) if language.is_empty() && marks.starts_with(opening) => {
                blocks.push(Block { language: opened_as, open, close: index });
                opened = None;
            }
            Some(_) => {}
        }
    }
    blocks
}

/// Whether each line is inside a code block.
pub fn fenced_lines(lines: &[&str]) -> Vec<bool> {
    let mut is_code = vec![false; lines.len()];
    for block in blocks(lines) {
        is_code[block.open..block.close].fill(true);
    }
    is_code
}
