//! The `## Findings` format: `Severity:`, `File:`, `Issue:` and other labelled lines for each finding.
//!
//! A model writes it, so labels come padded, indented, in bold, in any order and with wrapped values.

use super::lines::{self, Line, Rejected};
use super::{Contents, FindingsFormat, Found, Reason, within_limit};
use crate::model::Severity;
use crate::reading::locator;
use crate::reading::vocabulary::{self, Words};

/// In the order in which they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Severity,
    Confidence,
    File,
    Lines,
    Category,
    Issue,
    /// Goes into the body under this name.
    Detail(&'static str),
}

/// This label's value is a block of YAML, whose keys are no labels.
const CLASS: Label = Label::Detail("Class completeness");

#[derive(Default)]
struct Entry {
    heading: Option<String>,
    /// The severity of the heading that the entry stands under.
    severity: Option<Severity>,
    /// Text before the first label.
    lead: String,
    values: Vec<(Label, String)>,
    /// How far the last label is indented.
    indent: usize,
}

/// Absent for text that is not in this format.
pub fn read(text: &str) -> Result<Option<Contents>, Reason> {
    let all = lines::split(text);
    let has_heading = all.iter().any(|line| findings_level(line).is_some());
    let mut level = (!has_heading).then_some(2);
    let (mut entries, mut left_out) = (vec![Entry::default()], Vec::new());
    let mut follows_blank = false;
    let mut rejected = Rejected::default();
    for line in &all {
        if rejected.covers(line) {
            if let Some((own, title)) = line.heading().filter(|_| line.opens_rejected()) {
                left_out.push(title);
                level = level.filter(|level| !has_heading || own > *level);
            }
        } else if let Some(own) = findings_level(line) {
            level = Some(own.max(2));
            entries.push(Entry::default());
        } else if let Some((own, title)) = line.heading()
            && has_heading
            && own <= level.unwrap_or(2)
            && (level.is_none() || heading_severity(title).is_none())
        {
            left_out.extend((own > 1 || level.is_some()).then_some(title));
            level = None;
        } else if level.is_some() {
            add(&mut entries, line, follows_blank);
            within_limit(entries.len() / 2)?;
        }
        follows_blank = line.text.trim().is_empty();
    }
    let is_labelled = entries.iter().any(Entry::is_finding);
    let findings: Vec<Found> = entries.iter().filter_map(Entry::found).collect();
    if !(is_labelled || has_heading && findings.is_empty()) {
        return Ok(None);
    }
    let mut contents = Contents::of(FindingsFormat::Markdown, findings);
    if !left_out.is_empty() {
        let titles = left_out.iter().take(8).map(|it| format!("“{}”", &it[..it.floor_char_boundary(60)]));
        contents.notes.push(format!("Left out what stands under {}.", titles.collect::<Vec<_>>().join(", ")));
    }
    Ok(Some(contents))
}

fn findings_level(line: &Line) -> Option<usize> {
    let (level, title) = line.heading()?;
    let words = Words::opening(title);
    let is_count = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    words.iter().filter(|word| !is_count(word)).eq(["findings"]).then_some(level)
}

fn heading_severity(title: &str) -> Option<Severity> {
    let words = Words::opening(title);
    vocabulary::section_severity(&words).filter(|_| words.count() <= 3)
}

fn add(entries: &mut Vec<Entry>, line: &Line, follows_blank: bool) {
    let Some(entry) = entries.last_mut() else { return };
    let (severity, indent) = (entry.severity, lines::indentation(line.text).chars().count());
    let is_nested = entry.values.last().is_some_and(|(label, _)| *label == CLASS) && indent > entry.indent;
    if let Some((_, title)) = line.heading() {
        entries.push(match heading_severity(title) {
            Some(severity) => Entry { severity: Some(severity), ..Entry::default() },
            None => Entry { heading: Some(title.to_owned()), severity, ..Entry::default() },
        });
    } else if let Some((label, value)) = labelled(line).filter(|_| !is_nested) {
        let values = vec![(label, value.to_owned())];
        if entry.ends_before(label, follows_blank) {
            entries.push(Entry { severity, values, indent, ..Entry::default() });
        } else if entry.value(label).is_some() {
            entry.continue_with(line);
        } else {
            entry.values.extend(values);
            entry.indent = indent;
        }
    } else if line.code.is_some() || !matches!(line.text.trim(), "---" | "***" | "___") {
        entry.continue_with(line);
    }
}

