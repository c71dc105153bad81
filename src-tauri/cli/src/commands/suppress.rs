//! `redress suppress`: "Always decline this".

use clap::Args;
use redress_core::model::{Result, SUPPRESSIONS_PATH, Suppression, count};
use redress_core::wire::{AddSuppression, OnItem, SuppressionTrial, TrySuppression};

use crate::page::{PLAIN, Page};
use crate::{Context, ItemName, Report};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    item: ItemName,
    /// Text that a comment must hold. Without it, Redress proposes a rule
    #[arg(long, value_name = "TEXT")]
    pattern: Option<String>,
    /// Text that the file's path must hold
    #[arg(long, value_name = "TEXT")]
    file: Option<String>,
    /// The category that the finding must have
    #[arg(long, value_name = "NAME")]
    category: Option<String>,
    /// Why such feedback is declined. Without it, the item's reply
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Add the rule to the repository's file, as a commit of the next run
    #[arg(long)]
    shared: bool,
    /// Show the rule and what it matches, and keep nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let OnItem { pull, id } = context.item(&arguments.item).await?;
    let try_rule =
        |rule| context.app.try_suppression(TrySuppression { pull: pull.clone(), id: id.clone(), rule });
    let proposed = try_rule(None).await?.rule;
    let base = match arguments.pattern {
        Some(pattern) => Suppression { pattern, reason: proposed.reason, ..Suppression::default() },
        None => proposed,
    };
    let rule = Suppression {
        pattern: base.pattern,
        category: arguments.category.or(base.category),
        file: arguments.file.or(base.file),
        reason: arguments.reason.unwrap_or(base.reason),
    };
    let trial = try_rule(Some(rule.clone())).await?;

    let mut page = describe(&trial);
    if !arguments.dry_run {
        context.app.add_suppression(AddSuppression { pull, rule, shared: arguments.shared }).await?;
        page.gap();
        page.line(match arguments.shared {
            true => format!("The next run adds the rule to {SUPPRESSIONS_PATH}."),
            false => "The rule is kept in your settings.".to_owned(),
        });
    }
    Ok(Report::new(page).with("rule", trial.rule).with("matches", trial.matches))
}

fn describe(trial: &SuppressionTrial) -> Page {
    let (mut page, rule) = (Page::default(), &trial.rule);
    page.line(format!("Pattern: {}", rule.pattern));
    rule.file.iter().for_each(|file| page.line(format!("File: {file}")));
    rule.category.iter().for_each(|category| page.line(format!("Category: {category}")));
    page.line(format!("Reason: {}", rule.reason));
    page.heading(format!("It matches {}", count(trial.matches.len(), "item")));
    for found in &trial.matches {
        let (pull, row) = (found.pull.label(), &found.row);
        page.add(PLAIN, "  ", format!("{pull} {}  {}: {}", row.id, row.author.login, row.title));
    }
    page
}
