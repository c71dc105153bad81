//! An analysis file's body, as sections that keep their bytes until they are replaced.

use super::markdown;
use crate::store::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Title,
    Comment,
    Analysis,
    Action,
    Reply,
    Change,
    /// Another tool's section, or text before the first heading.
    Other,
}

#[derive(Clone)]
pub struct Section {
    pub part: Part,
    /// The heading's line with its ending, or nothing before the first heading.
    pub heading: String,
    content: String,
}

impl Section {
    /// The content with LF endings, and no blank lines around it.
    pub fn text(&self) -> String {
        markdown::trim(&text::with_lf(&self.content)).to_owned()
    }

    pub fn name(&self) -> &str {
        self.heading.trim_start_matches('#').trim()
    }
}

#[derive(Clone)]
pub struct Body {
    pub sections: Vec<Section>,
}

impl Body {
    pub fn split(source: &str) -> Self {
        let lines: Vec<&str> = text::lines(source).collect();
        let is_code = markdown::fenced_lines(&lines);
        let levels: Vec<_> =
            lines.iter().zip(is_code).map(|(line, is_code)| level(line).filter(|_| !is_code)).collect();
        // Some models write every section one level deeper.
        let deepest = if levels.contains(&Some(2)) { 2 } else { 3 };
        let mut body = Self { sections: Vec::new() };
        let mut section = Section { part: Part::Other, heading: String::new(), content: String::new() };
        let mut seen = Vec::new();
        for (line, level) in lines.into_iter().zip(levels) {
            let Some(level) = level.filter(|level| *level <= deepest) else {
                section.content.push_str(line);
                continue;
            };
            let part = if level == 1 && seen.is_empty() { Part::Title } else { part_named(line) };
            let part = if seen.contains(&part) { Part::Other } else { part };
            if part != Part::Other {
                seen.push(part);
            }
            let next = Section { part, heading: line.to_owned(), content: String::new() };
            body.sections.push(std::mem::replace(&mut section, next));
        }
        body.sections.push(section);
        body
    }

    pub fn join(&self) -> String {
        self.sections.iter().flat_map(|section| [section.heading.as_str(), &section.content]).collect()
    }

    pub fn get(&self, part: Part) -> Option<&Section> {
        self.sections.iter().find(|section| section.part == part)
    }

    pub fn text(&self, part: Part) -> String {
        self.get(part).map(Section::text).unwrap_or_default()
    }

    /// Replaces a section in its place, or adds it after those that go before it. `content` has LF endings.
    pub fn set(&mut self, part: Part, heading: &str, content: &str, ending: &str) {
        let at = self.sections.iter().position(|section| section.part == part).unwrap_or_else(|| {
            let earlier = self.sections.iter().rposition(|section| (section.part as u8) < part as u8);
            earlier.map_or(1, |at| at + 1)
        });
        self.remove(part);
        if let Some(before) = self.sections.get_mut(at.saturating_sub(1)) {
            if before.content.is_empty() {
                text::end_line(&mut before.heading, ending);
            }
            text::end_line(&mut before.content, ending);
            if !text::lines(&before.content).last().is_some_and(|line| line.trim().is_empty()) {
                before.content.push_str(ending);
            }
        }
        let gap = if at < self.sections.len() { "\n" } else { "" };
        let content = if content.is_empty() { gap.to_owned() } else { format!("\n{content}\n{gap}") };
        let section =
            Section { part, heading: format!("{heading}{ending}"), content: content.replace('\n', ending) };
        self.sections.insert(at.min(self.sections.len()), section);
    }

    pub fn remove(&mut self, part: Part) {
        self.sections.retain(|section| section.part != part);
    }
}

fn level(line: &str) -> Option<usize> {
    let name = line.trim_start_matches('#');
    Some(line.len() - name.len()).filter(|level| *level > 0 && name.starts_with([' ', '\t', '\u{a0}']))
}

fn part_named(heading: &str) -> Part {
    match text::word(heading)
        .trim_start_matches(|first: char| first.is_ascii_digit())
        .trim_end_matches("optional")
    {
        "comment" | "reviewercomment" | "originalcomment" | "commentverbatim" => Part::Comment,
        "analysis" => Part::Analysis,
        "recommendedaction" | "recommendation" => Part::Action,
        "suggestedreply" | "draftreply" | "proposedreply" | "suggestedresponse" | "reply" => Part::Reply,
        "suggestedchange" | "suggestedchanges" | "proposedchange" | "suggestedfix" => Part::Change,
        _ => Part::Other,
    }
}
