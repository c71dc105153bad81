//! Markdown a line at a time, for formats whose meaning is in their lines and not in their blocks.

use crate::reading::locator::{self, Locator};
use crate::reading::vocabulary::Words;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    /// For a line after an opening fence, up to the closing one: how far that opening line is indented.
    pub code: Option<usize>,
}

pub fn split(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = text.lines().map(|text| Line { text, code: None }).collect();
    let mut open: Option<(usize, &str)> = None;
    for index in 0..lines.len() {
        let text = lines[index].text;
        match open {
            None => open = opening_fence(text).map(|fence| (index, fence)),
            // A fence that is never closed hides nothing.
            Some((start, fence)) if closes(text, fence) => {
                let indent = indentation(lines[start].text).chars().count();
                lines[start + 1..=index].iter_mut().for_each(|line| line.code = Some(indent));
                open = None;
            }
            Some(_) => {}
        }
    }
    lines
}

impl<'a> Line<'a> {
    /// The level and the title, if the line is a heading.
    pub fn heading(&self) -> Option<(usize, &'a str)> {
        let text = self.text.trim();
        // A report that is copied from a terminal has lost the marks of its headings.
        let bare = text.trim_matches(|letter: char| letter.is_ascii_digit() || "*(): ".contains(letter));
        if self.code.is_none() && matches!(bare, "Findings" | "Filtered out") {
            return Some((2, text));
        }
        let title = text.trim_start_matches('#');
        let level = text.len() - title.len();
        let is_spaced = title.starts_with(char::is_whitespace) || level > 1;
        (self.code.is_none() && (1..=6).contains(&level) && is_spaced).then(|| (level, title.trim()))
    }

    /// Whether the line heads findings that their own reviewer rejected.
    pub fn opens_rejected(&self) -> bool {
        self.heading().is_some_and(|(_, title)| Words::opening(title).starts(&["filtered out"]))
    }

    /// Without indentation, quote marks and a list's marker.
    pub fn content(&self) -> &'a str {
        let text = self.text.trim_start_matches(|letter: char| letter == '>' || letter.is_whitespace());
        let after_number = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let rest = match after_number.len() < text.len() {
            true => after_number.strip_prefix(['.', ')']),
            false => text.strip_prefix(['-', '*', '+', '•']),
        };
        rest.filter(|rest| rest.starts_with(char::is_whitespace)).unwrap_or(text).trim()
    }
}

/// Follows the sections of rejected findings. Each ends at the next heading of its own level or above.
#[derive(Default)]
pub struct Rejected {
    level: Option<usize>,
}

impl Rejected {
    /// Takes every line, in order.
    pub fn covers(&mut self, line: &Line) -> bool {
        if let Some((own, _)) = line.heading() {
            self.level = self.level.filter(|level| own > *level).or(line.opens_rejected().then_some(own));
        }
        self.level.is_some()
    }
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// A fence can also follow a label on its line.
pub fn opening_fence<'a>(line: &'a str) -> Option<&'a str> {
    let after_label = line.split_once(':').map(|(_, value)| value.trim_start_matches('*'));
    let marks = |text: &'a str| Some(crate::reading::fence(text.trim_start())?.0);
    marks(line).or_else(|| marks(after_label?))
}

fn closes(line: &str, fence: &str) -> bool {
    let line = line.trim();
    line.starts_with(fence) && line.chars().all(|mark| fence.starts_with(mark))
}

/// The language and the lines of text that is one code block and nothing else.
pub fn fenced(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.trim().split_once('\n')?;
    let fence = opening_fence(first)?;
    let (inside, last) = rest.rsplit_once('\n').unwrap_or(("", rest));
    let is_whole = closes(last, fence) && !inside.lines().any(|line| closes(line, fence));
    Some((first.strip_prefix(fence)?.trim(), inside)).filter(|_| is_whole)
}

/// Reads a value that is known to name a file, so the name need not look like one.
pub fn place(value: &str) -> Option<Locator> {
    let value = value[..value.floor_char_boundary(1000)].trim();
    let link = value.strip_prefix('[').and_then(|rest| rest.split_once("]("));
    let value = link.map_or(value, |(text, _)| text).replace(['`', '*'], "");
    let at_lines = |(at, _): (usize, char)| {
        let (path, rest) = value.split_at(at);
        let separators = [":", "#", ", lines ", ", line ", " (lines ", " (line ", " lines ", " line "];
        let rest = separators.iter().find_map(|separator| rest.strip_prefix(separator))?;
        let is_range = |letter: char| letter.is_ascii_digit() || "L-– ".contains(letter);
        let range = rest.split(|letter| !is_range(letter)).next()?.trim_end_matches(['L', '-', '–', ' ']);
        Some((path, Some(locator::lines(range)?)))
    };
    let whole =
        || (value.split(" (").next().unwrap_or_default().split(", ").next().unwrap_or_default(), None);
    let (path, lines) = value.char_indices().find_map(at_lines).unwrap_or_else(whole);
    let is_none =
        Words::of(path).is(&["", "n a", "none", "general", "multiple", "multiple files", "various"]);
    (!is_none).then(|| Locator { path: path.trim().to_owned(), lines })
}
