//! `redress fix`: gives an item a fix that the person made, or has the agent write one.

use clap::{ArgGroup, Args};
use redress_core::model::{CommitId, Result};
use redress_core::wire::{DirectAgent, Direction, Guide, NewFix, OnItem, SaveFix, ShowCode};

use super::show::add_agent_report;
use crate::output::{tell, tell_problem};
use crate::page::{Page, word};
use crate::{Context, ItemName, Report};

const BY_HAND: [&str; 7] = ["undo", "open", "take", "suggestion", "commit", "reword", "keep"];

#[derive(Args)]
#[command(group(ArgGroup::new("way").required(true)))]
pub struct Arguments {
    #[command(flatten)]
    item: ItemName,
    /// Make a work tree for the item, open it in your editor, and print its path
    #[arg(long, group = "way")]
    open: bool,
    /// Take what you changed in that work tree as the fix
    #[arg(long, group = "way")]
    take: bool,
    /// Go back to the reviewer's suggestion
    #[arg(long, group = "way")]
    suggestion: bool,
    /// Bring back the fix that the current one replaced
    #[arg(long, group = "way")]
    undo: bool,
    /// A commit that you pushed holds the fix
    #[arg(long, group = "way", value_name = "HASH")]
    commit: Option<String>,
    /// Give this commit a new message
    #[arg(long, group = "way", value_name = "HASH", requires = "message")]
    reword: Option<String>,
    /// The new message
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["undo", "open", "take", "suggestion", "commit", "agent", "revise", "retry", "keep"])]
    message: Option<String>,
    /// Have the agent write the fix now
    #[arg(long, group = "way")]
    agent: bool,
    /// Have the agent change the fix as this remark says
    #[arg(long, group = "way", value_name = "TEXT", allow_hyphen_values = true)]
    revise: Option<String>,
    /// Have the agent try again what it failed at
    #[arg(long, group = "way")]
    retry: bool,
    /// Give up a revision, and keep the fix as it was
    #[arg(long, group = "way")]
    keep: bool,
    /// What the agent should know. It is kept for the item, and "" removes it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = BY_HAND)]
    guidance: Option<String>,
    /// The steps that the agent should take, in place of the analysis's plan
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = BY_HAND)]
    plan: Option<String>,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let target = context.item(&arguments.item).await?;
    if arguments.open {
        return open(target, context).await;
    }
    let direction = (arguments.revise.map(|remark| Direction::Revise { remark }))
        .or(arguments.agent.then_some(Direction::Write))
        .or(arguments.retry.then_some(Direction::Retry))
        .or(arguments.keep.then_some(Direction::Keep));
    if let Some(direction) = direction {
        let OnItem { pull, id } = target.clone();
        context.app.guide(Guide { pull, id, guidance: arguments.guidance, plan: arguments.plan }).await?;
        return direct(target, direction, context).await;
    }
    let fix = match (arguments.commit, arguments.reword.zip(arguments.message)) {
        (Some(commit), _) => NewFix::Pushed { commit: CommitId(commit) },
        (None, Some((commit, message))) => NewFix::Reword { commit: CommitId(commit), message },
        (None, None) if arguments.take => NewFix::WorkTree,
        (None, None) if arguments.undo => NewFix::Previous,
        (None, None) => NewFix::Proposal,
    };
    if matches!(fix, NewFix::Pushed { .. } | NewFix::Reword { .. }) {
        // The commit may have been pushed since the last sync.
        context.refresh(&target.pull, true).await?;
    }
    let request = SaveFix { pull: target.pull.clone(), id: target.id.clone(), fix };
    context.progress.during("Keep the fix", context.app.save_fix(request)).await?;
    if arguments.undo {
        return show_fix(target, context).await;
    }
    Ok(Report::of(format!("{}: implement", target.id)).with("item", context.listed(&target)?))
}

async fn direct(target: OnItem, direction: Direction, context: &Context) -> Result<Report> {
    let OnItem { pull, id } = target.clone();
    context.app.direct_agent(DirectAgent { pull, id, direction }).await?;
    context.app.finish_task(&target).await?;
    show_fix(target, context).await
}

async fn show_fix(target: OnItem, context: &Context) -> Result<Report> {
    let OnItem { pull, id } = target.clone();
    let fix = context.app.item_code(ShowCode { pull, id, context: 0 }).await?.fix;
    let view = context.app.item(target.clone()).await?;
    let mut page =
        Page::of(format!("{}: {}", target.id, view.row.decision.map_or("undecided".to_owned(), word)));
    fix.iter().for_each(|fix| page.diff(&fix.diff));
    add_agent_report(&mut page, &view);
    Ok(Report::new(page).with("item", context.listed(&target)?).with("fix", fix).with("agent", view.agent))
}

async fn open(target: OnItem, context: &Context) -> Result<Report> {
    let tree = context.progress.during("Make the work tree", context.app.open_work_tree(target)).await?;
    tree.problem.iter().for_each(|problem| tell_problem("warning", problem));
    tree.conflicts.iter().for_each(|path| tell(&Page::of(format!("Conflict to settle: {path}"))));
    Ok(Report::of(&tree.path).with("path", tree.path).with("conflicts", tree.conflicts))
}
