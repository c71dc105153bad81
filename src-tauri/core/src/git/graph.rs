//! Walks commits by the parents that they record, which git hides at a shallow boundary.

use std::collections::{BTreeSet, HashSet};
use std::fs;

use git2::{ObjectType, Odb, Oid, Repository};

use super::files;
use super::repo::unreadable;
use crate::model::Result;

/// How far the clocks of two committers may disagree.
const SKEW_SECONDS: i64 = 24 * 60 * 60;

pub(super) struct Graph<'r> {
    repository: &'r Repository,
    objects: Odb<'r>,
}

impl<'r> Graph<'r> {
    pub fn new(repository: &'r Repository) -> Result<Self> {
        Ok(Self { repository, objects: repository.odb().map_err(unreadable)? })
    }

    /// `None` if the commit is not in the clone.
    pub fn parents(&self, commit: Oid) -> Option<Vec<Oid>> {
        let object = self.objects.read(commit).ok().filter(|object| object.kind() == ObjectType::Commit)?;
        let lines = object.data().split(|byte| *byte == b'\n').skip(1);
        let parents = lines.map_while(|line| line.strip_prefix(b"parent "));
        parents.map(|hex| Oid::from_str(str::from_utf8(hex).ok()?).ok()).collect()
    }

    /// The commits themselves and every ancestor that is named in the clone, present or not.
    pub fn ancestors(&self, tips: impl IntoIterator<Item = Oid>) -> HashSet<Oid> {
        let (mut seen, mut queue) = (HashSet::new(), Vec::from_iter(tips));
        while let Some(commit) = queue.pop() {
            if seen.insert(commit) {
                queue.extend(self.parents(commit).unwrap_or_default());
            }
        }
        seen
    }

    /// The commits from `tip` down that `is_own` accepts, parents first. `None` if one of them or of their
    /// parents is missing.
    pub fn span(&self, tip: Oid, is_own: impl Fn(&Oid) -> bool) -> Option<Vec<Oid>> {
        let (mut ordered, mut seen, mut stack) = (Vec::new(), HashSet::new(), vec![(tip, false)]);
        while let Some((commit, is_ready)) = stack.pop() {
            if is_ready {
                ordered.push(commit);
            } else if seen.insert(commit) {
                let parents = self.parents(commit)?;
                if is_own(&commit) {
                    stack.push((commit, true));
                    stack.extend(parents.into_iter().rev().map(|parent| (parent, false)));
                }
            }
        }
        Some(ordered)
    }

    /// The pull request's commits where the forge's list tells them: `tip` is in that list, or is a plain
    /// run of commits on top of one that is.
    pub fn listed_span(&self, tip: Oid, listed: &[Oid]) -> Option<Vec<Oid>> {
        let mut own: HashSet<Oid> = listed.iter().copied().collect();
        let mut commit = tip;
        while own.insert(commit) {
            let [parent] = self.parents(commit)?[..] else { return None };
            commit = parent;
        }
        self.span(tip, |commit| own.contains(commit))
    }

    /// Whether `commit` is `tip` or an ancestor of it. `None` if only more history can tell.
    pub fn reaches(&self, tip: Oid, commit: Oid) -> Option<bool> {
        let from_tip = self.ancestors([tip]);
        if from_tip.contains(&commit) {
            return Some(true);
        }
        // Nothing leads to the commit from its own ancestors, or from long before it was made.
        let before = self.ancestors([commit]);
        let time = |id: Oid| self.repository.find_commit(id).ok().map(|found| found.time().seconds());
        let earliest = time(commit).map(|time| time.saturating_sub(SKEW_SECONDS));
        let may_lead_there = |id: &&Oid| !before.contains(id) && time(**id) >= earliest;
        let is_open = |parent: &Oid| !before.contains(parent) && !self.objects.exists(*parent);
        let mut parents = from_tip.iter().filter(may_lead_there).filter_map(|id| self.parents(*id)).flatten();
        (!parents.any(|parent| is_open(&parent))).then_some(false)
    }

    /// Makes the shallow boundary the commits whose parents are really missing. A fetch moves it up to its
    /// own depth, which would cut the history of another pull request, and a kill can leave it half moved.
    pub fn mend_boundary(&self) -> Result<()> {
        let path = self.repository.path().join("shallow");
        let old = fs::read_to_string(&path).unwrap_or_default();
        let mut tips: Vec<Oid> = old.lines().filter_map(|line| Oid::from_str(line).ok()).collect();
        let references = self.repository.references().map_err(unreadable)?;
        tips.extend(references.flatten().filter_map(|reference| reference.target()));

        let is_cut = |commit: &Oid| {
            self.parents(*commit).is_some_and(|parents| parents.iter().any(|id| !self.objects.exists(*id)))
        };
        let boundary: BTreeSet<Oid> = self.ancestors(tips).into_iter().filter(is_cut).collect();
        match boundary.iter().map(|commit| format!("{commit}\n")).collect::<String>() {
            new if new.is_empty() => files::remove(&path),
            new if new == old => Ok(()),
            new => files::write(&path, new),
        }
    }
}
