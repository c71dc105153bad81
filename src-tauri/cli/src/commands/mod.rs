//! The commands. Each has a file with its arguments and its `run`.

mod abort;
mod adjust;
mod analyze;
mod approve;
mod auth;
mod clean;
pub mod completions;
mod config;
mod conflict;
mod decide;
mod doctor;
mod fix;
mod history;
mod import;
mod insights;
mod intent;
mod link;
mod list;
mod list_filter;
pub mod manual;
mod mcp;
mod merge;
mod overview;
mod proposal;
pub mod read_log;
mod regroup;
mod run;
mod show;
mod show_check;
mod stacks;
mod status;
mod suppress;
mod sync;
mod triage;
mod unfollow;
mod update;
mod update_checkout;

use clap::Subcommand;
use redress_core::model::Result;

use crate::arguments::{ItemName, PullName};
use crate::{Context, Report};

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    WithApp(WithApp),
    /// Say why a job failed, from its log
    ReadLog(read_log::Arguments),
    /// Print a shell's completion script
    Completions(completions::Arguments),
    /// Write the man pages into a folder
    Manual(manual::Arguments),
}

/// The commands that open the person's files.
#[derive(Subcommand)]
pub enum WithApp {
    /// Fetch your open pull requests, or the ones named
    Sync(sync::Arguments),
    /// Stop listing a pull request. Its decisions are kept
    Unfollow(unfollow::Arguments),
    /// List feedback from the cache
    List(list::Arguments),
    /// Show an item with its code, analysis and fix
    #[command(override_usage = "redress show [PR] ID… [--log]")]
    Show(show::Arguments),
    /// Write analysis files by the rules, and by the repository's agent if it has one
    Analyze(analyze::Arguments),
    /// List a pull request's acceptance criteria, and how far its code covers each
    Intent(intent::Arguments),
    /// Implement, decline, defer or answer an item, or take that back
    #[command(
        override_usage = "redress decide [PR] ID… implement|decline|answer|ask|defer|done|rerun|reset [OPTIONS]"
    )]
    Decide(decide::Arguments),
    /// Decide item by item at a terminal
    Triage(triage::Arguments),
    /// Give items one fix, and decide to implement it
    #[command(
        override_usage = "redress fix [PR] ID… --from-checkout|--patch FILE|--open|--take|--commit REV|… [--summary TEXT]\n       \
        redress fix [PR] --new --from-checkout|--patch FILE|--open [--summary TEXT]"
    )]
    Fix(Box<fix::Arguments>),
    /// Accept or dismiss what your own agent has proposed
    #[command(override_usage = "redress proposal [PR] ID --accept DIGEST|--dismiss|--restore")]
    Proposal(proposal::Arguments),
    /// Change how an item is published
    #[command(override_usage = "redress adjust [PR] ID… [OPTIONS]")]
    Adjust(adjust::Arguments),
    /// Add an update from the base branch to the round. `run` publishes it
    Update(update::Arguments),
    /// Prepare and publish what is decided
    Run(run::Arguments),
    /// Show whose turn it is on each of your pull requests, what blocks it, and what to do next
    Status(status::Arguments),
    /// Merge a pull request that nothing blocks
    Merge(merge::Arguments),
    /// Mark a draft ready for review
    Ready(merge::Ready),
    /// Add findings from a file to a pull request or the current branch
    Import(import::Arguments),
    /// Accept, edit or skip each finding of a file, and write out the approved ones
    Approve(approve::Arguments),
    /// Take back every decision that has not begun to go out
    Abort(PullName),
    /// List earlier runs, or show one with its log
    History(history::Arguments),
    /// Show a pull request's checks, reviews, conflicts, progress and commits
    Overview(PullName),
    /// Count your decisions for each reviewer, your time to answer, and repeated declines
    Insights(insights::Arguments),
    /// Bring your linked clone up to date with the branch
    UpdateCheckout(update_checkout::Arguments),
    /// Take an item out of its group of duplicates, or cut it into points
    #[command(override_usage = "redress split [PR] ID… [--points]")]
    Split(regroup::Split),
    /// Make the points of a comment one item again
    #[command(override_usage = "redress rejoin [PR] ID")]
    Rejoin(ItemName),
    /// Move your own comment or a set-aside item into the queue
    #[command(override_usage = "redress treat-as-feedback [PR] ID…")]
    TreatAsFeedback(ItemName),
    /// Always recommend declining feedback like this item
    #[command(override_usage = "redress suppress [PR] ID [OPTIONS]")]
    Suppress(suppress::Arguments),
    /// Show and approve the commit stacks of the branch here, and read your notes on them
    Stacks(stacks::Arguments),
    /// Serve your own agent over MCP, on standard input and output. It can read and propose
    Mcp,
    /// Read and change settings
    Config(config::Arguments),
    /// Sign in, check your accounts, or sign out
    Auth(auth::Arguments),
    /// Check accounts, the network, programs and files, and say how to put each right
    Doctor,
    /// Free the disk space of clones and work trees. Unpublished work is kept
    Clean(clean::Arguments),
}

impl WithApp {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let reminds = matches!(self, Self::Sync(_) | Self::List(_) | Self::Run(_) | Self::Doctor);
        let report = self.answer(context).await?;
        Ok(if reminds { update_checkout::remind(report, context).await } else { report })
    }

    async fn answer(self, context: &Context) -> Result<Report> {
        match self {
            Self::Sync(arguments) => sync::run(arguments, context).await,
            Self::Unfollow(arguments) => unfollow::run(arguments, context).await,
            Self::List(arguments) => list::run(arguments, context).await,
            Self::Show(arguments) => show::run(arguments, context).await,
            Self::Analyze(arguments) => analyze::run(arguments, context).await,
            Self::Intent(arguments) => intent::run(arguments, context).await,
            Self::Decide(arguments) => decide::run(arguments, context).await,
            Self::Triage(arguments) => triage::run(arguments, context).await,
            Self::Fix(arguments) => fix::run(*arguments, context).await,
            Self::Proposal(arguments) => proposal::run(arguments, context).await,
            Self::Adjust(arguments) => adjust::run(arguments, context).await,
            Self::Update(arguments) => update::run(arguments, context).await,
            Self::Run(arguments) => run::run(arguments, context).await,
            Self::Status(arguments) => status::run(arguments, context).await,
            Self::Merge(arguments) => merge::run(arguments, context).await,
            Self::Ready(arguments) => merge::ready(arguments, context).await,
            Self::Import(arguments) => import::run(arguments, context).await,
            Self::Approve(arguments) => approve::run(arguments, context).await,
            Self::Abort(arguments) => abort::run(arguments, context).await,
            Self::History(arguments) => history::run(arguments, context).await,
            Self::Overview(arguments) => overview::run(arguments, context).await,
            Self::Insights(arguments) => insights::run(arguments, context).await,
            Self::UpdateCheckout(arguments) => update_checkout::run(arguments, context).await,
            Self::Split(arguments) => regroup::split(arguments, context).await,
            Self::Rejoin(name) => regroup::rejoin(name, context).await,
            Self::TreatAsFeedback(name) => regroup::treat_as_feedback(name, context).await,
            Self::Suppress(arguments) => suppress::run(arguments, context).await,
            Self::Stacks(arguments) => stacks::run(arguments, context).await,
            Self::Mcp => mcp::run(context).await,
            Self::Config(arguments) => config::run(arguments, context).await,
            Self::Auth(arguments) => auth::run(arguments, context).await,
            Self::Doctor => doctor::run(context).await,
            Self::Clean(arguments) => clean::run(arguments, context).await,
        }
    }
}
