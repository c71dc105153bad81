//! Divides a log into steps, and says how each one ended.

use std::ops::Range;

use super::clean::Mark;
use super::log::{Log, shorten};
use super::{Line, Step, mask};
use crate::rules::credentials::Known;

/// No script and its environment are longer than this.
const SCRIPT_ROWS: usize = 1000;
const NAME_BYTES: usize = 200;

/// A later kind says more, and replaces an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Passed,
    Cancelled,
    Failed,
    /// The runner was lost or a limit was reached, so the line that says so is itself the cause.
    Stopped,
}

#[derive(Debug, Default)]
pub struct Span {
    /// The row that names the step.
    name: Option<usize>,
    pub rows: Range<usize>,
    /// What the step printed: after its script, and before the line that ends it.
    pub output: Range<usize>,
    pub ending: Option<(Ending, usize)>,
    is_script: bool,
}

impl Span {
    pub fn has_failed(&self) -> bool {
        self.ending.is_some_and(|(ending, _)| ending >= Ending::Failed)
    }

    pub fn name(&self, log: &Log, known: &Known) -> Option<String> {
        let text = log.text(self.name?);
        Some(shorten(&mask(text.strip_prefix("$ ").unwrap_or(text), known), NAME_BYTES).into_owned())
    }
}

impl Log {
    /// The whole log, masked, for a viewer that folds by step.
    pub fn steps(&self, known: &Known) -> Vec<Step> {
        let line = |row| Line {
            number: self.number(row),
            text: mask(self.text(row), known),
            is_error: self.mark(row) == Mark::Error,
        };
        let is_shown = |row: &usize| self.mark(*row) == Mark::None || !self.text(*row).is_empty();
        let step = |span: Span| Step {
            name: span.name(self, known),
            has_failed: span.has_failed(),
            lines: span.rows.filter(is_shown).map(line).collect(),
        };
        spans(self).into_iter().map(step).filter(|step| !step.lines.is_empty()).collect()
    }
}

pub fn spans(log: &Log) -> Vec<Span> {
    // A log with more steps than any job has is not worth the memory that they would take.
    const MOST: usize = 10_000;
    let mut spans = Vec::new();
    let mut open = Span::default();
    let mut row = 0;
    while row < log.len() {
        if let Some(next) = start(log, row, &open).filter(|_| spans.len() < MOST) {
            spans.push(close(log, std::mem::replace(&mut open, next), row));
            row = open.output.start;
            continue;
        }
        if let Some(ending) = ending(log.text(row)) {
            if let Some(start) = command_row(log, row, &open).filter(|_| spans.len() < MOST) {
                spans.push(close(log, std::mem::replace(&mut open, named(start, start + 1)), start));
            }
            // GitLab says that the job failed only after it has cleaned up.
            let is_gitlab = log.text(row).starts_with("ERROR: Job failed");
            let is_script = |span: &&mut Span| span.name.is_some_and(|it| log.text(it) == "step_script");
            let script = spans.iter_mut().rev().take(if is_gitlab { 8 } else { 0 }).find(is_script);
            end(script.unwrap_or(&mut open), ending, row);
        }
        row += 1;
    }
    spans.push(close(log, open, log.len()));
    // Travis ends with the job's result, which stands in only where no command has one.
    let last =
        (0..log.len()).rev().take(20).find(|&row| log.text(row).starts_with("Done. Your build exited"));
    if let Some(row) = last.filter(|_| !spans.iter().any(Span::has_failed)) {
        let ending = if log.text(row).ends_with(" 0.") { Ending::Passed } else { Ending::Failed };
        spans.last_mut().into_iter().for_each(|span| end(span, ending, row));
    }
    spans
}

fn named(row: usize, output: usize) -> Span {
    Span { name: Some(row), rows: row..row, output: output..usize::MAX, ..Span::default() }
}

fn end(span: &mut Span, ending: Ending, row: usize) {
    match span.ending {
        None if span.output.end == 0 || span.output.end > row => span.output.end = row,
        // What a command that passed has printed is no part of a later failure.
        Some((Ending::Passed, passed)) if ending != Ending::Passed => span.output = passed + 1..row,
        _ => {}
    }
    if span.ending.is_none_or(|(earlier, _)| earlier < ending) {
        span.ending = Some((ending, row));
    }
}

