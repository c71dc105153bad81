//! What a checkout for one fix starts from: the head, the round's earlier fixes, and the fix so far.

use super::objects::{Objects, Oid, tree_id};
use super::{Repo, oid, unreadable};
use crate::model::{CommitId, FileEdit, Identity, Patch, Problem, Result};

pub(super) struct Layered {
    /// The head, or a commit on it that holds the earlier fixes.
    pub commit: CommitId,
    /// That commit's tree, which changes count from.
    pub start: Oid,
    /// `start` with the fix so far.
    pub content: Oid,
}

impl Repo {
    pub(super) async fn layered(
        &self,
        head: &CommitId,
        base: &[FileEdit],
        own: &[FileEdit],
    ) -> Result<Layered> {
        let (id, patches) = (oid(head.as_str())?, (base.to_vec(), own.to_vec()));
        let trees = self.read(move |repository| {
            let at_head = repository.find_commit(id).map_err(unreadable)?.tree_id();
            let objects = Objects::open(repository.path())?;
            let start = apply(&objects, at_head, &patches.0)?;
            Ok((start, apply(&objects, start, &patches.1)?))
        });
        let (start, content) = trees.await?;
        let mut commit = head.clone();
        if !base.is_empty() {
            let identity = Identity { name: "Redress".to_owned(), email: String::new() };
            commit =
                self.commit_tree(&tree_id(start), head, "Earlier fixes of this round", &identity).await?;
        }
        Ok(Layered { commit, start, content })
    }
}

/// Replays the patch, since its files may have changed since it was made.
pub(super) fn apply(objects: &Objects, tree: Oid, patch: &Patch) -> Result<Oid> {
    let misfit = |cause: String| Problem::blocked(cause, "Undo that fix, then open the editor again.");
    let replayed = objects.replay(tree, patch)?.map_err(misfit)?;
    objects
        .with_patch(tree, replayed)?
        .ok_or_else(|| misfit("A fix names a path that git does not allow.".to_owned()))
}
