//! Describes one child program and runs it.

use std::ffi::{OsStr, OsString};
use std::future::pending;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::time::{sleep, timeout};
use tracing::{Span, error_span, field};

use super::Environment;
use super::group::Group;
use super::output::{Collector, Output, Stream};
use crate::log::StepHandle;
use crate::model::{Problem, ProblemCode, Result};
use crate::platform;
use crate::trace::{OrLog, timed};

/// How long the pipes may stay open after the end, held by a process that left the group.
pub(super) const LINGER: Duration = Duration::from_millis(500);

#[derive(Default)]
#[must_use]
pub struct Program<'a> {
    environment: Environment,
    name: OsString,
    args: Vec<OsString>,
    /// Apart from `args`, since each system's shell takes it in its own way.
    shell_line: Option<String>,
    dir: Option<PathBuf>,
    variables: Vec<(String, OsString)>,
    stdin: Option<Vec<u8>>,
    limit: Option<Duration>,
    log: Option<&'a StepHandle>,
    kept_lines: usize,
}

enum End {
    Exited(Option<i32>),
    TimedOut,
    Cancelled,
}

impl<'a> Program<'a> {
    pub fn new(environment: &Environment, name: impl AsRef<OsStr>) -> Self {
        Self { environment: environment.clone(), name: name.as_ref().to_owned(), ..Self::default() }
    }

