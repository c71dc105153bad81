//! The log file in the diagnostics: whether it works, and a report that carries it.

use std::path::Path;

use tracing::level_filters::LevelFilter;

use crate::model::{Problem, Result};
use crate::services::Services;
use crate::store::LogFile;
use crate::wire::{Diagnostic, DiagnosticArea as Area, DiagnosticStatus as Status, SaveReport};

pub fn check_log() -> Option<Diagnostic> {
    let checked = LogFile::in_use()?.and_then(|log| {
        if log.level == LevelFilter::OFF {
            return Ok((Status::Unused, "REDRESS_LOG turns it off.".to_owned()));
        }
        log.open().map_err(|error| Problem::io("write", &log.path, &error))?;
        if log.is_level_unknown {
            let next_step = "Set it to off, error, warn, info, debug or trace.";
            return Err(Problem::usage("REDRESS_LOG names no level, so Redress logs at info.", next_step));
        }
        Ok((Status::Ok, format!("It is kept in {}, at the level {}.", log.path.display(), log.level)))
    });
    Some(match checked {
        Ok((status, detail)) => Diagnostic::new(Area::Files, "Log", status, detail),
        Err(problem) => Diagnostic::troubled(Area::Files, "Log", Status::Warning, problem),
    })
}

pub async fn save_report(services: &Services, request: SaveReport) -> Result<String> {
    // The checks are worth saving even without the log, so the report says why that is missing.
    let log = LogFile::in_use().map(|log| log?.read()).unwrap_or(Ok(String::new()));
    let log =
        log.unwrap_or_else(|problem| format!("It cannot be read: {}\n", crate::trace::describe(&problem)));
    let name = format!("redress-report-{}.txt", services.home.now().strftime("%Y%m%d-%H%M%S"));
    let path = Path::new(&request.folder).join(name);
    std::fs::write(&path, format!("{}\nLog\n\n{log}", request.report))
        .map_err(|error| Problem::io("write", &path, &error))?;
    Ok(path.display().to_string())
}
