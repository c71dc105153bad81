//! The title, severity and category that open a finding.

use super::document::{Block, Blocks, Document, Kind, Style};
use super::locator::{self, Locator};
use super::terminal::to_terminal;
use super::vocabulary::{self, Words, is_letter};
use super::{concern, emoji, sentences};
use crate::model::Severity;

const TITLE_CHARS: usize = 120;
/// A header is at the top, so a long body costs no more than a short one.
const LINES_READ: usize = 12;

#[derive(Default)]
pub struct Header {
    pub title: Option<String>,
    pub severity: Option<Severity>,
    pub category: Option<String>,
    /// A line of labels was seen, after which the title is in bold.
    has_labels: bool,
    lines_after_title: usize,
    /// A greeting or a generic heading was passed over.
    has_skipped: bool,
}

impl Header {
    pub fn read(document: &Document, blocks: Blocks) -> Self {
        let mut header = Self::default();
        let top = document.blocks.get(blocks.start);
        let summary = top.filter(|block| block.kind == Kind::Fold && block.end == blocks.end);
        let inside = blocks.start + usize::from(summary.is_some())..blocks.end;
        // What a comment quotes is someone else's point.
        let quotes = top.filter(|_| blocks != document.all()).map_or(0, |top| top.quotes);
        let own = |block: &&Block| block.quotes <= quotes;
        let lines = summary.into_iter().chain(document.unfolded(inside.clone()).filter(own));
        for (block, at, line) in lines.flat_map(lines_of).take(LINES_READ) {
            header.line(block, at, line);
        }
        if header.title.is_none() {
            let anywhere = || document.slice(inside.clone()).iter();
            let bold = anywhere().find(|block| header.has_labels && block.is_prose() && is_bold_title(block));
            let any = || anywhere().filter(|block| block.is_prose() || block.kind == Kind::Fold);
            let lines = bold.into_iter().chain(any().filter(|_| !header.has_labels)).flat_map(lines_of);
            let titles = lines.filter_map(|(block, at, line)| {
                let is_label = header.has_skipped && matches!(block.kind, Kind::Fold | Kind::Cell);
                let title = one_line(first_sentence(block, at, line))?;
                Some((is_label || block.is_all(Style::Small) || sentences::is_generic(&title), title))
            });
            let best = titles.take(LINES_READ).min_by_key(|(says_little, _)| *says_little);
            header.title = best.map(|(_, title)| title);
        } else if header.has_skipped && header.title.as_deref().is_some_and(sentences::only_approves) {
            header.title = concern::find(document, std::slice::from_ref(&inside)).or(header.title);
        }
        let badges =
            document.slice(blocks.clone()).iter().take(4).flat_map(|block| block.badges.iter().take(4));
        let hidden = document.hidden(blocks).take(4).filter(|text| text.len() < 40);
        let mut labels = badges.map(String::as_str).chain(hidden);
        header.severity =
            header.severity.or_else(|| labels.find_map(|label| vocabulary::severity(&Words::opening(label))));
        header.severity = header.severity.or_else(|| severity_in(header.title.as_ref()?));
        let is_refactor =
            header.category.as_ref().is_some_and(|category| Words::of(category).starts(&["refactor"]));
        header.severity = header.severity.or(is_refactor.then_some(Severity::Minor));
        header
    }

