//! A pull request's commits and the round's commits after them, and the stacks that git sees there.

use git2::Oid;

use super::message::{self, FixupKind, fixup_kind, named_by, subject};
use super::{Objects, Read, commit_id, recorded_parents};
use crate::model::{Branch, CommitId};

#[derive(Clone, Debug)]
pub struct Node {
    pub id: Oid,
    pub tree: Oid,
    pub parent_tree: Oid,
    pub message: String,
    pub is_merge: bool,
}

impl Node {
    pub fn kind(&self) -> Option<FixupKind> {
        fixup_kind(&subject(&self.message))
    }

    /// `abc1234 “Add the parser”`, for sentences.
    pub fn label(&self) -> String {
        format!("{} “{}”", commit_id(self.id).short(), subject(&self.message))
    }
}

#[derive(Clone, Debug)]
pub struct Series {
    /// Oldest first, and never empty.
    pub(super) nodes: Vec<Node>,
    /// How many of `nodes` are on the branch.
    pub(super) pushed: usize,
    pub(super) base: Option<Oid>,
    /// Whether each commit is here, and is the only parent of the next.
    pub(super) is_linear: bool,
}

impl Objects {
    pub fn series(&self, branch: &Branch) -> Read<Series> {
        let find = |id: &CommitId| Oid::from_str(id.as_str()).and_then(|id| self.repo.find_commit(id));
        let base = branch.base.as_ref().and_then(|id| find(id).ok());
        let mut is_linear =
            base.is_some() == branch.base.is_some() && branch.commits.last() == Some(&branch.head);
        let mut commits: Vec<_> =
            branch.commits.iter().filter(|&id| *id != branch.head).filter_map(|id| find(id).ok()).collect();
        commits.push(find(&branch.head)?);

        let base_id = base.as_ref().map(git2::Commit::id);
        let mut parent = base_id;
        let mut parent_tree = base.map_or_else(|| self.empty_tree(), |base| Ok(base.tree_id()))?;
        let mut nodes = Vec::new();
        for commit in commits {
            let parents = recorded_parents(&commit);
            is_linear &= parents.iter().map(|id| Oid::from_str(id).ok()).eq(parent.map(Some));
            let message = String::from_utf8_lossy(commit.message_bytes()).into_owned();
            let (id, tree) = (commit.id(), commit.tree_id());
            nodes.push(Node { id, tree, parent_tree, message, is_merge: parents.len() > 1 });
            (parent, parent_tree) = (Some(id), tree);
        }
        Ok(Series { pushed: nodes.len(), nodes, base: base_id, is_linear })
    }

    /// Adds a commit that was made on the tip.
    pub fn extend(&self, series: &mut Series, id: &CommitId) -> Read<()> {
        let commit = self.repo.find_commit(Oid::from_str(id.as_str())?)?;
        let message = String::from_utf8_lossy(commit.message_bytes()).into_owned();
        series.add(commit.id(), commit.tree_id(), message);
        Ok(())
    }
}

impl Series {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The branch's own commits.
    pub fn pushed(&self) -> &[Node] {
        &self.nodes[..self.pushed]
    }

    pub fn head(&self) -> &Node {
        &self.nodes[self.pushed - 1]
    }

    pub fn tip(&self) -> &Node {
        &self.nodes[self.nodes.len() - 1]
    }

    /// Where a commit of the branch is.
    pub fn position(&self, id: &CommitId) -> Option<usize> {
        self.pushed().iter().position(|node| commit_id(node.id) == *id)
    }

    pub(super) fn add(&mut self, id: Oid, tree: Oid, message: String) {
        self.nodes.push(Node { id, tree, parent_tree: self.tip().tree, message, is_merge: false });
    }

    /// The index of the original commit of each commit's stack.
    pub fn roots(&self) -> Vec<usize> {
        let mut roots = Vec::new();
        for (index, target) in targets(&self.nodes).into_iter().enumerate() {
            roots.push(target.map_or(index, |target| roots[target]));
        }
        roots
    }

    /// Indexes in the order in which `git rebase --autosquash` applies them.
    pub(super) fn squash_order(&self) -> Vec<usize> {
        let mut order = Vec::new();
        // A fixup follows the last one with the same target, which for a fixup of a fixup is mid-stack.
        let mut tails: Vec<_> = (0..self.nodes.len()).collect();
        for (index, target) in targets(&self.nodes).into_iter().enumerate() {
            let tail = target.map(|target| std::mem::replace(&mut tails[target], index));
            let place = order.iter().position(|&other| Some(other) == tail);
            order.insert(place.map_or(order.len(), |place| place + 1), index);
        }
        order
    }

    /// What follows `fixup! ` to mean this commit and no other.
    pub fn name(&self, target: usize) -> String {
        name(&self.nodes, target)
    }

    /// The message that this original commit has once its stack is folded.
    pub fn final_message(&self, root: usize) -> String {
        let roots = self.roots();
        let fixups = self.squash_order().into_iter().filter(|&index| index != root && roots[index] == root);
        message::folded(&self.nodes[root].message, fixups.map(|index| self.nodes[index].message.as_str()))
    }
}

pub(super) fn name(nodes: &[Node], target: usize) -> String {
    let wanted = subject(&nodes[target].message);
    let is_confusable = |(index, node): (usize, &Node)| {
        let other = subject(&node.message);
        index != target && (other == wanted || (index < target && other.starts_with(&wanted)))
    };
    let is_plain = wanted.starts_with(|c: char| !c.is_whitespace())
        && fixup_kind(&wanted).is_none()
        // A subject that was not UTF-8 cannot be repeated byte for byte.
        && !wanted.contains(char::REPLACEMENT_CHARACTER);
    if is_plain && !nodes.iter().enumerate().any(is_confusable) {
        wanted
    } else {
        nodes[target].id.to_string()
    }
}

/// The earlier commit that each fixup names. As in git: a whole subject, then a hash, then a subject's start.
pub(super) fn targets(nodes: &[Node]) -> Vec<Option<usize>> {
    const SHORTEST_HASH: usize = 4;
    let subjects: Vec<_> = nodes.iter().map(|node| subject(&node.message)).collect();
    let target = |index: usize| {
        let name = named_by(&subjects[index])?;
        let hash = name.to_ascii_lowercase();
        let has_hash = |node: &Node| hash.len() >= SHORTEST_HASH && node.id.to_string().starts_with(&hash);
        (subjects[..index].iter().position(|subject| subject == name))
            .or_else(|| nodes[..index].iter().position(has_hash))
            .or_else(|| subjects[..index].iter().position(|subject| subject.starts_with(name)))
    };
    (0..nodes.len()).map(target).collect()
}
