//! What a child printed, kept within bounds and made safe to show.

use std::collections::VecDeque;
use std::sync::LazyLock;

use regex::Regex;

use crate::log::StepHandle;
use crate::model::pattern;

/// Output that is read as data. GitHub refuses a larger file.
const DATA_BYTES: usize = 128 << 20;
/// Output that is read by people.
const TEXT_BYTES: usize = 1 << 20;
const LINE_BYTES: usize = 2000;
/// Past this, lines are held back, and only the last of them are logged when the program ends.
const LIVE_LINES: usize = 5000;
const TAIL_LINES: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Output {
    /// Absent when a signal or the time limit ended it.
    pub status: Option<i32>,
    pub timed_out: bool,
    pub stdout: Vec<u8>,
    /// The start of `stdout` was dropped because there was too much.
    pub truncated: bool,
    /// The last lines that are fit to show: of both streams if the program was logged, else of `stderr`.
    pub tail: Vec<String>,
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.status == Some(0)
    }

    /// `stdout` without the space around it.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).trim().to_owned()
    }
}

/// Removes terminal escapes, control characters and marks that reorder text.
pub fn clean_line(line: &str) -> String {
    const ESCAPES: &str = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~])";
    static UNSAFE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{ESCAPES}|[\p{{Cc}}--\t]")));
    // A progress bar redraws its line, and only the last drawing counts.
    let drawn = line.trim_end().rsplit('\r').next().unwrap_or_default();
    let is_plain = drawn.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t'));
    if is_plain {
        drawn.to_owned()
    } else {
        UNSAFE.replace_all(drawn, "").replace(crate::reading::reorders, "").trim_end().to_owned()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stream {
    Out,
    Err,
}

/// The line that a stream has begun and not yet ended.
#[derive(Default)]
struct OpenLine {
    bytes: Vec<u8>,
    after_return: bool,
}

#[derive(Default)]
pub(super) struct Collector<'a> {
    log: Option<&'a StepHandle>,
    stdout: VecDeque<u8>,
    truncated: bool,
    /// One for each `Stream`.
    open: [OpenLine; 2],
    lines: usize,
    tail: VecDeque<Vec<u8>>,
    kept_lines: usize,
}

impl<'a> Collector<'a> {
    pub fn new(log: Option<&'a StepHandle>) -> Self {
        Self { log, ..Self::default() }
    }

    pub fn keeping(self, kept_lines: usize) -> Self {
        Self { kept_lines, ..self }
    }

    pub fn take(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Out {
            let is_data = self.log.is_none();
            self.stdout.extend(bytes);
            let excess = self.stdout.len().saturating_sub(if is_data { DATA_BYTES } else { TEXT_BYTES });
            self.stdout.drain(..excess);
            self.truncated |= excess > 0;
            if is_data {
                return;
            }
        }
        for &byte in bytes {
            let line = &mut self.open[stream as usize];
            let was_after_return = std::mem::replace(&mut line.after_return, byte == b'\r');
            match byte {
                b'\n' => self.end_line(stream),
                b'\r' => {}
                _ if was_after_return => line.bytes = vec![byte],
                _ if line.bytes.len() < LINE_BYTES => line.bytes.push(byte),
                _ => {}
            }
        }
    }

    pub fn finish(mut self, status: Option<i32>, timed_out: bool) -> Output {
        for stream in [Stream::Out, Stream::Err] {
            if !self.open[stream as usize].bytes.is_empty() {
                self.end_line(stream);
            }
        }
        let tail: Vec<String> = self.tail.iter().map(|line| shown(line)).collect();
        if let Some(log) = self.log {
            let held = self.lines.saturating_sub(LIVE_LINES);
            let logged = held.min(TAIL_LINES);
            if held > logged {
                log.output(format!("… {} lines left out", held - logged));
            }
            tail.iter().skip(tail.len().saturating_sub(logged)).for_each(|line| log.output(line));
        }
        Output { status, timed_out, stdout: self.stdout.into(), truncated: self.truncated, tail }
    }

    fn end_line(&mut self, stream: Stream) {
        let line = std::mem::take(&mut self.open[stream as usize].bytes);
        self.lines += 1;
        if let Some(log) = self.log.filter(|_| self.lines <= LIVE_LINES) {
            log.output(shown(&line));
        }
        if self.tail.len() == self.kept_lines.max(TAIL_LINES) {
            self.tail.pop_front();
        }
        self.tail.push_back(line);
    }
}

fn shown(line: &[u8]) -> String {
    let cut = if line.len() == LINE_BYTES { "…" } else { "" };
    clean_line(&String::from_utf8_lossy(line)) + cut
}
