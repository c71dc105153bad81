//! Starts an agent in its sandbox, and tells which of its failures may come from that.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use regex::regex;

use super::transcript::shortened;
use super::{Launch, own_files};
use crate::log::StepHandle;
use crate::model::Result;
use crate::process::confinement::{Confinement, Reach, Sandbox, Sight, program_paths};
use crate::process::{Duplex, Program};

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

/// Advice if the text names a path that the sandbox hides.
pub(super) fn hidden_advice(sandbox: &Sandbox, text: &str) -> Option<String> {
    let path = shortened(sandbox.hidden_path(text)?, 200);
    Some(format!(
        "The agent is confined and cannot see {path}. If it needs that, add it to the setting `agent_folders`."
    ))
}

/// Advice if the failure that ended the agent reads as though it missed a file.
pub(super) fn failure_advice(sandbox: &Sandbox, text: &str) -> Option<String> {
    const ADVICE: &str = "The agent is confined, and sees neither your keyring nor most of your files. If it needs a \
        folder, add that to the setting `agent_folders`.";
    let missing = regex!(
        r"(?i)\b(?:EACCES|ENOENT|EROFS|bwrap:)|no such file|not found|cannot find|permission denied|read-only|not signed in"
    );
    hidden_advice(sandbox, text).or_else(|| missing.is_match(text).then(|| ADVICE.to_owned()))
}
