//! Which round of review a pull request is in, from its comments alone.

use std::collections::HashSet;

use serde::Serialize;
use ts_rs::TS;

use crate::model::{CommitId, Pull, Review, ReviewState};

#[derive(Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct ReviewRound {
    /// How many versions of the branch have been reviewed. 0 before the first review.
    pub number: u32,
    /// Commits after the newest reviewed one. Absent if the branch holds none that was reviewed.
    pub unreviewed_commits: Option<u32>,
}

pub fn round(pull: &Pull) -> ReviewRound {
    let openers = pull.threads.iter().filter_map(|thread| Some((thread.comments.first()?, &thread.place)));
    let in_threads = openers
        .filter(|(comment, _)| !comment.is_pending && comment.author.login != pull.author.login)
        .map(|(_, place)| place.original_commit.as_ref());
    // A reply in a thread comes with an empty review of the latest commit, which nobody need have read.
    let in_reviews = reviews(pull)
        .filter(|review| review.state != ReviewState::Commented || !review.comment.body.trim().is_empty())
        .map(|review| review.commit.as_ref());
    let seen: HashSet<Option<&CommitId>> = in_threads.chain(in_reviews).collect();
    let known = seen.iter().flatten().count();
    let unreviewed = pull.commits.iter().rev().position(|id| seen.contains(&Some(id)));
    let number = known.max(usize::from(!seen.is_empty())) as u32;
    ReviewRound { number, unreviewed_commits: unreviewed.map(|count| count as u32) }
}

fn reviews(pull: &Pull) -> impl Iterator<Item = &Review> {
    let is_theirs = |review: &&Review| review.comment.author.login != pull.author.login;
    pull.reviews.iter().filter(is_theirs).filter(|review| review.state != ReviewState::Pending)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ReviewState::{Approved, ChangesRequested, Commented, Pending};
    use crate::model::{Author, Comment};

    fn pull(reviews: &[(&str, ReviewState, &str)]) -> Pull {
        let author = |login: &str| Author { login: login.to_owned(), ..Author::default() };
        let review = |&(login, state, commit): &(&str, ReviewState, &str)| Review {
            comment: Comment { author: author(login), ..Comment::default() },
            state,
            commit: Some(commit.into()),
        };
        let commits = ["1", "2", "3", "4"].map(CommitId::from).into();
        Pull {
            author: author("me"),
            commits,
            reviews: reviews.iter().map(review).collect(),
            ..Pull::default()
        }
    }

    #[test]
    fn a_round_is_a_version_that_someone_else_reviewed() {
        assert_eq!(round(&pull(&[("me", Approved, "1"), ("a", Pending, "1")])), ReviewRound::default());
        let reviews =
            [("a", ChangesRequested, "1"), ("b", Approved, "1"), ("a", Approved, "2"), ("b", Commented, "4")];
        assert_eq!(round(&pull(&reviews)), ReviewRound { number: 2, unreviewed_commits: Some(2) });
        assert_eq!(
            round(&pull(&[("a", Approved, "gone")])),
            ReviewRound { number: 1, unreviewed_commits: None }
        );
    }
}
