//! Places as reviewers write them: `src/a.ts:3-5`, `src/a.ts#L3`, `src/a.ts [3-5]` and links to a file.

use super::document::{Block, Style};
use crate::model::LineRange;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Locator {
    pub path: String,
    pub lines: Option<LineRange>,
}

impl Locator {
    /// Reads text that is a place and nothing else.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.len() > 400 {
            return None;
        }
        let with_lines = [":", "#", "[", ", line ", ", lines ", " line ", " lines ", "(line ", "(lines "]
            .iter()
            .find_map(|separator| {
                let (path, rest) = text.rsplit_once(separator)?;
                let lines = Some(lines(rest.trim_end_matches([']', ')']))?);
                // In `a.rs:3:14` the last number is a column.
                let (path, lines) = match path.rsplit_once(':').map(|(path, line)| (path, self::lines(line)))
                {
                    Some((path, Some(line))) => (path, Some(line)),
                    _ => (path.trim_end_matches([' ', ',']), lines),
                };
                is_path(path).then(|| Self { path: path.trim_start_matches("./").to_owned(), lines })
            });
        with_lines.or_else(|| is_path(text).then(|| Self { path: text.to_owned(), lines: None }))
    }

    /// Reads a link to lines of a file at some commit.
    pub fn of_link(address: &str) -> Option<Self> {
        let (_, file) = address.split_once("/blob/")?.1.split_once('/')?;
        let (path, fragment) = file.split_once('#')?;
        let path = path.split('?').next()?.trim_end_matches('/').replace('+', "%2B").replace('&', "%26");
        let decoded = url::form_urlencoded::parse(format!("path={path}").as_bytes()).next()?.1.into_owned();
        Some(Self { lines: Some(lines(fragment)?), path: Some(decoded).filter(|path| stays_inside(path))? })
    }

    /// The first place with lines that a block names.
    pub fn find(block: &Block) -> Option<Self> {
        let styled =
            [Style::Code, Style::Link, Style::Bold].into_iter().flat_map(|style| block.styled(style));
        let opening = &block.text[..block.text.floor_char_boundary(400)];
        let words = opening.split_whitespace().filter(|word| word.contains([':', '#']));
        let words =
            words.map(|word| word.trim_start_matches('(').trim_end_matches([')', ',', '.', ':', ';']));
        let candidates =
            styled.chain(words).filter(|text| text.ends_with(|c: char| c.is_ascii_digit() || c == ']'));
        let mut written = candidates.filter_map(Self::parse).filter(|place| place.lines.is_some());
        let bare = block.text.split_whitespace().filter(|word| word.starts_with(['h', '(']));
        let bare = bare.map(|word| word.trim_end_matches([')', ',', '.', ':', ';']));
        let links = block.links.iter().map(String::as_str).chain(bare);
        let linked = links.filter_map(Self::of_link).next();
        // A link has the whole path where its text often has only the name.
        match (written.next(), linked) {
            (Some(written), Some(linked)) if linked.path.ends_with(&written.path) => Some(linked),
            (written, linked) => written.or(linked),
        }
    }
}

/// Reads `3`, `3-5`, `L3-L5` or `R3-5`.
pub fn lines(text: &str) -> Option<LineRange> {
    let number = |text: &str| text.trim().trim_start_matches(['L', 'R']).parse::<u32>().ok();
    let (start, end) = text.split_once(['-', '–']).unwrap_or((text, text));
    let (start, end) = (number(start)?.max(1), number(end)?.max(1));
    Some(LineRange { start: start.min(end), end: start.max(end) })
}

fn is_path(text: &str) -> bool {
    let name = text.rsplit('/').next().unwrap_or(text);
    let has_extension = name.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.bytes().all(|b| b.is_ascii_alphanumeric())
    });
    let is_known = name.ends_with("file") || matches!(name, "LICENSE" | "README" | "CODEOWNERS");
    let has_folder = name.len() < text.len();
    let looks_right = if text.contains(' ') {
        has_folder && has_extension && !text.split('/').next().is_some_and(|top| top.contains(' '))
    } else {
        has_folder || has_extension || is_known
    };
    looks_right && !text.contains([':', '`', '"', '<', '=']) && stays_inside(text)
}

/// A reviewer's path must name something inside the repository.
pub fn stays_inside(path: &str) -> bool {
    !path.contains(char::is_control) && crate::model::is_safe_path(path.trim_start_matches("./"))
}
