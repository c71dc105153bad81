//! `redress fix`: gives an item a fix that the person made.

use clap::{ArgGroup, Args};
use redress_core::app::wire::{NewFix, OnItem, SaveFix};
use redress_core::model::{CommitId, Result};

use crate::arguments::ItemName;
use crate::context::Context;
use crate::output::tell_problem;
use crate::page::Page;
use crate::report::Report;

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
    /// A commit that you pushed holds the fix
    #[arg(long, group = "way", value_name = "HASH")]
    commit: Option<String>,
    /// Give this commit a new message
    #[arg(long, group = "way", value_name = "HASH", requires = "message")]
    reword: Option<String>,
    /// The new message
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["open", "take", "suggestion", "commit"])]
    message: Option<String>,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let target = context.item(&arguments.item).await?;
    if arguments.open {
        return open(target, context).await;
    }
    let fix = match (arguments.commit, arguments.reword.zip(arguments.message)) {
        (Some(commit), _) => NewFix::Pushed { commit: CommitId(commit) },
        (None, Some((commit, message))) => NewFix::Reword { commit: CommitId(commit), message },
        (None, None) if arguments.take => NewFix::WorkTree,
        (None, None) => NewFix::Proposal,
    };
    if matches!(fix, NewFix::Pushed { .. } | NewFix::Reword { .. }) {
        // The commit may have been pushed since the last sync.
        context.refresh(&target.pull, true).await?;
    }
    let request = SaveFix { pull: target.pull.clone(), id: target.id.clone(), fix };
    context.progress.during("Keep the fix", context.app.save_fix(request)).await?;
    Ok(Report::new(Page::of(format!("{}: implement", target.id))).with("item", context.listed(&target)?))
}

async fn open(target: OnItem, context: &Context) -> Result<Report> {
    let tree = context.progress.during("Make the work tree", context.app.open_work_tree(target)).await?;
    tree.problem.iter().for_each(|problem| tell_problem("warning", problem));
    Ok(Report::new(Page::of(&tree.path)).with("path", tree.path))
}
