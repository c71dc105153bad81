//! Names all that stands between a pull request and its merge.

use std::collections::BTreeSet;

use super::BlockerKind::*;
use super::{Blocker, BlockerKind, OwnSide, Turn};
use crate::model::{
    Check, CiState, LatestReview, MergeMethod, MergeState, MergeVerdict, Mergeable, Need, Pull, PullState,
    ReviewDecision, ReviewState, Role, and_list, count,
};

/// More names than this are counted, and not listed.
const MOST_NAMES: usize = 3;

/// The blockers and the warnings, each with the person's own first.
pub fn find(
    pull: &Pull,
    state: &MergeState,
    own: OwnSide,
    method: Option<MergeMethod>,
    approvals: u32,
) -> (Vec<Blocker>, Vec<Blocker>) {
    let alone = |kind, turn, text: &str| (vec![Blocker::new(kind, turn, text)], Vec::new());
    match pull.state {
        PullState::Merged => return alone(Ended, Turn::Nobody, &format!("Merged into {}", pull.base_branch)),
        PullState::Closed => return alone(Ended, Turn::Nobody, "Closed"),
        PullState::Open => {}
    }
    let mut found = Found { pull, state, blockers: Vec::new(), warnings: Vec::new() };
    found.base();
    found.checks();
    found.reviews(approvals);
    found.threads(own);
    if pull.is_draft {
        found.block(Draft, Turn::Me, "Still a draft");
    }
    // The forge gives no reason, so its word is passed on only where none of its rules explains it.
    if state.verdict == MergeVerdict::Blocked && found.blockers.is_empty() {
        found.block(Blocked, Turn::Github, "GitHub says that it is blocked, and not why");
    }
    found.own_work(own);
    found.way_in(own, method);
    let Found { mut blockers, mut warnings, .. } = found;
    for list in [&mut blockers, &mut warnings] {
        list.sort_by_key(|it| (it.is_about_fixups(), it.turn, it.kind));
    }
    (blockers, warnings)
}

struct Found<'a> {
    pull: &'a Pull,
    state: &'a MergeState,
    blockers: Vec<Blocker>,
    warnings: Vec<Blocker>,
}

