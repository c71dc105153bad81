//! The approvals and conflicts of the sample's pull requests.

use serde::Deserialize;

use super::damaged;
use crate::model::{LatestReview, Mergeable, Pull, PullStatus, Result, ReviewDecision, ReviewState};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Scripted {
    pull: String,

    requested: Vec<String>,
}

pub fn of(pull: &Pull) -> Result<PullStatus> {
    let all: Vec<Scripted> = serde_saphyr::from_str(include_str!("data/statuses.yml")).map_err(damaged)?;
    let Scripted { requested, .. } =
        all.into_iter().find(|scripted| scripted.pull == pull.key.label()).unwrap_or_default();
    let reviews = pull.reviews.iter();
    let reviews = reviews.map(|it| LatestReview { author: it.comment.author.clone(), state: it.state });
    let reviews = LatestReview::each(reviews, &pull.author);
    let has = |state: ReviewState| reviews.iter().any(|review| review.state == state);
    let decision = match (has(ReviewState::ChangesRequested), has(ReviewState::Approved)) {
        (true, _) => ReviewDecision::ChangesRequested,
        (false, true) => ReviewDecision::Approved,
        (false, false) => ReviewDecision::ReviewRequired,
    };
    let (.., has_conflicts) = super::merging::compare(pull).map_err(|error| damaged(error.message()))?;
    Ok(PullStatus {
        head: pull.head.clone(),

        decision: Some(decision),
        reviews,
        requested,
        mergeable: if has_conflicts { Mergeable::Conflicting } else { Mergeable::Clean },
        problems: Vec::new(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::{Forge, Sample};

    #[tokio::test]
    async fn a_sample_pull_has_a_verdict_that_follows_its_reviews() {
        let dir = tempfile::tempdir().unwrap();
        let sample = Sample::open(&dir.path().join("forge")).unwrap();
        let status = sample.status(&"sample.invalid/acme/shop#482".parse().unwrap()).await.unwrap();
        assert_eq!(status.decision, Some(ReviewDecision::ChangesRequested));
        let reviewers: Vec<_> = status.reviews.iter().map(|review| review.author.login.as_str()).collect();
        assert_eq!(reviewers, ["coderabbitai", "reviewer-a", "reviewer-b"]);
    }
}
