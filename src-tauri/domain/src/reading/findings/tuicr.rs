//! tuicr's saved reviews: a session's file, and the index that says which session is about what.

use super::fields::{self, Fields};
use super::{Contents, FindingsFormat, Found, Reason, within_limit};
use crate::model::{CommitId, LineRange, is_hex};
use crate::reading::locator;
use crate::reading::vocabulary::{self, Words};

/// An entry of the index.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedSession {
    /// `gh:acme/shop/pr/7` for a pull request.
    pub slug: String,
    /// Inside the index's folder.
    pub path: String,
    /// The checkout and the branch of a local review.
    pub checkout: Option<String>,
    pub branch: Option<String>,
}

pub fn read_index(file: &Fields) -> Result<Contents, Reason> {
    let mut sessions = Vec::new();
    for (slug, entries) in file.object(&["entries"])?.iter().flat_map(Fields::entries) {
        for entry in entries.as_array().ok_or_else(|| format!("the entry {slug:?} is not a list"))? {
            let entry = Fields::of(entry, format!("the entry {slug:?}"))?;
            let Some(path) =
                entry.text(&["path"]).filter(|it| locator::stays_inside(it) && !it.contains(':'))
            else {
                return Err(format!("{} names no file inside the index's folder", entry.name));
            };
            sessions.push(SavedSession {
                slug: slug.clone(),
                path,
                checkout: entry.text(&["canonicalrepopath"]),
                branch: entry.object(&["display"])?.and_then(|display| display.text(&["anchor"])),
            });
        }
    }
    Ok(Contents { sessions: Some(sessions), ..Contents::of(FindingsFormat::Tuicr, Vec::new()) })
}

pub fn read_session(session: &Fields) -> Result<Contents, Reason> {
    let commit = reviewed_commit(session)?;
    let mut found: Vec<Found> =
        session.text(&["sessionnotes"]).iter().map(|it| Found::of_session(it, commit.as_ref())).collect();
    let mut add = |value: &serde_json::Value, path: Option<&str>, line: Option<LineRange>| {
        let fields = Fields::of(value, format!("a comment on {}", path.unwrap_or("the review")))?;
        found.extend(comment(&fields, path, line, commit.as_ref())?);
        within_limit(found.len())
    };
    for value in session.list(&["reviewcomments"])? {
        add(value, None, None)?;
    }
    for (key, file) in session.object(&["files"])?.iter().flat_map(Fields::entries) {
        let file = Fields::of(file, format!("the file {key:?}"))?;
        let path = file.text(&["path"]).unwrap_or_else(|| key.trim().to_owned());
        for value in file.list(&["filecomments"])? {
            add(value, Some(&path), None)?;
        }
        for (number, values) in file.object(&["linecomments"])?.iter().flat_map(Fields::entries) {
            let (Some(line), Some(values)) = (locator::lines(number), values.as_array()) else {
                return Err(format!("{} has no list of comments for a line under {number:?}", file.name));
            };
            for value in values {
                add(value, Some(&path), Some(line))?;
            }
        }
    }
    // tuicr writes its maps in any order.
    found.sort_by(|a, b| (&a.path, a.lines).cmp(&(&b.path, b.lines)));
    Ok(Contents { branch: session.text(&["branchname"]), ..Contents::of(FindingsFormat::Tuicr, found) })
}

/// Absent where the review took in uncommitted work. `base_commit` says nothing about the lines.
fn reviewed_commit(session: &Fields) -> Result<Option<CommitId>, Reason> {
    let of_pull = session.object(&["prsessionkey"])?.and_then(|key| key.commit(&["headsha"]));
    let is_range =
        session.word(&["diffsource"]).is_some_and(|source| Words::of(&source).is(&["commit range"]));
    let tip = session.list(&["commitrange"])?.last().filter(|_| is_range).and_then(fields::commit);
    Ok(of_pull.or(tip))
}

/// Absent for a comment with no text.
pub fn comment(
    fields: &Fields,
    path: Option<&str>,
    line: Option<LineRange>,
    commit: Option<&CommitId>,
) -> Result<Option<Found>, Reason> {
    if !fields.has(&["content"]) {
        return Err(format!("{} has no `content`", fields.name));
    }
    let Some(text) = fields.text(&["content"]) else { return Ok(None) };
    let mut found = Found::of_text(&text);
    let on_old_side = fields.word(&["side"]).as_deref() == Some("old");
    let commit = fields.commit(&["commitid"]).or_else(|| commit.cloned());
    let side = if on_old_side { "old" } else { "new" };
    let reviewed = commit.as_ref().map_or("", CommitId::as_str);
    found.origin = Some(fields.text(&["id"]).unwrap_or_else(|| format!("{side}:{reviewed}")));
    found.category = fields.word(&["commenttype"]).filter(|kind| kind != "none");
    let by_type = found.category.as_ref().and_then(|kind| vocabulary::severity(&Words::opening(kind)));
    found.severity = by_type.or(found.severity);
    if let Some(hash) = path.and_then(commit_of_message) {
        found.body.push_str(&format!("\n\nOn the message of {hash}."));
        return Ok(Some(Found { target: Some(hash), change: None, ..found }));
    }
    let range = fields.object(&["linerange"])?.map(|range| range.range(&["start"], &["end"])).transpose()?;
    Ok(Some(Found {
        path: path.map(str::to_owned),
        lines: range.flatten().or(line),
        on_old_side,
        commit,
        ..found
    }))
}

/// Comments on a commit's message sit under the false path `Commit Message (abc1234)`.
fn commit_of_message(path: &str) -> Option<String> {
    let path = path.to_lowercase();
    let hash = path.strip_prefix("commit message (")?.strip_suffix(')')?;
    (hash.len() >= 4 && is_hex(hash)).then(|| hash.to_owned())
}