    /// `at` is where `line` starts in the block's text.
    fn line<'a>(&mut self, block: &Block, at: usize, line: &'a str) {
        let mut rest = without_number(without_locator(line.trim_start()));
        self.lines_after_title += usize::from(self.title.is_some());
        // Further down, a lone "Important" introduces a paragraph, and a table's "High" is about its row.
        let is_named = || Words::opening(rest).starts(&["severity", "priority", "category"]);
        let can_label = block.kind != Kind::Cell && (self.lines_after_title <= 1 || is_named());
        if can_label && self.labels(rest) || self.title.is_some() {
            return;
        }
        while let Some(after) = self.prefix(rest) {
            rest = after;
        }
        let bold_of = |rest: &'a str| {
            let start = at + line.len() - rest.len();
            let end = block.run_end(Style::Bold, start + rest.find(is_letter)?)?;
            Some(rest.split_at_checked(end - start).unwrap_or((rest, "")))
        };
        if let Some((bold, after)) = bold_of(rest)
            && let Some(severity) = vocabulary::severity(&Words::opening(bold))
        {
            self.severity = self.severity.or(Some(severity));
            rest = after.trim_start();
        }
        if block.is_heading() && names_review(rest) {
            rest = "";
            self.has_skipped = true;
        }
        while let Some(generic) = sentences::of(rest).next().filter(|first| sentences::is_generic(first)) {
            rest = rest[generic.len()..].trim_start();
            self.has_skipped = true;
        }
        if self.has_skipped && (block.kind == Kind::Cell || block.is_all(Style::Small)) {
            return;
        }
        let is_mention = rest.starts_with('@') && !rest.trim().contains(' ');
        if !rest.contains(is_letter) || is_mention || is_place(block, rest) {
            return;
        }
        let start = at + line.len() - rest.len();
        let title = match (bold_of(rest), &block.kind) {
            (_, Kind::Heading(_) | Kind::Fold) => self.without_tags(block, start, rest),
            (Some((bold, after)), _)
                if bold.split_whitespace().nth(2).is_some() || !after.contains(is_letter) =>
            {
                bold
            }
            _ => first_sentence(block, start, self.without_tags(block, start, rest)),
        };
        self.title = one_line(self.without_severity(title));
    }

    /// Takes a line that is only labels, such as `Potential issue | Major` or `Severity: High`.
    fn labels(&mut self, line: &str) -> bool {
        if line.len() > 160 {
            return false;
        }
        if let Some((_, value)) = line.split_once(':').filter(|(name, _)| Words::of(name).is(&["category"])) {
            self.category = self.category.take().or_else(|| one_line(value));
            return true;
        }
        let fields = line.split(['|', '·', '•']).map(|field| without_icon(field).trim());
        let fields: Vec<(&str, Words)> = fields.map(|field| (field, Words::of(field))).collect();
        let is_known = |words| vocabulary::severity(words).is_some() || vocabulary::is_category(words);
        let is_effort = |words| fields.len() > 1 && vocabulary::is_effort(words);
        let is_short = |(field, words): &(&str, Words)| words.count() <= 5 && !field.ends_with('.');
        if !fields.iter().all(is_short)
            || !fields.iter().any(|(_, words)| is_known(words) || is_effort(words))
        {
            return false;
        }
        // Of `Nitpick | Minor`, the later field is the severity and the earlier one the type.
        self.severity =
            self.severity.or(fields.iter().rev().find_map(|(_, words)| vocabulary::severity(words)));
        let category = fields
            .iter()
            .find(|(_, words)| vocabulary::severity(words).is_none() && !vocabulary::is_effort(words));
        if self.title.is_none() {
            self.category = self.category.take().or_else(|| one_line(category?.0));
            self.has_labels = true;
        }
        true
    }

    /// Takes one label from the start of a line: `nit:`, `[P1]`, `Minor - ` or `issue (typo):`.
    fn prefix<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let line = without_icon(line);
        let opening = &line[..line.floor_char_boundary(48)];
        let end = match line.as_bytes().first()? {
            b'[' => opening.find(']').map(|at| (at, 1)),
            b'(' => opening.find(')').map(|at| (at, 1)),
            _ => [":", " - ", " — ", " – "]
                .iter()
                .filter_map(|mark| Some((opening.find(mark)?, mark.len())))
                .min(),
        };
        let (end, length) = end?;
        let label = line[..end].trim_start_matches(['[', '(']);
        let (name, detail) = label.split_once('(').unwrap_or((label, ""));
        let (name_words, detail) = (Words::of(name), detail.trim_end_matches([')', ' ']));
        let (severity, is_category) =
            (vocabulary::severity(&name_words), vocabulary::is_category(&name_words));
        let rest = &line[end + length..];
        if severity.is_none() && !is_category || rest.starts_with(':') {
            return None;
        }
        let detail_severity = vocabulary::severity(&Words::of(detail));
        self.severity = self.severity.or(severity).or(detail_severity);
        let is_topic = !detail.is_empty() && detail_severity.is_none() && !detail.contains("blocking");
        let category = is_topic.then_some(detail).or(is_category.then_some(name));
        self.category = self.category.take().or_else(|| one_line(category?));
        Some(rest.trim_start())
    }

    /// Takes the tags that can end a title: code spans that open with an icon. The last is the category.
    fn without_tags<'a>(&mut self, block: &Block, start: usize, title: &'a str) -> &'a str {
        let mut title = title.trim_end();
        for (_, range) in block.styles.iter().rev().filter(|(style, _)| *style == Style::Code) {
            let tag = block.text.get(range.clone()).unwrap_or_default().trim();
            let has_icon = tag.starts_with(|c: char| !c.is_ascii() && !is_letter(c));
            let Some(before) = title.strip_suffix(tag).filter(|_| has_icon && range.start > start) else {
                break;
            };
            self.category = self.category.take().or_else(|| one_line(without_icon(tag)));
            title = before.trim_end();
        }
        title
    }

    fn without_severity<'a>(&mut self, title: &'a str) -> &'a str {
        let stated =
            title.trim_end().strip_suffix([')', ']']).and_then(|title| title.rsplit_once(['(', '[']));
        let Some((before, label)) = stated else { return title };
        let Some(severity) = vocabulary::severity(&Words::opening(label)) else { return title };
        self.severity = self.severity.or(Some(severity));
        before
    }
}