    /// One line that the person wrote, for the system's shell.
    pub fn shell(environment: &Environment, line: &str) -> Self {
        Self { shell_line: Some(line.to_owned()), ..Self::new(environment, platform::SHELL) }
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    pub fn dir(mut self, dir: impl AsRef<Path>) -> Self {
        self.dir = Some(dir.as_ref().to_owned());
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    pub fn stdin(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.stdin = Some(bytes.into());
        self
    }

    pub fn limit(mut self, limit: Duration) -> Self {
        self.limit = Some(limit);
        self
    }

    /// Streams the output to the step, and stops when the step is cancelled or Redress is killed.
    pub fn log(mut self, running: &'a StepHandle) -> Self {
        self.log = Some(running);
        self
    }

    /// Keeps more of the last lines in `Output::tail` than are usually shown.
    pub fn keep_lines(mut self, lines: usize) -> Self {
        self.kept_lines = lines;
        self
    }

    /// A failing status is an `Output`. Not starting and being cancelled are problems.
    pub async fn run(self) -> Result<Output> {
        timed(self.span(), self.run_to_end()).await
    }

    async fn run_to_end(self) -> Result<Output> {
        if self.log.is_some_and(|log| log.cancel().is_cancelled()) {
            return Err(cancelled());
        }
        let mut command = self.command()?;
        command.stdin(if self.stdin.is_some() { Stdio::piped() } else { Stdio::null() });
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(command).map_err(|error| self.failed(&error))?;
        if self.log.is_some() {
            group.end_with_redress();
        }

        let mut collector = Collector::new(self.log).keeping(self.kept_lines);
        let end = self.supervise(&mut group, &mut collector).await.map_err(|error| self.failed(&error))?;
        let status = if let End::Exited(status) = end { status } else { None };
        let (output, span) = (collector.finish(status, matches!(end, End::TimedOut)), Span::current());
        match end {
            End::Exited(_) => span.record("status", status),
            End::TimedOut => span.record("status", "timed out"),
            End::Cancelled => return Err(cancelled()),
        };
        Ok(output)
    }

    /// Starts a program that outlives Redress, such as an editor. It needs a tokio runtime.
    pub fn spawn_detached(self) -> Result<()> {
        let mut command = self.command()?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut command = process_wrap::tokio::CommandWrap::from(command);
        platform::detach(&mut command);
        tracing::info!(parent: &self.span(), "started, to run on by itself");
        command.spawn().map(drop).map_err(|error| self.failed(&error))
    }

    async fn supervise(&self, group: &mut Group, collector: &mut Collector<'_>) -> io::Result<End> {
        let stdin = group.child.stdin().take();
        let (stdout, stderr) = (group.child.stdout().take(), group.child.stderr().take());
        let feed = async {
            if let (Some(mut pipe), Some(bytes)) = (stdin, &self.stdin) {
                // A child need not read all of its input.
                pipe.write_all(bytes).await.or_log();
            }
        };
        let mut pipes = Box::pin(async { tokio::join!(feed, collect(stdout, stderr, collector)) });
        let mut ending = Box::pin(self.wait(group));
        tokio::select! {
            end = &mut ending => {
                timeout(LINGER, pipes).await.or_log();
                end
            }
            _ = &mut pipes => ending.await,
        }
    }

    async fn wait(&self, group: &mut Group) -> io::Result<End> {
        let end = tokio::select! {
            biased;
            status = group.wait() => End::Exited(status?.code()),
            () = or_never(self.log.map(|log| log.cancel().cancelled())) => End::Cancelled,
            () = or_never(self.limit.map(sleep)) => End::TimedOut,
        };
        if !matches!(end, End::Exited(_)) {
            group.stop().await;
        }
        group.kill();
        Ok(end)
    }

    /// Of the arguments only git's subcommand is named, since any other can hold a token or a person's words.
    pub(super) fn span(&self) -> Span {
        let name = Path::new(&self.name).file_name().unwrap_or_default();
        let is_subcommand =
            |word: &&str| name == "git" && word.bytes().all(|it| it.is_ascii_lowercase() || it == b'-');
        let subcommand = self.args.first().and_then(|first| first.to_str()).filter(is_subcommand);
        error_span!("program", name = %name.display(), subcommand = subcommand.map(field::display), status = field::Empty)
    }

    pub(super) fn command(&self) -> Result<Command> {
        let path = self.environment.which(&self.name).ok_or_else(|| {
            let cause = format!("The program {} was not found.", self.name.display());
            Problem::new(ProblemCode::Program, cause, "Install it, or add its folder to PATH.")
        })?;
        let mut command = Command::new(path);
        command.args(&self.args).env_clear().envs(self.environment.for_child());
        command.env("GIT_TERMINAL_PROMPT", "0").envs(self.variables.iter().cloned());
        if let Some(line) = &self.shell_line {
            platform::add_shell_line(&mut command, line);
        }
        if let Some(dir) = &self.dir {
            dir.metadata().map_err(|error| Problem::io("open", dir, &error))?;
            command.current_dir(dir).env("PWD", dir);
        }
        Ok(command)
    }

    pub(super) fn failed(&self, error: &io::Error) -> Problem {
        let cause = format!("Could not run {}: {error}.", self.name.display());
        Problem::new(ProblemCode::Program, cause, "Check that it runs in a terminal, then try again.")
            .caused_by_io(error)
    }
}

pub(crate) fn cancelled() -> Problem {
    Problem::new(ProblemCode::Cancelled, "This step was cancelled.", "Start it again when you are ready.")
}

pub(super) async fn or_never<T>(event: Option<impl Future<Output = T>>) -> T {
    match event {
        Some(event) => event.await,
        None => pending().await,
    }
}

async fn collect(
    mut stdout: Option<impl AsyncRead + Unpin>,
    mut stderr: Option<impl AsyncRead + Unpin>,
    collector: &mut Collector<'_>,
) {
    while stdout.is_some() || stderr.is_some() {
        let (stream, bytes) = tokio::select! {
            bytes = read(&mut stdout), if stdout.is_some() => (Stream::Out, bytes),
            bytes = read(&mut stderr), if stderr.is_some() => (Stream::Err, bytes),
        };
        collector.take(stream, &bytes);
        // A flood is always ready to be read, and must not starve the time limit.
        tokio::task::yield_now().await;
    }
}

/// Closes the pipe at its end.
pub(super) async fn read(pipe: &mut Option<impl AsyncRead + Unpin>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(64 << 10);
    if let Some(open) = pipe
        && !matches!(open.read_buf(&mut bytes).await, Ok(1..))
    {
        *pipe = None;
    }
    bytes
}
