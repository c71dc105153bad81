//! Scores the readers on a corpus of saved comments, one JSON object a line, and exits 1 on a miss.
//!
//! `score FILE.jsonl [--list]` checks what was read, and `score --speed` times large bodies.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "the example reads a file and times it"
)]

#[path = "score/speed.rs"]
mod speed;
#[path = "score/suggestions.rs"]
mod suggestions;

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::LazyLock;

use redress_domain::model::{
    Author, Comment, Feedback, ItemOverrides, LineRange, Place, Pull, Review, Severity, Standing, Thread,
};
use redress_domain::reading::to_terminal;
use redress_domain::rules::queue;
use regex::Regex;
use serde::Deserialize;

#[derive(Deserialize)]
struct Record {
    id: String,
    /// The reviewer's name, or `human`.
    bot: String,
    login: String,
    kind: Kind,
    body: String,
    path: Option<String>,
    line: Option<u32>,
    start_line: Option<u32>,
    original_line: Option<u32>,
    original_start_line: Option<u32>,
    side: Option<String>,
    diff_hunk: Option<String>,
    reply: Option<bool>,
    /// The counts that a review states for its sections.
    declared: Option<BTreeMap<String, Option<usize>>>,
    declared_complete: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Thread,
    Review,
    Conversation,
}

#[derive(Default)]
struct Score {
    /// For each check, how many passed and how many were made.
    checks: BTreeMap<&'static str, (usize, usize)>,
    tallies: BTreeMap<String, usize>,
    misses: Vec<String>,
}

impl Score {
    fn check(&mut self, name: &'static str, record: &Record, miss: Option<String>) {
        let (passed, made) = self.checks.entry(name).or_default();
        *made += 1;
        match miss {
            Some(miss) => self.misses.push(format!("{}: {miss}", record.id)),
            None => *passed += 1,
        }
    }

    fn tally(&mut self, name: String) {
        *self.tallies.entry(name).or_default() += 1;
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let passed = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--speed"] => Ok(speed::run()),
        [file] => score(file, false),
        [file, "--list"] => score(file, true),
        _ => Err("Usage: score FILE.jsonl [--list], or score --speed".to_owned()),
    };
    passed.map(|passed| ExitCode::from(u8::from(!passed))).unwrap_or_else(|message| {
        eprintln!("{message}");
        ExitCode::from(2)
    })
}

fn score(file: &str, lists_items: bool) -> Result<bool, String> {
    let text = std::fs::read_to_string(file).map_err(|error| format!("Cannot read {file}: {error}"))?;
    let mut score = Score::default();
    let lines = text.trim_start_matches('\u{feff}').lines().enumerate();
    for (index, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let record: Record =
            serde_json::from_str(line).map_err(|error| format!("{file}:{}: {error}", index + 1))?;
        let mut items = queue::items(&pull(&record), &ItemOverrides::default());
        items.retain(|item| item.id.as_str() != "comment-0");
        check(&mut score, &record, &items);
        for item in items.iter().filter(|_| lists_items) {
            let place =
                item.place.as_ref().map(|place| (&place.path, place.best_lines().map(|lines| lines.start)));
            let (standing, severity, category) = (&item.standing, item.severity, &item.category);
            println!(
                "{}\t{}\t{standing:?}\t{severity:?}\t{category:?}\t{place:?}\t{}",
                index + 1,
                to_terminal(&record.id),
                item.title
            );
        }
    }
    if score.checks.is_empty() {
        return Err(format!("{file} holds no comments."));
    }
    for (name, (passed, made)) in &score.checks {
        println!("{passed:>5} of {made:<5} {name}");
    }
    println!();
    for (name, count) in &score.tallies {
        println!("{count:>5}  {}", to_terminal(name));
    }
    for miss in &score.misses {
        println!("MISS {}", to_terminal(miss));
    }
    Ok(score.misses.is_empty())
}

