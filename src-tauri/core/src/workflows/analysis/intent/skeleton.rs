//! Builds the list of criteria from the description and the linked issues.

use super::criteria::{criteria, tasks};
use super::links::{Link, links};
use crate::forge::Forge;
use crate::model::{Criterion, IntentSource, Problem, ProblemCode, Pull, PullKey, Result};

const MAX_ISSUES: usize = 20;
const MAX_CRITERIA: usize = 100;
/// The id of the source that stands for the issues that could not be listed.
const UNLISTED: &str = "linked issues";

/// What cannot be read becomes a source with a note. `known` stands in for the forge's list if that fails.
/// A local branch has no `forge`, and so no linked issues.
pub async fn sources(
    pull: &Pull,
    forge: Option<Result<&dyn Forge>>,
    known: &[IntentSource],
) -> Vec<IntentSource> {
    let mut sources = vec![source("description", &pull.title, Some(&pull.url), criteria(&pull.body))];
    let Some(forge) = forge else { return sources };
    let closing = match &forge {
        Ok(forge) => forge.closing_issues(pull).await,
        Err(problem) => Err(problem.clone()),
    };
    // Each further request would fail the same way, and perhaps as slowly.
    let forge = match &closing {
        Err(problem) if problem.code == ProblemCode::Unreachable => Err(problem.clone()),
        Ok(_) | Err(_) => forge,
    };
    let mut seen = vec![pull.key.label().to_lowercase()];
    let closed = closing.iter().flatten().cloned().map(Link::Issue);
    for link in closed.chain(links(pull)) {
        let id = match &link {
            Link::Issue(key) => key.label(),
            Link::Elsewhere(url) => url.clone(),
        };
        if seen.contains(&id.to_lowercase()) {
            continue;
        }
        if seen.len() > MAX_ISSUES {
            let note = format!("Only the first {MAX_ISSUES} links are read.");
            sources.push(noted("further links", None, &note));
            break;
        }
        seen.push(id.to_lowercase());
        sources.extend(match link {
            Link::Issue(key) => issue(&key, &forge).await.unwrap_or_else(|why| Some(unread(&id, &why))),
            Link::Elsewhere(url) => {
                Some(noted(&id, Some(&url), "Redress reads issues on this pull request's host only."))
            }
        });
    }
    if let Err(problem) = closing {
        let is_missing = |old: &&IntentSource| {
            !old.criteria.is_empty() && sources.iter().all(|source| !source.id.eq_ignore_ascii_case(&old.id))
        };
        let missing: Vec<_> = known.iter().filter(is_missing).map(|old| unread(&old.id, &problem)).collect();
        sources.extend(missing);
        sources.push(noted(UNLISTED, None, &format!("The linked issues could not be listed. {problem}")));
    }
    sources
}

/// Keeps the verdict of each criterion whose wording is the same, and the criteria of a source that cannot
/// be read just now.
pub fn carry_over(known: &[IntentSource], sources: &mut [IntentSource]) {
    for source in sources {
        let Some(old) = known.iter().find(|old| old.id.eq_ignore_ascii_case(&source.id)) else { continue };
        if source.note.is_some() && source.criteria.is_empty() {
            *source = IntentSource { note: source.note.take(), ..old.clone() };
            continue;
        }
        for criterion in &mut source.criteria {
            if let Some(same) = old.criteria.iter().find(|same| same.text == criterion.text) {
                *criterion = Criterion { key: criterion.key.clone(), ..same.clone() };
            }
        }
    }
}

/// Nothing if the number is a pull request's.
async fn issue(key: &PullKey, forge: &Result<&dyn Forge>) -> Result<Option<IntentSource>> {
    let Some(issue) = forge.clone()?.issue(&key.repo, key.number).await? else { return Ok(None) };
    let stated = criteria(&issue.body);
    let wanted = if stated.is_empty() { tasks(&issue.body) } else { stated };
    Ok(Some(source(&key.label(), &issue.title, Some(&issue.url), wanted)))
}

fn source(id: &str, title: &str, url: Option<&str>, mut texts: Vec<String>) -> IntentSource {
    let all = texts.len();
    let too_many = || format!("It lists {all} criteria. With more than {MAX_CRITERIA}, it is not checked.");
    let note = (all > MAX_CRITERIA).then(too_many);
    texts.truncate(MAX_CRITERIA);
    let criterion = |(number, text)| Criterion { key: format!("AC {number}"), text, ..Criterion::default() };
    let criteria = (1..).zip(texts).map(criterion).collect();
    IntentSource { id: id.to_owned(), title: title.to_owned(), url: url.map(str::to_owned), note, criteria }
}

fn noted(id: &str, url: Option<&str>, note: &str) -> IntentSource {
    IntentSource { note: Some(note.to_owned()), ..source(id, "", url, Vec::new()) }
}

fn unread(id: &str, problem: &Problem) -> IntentSource {
    noted(id, None, &format!("It could not be fetched. {problem}"))
}
