//! CodeRabbit. A review nests sections, files and findings, and each finding opens with its lines.

use std::borrow::Cow;

use super::cutting::counted;
use super::{Part, Rest, Split};
use crate::model::{LineRange, Severity};
use crate::reading::document::{Block, Blocks, Document, Kind, Style};
use crate::reading::locator::{self, Locator};
use crate::reading::vocabulary::{self, Words};
use crate::reading::{Noise, Posted, fences, noise};

/// Sections that are known even where they state no count.
const UNCOUNTED: &[&str] =
    &["follow up comments", "outside diff range comments", "nitpick comments", "duplicate comments"];

pub fn split(document: &mut Document, posted: Posted) -> Option<Split> {
    let mut split = findings(document);
    // A stray fence turns the findings after it into code.
    if matches!(split.rest, Rest::Unread { .. })
        && let Cow::Owned(text) = fences::mend(document.source, is_never_code)
        && let Ok(mended) = Document::parse_mended(document.source, &text)
        && let again = findings(&mended)
        && again.parts.len() > split.parts.len()
    {
        (*document, split) = (mended, again);
    }
    if !split.parts.is_empty() || matches!(split.rest, Rest::Unread { .. }) {
        return Some(split);
    }
    let has_mark = |mark| document.hidden(document.all()).any(|text| Words::opening(text).has(mark));
    let is_review = document.opening_has(3, &["actionable comments"]);
    if has_mark(&["comment rate limited"]) {
        Some(Split::noise(Noise::Limit))
    } else if has_mark(&[
        "comment skip review",
        "comment failure",
        "comment review paused",
        "comment review in progress",
    ]) {
        Some(Split::noise(Noise::Status))
    } else if has_mark(&["comment summarize", "walkthrough start"]) {
        Some(Split::noise(Noise::Walkthrough))
    } else if is_review || posted == Posted::Review && has_mark(&["review status"]) {
        Some(split)
    } else {
        noise::acknowledges(document).then(|| Split::noise(Noise::Acknowledgement))
    }
}

fn is_never_code(line: &str) -> bool {
    let opens_finding = line.strip_prefix('`').and_then(|rest| rest.split_once("`: "));
    line == "</blockquote></details>"
        || opens_finding.is_some_and(|(range, _)| locator::lines(range).is_some())
}

struct Section {
    blocks: Blocks,
    stated: Option<usize>,
    severity: Option<Severity>,
    is_praise: bool,
    is_repeat: bool,
}

fn findings(document: &Document) -> Split {
    let mut sections: Vec<Section> = Vec::new();
    let mut parts: Vec<Part> = Vec::new();
    let mut file: Option<(&str, Blocks)> = None;
    for (index, block) in document.each(document.all()) {
        let current = sections.last().filter(|section| section.blocks.contains(&index));
        let (mut found, mut opened) = (None, None);
        if let Some(section) = section(document, index, block) {
            opened = Some(section);
        } else if let Some(path) = file_name(document, index, block, current) {
            file = Some((path, index..block.end));
        } else if let Some((path, lines)) = opening(document, index, block) {
            let in_file = file.as_ref().filter(|(_, blocks)| blocks.contains(&index)).map(|(name, _)| {
                // Some sections write the lines after the file's name as well.
                name.strip_suffix(&format!("-{}-{}", lines.start, lines.end)).unwrap_or(name).to_owned()
            });
            let is_finding =
                current.map_or(in_file.is_some() || path.is_none(), |section| !section.is_praise);
            found = is_finding.then(|| Part {
                place: path.or(in_file).map(|path| Locator { path, lines: Some(lines) }),
                severity: current.and_then(|section| section.severity),
                is_repeat: current.is_some_and(|section| section.is_repeat),
                ..Part::of(index..document.fold_end(block))
            });
        } else {
            continue;
        }
        if let Some(last) = parts.last_mut() {
            last.blocks.end = last.blocks.end.min(index);
        }
        if let (Some(last), Some(_)) = (sections.last_mut(), &opened) {
            last.blocks.end = last.blocks.end.min(index);
        }
        parts.extend(found);
        sections.extend(opened);
    }
    for part in &mut parts {
        complete(document, part);
    }
    let mut split = Split::listing(parts);
    if split.parts.is_empty() && sections.iter().any(|section| section.is_praise) {
        split.rest = Rest::Noise(Noise::SummaryWithPraise);
    }
    for section in sections.into_iter().filter(|section| !section.is_praise) {
        // A section that states no count still holds at least one finding.
        let stated = section.stated.unwrap_or(split.parts_in(&section.blocks).len().max(1));
        split.expect(document, section.blocks, stated);
    }
    split
}

