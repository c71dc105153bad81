//! `redress approve`: accept, edit or skip each finding of a file, and write out those that are approved.

use std::path::PathBuf;

use clap::Args;
use redress_core::app::{ApprovalLoop, Stale};
use redress_core::model::{Approved, Candidate, Problem, ProblemCode, Result, count};

use super::import;
use crate::context::{Context, here, interrupted};
use crate::output::tell;
use crate::page::{BOLD, Page, YELLOW, joined, place, word};
use crate::{Report, prompt};

#[derive(Args)]
pub struct Arguments {
    /// Findings, in any format that `redress import` reads
    file: PathBuf,
    /// Accept every finding that has no answer yet
    #[arg(long, short)]
    yes: bool,
    /// Forget the saved answers, and start afresh
    #[arg(long)]
    reset: bool,
    /// Where the approved findings go
    #[arg(long, value_name = "FILE", default_value = "approved.json")]
    output: PathBuf,
    /// Keep the answers for this pull request and its head, instead of the branch that is checked out here
    #[arg(long = "pr", value_name = "PR")]
    pull: Option<String>,
}

type Answer = (Approved, Option<String>);

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let Arguments { file, yes, reset, output, pull } = arguments;
    if !yes {
        let next_step = "Run it at a terminal, or accept them all with --yes.";
        prompt::require_terminal("Each finding needs an answer", next_step)?;
    }
    let file = import::read(file).await?;
    let pull = match pull {
        Some(text) => Some(context.select_synced(Some(&text)).await?.pull),
        None => None,
    };
    let mut approval = context.app.approval_loop(&file, &here(), pull.as_ref(), &output, reset).await?;
    if let Some(stale) = approval.stale()
        && (yes || starts_afresh(stale).await?)
    {
        let answered = approval.state().findings.len() - approval.state().count(Approved::Pending);
        if yes && answered > 0 {
            let changed = match stale {
                Stale::Head => "the code has",
                Stale::Findings => "the findings have",
            };
            approval
                .notes
                .push(format!("Discarded {}, because {changed} changed.", count(answered, "saved answer")));
        }
        approval.start_afresh();
    }
    approval.save()?;
    while let Some((index, finding)) = approval.pending() {
        context.check_cancelled()?;
        let answer = match yes {
            true => Some((Approved::Accept, None)),
            false => ask(finding, index + 1, approval.state().findings.len()).await?,
        };
        let Some((decision, edited_body)) = answer else { break };
        approval.answer(decision, edited_body);
        // Answers that nobody typed are saved together, since each save writes every finding.
        if !yes {
            approval.save()?;
        }
    }
    approval.finish()?;
    Ok(report(&approval, output))
}

async fn starts_afresh(stale: Stale) -> Result<bool> {
    let question = match stale {
        Stale::Head => {
            "The code has changed since this review was generated — start fresh or continue with stale findings?"
        }
        Stale::Findings => "The saved answers are for other findings — start fresh or continue with those?",
    };
    let choice = prompt::choose(question, &[("f", "fresh", true), ("c", "continue", false)]).await?;
    choice.ok_or_else(interrupted)
}

/// Absent at the end of input.
async fn ask(finding: &Candidate, number: usize, total: usize) -> Result<Option<Answer>> {
    let mut page = Page::of("");
    page.add(BOLD, "", format!("[{number}/{total}] {}", finding.title.replace('\n', " ")));
    let place = place(Some(&finding.file_path), Some(finding.start_line).filter(|line| *line > 0));
    page.detail(joined([word(finding.severity), format!("confidence {}", finding.confidence), place]));
    page.quote(&finding.body);
    if let Some(suggestion) = &finding.suggestion {
        page.detail("Suggestion");
        page.quote(suggestion);
    }
    tell(&page);
    let choices =
        [("a", "accept", Approved::Accept), ("e", "edit", Approved::Edit), ("s", "skip", Approved::Skip)];
    loop {
        let Some(decision) = prompt::choose("Approve it?", &choices).await? else { return Ok(None) };
        if decision != Approved::Edit {
            return Ok(Some((decision, None)));
        }
        match prompt::text("New text (nothing goes back):").await? {
            Some(text) if text.is_empty() => {}
            text => return Ok(text.map(|text| (decision, Some(text)))),
        }
    }
}

fn report(approval: &ApprovalLoop, output: PathBuf) -> Report {
    let state = approval.state();
    let [accepted, edited, skipped, pending] =
        [Approved::Accept, Approved::Edit, Approved::Skip, Approved::Pending].map(|it| state.count(it));
    let mut page = Page::default();
    approval.notes.iter().for_each(|note| page.add(YELLOW, "", note));
    page.line(format!(
        "Wrote {} to {}: {accepted} accepted, {edited} edited, {skipped} skipped.",
        count(accepted + edited, "finding"),
        output.display()
    ));
    let unfinished = (pending > 0).then(|| {
        let cause = format!("The input ended with {} to go.", count(pending, "finding"));
        Problem::new(ProblemCode::Cancelled, cause, "Run it again to go on.")
    });
    let report =
        Report::new(page).with("key", &state.key).with("output", output).with("notes", &approval.notes);
    let report = report.with("accepted", accepted).with("edited", edited).with("skipped", skipped);
    report.with("pending", pending).with("approved", state.approved()).failing(unfinished, true)
}
