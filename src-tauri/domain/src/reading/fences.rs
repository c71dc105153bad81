//! Mends the code fences that bots get wrong, in a copy of the same length, so that positions still hold.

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
        let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let (marks, language) = text.split_at(text.len() - text.trim_start_matches(mark).len());
        let column = line.len() - text.len();
        (marks.len() >= 3 && !language.contains('`')).then(|| Self {
            at: start + column,
            column,
            marks,
            language: language.trim(),
        })
    }
}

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
