//! Says what each line of a step looks like.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::bytes::Regex;

use super::clean::Mark;
use super::forms::{FORMS, Fit, Kind};
use super::log::Log;
use super::{ascii_pattern, routine};

/// A line's form shows within this many bytes.
const READ_BYTES: usize = 600;
/// The forms that a line may fit are the bits of one number.
const _: () = assert!(FORMS.len() < u128::BITS as usize);

/// The lines that one step printed, each with its kind.
pub struct Output<'a> {
    pub log: &'a Log,
    pub rows: Range<usize>,
    /// The kind, and the form that gave it, which tells one tool's lines from another's.
    signs: Vec<(Kind, u8)>,
    runs: BTreeMap<usize, bool>,
}

impl<'a> Output<'a> {
    pub fn read(log: &'a Log, rows: Range<usize>) -> Self {
        let signs = rows.clone().map(|row| sign(log.mark(row), log.text(row))).collect();
        let mut output = Self { log, rows, signs, runs: BTreeMap::new() };
        output.apply_context();
        output.runs = routine::runs(&output);
        output
    }

    /// A row outside the step is blank.
    pub fn kind(&self, row: usize) -> Kind {
        self.signs.get(row.wrapping_sub(self.rows.start)).map_or(Kind::Blank, |sign| sign.0)
    }

    pub fn form(&self, row: usize) -> u8 {
        self.signs[row - self.rows.start].1
    }

    /// Whether the row is one of a run of lines of the same shape.
    pub fn is_routine(&self, row: usize) -> bool {
        self.runs.contains_key(&row)
    }

    /// Whether other lines of its run say as much.
    pub fn is_repeat(&self, row: usize) -> bool {
        self.runs.get(&row) == Some(&false)
    }

    /// The line as its tool wrote it, with its indent.
    pub fn indented(&self, row: usize) -> &'a str {
        if self.rows.contains(&row) { without_prefixes(self.log.text(row)).1 } else { "" }
    }

    pub fn body(&self, row: usize) -> &'a str {
        self.indented(row).trim_start()
    }

    /// Settles the kinds that depend on other lines.
    fn apply_context(&mut self) {
        let of_kind = |kind| self.rows.clone().filter(|&row| self.kind(row) == kind).take(50).collect();
        let (named, strict): (Vec<usize>, Vec<usize>) = (of_kind(Kind::Named), of_kind(Kind::Strict));
        let (mut is_in_failures, mut is_in_report) = (false, false);
        for row in self.rows.clone() {
            let is_over_place = || {
                self.kind(row + 1) == Kind::Frame
                    && ["--> ", "┌─", "╭─"].iter().any(|arrow| self.body(row + 1).starts_with(arrow))
            };
            let kind = match self.kind(row) {
                kind @ (Kind::Failures | Kind::Section) => {
                    is_in_failures = kind == Kind::Failures;
                    kind
                }
                Kind::Numbered if is_in_failures => Kind::Test,
                Kind::Numbered => Kind::Hint,
                Kind::Plain | Kind::Hint | Kind::Error
                    if self.kind(row.wrapping_sub(1)) == Kind::Failures =>
                {
                    Kind::Named
                }
                // A test may be meant to panic, so a panic is a failing test only where a list says so.
                Kind::Panic if !is_in_report => {
                    let thread = self.body(row).split('\'').nth(1).unwrap_or_default();
                    let is_listed = |&it: &usize| self.log.text(it).split(' ').any(|word| word == thread);
                    if named.iter().any(is_listed) { Kind::Test } else { Kind::Exception }
                }
                Kind::Warning if !strict.is_empty() => Kind::Lint,
                Kind::Error | Kind::Hint | Kind::Plain | Kind::Named if is_over_place() => Kind::Diagnostic,
                // In JavaScript a plain `Error` has a stack like any other.
                Kind::Error if self.kind(row + 1) == Kind::Frame => Kind::Exception,
                kind => kind,
            };
            is_in_report = self.kind(row) == Kind::Test || is_in_report && kind != Kind::Summary;
            self.signs[row - self.rows.start].0 = kind;
        }
    }
}

