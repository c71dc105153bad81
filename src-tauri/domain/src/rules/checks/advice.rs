//! Advice on a failing check. Each piece rests on a fact that can be shown, and with no fact there is none.

use super::{CheckStanding, FailedCheck, ProofView, diagnosis, history, is_alike, signature};
use crate::model::diagnosis::{Trouble, TroubleKind};
use crate::model::{BaseResult, Check, Checks, CiState, Outcome, PublishedPush};

#[derive(Clone, Debug, PartialEq)]
pub enum Proof<'a> {
    /// An earlier attempt on this same commit passed.
    PassedBefore(&'a Check),
    /// It passes on this commit for another event, which need not test the same code.
    PassesElsewhere(&'a Check),
    /// The attempt before this one, on this same commit, failed alike.
    FailedAgain,
    Trouble(&'a Trouble),
    /// It fails on the base branch with the same signature.
    FailsOnBase(&'a BaseResult),
    /// It fails on the base branch, for another cause or an unknown one.
    BaseIsRed(&'a BaseResult),
    /// It passed before this push of Redress's, and has failed alike ever since.
    BeganWith(&'a PublishedPush),
}

/// A fact counts only if it holds for every job of the item.
pub fn proofs<'a>(check: &'a FailedCheck, checks: &'a Checks, pushes: &'a [PublishedPush]) -> Vec<Proof<'a>> {
    if check.standing != CheckStanding::Failing {
        return Vec::new();
    }
    let for_all = |rule: &dyn Fn(&'a Check) -> Option<Proof<'a>>| {
        check.alike.iter().all(|job| rule(job).is_some()).then(|| rule(&check.cause))?
    };
    let passed = for_all(&|job| {
        attempts(job, checks).find(|old| old.state == CiState::Passed).map(Proof::PassedBefore)
    });
    let elsewhere = for_all(&|job| passes_elsewhere(job, checks).map(Proof::PassesElsewhere));
    let again = for_all(&|job| {
        attempts(job, checks).next().filter(|old| is_alike(old, job)).map(|_| Proof::FailedAgain)
    });
    let trouble = for_all(&|job| diagnosis(job)?.trouble.as_ref().map(Proof::Trouble));
    let failed_base = |job: &'a Check| job.on_base.as_ref().filter(|base| base.state == CiState::Failed);
    let on_base = for_all(&|job| {
        let is_same = |base: &&BaseResult| base.signature.as_deref() == Some(signature(job));
        failed_base(job).filter(|_| !signature(job).is_empty()).filter(is_same).map(Proof::FailsOnBase)
    });
    let red_base = for_all(&|job| failed_base(job).map(Proof::BaseIsRed));
    // A push is blamed only where nothing else explains the failure.
    let is_explained =
        passed.is_some() || on_base.is_some() || trouble.as_ref().is_some_and(is_outside_the_code);
    let began =
        for_all(&|job| pushes.iter().find(|push| began_with(job, push, checks)).map(Proof::BeganWith));
    let began = began.filter(|_| !is_explained);
    [passed.or(elsewhere), trouble, again, on_base.or(red_base), began].into_iter().flatten().collect()
}

pub fn advice(proofs: &[Proof], can_rerun: bool) -> Option<Outcome> {
    let is_chance = |proof: &Proof| matches!(proof, Proof::PassedBefore(_)) || is_outside_the_code(proof);
    if proofs.iter().any(is_chance) && !proofs.contains(&Proof::FailedAgain) {
        return can_rerun.then_some(Outcome::Rerun);
    }
    proofs.iter().find_map(|proof| match proof {
        Proof::FailsOnBase(_) => Some(Outcome::Defer),
        Proof::BeganWith(_) => Some(Outcome::Implement),
        Proof::PassedBefore(_)
        | Proof::PassesElsewhere(_)
        | Proof::FailedAgain
        | Proof::Trouble(_)
        | Proof::BaseIsRed(_) => None,
    })
}

/// The code itself can fill a disk, use up the memory or hang, so those prove nothing either way.
fn is_outside_the_code(proof: &Proof) -> bool {
    matches!(proof, Proof::Trouble(Trouble { kind: TroubleKind::Network | TroubleKind::RunnerLost, .. }))
}

/// The job's earlier results on the same commit, newest first.
fn attempts<'a>(job: &'a Check, checks: &'a Checks) -> impl Iterator<Item = &'a Check> {
    history(job, checks).filter(move |old| old.head == job.head)
}

fn passes_elsewhere<'a>(job: &Check, checks: &'a Checks) -> Option<&'a Check> {
    checks
        .list
        .iter()
        .find(|other| other.state == CiState::Passed && other.event.is_some() && other.is_like(job))
}

fn began_with(job: &Check, push: &PublishedPush, checks: &Checks) -> bool {
    let ended = history(job, checks).filter(|old| matches!(old.state, CiState::Failed | CiState::Passed));
    let results: Vec<&Check> = std::iter::once(job).chain(ended).collect();
    let streak = 1 + results[1..].iter().take_while(|old| is_alike(old, job)).count();
    let passed_before =
        results.get(streak).is_some_and(|old| old.state == CiState::Passed && old.head == push.from);
    passed_before && results[streak - 1].head == push.to && !push.fixes.is_empty()
}

impl Proof<'_> {
    pub fn view(&self, base_branch: &str) -> ProofView {
        let said = |text: String| ProofView { text, ..ProofView::default() };
        match *self {
            Self::PassedBefore(old) => ProofView {
                url: old.url.clone(),
                ..said(format!("It passed on this same commit, {}, before.", old.head.short()))
            },
            Self::PassesElsewhere(other) => ProofView {
                url: other.url.clone(),
                ..said(format!(
                    "It passes on this commit when {} starts it. Only a run for pull_request tests the merge \
                     with {base_branch}.",
                    other.event.as_deref().unwrap_or_default()
                ))
            },
            Self::FailedAgain => said("It ran again on this commit, and failed in the same way.".to_owned()),
            Self::Trouble(trouble) => {
                ProofView { quote: Some(trouble.proof.clone()), ..said(words(trouble.kind).to_owned()) }
            }
            Self::FailsOnBase(base) => ProofView {
                url: base.url.clone(),
                ..said(format!("It fails on {base_branch} too, at {}, in the same way.", base.commit.short()))
            },
            Self::BaseIsRed(base) => ProofView {
                url: base.url.clone(),
                ..said(format!(
                    "It fails on {base_branch} too, at {}, but nothing shows that the cause is the same.",
                    base.commit.short()
                ))
            },
            Self::BeganWith(push) => {
                let what = if push.fixes.len() == 1 { "this fix" } else { "these fixes" };
                let text =
                    format!("It passed on {}, and has failed since you published {what}:", push.from.short());
                ProofView { fixes: push.fixes.clone(), ..said(text) }
            }
        }
    }
}

fn words(kind: TroubleKind) -> &'static str {
    match kind {
        TroubleKind::Network => "The network failed.",
        TroubleKind::RunnerLost => "The runner was lost.",
        TroubleKind::OutOfDisk => "The runner's disk was full, which the code can cause too.",
        TroubleKind::OutOfMemory => "The runner ran out of memory, which the code can cause too.",
        TroubleKind::TimedOut => "It reached its time limit, which a hang in the code can cause too.",
    }
}
