//! What the results since a failure mean for its item, and for the decision on it.

use super::{CheckStanding, FailedCheck, history, is_same_check};
use crate::model::{Check, Checks, CiState, CommitId, Decided, Outcome, Pull};

/// Of jobs that do not fail on the head. Only a pass on a head that `counts` is one.
pub(super) fn standing_since(
    former: &[&Check],
    checks: &Checks,
    counts: impl Fn(&CommitId) -> bool,
) -> CheckStanding {
    let now = |old: &Check| checks.list.iter().find(|check| is_same_check(check, old));
    let states: Vec<Option<CiState>> = former.iter().map(|old| Some(now(old)?.state)).collect();
    let may_start = checks.list.is_empty() || checks.unavailable.is_some() || checks.has_pending();
    // A check that has passed since is done with, and a later push does not make it wait again.
    let has_passed = |old: &&Check| {
        let since = history(old, checks).take_while(|later| later.id != old.id);
        now(old).into_iter().chain(since).any(|later| later.state == CiState::Passed && counts(&later.head))
    };
    if former.iter().all(has_passed) {
        CheckStanding::Passed
    } else if states.contains(&Some(CiState::Pending)) || may_start && states.contains(&None) {
        CheckStanding::Awaited
    } else {
        CheckStanding::NotRun
    }
}

/// Of a check that does not fail now, and whose `fix` was pushed onto `old_head`.
pub fn standing_after_fix(
    check: &FailedCheck,
    pull: &Pull,
    fix: &CommitId,
    old_head: &CommitId,
) -> CheckStanding {
    if !pull.has_commit(fix) {
        // Either the forge does not show the push yet, or the fix has been rewritten and cannot be traced.
        return if pull.head == *old_head { CheckStanding::Awaited } else { check.standing };
    }
    match standing_since(&Vec::from_iter(check.jobs()), &pull.checks, |head| pull.holds_at(head, fix)) {
        CheckStanding::Passed => CheckStanding::Fixed,
        standing => standing,
    }
}

/// Why a decision does not hold for the present failure although the cause is the same, as words that complete
/// "You declined this …".
pub fn lapse(
    decided: &Decided,
    is_published: bool,
    check: &FailedCheck,
    checks: &Checks,
) -> Option<&'static str> {
    let (id, attempt) = decided.result().filter(|_| check.standing == CheckStanding::Failing)?;
    let same = check.jobs().find(|job| job.id == id);
    let later_attempt = same.and_then(|job| job.job).filter(|job| job.attempt > attempt);
    let has_passed = |job: &Check| {
        let mut since = checks.earlier.iter().take_while(|later| later.id != id);
        since.any(|later| later.state == CiState::Passed && is_same_check(later, job))
    };
    match (decided.outcome, is_published) {
        (Outcome::Implement, _) | (Outcome::Done, true) => None,
        (Outcome::Rerun | Outcome::Done, false) if same.is_none() => Some("before it failed again"),
        (Outcome::Rerun, _) => later_attempt
            .filter(|job| job.has_run_ended || !is_published)
            .map(|_| "before its run was repeated without it"),
        _ => (same.is_none() && check.jobs().all(has_passed)).then_some("before it last passed"),
    }
}
