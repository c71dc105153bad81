//! `redress update-checkout`: brings the linked clone up to date with the branch.

use clap::Args;
use redress_core::app::wire::{CheckoutUpdate, UpdateCheckout};
use redress_core::model::{Problem, Result};

use crate::context::Context;
use crate::page::Page;
use crate::prompt;
use crate::report::Report;

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// Stash uncommitted work first, and restore it afterwards
    #[arg(long)]
    stash: bool,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let pull = context.select(arguments.pull.as_deref()).await?.pull;
    let update = |stash| {
        let request = UpdateCheckout { pull: pull.clone(), stash };
        context.progress.during("Update your checkout", context.app.update_checkout(request))
    };
    let mut result = update(arguments.stash).await?;
    let can_offer = matches!(result, CheckoutUpdate::NeedsStash) && prompt::is_possible();
    if can_offer
        && prompt::confirm("Your clone has uncommitted work. Stash it, update, and restore it?").await?
    {
        result = update(true).await?;
    }
    match result {
        CheckoutUpdate::Done { message } => Ok(Report::new(Page::of(&message)).with("message", message)),
        CheckoutUpdate::NeedsStash => Err(Problem::blocked(
            "Your clone has uncommitted work, so it was left as it is.",
            "Commit it, or add --stash.",
        )),
    }
}
