//! `redress sync`: fetches pull requests into the cache.

use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Args;
use redress_core::app::{ListedPull, Selector};
use redress_core::model::{Problem, Pull, Result, count};

use crate::{Context, Page, Report};

#[derive(Args)]
pub struct Arguments {
    /// With none, all of your open pull requests
    #[arg(value_name = "PR")]
    pulls: Vec<String>,
    /// Ask as little as the window's polls do: an edited comment may show up to 10 minutes late
    #[arg(long, conflicts_with = "pulls")]
    quick: bool,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let mut named = Vec::new();
    for text in &arguments.pulls {
        named.push(match text.as_str() {
            "@" => context.select(Some(text)).await?,
            text if redress_core::board::bare_number(text).is_some() => context.select(Some(text)).await?,
            text => context.app.select_as_typed(text)?,
        });
    }
    let (pulls, problems) = if named.is_empty() {
        sync_all(arguments.quick, context).await?
    } else {
        sync_named(named, context).await?
    };

    let mut page = Page::default();
    for pull in &pulls {
        let waiting = pull.new_feedback.len() + pull.pending_decision.len();
        page.line(format!("{}  {}  ({waiting} waiting)", pull.name, pull.title));
    }
    if problems.is_empty() {
        page.line(format!("Synced {}.", count(pulls.len(), "pull request")));
    }
    Ok(Report::new(page).with("pulls", &pulls).failing(problems, !pulls.is_empty()))
}

async fn sync_all(is_quick: bool, context: &Context) -> Result<(Vec<ListedPull>, Vec<Problem>)> {
    let (progress, stored) = (&context.progress, AtomicUsize::new(0));
    let on_stored = |batch: &[Pull]| {
        progress.detail(&format!("{} read", stored.fetch_add(batch.len(), Ordering::Relaxed) + batch.len()));
    };
    let sync = async { context.app.sync(is_quick, &on_stored).await };
    let problems = progress.during("Sync your pull requests", sync).await?;
    Ok((context.app.list(None, false)?, problems))
}

async fn sync_named(named: Vec<Selector>, context: &Context) -> Result<(Vec<ListedPull>, Vec<Problem>)> {
    let (mut pulls, mut problems) = (Vec::new(), Vec::new());
    for selector in named {
        context.check_cancelled()?;
        match context.sync(&selector.pull).await {
            Ok(pull) => {
                pulls.extend(context.app.list(Some(&Selector { pull: pull.key, ..selector }), false)?)
            }
            Err(problem) => problems.push(problem),
        }
    }
    Ok((pulls, problems))
}
