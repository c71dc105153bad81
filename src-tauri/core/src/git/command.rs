//! The one place that starts git.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use crate::log::{StepHandle, locked};
use crate::model::{Problem, ProblemCode, Result, is_full_hash};
use crate::platform;
use crate::process::{Environment, Output, Program};

/// The first version that reads settings from the environment, which is how a token reaches it.
const OLDEST: (u32, u32) = (2, 31);
/// The first version that has `patch-id --verbatim`, which tells whether a stack has changed.
const BRANCHES: (u32, u32) = (2, 39);
/// The first version that runs hooks which are defined in its settings, whatever `core.hooksPath` says.
pub(super) const CONFIGURED_HOOKS: (u32, u32) = (2, 54);
/// Commands that write no ref and no index, and so start no hook.
const READERS: &str = "cat-file commit-tree config for-each-ref fsck hash-object ls-files ls-remote ls-tree \
    merge-base pack-objects rev-list rev-parse";
const LIMIT: Duration = Duration::from_secs(30 * 60);
const INSTALL: &str = "Install git 2.31 or newer from https://git-scm.com/downloads, then try again.";

/// Looks for git without starting it, and without waiting for the login shell.
pub fn find(environment: &Environment) -> Result<()> {
    if environment.is_known_to_lack("git") { Err(missing()) } else { Ok(()) }
}

fn missing() -> Problem {
    Problem::new(ProblemCode::GitMissing, "Git is not installed, or is not on PATH.", INSTALL)
}

/// The version of a git that is new enough.
pub async fn version(environment: &Environment) -> Result<String> {
    Ok(read_version(environment).await?.0)
}

/// Fails unless git is new enough to review local branches.
pub async fn require_for_branches(environment: &Environment) -> Result<()> {
    let (major, minor) = release(environment).await?;
    if (major, minor) >= BRANCHES {
        return Ok(());
    }
    Err(Problem::blocked(
        format!("Git {major}.{minor} is enough for pull requests, but too old to review local branches."),
        "For those, install git 2.39 or newer from https://git-scm.com/downloads, and start Redress again.",
    ))
}

/// The major and minor version. It is remembered, because a clone is opened for every item that is shown.
pub(super) async fn release(environment: &Environment) -> Result<(u32, u32)> {
    static KNOWN: Mutex<BTreeMap<PathBuf, (u32, u32)>> = Mutex::new(BTreeMap::new());

    let git = environment.which("git").ok_or_else(missing)?;
    if let Some(&release) = locked(&KNOWN).get(&git) {
        return Ok(release);
    }
    let (_, release) = read_version(environment).await?;
    locked(&KNOWN).insert(git, release);
    Ok(release)
}

async fn read_version(environment: &Environment) -> Result<(String, (u32, u32))> {
    let output = Git::new(environment).args(["version"]).start().await?;
    let text = output.text();
    let version = text.trim_start_matches("git version ");
    let mut numbers = version.split('.').map(|part| part.parse::<u32>().ok());
    let cause = match (numbers.next().flatten(), numbers.next().flatten()) {
        (Some(major), Some(minor)) if (major, minor) >= OLDEST => {
            return Ok((version.to_owned(), (major, minor)));
        }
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
    /// Its first argument, its folder and its `GIT_DIR`, which tell what hooks it could start.
    name: Option<String>,
    dir: Option<PathBuf>,
    git_dir: Option<PathBuf>,
}

impl<'a> Git<'a> {
    pub fn new(environment: &Environment) -> Self {
        Self { runs_hooks: false, ..Self::plain(environment) }
            .settings([
                ("core.hooksPath", platform::NULL_DEVICE),
                ("core.fsmonitor", ""),
                ("gc.auto", "0"),
                ("maintenance.auto", "false"),
                ("submodule.recurse", "false"),
            ])
            .settings(platform::GIT_SETTINGS)
    }

    /// Git as the person would run it: with hooks, in their language, and with no setting of ours.
    pub fn plain(environment: &Environment) -> Self {
        Self {
            environment: environment.clone(),
            program: Program::new(environment, "git").limit(LIMIT),
            settings: Vec::new(),
            runs_hooks: true,
            name: None,
            dir: None,
            git_dir: None,
        }
    }

    /// `git init`, in the formats that git2 reads.
    pub fn init(environment: &Environment, dir: &Path) -> Self {
        let git = Self::inside(environment, dir).env("GIT_DEFAULT_HASH", "sha1");
        git.env("GIT_DEFAULT_REF_FORMAT", "files").args(["init", "--quiet", "--template="])
    }

    /// In the repository that `dir` is part of.
    pub fn inside(environment: &Environment, dir: &Path) -> Self {
        Self::new(environment).dir(dir)
    }

    pub fn args(self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut args = args.into_iter().peekable();
        let name = self.name.or_else(|| Some(args.peek()?.as_ref().to_string_lossy().into_owned()));
        Self { program: self.program.args(args), name, ..self }
    }

    pub fn dir(self, dir: &Path) -> Self {
        Self { program: self.program.dir(dir), dir: Some(dir.to_owned()), ..self }
    }

    pub fn env(self, name: &str, value: impl AsRef<OsStr>) -> Self {
        let git_dir = if name == "GIT_DIR" { Some(value.as_ref().into()) } else { self.git_dir };
        Self { program: self.program.env(name, value), git_dir, ..self }
    }

    pub fn stdin(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { program: self.program.stdin(bytes), ..self }
    }

    pub fn limit(self, limit: Duration) -> Self {
        Self { program: self.program.limit(limit), ..self }
    }

    pub fn log(self, running: &'a StepHandle) -> Self {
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

    /// The output, whatever the status.
    pub async fn output(mut self) -> Result<Output> {
        let hooks = self.configured_hooks().await?;
        self.settings(hooks.into_iter().map(|name| (format!("{name}.enabled"), "false"))).start().await
    }

    /// Each `hook.<name>` that this command must not run. Git 2.54 switches them off only by name.
    async fn configured_hooks(&mut self) -> Result<Vec<String>> {
        let only_reads = READERS.split(' ').any(|name| self.name.as_deref() == Some(name));
        if self.runs_hooks || only_reads || release(&self.environment).await? < CONFIGURED_HOOKS {
            return Ok(Vec::new());
        }
        let mut git = Git::new(&self.environment).args(["config", "-z", "--name-only", "--list"]);
        if let Some(dir) = &self.dir {
            git = git.dir(dir);
        }
        if let Some(dir) = &self.git_dir {
            git = git.env("GIT_DIR", dir);
        }
        let output = git.start().await?;
        if !output.succeeded() {
            return Err(failed("read its settings", &output));
        }
        let text = String::from_utf8_lossy(&output.stdout);
        let names = text.split('\0').filter_map(|key| key.strip_suffix(".event"));
        Ok(names.filter(|name| name.starts_with("hook.")).map(str::to_owned).collect())
    }

    async fn start(self) -> Result<Output> {
        self.environment.which("git").ok_or_else(missing)?;
        let mut program = if self.runs_hooks { self.program } else { self.program.env("LC_ALL", "C") };
        let inherited = self.environment.get("GIT_CONFIG_COUNT").and_then(|text| text.parse::<u32>().ok());
        for (index, (key, value)) in (inherited.map_or(0, u64::from)..).zip(self.settings) {
            program = program.env(&format!("GIT_CONFIG_KEY_{index}"), key);
            program = program.env(&format!("GIT_CONFIG_VALUE_{index}"), value);
            program = program.env("GIT_CONFIG_COUNT", (index + 1).to_string());
        }
        program.run().await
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
