//! Runs `setup` and `check` in the work tree, as seldom as it can.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::failure::{Command, Ending, Failure, READ_LINES, cause};
use super::{Request, Stop};
use crate::git::objects::{Node, Objects, Oid, commit_id};
use crate::log::StepHandle;
use crate::model::{
    CheckResult, CommitId, Held, HeldReason, Phase, Problem, ProblemCode, Result, StepState, digest,
};
use crate::process::Program;
use crate::trace::OrLog;

pub struct Checks<'a> {
    request: Request<'a>,
    objects: Objects,
    setup: Option<&'a str>,
    check: Option<&'a str>,
    /// This build's results by tree, so that a retry runs each only once.
    known: HashMap<Oid, Option<Failure>>,
}

/// The last `setup` that succeeded in a work tree.
#[derive(Serialize, Deserialize)]
struct SetUp {
    line: String,
    tree: String,
    /// When the work tree's `.git` was made, on file systems that record it.
    born: Option<SystemTime>,
    /// The untracked names that it left at the root. Cleaning removes those that git does not ignore.
    left: Vec<String>,
}

impl<'a> Checks<'a> {
    pub fn new(request: Request<'a>) -> Result<Self> {
        let line = |line: &'a Option<String>| line.as_deref().map(str::trim).filter(|line| !line.is_empty());
        let (setup, check) = (line(&request.settings.setup), line(&request.settings.check));
        Ok(Self {
            request,
            objects: Objects::open(request.repo.bare())?,
            setup,
            check,
            known: HashMap::new(),
        })
    }

    pub fn is_set(&self) -> bool {
        self.check.is_some()
    }

    pub fn has_setup(&self) -> bool {
        self.setup.is_some()
    }

    /// Checks a fix, an update or a restack, as `what` calls it. Only if that fails is the commit before it checked too: the head, or the last fix.
    pub async fn judge(
        &mut self,
        (before, after): (&Node, &Node),
        what: &str,
        anyway: bool,
        step: &StepHandle,
    ) -> Result<Option<CheckResult>, Stop> {
        if !self.is_set() {
            return Ok(None);
        }
        let Some(failure) = self.failure(after, Some(step), what).await? else {
            return Ok(Some(CheckResult::Passed));
        };
        // One failure can hide another, so two failures are never compared. They say nothing about the fix.
        let (result, cause, code) = match self.failure(before, None, what).await? {
            None => (CheckResult::Failed, format!("and passes without this {what}"), ProblemCode::Program),
            Some(_) => (
                CheckResult::Inconclusive,
                format!("and fails without this {what} too, so nothing was checked"),
                ProblemCode::Blocked,
            ),
        };
        let cause = format!("{}, {cause}.", failure.summary());
        if anyway {
            step.output(format!("{cause} It is included anyway, as you asked."));
            return Ok(Some(result));
        }
        let change = if what == "fix" { ", edit or drop" } else { " or drop" };
        let next_step = match failure.ending {
            Ending::TimedOut(_) => {
                format!(
                    "Raise the time limit (check_seconds), or retry{change} the {what}, or include it anyway."
                )
            }
            Ending::Status(_) | Ending::Killed if result == CheckResult::Inconclusive => {
                format!("Mend the branch or the command and retry, or include the {what} anyway.")
            }
            Ending::Status(_) | Ending::Killed => {
                format!("Retry{change} the {what}, or include it anyway.")
            }
        };
        let problem = Problem::new(code, cause, next_step);
        Err(Stop::Fix(Held { output: failure.cause, ..Held::new(HeldReason::CheckFailed, problem) }))
    }

