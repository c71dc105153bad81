//! Gives a round its commit style, and reads the preview back from the finished commits.

use std::collections::BTreeSet;

use super::{CommittedFix, Round};
use crate::git::objects::{FixupKind, Layout, Node, Obstacle, Rewritten, commit_id, tree_id};
use crate::model::{Built, CheckResult, CommitRole, CommitStyle, FixOutcome, Problem, Result, RoundCommit};
use crate::rules::code::diff;

impl Round<'_> {
    pub(super) fn finish(mut self) -> Result<Built> {
        let pushed = self.series.pushed().len();
        let finished = match self.rewritten()? {
            Some(commits) => commits,
            None => (self.series.nodes().iter().enumerate().skip(pushed))
                .map(|(source, node)| Rewritten {
                    node: node.clone(),
                    source,
                    folded: Vec::new(),
                    unfolded_tree: node.tree,
                })
                .collect(),
        };
        for made in &self.made {
            let commits = finished
                .iter()
                .filter(|commit| holds(commit, made))
                .map(|it| commit_id(it.node.id))
                .collect();
            let nodes = self.series.nodes();
            let span =
                [made.commits.start, made.commits.end].map(|next| commit_id(nodes[next - 1].id)).into();
            self.outcomes.insert(made.item.clone(), FixOutcome::Committed { commits, span });
        }
        let roots = self.series.roots();
        Ok(Built {
            head: self.request.branch.head.clone(),
            commits: finished.iter().map(|commit| self.describe(commit, &roots)).collect::<Result<_>>()?,
            is_rewrite: finished.iter().any(|commit| commit.source < pushed),
            outcomes: self.outcomes,
            notes: self.hooks.note.into_iter().chain(self.notes).collect(),
            fold_problem: self.fold_problem,
            update: None,
        })
    }

    /// `None` leaves the commits on top of the branch.
    fn rewritten(&mut self) -> Result<Option<Vec<Rewritten>>> {
        let (roots, pushed) = (self.series.roots(), self.series.pushed().len());
        let fixups = || (0..roots.len()).filter(|&index| roots[index] != index);
        let ours: Vec<_> = fixups().filter(|&index| index >= pushed).collect();

        if self.request.fold {
            let is_stray = |(index, node): &(usize, &Node)| roots[*index] == *index && node.kind().is_some();
            let strays: Vec<_> =
                self.series.nodes().iter().enumerate().filter(is_stray).map(|(_, it)| it.label()).collect();
            self.notes.extend(
                strays
                    .iter()
                    .map(|it| format!("{it} names no commit of the pull request, so it is not folded.")),
            );
            if fixups().next().is_none() {
                match strays.is_empty() {
                    true => self.notes.push("There are no fixups to fold.".into()),
                    false => self.fold_problem = Some(not_folded("they name no commit of the pull request")),
                }
                return Ok(None);
            }
            match self.rewrite(&Layout::Folded(fixups().collect()))? {
                Ok(commits) => return Ok(Some(commits)),
                Err(obstacle) => self.fold_problem = Some(not_folded(&obstacle.reason())),
            }
        }
        if ours.is_empty() {
            return Ok(None);
        }

        let result = match self.request.settings.commit_style {
            CommitStyle::Fixup | CommitStyle::Commit => return Ok(None),
            CommitStyle::Stacked => self.rewrite(&Layout::Stacked)?,
            CommitStyle::Squash => {
                let stacks: BTreeSet<_> = ours.iter().map(|&index| roots[index]).collect();
                let whole: Vec<_> = fixups().filter(|&index| stacks.contains(&roots[index])).collect();
                self.squash(ours, whole, fixups().collect())?
            }
        };
        let note = |obstacle: Obstacle| {
            format!("The fixes stay on top of the branch, because {}.", obstacle.reason())
        };
        Ok(result.map_err(|obstacle| self.notes.push(note(obstacle))).ok())
    }

    /// Folds `ours` alone if it can. A fix may build on pushed fixups of its own stack, or of others.
    fn squash(
        &mut self,
        ours: Vec<usize>,
        their_stacks: Vec<usize>,
        all: Vec<usize>,
    ) -> Result<Result<Vec<Rewritten>, Obstacle>> {
        // A pushed amend! that stayed behind would later replace the message and its new trailers.
        let overrides = |&index: &usize| {
            !ours.contains(&index) && self.series.nodes()[index].kind() == Some(FixupKind::Amend)
        };
        if !their_stacks.iter().any(overrides)
            && let Ok(commits) = self.rewrite(&Layout::Folded(ours))?
        {
            return Ok(Ok(commits));
        }
        let mut result = self.rewrite(&Layout::Folded(their_stacks))?;
        if result.is_err() {
            result = self.rewrite(&Layout::Folded(all))?;
        }
        if result.is_ok() {
            self.notes.push(
                "Fixups that were pushed earlier are folded too, because the fixes build on them.".into(),
            );
        }
        Ok(result)
    }

    fn rewrite(&self, layout: &Layout) -> Result<Result<Vec<Rewritten>, Obstacle>> {
        Ok(self.objects.rewrite(&self.series, layout, self.request.identity, self.request.now())?)
    }

    fn describe(&self, commit: &Rewritten, roots: &[usize]) -> Result<RoundCommit> {
        let Rewritten { node, source, folded, unfolded_tree } = commit;
        let fixes: Vec<_> = self.made.iter().filter(|made| holds(commit, made)).collect();
        let mut why: Vec<_> = (fixes.iter().flat_map(|made| made.commits.clone().zip(&made.why)))
            .filter(|(index, _)| index == source || folded.contains(index))
            .map(|(_, why)| why.clone())
            .collect();
        let pushed = self.series.pushed();
        match folded.iter().filter(|&&index| index < pushed.len()).count() {
            0 => {}
            1 => why.push("A fixup of the branch is folded in.".into()),
            count => why.push(format!("{count} fixups of the branch are folded in.")),
        }

        let (role, target, shown_from) = if *source >= pushed.len() {
            let role = match node.kind().filter(|_| roots[*source] != *source) {
                Some(FixupKind::Fixup | FixupKind::Squash) => CommitRole::Fixup,
                Some(FixupKind::Amend) => CommitRole::Amend,
                None => CommitRole::Ordinary,
            };
            (role, roots[*source], node.parent_tree)
        } else if folded.is_empty() {
            why.push("It moves onto the rewritten commit before it.".into());
            (CommitRole::Replayed, *source, node.tree)
        } else {
            (CommitRole::Folded, *source, *unfolded_tree)
        };
        let worst = [CheckResult::Failed, CheckResult::Inconclusive, CheckResult::Passed];
        Ok(RoundCommit {
            id: commit_id(node.id),
            tree: tree_id(node.tree),
            message: node.message.clone(),
            role,
            target: pushed.get(target).map(|node| commit_id(node.id)),
            why: why.join(" "),
            items: fixes.iter().map(|made| made.item.clone()).collect(),
            diff: diff(&self.objects.shown_patch(shown_from, node.tree)?),
            check: worst.into_iter().find(|&result| fixes.iter().any(|made| made.check == Some(result))),
        })
    }
}

fn not_folded(reason: &str) -> Problem {
    let next_step = "Squash when you merge, or rebase the branch in your own clone and fold them there.";
    Problem::blocked(format!("The fixups are not folded, because {reason}."), next_step)
}

fn holds(commit: &Rewritten, made: &CommittedFix) -> bool {
    commit.folded.iter().chain([&commit.source]).any(|index| made.commits.contains(index))
}
