//! `redress import`: attaches a file's findings to a pull request or to the current branch.

use std::path::{Path, PathBuf};

use clap::Args;
use redress_core::app::FindingsFile;
use redress_core::model::{Result, count};

use crate::Report;
use crate::context::{Context, here, interrupted};
use crate::page::{DIM, PLAIN, Page, YELLOW, joined, place, word};

#[derive(Args)]
pub struct Arguments {
    /// Findings as Markdown or JSON, git-review's feedback, a tuicr review, a log, or text. - is standard input
    file: PathBuf,
    /// The pull request. With none, the branch that is checked out here
    #[arg(long = "pr", value_name = "PR")]
    pull: Option<String>,
    /// Count the branch's commits from this branch or commit from now on, in place of the upstream
    #[arg(long, value_name = "REVISION", conflicts_with = "pull")]
    base: Option<String>,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let file = read(arguments.file).await?;
    if let Some(base) = arguments.base.as_deref() {
        context.app.open_branch(&here(), Some(base)).await?;
    }
    let selector = context.select_synced(Some(arguments.pull.as_deref().unwrap_or("@"))).await?;
    let imported = context.progress.during("Import", context.app.import(&selector.pull, &file)).await?;
    let name = context.app.list(Some(&selector), false)?.pop().map(|pull| pull.name).unwrap_or_default();

    let mut page = Page::default();
    for finding in &imported.findings {
        page.add(if finding.is_new { PLAIN } else { DIM }, "", format!("{}  {}", finding.id, finding.title));
        let known = if finding.is_new { "" } else { "imported before" }.to_owned();
        let details = joined([word(finding.severity), place(finding.path.as_deref(), finding.line), known]);
        if !details.is_empty() {
            page.detail(details);
        }
    }
    imported.notes.iter().for_each(|note| page.add(YELLOW, "", note));
    let added = imported.findings.iter().filter(|finding| finding.is_new).count();
    page.line(format!("Found {}, and added {added} to {name}.", count(imported.findings.len(), "finding")));
    let report = Report::new(page).with("pull", name).with("format", imported.format).with("added", added);
    Ok(report.with("findings", imported.findings).with("notes", imported.notes))
}

/// Reading a pipe can block, so the file is read on a thread that Ctrl-C need not wait for.
pub async fn read(path: PathBuf) -> Result<FindingsFile> {
    let read = move || match path == Path::new("-") {
        true => FindingsFile::read("Standard input", std::io::stdin()),
        false => FindingsFile::open(&path),
    };
    tokio::task::spawn_blocking(read).await.map_err(|_| interrupted())?
}
