//! `redress read-log`: says why the job that wrote a log failed.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use redress_core::ci_log::{Diagnosis, Failure, Log, NotText, Reader, TroubleKind, Verdict};
use redress_core::model::{Problem, ProblemCode, Result, count};
use redress_core::rules::credentials::Known;

use crate::page::{BOLD, DIM, PLAIN, Page, YELLOW, joined, place};
use crate::report::Report;

const CHUNK_BYTES: usize = 64 * 1024;

#[derive(Args)]
pub struct Arguments {
    /// The log of a CI job or of any command. - is standard input
    file: PathBuf,
}

pub fn run(Arguments { file }: &Arguments) -> Result<Report> {
    let log = match file == Path::new("-") {
        true => read(Path::new("standard input"), io::stdin().lock())?,
        false => read(file, File::open(file).map_err(|error| unreadable(file, &error))?)?,
    };
    let diagnosis = log.diagnose(&Known::default());
    let first = diagnosis.failures.first();
    Ok(Report::new(page(&diagnosis))
        .with("excerpt", first.map_or("", |first| &first.excerpt))
        .with("path", first.and_then(|first| first.path.as_ref()))
        .with("line", first.and_then(|first| first.line))
        .with("verdict", diagnosis.verdict)
        .with("failures", &diagnosis.failures)
        .with("has_more", diagnosis.has_more)
        .with("trouble", &diagnosis.trouble)
        .with("signature", &diagnosis.signature)
        .with("last_lines", &diagnosis.last_lines)
        .with("skipped_lines", diagnosis.skipped_lines))
}

fn read(name: &Path, mut source: impl Read) -> Result<Log> {
    let refused = |reason: NotText| {
        let next_step = match reason {
            NotText::Compressed => "Unpack it first, or pipe its text to `redress read-log -`.",
            NotText::Binary => "Give the log as a text file, in UTF-8.",
        };
        Problem::new(ProblemCode::Storage, format!("Could not read {}: {reason}.", name.display()), next_step)
    };
    let (mut reader, mut chunk) = (Reader::default(), vec![0; CHUNK_BYTES]);
    loop {
        match source.read(&mut chunk) {
            Ok(0) => return reader.finish().map_err(refused),
            Ok(length) => reader.feed(&chunk[..length]).map_err(refused)?,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(unreadable(name, &error)),
        }
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    let problem = Problem::io("read", path, error);
    if error.kind() == ErrorKind::NotFound {
        Problem { code: ProblemCode::NotFound, ..problem }
    } else {
        problem
    }
}

fn page(diagnosis: &Diagnosis) -> Page {
    let mut page = Page::default();
    if diagnosis.skipped_lines > 0 {
        let skipped = count(diagnosis.skipped_lines as usize, "line");
        page.add(YELLOW, "", format!("This log is too long, so only its end was read, after {skipped}."));
    }
    let Some((first, others)) = diagnosis.failures.split_first() else {
        let is_empty = diagnosis.last_lines.is_empty();
        page.line(if is_empty { "This log is empty." } else { "This log shows no failure." });
        return page;
    };
    page.add(BOLD, "", &first.title);
    page.add(DIM, "", details(first));
    page.quote(&first.excerpt);
    if let Some(remark) = remark(diagnosis) {
        page.gap();
        page.add(YELLOW, "", remark);
    }
    if !others.is_empty() {
        page.heading("Other failures");
    }
    for failure in others {
        page.add(PLAIN, "  ", &failure.title);
        page.add(DIM, "    ", details(failure));
    }
    if diagnosis.has_more {
        page.add(DIM, "  ", "The log holds more.");
    }
    page
}

fn details(failure: &Failure) -> String {
    let (step, in_log) = (failure.step.clone().unwrap_or_default(), failure.log_line);
    joined([place(failure.path.as_deref(), failure.line), step, format!("line {in_log} of the log")])
}

fn remark(diagnosis: &Diagnosis) -> Option<String> {
    match diagnosis.verdict {
        Verdict::Cancelled => return Some("The job was cancelled before anything in it failed.".into()),
        Verdict::Gate => {
            return Some("This job only reports that another failed. Read that job's log.".into());
        }
        Verdict::Failed | Verdict::NoFailure => {}
    }
    let trouble = diagnosis.trouble.as_ref()?;
    let what = match trouble.kind {
        TroubleKind::Network => "the network or a server failed",
        TroubleKind::RunnerLost => "the runner was lost",
        TroubleKind::OutOfDisk => "the disk was full",
        TroubleKind::OutOfMemory => "memory ran out",
        TroubleKind::TimedOut => "a time limit was reached",
    };
    Some(format!("Line {} of the log suggests that {what}.", trouble.log_line))
}
