//! Brings a branch onto its base, by a rebase or by a merge commit.
//!
//! A rebase does not pick one commit after another, which would meet the same conflict in each. It merges every commit
//! as a whole with the new base, so only the last one's conflicts need resolving.

use git2::{ObjectType, Oid, Signature};

use super::merge::{Merged, Merging};
use super::rewrite::aim_last_at;
use super::series::targets;
use super::{Node, Objects, Read, raw_date, recorded_parents};
use crate::model::{Base, CommitId, Identity, Resolution, Timestamp};
use crate::rules::update::in_passing;

/// As `git rebase --onto ONTO OLD_BASE TIP`.
#[derive(Clone, Copy)]
pub struct Rebase<'a> {
    pub tip: &'a CommitId,
    /// The commits after this one move.
    pub old_base: &'a CommitId,
    pub onto: &'a CommitId,
    /// One for each conflict of `tip`, and none if it has none.
    pub resolutions: &'a [Resolution],
}

/// A commit of a rebased branch.
pub struct Moved {
    pub old: Node,
    /// Absent where the new base has all of its changes.
    pub new: Option<Node>,
}

impl Objects {
    pub fn tree_of(&self, commit: &CommitId) -> Read<Oid> {
        Ok(self.repo.find_commit(Oid::from_str(commit.as_str())?)?.tree_id())
    }

    pub fn committed_at(&self, commit: &CommitId) -> Read<Timestamp> {
        let seconds = self.repo.find_commit(Oid::from_str(commit.as_str())?)?.time().seconds();
        Ok(Timestamp::from_second(seconds).unwrap_or_default())
    }

    /// The commit as one that stands on its first parent.
    pub fn node(&self, id: &CommitId) -> Read<Node> {
        let commit = self.repo.find_commit(Oid::from_str(id.as_str())?)?;
        let parents = recorded_parents(&commit);
        let parent_tree = match parents.first() {
            Some(parent) => self.tree_of(&parent.as_str().into())?,
            None => self.empty_tree()?,
        };
        let message = String::from_utf8_lossy(commit.message_bytes()).into_owned();
        Ok(Node {
            id: commit.id(),
            tree: commit.tree_id(),
            parent_tree,
            message,
            is_merge: parents.len() > 1,
        })
    }

    /// The commits after `old_base` with their authors, oldest first. `None` unless they are one line from it to `tip`.
    pub fn line(&self, old_base: &CommitId, tip: &CommitId) -> Option<Vec<(CommitId, Identity)>> {
        let (mut line, mut id) = (Vec::new(), tip.clone());
        while id != *old_base {
            let commit = self.commit_named(id.as_str())?;
            let [parent] = <[String; 1]>::try_from(recorded_parents(&commit)).ok()?;
            let (author, text) =
                (commit.author(), |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned());
            let author = Identity { name: text(author.name_bytes()), email: text(author.email_bytes()) };
            line.push((std::mem::replace(&mut id, CommitId(parent)), author));
        }
        line.reverse();
        Some(line)
    }

    /// Who wrote each commit of that line.
    pub fn authors(&self, old_base: &CommitId, tip: &CommitId) -> Option<Vec<Identity>> {
        Some(self.line(old_base, tip)?.into_iter().map(|(_, author)| author).collect())
    }

    /// What merging the base into `mine` gives.
    pub fn merge_base_into(&self, base: &Base, mine: &CommitId) -> Merging<Merged> {
        let (mine, theirs) = (self.tree_of(mine)?, self.tree_of(&base.tip)?);
        let mut results = Vec::new();
        for ancestor in &base.ancestors {
            results.push(self.merge_trees(self.tree_of(ancestor)?, mine, theirs)?);
        }
        // Git would merge the ancestors first. Where it does not matter which one is taken, that is not needed.
        let is_alike = |pair: &[Result<Merged, String>]| match pair {
            [Ok(one), Ok(other)] => {
                let paths = |it: &Merged| Vec::from_iter(it.conflicts.iter().map(|file| file.path.clone()));
                one.tree == other.tree && paths(one) == paths(other)
            }
            _ => false,
        };
        let are_alike = results.windows(2).all(is_alike);
        let crossed =
            || Err("the two branches have merged each other, and have no one common ancestor".to_owned());
        Ok(results.into_iter().next().filter(|_| are_alike).unwrap_or_else(crossed))
    }

