//! The intent check. Redress builds the list of criteria, and an agent can only give each a verdict.

mod criteria;
mod links;
mod merge;
mod skeleton;
#[cfg(test)]
mod tests;

pub use skeleton::{carry_over, sources};

use crate::agent::material::{Code, goal, listed};
use crate::agent::{Conversation, fill, last_json, quote};
use crate::model::{Intent, IntentSource, Problem, ProblemCode, Pull, Result};

const PROMPT: &str = include_str!("../../../../prompts/intent.md");
const RETRY: &str = include_str!("../../../../prompts/intent-retry.md");

/// Whether an agent is asked about this source.
pub fn is_open(source: &IntentSource) -> bool {
    source.note.is_none() && !source.criteria.is_empty()
}

/// `sources` with the agent's verdicts in the place of any earlier ones.
pub async fn check(
    conversation: &mut dyn Conversation,
    pull: &Pull,
    code: &Code<'_>,
    sources: &[IntentSource],
) -> Result<Intent> {
    let describe = |source: &IntentSource| {
        let criteria = source.criteria.iter().map(|it| format!("{}: {}", it.key, it.text));
        let lines: Vec<String> = [source.title.clone()].into_iter().chain(criteria).collect();
        format!("## Source {}\n\n{}", source.id, quote("title and criteria", &lines.join("\n")))
    };
    let criteria: Vec<String> = sources.iter().filter(|source| is_open(source)).map(describe).collect();
    let prompt = fill(
        PROMPT,
        &[("pull", &goal(pull)), ("diff", &code.diff(&[])), ("criteria", &criteria.join("\n\n"))],
    );
    let read = |reply: String| last_json(&reply).and_then(|answer| merge::merge(sources, &answer, code));

    let first = read(conversation.ask(&prompt).await?);
    let faults = first.as_ref().map_or_else(|fault| vec![fault.clone()], faults);
    if faults.is_empty() {
        return first.map_err(malformed);
    }
    let retry = fill(RETRY, &[("faults", &listed("faults", faults.into_iter()))]);
    match (first, conversation.ask(&retry).await.map(read)) {
        (Ok(first), Ok(Ok(second))) if second.tally.applied < first.tally.applied => Ok(first),
        (Ok(first), Ok(Err(_)) | Err(_)) => Ok(first),
        (_, second) => second?.map_err(malformed),
    }
}

fn faults(intent: &Intent) -> Vec<String> {
    let mut faults = intent.tally.rejected.clone();
    for source in intent.sources.iter().filter(|source| is_open(source)) {
        for criterion in source.criteria.iter().filter(|it| it.checked_on.is_none()) {
            let name = merge::name(source, criterion);
            if !faults.iter().any(|fault| fault.starts_with(&name)) {
                faults.push(format!("{name} There is no verdict."));
            }
        }
    }
    faults
}

fn malformed(fault: String) -> Problem {
    let cause = format!("The agent's answer could not be read, twice. {fault}");
    Problem::new(ProblemCode::Program, cause, "Check again.")
}
