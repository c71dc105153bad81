//! Failing checks as items: which jobs share one, which id it has, and what has become of it since.

mod advice;
mod since;
#[cfg(test)]
mod tests;
mod text;
mod time_limit;
mod views;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub use advice::{Proof, advice, proofs};
pub use since::{lapse, standing_after_fix};
pub use text::{failures, feedback, subject};
pub use time_limit::{note_time_limit, unless_timed_out};
pub use views::*;

use self::since::standing_since;
use crate::model::diagnosis::{Diagnosis, Verdict};
use crate::model::{Check, Checks, CiState, Flake, ItemId, PullKey};

/// The jobs that fail for one cause, now or the last time that they ended badly.
#[derive(Clone, Debug, PartialEq)]
pub struct FailedCheck {
    pub id: ItemId,
    /// The job whose log is shown.
    pub cause: Check,
    pub alike: Vec<Check>,
    /// Cancelled siblings and gate jobs.
    pub followers: Vec<Check>,
    pub standing: CheckStanding,
}

impl FailedCheck {
    pub fn jobs(&self) -> impl Iterator<Item = &Check> + Clone {
        std::iter::once(&self.cause).chain(&self.alike)
    }

    /// A gate is often the only required job, and makes its cause as pressing.
    pub fn is_required(&self) -> bool {
        self.jobs().chain(&self.followers).any(|job| job.is_required)
    }

    /// The failure before this one, unless the check has passed in between.
    pub fn earlier<'a>(&self, checks: &'a Checks) -> Option<&'a Check> {
        let before = history(&self.cause, checks).filter(|old| old.id != self.cause.id);
        before.take_while(|old| old.state != CiState::Passed).find(|old| is_cause(old))
    }
}

/// What the person has done about an id. An item keeps the id that holds the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    None,
    File,
    /// A decision that is not published yet.
    Decision,
}

pub fn id_of(check: &Check) -> ItemId {
    ItemId::of_check(&check.key())
}

/// An item for each cause that fails on the head, and one for each that failed before.
pub fn items(checks: &Checks, claim: impl Fn(&ItemId) -> Claim) -> Vec<FailedCheck> {
    let (failing, followers) = split(&checks.list);
    let is_decided = |check: &Check| claim(&id_of(check)) == Claim::Decision;
    let mut seen: BTreeSet<String> = failing.iter().map(|check| check.key()).collect();
    let was_item =
        |old: &Check| (old.state == CiState::Failed || old.is_required) && claim(&id_of(old)) > Claim::None;
    let is_former = |old: &&Check| is_cause(old) || old.failure.is_some() && was_item(old);
    let former: Vec<&Check> =
        checks.earlier.iter().filter(is_former).filter(|old| seen.insert(old.key())).collect();

    let mut groups: Vec<Group> = Vec::new();
    let jobs = failing.iter().map(|check| (*check, true)).chain(former.iter().map(|old| (*old, false)));
    for (check, is_failing) in jobs {
        // Joining two decided items would leave one decision with no item.
        let takes = |group: &Group| {
            group.takes(check, is_failing, checks) && !(is_decided(check) && group.all().any(is_decided))
        };
        let at = groups.iter().position(takes).unwrap_or_else(|| {
            groups.push(Group::default());
            groups.len() - 1
        });
        if is_failing { groups[at].failing.push(check) } else { groups[at].former.push(check) }
    }

    let mut items: Vec<FailedCheck> = groups.iter().filter_map(|group| group.item(checks, &claim)).collect();
    for follower in followers {
        let is_its_cause = |item: &&mut FailedCheck| {
            item.standing == CheckStanding::Failing && item.jobs().any(|job| job.is_in_run_of(follower))
        };
        if let Some(item) = items.iter_mut().find(is_its_cause) {
            item.followers.push(follower.clone());
        }
    }
    items
}

/// The head's jobs that are items, and those that hang under one of the same run.
fn split(list: &[Check]) -> (Vec<&Check>, Vec<&Check>) {
    let ended_badly = list.iter().filter(|check| matches!(check.state, CiState::Failed | CiState::Cancelled));
    let (mut causes, mut rest): (Vec<&Check>, Vec<&Check>) = ended_badly.partition(|check| is_cause(check));
    // A gate that reports a cancelled job hangs under that job, and not the other way round.
    rest.sort_by_key(|check| verdict(check) == Verdict::Gate);
    let mut followers = Vec::new();
    for check in &rest {
        // A run that somebody cancelled waits on nobody, unless it stands in the way of the merge.
        let blocks = |job: &&Check| job.state == CiState::Failed || job.is_required;
        let matters = blocks(check) || rest.iter().filter(|job| job.is_in_run_of(check)).any(blocks);
        if causes.iter().any(|cause| cause.is_in_run_of(check)) {
            followers.push(*check);
        } else if matters {
            causes.push(*check);
        }
    }
    (causes, followers)
}

