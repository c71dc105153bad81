//! One read-only review of a round's fixes.

use serde::Deserialize;

use super::{PromptContext, quoted_diff, said};
use crate::agent::{Conversation, fill, last_json, quote};
use crate::model::{ItemId, Problem, Result, ReviewFinding};

const REVIEW: &str = include_str!("../../../../prompts/review.md");
const AGAIN: &str = include_str!("../../../../prompts/review-again.md");
const MAX_FINDINGS: usize = 50;

#[derive(Deserialize)]
struct Answer {
    findings: Vec<ReviewFinding>,
}

/// Each fix is its item, its title and its diff. The findings come weightiest first.
pub async fn review(
    agent: &mut dyn Conversation,
    prompt_context: &PromptContext,
    fixes: &[(&ItemId, &str, String)],
) -> Result<Vec<ReviewFinding>> {
    let shown = fixes.iter().map(|(id, title, diff)| {
        format!("### {id}\n\n{}\n\n{}", quote("feedback", title), quoted_diff("diff", diff))
    });
    let shown = shown.collect::<Vec<_>>().join("\n\n");
    let prompt =
        fill(REVIEW, &[("goal", &prompt_context.goal), ("rules", &prompt_context.rules), ("fixes", &shown)]);
    let accept = |answer: String| {
        let Answer { mut findings } = last_json(&answer)?;
        if let Some(stray) = findings.iter().find(|it| !fixes.iter().any(|(id, ..)| **id == it.item)) {
            return Err(format!("{:?} is not the id of one of the fixes.", said(stray.item.as_str())));
        }
        findings.sort_by_key(|finding| finding.weight);
        findings.truncate(MAX_FINDINGS);
        Ok(findings.into_iter().map(|it| ReviewFinding { text: said(&it.text), ..it }).collect())
    };
    match accept(agent.ask(&prompt).await?) {
        Ok(findings) => Ok(findings),
        Err(fault) => accept(agent.ask(&fill(AGAIN, &[("fault", &fault)])).await?).map_err(|fault| {
            Problem::blocked(
                format!("The agent's review could not be read. {fault}"),
                "Read the diff yourself.",
            )
        }),
    }
}