fn close(log: &Log, mut span: Span, end: usize) -> Span {
    span.rows.end = end;
    if span.ending.is_none() {
        span.output.end = end;
        // An action has no exit code in the log. It fails with an error as its last word, or nearly.
        // Some actions pass on whatever a program wrote to standard error, such as pip's notices.
        let notices =
            ["[notice]", "WARNING", "DEPRECATION", "You should consider upgrading", "npm WARN", "npm warn"];
        let is_notice =
            |row| log.text(row).is_empty() || notices.iter().any(|it| log.text(row).starts_with(it));
        let error =
            span.output.clone().rev().take(40).find(|&row| log.mark(row) == Mark::Error && !is_notice(row));
        let is_action = !span.is_script && span.name.is_none_or(|row| log.mark(row) != Mark::Section);
        span.ending = error.filter(|_| is_action).map(|row| (Ending::Failed, row));
    }
    span
}

fn start(log: &Log, row: usize, open: &Span) -> Option<Span> {
    let (mark, text) = (log.mark(row), log.text(row));
    if let Some(command) = text.strip_prefix("Run ") {
        // A log that was copied from the page has no markers, but repeats the command under its heading.
        let is_repeated = row + 1 < log.len() && log.text(row + 1).trim() == command;
        return match mark {
            Mark::Group => actions_step(log, row),
            _ => is_repeated.then(|| named(row, row + 2)),
        };
    }
    let is_timed = || mark == Mark::Timer || row > 0 && log.mark(row - 1) == Mark::Timer;
    let is_command = text.starts_with("$ ") && (open.ending.is_some() || is_timed());
    let is_clean_up = matches!(text, "Post job cleanup." | "Cleaning up orphan processes");
    (mark == Mark::Section || is_command || is_clean_up).then(|| named(row, row + 1))
}

/// Tools open groups of their own, and only a step's group holds a shell, inputs or nothing.
fn actions_step(log: &Log, row: usize) -> Option<Span> {
    let is_edge = |&row: &usize| matches!(log.mark(row), Mark::EndGroup | Mark::Group);
    let end =
        (row + 1..log.len()).take(SCRIPT_ROWS).find(is_edge).filter(|&it| log.mark(it) != Mark::Group)?;
    let has = |start: &str| (row + 1..end).any(|row| log.text(row).trim_start().starts_with(start));
    let is_script = has("shell: ") && !has("with:");
    let is_echo = end == row + 2 && log.text(row).ends_with(log.text(row + 1).trim());
    let is_step = is_script || is_echo || end == row + 1 || has("with:") || has("env:");
    is_step.then(|| Span { is_script, ..named(row, end + 1) })
}

/// Where the command that Travis names at `row` started, if no marker has made a step of it.
fn command_row(log: &Log, row: usize, open: &Span) -> Option<usize> {
    let command = log.text(row).strip_prefix("The command \"")?.rsplit_once('"')?.0;
    let rows = open.ending.is_none().then_some(open.output.start..row)?;
    rows.rev().find(|&row| log.text(row).strip_prefix("$ ") == Some(command))
}

fn ending(text: &str) -> Option<Ending> {
    const STOPPED: [&str; 14] = [
        "The runner has received a shutdown signal",
        "The hosted runner",
        "The self-hosted runner",
        "The job running on ",
        "The job has exceeded the maximum",
        "The job exceeded the maximum",
        "The log length has exceeded",
        "The action has timed out",
        "No output has been received in the last",
        "Too long with no output",
        "We stopped hearing from agent",
        "Job failed: execution took longer",
        "Job failed (system failure)",
        "Build timed out",
    ];
    const FAILED: [&str; 9] = [
        "Process completed with exit code",
        "Job failed",
        "script returned exit code",
        "Exited with code",
        "Bash exited with code",
        "PowerShell exited with code",
        "Cmd.exe exited with code",
        "Command exited with code",
        "The command exited with status",
    ];
    // This runs on every line, and few get past one of these two tests.
    if text.ends_with('.')
        && let Some((_, result)) = text.rsplit_once("\" ")
        && let Some(code) = result.trim_start_matches("failed and ").strip_prefix("exited with ")
    {
        return Some(if code == "0." { Ending::Passed } else { Ending::Failed });
    }
    if !matches!(
        text.as_bytes(),
        [b'T', b'h' | b'i' | b'o', ..]
            | [b'W', b'e', ..]
            | [b'N' | b'J' | b'B' | b'P' | b'E' | b'C' | 0xf0, ..]
    ) {
        return None;
    }
    let text =
        ["Error: ", "ERROR: ", "🚨 Error: "].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
    let starts = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    let is_late = text.starts_with("The action '") && text.contains("has timed out")
        || text.starts_with("Timeout (") && text.contains("reached. Terminating");
    if is_late || starts(&STOPPED) {
        Some(Ending::Stopped)
    } else if starts(&["The operation was canceled", "The run was canceled", "Job failed: canceled"]) {
        Some(Ending::Cancelled)
    } else {
        starts(&FAILED).then_some(Ending::Failed)
    }
}
