//! Which commit of a series wrote each line of a file, following renames.

use git2::Oid;

use super::hunks::{Hunk, hunks, lines};
use super::{Objects, Read, Series, commit_id};
use crate::model::{Branch, CommitId};

/// Commits are indexes into the series. `None` means before the pull request.
#[derive(Clone, Debug, Default)]
pub(super) struct Blame {
    /// For each line at the tip.
    pub written: Vec<Option<usize>>,
    /// The last commit that deleted lines just above each line, and above the end of the file.
    pub cut: Vec<Option<usize>>,
    pub created: Option<usize>,
    pub content_changed: Option<usize>,
    pub mode_changed: Option<usize>,
}

/// A file's blame at one commit, with the index that the commit had in its series.
pub(super) struct KnownBlame {
    commit: (usize, Oid),
    blame: Blame,
}

impl Objects {
    /// The pull request's commit that last wrote this line of its head, if one did.
    pub fn last_writer(&self, branch: &Branch, path: &str, line: u32) -> Read<Option<CommitId>> {
        let series = self.series(branch)?;
        let written = self.blame(&series, path.as_bytes())?.written;
        let index = written.get((line as usize).saturating_sub(1)).copied().flatten();
        Ok(index.map(|index| commit_id(series.nodes[index].id)))
    }

    pub(super) fn blame(&self, series: &Series, path: &[u8]) -> Read<Blame> {
        let blame = self.trace_lines(series, path)?;
        let commit = (series.nodes.len() - 1, series.tip().id);
        self.blamed.borrow_mut().insert(path.to_vec(), KnownBlame { commit, blame: blame.clone() });
        Ok(blame)
    }

    /// Goes back from the tip, only as far as the commit at which the file was blamed before.
    fn trace_lines(&self, series: &Series, path: &[u8]) -> Read<Blame> {
        let Some(mut entry) = self.entry(series.tip().tree, path)? else { return Ok(Blame::default()) };
        let mut bytes = self.blob(entry)?.bytes;
        let count = lines(&bytes).len();
        let mut blame = Blame { written: vec![None; count], cut: vec![None; count + 1], ..Blame::default() };
        // Each unclaimed line's place at the tip and in the commit in hand. The end of the file is one of them.
        let mut open: Vec<_> = (0..=count).map(|line| (line, line)).collect();
        let mut path = path.to_vec();

        for (index, node) in series.nodes.iter().enumerate().rev() {
            if let Some(known) = self.blamed.borrow().get(&path).filter(|it| it.commit == (index, node.id)) {
                blame.inherit(&open, &known.blame);
                break;
            }
            let mut before = self.entry(node.parent_tree, &path)?;
            if before.is_none()
                && let renames = self.renames(&self.changes(node.parent_tree, node.tree)?)?
                && let Some((old_path, _)) = renames.moved.into_iter().find(|(_, new)| *new == path)
            {
                before = self.entry(node.parent_tree, &old_path)?;
                path = old_path;
            }
            if before.is_none_or(|before| before.mode != entry.mode) {
                blame.mode_changed.get_or_insert(index);
            }
            if before.is_none_or(|before| before.id != entry.id) {
                blame.content_changed.get_or_insert(index);
                let old = before.map(|it| self.blob(it)).transpose()?.map(|it| it.bytes).unwrap_or_default();
                blame.claim(&mut open, &hunks(&old, &bytes)?, index);
                bytes = old;
            }
            let Some(before) = before else {
                blame.created = Some(index);
                break;
            };
            entry = before;
        }
        Ok(blame)
    }

    /// The last commit that had a file at `path` and removed it.
    pub(super) fn deleter(&self, series: &Series, path: &[u8]) -> Read<Option<usize>> {
        for (index, node) in series.nodes.iter().enumerate().rev() {
            if self.entry(node.parent_tree, path)?.is_some() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

impl Blame {
    /// Settles the open lines by the blame of the commit in hand.
    fn inherit(&mut self, open: &[(usize, usize)], earlier: &Self) {
        for &(at_tip, line) in open {
            if let Some(&commit) = earlier.written.get(line) {
                self.written[at_tip] = commit;
            }
            self.cut[at_tip] = self.cut[at_tip].or(earlier.cut[line]);
        }
        self.created = earlier.created;
        self.content_changed = self.content_changed.or(earlier.content_changed);
        self.mode_changed = self.mode_changed.or(earlier.mode_changed);
    }

    /// Gives `commit` the open lines that its hunks wrote, and moves the others to their place in its parent.
    fn claim(&mut self, open: &mut Vec<(usize, usize)>, hunks: &[Hunk], commit: usize) {
        open.retain_mut(|(at_tip, line)| {
            let passed = hunks.partition_point(|hunk| hunk.new.end <= *line);
            if hunks.get(passed).is_some_and(|hunk| hunk.new.contains(line)) {
                self.written[*at_tip] = Some(commit);
                return false;
            }
            if let Some(above) = hunks[..passed].last() {
                if above.new.is_empty() && above.new.end == *line {
                    self.cut[*at_tip].get_or_insert(commit);
                }
                *line = *line - above.new.end + above.old.end;
            }
            true
        });
    }
}
