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

    let (first, faults) = match read(conversation.ask(&prompt).await?) {
        Ok((intent, faults)) if faults.is_empty() => return Ok(intent),
        Ok((intent, faults)) => (Some(intent), faults),
        Err(fault) => (None, vec![fault]),
    };
    let retry = fill(RETRY, &[("faults", &listed("faults", faults.into_iter()))]);
    match (first, conversation.ask(&retry).await.map(read)) {
        (Some(first), Ok(Ok((second, _)))) if second.tally.applied < first.tally.applied => Ok(first),
        (Some(first), Ok(Err(_)) | Err(_)) => Ok(first),
        (_, second) => second?.map(|(intent, _)| intent).map_err(malformed),
    }
}

fn malformed(fault: String) -> Problem {
    let cause = format!("The agent's answer could not be read, twice. {fault}");
    Problem::new(ProblemCode::Program, cause, "Check again.")
}
