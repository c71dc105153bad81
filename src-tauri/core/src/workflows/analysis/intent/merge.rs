//! Lays an agent's verdicts over the criteria. Their number, order and wording never come from the answer.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::is_open;
use crate::agent::material::Code;
use crate::model::{Coverage, Criterion, Evidence, Intent, IntentSource, Tally, first_chars, one_line};
use crate::workflows::analysis::citation::Cited;

const MAX_REASON_CHARS: usize = 600;

/// The intent, and a sentence for the agent about each verdict that is faulty or missing. It fails if the answer is no list.
pub fn merge(sources: &[IntentSource], answer: &Value, code: &Code) -> Result<(Intent, Vec<String>), String> {
    let entries = answer.as_array().ok_or("The JSON block is not a list of sources.")?;
    let named: Vec<(&str, &Value)> = entries.iter().filter_map(|it| Some((it["id"].as_str()?, it))).collect();
    let dropped = (entries.len() - named.len()) as u32;
    // Of two entries with one id, the last counts.
    let by_id: HashMap<&str, &Value> = named.into_iter().collect();
    let unmatched = by_id.keys().filter(|id| sources.iter().all(|source| source.id != **id)).count() as u32;
    let mut tally = Tally { received: entries.len() as u32, dropped, unmatched, ..Tally::default() };

    let head = &code.branch.head;
    let (mut merged, mut missing) = (sources.to_vec(), Vec::new());
    for (source, merged) in sources.iter().zip(&mut merged).filter(|(source, _)| is_open(source)) {
        for criterion in &mut merged.criteria {
            let is_older = criterion.checked_on.as_ref().is_some_and(|checked| checked != head);
            let before = if is_older { Some(criterion.verdict) } else { criterion.before };
            let (key, text) = (criterion.key.clone(), criterion.text.clone());
            *criterion = Criterion { key, text, before, ..Criterion::default() };
            let given = by_id.get(source.id.as_str()).and_then(|entry| entry["verdicts"].get(&criterion.key));
            match given.map(|given| verify(given, code)) {
                Some(Ok((verdict, reason, evidence))) => {
                    (criterion.verdict, criterion.reason, criterion.evidence) = (verdict, reason, evidence);
                    criterion.checked_on = Some(head.clone());
                    criterion.got_worse = before.is_some_and(|before| verdict < before);
                    tally.applied += 1;
                }
                Some(Err(fault)) => tally.rejected.push(format!("{}, {}: {fault}", source.id, criterion.key)),
                None => missing.push(format!("{}, {}: There is no verdict.", source.id, criterion.key)),
            }
        }
    }
    let faults = [tally.rejected.clone(), missing].concat();
    Ok((Intent { sources: merged, checked_on: Some(head.clone()), tally, problem: None }, faults))
}

fn verify(given: &Value, code: &Code) -> Result<(Coverage, String, Vec<Evidence>), String> {
    let word = given.get("verdict").unwrap_or(given);
    let verdict = Coverage::deserialize(word)
        .map_err(|_| format!("{} is not one of the three verdicts.", first_chars(&word.to_string(), 60)))?;
    let cited = Option::<Vec<Cited>>::deserialize(&given["evidence"])
        .map_err(|error| format!("`evidence` cannot be read: {}.", first_chars(&error.to_string(), 200)))?;
    let evidence = code.verify_all(&cited.unwrap_or_default())?;
    if evidence.is_empty() && verdict != Coverage::Unaddressed {
        return Err(format!("{word} needs evidence."));
    }
    let reason = one_line(given["reason"].as_str().unwrap_or_default());
    Ok((verdict, first_chars(&reason, MAX_REASON_CHARS), evidence))
}
