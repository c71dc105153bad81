//! How near a pull request is to merging. It is read on demand and never cached with the feedback.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Author, CommitId, Problem, ReviewState};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PullStatus {
    /// The head when it was read.
    pub head: CommitId,
    /// Absent where the repository asks for no review.
    pub decision: Option<ReviewDecision>,
    /// One for each reviewer: their verdict if they gave one, else their latest review.
    pub reviews: Vec<LatestReview>,
    /// The logins of those whose review is awaited.
    pub requested: Vec<String>,
    pub mergeable: Mergeable,
    /// Why a part is missing, such as reviews that the token may not read.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReviewDecision {
    Approved,
    ChangesRequested,
    ReviewRequired,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LatestReview {
    pub author: Author,
    pub state: ReviewState,
}

impl LatestReview {
    /// One for each reviewer, given reviews oldest first. A later comment does not withdraw a verdict.
    pub fn each(reviews: impl IntoIterator<Item = Self>, pull_author: &Author) -> Vec<Self> {
        let mut latest: Vec<Self> = Vec::new();
        for review in reviews {
            if review.state == ReviewState::Pending || review.author.is(&pull_author.login) {
                continue;
            }
            match latest.iter_mut().find(|earlier| earlier.author == review.author) {
                Some(_) if review.state == ReviewState::Commented => {}
                Some(earlier) => *earlier = review,
                None => latest.push(review),
            }
        }
        latest
    }

    /// As far as the cache tells.
    pub fn of(pull: &super::Pull) -> Vec<Self> {
        let reviews =
            pull.reviews.iter().map(|it| Self { author: it.comment.author.clone(), state: it.state });
        Self::each(reviews, &pull.author)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Mergeable {
    Clean,
    Conflicting,
    /// The forge has not worked it out yet.
    #[default]
    Unknown,
}
