//! The trial autosquash: would `git rebase --autosquash` run through, and end on the same tree?

use git2::Oid;

use super::{Objects, Read, Series};

/// Why commits cannot be squashed or moved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Merge,
    Incomplete,
    Conflict,
    /// It holds the label of the commit that would change nothing.
    Empties(String),
    OtherTree,
    CancelOut,
}

impl Obstacle {
    /// Completes "because …".
    pub fn reason(&self) -> String {
        match self {
            Self::Merge => "the pull request holds a merge, and merges are never rewritten".into(),
            Self::Incomplete => "the pull request's commits do not form one line in Redress's clone".into(),
            Self::Conflict => "squashing would conflict with another commit".into(),
            Self::Empties(commit) => format!("squashing would leave {commit} empty"),
            Self::OtherTree => "squashing would silently lose part of the change".into(),
            Self::CancelOut => "they undo each other".into(),
        }
    }
}

/// One commit, applied in a new place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Applied {
    pub index: usize,
    pub before: Oid,
    pub after: Oid,
}

impl Series {
    /// What rules out every fixup, whatever it changes.
    pub(super) fn shape_obstacle(&self) -> Option<Obstacle> {
        if self.nodes.iter().any(|node| node.is_merge) {
            Some(Obstacle::Merge)
        } else {
            (!self.is_linear).then_some(Obstacle::Incomplete)
        }
    }
}

impl Objects {
    /// Writes nothing to disk.
    pub fn obstacle(&self, series: &Series) -> Read<Option<Obstacle>> {
        self.scratch()?.trial(series)
    }

    pub(super) fn trial(&self, series: &Series) -> Read<Option<Obstacle>> {
        let roots = series.roots();
        Ok(self.apply(series, &series.squash_order(), |index| roots[index] != index)?.err())
    }

    /// Applies the commits in `order`. Those that `joins` holds for become part of the commit before.
    pub(super) fn apply(
        &self,
        series: &Series,
        order: &[usize],
        joins: impl Fn(usize) -> bool,
    ) -> Read<Result<Vec<Applied>, Obstacle>> {
        if let Some(obstacle) = series.shape_obstacle() {
            return Ok(Err(obstacle));
        }
        let mut tree = series.nodes[0].parent_tree;
        let (mut joined, mut start) = (&series.nodes[0], tree);
        let mut applied = Vec::new();
        for &index in order {
            let node = &series.nodes[index];
            if !joins(index) {
                (joined, start) = (node, tree);
            }
            let Some(after) = self.pick(node.parent_tree, node.tree, tree)? else {
                return Ok(Err(Obstacle::Conflict));
            };
            // Git stops as soon as a commit is empty, even if a later fixup would fill it again.
            if node.tree != node.parent_tree && after == start {
                return Ok(Err(Obstacle::Empties(joined.label())));
            }
            if node.tree != node.parent_tree && after == tree {
                return Ok(Err(Obstacle::OtherTree));
            }
            applied.push(Applied { index, before: tree, after });
            tree = after;
        }
        Ok(if tree == series.tip().tree { Ok(applied) } else { Err(Obstacle::OtherTree) })
    }
}
