//! Tells a step's routine lines from those that stand out, for tools whose forms are not known.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use super::forms::Kind;
use super::signs::Output;

/// Runs are looked for in this many of a step's last rows.
pub const SEARCHED_ROWS: usize = 2000;
/// A run has at least this many lines of one shape.
const RUN_LINES: usize = 8;
/// The lines of a run are no further apart than this, since a loop may print several in turn.
const RUN_GAP: usize = 4;

/// The rows that are in a run. Its first two and its last are marked, since they stand for the others.
pub fn runs(output: &Output) -> BTreeMap<usize, bool> {
    let mut shapes: HashMap<Shape, Vec<usize>> = HashMap::new();
    for row in output.rows.clone().rev().take(SEARCHED_ROWS).rev() {
        if matches!(output.kind(row), Kind::Plain | Kind::Warning) {
            shapes.entry(shape(output.body(row))).or_default().push(row);
        }
    }
    let runs = shapes.values().flat_map(|rows| rows.chunk_by(|row, next| next - row <= RUN_GAP));
    runs.filter(|run| run.len() >= RUN_LINES)
        .flat_map(|run| run.iter().enumerate().map(|(at, &row)| (row, at < 2 || at + 1 == run.len())))
        .collect()
}

#[derive(PartialEq, Eq, Hash)]
struct Shape<'a> {
    /// How many numbers, paths and marks come before the first word.
    values: usize,
    word: Option<&'a str>,
    /// A last word in capitals, such as `OK`.
    verdict: Option<&'a str>,
    complains: bool,
}

fn shape(body: &str) -> Shape<'_> {
    let is_word = |piece: &str| {
        let word = piece.trim_matches(|letter: char| !letter.is_alphanumeric());
        !word.is_empty() && word.chars().all(char::is_alphabetic)
    };
    let values = body.split_whitespace().take_while(|piece| !is_word(piece)).count();
    let is_verdict = |word: &&str| word.bytes().all(|byte| byte.is_ascii_uppercase());
    Shape {
        values,
        word: body.split_whitespace().nth(values),
        verdict: body.split_whitespace().next_back().filter(is_verdict),
        complains: complaint(body) > 0,
    }
}

/// How strongly a line complains: 0 for not at all, 1 for a word that may, and 2 for one that seldom does not.
pub fn complaint(body: &str) -> u8 {
    const PLAIN: &str = "not no never need needs should must only too but instead please required requires differ \
        differs changed modified unused below above issue issues problem problems warning warnings";
    const STRONG: &str = "error errors fail fails failed failure failures failing fatal cannot can't couldn't unable \
        invalid missing wrong bad broken dead illegal forbidden denied rejected unsupported unresolved unexpected \
        undefined unknown outdated stale mismatch mismatches aborted aborting crashed expected want wanted got \
        401 403 404 410 500 502 503";
    static WEIGHTS: LazyLock<HashMap<&str, u8>> = LazyLock::new(|| {
        PLAIN.split(' ').map(|word| (word, 1)).chain(STRONG.split(' ').map(|word| (word, 2))).collect()
    });
    let lower = body.to_ascii_lowercase();
    let words = lower.split_whitespace().map(|word| word.trim_matches(|it: char| !it.is_alphanumeric()));
    let words: Vec<&str> = words.take(60).collect();
    let weight = |at: usize| {
        // "0 errors" and "no issues" are good news, and a number is a status only in a line about HTTP.
        let is_none = |word: &str| matches!(word, "0" | "no");
        let next = words.get(at + 1).copied().unwrap_or_default();
        let is_denied = at > 0 && is_none(words[at - 1]) || next == "0";
        let is_count = words[at].starts_with(char::is_numeric) && !lower.contains("http");
        let is_denial = is_none(words[at]) && WEIGHTS.contains_key(next);
        WEIGHTS.get(words[at]).copied().filter(|_| !is_denied && !is_denial && !is_count)
    };
    (0..words.len()).filter_map(weight).max().unwrap_or(0)
}
