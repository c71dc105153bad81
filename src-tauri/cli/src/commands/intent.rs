//! `redress intent`: a pull request's acceptance criteria, and how far its code covers each.

use clap::Args;
use redress_core::model::{Coverage, Criterion, Result, count};
use redress_core::wire::{IntentView, OnPull};

use crate::page::{DIM, GREEN, Page, RED, YELLOW, place, word};
use crate::{Context, Report};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// Have the agent check each criterion against the code
    #[arg(long)]
    check: bool,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let app = &context.app;
    let pull = context.select(arguments.pull.as_deref()).await?.pull;
    context.refresh(&pull, app.is_synced(&pull)?).await?;
    let view = match arguments.check {
        true => app.check_intent(OnPull { pull }).await?,
        false => context.progress.during("Read the criteria", app.read_intent(OnPull { pull })).await?,
    };
    let failure = view.intent.problem.clone().filter(|_| arguments.check && view.can_check);
    let report = Report::new(page(&view))
        .with("sources", &view.intent.sources)
        .with("checked_on", &view.intent.checked_on)
        .with("is_stale", view.is_stale)
        .with("tally", &view.intent.tally);
    Ok(report.failing(failure, false))
}

fn page(view: &IntentView) -> Page {
    let (mut page, intent) = (Page::default(), &view.intent);
    for source in &intent.sources {
        page.heading([source.id.as_str(), &source.title].join("  ").trim_end());
        match &source.note {
            Some(note) => page.add(YELLOW, "  ", note),
            None if source.criteria.is_empty() => page.add(DIM, "  ", "No acceptance criteria."),
            None => {}
        }
        source.criteria.iter().for_each(|criterion| show(&mut page, criterion));
    }
    page.gap();
    let tally = &intent.tally;
    if !tally.rejected.is_empty() {
        page.add(YELLOW, "", format!("Rejected {}:", count(tally.rejected.len(), "verdict")));
        tally.rejected.iter().for_each(|why| page.add(DIM, "  ", why));
    }
    if tally.dropped + tally.unmatched > 0 {
        let ignored = count((tally.dropped + tally.unmatched) as usize, "entry");
        page.add(YELLOW, "", format!("Ignored {ignored} that named no source."));
    }
    let compared = intent.criteria().filter(|it| it.checked_on.is_some() && it.before.is_some()).count();
    match (&intent.checked_on, intent.criteria().filter(|it| it.got_worse).count()) {
        _ if !view.can_check => {}
        (None, _) => page.line("Not checked yet. With an agent switched on, --check checks each criterion."),
        (Some(_), _) if view.is_stale => {
            page.line("The branch has moved. --check says whether any got worse.")
        }
        (Some(_), _) if tally.applied == 0 => page.add(YELLOW, "", "The agent gave no usable verdict."),
        (Some(_), 0) if compared > 0 => page.line(format!("Of {compared} checked before, none got worse.")),
        (Some(head), 0) => page.line(format!("Checked on {}.", head.short())),
        (Some(_), worse) => page.add(RED, "", format!("Of {compared} checked before, {worse} got worse.")),
    }
    page
}

fn show(page: &mut Page, criterion: &Criterion) {
    page.line(format!("  {}  {}", criterion.key, criterion.text));
    if criterion.checked_on.is_none() {
        return page.detail("not checked");
    }
    let style = match criterion.verdict {
        Coverage::Addressed => GREEN,
        Coverage::Partial => YELLOW,
        Coverage::Unaddressed => RED,
    };
    let worse =
        if criterion.got_worse { format!(" (was {})", word(criterion.before)) } else { String::new() };
    page.add(style, "    ", format!("{}{worse}  {}", word(criterion.verdict), criterion.reason).trim_end());
    for evidence in &criterion.evidence {
        page.detail(format!("{}  {}", place(Some(&evidence.path), Some(evidence.line)), evidence.note));
    }
}
