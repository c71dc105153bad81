//! Puts the failures of one step in order, the likeliest cause first.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::block::{self, Block};
use super::forms::Kind;
use super::signs::Output;

/// From this score on, a failure is taken to be the cause.
pub const SURE: u32 = 66;
/// Below this score, a line is no proof that anything failed.
pub const LIKELY: u32 = 45;
/// Signs of one kind that are no further apart than this are one report.
const NEAR_ROWS: usize = 30;
/// How many failures of one form are gathered.
const PER_FORM: usize = 60;

pub struct Candidate {
    pub block: Block,
    pub score: u32,
    pub form: u8,
    /// Equal for failures that differ only in folders, timings and addresses.
    pub key: String,
}

fn weight(kind: Kind) -> Option<u32> {
    Some(match kind {
        Kind::Test => 100,
        Kind::Diagnostic => 88,
        Kind::Named => 76,
        Kind::Traceback => 74,
        Kind::Lint => 72,
        Kind::Exception | Kind::Assertion => 70,
        Kind::Error => 58,
        Kind::Hint => 30,
        Kind::Warning => 24,
        _ => return None,
    })
}

pub fn candidates(output: &Output) -> Vec<Candidate> {
    let mut found: Vec<Candidate> = Vec::new();
    let mut keys = HashSet::new();
    let mut taken: Vec<std::ops::Range<usize>> = Vec::new();
    let mut tried = [0; 256];
    for (Reverse(score), row) in scored(output) {
        let (row, form) = (row as usize, output.form(row as usize));
        let most = if score < LIKELY { 5 } else { PER_FORM };
        if tried[usize::from(form)] >= most || taken.iter().any(|span| span.contains(&row)) {
            continue;
        }
        tried[usize::from(form)] += 1;
        let block = block::gather(output, row);
        // Go prints a test's verdict after other tests' output, which is not this test's to take.
        taken.push(block.head..block.span.end);
        taken.push(block.span.start..block.rows.iter().filter(|&&it| it < row).max().map_or(0, |it| it + 1));
        let key = key(&block);
        if keys.insert(key.clone()) {
            found.push(Candidate { block, score, form, key });
        }
    }
    found
}

/// A job stops soon after what stops it, so a sign counts for less the more output follows its report. Tests and
/// compilers go on after a failure, so all of theirs are one report, and the first of them leads.
fn scored(output: &Output) -> Vec<(Reverse<u32>, u32)> {
    let mut scored = Vec::new();
    // For each kind, how much output follows its current report, and how much follows its last sign seen.
    let mut reports = [None::<(usize, usize)>; 32];
    let (mut all, mut routine) = (0, 0);
    for row in output.rows.clone().rev() {
        let kind = output.kind(row);
        if let Some(weight) = weight(kind) {
            // A hint is weak already, and routine lines after it say little about whether the job got over it.
            let following = if kind == Kind::Hint { all - routine + routine / 8 } else { all };
            let goes_on = matches!(kind, Kind::Test | Kind::Diagnostic | Kind::Named);
            let near = if kind == Kind::Hint { 3 } else { NEAR_ROWS };
            let report = reports[kind as usize].filter(|(_, last)| goes_on || following - last <= near);
            let after = report.map_or(following, |(after, _)| after);
            reports[kind as usize] = Some((after, following));
            let doublings = (after / 12 + 1).ilog2();
            let fading = if goes_on { doublings * 3 } else { doublings * 6 };
            scored.push((Reverse(weight.saturating_sub(fading).max(weight / 3)), row as u32));
        }
        all += usize::from(!matches!(kind, Kind::Blank | Kind::Noise | Kind::Frame | Kind::Summary));
        routine += usize::from(kind == Kind::Progress || output.is_routine(row));
    }
    scored.sort_unstable();
    scored
}

fn key(block: &Block) -> String {
    let place = block.place.as_ref().map(|place| (place.path.rsplit('/').next(), place.line));
    format!("{} {place:?}", likeness(&block.title))
}

/// The text without what differs from one run or system to the next: folders, and words that start with a digit.
pub fn likeness(text: &str) -> String {
    let names = text.split_whitespace().filter_map(|word| word.rsplit(['/', '\\']).next());
    let words = names.flat_map(|name| name.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    let is_hash = |word: &str| word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_steady = |word: &&str| word.starts_with(|letter: char| !letter.is_numeric()) && !is_hash(word);
    words.filter(is_steady).collect::<Vec<_>>().join(" ")
}
