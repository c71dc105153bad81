//! Code fences: reading them, making them, and mending those that bots get wrong.

use std::borrow::Cow;

struct Fence<'a> {
    /// The position of its first backtick or tilde.
    at: usize,
    column: usize,
    marks: &'a str,
    language: &'a str,
}

impl<'a> Fence<'a> {
    fn on(line: &'a str, start: usize) -> Option<Self> {
        let text = line.trim_start_matches([' ', '>']);
        let (marks, language) = fence(text)?;
        let column = line.len() - text.len();
        Some(Self { at: start + column, column, marks, language })
    }
}

/// The marks and the language of a code fence that starts `line`.
pub fn fence(line: &str) -> Option<(&str, &str)> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (marks, language) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !language.contains('`')).then(|| (marks, language.trim()))
}

/// A run of backticks that is longer than any in `text`, which therefore cannot end it.
pub fn backticks(text: &str, at_least: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(at_least.max(longest + 1))
}

/// Markdown that shows `text` as it is.
pub fn code_block(text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}\n{text}\n{fence}")
}

/// The answer has the same length as `text`, so that positions still hold.
///
/// Hides a fence that is a context line of a diff, which would end the diff early and turn the text after
/// it into code. Also hides the opening of any block that runs into a line that `is_never_code`.
pub fn mend(text: &str, is_never_code: fn(&str) -> bool) -> Cow<'_, str> {
    let mut hidden = Vec::new();
    let mut open: Option<Fence> = None;
    let mut context = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let fence = Fence::on(line, start);
        start += line.len();
        let Some(opening) = &open else {
            open = fence;
            continue;
        };
        match fence.filter(|fence| fence.marks.starts_with(opening.marks)) {
            Some(fence) if opening.language == "diff" && fence.column > opening.column => context.push(fence),
            Some(fence) if fence.language.is_empty() => {
                hidden.append(&mut context);
                open = None;
            }
            // A new block starts, so what looked like context was the diff's own end, badly indented.
            Some(fence) if !context.is_empty() => {
                context.clear();
                open = Some(fence);
            }
            _ if is_never_code(line.trim_start_matches([' ', '>']).trim_end()) => {
                hidden.extend(open.take().filter(|_| context.is_empty()));
                context.clear();
            }
            _ => {}
        }
    }
    let mut mended = Cow::Borrowed(text);
    for fence in hidden {
        mended.to_mut().replace_range(fence.at..fence.at + fence.marks.len(), &"'".repeat(fence.marks.len()));
    }
    mended
}
