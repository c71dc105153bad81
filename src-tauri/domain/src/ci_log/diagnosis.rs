//! Decides which step and which failure ended the job, and what its excerpt holds.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::block::{is_sign, shown};
use super::clean::Mark;
use super::excerpt::{EXCERPT_LINES, Excerpt};
use super::forms::Kind;
use super::log::{Log, shorten};
use super::ranking::{Candidate, LIKELY, SURE, candidates, likeness};
use super::routine::{SEARCHED_ROWS, complaint};
use super::signs::Output;
use super::steps::{Ending, Span, spans};
use super::{Diagnosis, Failure, Trouble, TroubleKind, Verdict, mask, place, trouble};
use crate::model::{digest, one_line};
use crate::rules::credentials::Known;

const MOST_FAILURES: usize = 20;
const MOST_STEPS: usize = 6;
const TITLE_BYTES: usize = 200;
/// How many of a step's last rows count as its end.
const END_ROWS: usize = 150;

/// A step that may hold the cause, with its failures in order.
struct Suspect<'a> {
    span: &'a Span,
    output: Output<'a>,
    candidates: Vec<Candidate>,
}

impl Log {
    pub fn diagnose(&self, known: &Known) -> Diagnosis {
        let spans = spans(self);
        let suspects = suspects(self, &spans);
        let mut diagnosis = Diagnosis { skipped_lines: self.skipped_lines(), ..Diagnosis::default() };
        let Some(first) = suspects.first() else {
            let mut excerpt = Excerpt::new(self, known);
            excerpt.add((0..self.len()).rev().take(END_ROWS), EXCERPT_LINES);
            return Diagnosis { last_lines: excerpt.text(), ..diagnosis };
        };
        diagnosis.verdict = first.verdict(&spans);
        let proof = first.trouble();
        let lead = first.lead(diagnosis.verdict);
        let excerpt = job_excerpt(&suspects, lead, proof.map(|(row, _)| row), known);
        diagnosis.failures.push(match lead {
            Some(lead) => first.failure(lead, excerpt, known),
            None => first.bare_failure(excerpt, known),
        });

        let Failure { title, step, .. } = &diagnosis.failures[0];
        let bare_key = || {
            // The title may be no more than the exit code, which would make all of a step's failures alike.
            let has_exited = diagnosis.verdict == Verdict::Failed && first.has_ending(Ending::Failed);
            let last = first.unusual().first().filter(|_| has_exited).map_or("", |&row| self.text(row));
            likeness(&format!("{title} {} {last}", step.as_deref().unwrap_or_default()))
        };
        let mut keys = BTreeSet::from([lead.map_or_else(bare_key, |lead| lead.key.clone())]);
        for suspect in suspects.iter().filter(|_| diagnosis.verdict == Verdict::Failed) {
            for candidate in suspect.listed().filter(|candidate| keys.insert(candidate.key.clone())) {
                diagnosis.has_more = diagnosis.failures.len() == MOST_FAILURES;
                if !diagnosis.has_more {
                    let mut excerpt = Excerpt::new(self, known);
                    excerpt.add(candidate.block.rows.iter().copied(), EXCERPT_LINES);
                    diagnosis.failures.push(suspect.failure(candidate, excerpt.text(), known));
                }
            }
        }
        diagnosis.signature = digest(&keys.iter().map(String::as_str).collect::<Vec<_>>(), 16);
        diagnosis.trouble = proof.map(|(row, kind)| Trouble {
            kind,
            proof: shorten(&mask(self.text(row).trim(), known), 2 * TITLE_BYTES).into_owned(),
            log_line: self.number(row),
        });
        diagnosis
    }
}