/// Whether the job went wrong by itself, as opposed to being stopped or passing on another's result.
fn is_cause(check: &Check) -> bool {
    let has_trouble = diagnosis(check).is_some_and(|it| it.trouble.is_some());
    match (check.state, verdict(check)) {
        _ if check.failure.is_none() => false,
        (_, Verdict::Gate) => false,
        (CiState::Failed, Verdict::NoFailure) | (CiState::Failed | CiState::Cancelled, Verdict::Failed) => {
            true
        }
        (CiState::Failed | CiState::Cancelled, _) => has_trouble,
        _ => false,
    }
}

#[derive(Default)]
struct Group<'a> {
    failing: Vec<&'a Check>,
    /// The last failure of each job that does not fail on the head.
    former: Vec<&'a Check>,
}

impl<'a> Group<'a> {
    fn all(&self) -> impl Iterator<Item = &'a Check> {
        self.failing.iter().chain(&self.former).copied()
    }

    /// A job that once failed with the others stays with them, so that the item keeps its id while a matrix heals.
    fn takes(&self, check: &Check, is_failing: bool, checks: &Checks) -> bool {
        let failed_with =
            |job: &Check| history(job, checks).any(|old| old.head == check.head && is_alike(old, check));
        match is_failing {
            true => self.failing.iter().any(|job| is_alike(job, check)),
            false => self.all().any(failed_with),
        }
    }

    fn item(&self, checks: &Checks, claim: &impl Fn(&ItemId) -> Claim) -> Option<FailedCheck> {
        // `earlier` has the newest first, so a later place there is an older head.
        let age = |job: &Check| {
            let first = history(job, checks).filter(|old| old.failure.is_some()).last()?;
            checks.earlier.iter().rposition(|old| old.head == first.head)
        };
        let named =
            self.all().min_by_key(|job| (Reverse(claim(&id_of(job))), Reverse(age(job)), job.label()))?;
        let (jobs, standing) = match self.failing.is_empty() {
            true => (&self.former, standing_since(&self.former, checks, |_| true)),
            false => (&self.failing, CheckStanding::Failing),
        };
        let mut alike: Vec<Check> = jobs.iter().map(|job| (*job).clone()).collect();
        alike.sort_by_key(Check::label);
        let cause = alike.remove(0);
        Some(FailedCheck { id: id_of(named), cause, alike, followers: Vec::new(), standing })
    }
}

pub fn diagnosis(check: &Check) -> Option<&Diagnosis> {
    check.failure.as_ref().map(|failure| &failure.diagnosis)
}

pub fn verdict(check: &Check) -> Verdict {
    diagnosis(check).map_or(Verdict::NoFailure, |it| it.verdict)
}

pub fn signature(check: &Check) -> &str {
    diagnosis(check).map_or("", |it| &it.signature)
}

/// Jobs whose causes are unknown are never taken for alike.
pub fn is_alike(a: &Check, b: &Check) -> bool {
    let is_one_workflow = (&a.workflow, &a.workflow_file, &a.app) == (&b.workflow, &b.workflow_file, &b.app);
    !signature(a).is_empty() && signature(a) == signature(b) && is_one_workflow
}

/// The check's results that no longer count, newest first. It compares no keys, since each of those is a hash.
pub fn history<'a>(job: &Check, checks: &'a Checks) -> impl Iterator<Item = &'a Check> {
    checks.earlier.iter().filter(move |old| is_same_check(old, job))
}

fn is_same_check(a: &Check, b: &Check) -> bool {
    a.is_like(b) && a.event == b.event
}

/// The checks that passed only on a re-run, the most frequent first.
pub fn flaky<'a>(flakes: impl IntoIterator<Item = (&'a PullKey, &'a Flake)>) -> Vec<FlakyCheck> {
    let mut seen: BTreeMap<(&str, &str), Vec<&PullKey>> = BTreeMap::new();
    for (pull, flake) in flakes {
        seen.entry((&pull.repo, &flake.label)).or_default().push(pull);
    }
    let mut flaky: Vec<FlakyCheck> = (seen.into_iter())
        .map(|((repo, label), pulls)| FlakyCheck {
            repo: repo.to_owned(),
            label: label.to_owned(),
            times: pulls.len() as u32,
            pulls: BTreeSet::from_iter(pulls).len() as u32,
        })
        .collect();
    flaky.sort_by_key(|check| Reverse(check.times));
    flaky
}
