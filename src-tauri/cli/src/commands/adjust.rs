//! `redress adjust`: the choices that the window's preview offers for one item.

use clap::{ArgGroup, Args};
use redress_core::model::{Choice, CommitId, Problem, PullKey, Result};
use redress_core::wire::{Adjust, Adjustment, OnItem, OnPull};

use crate::{Context, ItemName, Report};

#[derive(Args)]
#[command(group(ArgGroup::new("changes").required(true).multiple(true)))]
pub struct Arguments {
    #[command(flatten)]
    item: ItemName,
    /// Send no reply, and leave the thread open
    #[arg(long, group = "changes", conflicts_with = "accept")]
    skip: bool,
    /// Send the reply after all
    #[arg(long, group = "changes")]
    accept: bool,
    /// Whether to resolve the thread, whatever the settings say
    #[arg(long, group = "changes", value_name = "true|false", hide_possible_values = true)]
    resolve: Option<bool>,
    /// Whether to add a 👍 to the comment of an item that is done
    #[arg(long, group = "changes", value_name = "true|false", hide_possible_values = true)]
    thumbs_up: Option<bool>,
    /// The title of the follow-up issue. Empty for the item's title
    #[arg(long, group = "changes", value_name = "TEXT", allow_hyphen_values = true)]
    issue_title: Option<String>,
    /// The text of the follow-up issue. Empty for the reviewer's words
    #[arg(long, group = "changes", value_name = "TEXT", allow_hyphen_values = true)]
    issue_body: Option<String>,
    /// The commit that the fix joins, or auto
    #[arg(long, group = "changes", value_name = "HASH")]
    target: Option<String>,
    /// You have read the fix, so its code may run. It needs the digest that show or run printed with it
    #[arg(long, group = "changes", value_name = "DIGEST", num_args = 0..=1, require_equals = true)]
    seen: Option<Option<String>>,
    /// The subject of the fix's commit, where that is no fixup. Empty for the fix's summary
    #[arg(long, group = "changes", value_name = "TEXT")]
    subject: Option<String>,
    /// Make the fix on the pull request below, which wrote its lines
    #[arg(long, group = "changes")]
    on_parent: bool,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    context.for_each(&arguments.item, async |item| adjust(item, &arguments, context).await).await
}

async fn adjust(item: OnItem, arguments: &Arguments, context: &Context) -> Result<Report> {
    let mut changes = Vec::new();
    changes.extend(arguments.skip.then_some(Adjustment::Choice { choice: Choice::Skip }));
    changes.extend(arguments.accept.then_some(Adjustment::Choice { choice: Choice::Accept }));
    changes.extend(arguments.resolve.map(|resolve| Adjustment::Resolve { resolve }));
    changes.extend(arguments.thumbs_up.map(|add| Adjustment::ThumbsUp { add }));
    let (title, body) = (arguments.issue_title.clone(), arguments.issue_body.clone());
    changes.extend((title.is_some() || body.is_some()).then_some(Adjustment::Issue { title, body }));
    if let Some(digest) = &arguments.seen {
        // The value is optional only so that this can say where to find it.
        let digest = digest.as_ref().ok_or_else(|| {
            let next_step =
                format!("Read it with `redress show {}`, and pass its digest as --seen=DIGEST.", item.id);
            Problem::usage("--seen does not say which version of the fix you have read.", next_step)
        })?;
        // It goes first, so that a wrong digest leaves everything as it was.
        changes.insert(0, Adjustment::Seen { digest: digest.trim().to_lowercase() });
    }
    changes.extend(arguments.subject.clone().map(|text| Adjustment::Subject { text: Some(text) }));
    if let Some(hash) = &arguments.target {
        changes.push(Adjustment::Target { commit: target(hash, &item.pull, context).await? });
    }
    for change in changes {
        context.app.adjust(Adjust { pull: item.pull.clone(), id: item.id.clone(), change }).await?;
    }
    if arguments.on_parent {
        let change = context.app.move_fix(item.clone()).await?;
        let parent = change.parent.label();
        let text =
            format!("{}: its fix is {} of {parent}. To publish it: redress run {parent}", item.id, change.id);
        return Ok(Report::of(text).with("item", context.listed(&item)?).with("change", change));
    }
    Ok(Report::of(format!("{}: adjusted", item.id)).with("item", context.listed(&item)?))
}

async fn target(hash: &str, pull: &PullKey, context: &Context) -> Result<Option<CommitId>> {
    let prefix = hash.trim().to_lowercase();
    if prefix == "auto" {
        return Ok(None);
    }
    let commits = context.app.browse(OnPull { pull: pull.clone() }).await?.commits;
    let mut named = commits.into_iter().map(|commit| commit.id).filter(|id| id.as_str().starts_with(&prefix));
    match (named.next(), named.next()) {
        (Some(only), None) if prefix.len() >= 4 => Ok(Some(only)),
        _ => Err(Problem::blocked(
            format!("{hash} is not one commit of {}.", pull.label()),
            "Give its hash, or auto.",
        )),
    }
}
