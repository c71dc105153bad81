//! The checks that a head still owes. One that has not started has no result, so only earlier heads tell of it.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Checks, CiState};

/// A job that runs only when certain files change may never start, so the wait for it has an end.
const STARTS_WITHIN: SignedDuration = SignedDuration::from_mins(5);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExpectedChecks {
    /// By `Check::key`.
    names: BTreeMap<String, String>,
    /// When the head was first seen. Absent once the wait is over.
    since: Option<Timestamp>,
}

impl ExpectedChecks {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }
}

impl Checks {
    /// The head has moved. The new one is expected to get each check that the old one had or still owed.
    pub fn expect_again(&mut self, now: Timestamp) {
        let ran = self.list.iter().filter(|check| check.state != CiState::Skipped);
        self.expected.names.extend(ran.map(|check| (check.key(), check.name.clone())));
        self.expected.since = (!self.expected.is_empty()).then_some(now);
    }

    /// The name of each expected check that has no result, and whether it failed when it last ran to its end.
    pub fn missing(&self) -> impl Iterator<Item = (&String, bool)> {
        let missing = self.expected.names.iter().filter(|(key, _)| self.get(key).is_none());
        missing.map(|(key, name)| (name, self.has_failed_last(key)))
    }

    /// From when on a reading ends the wait. A job that needs another starts only once that has ended.
    pub fn expected_until(&self) -> Option<Timestamp> {
        let since = self.expected.since.filter(|_| !self.has_pending() && self.unavailable.is_none())?;
        let quiet_since = self.list.iter().filter_map(|check| check.ended_at).fold(since, Timestamp::max);
        quiet_since.checked_add(STARTS_WITHIN).ok()
    }

    /// Follows a reading that was made `now`. Only a new result ends the wait for a check that failed.
    pub fn settle_expected(&mut self, now: Timestamp) {
        let is_over = self.expected_until().is_some_and(|until| now >= until);
        let mut names = std::mem::take(&mut self.expected.names);
        names.retain(|key, _| self.get(key).is_none() && (!is_over || self.has_failed_last(key)));
        let since = self.expected.since.filter(|_| !is_over && !names.is_empty());
        self.expected = ExpectedChecks { names, since };
    }

    fn has_failed_last(&self, key: &str) -> bool {
        let mut states = self.history(key).map(|check| check.state);
        states.find(|state| matches!(state, CiState::Failed | CiState::Passed)) == Some(CiState::Failed)
    }
}

#[cfg(test)]
mod tests {
    use super::CiState::*;
    use super::*;
    use crate::model::Check;

    /// The minute of a sync, the head, and its results. Those that have ended did so at that minute, unless known before.
    type Reading = (i64, &'static str, &'static [(&'static str, CiState)]);

    fn missing_after(readings: &[Reading]) -> Vec<(String, bool)> {
        let (mut checks, mut last_head) = (Checks::default(), "");
        for &(minute, head, results) in readings {
            let now = Timestamp::from_second(minute * 60).unwrap();
            if std::mem::replace(&mut last_head, head) != head {
                checks.expect_again(now);
                checks = checks.on_head(&head.into());
            }
            let result = |&(name, state): &(&str, CiState)| {
                let id = format!("{head} {name} {state:?}");
                checks.list.iter().find(|known| known.id == id).cloned().unwrap_or(Check {
                    name: name.into(),
                    head: head.into(),
                    started_at: Some(now),
                    ended_at: (state != Pending).then_some(now),
                    id,
                    state,
                    ..Check::default()
                })
            };
            checks = checks.with_results(results.iter().map(result).collect(), None);
            checks.settle_expected(now);
        }
        checks.missing().map(|(name, has_failed)| (name.clone(), has_failed)).collect()
    }

    #[test]
    fn a_check_of_an_earlier_head_is_missing_until_it_starts_or_the_wait_is_over() {
        const LINT: (&str, CiState) = ("lint", Passed);
        const PASSED: Reading = (0, "a", &[LINT, ("test", Passed)]);
        const FAILED: Reading = (0, "a", &[LINT, ("test", Failed)]);
        // The second is absent where `test` is not missing, and else says whether it failed last.
        let cases: &[(&[Reading], Option<bool>)] = &[
            (&[(0, "a", &[("test", Pending)]), (1, "b", &[])], Some(false)),
            (&[(0, "a", &[("test", Skipped)]), (1, "b", &[])], None),
            (&[PASSED, (1, "b", &[LINT]), (5, "b", &[LINT])], Some(false)),
            (&[PASSED, (1, "b", &[LINT]), (6, "b", &[LINT])], None),
            (&[PASSED, (1, "b", &[LINT, ("test", Pending)])], None),
            (&[PASSED, (1, "b", &[]), (5, "c", &[LINT]), (9, "c", &[LINT])], Some(false)),
            (&[PASSED, (1, "b", &[]), (60, "b", &[("lint", Pending)])], Some(false)),
            (&[PASSED, (1, "b", &[]), (60, "b", &[LINT]), (64, "b", &[LINT])], Some(false)),
            (&[FAILED, (1, "b", &[LINT]), (600, "b", &[LINT])], Some(true)),
            (&[FAILED, (1, "b", &[("test", Pending)]), (2, "c", &[]), (600, "c", &[])], Some(true)),
            (&[FAILED, (1, "b", &[("test", Passed)]), (2, "c", &[]), (600, "c", &[])], None),
        ];
        for (readings, has_failed) in cases {
            let expected = Vec::from_iter(has_failed.map(|it| ("test".to_owned(), it)));
            assert_eq!(missing_after(readings), expected, "{readings:?}");
        }
    }
}
