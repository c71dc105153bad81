//! `redress clean`: shows what Redress keeps on disk, and removes what it can make again.

use clap::Args;
use redress_core::model::Result;
use redress_core::wire::{DiskPart, DiskUse, OnRepo};

use crate::page::{Page, joined};
use crate::{Context, Report};

#[derive(Args)]
pub struct Arguments {
    /// Only this repository, whose clone goes even if it has an open pull request
    #[arg(long, value_name = "OWNER/REPO")]
    repo: Option<String>,
    /// Only show what is on disk
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(mut arguments: Arguments, context: &Context) -> Result<Report> {
    arguments.repo = context.repo(arguments.repo)?;
    let app = &context.app;
    if arguments.dry_run {
        let mut disk = app.disk_use().await?;
        disk.repos
            .retain(|one| arguments.repo.as_ref().is_none_or(|repo| repo.eq_ignore_ascii_case(&one.repo)));
        return Ok(Report::new(usage(&disk)).with("disk", disk));
    }
    let cleaned = context.progress.during("Clean up", app.clean(OnRepo { repo: arguments.repo })).await?;
    let mut page = Page::default();
    for removed in &cleaned.removed {
        let repo = removed.repo.as_deref().unwrap_or_default();
        let what = match removed.part {
            DiskPart::Clone => format!("the clone of {repo}"),
            DiskPart::CheckTree => format!("the work tree of {repo}"),
            DiskPart::Leftovers => "what interrupted work left behind".to_owned(),
        };
        page.line(format!("Removed {what} ({}).", bytes(removed.bytes)));
    }
    cleaned.kept.iter().for_each(|kept| page.line(format!("Kept {}: {}", kept.repo, kept.reason)));
    let disk = app.disk_use().await?;
    page.line(format!("Freed {}. Redress now uses {}.", bytes(cleaned.freed), bytes(disk.total)));
    let report = Report::new(page).with("freed", cleaned.freed).with("removed", &cleaned.removed);
    Ok(report
        .with("kept", &cleaned.kept)
        .with("disk", disk)
        .failing(cleaned.problems, !cleaned.removed.is_empty()))
}

fn usage(disk: &DiskUse) -> Page {
    let mut page = Page::of(format!("{} in {}", bytes(disk.total), disk.path));
    for one in &disk.repos {
        let parts =
            [("clone", one.clone), ("work tree", one.check_tree), ("in your editor", one.editor_trees)];
        let parts = parts.into_iter().filter(|(_, size)| *size > 0);
        let sizes = joined(parts.map(|(name, size)| format!("{name} {}", bytes(size))));
        page.line(format!("  {}/{}: {sizes}", one.host, one.repo));
    }
    page.line(format!("  Database: {}\n  Other: {}", bytes(disk.database), bytes(disk.other)));
    page
}

fn bytes(count: u64) -> String {
    match count {
        0..1_000_000 => format!("{} kB", count.div_ceil(1000)),
        1_000_000..1_000_000_000 => format!("{:.1} MB", count as f64 / 1e6),
        _ => format!("{:.1} GB", count as f64 / 1e9),
    }
}
