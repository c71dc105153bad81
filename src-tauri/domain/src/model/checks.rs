//! All the checks of a pull request: which results count, and what is remembered of the others.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Check, CiState, CommitId, ExpectedChecks, Problem};

const EARLIER_PER_CHECK: usize = 8;
const MOST_EARLIER: usize = 600;
const EARLIER_CAUSES: usize = 3;
const MOST_FLAKES: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checks {
    /// The newest run of each check on the pull request's head, by state and then by name.
    pub list: Vec<Check>,
    /// The ended results that no longer count, on this head and on earlier ones. Newest first.
    pub earlier: Vec<Check>,
    #[serde(skip_serializing_if = "ExpectedChecks::is_empty")]
    pub expected: ExpectedChecks,
    /// Oldest first.
    pub flakes: Vec<Flake>,
    /// Why some or all could not be read.
    pub unavailable: Option<Problem>,
}

/// A check that failed and then passed on one commit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flake {
    pub key: String,
    pub label: String,
    pub head: CommitId,
    pub at: Option<Timestamp>,
}

impl Checks {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// All of them together, if there are any. What is not known is never taken to have passed.
    pub fn state(&self) -> Option<CiState> {
        let states = self.list.iter().map(|check| check.state);
        states.chain(self.unavailable.as_ref().map(|_| CiState::Unavailable)).min()
    }

    pub fn get(&self, key: &str) -> Option<&Check> {
        self.list.iter().find(|check| check.key() == key)
    }

    /// Its results that no longer count, newest first.
    pub fn history(&self, key: &str) -> impl Iterator<Item = &Check> {
        self.earlier.iter().filter(move |check| check.key() == key)
    }

    pub fn has_pending(&self) -> bool {
        self.list.iter().any(|check| check.state == CiState::Pending)
    }

    /// Whether reading them again may tell more, even if no check changes its state.
    pub fn is_incomplete(&self) -> bool {
        let needs_retry = |check: &Check| check.failure.as_ref().is_some_and(|it| it.needs_retry);
        // A run ends a moment after its last job.
        let is_ending =
            |check: &Check| check.failure.is_some() && check.job.is_some_and(|it| !it.has_run_ended);
        self.unavailable.is_some()
            || self.list.iter().any(|check| needs_retry(check) || is_ending(check) && !self.has_pending())
    }

    /// The cached result with this one's id, if all that can be known of its failure is known.
    pub fn explained(&self, check: &Check) -> Option<&Check> {
        let is_whole = |it: &&Check| it.failure.as_ref().is_some_and(|failure| !failure.needs_retry);
        self.list.iter().filter(is_whole).find(|it| it.id == check.id && it.ended_at == check.ended_at)
    }

    /// With the results for any other head set aside.
    pub fn on_head(mut self, head: &CommitId) -> Self {
        let left = self.list.extract_if(.., |check| check.head != *head).collect();
        self.remember(left);
        self
    }

    /// With `results` as all that the forge now reports for the head, superseded runs included.
    pub fn with_results(&self, results: Vec<Check>, unavailable: Option<Problem>) -> Self {
        let reported: HashSet<String> = results.iter().map(|check| check.id.clone()).collect();
        let (list, superseded) = newest(results);
        let mut now = Self { list, unavailable, ..self.clone() };
        if now.unavailable.is_some() {
            // A failure that can no longer be read has not gone away.
            let is_unread = |old: &&Check| old.failure.is_some() && now.get(&old.key()).is_none();
            let unread: Vec<Check> = self.list.iter().filter(is_unread).cloned().collect();
            now.list.extend(unread);
        }
        now.list.sort_by_cached_key(|it| (it.state, it.workflow.clone(), it.name.clone(), it.event.clone()));
        // The cached form of a result comes first, since only that has its cause.
        let superseded = superseded.into_iter().map(|check| Check { failure: None, ..check });
        let mut left: Vec<Check> = self.list.iter().cloned().chain(superseded).collect();
        // Where the attempts cannot be read, a job that was repeated looks like a namesake, but is no longer reported.
        left.retain(|old| {
            !(reported.contains(&old.id) && now.list.iter().any(|check| is_namesake(check, old)))
        });
        now.remember(left);
        now.note_flakes();
        now
    }

