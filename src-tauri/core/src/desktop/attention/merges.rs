//! The news of a pull request's way to the merge: approved, in conflict, ready, called off and merged.

use std::collections::BTreeSet;

use crate::desktop::attention::facts::{Facts, PullFacts};
use crate::desktop::attention::news::{BODY, Notification, TITLE};
use crate::desktop::attention::words::line;
use crate::model::{CiState, Mergeable, Notifications, ReviewDecision};
use crate::store::Announced;
use crate::wire::{BlockerKind, Destination, Standing};

const CONFLICTS: &str = "conflicts";
const READY: &str = "can be merged";
const APPROVED: &str = "approved";
pub const LAPSED: &str = "not merged";

/// Where nobody reviews and nothing is checked, every new pull request could be merged, which is no news.
pub fn is_worth_merging(standing: &Standing) -> bool {
    let is_vouched_for = standing.approvals > 0 || standing.checks == Some(CiState::Passed);
    standing.is_ready && is_vouched_for && !standing.merges_when_ready
}

/// What holds now, the weightiest first.
fn states(standing: &Standing) -> Vec<&'static str> {
    let all = [
        (LAPSED, standing.lapse.is_some()),
        (CONFLICTS, standing.mergeable == Mergeable::Conflicting),
        (READY, is_worth_merging(standing)),
        (APPROVED, standing.review == Some(ReviewDecision::Approved)),
    ];
    all.into_iter().filter(|(_, holds)| *holds).map(|(state, _)| state).collect()
}

/// One notification for each pull request that has come into a new state. What holds when it is first seen is no news.
pub fn changes(facts: &Facts, announced: &mut Announced) -> Vec<Notification> {
    let mut due = Vec::new();
    for pull in facts.pulls.iter().filter(|pull| pull.notifications != Notifications::None) {
        let Some(standing) = &pull.standing else { continue };
        let (name, now) = (pull.key.canonical(), states(standing));
        let before = announced.standings.get(&name);
        // The person arranged the merge, so its end is news even then.
        let is_new = |state: &&&str| before.map_or(**state == LAPSED, |before| !before.contains(**state));
        due.extend(now.iter().find(is_new).map(|state| about(pull, standing, state)));

        let mut kept: BTreeSet<String> = now.into_iter().map(str::to_owned).collect();
        // GitHub forgets its answer whenever the base moves, and the same answer again is no news.
        if standing.blockers.iter().any(|blocker| blocker.kind == BlockerKind::Unknown) {
            kept.extend(before.into_iter().flatten().filter(|state| *state != LAPSED).cloned());
        }
        announced.standings.insert(name, kept);
    }
    due
}

/// Forgets the pull requests that are no longer open or followed, and answers with their names.
pub fn departed(facts: &Facts, announced: &mut Announced) -> Vec<String> {
    let watched =
        facts.pulls.iter().filter(|it| it.standing.is_some() && it.notifications != Notifications::None);
    let watched: BTreeSet<String> = watched.map(|pull| pull.key.canonical()).collect();
    let gone: Vec<String> =
        announced.standings.keys().filter(|name| !watched.contains(*name)).cloned().collect();
    announced.standings.retain(|name, _| watched.contains(name));
    gone
}

pub fn notification(label: &str, state: &str, body: &str) -> Notification {
    let title = line(&format!("{label}: {state}"), TITLE);
    Notification { title, body: line(body, BODY), destination: Destination::Board }
}

fn about(pull: &PullFacts, standing: &Standing, state: &str) -> Notification {
    let body = match (state, &standing.lapse) {
        (LAPSED, Some(reason)) => format!("Merge when ready was called off. {reason}"),
        (CONFLICTS, _) => format!("“{}” conflicts with {}.", pull.title, standing.base_branch),
        (READY, _) => format!("Nothing blocks “{}”.", pull.title),
        _ => format!("{}.", standing.headline),
    };
    notification(&pull.label(), state, &body)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::desktop::attention::tests::{pull, synced};
    use crate::wire::{Blocker, Turn};

    #[test]
    fn each_new_state_is_announced_once_and_outlasts_not_knowing() {
        let approved =
            Standing { review: Some(ReviewDecision::Approved), approvals: 1, ..Standing::default() };
        let ready = Standing { is_ready: true, ..approved.clone() };
        let unknown = vec![Blocker::new(BlockerKind::Unknown, Turn::Github, "")];
        let story = [
            (Standing { mergeable: Mergeable::Conflicting, ..Standing::default() }, None),
            (Standing { is_ready: true, ..Standing::default() }, None),
            (approved.clone(), Some(APPROVED)),
            (ready.clone(), Some(READY)),
            (Standing { blockers: unknown, ..Standing::default() }, None),
            (ready.clone(), None),
            (Standing { mergeable: Mergeable::Conflicting, ..approved }, Some(CONFLICTS)),
            (Standing { lapse: Some("The head moved.".into()), ..ready }, Some(LAPSED)),
        ];
        let mut announced = Announced::default();
        for (standing, state) in story {
            let facts = synced(vec![PullFacts { standing: Some(standing), ..pull(7, Vec::new()) }]);
            let titles: Vec<String> =
                changes(&facts, &mut announced).into_iter().map(|it| it.title).collect();
            assert_eq!(titles, Vec::from_iter(state.map(|state| format!("acme/shop#7: {state}"))));
            assert!(
                changes(&facts, &mut announced).is_empty() && departed(&facts, &mut announced).is_empty()
            );
        }
        assert_eq!(departed(&synced(Vec::new()), &mut announced), ["github.com/acme/shop#7"]);
    }
}