    /// How the check fails at a commit, if it does. With no `step`, it is the baseline and gets its own.
    async fn failure(
        &mut self,
        node: &Node,
        step: Option<&StepHandle>,
        what: &str,
    ) -> Result<Option<Failure>> {
        let Some(check) = self.check else { return Ok(None) };
        if let Some(known) = self.known.get(&node.tree) {
            return Ok(known.clone());
        }
        let key = self.key(node);
        let result = match (self.stored(node), step) {
            (Some(stored), step) => {
                if let Some(step) = step {
                    step.output(format!("{check} has run on these same files before."));
                    stored.iter().flat_map(|it| &it.cause).for_each(|line| step.output(line.clone()));
                }
                stored
            }
            (None, Some(step)) => self.run_check(node, &key, step).await?,
            (None, None) => {
                let step = self.request.log.begin(
                    Phase::Prepare,
                    format!("Check the branch without the {what}"),
                    None,
                );
                match self.run_check(node, &key, &step).await {
                    Ok(Some(failure)) => {
                        step.end_as(StepState::Failed);
                        Some(failure)
                    }
                    result => step.end(result)?,
                }
            }
        };
        self.known.insert(node.tree, result.clone());
        Ok(result)
    }

    /// Whether `judge` can answer from earlier runs alone, and so needs no work tree.
    pub fn has_judged(&self, (before, after): (&Node, &Node)) -> bool {
        self.stored(after).is_some_and(|failure| failure.is_none() || self.stored(before).is_some())
    }

    fn key(&self, node: &Node) -> String {
        // A check can compare with the base branch, so the same files may fare otherwise on another base.
        let base = self.request.branch.base.as_ref().map_or("", CommitId::as_str);
        let kind = if self.request.is_offline { "offline check" } else { "check" };
        let (setup, check) = (self.setup.unwrap_or_default(), self.check.unwrap_or_default());
        digest(&[kind, &node.tree.to_string(), base, setup, check], 64)
    }

    fn stored(&self, node: &Node) -> Option<Option<Failure>> {
        self.cached::<Option<Failure>>(&self.key(node)).filter(|it| self.still_holds(it.as_ref()))
    }

    fn still_holds(&self, stored: Option<&Failure>) -> bool {
        let limit = self.request.settings.check_seconds;
        stored.is_none_or(|it| {
            !self.request.retry && !matches!(it.ending, Ending::TimedOut(old) if old < limit)
        })
    }

    async fn run_check(&mut self, node: &Node, key: &str, step: &StepHandle) -> Result<Option<Failure>> {
        let root = self.request.repo.checkout(&commit_id(node.id), step).await?;
        let result = match self.set_up(&root, node.tree).await? {
            Some(failure) => Some(failure),
            None => self.run(Command::Check, &root, step).await?,
        };
        self.cache(key, &result);
        Ok(result)
    }

    /// Prepares the work tree for hooks.
    pub async fn set_up_at(&mut self, commit: &CommitId, tree: Oid, step: &StepHandle) -> Result<()> {
        let root = self.request.repo.checkout(commit, step).await?;
        self.set_up(&root, tree).await.map(drop)
    }

    /// Runs `setup` whatever has run before, for the files that it writes. It answers with the work tree.
    pub async fn set_up_afresh(&mut self, commit: &CommitId, step: &StepHandle) -> Result<PathBuf, Stop> {
        if !self.has_setup() {
            let next_step = "Set one, or resolve the lock file in another way.";
            return Err(Stop::held(HeldReason::Blocked, "This repository has no setup command.", next_step));
        }
        let root = self.request.repo.checkout(commit, step).await?;
        self.cache(&set_up_key(&root), &());
        let Some(failure) = self.run(Command::Setup, &root, step).await? else { return Ok(root) };
        let next_step = "It has to be a command that writes the lock file. Correct it, or resolve that file in another way.";
        let problem = Problem::new(ProblemCode::Program, failure.summary() + ".", next_step);
        Err(Stop::Fix(Held { output: failure.cause, ..Held::new(HeldReason::Blocked, problem) }))
    }