    fn remember(&mut self, results: Vec<Check>) {
        let is_pending = |check: &Check| check.state == CiState::Pending;
        let identity = |check: &Check| (check.id.clone(), check.state);
        let mut seen: HashSet<_> = self.list.iter().map(identity).collect();
        self.earlier.extend(results);
        self.earlier.retain(|check| !is_pending(check) && seen.insert(identity(check)));
        self.earlier.sort_by_key(|check| std::cmp::Reverse(age(check)));
        let (mut counts, mut passed) = (HashMap::<String, usize>::new(), HashSet::new());
        self.earlier.retain(|check| {
            let count = counts.entry(check.key()).or_default();
            *count += 1;
            // The last pass is what ends an older decision, so it stays however many failures follow it.
            let is_last_pass = check.state == CiState::Passed && passed.insert(check.key());
            *count <= EARLIER_PER_CHECK || is_last_pass
        });
        self.earlier.truncate(MOST_EARLIER);
        for failure in self.earlier.iter_mut().filter_map(|check| check.failure.as_mut()) {
            failure.diagnosis.has_more |= failure.diagnosis.failures.len() > EARLIER_CAUSES;
            failure.diagnosis.failures.truncate(EARLIER_CAUSES);
            failure.annotations.clear();
        }
    }

    fn note_flakes(&mut self) {
        // Only the same run is the same test: a new one may have merged another base, or seen another title.
        let is_retry_of = |check: &Check, old: &Check| {
            let same_run = old.job.map(|job| job.run) == check.job.map(|job| job.run);
            old.state == CiState::Failed && old.head == check.head && same_run && old.key() == check.key()
        };
        for check in self.list.iter().filter(|check| check.state == CiState::Passed) {
            let key = check.key();
            if self.earlier.iter().any(|old| is_retry_of(check, old))
                && !self.flakes.iter().any(|it| it.key == key && it.head == check.head)
            {
                self.flakes.push(Flake {
                    key,
                    label: check.label(),
                    head: check.head.clone(),
                    at: check.ended_at,
                });
            }
        }
        self.flakes.drain(..self.flakes.len().saturating_sub(MOST_FLAKES));
    }
}

/// The result that counts for each check, and those that it has superseded.
pub fn newest(mut results: Vec<Check>) -> (Vec<Check>, Vec<Check>) {
    // Jobs of one attempt can share a name, and then the worst stands for them all.
    results.sort_by_key(|check| (check.state, age(check)));
    let mut seen = HashSet::new();
    results.retain(|it| it.job.is_none_or(|job| seen.insert((it.key(), job.run, it.ran_in_attempt))));

    results.sort_by_key(age);
    let (mut newest, mut others) = (BTreeMap::<String, Check>::new(), Vec::new());
    for check in results {
        // A new run that skips the job, as one for a label may, says nothing about the code.
        let is_skipped = check.state == CiState::Skipped && check.job.is_some();
        let outlasts = |old: &Check| old.state != CiState::Skipped && !old.is_in_run_of(&check);
        if !(is_skipped && newest.get(&check.key()).is_some_and(outlasts)) {
            others.extend(newest.insert(check.key(), check));
        }
    }
    (newest.into_values().collect(), others)
}

/// Whether these are two jobs of one attempt with one name, so that neither is an earlier result of the other.
fn is_namesake(a: &Check, b: &Check) -> bool {
    a.is_in_run_of(b) && a.ran_in_attempt == b.ran_in_attempt && a.name == b.name && a.id != b.id
}

/// Greater is newer. The start counts, since a cancelled run can end after the one that replaced it.
fn age(check: &Check) -> (bool, Option<Timestamp>, Option<u64>) {
    let is_queued = check.started_at.is_none() && check.state == CiState::Pending;
    (is_queued, check.started_at, check.job.map(|job| job.id))
}

#[cfg(test)]
mod tests {
    use super::CiState::*;
    use super::*;
    use crate::model::{CheckFailure, CiJob};

    /// The job `test` of one run, which started at that second.
    fn result(head: &str, second: u32, state: CiState) -> Check {
        Check {
            name: "test".into(),
            workflow: Some("CI".into()),
            event: Some("pull_request".into()),
            head: head.into(),
            id: second.to_string(),
            ran_in_attempt: second,
            started_at: Timestamp::from_second(second.into()).ok(),
            job: Some(CiJob { id: second.into(), run: 1, attempt: 1, has_run_ended: true }),
            failure: (state == Failed).then(|| CheckFailure { summary: "why".into(), ..Default::default() }),
            state,
            ..Check::default()
        }
    }

