//! The part of a pass that reads whether pull requests can be merged. A base that moves leaves no sign on a pull
//! request, so this too has a change token of its own.

use super::pass::Pass;
use crate::forge::PullHeader;
use crate::model::{MergeState, Mergeable, Problem, ProblemCode, Result};

const PULLS_A_BATCH: usize = 50;

impl Pass<'_> {
    pub async fn read_merge_states(&mut self, headers: &[PullHeader], retries: bool) -> Result<()> {
        let is_due = |header: &&PullHeader| {
            self.of(header).is_some_and(|seen| {
                seen.is_open && (seen.merge_token != header.merge_token || retries && seen.lacks_merge_state)
            })
        };
        let due: Vec<&PullHeader> = headers.iter().filter(is_due).collect();
        let mut failure: Option<Problem> = None;
        for batch in due.chunks(PULLS_A_BATCH) {
            let (mut tokens, mut pulls) = (Vec::new(), Vec::new());
            for header in batch {
                if let Some(pull) = self.home.db.pull(&header.key)? {
                    tokens.push(&header.merge_token);
                    pulls.push(pull);
                }
            }
            let read = match failure.clone() {
                None => self.forge.merge_states(&pulls).await,
                Some(problem) => Err(problem),
            };
            // What is cached is known to be out of date, so it goes even where nothing takes its place.
            let states = read.unwrap_or_else(|problem| {
                failure = Some(problem.clone()).filter(|it| it.code != ProblemCode::Refused);
                pulls.iter().map(|pull| MergeState::unknown(pull, Some(problem.clone()))).collect()
            });
            let mut changed = Vec::new();
            for ((mut pull, token), mut state) in pulls.into_iter().zip(tokens).zip(states) {
                // A refusal would only be repeated, so it is not asked for at every poll.
                if state.unavailable.is_some() && failure.is_none() {
                    state.change_token.clone_from(token);
                }
                let Some((before, after)) = self.home.db.put_merge_state(&pull.key, &state)? else {
                    continue;
                };
                // If another process wrote in between, the record stays behind, and the next pass reads the whole.
                let seen = self.seen.pulls.get_mut(&pull.key.canonical());
                if let Some(seen) = seen.filter(|seen| seen.version == before) {
                    (seen.version, seen.merge_token) = (after, state.change_token.clone());
                    seen.lacks_merge_state = state.unavailable.is_some();
                    seen.is_conflicting = state.mergeable == Mergeable::Conflicting;
                }
                pull.merge_state = Some(state);
                changed.push(pull);
            }
            if !changed.is_empty() {
                (self.on_stored)(&changed);
            }
        }
        // The feedback has been read, so the sync still counts.
        self.problems.extend(failure);
        Ok(())
    }
}