    /// Authors, their dates and messages stay. A fixup that names its target by hash gets a name that still holds.
    pub fn rebase(&self, rebase: Rebase<'_>, committer: &Identity, now: Timestamp) -> Merging<Vec<Moved>> {
        let Some(line) = self.line(rebase.old_base, rebase.tip) else {
            return Ok(Err("the branch's commits do not form one line".to_owned()));
        };
        let olds = line.iter().map(|(id, _)| self.node(id)).collect::<Read<Vec<Node>>>()?;
        let (ancestor, theirs) = (self.tree_of(rebase.old_base)?, self.tree_of(rebase.onto)?);
        let (targets, mut parent) = (targets(&olds), (Oid::from_str(rebase.onto.as_str())?, theirs));
        let (mut moved, mut nodes, mut sources) = (Vec::new(), Vec::<Node>::new(), Vec::new());
        for (index, old) in olds.iter().enumerate() {
            let merged = match self.merge_trees(ancestor, old.tree, theirs)? {
                Ok(merged) => merged,
                Err(reason) => return Ok(Err(format!("in {}, {reason}", old.label()))),
            };
            let mut files = Vec::new();
            for conflict in &merged.conflicts {
                let resolution = rebase.resolutions.iter().find(|it| it.conflict.id() == conflict.id());
                let contents = self.contents(conflict)?;
                if index + 1 == olds.len()
                    && resolution.and_then(|it| it.settle(conflict, &contents)).is_none()
                {
                    return Ok(Err(format!("the conflict in {} is not resolved", conflict.path)));
                }
                files.push(in_passing(resolution, conflict, &contents));
            }
            let tree = match self.resolved_tree(&merged, files)? {
                Ok(tree) => tree,
                Err(reason) => return Ok(Err(reason)),
            };
            // A commit with fixups stays even if it is empty, or they would name nothing.
            if tree == parent.1 && old.tree != old.parent_tree && !targets.contains(&Some(index)) {
                moved.push(Moved { old: old.clone(), new: None });
                continue;
            }
            nodes.push(Node { tree, parent_tree: parent.1, ..old.clone() });
            let root = std::iter::successors(targets[index], |target| targets[*target]).last();
            if let Some(root) = sources.iter().position(|source| Some(*source) == root) {
                aim_last_at(&mut nodes, root);
            }
            sources.push(index);
            let at = nodes.len() - 1;
            nodes[at].id = self.recommit(old, &nodes[at], Some(parent.0), committer, now)?;
            parent = (nodes[at].id, tree);
            moved.push(Moved { old: old.clone(), new: Some(nodes[at].clone()) });
        }
        Ok(Ok(moved))
    }

    /// Unsigned, and with no hooks.
    pub fn commit_merge(
        &self,
        tree: Oid,
        [mine, theirs]: [&CommitId; 2],
        message: &str,
        identity: &Identity,
        now: Timestamp,
    ) -> Read<Node> {
        let person = Signature::now(&identity.name, &identity.email)?;
        let date = raw_date(git2::Time::new(now.as_second(), person.when().offset_minutes()));
        let parents = format!("parent {mine}\nparent {theirs}");
        let text =
            format!("tree {tree}\n{parents}\nauthor {person} {date}\ncommitter {person} {date}\n\n{message}");
        self.node(&super::commit_id(self.repo.odb()?.write(ObjectType::Commit, text.as_bytes())?))
    }
}