    fn in_new_run(check: Check) -> Check {
        Check { job: check.job.map(|job| CiJob { run: 2, ..job }), ..check }
    }

    fn read(before: &Checks, results: &[Check]) -> Checks {
        before.with_results(results.to_vec(), None)
    }

    #[test]
    fn only_the_newest_run_of_each_workflow_job_and_event_counts() {
        let failed = result("a", 1, Failed);
        let passed = result("a", 2, Passed);
        let cases = [
            (passed.clone(), Passed),
            (result("a", 0, Passed), Failed),
            (Check { started_at: None, ..result("a", 0, Pending) }, Pending),
            (result("a", 2, Skipped), Skipped),
            (in_new_run(result("a", 2, Skipped)), Failed),
            (in_new_run(passed.clone()), Passed),
            (Check { ran_in_attempt: 1, ..passed.clone() }, Failed),
            (Check { workflow_file: Some("other.yml".into()), ..in_new_run(passed.clone()) }, Failed),
            (Check { event: Some("push".into()), ..passed.clone() }, Failed),
            (Check { workflow: Some("Nightly".into()), ..passed.clone() }, Failed),
            (Check { workflow: None, event: None, job: None, ..passed }, Failed),
        ];
        for (other, state) in cases {
            for results in [[failed.clone(), other.clone()], [other.clone(), failed.clone()]] {
                assert_eq!(read(&Checks::default(), &results).state(), Some(state), "{other:?}");
            }
        }
    }

    #[test]
    fn a_cause_outlives_its_head_and_a_pass_on_the_same_commit_is_a_flake() {
        let key = result("a", 1, Failed).key();
        let pushed = read(&Checks::default(), &[result("a", 1, Failed)]).on_head(&"b".into());
        assert_eq!((pushed.state(), pushed.history(&key).count()), (None, 1));
        let fixed = read(&pushed, &[result("b", 2, Passed)]);
        assert_eq!(fixed.history(&key).next().unwrap().failure.as_ref().unwrap().summary, "why");
        assert!(fixed.flakes.is_empty());

        let results = [result("b", 2, Passed), result("b", 3, Failed), result("b", 4, Passed)];
        let broken = read(&fixed, &results[..2]);
        let flaky = read(&broken, &results);
        let history: Vec<_> = flaky.history(&key).map(|it| (&*it.id, it.failure.is_some())).collect();
        assert_eq!((history, flaky.flakes.len()), (vec![("3", true), ("2", false), ("1", true)], 1));
        assert_eq!(read(&flaky, &results), flaky);
    }

    #[test]
    fn what_cannot_be_read_neither_passes_nor_ends_a_failure() {
        let refusal = || Some(Problem::blocked("Refused.", "Ask."));
        for (known, state) in [(Passed, Unavailable), (Failed, Failed)] {
            let before = read(&Checks::default(), &[result("a", 1, known)]);
            assert_eq!(before.with_results(Vec::new(), refusal()).state(), Some(state));
        }
    }

    #[test]
    fn a_namesake_that_passed_is_no_earlier_pass() {
        let namesake = Check { ran_in_attempt: 2, ..result("a", 1, Passed) };
        let before = read(&Checks::default(), std::slice::from_ref(&namesake));
        let now = read(&before, &[namesake, result("a", 2, Failed)]);
        assert_eq!((now.state(), now.earlier.len()), (Some(Failed), 0));
    }

    #[test]
    fn the_last_pass_outlasts_any_number_of_failures() {
        let results: Vec<_> =
            (0..30).map(|at| result("a", at, if at < 2 { Passed } else { Failed })).collect();
        let earlier = read(&Checks::default(), &results).earlier;
        assert_eq!(Vec::from_iter(earlier[EARLIER_PER_CHECK..].iter().map(|it| &*it.id)), ["1"]);
    }

    #[test]
    fn the_history_is_bounded() {
        let results: Vec<_> = (0..30).map(|second| result("a", second, Failed)).collect();
        let earlier = read(&Checks::default(), &results).earlier;
        assert_eq!((earlier.len(), &*earlier[0].id), (EARLIER_PER_CHECK, "28"));
    }
}
