//! The output of a job or a build, with a finding for each failure in it.

use regex::regex;

use super::{Failure, Log};
use crate::model::{LineRange, Severity};
use crate::reading::code_block;
use crate::reading::findings::{Contents, FindingsFormat, Found};
use crate::rules::credentials::Known;

/// Nothing if the text is no log, or shows no failure.
pub fn findings(text: &str) -> Option<Contents> {
    let block = regex!(r"(?s)\A\s*```\w*\n(.*)\n```\s*\z").captures(text).and_then(|found| found.get(1));
    let text = block.map(|inside| inside.as_str()).filter(|inside| !inside.contains("\n```")).unwrap_or(text);
    let plain = regex!(r"\x1b\[[0-9;:]*[mK]").replace_all(text, "");
    let diagnosis = is_log(&plain).then(|| Log::from(text).diagnose(&Known::default()))?;
    let found = |failure: &Failure| Found {
        title: failure.title.clone(),
        body: code_block(&failure.excerpt),
        path: failure.path.clone(),
        lines: failure.line.map(|line| LineRange { start: line, end: line }),
        severity: Some(Severity::Major),
        ..Found::default()
    };
    let mut contents = Contents::of(FindingsFormat::Log, diagnosis.failures.iter().map(found).collect());
    contents.notes.extend(diagnosis.has_more.then(|| "The log holds more failures than these.".to_owned()));
    (!contents.findings.is_empty()).then_some(contents)
}

/// Only its failures are kept of a log, so a review that quotes some output must never pass for one.
fn is_log(text: &str) -> bool {
    let is_stamped = regex!(r"^(?:.*\t)?\x{feff}?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z |^##\[\w+\]");
    let tells_of_failure = regex!(
        r"(?m)^\s*(?:error(?:\[\w+\])?: |ERROR:? |FAIL(?:ED|URE|URES)?\b|Failures?:|Traceback \(most|--- FAIL|not ok \d|npm (?:ERR!|error)|\[ERROR\]|BUILD FAIL|make\S*: \*\*\*|[✖✕●] |\S+[:(]\d+[:,]\d+\)?:? (?:- )?(?:fatal )?error\b|\d+ (?:failed|failing)\b|Error: Process completed with exit code|[\w.-]+: (?:fatal )?error: |fatal: |\w*(?:Error|Exception)\b.*\n\s+at .*:\d|\S+: .*(?:command not found|: not found|No such file or directory|Permission denied)\s*$)"
    );
    let is_written = regex!(r"^(?:```|#{1,3} [A-Z]|(?:[-*] |\d+\. )?[A-Z][a-z']*,?(?: \S+){3,}[.?:]$)");
    let all: Vec<&str> = text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let count = |pattern: &regex::Regex| all.iter().filter(|line| pattern.is_match(line)).count();
    let opens_in_words = all.first().is_some_and(|line| is_written.is_match(line));
    count(is_stamped) * 2 > all.len()
        || tells_of_failure.is_match(text) && !opens_in_words && count(is_written) * 5 < all.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: &str = "   Compiling shop v0.1.0\nerror[E0425]: cannot find value `tax` in this scope\n --> \
        src/cart.rs:12:9\n   |\n12 |     sum + tax\n   |           ^^^ not found in this scope\n\n\
        error: could not compile `shop` (lib) due to 1 previous error\n";

    #[test]
    fn a_log_gives_its_failure_and_a_review_that_quotes_one_stays_whole() {
        let stamped: String =
            OUTPUT.lines().map(|line| format!("2026-01-02T03:04:05.0000000Z {line}\n")).collect();
        for log in [OUTPUT.to_owned(), stamped, format!("```\n{OUTPUT}```\n")] {
            let contents = findings(&log).unwrap();
            let found = &contents.findings[0];
            assert_eq!((contents.format, contents.findings.len()), (FindingsFormat::Log, 1), "{log}");
            assert_eq!((found.path.as_deref(), found.lines.unwrap().end), (Some("src/cart.rs"), 12));
        }
        for log in [
            "connecting to postgres://shop:hunter2-9f@db.example/shop\npsql: error: connection to server failed\n\
             Error: Process completed with exit code 2.\n",
            "+ export DB_PASS=hunter2-9f\n+ ./migrate\n./run.sh: line 4: ./migrate: No such file or directory\n",
            "token=hunter2-9f\nTypeError: sum is not a function\n    at total (src/cart.js:3:5)\n",
        ] {
            let found = findings(log).expect(log).findings;
            assert!(found.len() == 1 && !format!("{found:?}").contains("hunter2"), "{found:?}");
        }
        for review in [
            format!("This does not build for me:\n\n{OUTPUT}"),
            format!("Broken\n\n```\n{OUTPUT}```\n"),
            "src/cart.rs:12: the error is swallowed here".to_owned(),
        ] {
            assert_eq!(findings(&review), None, "{review}");
        }
    }
}
