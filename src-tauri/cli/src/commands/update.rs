//! `redress update`: adds an update from the base branch to the round.

use clap::Args;
use redress_core::model::{Result, UpdateChoice};
use redress_core::wire::{OnItem, SetUpdate};

use crate::page::{BOLD, Page};
use crate::{Context, Report};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// Move the branch's commits onto the base, with a force-push
    #[arg(long, group = "way")]
    rebase: bool,
    /// Merge the base into the branch
    #[arg(long, group = "way")]
    merge: bool,
    /// Take the update out of the round. Its resolutions are kept
    #[arg(long, group = "way")]
    undo: bool,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let pull = context.select_synced(arguments.pull.as_deref()).await?.pull;
    let method = match arguments {
        Arguments { undo: true, .. } => None,
        Arguments { rebase: true, .. } => Some(UpdateChoice::Rebase),
        Arguments { merge: true, .. } => Some(UpdateChoice::Merge),
        _ => Some(UpdateChoice::Usual),
    };
    let request = SetUpdate { pull: pull.clone(), method, fetch: true };
    let added = context.progress.during("Fetch the base", context.app.set_update(request)).await?;
    let mut page = Page::default();
    match &added {
        None if method.is_none() => page.line("The round holds no update."),
        None => page.line("The branch is up to date with its base."),
        Some(update) => {
            page.line(format!(
                "Added to the round: {}, at {}.",
                update.method.title(&update.base_branch),
                update.onto.short()
            ));
            update.why.iter().for_each(|why| page.line(why));
            for id in &update.conflicts {
                let item = context.listed(&OnItem { pull: pull.clone(), id: id.clone() })?;
                page.add(BOLD, "  ", format!("{id}  {}", item.title));
            }
            let first =
                if update.conflicts.is_empty() { "To" } else { "Resolve each with `redress fix`. Then, to" };
            page.line(format!("{first} publish it: redress run {}", pull.label()));
        }
    }
    Ok(Report::new(page).with("update", added))
}