/// A pull request that holds only this comment, after an earlier one if it is a reply.
fn pull(record: &Record) -> Pull {
    let author = Author { login: record.login.clone(), is_bot: record.bot != "human", ..Author::default() };
    let comment = Comment { number: "1".into(), author, body: record.body.clone(), ..Comment::default() };
    let mut pull = Pull { viewer: "me".into(), ..Pull::default() };
    match record.kind {
        Kind::Review => pull.reviews.push(Review { comment, ..Review::default() }),
        Kind::Conversation => pull.comments.push(comment),
        Kind::Thread => {
            let range = |start: Option<u32>, end: Option<u32>| {
                end.map(|end| LineRange { start: start.unwrap_or(end), end })
            };
            let place = Place {
                path: record.path.clone().unwrap_or_default(),
                lines: range(record.start_line, record.line),
                original_lines: range(record.original_start_line, record.original_line),
                on_old_side: record.side.as_deref() == Some("LEFT"),
                diff_hunk: record.diff_hunk.clone().unwrap_or_default(),
                ..Place::default()
            };
            let opener = Comment { number: "0".into(), body: "Why is this here?".into(), ..comment.clone() };
            let comments =
                (record.reply == Some(true)).then_some(opener).into_iter().chain([comment]).collect();
            pull.threads.push(Thread { place, comments, ..Thread::default() });
        }
    }
    pull
}

fn check(score: &mut Score, record: &Record, items: &[Feedback]) {
    let (parts, whole): (Vec<&Feedback>, Vec<&Feedback>) =
        items.iter().partition(|item| item.id.0.matches('-').count() > 1);
    let is_lost = whole.len() != 1 && !record.body.trim().is_empty();
    let name = if record.kind == Kind::Thread { "threads are listed" } else { "bodies are listed" };
    score.check(name, record, is_lost.then(|| "no item".to_owned()));

    if let Some(declared) = record.declared.as_ref().filter(|_| record.declared_complete != Some(false)) {
        let in_body =
            declared.iter().filter(|(name, _)| !matches!(name.as_str(), "actionable" | "additional"));
        let stated: usize = in_body.filter_map(|(_, count)| *count).sum();
        let found = parts.iter().filter(|item| item.standing == Standing::Waiting).count();
        let miss = (found != stated).then(|| format!("{found} findings read, {stated} stated"));
        score.check("reviews give the count that they state", record, miss);
        for item in &parts {
            let has_place = item.place.as_ref().is_some_and(|place| place.original_lines.is_some());
            score.check(
                "findings of those reviews have a file and lines",
                record,
                (!has_place).then(|| format!("no place for {:?}", item.title)),
            );
        }
    }
    for item in items {
        let text = if record.kind == Kind::Thread { &record.body } else { &item.body };
        if let Some(stated) =
            stated_severity(text).filter(|_| record.kind == Kind::Thread || parts.contains(&item))
        {
            let miss =
                (item.severity != Some(stated)).then(|| format!("{stated:?} read as {:?}", item.severity));
            score.check("stated severities are read", record, miss);
        }
        if record.bot == "human" {
            let miss = (item.standing != Standing::Waiting)
                .then(|| format!("a person's comment is {:?}", item.standing));
            score.check("people's comments wait", record, miss);
        }
        score.tally(match (&item.standing, &item.reading_note) {
            (Standing::SetAside(reason), _) => format!("set aside: {reason}"),
            (_, Some(_)) => "waits: a part that was not read".to_owned(),
            _ if parts.contains(&item) => "waits: a finding in a body".to_owned(),
            _ => "waits: a whole comment".to_owned(),
        });
        if record.kind == Kind::Thread {
            suggestions::check(score, record, item);
        }
    }
}

/// Looks at the raw text, so that it shares no mistake with the readers.
fn stated_severity(body: &str) -> Option<Severity> {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        let word = "(critical|major|high|medium|minor|low|trivial|nitpick|nit|p[0-3]|action required|remediation recommended)";
        let forms = [
            format!(r"\| [_*]+\S+ {word}[_*]"),
            format!(r"</picture> {word}\*\*"),
            format!(r#"(?:!\[|alt="){word}(?: badge| severity)?[\]"]"#),
            format!(r"\b{word} (?:severity\*\*|risk</sub>)"),
            format!(r"^(?:[^\w\s]+ )?\*\*{word}\*\*"),
            format!(r"^\[?{word}[\]:] "),
            format!(r"^(?:`[\d-]+`: )?_\S+ {word}(?: \(assertive\))?_$"),
        ];
        Regex::new(&format!("(?im){}", forms.join("|"))).expect("the pattern is fixed")
    });
    let top: Vec<&str> = body.lines().filter(|line| !line.trim().is_empty()).take(3).collect();
    let top = top.join("\n");
    let word = HEADER.captures(&top)?.iter().skip(1).flatten().next()?.as_str().to_lowercase();
    Some(match word.as_str() {
        "critical" | "p0" => Severity::Critical,
        "major" | "high" | "p1" | "action required" => Severity::Major,
        "medium" | "p2" | "remediation recommended" => Severity::Moderate,
        "minor" | "low" | "p3" => Severity::Minor,
        _ => Severity::Nitpick,
    })
}
