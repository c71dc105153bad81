//! The part of a pass that reads checks. Their results do not move a pull request, so they have a change token of their own.

use super::pass::Pass;
use crate::forge::PullHeader;
use crate::model::{ChecksRecord, ProblemCode, Result, Timestamp};
use crate::services::boards::checks::Updated;
use crate::services::boards::sync_records::checks_record;

const PULLS_A_BATCH: usize = 10;
/// After this many polls, what is still missing is tried only with the check for edits.
const QUICK_TRIES: u32 = 5;

/// How much is read again under a change token that has not moved.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recheck {
    /// What was incomplete in the last few polls.
    Fresh,
    /// All that is incomplete.
    Incomplete,
    /// All that has not passed.
    NotPassed,
}

fn is_due(record: &ChecksRecord, change_token: &str, recheck: Recheck, now: Timestamp) -> bool {
    let has_moved = record.change_token != change_token && !change_token.is_empty();
    let is_retried = record.is_incomplete && (record.reads < QUICK_TRIES || recheck >= Recheck::Incomplete);
    let is_wait_over = record.expected_until.is_some_and(|until| now >= until);
    has_moved || is_retried || is_wait_over || recheck == Recheck::NotPassed && !record.have_all_passed
}

impl Pass<'_> {
    pub async fn read_checks(&mut self, headers: &[PullHeader], recheck: Recheck) -> Result<()> {
        let is_due = |header: &&PullHeader| {
            self.of(header).is_some_and(|seen| {
                seen.is_open && is_due(&seen.checks, &header.checks_token, recheck, self.home.now())
            })
        };
        let due: Vec<&PullHeader> = headers.iter().filter(is_due).collect();
        for batch in due.chunks(PULLS_A_BATCH) {
            let (mut change_tokens, mut pulls) = (Vec::new(), Vec::new());
            for header in batch {
                if let Some(pull) = self.home.db.pull(&header.key)? {
                    change_tokens.push(&header.checks_token);
                    pulls.push(pull);
                }
            }
            let (reports, failure) = match self.forge.checks(&pulls).await {
                Ok(reports) => (reports.into_iter().map(Ok).collect(), None),
                Err(problem) => (Vec::from_iter(pulls.iter().map(|_| Err(problem.clone()))), Some(problem)),
            };
            for ((pull, change_token), report) in pulls.into_iter().zip(change_tokens).zip(reports) {
                let updated = self.boards.store_checks(self.forge, pull, report).await?;
                self.note_checks(updated, change_token);
            }
            if let Some(problem) = failure.filter(|problem| problem.code != ProblemCode::Refused) {
                return Err(problem);
            }
        }
        Ok(())
    }

    fn note_checks(&mut self, Updated { pull, versions }: Updated, change_token: &str) {
        if let Some(seen) = self.seen.pulls.get_mut(&pull.key.canonical()) {
            let reads = if seen.checks.change_token == change_token {
                (seen.checks.reads + 1).min(QUICK_TRIES)
            } else {
                1
            };
            seen.checks =
                ChecksRecord { change_token: change_token.to_owned(), reads, ..checks_record(&pull.checks) };
            // If another process wrote in between, the record stays behind, and the next pass reads the whole.
            if let Some((_, after)) = versions.as_ref().filter(|(before, _)| *before == seen.version) {
                seen.version.clone_from(after);
            }
        }
        if versions.is_some() {
            (self.on_stored)(&[pull]);
        }
    }
}
