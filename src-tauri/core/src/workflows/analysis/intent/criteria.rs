//! Finds the acceptance criteria in a description or an issue.

use pulldown_cmark::{Event, Parser, Tag};
use regex::regex;

use crate::model::{normalized, one_line};

/// A longer line that holds the words is a sentence about criteria, not their label.
const MAX_LABEL_CHARS: usize = 80;

/// The text without what a reader does not see, such as a template's hints, and without code blocks.
pub fn visible(markdown: &str) -> String {
    let text = normalized(markdown).replace('\u{a0}', " ");
    let (mut kept, mut from) = (String::new(), 0);
    for (event, range) in Parser::new(&text).into_offset_iter() {
        if matches!(event, Event::Start(Tag::CodeBlock(kind)) if kind.is_fenced()) {
            kept.push_str(text.get(from..range.start).unwrap_or_default());
            from = range.end;
        }
    }
    kept.push_str(text.get(from..).unwrap_or_default());
    regex!(r"(?s)<!--.*?(-->|\z)").replace_all(&kept, "").into_owned()
}

/// Where a list of criteria ends.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Outside,
    /// At the next heading of this level or a higher one.
    Heading(usize),
    /// At the next line of prose.
    Label,
}

/// The items under a heading or a label that announces criteria, and lines numbered `AC 1` anywhere.
pub fn criteria(markdown: &str) -> Vec<String> {
    gather(markdown, false)
}

/// The items with a check box, which in an issue with no criteria say what is wanted.
pub fn tasks(markdown: &str) -> Vec<String> {
    gather(markdown, true)
}

fn gather(markdown: &str, with_tasks: bool) -> Vec<String> {
    let label = regex!(
        r"(?i)acceptance\s+criteri|success\s+criteri|definition\s+of\s+done|^\W*(done\s+when|acceptance|ACs?)\W*$"
    );
    let marker = regex!(r"^\s*(?:[-*+]\s+|•\s*|\d{1,3}[.)]\s+)(\[[ xX]\]\s*)?");
    let numbered = regex!(r"^[\s*_]*AC[\s-]?\d+[*_]*\s*[:.)–—-]?[*_]*\s*");
    let (heading, rule) = (regex!(r"^ {0,3}(#{1,6})\s"), regex!(r"^\s*([-=*_]\s*){3,}$"));
    let mut found: Vec<String> = Vec::new();
    let mut section = Section::Outside;
    // The indentation of the criterion that a line can still continue.
    let mut open: Option<usize> = None;
    let mut after_gap = false;
    for line in visible(markdown).lines() {
        if line.trim().is_empty() || rule.is_match(line) {
            after_gap = true;
            continue;
        }
        let is_joined = !std::mem::take(&mut after_gap);
        let indent = line.len() - line.trim_start().len();
        let bullet = marker.captures(line);
        let rest = marker.replace(line, "");
        let is_numbered = numbered.is_match(&rest);
        let is_task = with_tasks && bullet.as_ref().is_some_and(|bullet| bullet.get(1).is_some());
        let is_item = bullet.is_some() || is_numbered;
        let text = one_line(&numbered.replace(&rest, ""));
        let is_label = !is_item && text.chars().count() <= MAX_LABEL_CHARS && label.is_match(&text);

        if let Some(level) = heading.captures(line).and_then(|heading| Some(heading.get(1)?.len())) {
            open = None;
            section = match section {
                Section::Heading(own) if level > own => section,
                _ if is_label || text.to_lowercase().contains("acceptance") => Section::Heading(level),
                Section::Heading(_) | Section::Label | Section::Outside => Section::Outside,
            };
        } else if let Some(last) = found.last_mut().filter(|_| {
            let is_wrapped = is_joined && !is_item && !is_label && !text.ends_with([':', '*']);
            open.is_some_and(|own| indent > own + 1 || is_wrapped)
        }) {
            let joint = if is_item && !last.ends_with([':', '.']) { "; " } else { " " };
            last.extend([joint, &text]);
        } else if is_numbered || is_task || (is_item && section != Section::Outside) {
            open = Some(indent);
            found.push(text);
        } else {
            open = None;
            section = match section {
                Section::Heading(_) => section,
                Section::Label | Section::Outside if is_label => Section::Label,
                Section::Label | Section::Outside => Section::Outside,
            };
        }
    }
    found.iter().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()).collect()
}