/// The steps to show, the one with the cause first. None means that nothing failed.
fn suspects<'a>(log: &'a Log, spans: &'a [Span]) -> Vec<Suspect<'a>> {
    let read = |span: &'a Span| {
        let output = Output::read(log, span.output.clone());
        Suspect { span, candidates: candidates(&output), output }
    };
    let has_ended = |span: &&Span| span.ending.is_some_and(|(ending, _)| ending != Ending::Passed);
    let mut suspects: Vec<Suspect> = spans.iter().filter(has_ended).take(MOST_STEPS).map(read).collect();
    if suspects.is_empty() {
        // Nothing says that the job failed, so its last steps have to. One that was cleaned up after has passed.
        let is_clean_up =
            |span: &Span| !span.rows.is_empty() && log.text(span.rows.start) == "Post job cleanup.";
        let has_marks = (0..log.len()).any(|row| log.mark(row) == Mark::Group);
        if has_marks && spans.iter().any(is_clean_up)
            || spans.last().is_some_and(|span| span.ending.is_some())
        {
            return suspects;
        }
        let last = spans.iter().rev().filter(|span| span.ending.is_none()).take(MOST_STEPS).map(read);
        return last
            .filter(Suspect::shows_failure)
            .min_by_key(|it| u32::MAX - it.best())
            .into_iter()
            .collect();
    }
    // A step may be allowed to fail, so one that shows little gives way to a later one that shows a cause.
    if suspects[0].best() < SURE
        && let Some(at) = suspects.iter().position(|suspect| suspect.best() >= SURE + 10)
    {
        suspects[..=at].rotate_right(1);
    }
    // A step may only check the result of an earlier one, and a later one may print the report.
    if suspects[0].best() < LIKELY && suspects[0].span.has_failed() {
        let at = spans.partition_point(|span| span.rows.start < suspects[0].span.rows.start);
        let near =
            spans[at.saturating_sub(3)..spans.len().min(at + 4)].iter().filter(|it| it.ending.is_none());
        suspects.extend(near.map(read).filter(|suspect| suspect.best() >= SURE + 10).take(1));
    }
    suspects
}