    async fn set_up(&mut self, root: &Path, tree: Oid) -> Result<Option<Failure>> {
        let Some(line) = self.setup else { return Ok(None) };
        let key = set_up_key(root);
        let born = root.join(".git").metadata().and_then(|folder| folder.created()).ok();
        if let Some(last) = self.cached::<SetUp>(&key)
            && (last.line.as_str(), last.born) == (line, born)
            && last.left.iter().all(|name| root.join(name).symlink_metadata().is_ok())
            && let Ok(old) = last.tree.parse()
            && self
                .objects
                .changed_paths(old, tree)
                .is_ok_and(|paths| !paths.iter().any(|path| is_manifest(path)))
        {
            return Ok(None);
        }

        // A set-up that fails or is cancelled may have undone the last one.
        self.cache(&key, &());
        let step = self.request.log.begin(Phase::Prepare, "Set up the work tree", None);
        match self.run(Command::Setup, root, &step).await {
            Err(problem) => step.end(Err(problem)),
            Ok(Some(failure)) => {
                let next_step = "Read its output, and correct the setup command if the fault is there.";
                step.end::<()>(Err(Problem::new(ProblemCode::Program, failure.summary() + ".", next_step)))
                    .or_log();
                Ok(Some(failure))
            }
            Ok(None) => {
                let names =
                    crate::disk::entries(root).filter_map(|it| Some(it.file_name()?.to_str()?.to_owned()));
                let left =
                    names.filter(|name| self.objects.has_path(tree, name).is_ok_and(|has| !has)).collect();
                self.cache(&key, &SetUp { line: line.into(), tree: tree.to_string(), born, left });
                step.end(Ok(None))
            }
        }
    }

    // The database is only a cache here: if it fails, commands run again.
    pub fn cached<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(&self.request.db.check(key).or_log()??).ok()
    }

    pub fn cache(&self, key: &str, value: &impl Serialize) {
        if let Ok(text) = serde_json::to_string(value) {
            self.request.db.put_check(key, &text).or_log();
        }
    }

    async fn run(&mut self, command: Command, root: &Path, step: &StepHandle) -> Result<Option<Failure>> {
        let Some(line) = (if command == Command::Setup { self.setup } else { self.check }) else {
            return Ok(None);
        };
        step.output(format!("$ {line}"));
        let seconds = self.request.settings.check_seconds;
        let program =
            Program::shell(self.request.repo.environment(), line).dir(root).log(step).keep_lines(READ_LINES);
        let output = program.limit(Duration::from_secs(seconds.into())).run().await?;
        let ending = match output.status {
            Some(0) => return Ok(None),
            Some(status) => Ending::Status(status),
            None if output.timed_out => Ending::TimedOut(seconds),
            None => Ending::Killed,
        };
        Ok(Some(Failure { command, ending, cause: cause(&output.tail) }))
    }
}

/// How the step ends in which something was judged.
pub fn step_state(check: Option<CheckResult>) -> StepState {
    match check {
        Some(CheckResult::Passed) => StepState::Done,
        Some(CheckResult::Failed) => StepState::Failed,
        Some(CheckResult::Inconclusive) | None => StepState::Untested,
    }
}

fn set_up_key(root: &Path) -> String {
    digest(&["set up", &root.to_string_lossy()], 64)
}

/// Whether a change to this file can change what `setup` installs.
fn is_manifest(path: &str) -> bool {
    const NAMES: &str = "package.json package-lock.json npm-shrinkwrap.json pnpm-workspace.yaml .npmrc .nvmrc \
        .yarnrc.yml bunfig.toml deno.json cargo.toml rust-toolchain.toml pyproject.toml setup.py setup.cfg pipfile \
        environment.yml go.mod go.sum go.work gemfile composer.json pom.xml mix.exs makefile gnumakefile \
        cmakelists.txt .tool-versions mise.toml .gitmodules";
    const ENDINGS: &str = ".lock .lockb -lock.yaml .gradle .gradle.kts .csproj .gemspec";
    let path = path.to_ascii_lowercase();
    let name = path.rsplit('/').next().unwrap_or(&path);
    NAMES.split(' ').any(|known| known == name)
        || ENDINGS.split(' ').any(|ending| name.ends_with(ending))
        || (path.contains("requirements") && name.ends_with(".txt"))
}
