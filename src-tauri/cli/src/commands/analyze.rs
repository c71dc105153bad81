//! `redress analyze`: runs the rules and then the agent, and writes analysis files.

use clap::Args;
use redress_core::model::{Result, count};
use redress_core::wire::Renew;

use super::list::recommendation_words;
use crate::page::Page;
use crate::{Context, Report};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// Also renew the undecided analyses that Redress wrote
    #[arg(long)]
    reanalyze: bool,
    /// With --reanalyze, replace another tool's advice too
    #[arg(long, requires = "reanalyze")]
    replace: bool,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let app = &context.app;
    let selector = context.select_synced(arguments.pull.as_deref()).await?;
    let renew = match (arguments.reanalyze, arguments.replace) {
        (false, _) => Renew::Nothing,
        (true, false) => Renew::Own,
        (true, true) => Renew::All,
    };
    let analysed = context.progress.during("Analyse", app.analyze_selected(&selector, renew)).await?;

    let mut page = Page::default();
    let items = app.list(Some(&selector), true)?.into_iter().flat_map(|pull| pull.feedback);
    for item in items.filter(|item| analysed.written.contains(&item.id)) {
        page.line(format!("{}  {}: {}", item.id, recommendation_words(&item), item.title));
    }
    page.line(format!("Wrote {}.", count(analysed.written.len(), "analysis file")));
    if !analysed.undetermined.is_empty() {
        page.line(format!("The rules have no verdict on {}.", count(analysed.undetermined.len(), "item")));
    }
    if !analysed.failed.is_empty() {
        let ids: Vec<&str> = analysed.failed.iter().map(|id| id.as_str()).collect();
        page.line(format!("The agent gave no verdict on {}.", ids.join(", ")));
    }
    if !analysed.kept.is_empty() {
        let items = count(analysed.kept.len(), "item");
        page.line(format!(
            "Kept another tool's advice on {items}. To replace it, use --reanalyze --replace."
        ));
    }
    let did_part = !(analysed.written.is_empty() && analysed.undetermined.is_empty());
    let report = Report::new(page)
        .with("written", analysed.written)
        .with("undetermined", analysed.undetermined)
        .with("kept", analysed.kept)
        .with("failed", analysed.failed);
    Ok(report.failing(analysed.problems, did_part))
}