impl Found<'_> {
    fn block(&mut self, kind: BlockerKind, turn: Turn, text: impl Into<String>) {
        self.blockers.push(Blocker::new(kind, turn, text));
    }

    fn warn(&mut self, kind: BlockerKind, turn: Turn, text: impl Into<String>) {
        self.warnings.push(Blocker::new(kind, turn, text));
    }

    fn base(&mut self) {
        let (state, base) = (self.state, &self.pull.base_branch);
        if state.mergeable == Mergeable::Conflicting {
            self.block(Conflict, Turn::Me, format!("Conflicts with {base}"));
        } else if state.verdict == MergeVerdict::Behind {
            self.block(Behind, Turn::Me, format!("Must be brought up to date with {base}"));
        }
        match state.parent.map(|parent| (parent.number, parent.is_merged)) {
            Some((number, true)) => {
                let text = format!("Its base is still the branch of #{number}, which is merged");
                self.block(MergedParent, Turn::Me, text);
            }
            Some((number, false)) => {
                self.block(UnmergedParent, Turn::Parent, format!("#{number} must be merged first"));
            }
            None => {}
        }
    }

    fn checks(&mut self) {
        let (checks, state) = (&self.pull.checks, self.state);
        let is_required = |check: &Check| check.is_required || state.required_checks.contains(&check.name);
        let named = |required: bool, states: &[CiState]| {
            let wanted =
                checks.list.iter().filter(|it| is_required(it) == required && states.contains(&it.state));
            wanted.map(|check| check.name.clone()).collect()
        };
        let (failed, running) = ([CiState::Failed, CiState::Cancelled], [CiState::Pending]);
        let (have_failed, are_running) = (["failed", "failed"], ["is running", "are running"]);
        self.blockers.extend(about_checks(CheckFailed, Turn::Me, named(true, &failed), have_failed));
        self.blockers.extend(about_checks(CheckRunning, Turn::Checks, named(true, &running), are_running));
        // The item for a failure gives the person the turn, for as long as it waits.
        self.warnings.extend(about_checks(CheckFailed, Turn::Nobody, named(false, &failed), have_failed));
        self.warnings.extend(about_checks(CheckRunning, Turn::Checks, named(false, &running), are_running));

        if checks.unavailable.is_some() {
            // The forge calls it clean only when every check has passed, whether or not the token may read it.
            return match state.verdict {
                MergeVerdict::Clean => {
                    self.warn(ChecksUnknown, Turn::Nobody, "Not every check could be read")
                }
                _ => self.block(ChecksUnknown, Turn::Github, "Not every check could be read"),
            };
        }
        let has_no_row = |name: &&String| !checks.list.iter().any(|check| check.name == **name);
        let missing: Vec<String> = state.required_checks.iter().filter(has_no_row).cloned().collect();
        let expected = |has_failed: bool| {
            let wanted = checks.missing().filter(|it| it.1 == has_failed && !missing.contains(it.0));
            wanted.map(|(name, _)| name.clone()).collect()
        };
        let verbs = ["has not started", "have not started"];
        let not_again = ["failed earlier and has not run again", "failed earlier and have not run again"];
        self.warnings.extend(about_checks(CheckMissing, Turn::Checks, expected(true), not_again));
        self.warnings.extend(about_checks(CheckMissing, Turn::Checks, expected(false), verbs));
        self.blockers.extend(about_checks(CheckMissing, Turn::Checks, missing, verbs));
    }

    fn reviews(&mut self, approvals: u32) {
        let (pull, state) = (self.pull, self.state);
        let has_a_say = |review: &LatestReview| {
            pull.reviews.iter().any(|it| it.comment.author == review.author && it.comment.is_by_collaborator)
        };
        let is_decided = state.decision == Some(ReviewDecision::ChangesRequested);
        let objects =
            |it: &LatestReview| it.state == ReviewState::ChangesRequested && (is_decided || has_a_say(it));
        let names: Vec<String> =
            LatestReview::of(pull).into_iter().filter(objects).map(|it| it.author.login).collect();
        if is_decided || !names.is_empty() && state.decision != Some(ReviewDecision::Approved) {
            let who = if names.is_empty() { "A reviewer".to_owned() } else { listed(&names, "reviewer") };
            let blocker = Blocker::new(ChangesRequested, Turn::Reviewers, format!("{who} requested changes"));
            self.blockers.push(Blocker { names, ..blocker });
        } else if state.decision == Some(ReviewDecision::ReviewRequired) {
            let text = match (state.required_approvals.saturating_sub(approvals), approvals) {
                (0 | 1, 0) => "Needs an approval".to_owned(),
                (0, _) => "Needs another approval, such as a code owner's".to_owned(),
                (lacking, 0) => format!("Needs {lacking} approvals"),
                (lacking, _) => format!("Needs {}", count(lacking as usize, "more approval")),
            };
            self.block(ApprovalMissing, Turn::Reviewers, text);
        } else if approvals == 0 && state.awaited_reviews > 0 {
            self.warn(ApprovalMissing, Turn::Reviewers, "The review that was asked for has not come yet");
        }
    }

    fn threads(&mut self, own: OwnSide) {
        let threads = || self.pull.threads.iter().filter(|thread| !thread.is_resolved);
        let starters = threads().filter_map(|thread| Some(thread.comments.first()?.author.login.clone()));
        let (open, names) = (threads().count(), Vec::from_iter(BTreeSet::from_iter(starters)));
        if self.state.requires_resolved_threads && open > 0 {
            let turn = if own.waiting_threads > 0 { Turn::Me } else { Turn::Reviewers };
            let text = format!("{} must be resolved", count(open, "open thread"));
            self.blockers.push(Blocker { names, ..Blocker::new(OpenThreads, turn, text) });
        } else if open > own.waiting_threads {
            let from = if names.is_empty() {
                String::new()
            } else {
                format!(" from {}", listed(&names, "reviewer"))
            };
            let text = format!(
                "{}{from} {} still open",
                count(open, "thread"),
                if open == 1 { "is" } else { "are" }
            );
            // Nobody has to resolve these, so a merge that waited for them might wait for ever.
            self.warnings.push(Blocker { names, ..Blocker::new(OpenThreads, Turn::Nobody, text) });
        }
    }

    fn own_work(&mut self, own: OwnSide) {
        let waits = |number, noun| {
            format!("{} {} on you", count(number, noun), if number == 1 { "waits" } else { "wait" })
        };
        if own.waiting_threads > 0 && !self.state.requires_resolved_threads {
            self.block(OpenThreads, Turn::Me, waits(own.waiting_threads, "open thread"));
        }
        if own.waiting > own.waiting_threads {
            let noun = if own.waiting_threads > 0 { "more item" } else { "item" };
            self.warn(Feedback, Turn::Me, waits(own.waiting - own.waiting_threads, noun));
        }
        if own.has_unfinished_run {
            self.block(Unpublished, Turn::Me, "What you confirmed last has not finished");
        } else if own.has_round {
            self.block(Unpublished, Turn::Me, "Your decisions are not published yet");
        }
    }

    fn way_in(&mut self, own: OwnSide, method: Option<MergeMethod>) {
        let (pull, state) = (self.pull, self.state);
        if let Some(problem) = &state.unavailable {
            // GitHub's own words on a scope are long, and would stand on every row.
            let why = match problem.needs {
                Some(Need::Scope) => "Your token lacks a scope, which Diagnostics names",
                _ => problem.cause.trim_end_matches('.'),
            };
            self.block(Unknown, Turn::Github, format!("Whether it can be merged is not known. {why}"));
        } else if own.is_push_unseen {
            self.block(Unknown, Turn::Github, "GitHub does not show your last push yet");
        } else if state.is_pending() && state.mergeable != Mergeable::Conflicting {
            self.block(Unknown, Turn::Github, "Whether it can be merged is not known yet");
        } else if state.methods.is_empty() && state.queue.is_none() {
            self.block(
                NoPermission,
                Turn::Maintainers,
                format!("{} allows no way of merging", pull.base_branch),
            );
        }
        if pull.refuses_writes().is_some() || pull.access.role != Role::Write {
            self.block(NoPermission, Turn::Maintainers, format!("You may not merge into {}", pull.key.repo));
        } else if !pull.is_my_task() {
            self.block(NoPermission, Turn::Maintainers, format!("It is for {} to merge", pull.author.login));
        }
        if let Some(position) = state.queue.and_then(|queue| queue.position) {
            // GitHub goes on calling a queued pull request blocked.
            self.blockers.retain(|blocker| blocker.kind != Blocked);
            return self.block(Queued, Turn::Github, format!("Number {position} in the merge queue"));
        }
        let method = state.queue.map_or(method.or(state.methods.first().copied()), |queue| queue.method);
        if pull.fixups > 0 && method != Some(MergeMethod::Squash) {
            let text = format!("{} would land unsquashed", count(pull.fixups as usize, "fixup"));
            if pull.has_merge {
                let way_on = match state.can_squash() {
                    true => "Squash instead".to_owned(),
                    false => format!("Rebase it onto {} in your own clone", pull.base_branch),
                };
                let text = format!("{text}, and a branch that holds a merge cannot be folded. {way_on}");
                self.block(StuckFixups, Turn::Me, text);
            } else {
                self.block(Fixups, Turn::Me, text);
            }
        }
        if let Some(parent) = own.carried_parent.filter(|_| !own.is_push_unseen) {
            // Even a squash goes by the old merge base, and so would lose whatever undoes a part of the parent.
            self.block(ParentCommits, Turn::Me, format!("Still holds the old commits of #{parent}"));
        }
    }
}

/// `verbs` are for one check and for several.
fn about_checks(kind: BlockerKind, turn: Turn, mut names: Vec<String>, verbs: [&str; 2]) -> Option<Blocker> {
    names.sort();
    names.dedup();
    let text = match names.as_slice() {
        [] => return None,
        [one] => format!("The check {one} {}", verbs[0]),
        _ if names.len() > MOST_NAMES => format!("{} checks {}", names.len(), verbs[1]),
        _ => format!("The checks {} {}", and_list(&names), verbs[1]),
    };
    Some(Blocker { names, ..Blocker::new(kind, turn, text) })
}

fn listed(names: &[String], noun: &str) -> String {
    if names.len() > MOST_NAMES { count(names.len(), noun) } else { and_list(names) }
}
