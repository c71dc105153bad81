//! Tells the commits that a rewritten parent has given up from those that it still has in another form.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use git2::Oid;

use super::series::targets;
use super::{Node, Objects, Read, commit_id, subject};
use crate::git::Graph;
use crate::model::{CommitId, Result};

/// The parent's commits that an update of its child leaves behind.
#[derive(Clone, Copy)]
pub struct LeftBehind<'a> {
    /// The newest of them.
    pub newest: &'a [CommitId],
    /// A commit that the child shares with its base.
    pub shared: &'a CommitId,
    /// The tip of the child's base.
    pub tip: &'a CommitId,
    /// The commits that a parent was merged with.
    pub merged: &'a BTreeSet<CommitId>,
    /// Redress's own rewrites of the parent.
    pub replaced: &'a BTreeMap<CommitId, CommitId>,
}

#[derive(Default)]
pub struct GivenUp {
    /// Each as its short hash and its subject, newest first.
    pub labels: Vec<String>,
    /// The left-behind commits that hold none of them.
    pub earlier: BTreeSet<CommitId>,
}

/// A commit with what it is recognised by after a rewrite.
struct Written {
    node: Node,
    /// The author's address and date, which an amend and a rebase keep.
    author: (Vec<u8>, i64),
    paths: Vec<String>,
}

impl Written {
    fn is_same(&self, other: &Self) -> bool {
        self.author == other.author && subject(&self.node.message) == subject(&other.node.message)
    }

    fn may_be_reworded_as(&self, other: &Self) -> bool {
        self.author == other.author && self.paths.iter().any(|path| other.paths.contains(path))
    }
}

impl Objects {
    pub fn given_up(&self, left: LeftBehind<'_>) -> Result<GivenUp> {
        let graph = Graph::new(&self.repo)?;
        let oid = |id: &CommitId| Oid::from_str(id.as_str()).ok();
        let then = graph.ancestors(left.newest.iter().filter_map(oid));
        let now = graph.ancestors(left.merged.iter().chain([left.tip]).filter_map(oid));
        let mut old = Vec::from_iter(then.difference(&now).filter_map(|id| self.written(*id)));
        if old.is_empty() {
            return Ok(GivenUp::default());
        }
        old.sort_by_cached_key(|it| (graph.ancestors([it.node.id]).len(), it.node.id));
        let new = Vec::from_iter(now.difference(&then).filter_map(|id| self.written(*id)));
        let unmatched = Vec::from_iter(new.iter().filter(|new| !old.iter().any(|it| it.is_same(new))));
        let (shared, tip) = (self.tree_of(left.shared)?, self.tree_of(left.tip)?);

        let mut gone: Vec<&Node> = Vec::new();
        let nodes = Vec::from_iter(old.iter().map(|it| it.node.clone()));
        for commit in &old {
            let node = &commit.node;
            let successor = left.replaced.get(&commit_id(node.id)).and_then(oid);
            let has_successor = successor.is_some_and(|id| now.contains(&id))
                || new.iter().any(|it| commit.is_same(it))
                || unmatched.iter().any(|it| commit.may_be_reworded_as(it));
            if !has_successor && !self.has_change((node.parent_tree, node.tree), tip, &new)? {
                gone.push(node);
            }
        }
        // A folded fixup's lines can have changed again. One that was dropped still applies.
        for (node, target) in nodes.iter().zip(targets(&nodes)) {
            let is_gone = |node: &Node| gone.iter().any(|it| it.id == node.id);
            if is_gone(node)
                && target.is_some_and(|target| !is_gone(&nodes[target]))
                && self.applied((node.parent_tree, node.tree), tip)?.is_none()
            {
                gone.retain(|it| it.id != node.id);
            }
        }
        // A squash has the sum of several commits, and none of them alone.
        for node in nodes.iter().rev() {
            let summed = graph.ancestors([node.id]);
            if gone.iter().any(|it| summed.contains(&it.id))
                && self.has_change((shared, node.tree), tip, &new)?
            {
                gone.retain(|it| !summed.contains(&it.id));
            }
        }
        let ids: HashSet<Oid> = gone.iter().map(|node| node.id).collect();
        let own = then.iter().filter(|id| left.merged.contains(&commit_id(**id)) || !now.contains(*id));
        let below = own.filter(|id| graph.ancestors([**id]).is_disjoint(&ids));
        Ok(GivenUp {
            labels: gone.iter().rev().map(|node| node.label()).collect(),
            earlier: below.map(|id| commit_id(*id)).collect(),
        })
    }

    /// Nothing for a merge, which a rebase leaves out, or for a commit at the edge of the shallow clone.
    fn written(&self, id: Oid) -> Option<Written> {
        let node = self.node(&commit_id(id)).ok().filter(|node| !node.is_merge)?;
        let commit = self.repo.find_commit(id).ok()?;
        let author = (commit.author().email_bytes().to_vec(), commit.author().when().seconds());
        let paths = self.changed_paths(node.parent_tree, node.tree).ok()?;
        Some(Written { node, author, paths })
    }

    /// Whether the base's tip has the change between two trees, or one of its `new` commits made it.
    fn has_change(&self, change: (Oid, Oid), tip: Oid, new: &[Written]) -> Read<bool> {
        let paths = self.changed_paths(change.0, change.1)?;
        let alike = new.iter().filter(|it| it.paths == paths).map(|it| it.node.tree);
        for tree in std::iter::once(tip).chain(alike) {
            if self.applied(change, tree)? == Some(tree) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The tree with that change made to it, unless it conflicts.
    fn applied(&self, (from, to): (Oid, Oid), tree: Oid) -> Read<Option<Oid>> {
        let merged = self.scratch()?.merge_trees(from, tree, to)?.ok();
        Ok(merged.filter(|it| it.conflicts.is_empty()).map(|it| it.tree))
    }
}
