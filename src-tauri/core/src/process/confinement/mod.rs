//! Starts a program under bubblewrap, where it sees the system and only the paths that it is given.

mod copies;
mod mounts;
mod programs;
mod sandbox;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use regex::regex;

pub use mounts::Sight;
pub use programs::{entries, program_paths};
pub use sandbox::{Reach, Sandbox};

use self::mounts::{Kind, Mount, Route, mounts};
use super::{Environment, Program};
use crate::model::{Problem, ProblemCode, Result};
use crate::platform::{self, sandbox as linux};

const TRIAL_LIMIT: Duration = Duration::from_secs(20);

#[derive(Clone, Debug)]
pub enum Confinement {
    /// With the path of `bwrap`.
    Works(PathBuf),
    /// The system has none, or forbids it.
    Absent(Problem),
}

impl Confinement {
    /// Tries it on a shell. A bubblewrap that fails for a reason of its own is an error, and not `Absent`.
    pub async fn find(environment: &Environment) -> Result<Self> {
        let absent = |cause: String, next_step: &str| Ok(Self::Absent(Problem::blocked(cause, next_step)));
        if !linux::CAN_CONFINE {
            let next_step = "Read each reply and diff of the agent before you publish.";
            return absent("Redress can confine an agent only on Linux.".to_owned(), next_step);
        }
        let Some(bwrap) = environment.which("bwrap") else {
            return absent("Bubblewrap is not installed.".to_owned(), "Install the package bubblewrap.");
        };
        let trial = Program::new(environment, &bwrap).args(options(&mounts(system())));
        let output = trial.args(["--", platform::SHELL, "-c", ":"]).limit(TRIAL_LIMIT).run().await?;
        if output.succeeded() {
            return Ok(Self::Works(bwrap));
        }
        let said = output.tail.join(" ");
        let said = said.trim().trim_end_matches('.');
        let forbidden = format!("The system forbids bubblewrap its user namespace ({said}).");
        if regex!("[ug]id map: Permission denied").is_match(said) {
            absent(forbidden, linux::ALLOW_IN_APPARMOR)
        } else if regex!("namespace|not permitted|Permission denied").is_match(said) {
            absent(forbidden, linux::ALLOW_IN_KERNEL)
        } else {
            let said = if said.is_empty() { "it gave no answer" } else { said };
            let cause = format!("Bubblewrap, which confines the agent, failed ({said}).");
            Err(Problem::new(ProblemCode::Program, cause, "Try again, or reinstall the package bubblewrap."))
        }
    }
}

fn system() -> Vec<(Route, Kind)> {
    let shown = linux::SYSTEM_PATHS.iter().map(|path| (*path, Kind::Seen(Sight::Read)));
    let shared = linux::SHARED_FOLDERS.iter().map(|path| (*path, Kind::Seen(Sight::Empty)));
    let kernel = linux::KERNEL_FOLDERS.map(|(path, option)| (path, Kind::Kernel(option)));
    shown.chain(shared).chain(kernel).map(|(path, kind)| (Route::to(path.as_ref()), kind)).collect()
}

/// There is no `--new-session`. Every child of Redress has a session with no terminal already, and in that one
/// the sandbox's first process is killed with the group, which ends all the others.
fn options(mounts: &[Mount]) -> Vec<OsString> {
    let mut options =
        vec!["--unshare-user", "--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL"];
    // Without this, root cannot make the user namespace of an agent's own sandbox.
    if linux::is_root() {
        options.extend(["--cap-add", "CAP_SETFCAP"]);
    }
    options.into_iter().map(OsString::from).chain(mounts.iter().flat_map(Mount::options)).collect()
}
