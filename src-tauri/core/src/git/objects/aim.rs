//! Decides which commit each part of a fix joins, and says why.

use std::collections::{BTreeMap, BTreeSet};

use git2::Oid;

use super::parts::{Fix, Owner, Part, Relation};
use super::{Objects, Obstacle, Read, Series};
use crate::model::{CommitId, and_list};

/// Past this many trials of one fix, the parts that have no place yet become an ordinary commit.
const MOST_TRIALS: usize = 200;
const NAMED_PARTS: usize = 3;

/// One commit to make.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// It holds the pieces before it too.
    pub tree: Oid,
    /// The index of the commit that it is a fixup of. An ordinary commit has none.
    pub target: Option<usize>,
    pub why: String,
}

impl Piece {
    /// `reason` completes "because …".
    pub fn ordinary(tree: Oid, reason: &str) -> Self {
        Self { tree, target: None, why: format!("It is an ordinary commit because {reason}.") }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Allowed,
    Never,
}

/// A trial replays the whole series, so one for each fix would make a long round quadratic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trials {
    Always,
    /// A fixup that has no later commit's lines to pass goes untried. The caller tries the finished series.
    WhereInDoubt,
}

impl Objects {
    /// The commits that take the tip of `series` to `tree`.
    pub fn aim(
        &self,
        series: &Series,
        tree: Oid,
        chosen: Option<&CommitId>,
        split: Split,
        trials: Trials,
    ) -> Read<Vec<Piece>> {
        if let Some(obstacle) = series.shape_obstacle() {
            return Ok(vec![Piece::ordinary(tree, &obstacle.reason())]);
        }
        let scratch = self.scratch()?;
        let fix = self.split_fix(series, tree)?;
        let mut search = Search {
            scratch,
            series,
            fix: &fix,
            targets: Targets::new(),
            failed: BTreeMap::new(),
            trials: 0,
            may_skip: trials == Trials::WhereInDoubt,
        };

        let mut preface = String::new();
        if let Some(chosen) = chosen {
            let root = series.position(chosen).map(|index| series.roots()[index]);
            let obstacle = root.map(|root| search.try_whole(root)).transpose()?;
            let reason = match obstacle {
                Some(None) => {
                    return Ok(vec![Piece { tree, target: root, why: "You chose this commit.".into() }]);
                }
                Some(Some(obstacle)) => obstacle.reason(),
                None => "it is no longer on the branch".into(),
            };
            preface = format!("It cannot join {}, which you chose, because {reason}. ", chosen.short());
            search.failed.clear();
        }

        match split {
            Split::Allowed => search.place_parts()?,
            Split::Never => search.place_whole()?,
        }
        if search.targets.is_empty() && search.trials > 0 && scratch.trial(series)?.is_some() {
            return Ok(vec![Piece::ordinary(tree, "the branch's own fixups do not squash cleanly")]);
        }
        let mut pieces = Vec::new();
        for (root, tree) in self.fixup_trees(&fix, &search.targets)?.unwrap_or_default() {
            pieces.push(Piece { tree, target: Some(root), why: search.why_it_joins(root) });
        }
        if pieces.last().is_none_or(|piece| piece.tree != tree) {
            pieces.push(Piece::ordinary(tree, &search.why_left_over()));
        }
        pieces.iter_mut().for_each(|piece| piece.why.insert_str(0, &preface));
        Ok(pieces)
    }

    /// A tree for each commit that takes parts, oldest first.
    fn fixup_trees(&self, fix: &Fix, targets: &Targets) -> Read<Option<Vec<(usize, Oid)>>> {
        let roots: BTreeSet<_> = targets.values().map(|owner| owner.root).collect();
        let tree = |root| {
            let tree =
                self.tree_with(fix, |part| targets.get(&part).is_some_and(|owner| owner.root <= root))?;
            Ok(tree.map(|tree| (root, tree)))
        };
        roots.into_iter().map(tree).collect()
    }
}

/// The commit that each placed part joins, by the part's index.
type Targets = BTreeMap<usize, Owner>;

struct Search<'a> {
    scratch: &'a Objects,
    series: &'a Series,
    fix: &'a Fix,
    targets: Targets,
    /// The first commit that each part could not join, and why.
    failed: BTreeMap<usize, (usize, Obstacle)>,
    trials: usize,
    may_skip: bool,
}

