//! `redress update-checkout`: brings the linked clone up to date with the branch.

use clap::Args;
use redress_core::model::{Problem, Result};
use redress_core::trace::OrLog;
use redress_core::wire::{CheckoutUpdate, RestoreStash, StashedWork, UpdateCheckout};

use crate::output::tell_problem;
use crate::{Context, Report, prompt};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// Stash uncommitted work first, and restore it afterwards
    #[arg(long)]
    stash: bool,
    /// Restore work that an update left in the stash, with markers where it conflicts
    #[arg(long, conflicts_with = "stash")]
    restore: bool,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let pull = context.select(arguments.pull.as_deref()).await?.pull;
    super::link::offer(&pull, context).await?;
    let stashed = async || {
        let mut all = context.app.stashed_work().await?;
        all.retain(|work| work.repo.eq_ignore_ascii_case(&pull.repo));
        Result::<_>::Ok(all)
    };
    if arguments.restore {
        let nothing = || Problem::blocked("No update has left work in the stash.", "Leave out --restore.");
        let id = stashed().await?.into_iter().next().ok_or_else(nothing)?.id;
        let message = context.app.restore_stash(RestoreStash { id }).await?;
        return Ok(Report::of(&message).with("message", message));
    }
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
        CheckoutUpdate::Done { message } | CheckoutUpdate::NotRestored { message } => {
            let report = Report::of(&message).with("message", message);
            Ok(report.failing(stashed().await?.iter().map(left_behind), true))
        }
        CheckoutUpdate::NeedsStash => Err(Problem::blocked(
            "Your clone has uncommitted work, so it was left as it is.",
            "Commit it, or add --stash.",
        )),
    }
}

/// Adds a warning to another command's report for as long as work is left in a stash.
pub async fn remind(report: Report, context: &Context) -> Report {
    // The command has done its work by now, and settings that cannot be read have their own report.
    let Some(stashed) = context.app.stashed_work().await.or_log() else { return report };
    stashed.iter().for_each(|work| tell_problem("warning", &left_behind(work)));
    if stashed.is_empty() { report } else { report.with("stashed", stashed) }
}

fn left_behind(work: &StashedWork) -> Problem {
    let StashedWork { clone, branch, name, .. } = work;
    Problem::blocked(
        format!(
            "Your uncommitted changes on {branch} were not restored, and are still in the stash of {clone}."
        ),
        format!(
            "In that clone, `redress update-checkout --restore` brings them back with conflict markers, and \
             `git stash drop {name}` discards them."
        ),
    )
}
