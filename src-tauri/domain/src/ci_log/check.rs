//! What a failed check needs beyond its log's diagnosis: the log as it is kept, and the check's own words.

use serde::{Deserialize, Serialize};

use super::log::shorten;
use super::{EXCERPT_CHARS, EXCERPT_LINES, Failure, Log, Step, Verdict, mask};
use crate::model::{Annotation, CheckFailure, CommitId, digest, first_chars, is_full_hash, is_hex};
use crate::rules::credentials::Known;

/// Past this size only the end of a log is kept.
const KEPT_BYTES: usize = 32 * 1024 * 1024;
/// What a line takes on disk beside its text.
const LINE_BYTES: usize = 48;
const MOST_ANNOTATIONS: usize = 20;
const SUMMARY_CHARS: usize = 4000;
const TITLE_BYTES: usize = 200;

/// A job's whole log, masked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptLog {
    pub steps: Vec<Step>,
    /// How many lines at the start were left out, because the log is too large.
    pub skipped_lines: u32,
}

impl KeptLog {
    pub fn new(log: &Log, known: &Known) -> Self {
        Self { steps: log.steps(known), skipped_lines: log.skipped_lines() }.end(KEPT_BYTES)
    }

    pub fn text(&self) -> String {
        self.lines().flat_map(|line| [line, "\n"]).collect()
    }

    /// The commit that the job checked out, where the log says that it was `head` or a merge of it.
    pub fn tested_commit(&self, head: &CommitId) -> Option<CommitId> {
        let mut checkouts =
            self.lines().filter_map(|line| line.strip_prefix("HEAD is now at ")?.split_once(' '));
        let merge = format!("Merge {head} into ");
        let (short, _) = checkouts.rfind(|(short, subject)| {
            short.len() >= 7
                && is_hex(short)
                && (head.as_str().starts_with(short) || subject.starts_with(&merge))
        })?;
        let mut words = [head.as_str()].into_iter().chain(self.lines().map(|line| line.trim_matches('\'')));
        Some(words.find(|word| word.starts_with(short) && is_full_hash(word)).unwrap_or(short).into())
    }

    fn lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.steps.iter().flat_map(|step| &step.lines).map(|line| line.text.as_str())
    }

    fn end(mut self, most_bytes: usize) -> Self {
        let mut bytes = 0;
        let last_dropped = self.steps.iter().flat_map(|step| &step.lines).rfind(|line| {
            bytes += line.text.len() + LINE_BYTES;
            bytes > most_bytes
        });
        if let Some(number) = last_dropped.map(|line| line.number) {
            self.steps.iter_mut().for_each(|step| step.lines.retain(|line| line.number > number));
            self.steps.retain(|step| !step.lines.is_empty());
            self.skipped_lines = number;
        }
        self
    }
}

/// Masks and bounds the summary and the annotations of the check `name`, and takes from them what its log did not say.
pub fn complete(failure: &mut CheckFailure, name: &str, known: &Known) {
    // Reading them as a log also removes colours, and hides a key that spans lines.
    let clean = |text: &str| KeptLog::new(&Log::from(text), known).text().trim().to_owned();
    let CheckFailure { diagnosis, summary, annotations, .. } = failure;
    *summary = first_chars(&clean(summary), SUMMARY_CHARS);
    annotations.retain(|it| !it.message.starts_with("Process completed with exit code"));
    annotations.truncate(MOST_ANNOTATIONS);
    for Annotation { title, message, path, .. } in annotations.iter_mut() {
        *title = shorten(&mask(title, known), TITLE_BYTES).into_owned();
        *message = excerpt(&clean(message));
        path.take_if(|path| path == ".github");
    }

    if let Some(first) = diagnosis.failures.first_mut() {
        let is_quoted =
            |it: &&Annotation| !it.message.is_empty() && first.excerpt.contains(first_line(&it.message));
        let placed = annotations.iter().filter(|it| it.path.is_some()).find(is_quoted);
        if let Some(placed) = placed.filter(|_| first.path.is_none()) {
            (first.path, first.line) = (placed.path.clone(), placed.line);
        }
        return;
    }
    let titled = |text: &str| shorten(first_line(text), TITLE_BYTES).into_owned();
    let of_annotation = |it: &Annotation| Failure {
        title: titled(&it.message),
        excerpt: excerpt(format!("{}\n{}", it.title, it.message).trim()),
        path: it.path.clone(),
        line: it.line,
        ..Failure::default()
    };
    diagnosis.failures = annotations.iter().map(of_annotation).collect();
    // Many checks share a summary such as "Your tests failed", which does not show that they fail alike.
    let mut signed = Vec::new();
    if annotations.is_empty() && !summary.is_empty() {
        diagnosis.failures.push(Failure {
            title: titled(summary),
            excerpt: excerpt(summary),
            ..Failure::default()
        });
        signed.push(name);
    }
    if !diagnosis.failures.is_empty() {
        signed.extend(diagnosis.failures.iter().map(|it| it.title.as_str()));
        (diagnosis.verdict, diagnosis.signature) = (Verdict::Failed, digest(&signed, 16));
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn excerpt(text: &str) -> String {
    first_chars(&Vec::from_iter(text.lines().take(EXCERPT_LINES)).join("\n"), EXCERPT_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(text: &str) -> KeptLog {
        KeptLog::new(&Log::from(text), &Known::default())
    }

    #[test]
    fn the_tested_commit_is_the_head_or_a_merge_of_it() {
        let (head, merge) = ("a".repeat(40), "b".repeat(40));
        let merged = format!("HEAD is now at bbbbbbb Merge {head} into {}\n", "c".repeat(40));
        let cases = [
            (merged.clone(), Some("bbbbbbb")),
            (format!("HEAD is now at ddddddd An older job\n{merged}'{merge}'\n"), Some(&*merge)),
            ("HEAD is now at aaaaaaa Add the cart\n".to_owned(), Some(&*head)),
            ("HEAD is now at ddddddd Another repository\n".to_owned(), None),
        ];
        for (log, tested) in cases {
            assert_eq!(kept(&log).tested_commit(&head.as_str().into()), tested.map(Into::into), "{log}");
        }
    }

    #[test]
    fn a_log_that_is_too_large_keeps_its_end() {
        let end = kept("one\ntwo\nsix\nten\n").end(2 * (3 + LINE_BYTES));
        assert_eq!((&*end.text(), end.skipped_lines), ("six\nten\n", 2));
    }
}
