//! The diagnosis of whether an agent is confined on this machine.

use crate::model::Problem;
use crate::platform::sandbox::can_close_abstract_sockets;
use crate::process::confinement::Confinement;
use crate::services::Services;
use crate::wire::{Diagnostic, DiagnosticArea::Programs, DiagnosticStatus as Status};

const NAME: &str = "Confinement";

/// What is lacking is a warning only if an agent is `in_use`.
pub async fn check_confinement(services: &Services, in_use: bool) -> Diagnostic {
    let problem = match Confinement::find(&services.home.environment).await {
        Ok(Confinement::Works(bwrap)) if can_close_abstract_sockets() => {
            return Diagnostic::of(
                Programs,
                NAME,
                Ok(format!("Agents are confined, by {}.", bwrap.display())),
            );
        }
        Ok(Confinement::Works(_)) => Problem::blocked(
            "Agents are confined, but this kernel lets them reach abstract sockets, such as an X server's.",
            "Use Linux 6.12 or newer, with Landlock switched on.",
        ),
        Ok(Confinement::Absent(problem)) => {
            Problem::blocked(format!("Agents are not confined. {}", problem.cause), problem.next_step)
        }
        Err(problem) => {
            return Diagnostic::troubled(
                Programs,
                NAME,
                if in_use { Status::Failed } else { Status::Unused },
                problem,
            );
        }
    };
    Diagnostic::troubled(Programs, NAME, if in_use { Status::Warning } else { Status::Unused }, problem)
}
