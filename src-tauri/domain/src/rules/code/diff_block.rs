//! Reads a `diff` block as reviewers write it, with or without headers.

use regex::regex;

use super::hunk::starts;

const MAX_LINES: usize = 20_000;
const MAX_HUNKS: usize = 500;
const NOT_AN_EDIT: &str = "The diff creates or deletes a file, and only changes to a file are applied.";
const NOT_LINES: &str = "The diff renames a file or changes its mode, and only changes to lines are applied.";

/// Three dots, alone or opening a remark, with or without the marks of a comment around them.
fn is_elision(line: &str) -> bool {
    regex!(r"^\s*(//|#|--|;|\{?/\*|<!--)?\s*[(\[]?(\.\.\.|…)([\s)\]*].*)?$").is_match(line)
}

/// The hunks for one file.
#[derive(Debug, Default, PartialEq)]
pub struct FileHunks<'a> {
    /// As the header has it, `b/` included. With no header, it is the comment's file.
    pub path: Option<&'a str>,
    pub hunks: Vec<DiffHunk<'a>>,
}

#[derive(Debug, Default, PartialEq)]
pub struct DiffHunk<'a> {
    pub rows: Vec<Row<'a>>,
    /// The first old line that a header states, counted from 1.
    pub stated_line: Option<usize>,
    /// Set where the hunk adds or removes the file's final newline.
    pub final_newline: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Row<'a> {
    /// The whole row, since its first space may be the marker or indentation.
    Context(&'a str),
    Removed(&'a str),
    Added(&'a str),
}

impl Row<'_> {
    pub fn is_context(&self) -> bool {
        matches!(self, Self::Context(_))
    }

    pub fn is_blank_context(&self) -> bool {
        matches!(self, Self::Context(text) if text.trim_ascii().is_empty())
    }
}

pub fn parse(text: &str, with_elisions: bool) -> Result<Vec<FileHunks<'_>>, String> {
    if text.lines().count() > MAX_LINES {
        return Err(format!("The diff is longer than {MAX_LINES} lines."));
    }
    let mut parts = Vec::new();
    let (mut part, mut piece) = (FileHunks::default(), DiffHunk::default());
    let mut in_git_header = false;
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(old) = line.strip_prefix("--- ")
            && let Some(new) = lines.next_if(|next| next.starts_with("+++ ") && names_files(old, &next[4..]))
        {
            let new = header_path(&new[4..]);
            if [header_path(old), new].contains(&"/dev/null") {
                return Err(NOT_AN_EDIT.to_owned());
            }
            part.close(&mut piece);
            parts.push(std::mem::replace(&mut part, FileHunks { path: Some(new), hunks: Vec::new() }));
            in_git_header = false;
        } else if line.starts_with("@@") {
            part.close(&mut piece);
            piece.stated_line = starts(line).map(|(old, _)| old);
            in_git_header = false;
        } else if line.starts_with("diff --git ") || (in_git_header && line.starts_with("index ")) {
            in_git_header = true;
        } else if in_git_header && ["old mode", "rename ", "copy "].iter().any(|word| line.starts_with(word))
        {
            return Err(NOT_LINES.to_owned());
        } else if line.starts_with("\\ No newline") {
            piece.final_newline = match piece.rows.last() {
                Some(Row::Removed(_)) => Some(true),
                Some(Row::Added(_)) => Some(false),
                Some(Row::Context(_)) | None => None,
            };
        } else if let Some(added) = line.strip_prefix('+') {
            if is_elision(added)
                && regex!(r"(?i)\b(existing|rest of|unchanged|remaining|same as)\b").is_match(added)
            {
                return Err("The diff leaves out part of the new code.".to_owned());
            }
            piece.rows.push(Row::Added(added));
        } else if let Some(removed) = line.strip_prefix('-') {
            piece.rows.push(Row::Removed(removed));
        } else if with_elisions && is_elision(line) {
            part.close(&mut piece);
        } else {
            piece.rows.push(Row::Context(line));
        }
    }
    part.close(&mut piece);
    parts.push(part);
    parts.retain(|part| part.hunks.iter().any(|piece| !piece.rows.iter().all(Row::is_context)));
    match parts.iter().map(|part| part.hunks.len()).sum() {
        0 => Err("The diff adds and removes nothing.".to_owned()),
        1..=MAX_HUNKS => Ok(parts),
        _ => Err(format!("The diff has more than {MAX_HUNKS} hunks.")),
    }
}

impl<'a> FileHunks<'a> {
    /// Blank context at a hunk's edges is dropped, since it is as often spacing as code.
    fn close(&mut self, piece: &mut DiffHunk<'a>) {
        let mut piece = std::mem::take(piece);
        while piece.rows.pop_if(|row| row.is_blank_context()).is_some() {}
        let blank = piece.rows.iter().take_while(|row| row.is_blank_context()).count();
        piece.rows.drain(..blank);
        piece.stated_line = piece.stated_line.map(|line| line + blank);
        if !piece.rows.is_empty() {
            self.hunks.push(piece);
        }
    }
}

/// A removed SQL comment also starts with `--- `, so a header has to look like one.
fn names_files(old: &str, new: &str) -> bool {
    [old, new].iter().all(|side| header_path(side).contains(['/', '.']) || !header_path(side).contains(' '))
}

fn header_path(field: &str) -> &str {
    field.split('\t').next().unwrap_or(field).trim().trim_matches('"')
}
