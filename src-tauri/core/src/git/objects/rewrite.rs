//! Rewrites a series with fixups moved behind their stacks or folded in. Authors and their dates stay.

use git2::{ObjectType, Oid, Signature};

use super::series::{name, targets};
use super::trial::Applied;
use super::{FixupKind, Node, Objects, Obstacle, Read, Series, message, raw_date};
use crate::model::{Identity, Timestamp};

pub enum Layout {
    /// Every fixup goes directly after its stack.
    Stacked,
    /// The fixups with these indexes are folded in, and the others stay where they are.
    Folded(Vec<usize>),
}

/// A commit that the rewritten branch has and the pushed one lacks.
#[derive(Debug)]
pub struct Rewritten {
    pub node: Node,
    /// The index in the series of the commit that it stands for.
    pub source: usize,
    /// The indexes of the fixups that were folded into it.
    pub folded: Vec<usize>,
    /// Its tree without those fixups.
    pub unfolded_tree: Oid,
}

impl Objects {
    /// The last commit has the tree of the tip, and the fixups that remain still pass the trial.
    pub fn rewrite(
        &self,
        series: &Series,
        layout: &Layout,
        committer: &Identity,
        now: Timestamp,
    ) -> Read<Result<Vec<Rewritten>, Obstacle>> {
        let roots = series.roots();
        let joins = |index| match layout {
            Layout::Stacked => false,
            Layout::Folded(folded) => folded.contains(&index),
        };
        let mut order = series.squash_order();
        if let Layout::Folded(_) = layout {
            order.sort_by_key(|&index| if joins(index) { roots[index] } else { index });
        }
        let applied = match self.apply(series, &order, joins)? {
            Ok(applied) => applied,
            Err(obstacle) => return Ok(Err(obstacle)),
        };

        let mut nodes = Vec::<Node>::new();
        let mut sources = Vec::new();
        let mut rewritten = Vec::new();
        for group in applied.chunk_by(|_, next| joins(next.index)) {
            let (Applied { index: source, before, after: unfolded_tree }, fixups) = (group[0], &group[1..]);
            let old = &series.nodes[source];
            let folded: Vec<_> = fixups.iter().map(|fixup| fixup.index).collect();
            let message =
                message::folded(&old.message, folded.iter().map(|&it| series.nodes[it].message.as_str()));
            let tree = fixups.last().map_or(unfolded_tree, |fixup| fixup.after);
            // A reply would name this commit for fixes that it does not show.
            let is_ours = folded.iter().any(|&index| index >= series.pushed);
            let only_fixups =
                folded.iter().all(|&index| series.nodes[index].kind() == Some(FixupKind::Fixup));
            if is_ours && tree == unfolded_tree && (only_fixups || message == old.message) {
                return Ok(Err(Obstacle::CancelOut));
            }
            let parent = nodes.last().map(|node| node.id).or(series.base);
            let old_parent = source.checked_sub(1).map(|index| series.nodes[index].id).or(series.base);

            let at = nodes.len();
            nodes.push(Node { id: old.id, tree, parent_tree: before, message, is_merge: false });
            if let Some(root) = sources.iter().position(|&other| other == roots[source]) {
                aim_last_at(&mut nodes, root);
            }
            sources.push(source);
            let node = &mut nodes[at];
            if parent != old_parent
                || node.tree != old.tree
                || node.message != old.message
                || !folded.is_empty()
            {
                node.id = self.recommit(old, node, parent, committer, now)?;
            }
            if node.id != old.id || source >= series.pushed || !folded.is_empty() {
                rewritten.push(Rewritten { node: node.clone(), source, folded, unfolded_tree });
            }
        }

        let result = Series { pushed: nodes.len(), nodes, base: series.base, is_linear: true };
        Ok(self.trial(&result)?.map_or(Ok(rewritten), Err))
    }

    /// Copies the author's line byte for byte. A signature is left off, since it would no longer match.
    pub(super) fn recommit(
        &self,
        old: &Node,
        new: &Node,
        parent: Option<Oid>,
        committer: &Identity,
        now: Timestamp,
    ) -> Read<Oid> {
        let commit = self.repo.find_commit(old.id)?;
        let header = |field: &str| {
            let mut lines = commit.raw_header_bytes().split_inclusive(|&byte| byte == b'\n');
            lines.find(|line| line.starts_with(field.as_bytes())).unwrap_or_default()
        };
        let committer = Signature::now(&committer.name, &committer.email)?;
        let date = raw_date(git2::Time::new(now.as_second(), committer.when().offset_minutes()));
        let mut bytes = format!("tree {}\n", new.tree).into_bytes();
        bytes.extend(parent.map(|id| format!("parent {id}\n")).unwrap_or_default().bytes());
        bytes.extend(header("author "));
        bytes.extend(format!("committer {committer} {date}\n").bytes());
        if new.message == old.message {
            bytes.extend([header("encoding "), b"\n", commit.message_raw_bytes()].concat());
        } else {
            bytes.extend(format!("\n{}", new.message).bytes());
        }
        Ok(self.repo.odb()?.write(ObjectType::Commit, &bytes)?)
    }
}

/// Names the last fixup's target afresh if the hash or subject that it names has been rewritten.
pub(super) fn aim_last_at(nodes: &mut [Node], root: usize) {
    let targets = targets(nodes);
    let last = nodes.len() - 1;
    let reached = std::iter::successors(Some(last), |&index| targets[index]).last();
    if let Some(kind) = nodes[last].kind().filter(|_| reached != Some(root)) {
        let subject = format!("{}{}", kind.prefix(), name(nodes, root));
        nodes[last].message = message::paragraphs(&subject, &message::body(&nodes[last].message));
    }
}
