//! What a forge reports so that a sync can tell what changed without reading everything.

use std::collections::HashSet;

use crate::model::{Comment, NodeId, Problem, Pull, PullKey, ReviewState, Timestamp, digest};

/// A pull request without its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PullHeader {
    pub key: PullKey,
    pub id: NodeId,
    /// Empty on a forge whose repositories have no ids.
    pub repo_id: NodeId,
    /// Changes when the pull request does, except that it may miss what a `CommentVersion` holds.
    pub change_token: String,
    pub threads: usize,
    /// Changes when a check does, which `change_token` does not. Empty if the head has no checks.
    pub checks_token: String,
    /// Differs from `MergeState::change_token` once that state is out of date.
    pub merge_token: String,
}

impl PullHeader {
    /// Its change token is a digest of everything, which only a forge with no change tokens of its own goes by.
    pub fn of(pull: &Pull) -> Self {
        let (key, id, repo_id) = (pull.key.clone(), pull.id.clone(), pull.repo_id.clone());
        let change_token = digest(&[&format!("{pull:?}")], 16);
        Self { key, id, repo_id, change_token, threads: pull.threads.len(), ..Self::default() }
    }
}

#[derive(Debug, Default)]
pub struct Survey {
    /// The viewer's login, where the forge names it in the same answer.
    pub viewer: Option<String>,
    /// The viewer's open pull requests.
    pub mine: Vec<PullHeader>,
    pub others: Vec<PullHeader>,
    /// Other people's open pull requests that are assigned to the viewer, by a search that can lag.
    pub assigned: Vec<(PullKey, NodeId)>,
    /// Why some are missing.
    pub problems: Vec<Problem>,
}

/// A whole pull request, and the change token that a header of that moment would have shown.
#[derive(Debug)]
pub struct VersionedPull {
    pub pull: Pull,
    pub change_token: String,
}

/// What can change about a comment or a review and leave no sign on its pull request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommentVersion {
    pub id: NodeId,
    pub edited_at: Option<Timestamp>,
    pub minimized: Option<String>,
    /// A comment is `Pending` or `Commented`.
    pub state: ReviewState,
}

impl CommentVersion {
    /// Leaves out the empty review that wraps each lone comment, which would double the number.
    pub fn all(pull: &Pull) -> Vec<Self> {
        let version = |comment: &Comment, state: ReviewState| Self {
            id: comment.id.clone(),
            edited_at: comment.edited_at,
            minimized: comment.minimized.clone(),
            state,
        };
        let comments = pull.threads.iter().flat_map(|thread| &thread.comments).chain(&pull.comments);
        let comments = comments
            .map(|it| version(it, if it.is_pending { ReviewState::Pending } else { ReviewState::Commented }));
        let wrappers: HashSet<&String> =
            pull.threads.iter().flat_map(|it| &it.comments).filter_map(|it| it.review.as_ref()).collect();
        let reviews = pull.reviews.iter().filter(|it| {
            it.state != ReviewState::Commented
                || !it.comment.body.is_empty()
                || !wrappers.contains(&it.comment.number)
        });
        comments.chain(reviews.map(|it| version(&it.comment, it.state))).collect()
    }
}

/// What an account has cost this process, in GitHub's points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    pub spent: u64,
    /// When the hour's points return, if the last answer said that few are left.
    pub low_until: Option<Timestamp>,
}
