//! One turn in which the agent writes or changes a fix. The patch is what git sees, whatever the agent says.

use serde::Deserialize;

use super::ignored::{Ignored, ignored_flags};
use super::{PromptContext, quoted_diff, said};
use crate::agent::material::told_diff;
use crate::agent::{Conversation, cut, fill, last_json, quote};
use crate::model::{AgentTask, FileEdit, FixKind, FixPlan, FixReport, Patch, Problem, Result};
use crate::rules::code::{unified, unsettled_cause};

const FIX: &str = include_str!("../../../../prompts/fix.md");
const REVISE: &str = include_str!("../../../../prompts/fix-revise.md");
const CONFLICT: &str = include_str!("../../../../prompts/fix-conflict.md");
const CHECK: &str = include_str!("../../../../prompts/fix-check.md");
const FINDINGS: &str = include_str!("../../../../prompts/fix-findings.md");
const MAX_OUTPUT_BYTES: usize = 30_000;

pub struct FixBrief<'a> {
    /// Quoted as data already.
    pub feedback: &'a str,
    pub plan: Option<&'a FixPlan>,
    pub edited_plan: Option<&'a str>,
    pub guidance: Option<&'a str>,
    /// The report on the fix so far.
    pub earlier: Option<&'a FixReport>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    summary: String,
    kind: Option<String>,
    test_scenario: Option<String>,
}

/// `own` is the fix so far, which the checkout holds.
pub async fn write_fix(
    agent: &mut dyn Conversation,
    prompt_context: &PromptContext,
    brief: &FixBrief<'_>,
    task: &AgentTask,
    own: &[FileEdit],
) -> Result<(Patch, FixReport)> {
    let values = [
        ("goal", prompt_context.goal.as_str()),
        ("rules", &prompt_context.rules),
        ("feedback", brief.feedback),
        ("guidance", &brief.text()),
        ("task", &instructions(task, own)),
    ];
    let reply = agent.ask(&fill(FIX, &values)).await?;
    let ignored = Ignored::sort(agent).await?;
    let patch = agent.changes(&ignored.needed).await?;
    // A good patch is worth more than the form of the words that came with it.
    let answer = last_json(&reply).unwrap_or_else(|_| Answer { summary: reply, ..Answer::default() });
    let summary = said(&answer.summary);
    if patch.is_empty() || unified(&patch) == unified(own) {
        let reason = if summary.is_empty() { String::new() } else { format!(" It said: “{summary}”") };
        let cause = if own.is_empty() || !patch.is_empty() { "changed nothing" } else { "took the fix out" };
        return Err(Problem::blocked(
            format!("The agent {cause}.{reason}"),
            "Retry with guidance, make the fix yourself, or decline the item.",
        ));
    }
    if let Some(cause) = unsettled_cause(&patch) {
        return Err(Problem::blocked(
            format!("The agent left a conflict unsettled, so the fix stays as it was. {cause}"),
            "Retry with guidance, or edit the fix yourself.",
        ));
    }
    let claimed = answer.kind.map(|kind| match kind.trim().eq_ignore_ascii_case("hardening") {
        true => FixKind::Hardening,
        false => FixKind::LogicChange,
    });
    // Hardening needs no testing, so a fix counts as that only if neither the agent nor the plan says otherwise.
    let kinds: Vec<FixKind> = claimed.into_iter().chain(brief.plan.map(|plan| plan.kind)).collect();
    let is_hardening = !kinds.is_empty() && !kinds.contains(&FixKind::LogicChange);
    let scenario = answer.test_scenario.map(|text| said(&text)).filter(|text| !text.is_empty());
    let ignored = ignored.files(&patch, brief.earlier);
    let report = FixReport {
        summary,
        kind: if is_hardening { FixKind::Hardening } else { FixKind::LogicChange },
        test_scenario: scenario.or_else(|| brief.plan?.test_scenario.clone()).filter(|_| !is_hardening),
        flags: ignored_flags(&ignored),
        ignored,
        is_edited: false,
    };
    Ok((patch, report))
}

impl FixBrief<'_> {
    fn text(&self) -> String {
        let plan = match (self.edited_plan, self.plan) {
            (Some(steps), _) => Some(format!("## From the author: the plan\n\n{steps}")),
            // An agent wrote it after reading the comment, so it has no more authority than the comment.
            (None, Some(plan)) => Some(format!("## A proposed plan\n\n{}", quote("plan", &plan.steps))),
            (None, None) => None,
        };
        let guidance = self.guidance.map(|text| format!("## From the author: guidance\n\n{text}"));
        plan.into_iter().chain(guidance).collect::<Vec<_>>().join("\n\n")
    }
}

fn instructions(task: &AgentTask, own: &[FileEdit]) -> String {
    let diff = quoted_diff("diff", &told_diff(own));
    let with = |template, name, value: &str| fill(template, &[("diff", &diff), (name, value)]);
    let task = match task {
        AgentTask::Write | AgentTask::Reply { .. } => String::new(),
        AgentTask::Revise { remark } => with(REVISE, "remark", remark),
        AgentTask::MendCheck { output } => {
            with(CHECK, "output", &quote("output", &cut(output, MAX_OUTPUT_BYTES)))
        }
        AgentTask::MendFindings { findings } => with(FINDINGS, "findings", &quote("findings", findings)),
    };
    match unsettled_cause(own) {
        Some(cause) => format!("{}\n\n{task}", fill(CONFLICT, &[("conflicts", &quote("conflicts", &cause))])),
        None => task,
    }
}
