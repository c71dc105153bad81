//! Walks commits by the parents that they record, which git hides at a shallow boundary.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use git2::{ObjectType, Odb, Oid, Repository};

use super::unreadable;
use crate::disk;
use crate::model::Result;
use crate::trace::OrLog;

/// How far the clocks of two committers may disagree.
const SKEW_SECONDS: i64 = 24 * 60 * 60;

pub(super) struct Graph<'r> {
    repository: &'r Repository,
    objects: Odb<'r>,
}

/// The commits at which the clone's history ends too early to show where other refs meet a head.
pub(super) struct Gaps {
    pub below_head: Vec<Oid>,
    pub below_others: Vec<Oid>,
    /// How many commits the head and the others lead to so far.
    pub known: usize,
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
        let time = |id: Oid| self.time(id);
        let earliest = time(commit).map(|time| time.saturating_sub(SKEW_SECONDS));
        let may_lead_there = |id: &&Oid| !before.contains(id) && time(**id) >= earliest;
        let is_open = |parent: &Oid| !before.contains(parent) && !self.objects.exists(*parent);
        let mut parents = from_tip.iter().filter(may_lead_there).filter_map(|id| self.parents(*id)).flatten();
        (!parents.any(|parent| is_open(&parent))).then_some(false)
    }

    /// The newest commit of the base branch that these commits, oldest first, are built on.
    pub fn start_of(&self, commits: &[Oid]) -> Option<Oid> {
        let mut parents = commits.iter().rev().filter_map(|id| self.parents(*id)).flatten();
        parents.find(|parent| !commits.contains(parent) && self.objects.exists(*parent))
    }

    /// When the newest commit that both lead to was made, if the clone has one.
    pub fn newest_shared(&self, one: Oid, other: Oid) -> Option<i64> {
        self.ancestors([one]).intersection(&self.ancestors([other])).filter_map(|id| self.time(*id)).max()
    }

    /// Which of the two has a history that is cut off above their merge base. `None` once that is known.
    pub fn side_to_deepen(&self, tips: [Oid; 2]) -> Option<usize> {
        let sides = tips.map(|tip| self.ancestors([tip]));
        let shared = self.newest_shared(tips[0], tips[1]);
        let newest_cut = |side: usize| {
            let own = sides[side].difference(&sides[1 - side]);
            own.filter(|id| self.is_cut(**id))
                .filter_map(|id| self.time(*id))
                .max()
                .filter(|at| Some(*at) > shared)
        };
        match (newest_cut(0), newest_cut(1)) {
            (None, None) => None,
            (first, second) => Some(usize::from(second > first)),
        }
    }

    /// Like `side_to_deepen`, for any number of commits and tags in one walk.
    pub fn gaps(&self, head: Oid, others: &BTreeSet<Oid>) -> Gaps {
        let own = self.ancestors([head]);
        let others = self.ancestors(others.iter().filter_map(|id| self.peeled(*id)));
        let apart: Vec<Oid> = others.difference(&own).copied().collect();
        // Only a newer commit can lead to one that stands apart.
        let oldest = apart.iter().filter_map(|id| self.time(*id)).min();
        let may_lead_there = |id: &Oid| oldest.is_some() && self.is_cut(*id) && self.time(*id) >= oldest;
        let below_head: Vec<Oid> = own.iter().copied().filter(may_lead_there).collect();
        // What is older than the end of the head's history may turn out to be part of it, so it waits.
        let end = below_head.iter().filter_map(|id| self.time(*id)).max();
        let known = own.len() + apart.len();
        let below_others = apart.into_iter().filter(|id| self.is_cut(*id) && self.time(*id) >= end).collect();
        Gaps { below_head, below_others, known }
    }

    /// Makes the shallow boundary the commits whose parents are really missing. A fetch moves it up to its
    /// own depth, which would cut the history of another pull request, and a kill can leave it half moved.
    pub fn mend_boundary(&self) -> Result<()> {
        let mut tips = boundary_of(self.repository.path());
        let references = self.repository.references().map_err(unreadable)?;
        tips.extend(references.flatten().filter_map(|reference| self.peeled(reference.target()?)));
        self.set_boundary(self.ancestors(tips))
    }

    /// The same for a repository that borrows the objects of `lender`, with no walk through its history.
    pub fn share_boundary(&self, lender: &Path) -> Result<()> {
        self.set_boundary([self.repository.path(), lender].into_iter().flat_map(boundary_of))
    }

    fn set_boundary(&self, candidates: impl IntoIterator<Item = Oid>) -> Result<()> {
        let path = self.repository.path().join("shallow");
        let boundary: BTreeSet<Oid> = candidates.into_iter().filter(|commit| self.is_cut(*commit)).collect();
        match boundary.iter().map(|commit| format!("{commit}\n")).collect::<String>() {
            new if new.is_empty() => disk::remove(&path),
            new if fs::read_to_string(&path).is_ok_and(|old| old == new) => Ok(()),
            new => disk::write(&path, new),
        }
    }

    /// The commit itself, or the one that a tag names.
    fn peeled(&self, id: Oid) -> Option<Oid> {
        match self.repository.find_tag(id) {
            Ok(tag) => self.peeled(tag.target_id()),
            Err(_) => self.parents(id).map(|_| id),
        }
    }

    fn is_cut(&self, commit: Oid) -> bool {
        self.parents(commit).is_some_and(|parents| parents.iter().any(|id| !self.objects.exists(*id)))
    }

    pub fn time(&self, commit: Oid) -> Option<i64> {
        self.repository.find_commit(commit).ok().map(|found| found.time().seconds())
    }
}

fn boundary_of(repository: &Path) -> Vec<Oid> {
    let text = fs::read_to_string(repository.join("shallow")).or_log().unwrap_or_default();
    text.lines().filter_map(|line| Oid::from_str(line).ok()).collect()
}