/// Trims a finding, and takes its path from its link where no file was named around it.
fn complete(document: &Document, part: &mut Part) {
    let is_frame =
        |block: &Block| block.kind == Kind::Rule || block.kind == Kind::Fold && block.end > part.blocks.end;
    let kept = document.slice(part.blocks.clone()).iter().rposition(|block| !is_frame(block));
    part.blocks.end = part.blocks.start + kept.unwrap_or(0) + 1;
    if part.place.is_none() {
        let blocks = || document.slice(part.blocks.clone()).iter();
        let linked = blocks().flat_map(|block| &block.links).find_map(|link| Locator::of_link(link));
        let summary = blocks().next().and_then(|first| document.blocks.get(first.fold?));
        part.place = linked.or_else(|| summary.and_then(Locator::find));
    }
}

fn section(document: &Document, index: usize, block: &Block) -> Option<Section> {
    let is_title = block.is_title()
        || block.kind == Kind::Paragraph && block.text.len() < 80 && block.is_all(Style::Bold);
    if !is_title {
        return None;
    }
    let (name, stated) =
        counted(&block.text).map_or((block.text.trim(), None), |(name, count)| (name, Some(count)));
    let words = Words::opening(name);
    let is_named = match stated {
        Some(_) => {
            name.contains(' ')
                && !name.contains('/')
                && words.count() <= 7
                && words.has(&["comments", "comment", "nitpicks", "findings"])
                && !words.has(&["posted"])
        }
        None => words.is(UNCOUNTED),
    };
    // A section under a name that is new is still known by its shape: it holds a file that holds a finding.
    let holds_file = || {
        document.next_shown(index + 1).is_some_and(|(next, inner)| {
            inner.fold == Some(index) && file_name(document, next, inner, None).is_some()
        })
    };
    let is_praise = words.starts(&["additional comments", "lgtm", "review comments lgtm"]);
    let is_fold = block.kind == Kind::Fold;
    let is_section =
        is_named || (stated.is_some() || is_fold) && is_praise || stated.is_some() && holds_file();
    is_section.then(|| Section {
        blocks: index..if is_fold { block.end } else { plain_section_end(document, index, block) },
        severity: vocabulary::section_severity(&words),
        is_repeat: words.has(&["duplicate"]),
        is_praise,
        stated,
    })
}

/// A section that is no fold ends with its quote, or else at the review's own extras.
fn plain_section_end(document: &Document, index: usize, title: &Block) -> usize {
    let limit = document.fold_end(title);
    let mut after = document.walk(index + 1..limit, |block| block.kind == Kind::Fold);
    let ends = |block: &Block| {
        block.quotes < title.quotes
            || block.is_extra()
            || block.is_prose() && (counted(&block.text).is_some() || block.words().is(UNCOUNTED))
            || block.is_heading()
    };
    after.find(|(_, block)| ends(block)).map_or(limit, |(end, _)| end)
}

fn file_name<'a>(
    document: &Document,
    index: usize,
    block: &'a Block,
    section: Option<&Section>,
) -> Option<&'a str> {
    let summary = Some(block.text.trim()).filter(|_| block.kind == Kind::Fold)?;
    let is_path = || Locator::parse(summary).is_some_and(|place| place.lines.is_none());
    let name = counted(summary).map(|(name, _)| name).or_else(|| is_path().then_some(summary))?;
    let is_in_section = section.is_some_and(|section| block.fold == Some(section.blocks.start));
    let holds_finding = || {
        document.next_shown(index + 1).is_some_and(|(next, inner)| opening(document, next, inner).is_some())
    };
    (locator::stays_inside(name) && (is_in_section || holds_finding())).then_some(name)
}

/// The place that opens a finding: `36-41:` or `src/a.ts:36-41`.
fn opening(document: &Document, index: usize, block: &Block) -> Option<(Option<String>, LineRange)> {
    let can_open = block.is_prose() && block.kind != Kind::Cell && block.items == 0;
    let line = block.text.trim_start().lines().next().filter(|_| can_open)?;
    let before = document.blocks.get(..index)?.iter().rev().take(8).find(|block| block.kind != Kind::Hidden);
    let is_first = before.is_some_and(|before| before.kind == Kind::Fold && before.end > index);
    let follows_break = is_first || before.is_some_and(|before| before.kind == Kind::Rule);
    let line = line.strip_prefix("Line range hint ").unwrap_or(line);
    let (range, rest) = line.split_once(':')?;
    let Some(lines) = locator::lines(range.trim_matches('`')) else {
        let place =
            Locator::parse(line).filter(|_| follows_break && block.lead(Style::Code) == Some(line.trim()))?;
        return Some((Some(place.path), place.lines?));
    };
    let title_at = block.text.len() - block.text.trim_start().len() + line.len() - rest.trim_start().len();
    let is_titled =
        [Style::Bold, Style::Italic].iter().any(|style| block.run_end(*style, title_at).is_some());
    let is_marked = range.starts_with('`') || block.styled(Style::Code).next() == Some(range);
    // A linter's `21-21: message` has no backticks, and its fold has no count.
    let in_file = block.fold.is_some_and(|fold| counted(&document.blocks[fold].text).is_some());
    (is_marked && (follows_break || is_titled) || in_file && follows_break).then_some((None, lines))
}
