//! A child that stays running, and is talked to in lines.

use std::collections::VecDeque;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::time::{Instant, sleep_until, timeout};

use super::group::Group;
use super::output::{Collector, Stream};
use super::program::{LINGER, or_never, read};
use super::{Output, Program};
use crate::model::Result;
use crate::trace::OrLog;

/// Dropping it kills the child and everything that the child started.
pub struct Duplex {
    group: Group,
    stdin: Option<ChildStdin>,
    stdout: Option<BufReader<ChildStdout>>,
    stderr: Option<ChildStderr>,
    unsent: VecDeque<u8>,
    line: Vec<u8>,
    errors: Collector<'static>,
    allowance: usize,
    exited: Option<Instant>,
    started: Instant,
    span: tracing::Span,
}

pub enum Received {
    Line(String),
    /// It printed more than it was allowed.
    Flood,
    Ended,
}

impl Program<'_> {
    pub fn start(self) -> Result<Duplex> {
        let mut command = self.command()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(command).map_err(|error| self.failed(&error))?;
        group.end_with_redress();
        let span = self.span();
        tracing::info!(parent: &span, "started");
        Ok(Duplex {
            stdin: group.child.stdin().take(),
            stdout: group.child.stdout().take().map(|pipe| BufReader::with_capacity(64 << 10, pipe)),
            stderr: group.child.stderr().take(),
            group,
            unsent: VecDeque::new(),
            line: Vec::new(),
            errors: Collector::new(None),
            allowance: 0,
            exited: None,
            started: Instant::now(),
            span,
        })
    }
}

impl Duplex {
    /// Sets how many more bytes the child may print, on both streams together.
    pub fn allow(&mut self, bytes: usize) {
        self.allowance = bytes;
    }

    /// The line goes out during `next`, so a child that does not read cannot hold us up.
    pub fn send(&mut self, line: &str) {
        self.unsent.extend(line.as_bytes());
        self.unsent.push_back(b'\n');
    }

    /// Dropping the future loses nothing.
    pub async fn next(&mut self) -> Received {
        while self.allowance > 0 {
            let Some(stdout) = &mut self.stdout else { return Received::Ended };
            let (stdin, unsent) = (self.stdin.as_mut(), self.unsent.as_slices().0);
            let writing = stdin.filter(|_| !unsent.is_empty()).map(|pipe| pipe.write(unsent));
            tokio::select! {
                written = or_never(writing) => match written {
                    Ok(count) => drop(self.unsent.drain(..count)),
                    Err(_) => self.stdin = None,
                },
                bytes = read(&mut self.stderr), if self.stderr.is_some() => {
                    self.allowance = self.allowance.saturating_sub(bytes.len());
                    self.errors.take(Stream::Err, &bytes);
                }
                filled = stdout.fill_buf() => {
                    let bytes = filled.or_log().unwrap_or_default();
                    let piece = bytes.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
                    let length = piece.len();
                    self.line.extend(piece);
                    stdout.consume(length);
                    self.allowance = self.allowance.saturating_sub(length);
                    if length == 0 {
                        self.stdout = None;
                    }
                    if self.line.last().is_some_and(|last| *last == b'\n' || length == 0) {
                        return Received::Line(String::from_utf8_lossy(&std::mem::take(&mut self.line)).into_owned());
                    }
                }
                // What it left in the background would keep the pipes open.
                _ = self.group.wait(), if self.exited.is_none() => {
                    self.group.kill();
                    self.exited = Some(Instant::now());
                }
                () = or_never(self.exited.map(|at| sleep_until(at + LINGER))) => self.stdout = None,
            }
        }
        Received::Flood
    }

    /// Waits for the child to exit, without reading from it.
    pub async fn exit(&mut self) {
        self.group.wait().await.or_log();
    }

    /// Ends the whole group. The output holds the child's status and the end of its `stderr`.
    pub async fn stop(&mut self) -> Output {
        self.stdin = None;
        self.group.stop().await;
        self.group.kill();
        let status = timeout(Duration::from_secs(1), self.group.wait()).await;
        if let Some(stderr) = self.stderr.take() {
            let mut rest = Vec::new();
            timeout(LINGER, stderr.take(1 << 20).read_to_end(&mut rest)).await.or_log();
            self.errors.take(Stream::Err, &rest);
        }
        let status = status.or_log().and_then(|status| status.or_log()?.code());
        tracing::info!(parent: &self.span, status, ms = self.started.elapsed().as_millis(), "ended");
        std::mem::take(&mut self.errors).finish(status, false)
    }
}
