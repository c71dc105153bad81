//! `redress doctor`: checks accounts, the network, programs and files.

use redress_core::model::{Problem, Result};
use redress_core::wire::DiagnosticStatus;

use crate::page::{DIM, PLAIN, Page, RED, YELLOW};
use crate::{Context, Report};

pub async fn run(context: &Context) -> Result<Report> {
    let diagnosis = context.progress.during("Run the checks", context.app.diagnose()).await?;
    let mut page = Page::default();
    for line in diagnosis.report.lines() {
        let style = match line.split(' ').next() {
            Some("FAILED") => RED,
            Some("warning") => YELLOW,
            Some("unused" | "untried") => DIM,
            _ => PLAIN,
        };
        page.add(style, "", line);
    }
    let failed = diagnosis.checks.iter().filter(|check| check.status == DiagnosticStatus::Failed);
    let mut names: Vec<&str> = failed.map(|check| check.name.as_str()).collect();
    names.dedup();
    let cause = format!("These checks failed: {}.", names.join(", "));
    let problems = (!names.is_empty()).then(|| Problem::blocked(cause, "Each has its remedy in the report."));
    let report = Report::new(page).with("checks", &diagnosis.checks).with("report", &diagnosis.report);
    Ok(report.failing(problems, false))
}
