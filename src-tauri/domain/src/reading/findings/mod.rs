//! Findings from files: other review tools' formats, and review text that is pasted.

mod fields;
mod git_review;
mod labelled;
mod lines;
mod listed;

mod plain;
mod replacement;
#[cfg(test)]
mod tests;
mod tuicr;

use std::borrow::Cow;

use regex::regex;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

pub use replacement::replacement;
pub use tuicr::SavedSession;

use super::limits::MAX_FINDINGS;
use super::{Posted, header};
use crate::model::{Author, CommitId, LineRange, ProposedChange, Severity};
use fields::Fields;

/// Completes "The file cannot be read: …".
type Reason = String;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FindingsFormat {
    /// Labelled lines under `## Findings`.
    Markdown,
    /// `findings.json`, an approved file or an approval loop's state.
    Json,
    GitReview,
    Tuicr,
    /// The output of a job or a build.
    Log,
    Text,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    pub format: FindingsFormat,
    pub findings: Vec<Found>,
    /// Sentences on what the file holds and was left out.
    pub notes: Vec<String>,
    /// The branch that the file says it is about.
    pub branch: Option<String>,
    /// Present for tuicr's index, which holds no findings itself.
    pub sessions: Option<Vec<SavedSession>>,
}

/// One finding as its file gives it. Nothing in it has been held against a repository.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    pub title: String,
    /// Markdown.
    pub body: String,
    /// What `body` was before a person edited it.
    pub original_body: Option<String>,
    /// Tells notes with the same words apart: the comment's own id, or else its side and what was reviewed.
    pub origin: Option<String>,
    pub path: Option<String>,
    pub lines: Option<LineRange>,
    pub on_old_side: bool,
    /// The commit that the lines count in.
    pub commit: Option<CommitId>,
    /// A full or short hash of the commit that the fix should join.
    pub target: Option<String>,
    pub is_ordinary: bool,
    pub severity: Option<Severity>,
    /// From 0 to 100.
    pub confidence: Option<u32>,
    pub category: Option<String>,
    /// A `suggestion` or `diff` block of the body.
    pub change: Option<ProposedChange>,
    /// Either code or advice. `replacement` tells which.
    pub suggestion: Option<String>,
}

impl Contents {
    pub(crate) fn of(format: FindingsFormat, findings: Vec<Found>) -> Self {
        Self { format, findings, notes: Vec::new(), branch: None, sessions: None }
    }
}

impl Found {
    /// A comment that has nothing but its text.
    fn of_text(text: &str) -> Self {
        let body = text.trim().to_owned();
        let read = super::read(&body, &Author::default(), Posted::Thread).whole;
        Self { title: read.title, severity: read.severity, change: read.change, body, ..Self::default() }
    }

    /// The notes on a whole review, which have no id.
    fn of_session(text: &str, reviewed: Option<&CommitId>) -> Self {
        Self { origin: reviewed.map(|commit| commit.0.clone()), ..Self::of_text(text) }
    }

    /// One line of plain text.
    pub fn short_title(&self) -> String {
        header::one_line(&self.title.replace('`', "").replace("**", ""))
            .unwrap_or_else(|| "Finding with no title".to_owned())
    }
}

/// Reads text with LF endings in whichever format it has.
pub fn read(text: &str) -> Result<Contents, Reason> {
    if text.trim().is_empty() {
        return Err("it is empty".to_owned());
    }
    if let Some(index) = text.lines().position(|line| line.contains('\0')) {
        return Err(format!("line {} holds a NUL byte, so it is not text", index + 1));
    }
    let text = &*without_colour(text);
    let json = lines::fenced(text).map_or(text, |(_, inside)| inside);
    let contents = match is_json(json) {
        true => read_json(json)?,
        false => match labelled::read(text)? {
            Some(contents) => contents,
            None => plain::read(text)?,
        },
    };
    within_limit(contents.findings.len())?;
    Ok(contents)
}

/// A review that was saved from a terminal keeps the codes that coloured it.
fn without_colour(text: &str) -> Cow<'_, str> {
    regex!(r"\x1b\[[0-9;:]*[mK]").replace_all(text, "")
}

fn within_limit(findings: usize) -> Result<(), Reason> {
    match findings > MAX_FINDINGS {
        true => Err(format!("it holds more than {MAX_FINDINGS} findings")),
        false => Ok(()),
    }
}

/// Review text can open with a bracket too, as `[nit]` does. Damaged JSON must not pass for such text.
fn is_json(text: &str) -> bool {
    let is_comment = |line: &&str| line.trim_start().starts_with("//");
    let letters = text.lines().filter(|line| !is_comment(line)).flat_map(str::chars);
    let mut letters = letters.filter(|letter| !letter.is_whitespace());
    match (letters.next(), letters.next()) {
        (Some('{'), _) | (Some('['), None | Some('{' | '[' | '"')) => true,
        (Some('['), Some(']')) => letters.next().is_none(),
        _ => false,
    }
}

fn read_json(text: &str) -> Result<Contents, Reason> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<Value>().collect::<Result<Vec<_>, _>>();
    let values = values.map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let hint = if line.contains('\u{a0}') { ", which holds a no-break space" } else { "" };
        format!("it is not valid JSON: {error}{hint}")
    })?;
    let file = match values.as_slice() {
        [Value::Array(entries)] => return listed::read(entries, None),
        [value] => Fields::of(value, "the file")?,
        // One finding a line.
        entries => return listed::read(entries, None),
    };
    // `redress stacks feedback` names itself in `subcommand`.
    let command = file.text(&["subcommand", "command"]);
    if file.has(&["feedback", "filefeedback"]) || command.as_deref() == Some("feedback") {
        git_review::read(&file)
    } else if file.has(&["findings"]) {
        listed::read(file.list(&["findings"])?, file.commit(&["headsha"]))
    } else if file.has(&["reviewcomments", "diffsource"]) || file.has(&["files"]) && file.has(&["repopath"]) {
        tuicr::read_session(&file)
    } else if file.get(&["entries"]).is_some_and(Value::is_object) {
        tuicr::read_index(&file)
    } else if file.has(listed::TITLE) || file.has(listed::BODY) {
        listed::read(&values, None)
    } else {
        Err("it is JSON, but no list of findings, git-review feedback or tuicr review".to_owned())
    }
}