impl Suspect<'_> {
    fn best(&self) -> u32 {
        self.candidates.first().map_or(0, |candidate| candidate.score)
    }

    fn ending_row(&self) -> Option<usize> {
        self.span.ending.map(|(_, row)| row)
    }

    fn has_ending(&self, ending: Ending) -> bool {
        self.span.ending.is_some_and(|(own, _)| own == ending)
    }

    /// The rows at the end of the output that are worth showing, the last first.
    fn end(&self) -> Vec<usize> {
        let rows = &self.output.rows;
        let mut shown = shown(&self.output, rows.end.saturating_sub(END_ROWS).max(rows.start)..rows.end);
        shown.reverse();
        shown
    }

    /// Like `end`, but with each run of like lines cut to a few, so that it reaches back past them.
    fn short_end(&self) -> Vec<usize> {
        let rows = &self.output.rows;
        let back = |count: usize| rows.end.saturating_sub(count).max(rows.start);
        let earlier = shown(&self.output, back(SEARCHED_ROWS)..back(END_ROWS));
        let all = self.end().into_iter().chain(earlier.into_iter().rev());
        all.filter(|&row| !self.output.is_repeat(row)).take(END_ROWS).collect()
    }

    /// The rows near the end that are unlike their neighbours, the last first.
    fn unusual(&self) -> Vec<usize> {
        let is_unusual =
            |&row: &usize| !self.output.is_routine(row) && self.output.kind(row) != Kind::Summary;
        self.short_end().into_iter().filter(is_unusual).collect()
    }

    /// The unusual rows that complain, the strongest first, and then the last.
    fn complaints(&self) -> Vec<usize> {
        let weight =
            |row: usize| if is_sign(self.output.kind(row)) { 2 } else { complaint(self.output.body(row)) };
        let mut rows = self.unusual();
        rows.retain(|&row| weight(row) > 0 && self.output.kind(row) != Kind::Warning);
        rows.sort_by_key(|&row| Reverse(weight(row)));
        rows
    }

    /// For a log that does not say how its job ended.
    fn shows_failure(&self) -> bool {
        let says_so = |&row: &usize| match self.output.kind(row) {
            Kind::Summary => {
                !["Ran ", "Finished in", "Test"].iter().any(|it| self.output.body(row).starts_with(it))
            }
            kind => kind == Kind::Hint,
        };
        let last = self.output.rows.clone().rev().find(|&row| self.output.kind(row) != Kind::Blank);
        let has_passed = last.is_some_and(|row| {
            let body = self.output.body(row);
            let is_count = body.contains(" passed") && !body.contains("failed") && !body.contains("error");
            let words =
                ["OK", "ok", "test result: ok", "BUILD SUCCESS", "Finished: SUCCESS", "Job succeeded"];
            is_count || words.iter().any(|word| body.starts_with(word))
        });
        self.best() >= SURE + 10
            || !has_passed && (self.best() >= LIKELY || self.end().iter().take(3).any(says_so))
    }

    fn verdict(&self, spans: &[Span]) -> Verdict {
        const GATE: &str = "\"failure\"|'failure'|= failure|: failure|alls-green|needs.|jobs failed|job failed|\
            jobs did not|required job|dependent job|upstream job|\"cancelled\"";
        if self.best() >= SURE + 10 {
            return Verdict::Failed;
        }
        if self.has_ending(Ending::Cancelled) {
            return Verdict::Cancelled;
        }
        let log = self.output.log;
        let tells_of_jobs = |row: usize| {
            let text = log.text(row).to_ascii_lowercase();
            GATE.split('|').any(|phrase| text.contains(phrase)) && !text.starts_with("error: job failed")
        };
        // A gate does no work of its own: it has few steps, and they print little.
        let is_small = self.span.rows.len() < END_ROWS && self.span.output.start > self.span.rows.start + 1;
        let at = spans.partition_point(|span| span.rows.start < self.span.rows.start);
        let only_exits = at <= 1 && is_small && log.text(self.span.rows.start) == "Run exit 1";
        let is_gate = is_small && at <= 4 && self.best() < SURE && self.span.rows.clone().any(tells_of_jobs);
        if is_gate || only_exits { Verdict::Gate } else { Verdict::Failed }
    }

    /// The failure that stands for the job. With none, the line that ended the step does.
    fn lead(&self, verdict: Verdict) -> Option<&Candidate> {
        let least = match verdict {
            Verdict::Cancelled => return None,
            _ if self.has_ending(Ending::Stopped) => SURE + 20,
            _ => 20,
        };
        self.candidates.first().filter(|candidate| candidate.score >= least)
    }

    /// The failures that are listed one by one. Where tests or a compiler spoke, the other signs are their echoes.
    fn listed(&self) -> impl Iterator<Item = &Candidate> {
        let lead = self.candidates.first().map(|lead| (lead.block.kind, lead.score));
        let is_listed = move |(at, it): &(usize, &Candidate)| {
            let is_peer = matches!(it.block.kind, Kind::Test | Kind::Diagnostic | Kind::Named | Kind::Lint)
                && lead == Some((it.block.kind, it.score));
            it.score >= LIKELY && (*at == 0 || is_peer || it.score >= SURE + 16)
        };
        let most = if self.trouble().is_some() { 0 } else { usize::MAX };
        self.candidates.iter().enumerate().filter(is_listed).map(|(_, candidate)| candidate).take(most)
    }

    /// Only a line that is part of the cause is proof, since jobs get over many a network error.
    fn trouble(&self) -> Option<(usize, TroubleKind)> {
        let lead = self.candidates.first().filter(|lead| lead.score >= LIKELY);
        let mut rows: Vec<usize> = self.ending_row().into_iter().collect();
        rows.extend(lead.iter().flat_map(|lead| lead.block.rows.iter().take(8)));
        if self.best() < SURE + 10 {
            rows.extend(self.end().into_iter().take(12));
        }
        let is_test = lead.is_some_and(|lead| matches!(lead.block.kind, Kind::Test | Kind::Named));
        let is_code = lead.is_some_and(|lead| matches!(lead.block.kind, Kind::Diagnostic | Kind::Lint));
        let proof = |row: usize| {
            let kind = trouble::kind(self.output.log.text(row))?;
            let is_own_line =
                Some(row) == self.ending_row() || lead.is_some_and(|lead| lead.block.head == row);
            // Tests provoke network errors on purpose, and a compiler quotes code that names them.
            let is_doubtful = is_test && kind != TroubleKind::OutOfDisk && Some(row) != self.ending_row()
                || is_code && !is_own_line
                || self.output.kind(row) == Kind::Warning && kind != TroubleKind::OutOfDisk
                || self.has_ending(Ending::Cancelled);
            (!is_doubtful).then_some((row, kind))
        };
        rows.into_iter().find_map(proof)
    }

    fn failure(&self, candidate: &Candidate, excerpt: String, known: &Known) -> Failure {
        let block = &candidate.block;
        Failure {
            path: block.place.as_ref().map(|place| mask(&place.path, known)),
            line: block.place.as_ref().and_then(|place| place.line),
            ..self.failure_at(block.head, &block.title, excerpt, known)
        }
    }

    /// For a step with no line that looks like a cause. If none complains either, the title says only how it ended.
    fn bare_failure(&self, excerpt: String, known: &Known) -> Failure {
        let ending = self.ending_row();
        let says_more = |row: usize| trouble::kind(self.output.log.text(row)).is_some();
        let is_plain_exit = self.has_ending(Ending::Failed) && !ending.is_some_and(says_more);
        // A formatter may do no more than list the files that it would change.
        let is_list = |&row: &usize| is_plain_exit && !self.output.body(row).contains(' ');
        // A long list may as well be an archive's, unless it is all that the step says or a complaint leads it.
        let unusual = self.unusual();
        let is_meant = |&row: &usize| {
            !self.output.is_routine(row)
                || unusual.is_empty()
                || complaint(self.output.body(row.wrapping_sub(1))) > 0
        };
        let listed = self.short_end().into_iter().take(10).filter(is_list).filter(is_meant);
        let file = listed.filter_map(|row| Some((row, place::file(self.output.body(row))?))).next_back();
        let only_line = unusual.first().copied().filter(|_| self.end().len() == 1);
        let told = self.complaints().first().copied().or(file.as_ref().map(|(row, _)| *row)).or(only_line);
        let row = if is_plain_exit { told.or(ending) } else { ending.or(told) };
        let row = row.or(self.end().first().copied()).unwrap_or(self.span.rows.start);
        Failure {
            path: file.map(|(_, place)| mask(&place.path, known)),
            ..self.failure_at(row, &one_line(self.output.log.text(row)), excerpt, known)
        }
    }

    fn failure_at(&self, row: usize, title: &str, excerpt: String, known: &Known) -> Failure {
        let log = self.output.log;
        Failure {
            title: shorten(&mask(title, known), TITLE_BYTES).into_owned(),
            excerpt,
            step: self.span.name(log, known),
            log_line: log.number(row),
            ..Failure::default()
        }
    }
}

