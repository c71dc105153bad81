//! What a forge tells of merging, and the writes that lead to a merge.

use async_trait::async_trait;

use crate::model::{CommitId, ForcePush, MergeMessage, MergeMethod, MergeState, Pull, Result};

/// As with `Posting`, no method repeats a write, and only `ProblemCode::OutcomeUnknown` leaves open whether it happened.
#[async_trait]
pub trait Merging: Send + Sync {
    /// One for each pull request, in order.
    async fn merge_states(&self, pulls: &[Pull]) -> Result<Vec<MergeState>>;

    async fn merge_details(&self, pull: &Pull) -> Result<MergeDetails>;

    /// The last force-pushes to the base branch since the pull request has had that base, oldest first.
    async fn base_force_pushes(&self, _pull: &Pull) -> Result<Vec<ForcePush>> {
        Ok(Vec::new())
    }

    /// The forge refuses unless the head is still `head`. A rebase takes no message.
    async fn merge(
        &self,
        pull: &Pull,
        head: &CommitId,
        method: MergeMethod,
        message: Option<&MergeMessage>,
    ) -> Result<()>;

    /// Puts it at the end of the merge queue, unless its head is no longer `head`.
    async fn enqueue(&self, pull: &Pull, head: &CommitId) -> Result<()>;

    async fn mark_ready(&self, pull: &Pull) -> Result<()>;

    async fn retarget(&self, pull: &Pull, base_branch: &str) -> Result<()>;
}

/// What matters only once a merge is planned.
#[derive(Clone, Debug, Default)]
pub struct MergeDetails {
    /// The messages that the forge proposes, by the repository's settings.
    pub merge_message: MergeMessage,
    pub squash_message: MergeMessage,
    /// It is a layer of one of GitHub's own stacks, whose merge takes every layer below along.
    pub is_native_stack: bool,
}