fn labelled<'a>(line: &Line<'a>) -> Option<(Label, &'a str)> {
    let (name, value) = line.content().split_once(':').filter(|(name, _)| name.len() < 40)?;
    let label = match Words::of(name).as_str() {
        _ if line.code.is_some() => return None,
        "severity" => Label::Severity,
        "confidence" => Label::Confidence,
        "file" | "location" => Label::File,
        "line" | "lines" => Label::Lines,
        "category" => Label::Category,
        "issue" => Label::Issue,
        "why it matters" => Label::Detail("Why it matters"),
        "suggested fix" | "fix" => Label::Detail("Suggested fix"),
        "rule class" => Label::Detail("Rule class"),
        "enclosing symbol" => Label::Detail("Enclosing symbol"),
        "inverse risk" => Label::Detail("Inverse risk"),
        "class sites" => Label::Detail("Class sites"),
        "class completeness" => CLASS,
        _ => return None,
    };
    // In `**Issue:**` the bold ends after the colon.
    let is_open = name.matches("**").count() == 1;
    Some((label, value.strip_prefix("**").filter(|_| is_open).unwrap_or(value).trim()))
}

impl Entry {
    fn value(&self, wanted: Label) -> Option<&str> {
        self.values.iter().find(|(label, _)| *label == wanted).map(|(_, value)| value.trim())
    }

    fn is_finding(&self) -> bool {
        let has = |label| self.value(label).is_some();
        has(Label::File) && has(Label::Severity) || has(Label::Issue) && self.values.len() > 1
    }

    fn ends_before(&self, label: Label, follows_blank: bool) -> bool {
        let Some((first, _)) = self.values.first() else {
            return self.heading.is_none() && !self.lead.trim().is_empty() && follows_blank;
        };
        let starts_over = self.value(label).is_some() || label < *first && self.value(Label::Issue).is_some();
        label <= Label::Issue && (label == *first || follows_blank && starts_over)
    }

    /// A wrapped line joins the one before it. Code, lists and paragraphs keep their lines.
    fn continue_with(&mut self, line: &Line) {
        let (label, value) = match self.values.last_mut() {
            Some((label, value)) => (Some(*label), value),
            None => (None, &mut self.lead),
        };
        let kept = line.code.or((label == Some(CLASS)).then_some(self.indent));
        let text = match kept {
            Some(indent) => {
                let margin = line.text.chars().take(indent).take_while(|letter| letter.is_whitespace());
                &line.text[margin.map(char::len_utf8).sum::<usize>()..]
            }
            None => line.text.trim(),
        };
        let is_wrapped = kept.is_none()
            && label >= Some(Label::Issue)
            && !text.is_empty()
            && line.content() == text
            && lines::opening_fence(text).is_none()
            && !value.ends_with(['\n', '~'])
            && !value.ends_with("```");
        value.extend([if is_wrapped { " " } else { "\n" }, text]);
    }

    fn found(&self) -> Option<Found> {
        let lead = self.lead.trim();
        let words = Words::opening(lead);
        let says_none = words.count() <= 6 && words.starts(&["none", "no", "n a", "nothing"]);
        if self.values.is_empty() && (lead.is_empty() || says_none) {
            return None;
        }
        // What follows the first line of a short value is prose, and belongs to the body.
        let short = |label| self.value(label).and_then(|value| value.lines().next()).map(str::trim);
        let severity =
            short(Label::Severity).and_then(|it| vocabulary::section_severity(&Words::opening(it)));
        let place = short(Label::File).and_then(lines::place);
        let range = place.as_ref().and_then(|it| it.lines).or_else(|| locator::lines(short(Label::Lines)?));

        let mut parts = vec![lead.to_owned()];
        let mut details = Vec::new();
        for (label, value) in &self.values {
            let (block, value) = (value.trim_matches('\n'), value.trim());
            let (first, more) = value.split_once('\n').unwrap_or((value, ""));
            let (name, is_read) = match *label {
                Label::Issue => {
                    parts.push(value.to_owned());
                    continue;
                }
                Label::Severity => ("Severity", severity.is_some()),
                Label::Confidence => ("Confidence", false),
                Label::File => ("File", !first.contains([',', ';'])),
                Label::Lines => ("Lines", range.is_some()),
                Label::Category => ("Category", true),
                Label::Detail(name) => (name, false),
            };
            match is_read || value.is_empty() {
                true => parts.push(more.trim().to_owned()),
                false if *label == CLASS => details.push(format!("**{name}:**\n\n````yaml\n{block}\n````")),
                false if lines::opening_fence(first).is_some() => {
                    details.push(format!("**{name}:**\n\n{value}"))
                }
                false => details.push(format!("**{name}:** {value}")),
            }
        }
        parts.extend(details);
        parts.retain(|part| !part.is_empty());

        let issue = self.value(Label::Issue).and_then(|issue| issue.lines().next());
        let read = Found::of_text(&parts.join("\n\n"));
        Some(Found {
            title: issue.or(self.heading.as_deref()).map_or_else(|| read.title.clone(), str::to_owned),
            path: place.map(|place| place.path),
            lines: range,
            severity: severity.or(self.severity),
            category: short(Label::Category).map(|it| it.trim_matches(['*', '`']).to_owned()),
            ..read
        })
    }
}
