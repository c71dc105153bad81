//! What `git-review feedback --json` prints: the notes of each review of a stack, or of files.

use super::fields::{self, Fields};
use super::{Contents, FindingsFormat, Found, Reason, tuicr, within_limit};
use crate::model::{CommitId, count};

pub fn read(file: &Fields) -> Result<Contents, Reason> {
    if file.word(&["status"]).as_deref() == Some("error") {
        let error = file.text(&["error"]).unwrap_or_else(|| "no reason given".to_owned());
        return Err(format!(
            "it holds an error of git-review ({})",
            &error[..error.floor_char_boundary(300)]
        ));
    }
    let view = file.object(&["view"])?;
    let branch = view.as_ref().and_then(|view| view.text(&["branch"]));
    let mut contents = Contents { branch, ..Contents::of(FindingsFormat::GitReview, Vec::new()) };
    let mut historical = 0;
    for (record, number) in file.list(&["feedback"])?.iter().zip(1..) {
        let record = Fields::of(record, format!("feedback record {number}"))?;
        match record.word(&["historical"]).as_deref() {
            Some("false") => contents.findings.extend(of_attempt(&record, view.as_ref())?),
            Some("true") => historical += 1,
            _ => return Err(format!("{} does not say whether it is `historical`", record.name)),
        }
        within_limit(contents.findings.len())?;
    }
    for (record, number) in file.list(&["filefeedback"])?.iter().zip(1..) {
        let record = Fields::of(record, format!("file feedback record {number}"))?;
        let found = match (record.object(&["review"])?, record.object(&["session"])?) {
            (Some(review), _) => notes(&review, None)?,
            (None, Some(session)) => tuicr::read_session(&session)?.findings,
            (None, None) => Vec::new(),
        };
        contents.findings.extend(found.into_iter().map(|found| Found { is_ordinary: true, ..found }));
        within_limit(contents.findings.len())?;
    }
    if historical > 0 {
        contents.notes.push(format!("Left out {}.", count(historical, "historical review")));
    }
    Ok(contents)
}

fn of_attempt(record: &Fields, view: Option<&Fields>) -> Result<Vec<Found>, Reason> {
    let attempt = record.object(&["attempt"])?.ok_or_else(|| format!("{} has no `attempt`", record.name))?;
    let Some(review) = attempt.object(&["review"])? else { return Ok(Vec::new()) };
    let Some(stack) = attempt.object(&["stack"])? else { return notes(&review, None) };
    let mut found = notes(&review, stack.commit(&["tip"]).as_ref())?;

    // A stack that was rebased since its review has other commits, and the same patch hash.
    let hash = stack.text(&["patchhash"]);
    let stacks = view.map(|view| view.list(&["stacks"])).transpose()?.unwrap_or_default();
    let mut stacks = stacks.iter().filter_map(|stack| Fields::of(stack, "a stack").ok());
    let current = stacks.find(|current| hash.is_some() && current.text(&["patchhash"]) == hash);
    let original = current.as_ref().unwrap_or(&stack).list(&["commits"])?.first().and_then(fields::commit);
    for found in &mut found {
        if let (None, None, Some(subject)) = (&found.path, &found.target, stack.text(&["subject"])) {
            found.body.push_str(&format!("\n\nOn the whole of “{subject}”."));
        }
        found.target = original.clone().map(|commit| commit.0).or(found.target.take());
    }
    Ok(found)
}

fn notes(review: &Fields, tip: Option<&CommitId>) -> Result<Vec<Found>, Reason> {
    let mut found: Vec<Found> =
        review.text(&["sessionnotes"]).iter().map(|it| Found::of_session(it, tip)).collect();
    for (comment, number) in review.list(&["comments"])?.iter().zip(1..) {
        within_limit(number)?;
        let comment = Fields::of(comment, format!("comment {number} in {}", review.name))?;
        let (path, line) = (comment.text(&["path"]), comment.lines(&["storedline"])?);
        found.extend(tuicr::comment(&comment, path.as_deref(), line, tip)?);
    }
    found.sort_by(|a, b| (&a.path, a.lines).cmp(&(&b.path, b.lines)));
    Ok(found)
}
