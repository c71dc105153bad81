//! Words an agent's verdict for the analysis file, where people and other tools read it.

use crate::model::{Classification, FixKind, FixPlan, Judgement, Question};
use crate::rules::reply::file_name;

pub fn analysis(judgement: &Judgement) -> String {
    let Judgement { points_at, asks_for, reason, repo_rule, commit, reuse, promoted, duplicate_of } =
        judgement;
    let parts = [
        Some(format!("**The code.** {points_at}")),
        Some(format!("**The request.** {asks_for}")),
        Some(reason.clone()),
        commit.as_ref().map(|commit| format!("Commit {} dealt with it.", commit.short())),
        repo_rule.as_ref().map(|rule| format!("{} says this.\n\n> {}", file_name(&rule.path), rule.quote)),
        reuse.as_ref().map(|code| format!("Line {} of {} can be reused.", code.line, file_name(&code.path))),
        promoted.as_ref().map(|why| format!("This nitpick was judged in full, because {why}.")),
        duplicate_of.as_ref().map(|id| format!("It makes the same point as {id}.")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

pub fn action(
    classification: Classification,
    judgement: &Judgement,
    plan: Option<&FixPlan>,
    question: Option<&Question>,
) -> String {
    match classification {
        Classification::Fix => plan.map(planned).unwrap_or_default(),
        Classification::NeedsInput => question.map(asked).unwrap_or_default(),
        Classification::Dismiss if judgement.commit.is_some() => "Decline it as already fixed.".to_owned(),
        Classification::Dismiss if judgement.repo_rule.is_some() => {
            "Decline it, unless this case is an exception to the repository's rule.".to_owned()
        }
        Classification::Dismiss | Classification::Disagree => "Decline it with the reason.".to_owned(),
        Classification::Defer => "Defer it, since it is outside this pull request's goal.".to_owned(),
    }
}

fn planned(plan: &FixPlan) -> String {
    let mut text = plan.steps.clone();
    if !plan.depends_on.is_empty() {
        let ids: Vec<&str> = plan.depends_on.iter().map(|id| id.as_str()).collect();
        text += &format!("\n\nIt comes after the fix for {}.", ids.join(" and "));
    }
    text += match plan.kind {
        FixKind::Hardening => "\n\nThis is hardening, so a smoke test is enough.",
        FixKind::LogicChange => "\n\nThis is a logic change.",
    };
    text + &plan.test_scenario.as_ref().map(|test| format!(" To test it: {test}")).unwrap_or_default()
}

fn asked(question: &Question) -> String {
    format!("{}\n\n- {}", question.text, question.options.join("\n- "))
}
