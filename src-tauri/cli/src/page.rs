//! Text for a person. Each line is made safe for a terminal as it is added, and gets its colour afterwards.

use clap::builder::styling::{AnsiColor, Style};
use redress_core::app::may_hold_secrets;
use redress_core::model::FileDiff;
use redress_core::reading::to_terminal;
use serde::Serialize;
use serde_json::Value;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

#[derive(Default)]
pub struct Page {
    lines: Vec<(Style, String)>,
    is_for_agent: bool,
}

impl Page {
    pub fn of(text: impl AsRef<str>) -> Self {
        Self::styled(PLAIN, "", text)
    }

    /// A page that only names the files which may hold secrets.
    pub fn for_agent() -> Self {
        Self { is_for_agent: true, ..Self::default() }
    }

    /// Whether the file's text has to stay off this page, which then says so.
    pub fn withholds(&mut self, path: &str) -> bool {
        let withholds = self.is_for_agent && may_hold_secrets(path);
        if withholds {
            self.detail("It may hold secrets, so its text is left out.");
        }
        withholds
    }

    pub fn styled(style: Style, margin: &str, text: impl AsRef<str>) -> Self {
        let mut page = Self::default();
        page.add(style, margin, text);
        page
    }

    pub fn line(&mut self, text: impl AsRef<str>) {
        self.add(PLAIN, "", text);
    }

    /// Every line of `text` gets the margin, so a reviewer's line cannot pass for one of ours.
    pub fn add(&mut self, style: Style, margin: &str, text: impl AsRef<str>) {
        let text = to_terminal(text.as_ref());
        let lines = text.strip_suffix('\n').unwrap_or(&text).split('\n');
        self.lines.extend(lines.map(|line| (style, format!("{margin}{line}"))));
    }

    /// A dimmed line under an entry.
    pub fn detail(&mut self, text: impl AsRef<str>) {
        self.add(DIM, "    ", text);
    }

    pub fn heading(&mut self, text: impl AsRef<str>) {
        self.gap();
        self.add(BOLD, "", text);
    }

    pub fn append(&mut self, other: Self) {
        if other.lines.len() > 1 {
            self.gap();
        }
        self.lines.extend(other.lines);
    }

    pub fn append_indented(&mut self, other: Self) {
        let indented = |line: String| if line.is_empty() { line } else { format!("    {line}") };
        self.lines.extend(other.lines.into_iter().map(|(style, line)| (style, indented(line))));
    }

    pub fn gap(&mut self) {
        if !self.lines.is_empty() {
            self.line("");
        }
    }

    pub fn quote(&mut self, text: impl AsRef<str>) {
        self.add(PLAIN, "    │ ", text);
    }

    pub fn diff(&mut self, files: &[FileDiff]) {
        for file in files {
            let note = file.note.as_ref().map(|note| format!("  {note}")).unwrap_or_default();
            self.add(BOLD, "    ", format!("{}  +{} -{}{note}", file.path, file.added, file.removed));
            if self.withholds(&file.path) {
                continue;
            }
            for hunk in &file.hunks {
                let first = hunk.iter().find_map(|line| line.new.or(line.old)).unwrap_or(1);
                self.add(DIM, "    ", format!("@@ line {first} @@"));
                for line in hunk {
                    let (style, margin) = match (line.old, line.new) {
                        (None, _) => (GREEN, "    +"),
                        (_, None) => (RED, "    -"),
                        (Some(_), Some(_)) => (PLAIN, "     "),
                    };
                    self.add(style, margin, &line.text);
                }
            }
        }
    }

    pub fn render(&self, has_colour: bool) -> String {
        let render = |(style, line): &(Style, String)| match has_colour {
            true => format!("{style}{line}{style:#}\n"),
            false => format!("{line}\n"),
        };
        self.lines.iter().map(render).collect()
    }
}

/// A value as JSON spells it, without quotes. Null is empty.
pub fn word(value: impl Serialize) -> String {
    match serde_json::to_value(value).unwrap_or_default() {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// The parts that are not empty, on one line.
pub fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// `src/cart.ts:12`, or empty.
pub fn place(path: Option<&str>, line: Option<u32>) -> String {
    match (path, line) {
        (Some(path), Some(line)) => format!("{path}:{line}"),
        (path, _) => path.unwrap_or_default().to_owned(),
    }
}