/// A title can state it too, as in `CRITICAL race` or `High severity leak`.
fn severity_in(title: &str) -> Option<Severity> {
    let words = || title.split([' ', '-', '[', ']', ':']).filter(|word| !word.is_empty()).take(4);
    let labels = words()
        .zip(words().skip(1))
        .filter(|&(word, next)| word == "CRITICAL" || next.eq_ignore_ascii_case("severity"));
    labels.filter_map(|(word, _)| vocabulary::severity(&Words::of(word))).min()
}

/// A heading such as `Acme Security Review`.
fn names_review(heading: &str) -> bool {
    let words = Words::opening(heading);
    words.count() <= 3 && words.iter().last() == Some("review") && !words.has(&["needs", "missing", "no"])
}

/// Whether a line only says where the finding is.
fn is_place(block: &Block, line: &str) -> bool {
    let place = Locator::parse(without_icon(line)).or_else(|| Locator::of_link(line.trim()));
    place.is_some_and(|place| place.lines.is_some() || block.lead(Style::Code) == Some(&place.path))
}

fn is_bold_title(block: &Block) -> bool {
    block.is_all(Style::Bold) && vocabulary::severity(&block.words()).is_none()
}

fn lines_of(block: &Block) -> impl Iterator<Item = (&Block, usize, &str)> {
    let lines = block.text.split_inclusive('\n').scan(0, move |at, line| {
        *at += line.len();
        Some((block, *at - line.len(), &line[..line.floor_char_boundary(600)]))
    });
    lines.filter(|(_, _, line)| !line.trim().is_empty())
}

/// Drops `36-41:` from the start of a line.
fn without_locator(line: &str) -> &str {
    let line = line.strip_prefix("Line range hint ").unwrap_or(line);
    line.split_once(':')
        .filter(|(range, _)| locator::lines(range).is_some())
        .map_or(line, |(_, rest)| rest.trim_start())
}

/// Drops `1.`, `L2:`, `#3` or `Finding 4:` from the start of a title.
fn without_number(title: &str) -> &str {
    numbered(title).unwrap_or(title)
}

/// What follows the number, if a title starts with one.
pub fn numbered(title: &str) -> Option<&str> {
    let text = without_icon(title);
    let (name, rest) = text.split_at(text.bytes().take(12).position(|byte| byte.is_ascii_digit())?);
    let word = name.trim_matches(['[', '#', '-', ' ']);
    let is_noun =
        Words::of(word).is(&["finding", "issue", "bug", "problem", "comment", "suggestion", "concern"]);
    // `P1` is a severity.
    let is_code = word.len() <= 3
        && word != "P"
        && !name.ends_with(' ')
        && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let marked = after
        .trim_start()
        .strip_prefix(['.', ':', ')', ']', '—', '–', '-'])
        .filter(|rest| rest.starts_with(' '));
    let title = marked.or(Some(after).filter(|after| name.ends_with('#') && after.starts_with(' ')))?;
    ((word.is_empty() || is_noun || is_code) && rest.len() - after.len() <= 3).then(|| title.trim_start())
}

/// Drops leading emoji, also where they are written as `:warning:`.
fn without_icon(text: &str) -> &str {
    let text = text.trim_start_matches(|c: char| {
        c.is_whitespace() || !c.is_ascii() && !is_letter(c) && !"“‘「«¿¡".contains(c)
    });
    let shortcode = text.strip_prefix(':').and_then(|rest| rest.split_once(':'));
    shortcode.filter(|(name, _)| emoji::is_name(name)).map_or(text, |(_, rest)| rest.trim_start())
}

/// `at` is where `line` starts in the block's text.
fn first_sentence<'a>(block: &Block, at: usize, line: &'a str) -> &'a str {
    let mut ends = line.match_indices(['.', '?', '!', '。']).map(|(at, mark)| (at + mark.len(), mark));
    let end = ends.find(|&(end, mark)| {
        let is_short_form =
            ["e.g.", "i.e.", "etc.", "vs.", ".."].iter().any(|form| line[..end].ends_with(form));
        end > 16
            && block.run_end(Style::Code, at + end - mark.len()).is_none()
            && (mark == "。" || line[end..].starts_with(' ') && !is_short_form)
    });
    end.map_or(line, |(end, _)| &line[..end])
}

/// One printable line of a title's length, unless nothing is left.
pub fn one_line(text: &str) -> Option<String> {
    let text = text.trim_start();
    let words: Vec<&str> = text[..text.floor_char_boundary(8 * TITLE_CHARS)].split_whitespace().collect();
    let line = to_terminal(&words.join(" "));
    let mut line = line.trim();
    while let Some(shorter) = line.strip_suffix(':').filter(|_| !emoji::ends_with_shortcode(line)) {
        line = shorter.trim_end();
    }
    match line.char_indices().nth(TITLE_CHARS) {
        None => Some(line.to_owned()).filter(|line| !line.is_empty()),
        Some((end, _)) => {
            let word_end = line[..end].rfind(' ').filter(|&space| space > end / 2).unwrap_or(end);
            Some(format!("{}…", &line[..word_end]))
        }
    }
}
