//! Starts an agent in its sandbox, and tells which of its failures may come from that.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use regex::regex;

use super::transcript::shortened;
use super::{Launch, own_files};
use crate::log::StepHandle;
use crate::model::{Problem, Result};
use crate::process::confinement::{Confinement, Reach, Sandbox, Sight, program_paths};
use crate::process::{Duplex, Program};

const FOLDERS: &str = "Agent folders (`agent_folders`) in Settings › Defaults";

/// Where an agent works, and what it sees from there.
pub struct Workplace<'a> {
    pub checkout: &'a Path,
    pub confinement: Confinement,
    /// What it sees beside its checkout, its programs and its own files.
    pub reach: Reach,
    /// A folder of Redress's for what lasts as long as the run.
    pub scratch: &'a Path,
}

pub(super) async fn start(
    launch: &Launch,
    place: Workplace<'_>,
    step: &StepHandle,
) -> Result<(Option<Sandbox>, Duplex)> {
    let Workplace { checkout, confinement, mut reach, scratch } = place;
    let Launch { environment, program, args, .. } = launch;
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    let environment = &environment.without(&own_files::add(&mut reach, &name, environment));
    let bwrap = match confinement {
        Confinement::Works(bwrap) => bwrap,
        Confinement::Absent(problem) => {
            step.output(format!("The agent is not confined, and can read your files. {}", problem.cause));
            return Ok((None, Program::new(environment, program).args(args).dir(checkout).start()?));
        }
    };
    let programs: Vec<PathBuf> = own_files::clients(environment).chain([program.clone()]).collect();
    reach.add(Sight::Write, [checkout.to_owned()]);
    reach.add(Sight::Found, program_paths(environment, &programs, args));
    let command = [program.into()].into_iter().chain(args.iter().map(OsString::from)).collect();
    let (sandbox, child) = Sandbox::start(&bwrap, environment, (command, checkout), reach, scratch).await?;
    Ok((Some(sandbox), child))
}

/// What the agent lacks, if the text names a path that the sandbox hides.
pub(super) fn hidden_path(sandbox: &Sandbox, text: &str) -> Option<Problem> {
    let path = shortened(sandbox.hidden_path(text)?, 200);
    let cause = format!("The agent is confined and cannot see {path}.");
    Some(Problem::blocked(cause, format!("If it needs that, add it to {FOLDERS}.")))
}

/// Adds what confinement may have to do with the failure that ended the agent. A hidden path comes first.
pub(super) fn explain(sandbox: &Sandbox, problem: &mut Problem) {
    let missing = regex!(
        r"(?i)\b(?:EACCES|ENOENT|EROFS|bwrap:)|no such file|not found|cannot find|permission denied|read-only|not signed in"
    );
    if let Some(hidden) = hidden_path(sandbox, &problem.cause) {
        problem.cause = format!("{} {}", hidden.cause, problem.cause);
        problem.next_step = format!("{} {}", hidden.next_step, problem.next_step);
    } else if missing.is_match(&problem.cause) {
        problem.next_step += &format!(
            " The agent is confined, and sees neither your keyring nor most of your files. If it needs a folder, add that to {FOLDERS}."
        );
    }
}
