//! The check of every query that Redress reads a host with.

use crate::forge::{Difference, Trial};
use crate::model::{Problem, Result, and_list};
use crate::services::Services;
use crate::wire::{Diagnostic, DiagnosticArea as Area, DiagnosticStatus as Status};

/// Someone with no pull request of their own can add one, and the queries are then tried on that.
pub async fn try_queries(services: &Services, host: &str) -> Result<Trial> {
    let mut followed = Vec::new();
    for seen in services.home.db.sync_records(host)?.pulls.into_values() {
        if seen.is_open && !seen.is_listed {
            let work = services.home.db.work(&seen.key)?;
            followed
                .extend((!work.is_removed && (seen.is_mine || work.is_added)).then_some((seen.key, seen.id)));
        }
    }
    Ok(services.accounts.forge(host).await?.try_reads(&followed).await)
}

pub fn check_queries(host: &str, trial: Result<Trial>) -> Vec<Diagnostic> {
    let name = format!("Queries to {host}");
    let Ok(trial) = trial else {
        let detail = "Not tried, because of the trouble with this account.";
        return vec![Diagnostic::new(Area::Queries, &name, Status::Untried, detail)];
    };
    let mut checks = Vec::new();
    for Difference { name, fields, loss, problem, is_vital } in trial.differences {
        // The account's own lines have said it, with its link.
        if problem.needs.is_some() && trial.problems.iter().any(|it| it.cause.ends_with(&problem.cause)) {
            continue;
        }
        let fields = fields.map(|fields| format!(" This concerns {fields}.")).unwrap_or_default();
        let problem = Problem { cause: format!("{loss} {}{fields}", problem.cause), ..problem };
        let status = if is_vital { Status::Failed } else { Status::Warning };
        checks.push(Diagnostic::troubled(Area::Queries, name, status, problem));
    }
    if trial.sound > 0 {
        let on =
            if trial.pulls.is_empty() { String::new() } else { format!(", on {}", and_list(&trial.pulls)) };
        let detail = format!("Answered as expected: {}{on}.", trial.sound);
        checks.push(Diagnostic::new(Area::Queries, &name, Status::Ok, detail));
    }
    for (reason, features) in trial.untried {
        let detail =
            format!("Not tried, because {reason}: queries for {}.", and_list(&features).to_lowercase());
        checks.push(Diagnostic::new(Area::Queries, &name, Status::Untried, detail));
    }
    checks.extend(trial.write_limits.map(|limits| {
        let detail = format!("Not tried, because these checks only read. {limits}");
        Diagnostic::new(Area::Queries, &format!("Writing to {host}"), Status::Untried, detail)
    }));
    checks
}