fn sign(mark: Mark, text: &str) -> (Kind, u8) {
    let (level, body) = without_prefixes(text);
    let body = body.trim_start();
    let level = if mark == Mark::None { level } else { mark };
    // A rule or a row of dots says nothing. A row of carets does, under a line of code.
    if !body.chars().any(|letter| letter.is_alphanumeric() || matches!(letter, '^' | '{' | '}' | '[' | ']')) {
        return (if body.is_empty() { Kind::Blank } else { Kind::Noise }, u8::MAX);
    }
    let form = form(&body.as_bytes()[..body.len().min(READ_BYTES)]);
    let kind = match (level, form.map_or(Kind::Plain, |form| FORMS[form].0)) {
        (Mark::Error, Kind::Lint) => Kind::Diagnostic,
        (Mark::Error, Kind::Plain | Kind::Hint) => Kind::Error,
        (Mark::Warning, Kind::Lint | Kind::Error | Kind::Hint | Kind::Exception) => Kind::Warning,
        // A label announces what follows, even if it starts like a word of progress.
        (_, Kind::Progress) if body.ends_with(':') && body.starts_with(char::is_uppercase) => Kind::Plain,
        (_, kind) => kind,
    };
    (kind, form.map_or(u8::MAX, |form| form as u8))
}

fn form(body: &[u8]) -> Option<usize> {
    static PATTERNS: [OnceLock<Regex>; FORMS.len()] = [const { OnceLock::new() }; FORMS.len()];
    static WORDS: LazyLock<Words> = LazyLock::new(Words::new);
    let mut forms = 0_u128;
    for found in WORDS.search.find_overlapping_iter(body) {
        let (anywhere, at_start) = WORDS.forms[found.pattern()];
        forms |= anywhere | if found.start() == 0 { at_start } else { 0 };
    }
    while forms != 0 {
        let form = forms.trailing_zeros() as usize;
        match FORMS[form].2 {
            Fit::Matches(source) if !PATTERNS[form].get_or_init(|| ascii_pattern(source)).is_match(body) => {}
            _ => return Some(form),
        }
        forms &= forms - 1;
    }
    None
}

struct Words {
    search: AhoCorasick,
    /// For each word, the forms that it suggests wherever it stands, and those that it suggests at the start.
    forms: Vec<(u128, u128)>,
}

impl Words {
    fn new() -> Self {
        let mut words = std::collections::BTreeMap::<&str, (u128, u128)>::new();
        for (form, (_, list, fit)) in FORMS.iter().enumerate() {
            for word in list.split('|') {
                let (anywhere, at_start) = words.entry(word).or_default();
                *if matches!(fit, Fit::Starts) { at_start } else { anywhere } |= 1 << form;
            }
        }
        let search = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(words.keys());
        Self { search: search.expect("the words are few"), forms: words.into_values().collect() }
    }
}

/// Takes off what a program put before the lines of the one that it ran. A level among that is returned as a mark.
fn without_prefixes(text: &str) -> (Mark, &str) {
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
        let prefixes = [
            // Docker's builder, and Docker Compose.
            r"#\d+ \d+\.\d+|#\d+|\d+\.\d{3}|[a-z][\w.-]*[_-]\d+ +\|",
            // Turborepo, pnpm and Lerna.
            r"[@a-z][\w@/-]*:[a-z][\w-]*(?::[a-z][\w-]*)*:|[\w.-]+/[\w./-]+ [a-z][\w:-]*:|@[\w-]+/[\w.-]+:",
            // A time, a level, a process's number, and Ant's tasks.
            r"\[?\d\d:\d\d:\d\d(?:\.\d+)?\]?|\[xUnit\.net [\d:.]+\]|\[\d\]",
            r"\[(?:INFO|info|ERROR|error|WARN|warn|WARNING|ant:\w+)\]| *\[(?:javac|junit|java|exec|checkstyle)\]",
            // Terraform's box.
            "│",
        ];
        // MSBuild's and the sanitizers' numbers have no space after them.
        ascii_pattern(&format!(r"^(?:(?:{})(?: |$)| *\d+>|==\d+==)", prefixes.join("|")))
    });
    let (mut level, mut rest) = (Mark::None, text);
    for _ in 0..4 {
        let Some(prefix) = may_have_prefix(rest).then(|| PREFIX.find(rest.as_bytes())).flatten() else {
            break;
        };
        let (prefix, after) = rest.split_at(prefix.end());
        // PHP numbers its frames as Docker numbers its stages.
        if prefix.starts_with('#') && !prefix.contains('.') && after.starts_with('/') {
            break;
        }
        level = match prefix.trim_end() {
            "[ERROR]" | "[error]" => Mark::Error,
            "[WARN]" | "[warn]" | "[WARNING]" => Mark::Warning,
            _ => level,
        };
        rest = after;
    }
    (level, rest)
}

/// Most lines are spared the pattern by their first character.
fn may_have_prefix(text: &str) -> bool {
    match text.trim_start_matches(' ').bytes().next() {
        Some(b'#' | b'[' | b'=' | b'0'..=b'9' | 0x80..) => true,
        Some(_) => !text.starts_with([' ', '\t', '-']),
        None => false,
    }
}
