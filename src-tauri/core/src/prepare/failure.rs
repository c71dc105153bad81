//! What a failed check said, in a form that tells an old failure from a new one.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::model::{digest, pattern};

const SHOWN_LINES: usize = 40;

static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)error|fail|panic|fatal|exception|not ok|not found|undefined|cannot|[✗✘✕✖×●]|^\S+\.\w+[:(]\d+",
    )
});
/// A test that passed may well have "error" in its name.
static PROGRESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(ok\b|[✓✔√]|PASS\b|--- PASS|=== |\(pass\)|# Subtest|(Compiling|Checking|Downloaded) )|\.\.\. ok$| PASSED\b",
    )
});
static TALLY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:^|[ (])(\d+) (?:previous |tests? )?(?:fail\w*|errors?|problems?)\b|\b(?:fail|failures|errors)[ =](\d+)\b",
    )
});
/// Timings, line numbers, addresses and temporary names. `E0308` and `test_2` stay.
static PASSING_DETAIL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\S*/(tmp|Temp|var/folders)/[^/\s]+|\b0x[0-9a-fA-F]+|\b\d[\d.T:_-]*(?: ?(?:[nµum]?s|m|Z)\b|\b)|\s+",
    )
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    Setup,
    Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Status(i32),
    Killed,
    /// It holds the limit in seconds.
    TimedOut(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub command: Command,
    pub ending: Ending,
    /// How often each complaint was made, by its digest.
    complaints: BTreeMap<String, usize>,
    /// The sum of the counts in lines such as "2 failed".
    tally: u64,
    pub last_lines: Vec<String>,
}

impl Failure {
    /// `tail` is the end of `lines` in the order in which it was printed.
    pub fn new(command: Command, ending: Ending, lines: &[String], tail: &[String]) -> Self {
        let mut tally = 0_u64;
        let mut said = Vec::new();
        for line in
            lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty() && !PROGRESS.is_match(line))
        {
            let counts =
                TALLY.captures_iter(line).filter_map(|it| it.get(1).or(it.get(2))?.as_str().parse().ok());
            match counts.reduce(u64::saturating_add) {
                Some(count) => tally = tally.saturating_add(count),
                None => said.push(line),
            }
        }
        // A program that never says "error", such as grep or a formatter, is judged by all that it prints.
        if said.iter().any(|line| COMPLAINT.is_match(line)) {
            said.retain(|line| COMPLAINT.is_match(line));
        }
        let mut complaints = BTreeMap::new();
        for line in said {
            *complaints.entry(digest(&[&PASSING_DETAIL.replace_all(line, "")], 12)).or_default() += 1;
        }
        Self { command, ending, complaints, tally, last_lines: last_lines(tail) }
    }

    /// Whether the check ran to its end. A shell says 126 or 127 of a program that it could not start.
    pub fn is_verdict(&self) -> bool {
        self.command == Command::Check
            && matches!(self.ending, Ending::Status(status) if !matches!(status, 126 | 127))
    }

    pub fn adds_nothing_to(&self, baseline: &Self) -> bool {
        let is_old = |(line, count)| baseline.complaints.get(line).is_some_and(|old| old >= count);
        (self.command, self.ending) == (baseline.command, baseline.ending)
            && self.tally <= baseline.tally
            && self.complaints.iter().all(is_old)
    }

    /// Such as "The check ended with status 1".
    pub fn summary(&self) -> String {
        let command = match self.command {
            Command::Setup => "The set-up",
            Command::Check => "The check",
        };
        match self.ending {
            Ending::Status(status) => format!("{command} ended with status {status}"),
            Ending::Killed => format!("{command} was killed by a signal"),
            Ending::TimedOut(seconds) => format!("{command} was stopped at its time limit of {seconds} s"),
        }
    }
}

pub fn last_lines(lines: &[String]) -> Vec<String> {
    lines[lines.len().saturating_sub(SHOWN_LINES)..].to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(status: i32, text: &str) -> Failure {
        let lines: Vec<_> = text.lines().map(String::from).collect();
        Failure::new(Command::Check, Ending::Status(status), &lines, &lines)
    }

    #[test]
    fn timings_line_numbers_and_repairs_are_nothing_new() {
        for (before, after) in [
            ("src/a.ts(10,5): error TS2322: no", "src/a.ts(112,7): error TS2322: no"),
            ("--- FAIL: TestA (0.01s)\nFAIL\tshop\t0.2s", "--- FAIL: TestA (1.50s)\nFAIL\tshop\t12.031s"),
            ("✗ parses 900ms", "✗ parses 1.2 s"),
            ("Compiling thiserror\ntest a ... FAILED", "test on_error ... ok\ntest a ... FAILED"),
            (
                "FAILED t.py::a\nFAILED t.py::b\n2 failed in 3.1s",
                "FAILED t.py::a\n1 failed, 1 passed in 0.4s",
            ),
            ("error in /tmp/.tmpAb12/x at 0x7ffe", "error in /tmp/.tmpZq/x at 0x10"),
            ("", ""),
        ] {
            assert!(failure(1, after).adds_nothing_to(&failure(1, before)), "{after}");
        }
    }

    #[test]
    fn another_complaint_count_or_status_is_new() {
        for (before, after) in [
            ("a.ts(1,5): error TS2322: no", "a.ts(1,5): error TS2345: no"),
            ("a.ts(1,5): error TS2322: no", "a.ts(1,5): error TS2322: no\na.ts(9,5): error TS2322: no"),
            ("test case_1 ... FAILED", "test case_2 ... FAILED"),
            ("1 failed, 4 passed", "2 failed, 3 passed"),
            ("a.go", "a.go\nb.go"),
        ] {
            assert!(!failure(1, after).adds_nothing_to(&failure(1, before)), "{after}");
        }
        assert!(!failure(2, "error").adds_nothing_to(&failure(1, "error")));
    }
}