/// The lead comes first. The lines that it leaves go to other failures, to other kinds of sign, and to the step's
/// end, and the less sure the lead is, the more the end gets.
fn job_excerpt(
    suspects: &[Suspect],
    lead: Option<&Candidate>,
    proof: Option<usize>,
    known: &Known,
) -> String {
    let first = &suspects[0];
    let output = &first.output;
    let mut excerpt = Excerpt::new(output.log, known);
    let is_sure = lead.is_some_and(|lead| lead.score >= SURE);
    let rows = |candidate: &Candidate| candidate.block.rows.clone();
    let gist = |candidate: &Candidate| candidate.block.rows[..candidate.block.gist].to_vec();
    // A test's or a compiler's report is shown as it is. The end of any other is a guess, and may take in routine.
    let is_report = first.best() >= SURE + 16;
    let (own, repeats): (Vec<usize>, Vec<usize>) =
        lead.map(rows).unwrap_or_default().into_iter().partition(|&row| is_report || !output.is_repeat(row));
    let end = first.short_end();
    let telling_end = || {
        let is_telling = |kind| is_sign(kind) || matches!(kind, Kind::Summary | Kind::Strict);
        end.iter().copied().take(40).filter(move |&row| is_telling(output.kind(row)))
    };

    excerpt.add(own.iter().copied().take(if is_sure { 12 } else { 8 }), 12);
    excerpt.add(proof, 1);
    if !is_sure {
        let is_bare_code = |row: &usize| !end.is_empty() && output.log.text(*row).ends_with(" exit code 1.");
        excerpt.add(first.ending_row().filter(|row| !is_bare_code(row)), 1);
        // A test that hangs is named by a line that would otherwise be passed over.
        let is_cut_off = !first.has_ending(Ending::Failed) && first.ending_row().is_some();
        excerpt.add(output.rows.clone().rev().take(if is_cut_off { 12 } else { 0 }), 5);
        excerpt.add(end.iter().copied().take(8), 8);
        // What a complaint is about usually follows it.
        let with_next = |row: usize| (row..row + 3).filter(|row| end.contains(row));
        excerpt.add(first.complaints().into_iter().flat_map(with_next), 7);
    }
    let others = || first.candidates.iter().skip(usize::from(lead.is_some()));
    let is_peer =
        |other: &&Candidate| lead.is_some_and(|lead| (lead.form, lead.score) == (other.form, other.score));
    excerpt.add(others().filter(is_peer).take(3).flat_map(gist), 7);
    for suspect in suspects.iter().skip(1).take(2) {
        let best = suspect.candidates.iter().filter(|it| it.score >= LIKELY).take(2);
        excerpt.add(best.flat_map(gist).chain(suspect.end().into_iter().take(2)), 4);
    }
    // Two of each other form, since another tool in the same step may have failed too.
    let least = if is_sure { LIKELY } else { 0 };
    let mut counts = [0; 256];
    let varied = others().filter(|other| !is_peer(other) && other.score >= least).filter(|other| {
        counts[usize::from(other.form)] += 1;
        counts[usize::from(other.form)] <= 2
    });
    let varied: Vec<&Candidate> = varied.collect();
    excerpt.add(varied.iter().copied().flat_map(gist), 6);
    excerpt.add(telling_end().take(3), 3);
    // Where much follows the lead, the job may have got over it and failed in a way that has no known form.
    let is_far = lead.is_some_and(|lead| output.rows.end - lead.block.span.end > END_ROWS);
    excerpt.add(end.iter().copied().take(if is_far { 3 } else { 0 }), 3);
    excerpt.add(own.iter().copied().take(20), 8);
    excerpt.add(suspects.iter().skip(1).filter_map(|it| it.candidates.first()).flat_map(rows), 6);
    excerpt.add(others().filter(is_peer).take(12).flat_map(gist), 10);
    excerpt.add(varied.iter().take(2).flat_map(|other| rows(other).into_iter().take(6)), 6);
    excerpt.add(telling_end().take(8), 5);
    excerpt.add(own.iter().copied(), EXCERPT_LINES);
    excerpt.add(
        others().filter(is_peer).take(3).flat_map(|other| rows(other).into_iter().take(8)),
        EXCERPT_LINES,
    );
    if !is_sure {
        excerpt.add(end.iter().copied(), EXCERPT_LINES);
        // A step that printed next to nothing is explained by its script.
        let script = first.span.rows.start..output.rows.start;
        let is_script = |row: &usize| !output.log.text(*row).trim_start().starts_with("shell: ");
        let skipped = usize::from(script.len() > 2);
        excerpt.add(
            script.skip(skipped).take_while(is_script).filter(|_| end.len() < 10 && first.best() < LIKELY),
            20,
        );
    } else if !is_report {
        excerpt.add(end.iter().copied().take(10), 10);
    }
    // A run that directly follows the lead may be the list of what is wrong.
    let lists =
        |lead: &Candidate| output.is_routine(lead.block.head + 1) || output.is_routine(lead.block.head + 2);
    excerpt
        .add(repeats.into_iter().filter(|&row| lead.is_some_and(|it| lists(it) && row > it.block.head)), 20);
    // With no lead at all, the step's last lines are still the likeliest place.
    excerpt.add(first.end().into_iter().filter(|_| lead.is_none()), 10);
    excerpt.text()
}
