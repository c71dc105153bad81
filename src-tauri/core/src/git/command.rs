//! The one place that starts git.

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use crate::model::{Problem, ProblemCode, Result, Running, is_full_hash};
use crate::platform;
use crate::process::{Environment, Output, Program};

/// The first version that reads settings from the environment, which is how a token reaches it.
const OLDEST: (u32, u32) = (2, 31);
const LIMIT: Duration = Duration::from_secs(30 * 60);
const INSTALL: &str = "Install git 2.31 or newer from https://git-scm.com/downloads, then try again.";

/// Looks for git without starting it, and without waiting for the login shell.
pub fn find(environment: &Environment) -> Result<()> {
    if environment.is_known_to_lack("git") { Err(missing()) } else { Ok(()) }
}

fn missing() -> Problem {
    Problem::new(ProblemCode::GitMissing, "Git is not installed, or is not on PATH.", INSTALL)
}

pub async fn check(environment: &Environment) -> Result<()> {
    version(environment).await.map(drop)
}

/// The version of a git that is new enough.
pub async fn version(environment: &Environment) -> Result<String> {
    let output = Git::new(environment).args(["version"]).output().await?;
    let text = output.text();
    let version = text.trim_start_matches("git version ");
    let mut numbers = version.split('.').map(|part| part.parse::<u32>().ok());
    let cause = match (numbers.next().flatten(), numbers.next().flatten()) {
        (Some(major), Some(minor)) if (major, minor) >= OLDEST => return Ok(version.to_owned()),
        (Some(major), Some(minor)) => format!("Git {major}.{minor} is too old for Redress."),
        _ => format!("The installed git does not work: {}", said(&output)),
    };
    Err(Problem::new(ProblemCode::GitMissing, cause, INSTALL))
}

/// A git command. It runs no hooks, leaves nothing running, and speaks English so that we can read it.
#[must_use]
pub(super) struct Git<'a> {
    environment: Environment,
    program: Program<'a>,
    settings: Vec<(String, String)>,
    runs_hooks: bool,
}

impl<'a> Git<'a> {
    pub fn new(environment: &Environment) -> Self {
        let program = Program::new(environment, "git").limit(LIMIT);
        Self { environment: environment.clone(), program, settings: Vec::new(), runs_hooks: false }
            .settings([
                ("core.hooksPath", platform::NULL_DEVICE),
                ("core.fsmonitor", ""),
                ("gc.auto", "0"),
                ("maintenance.auto", "false"),
                ("submodule.recurse", "false"),
            ])
            .settings(platform::GIT_SETTINGS)
    }

    /// In the repository that `dir` is part of.
    pub fn inside(environment: &Environment, dir: &Path) -> Self {
        Self::new(environment).dir(dir)
    }

    pub fn args(self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        Self { program: self.program.args(args), ..self }
    }

    pub fn dir(self, dir: &Path) -> Self {
        Self { program: self.program.dir(dir), ..self }
    }

    pub fn env(self, name: &str, value: impl AsRef<OsStr>) -> Self {
        Self { program: self.program.env(name, value), ..self }
    }

    pub fn stdin(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { program: self.program.stdin(bytes), ..self }
    }

    pub fn limit(self, limit: Duration) -> Self {
        Self { program: self.program.limit(limit), ..self }
    }

    pub fn log(self, running: &'a Running) -> Self {
        Self { program: self.program.log(running), ..self }
    }

    /// Later settings win. They travel in the environment, where other users cannot read them.
    pub fn settings(
        mut self,
        settings: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        self.settings.extend(settings.into_iter().map(|(key, value)| (key.into(), value.into())));
        self
    }

    pub fn without_settings(self) -> Self {
        Self { settings: Vec::new(), ..self }
    }

    /// Hooks keep the person's locale.
    pub fn hooks(self, folder: &Path) -> Self {
        Self { runs_hooks: true, ..self.settings([("core.hooksPath", folder.to_string_lossy())]) }
    }

    /// The output, whatever the status.
    pub async fn output(self) -> Result<Output> {
        self.environment.which("git").ok_or_else(missing)?;
        let mut program = if self.runs_hooks { self.program } else { self.program.env("LC_ALL", "C") };
        let mut count: u64 = self
            .environment
            .get("GIT_CONFIG_COUNT")
            .and_then(|text| text.parse::<u32>().ok())
            .map_or(0, u64::from);
        for (key, value) in self.settings {
            program = program.env(&format!("GIT_CONFIG_KEY_{count}"), key);
            program = program.env(&format!("GIT_CONFIG_VALUE_{count}"), value);
            count += 1;
        }
        program.env("GIT_CONFIG_COUNT", count.to_string()).run().await
    }

    /// `what` completes "Git could not …".
    pub async fn run(self, what: &str) -> Result<Output> {
        let output = self.output().await?;
        if output.succeeded() { Ok(output) } else { Err(failed(what, &output)) }
    }

    pub async fn text(self, what: &str) -> Result<String> {
        Ok(self.run(what).await?.text())
    }

    /// The answer to a question that git may answer with "none".
    pub async fn answer(self) -> Result<Option<String>> {
        let output = self.output().await?;
        Ok(output.succeeded().then(|| output.text()))
    }
}

pub(super) fn failed(what: &str, output: &Output) -> Problem {
    let cause = format!("Git could not {what}: {}", said(output));
    if ["No space left", "quota exceeded", "File too large"].iter().any(|sign| cause.contains(sign)) {
        return Problem::new(ProblemCode::Storage, cause, "Free some disk space and try again.");
    }
    Problem::new(ProblemCode::Program, cause, "Correct what git names, then try again.")
}

/// Git's last words, ending as a sentence does.
pub(super) fn said(output: &Output) -> String {
    if output.timed_out {
        return "it did not finish in time.".to_owned();
    }
    let lines = output.tail.iter().filter(|line| !line.starts_with("hint:"));
    sentence(lines.map(|line| line.trim_start_matches("fatal:").trim_start_matches("error:")))
}

pub(super) fn sentence<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    const LINES: usize = 8;
    let lines: Vec<&str> = lines.map(str::trim).filter(|line| !line.is_empty()).collect();
    match lines[lines.len().saturating_sub(LINES)..].join(" ").trim_end_matches('.') {
        "" => "it gave no reason.".to_owned(),
        text => format!("{text}."),
    }
}

/// Only a full hash is ever passed as an id, so none can be read as an option or a revision expression.
pub(super) fn hash(id: &str) -> Result<&str> {
    if is_full_hash(id) {
        return Ok(id);
    }
    Err(Problem::usage(format!("{id:?} is not a full git hash."), "Give all 40 digits of the hash."))
}
