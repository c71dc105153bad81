//! A JSON list of findings: `findings.json`, an approved file, or the findings of an approval loop's state.

use serde_json::Value;

use super::fields::Fields;
use super::{Contents, FindingsFormat, Found, Reason, lines, within_limit};
use crate::model::{CommitId, Severity, count};
use crate::reading::vocabulary::{self, Words};

pub const TITLE: &[&str] = &["title", "issue", "summary"];
pub const BODY: &[&str] = &["body", "description", "message", "content", "comment"];

pub fn read(entries: &[Value], commit: Option<CommitId>) -> Result<Contents, Reason> {
    within_limit(entries.len())?;
    let mut contents = Contents::of(FindingsFormat::Json, Vec::new());
    for (entry, number) in entries.iter().zip(1..) {
        let fields = Fields::of(entry, format!("finding {number}"))?;
        if fields.word(&["decision"]).as_deref() != Some("skip") {
            contents.findings.push(Found { commit: commit.clone(), ..finding(&fields)? });
        }
    }
    let skipped = entries.len() - contents.findings.len();
    if skipped > 0 {
        contents
            .notes
            .push(format!("Left out {} that the file marks as skipped.", count(skipped, "finding")));
    }
    Ok(contents)
}

fn finding(fields: &Fields) -> Result<Found, Reason> {
    let (body, edited) = (fields.text(BODY), fields.text(&["editedbody"]));
    let title = fields.text(TITLE);
    let Some(text) = body.as_ref().or(title.as_ref()).or(edited.as_ref()) else {
        return Err(format!("{} has neither a title nor a body", fields.name));
    };
    let mut read = Found::of_text(text);
    if let Some(Found { body, change, .. }) = edited.as_deref().map(Found::of_text) {
        read.original_body = Some(std::mem::replace(&mut read.body, body));
        read.change = change;
    }
    let (path, named) = match (fields.text(&["filepath"]), fields.text(&["path", "file"])) {
        (None, Some(place)) => lines::place(&place).map_or((None, None), |it| (Some(it.path), it.lines)),
        (path, _) => (path, None),
    };
    let confidence = fields.text(&["confidence"]).and_then(|text| percent(&text));
    let stated = fields.text(&["severity"]).and_then(|text| vocabulary::severity(&Words::opening(&text)));
    Ok(Found {
        title: title.unwrap_or_else(|| read.title.clone()),
        path,
        lines: fields.range(&["startline", "line"], &["endline"])?.or(named),
        severity: stated.or(confidence.map(by_confidence)).or(read.severity),
        confidence,
        origin: fields.text(&["origin"]),
        category: fields.text(&["category"]),
        suggestion: fields.verbatim(&["suggestion", "suggestedfix"]),
        ..read
    })
}

/// Reads `85`, `85%` and `0.85`.
fn percent(text: &str) -> Option<u32> {
    let number: f64 = text.trim_end_matches(['%', ' ']).parse().ok()?;
    let number = if number <= 1.0 && text.contains('.') { number * 100.0 } else { number };
    (0.0..=100.0).contains(&number).then_some(number.round() as u32)
}

fn by_confidence(confidence: u32) -> Severity {
    match confidence {
        90.. => Severity::Critical,
        80.. => Severity::Major,
        _ => Severity::Minor,
    }
}
