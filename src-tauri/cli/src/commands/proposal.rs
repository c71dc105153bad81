//! `redress proposal`: accepts or dismisses what the person's own agent has proposed. `show` and `list` word it here too.

use clap::{ArgGroup, Args};
use redress_core::model::{Problem, ProblemCode, Result};
use redress_core::wire::{AcceptProposal, DismissProposal, OnItem, ProposalRow, ProposalState, ProposalView};

use crate::page::{PLAIN, Page, YELLOW, word};
use crate::{Context, ItemName, Report};

#[derive(Args)]
#[command(group(ArgGroup::new("answer").required(true)))]
pub struct Arguments {
    #[command(flatten)]
    name: ItemName,
    /// Accept the proposal that `redress show` gave this digest for
    #[arg(long, group = "answer", value_name = "DIGEST")]
    accept: Option<String>,
    /// Put it aside
    #[arg(long, group = "answer")]
    dismiss: bool,
    /// Bring it back after that
    #[arg(long, group = "answer")]
    restore: bool,
}

pub async fn run(Arguments { name, accept, dismiss, .. }: Arguments, context: &Context) -> Result<Report> {
    let target = context.item(&name).await?;
    let view = context.app.proposal(target.clone()).await?.ok_or_else(|| {
        let cause = format!("No proposal waits on {}.", target.id);
        Problem::new(ProblemCode::NotFound, cause, "See `redress list` for the items that have one.")
    })?;
    let OnItem { pull, id } = target.clone();
    let mut page = Page::default();
    if let Some(digest) = accept {
        context.app.accept_proposal(AcceptProposal { pull, id, digest: digest.trim().to_owned() }).await?;
        let others = view.others.iter().filter(|other| other.is_included).map(|other| &other.id);
        [&target.id]
            .into_iter()
            .chain(others)
            .for_each(|id| page.line(format!("{id}: {}", word(view.row.outcome))));
    } else {
        context
            .app
            .dismiss_proposal(DismissProposal { pull, version: view.version, is_dismissed: dismiss })
            .await?;
        page.line(format!("{id}: the proposal is {}", if dismiss { "dismissed" } else { "back" }));
    }
    Ok(Report::new(page).with("item", context.listed(&target)?))
}

pub fn words(ProposalRow { source, outcome, state }: &ProposalRow) -> String {
    let state = if *state == ProposalState::Open { String::new() } else { format!(" ({})", word(state)) };
    format!("{source} proposes: {}{state}", word(outcome))
}

pub fn add(page: &mut Page, view: &ProposalView) {
    page.heading(words(&view.row));
    view.obstacle.iter().for_each(|problem| page.add(YELLOW, "    ", &problem.cause));
    view.summary.iter().for_each(|summary| page.add(PLAIN, "    ", summary));
    if view.row.state == ProposalState::Dismissed {
        return;
    }
    view.flags.iter().for_each(|flag| page.add(YELLOW, "    Flagged: ", flag));
    page.diff(&view.diff);
    view.reply.iter().for_each(|reply| page.quote(reply));
    for other in view.others.iter().filter(|other| other.is_included) {
        page.add(PLAIN, "    Also for ", format!("{}  {}", other.id, other.title));
        other.reply.iter().for_each(|reply| page.quote(reply));
    }
}
