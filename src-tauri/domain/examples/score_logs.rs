//! Scores the log reader on a folder of logs with an `index.jsonl`, or times it.
//!
//! `score_logs FOLDER [--show]` prints each hit and miss, and `score_logs --speed` reads 50 MB of several shapes.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "the example reads files and times itself"
)]

use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use redress_domain::ci_log::{Diagnosis, Reader, locate};
use redress_domain::rules::credentials::Known;
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MB: usize = 1_000_000;
const GOAL_PERCENT: usize = 85;

/// A name, and a piece that is repeated with `#` as a counter. All of it is the output of the step that fails.
const SHAPES: [(&str, &str); 8] = [
    (
        "passing tests",
        "2030-01-31T10:00:00.0000000Z \x1b[32m  PASS\x1b[0m [ 0.006s] shop::cart adds_line_#\n",
    ),
    ("prose", "Wrote the page for customer # to the cache, after 12:30 and with no error to report\n"),
    (
        "compiler errors",
        "src/cart#.c:#:5: error: 'total' undeclared\n   12 |   total += 1;\n      |   ^~~~~\n",
    ),
    ("failing tests", "--- FAIL: TestCart# (0.00s)\n    cart_test.go:#: got 3, want 4\n"),
    ("stacks", "java.lang.IllegalStateException: cart #\n\tat shop.Cart.total(Cart.java:#)\n"),
    ("progress", "Receiving #: 42% (420/1000)\r"),
    ("short lines", "#\n"),
    ("one line", "error # "),
];

#[derive(Deserialize)]
struct Entry {
    file: String,
    must_contain: Vec<String>,
    path: Option<String>,
    line: Option<u32>,
    #[serde(default)]
    transient: bool,
}

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let is_met = match arguments.first().map(String::as_str) {
        Some("--speed") => speed()?,
        Some(folder) => score(Path::new(folder), arguments.iter().any(|it| it == "--show"))?,
        None => return Err("Give a folder of logs, or --speed.".into()),
    };
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn score(folder: &Path, shows: bool) -> Result<bool> {
    // Each is how many were right, and of how many.
    let [mut causes, mut paths, mut lines, mut troubles] = [(0, 0); 4];
    let tally = |(right, all): &mut (usize, usize), is_right: bool| {
        (*right, *all) = (*right + usize::from(is_right), *all + 1);
    };
    for entry in std::fs::read_to_string(folder.join("index.jsonl"))?.lines().filter(|it| !it.is_empty()) {
        let entry: Entry = serde_json::from_str(entry)?;
        let diagnosis = diagnose(&folder.join(&entry.file))?;
        let first = diagnosis.failures.first().cloned().unwrap_or_default();
        let missing: Vec<_> = entry.must_contain.iter().filter(|it| !first.excerpt.contains(*it)).collect();
        tally(&mut causes, missing.is_empty());
        tally(&mut troubles, diagnosis.trouble.is_some() == entry.transient);
        println!("{} {}  {}", if missing.is_empty() { "hit " } else { "MISS" }, entry.file, first.title);
        missing.iter().for_each(|text| println!("       lacks {text:?}"));
        if let Some(path) = &entry.path {
            let is_path = first.path.as_ref().is_some_and(|found| {
                locate(found, [path.as_str()]).or(locate(path, [found.as_str()])).is_some()
            });
            let is_line = is_path && entry.line.is_none_or(|line| first.line == Some(line));
            tally(&mut paths, is_path);
            entry.line.into_iter().for_each(|_| tally(&mut lines, is_line));
            if !is_line {
                println!("       names {:?} {:?}, not {path} {:?}", first.path, first.line, entry.line);
            }
        }
        if shows {
            let Diagnosis { verdict, trouble, failures, .. } = &diagnosis;
            println!("{verdict:?}, {} listed, {trouble:?}\n{}\n", failures.len(), first.excerpt);
        }
    }
    for (name, (right, all)) in [("Cause", causes), ("Path", paths), ("Line", lines), ("Transient", troubles)]
    {
        println!("{name}: {right} of {all}");
    }
    Ok(causes.0 * 100 >= causes.1 * GOAL_PERCENT)
}

fn diagnose(path: &Path) -> Result<Diagnosis> {
    let bytes = if path.extension().is_some_and(|it| it == "xz") {
        let unpacked = Command::new("xz").arg("-dc").arg(path).output()?;
        unpacked.status.success().then_some(unpacked.stdout).ok_or(format!("xz cannot read {path:?}."))?
    } else {
        std::fs::read(path)?
    };
    let mut reader = Reader::default();
    reader.feed(&bytes)?;
    Ok(reader.finish()?.diagnose(&Known::default()))
}

fn speed() -> Result<bool> {
    if cfg!(debug_assertions) {
        println!("This is a debug build. The target holds for --release.");
    }
    let mut is_met = true;
    for (name, piece) in SHAPES {
        let mut chunk = String::new();
        (1..).map(|count: u32| piece.replace('#', &count.to_string())).find(|piece| {
            chunk.push_str(piece);
            chunk.len() >= MB
        });
        let mut seconds = f64::MAX;
        for _ in 0..3 {
            let start = Instant::now();
            let mut reader = Reader::default();
            (0..50).try_for_each(|_| reader.feed(chunk.as_bytes()))?;
            reader.feed(b"\n##[error]Process completed with exit code 1.\n")?;
            std::hint::black_box(reader.finish()?.diagnose(&Known::default()));
            seconds = seconds.min(start.elapsed().as_secs_f64());
        }
        println!("{name:<16} {seconds:.2} s for 50 MB, best of 3");
        is_met &= seconds < 1.0;
    }
    match peak_megabytes() {
        Some(peak) => println!("Peak memory: {peak} MB"),
        None => println!("This system does not report the peak memory."),
    }
    Ok(is_met && peak_megabytes().is_none_or(|peak| peak < 100))
}

fn peak_megabytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.trim().trim_end_matches(" kB").parse::<usize>().ok()? * 1024 / MB)
}
