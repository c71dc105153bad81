//! Has an agent judge a batch: one turn, and one more for the entries that fail the checks.

use serde_json::Value;

use super::brief::{Brief, Case};
use super::{answer, wording};
use crate::agent::{Conversation, fill, last_json, quote};
use crate::model::{ItemId, Problem, ProblemCode, Result, Verdict, first_chars};

const RETRY: &str = include_str!("../../../prompts/analysis-retry.md");
const MAX_FAULT_CHARS: usize = 1500;

/// The outcome for each item of the batch, duplicates included. It fails only if there is no first answer.
pub async fn judge(
    conversation: &mut dyn Conversation,
    brief: &Brief<'_>,
    cases: &[Case<'_>],
) -> Result<Vec<(ItemId, Result<Verdict>)>> {
    let first = entries(&conversation.ask(&brief.prompt(cases)).await?);
    let checked: Vec<_> = cases.iter().map(|case| (case, check(&first, case, brief))).collect();
    let faults =
        checked.iter().filter_map(|(case, it)| Some(format!("{}: {}", case.item.id, it.as_ref().err()?)));
    let faults = faults.collect::<Vec<_>>().join("\n");
    let second = match faults.is_empty() {
        true => Ok(first),
        // A fault can repeat what the agent took from a comment.
        false => {
            let prompt = fill(RETRY, &[("faults", &quote("faults", &faults))]);
            conversation.ask(&prompt).await.map(|reply| entries(&reply))
        }
    };

    let mut outcomes = Vec::new();
    for (case, outcome) in checked {
        let outcome = outcome
            .or_else(|_| check(second.as_ref().map_err(Problem::clone)?, case, brief).map_err(unverified));
        let shared = outcome.clone().map(|verdict| for_duplicate(verdict, &case.item.id));
        outcomes.push((case.item.id.clone(), outcome));
        outcomes.extend(case.duplicates.iter().map(|item| (item.id.clone(), shared.clone())));
    }
    Ok(outcomes)
}

/// A bare list, or one bare entry, is as clear as the wrapped list that was asked for.
fn entries(reply: &str) -> Result<Vec<Value>, String> {
    let mut answer: Value = last_json(reply)?;
    match answer.get_mut("verdicts").map(Value::take).unwrap_or(answer) {
        Value::Array(entries) => Ok(entries),
        entry if entry.get("id").is_some() => Ok(vec![entry]),
        _ => Err("The JSON block has no list of `verdicts`.".to_owned()),
    }
}

fn check(entries: &Result<Vec<Value>, String>, case: &Case, brief: &Brief) -> Result<Verdict, String> {
    let is_own = |entry: &&Value| entry["id"].as_str().map(str::trim) == Some(case.item.id.as_str());
    let entry = entries.as_ref()?.iter().rfind(is_own).ok_or("The answer has no entry for this item.")?;
    answer::verdict(entry, case, brief).map_err(|faults| first_chars(&faults, MAX_FAULT_CHARS))
}

fn for_duplicate(mut verdict: Verdict, lead: &ItemId) -> Verdict {
    if let Some(judgement) = &mut verdict.judgement {
        judgement.duplicate_of = Some(lead.clone());
        verdict.analysis = wording::analysis(judgement);
    }
    verdict
}

fn unverified(faults: String) -> Problem {
    let cause = format!("The agent's answer failed the checks twice. {faults}");
    Problem::new(ProblemCode::Program, cause, "Retry the analysis, or decide without it.")
}