impl<'a> Search<'a> {
    /// The owners that are on the branch. The round's own ordinary commits take no fixups.
    fn owners(&self, part: &'a Part) -> impl Iterator<Item = Owner> + use<'a> {
        let pushed = self.series.pushed;
        part.owners.iter().copied().filter(move |owner| owner.root < pushed)
    }

    fn parts(&self) -> impl Iterator<Item = (usize, &'a Part)> + use<'a> {
        self.fix.parts.iter().enumerate()
    }

    /// Keeps `more` if the whole round still squashes with it.
    fn try_adding(&mut self, more: &Targets) -> Read<Option<Obstacle>> {
        self.trials += 1;
        let mut targets = self.targets.clone();
        targets.extend(more);
        let is_clear = |(&part, owner): (&usize, &Owner)| self.fix.parts[part].is_clear_after(owner.root);
        if self.may_skip && targets.iter().all(is_clear) {
            self.targets = targets;
            return Ok(None);
        }
        let obstacle = match self.scratch.fixup_trees(self.fix, &targets)? {
            None => Some(Obstacle::Conflict),
            Some(trees) => {
                let mut series = self.series.clone();
                for (root, tree) in trees {
                    series.add(Oid::ZERO_SHA1, tree, format!("fixup! {}", self.series.name(root)));
                }
                self.scratch.trial(&series)?
            }
        };
        match &obstacle {
            None => self.targets = targets,
            Some(obstacle) => more.iter().for_each(|(&part, owner)| {
                self.failed.entry(part).or_insert((owner.root, obstacle.clone()));
            }),
        }
        Ok(obstacle)
    }

    fn try_whole(&mut self, root: usize) -> Read<Option<Obstacle>> {
        let relation = |part: &Part| part.owners.iter().copied().find(|owner| owner.root == root);
        let otherwise = Owner { root, relation: Relation::Accompanies };
        self.try_adding(
            &self.parts().map(|(index, part)| (index, relation(part).unwrap_or(otherwise))).collect(),
        )
    }

    fn place_whole(&mut self) -> Read<()> {
        if self.parts().any(|(_, part)| !part.only_adds && self.owners(part).next().is_none()) {
            return Ok(());
        }
        let roots: BTreeSet<_> =
            self.parts().filter_map(|(_, part)| Some(self.owners(part).next()?.root)).collect();
        for root in roots.into_iter().rev() {
            if self.try_whole(root)?.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn place_parts(&mut self) -> Read<()> {
        let likeliest: Targets =
            self.parts().filter_map(|(at, part)| Some((at, self.owners(part).next()?))).collect();
        if !likeliest.is_empty() && self.try_adding(&likeliest)?.is_some() {
            self.failed.clear();
            for root in likeliest.values().map(|owner| owner.root).collect::<BTreeSet<_>>() {
                let mut group = likeliest.clone();
                group.retain(|_, owner| owner.root == root);
                // A revert of a whole commit reads better in one piece.
                if self.try_adding(&group)?.is_some_and(|obstacle| !matches!(obstacle, Obstacle::Empties(_)))
                {
                    group.into_keys().try_for_each(|part| self.place_alone(part))?;
                }
            }
        }

        // A new import or file goes with the code that needs it, unless some of that code stays on top.
        let rest: Vec<_> = self.parts().filter(|(index, _)| !self.targets.contains_key(index)).collect();
        if !rest.is_empty() && rest.iter().all(|(_, part)| part.only_adds && part.owners.is_empty()) {
            for root in self.targets.values().map(|owner| owner.root).collect::<BTreeSet<_>>() {
                let owner = Owner { root, relation: Relation::Accompanies };
                if self.try_adding(&rest.iter().map(|&(index, _)| (index, owner)).collect())?.is_none() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn place_alone(&mut self, part: usize) -> Read<()> {
        for owner in self.owners(&self.fix.parts[part]) {
            if self.trials >= MOST_TRIALS || self.try_adding(&Targets::from([(part, owner)]))?.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn why_it_joins(&self, root: usize) -> String {
        let commit = self.series.nodes[root].label();
        let sentence = |relation| {
            let is_related =
                |(index, _): &(usize, _)| self.targets.get(index) == Some(&Owner { root, relation });
            let what = list(self.parts().filter(is_related).map(|(_, part)| part))?;
            Some(match relation {
                Relation::Wrote => format!("{commit} wrote {what}."),
                Relation::Borders => format!("{commit} changed the code next to {what}."),
                Relation::Created => format!("{commit} created the file ({what})."),
                Relation::Deleted => format!("{commit} deleted {what}."),
                Relation::Accompanies => format!("The rest of the fix ({what}) goes with it."),
            })
        };
        let relations =
            [Relation::Wrote, Relation::Borders, Relation::Created, Relation::Deleted, Relation::Accompanies];
        relations.into_iter().filter_map(sentence).collect::<Vec<_>>().join(" ")
    }

    fn why_left_over(&self) -> String {
        let mut by_reason = BTreeMap::<(&str, String), Vec<&Part>>::new();
        for (index, part) in self.parts().filter(|(index, _)| !self.targets.contains_key(index)) {
            let around = match (self.failed.get(&index), part.owners.first()) {
                (Some((root, obstacle)), _) => {
                    ("", format!(" cannot join {}: {}", self.series.nodes[*root].label(), obstacle.reason()))
                }
                (None, Some(owner)) if owner.root >= self.series.pushed => {
                    ("another new ordinary commit owns ", String::new())
                }
                (None, Some(_)) => ("no single commit was found to take ", String::new()),
                (None, None) if part.only_adds => ("no commit of the pull request owns ", String::new()),
                (None, None) => ("the pull request did not write ", String::new()),
            };
            by_reason.entry(around).or_default().push(part);
        }
        let clause = |((before, after), parts): ((_, _), Vec<_>)| {
            Some(format!("{before}{}{after}", list(parts.into_iter())?))
        };
        by_reason.into_iter().filter_map(clause).collect::<Vec<_>>().join(", and ")
    }
}

fn list<'a>(parts: impl Iterator<Item = &'a Part>) -> Option<String> {
    let mut names: Vec<_> = parts.map(|part| part.what.clone()).collect();
    if names.len() > NAMED_PARTS + 1 {
        let more = names.split_off(NAMED_PARTS).len();
        names.push(format!("{more} more places"));
    }
    (!names.is_empty()).then(|| and_list(&names))
}
