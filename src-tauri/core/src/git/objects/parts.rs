//! Cuts a fix into the smallest parts that can be committed apart, each with the commits that may own it.

use std::ops::Range;
use std::sync::Arc;

use git2::Oid;

use super::blame::Blame;
use super::hunks::{self, Hunk};
use super::trees::{Edits, Entry, GitPath};
use super::{Objects, Read, Series};
use crate::model::{Branch, FileEdit};

/// A change from the tip of a series.
pub(super) struct Fix {
    from: Oid,
    files: Vec<File>,
    pub parts: Vec<Part>,
}

struct File {
    path: GitPath,
    after: Option<Entry>,
    /// The mode before, and the text before and after, of a file that changes by hunks.
    text: Option<(i32, Bytes, Bytes)>,
}

type Bytes = Arc<[u8]>;

pub(super) struct Part {
    file: usize,
    extent: Extent,
    /// Such as "lines 3–5 of src/a.rs".
    pub what: String,
    /// The likeliest first.
    pub owners: Vec<Owner>,
    /// It only adds, so with no owner it can go wherever the rest of the fix goes.
    pub only_adds: bool,
}

impl Part {
    /// Whether it only changes lines, and no stack after `root` has touched them or the lines beside them.
    pub fn is_clear_after(&self, root: usize) -> bool {
        matches!(self.extent, Extent::Hunk(_))
            && !self.owners.is_empty()
            && self.owners.iter().all(|owner| owner.root <= root)
    }
}

enum Extent {
    Hunk(Hunk),
    Mode,
    WholeFile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Owner {
    /// The original commit of a stack, as an index into the series.
    pub root: usize,
    pub relation: Relation,
}

/// What a commit has to do with a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Wrote,
    Borders,
    Created,
    Deleted,
    /// It owns another part of the same fix.
    Accompanies,
}

impl Objects {
    /// Whether `patch`, which applies to the head, changes lines that the branch wrote, and none far from those.
    pub fn has_written(&self, branch: &Branch, patch: &[FileEdit]) -> Read<bool> {
        let series = self.series(branch)?;
        let files = Vec::from_iter(patch.iter().map(|edit| (edit.path.clone(), edit.after.clone())));
        let Some(tree) = self.with_files(series.tip().tree, &files)? else { return Ok(false) };
        let parts = self.split_fix(&series, tree)?.parts;
        let is_written = |part: &Part| part.owners.iter().any(|owner| owner.relation == Relation::Wrote);
        Ok(parts.iter().any(is_written) && parts.iter().all(|part| !part.owners.is_empty()))
    }

    pub(super) fn split_fix(&self, series: &Series, tree: Oid) -> Read<Fix> {
        let from = series.tip().tree;
        let roots = series.roots();
        let mut fix = Fix { from, files: Vec::new(), parts: Vec::new() };
        for (path, (before, after)) in self.changes(from, tree)? {
            let name = String::from_utf8_lossy(&path).into_owned();
            let blame = self.blame(series, &path)?;
            let sole = |commit: Option<usize>, relation| {
                commit.map(|it| Owner { root: roots[it], relation }).into_iter().collect()
            };
            let file = fix.files.len();
            let mut add = |extent, what, owners, only_adds| {
                fix.parts.push(Part { file, extent, what, owners, only_adds })
            };
            let mut text = None;
            match (before, after) {
                (None, _) => {
                    add(Extent::WholeFile, name, sole(self.deleter(series, &path)?, Relation::Deleted), true)
                }
                (_, None) => add(Extent::WholeFile, name, sole(blame.created, Relation::Created), false),
                (Some(before), Some(after)) => {
                    let (old, new) = (self.blob(before)?, self.blob(after)?);
                    let is_text = old.is_text_file() && new.is_text_file();
                    if is_text {
                        for hunk in hunks::hunks(&old.bytes, &new.bytes)? {
                            let (what, owners) = (describe(&hunk, &name), owners(&blame, &hunk.old, &roots));
                            let only_adds = hunk.old.is_empty();
                            add(Extent::Hunk(hunk), what, owners, only_adds);
                        }
                        text = Some((before.mode, old.bytes, new.bytes));
                    }
                    if before.mode != after.mode && (is_text || before.id == after.id) {
                        add(
                            Extent::Mode,
                            format!("the mode of {name}"),
                            sole(blame.mode_changed, Relation::Wrote),
                            true,
                        );
                    } else if !is_text {
                        add(Extent::WholeFile, name, sole(blame.content_changed, Relation::Wrote), false);
                    }
                }
            }
            fix.files.push(File { path, after, text });
        }
        Ok(fix)
    }

    /// The tip's tree with some parts of the fix. `None` if they cannot exist without the others.
    pub(super) fn tree_with(&self, fix: &Fix, is_chosen: impl Fn(usize) -> bool) -> Read<Option<Oid>> {
        let chosen: Vec<_> =
            fix.parts.iter().enumerate().filter(|(at, _)| is_chosen(*at)).map(|(_, it)| it).collect();
        let mut edits = Edits::new();
        for parts in chosen.chunk_by(|one, other| one.file == other.file) {
            let file = &fix.files[parts[0].file];
            let mut entry = file.after;
            if let (Some(entry), Some((old_mode, old, new))) = (&mut entry, &file.text) {
                let hunks = parts.iter().filter_map(|part| match &part.extent {
                    Extent::Hunk(hunk) => Some(hunk),
                    Extent::Mode | Extent::WholeFile => None,
                });
                entry.id = self.repo.blob(&hunks::apply(old, new, hunks))?;
                if !parts.iter().any(|part| matches!(part.extent, Extent::Mode)) {
                    entry.mode = *old_mode;
                }
            }
            edits.insert(file.path.clone(), entry);
        }
        self.edited(fix.from, &edits)
    }
}

/// Later commits come first, since a change cannot move past a commit that touched the same place.
fn owners(blame: &Blame, lines: &Range<usize>, roots: &[usize]) -> Vec<Owner> {
    let wrote = &blame.written[lines.clone()];
    if !lines.is_empty() && wrote.iter().all(Option::is_none) {
        return Vec::new();
    }
    let beside = [lines.start.checked_sub(1), Some(lines.end)].map(|line| *blame.written.get(line?)?);
    let borders = [&beside[..], &blame.cut[lines.start..=lines.end]].concat();
    let made = [blame.created.filter(|_| lines.is_empty())];
    let mut owners = Vec::<Owner>::new();
    for (commits, relation) in
        [(wrote, Relation::Wrote), (&borders, Relation::Borders), (&made, Relation::Created)]
    {
        let mut found: Vec<_> = commits.iter().flatten().map(|&commit| roots[commit]).collect();
        found.sort_unstable();
        for root in found.into_iter().rev() {
            if owners.iter().all(|owner| owner.root != root) {
                owners.push(Owner { root, relation });
            }
        }
    }
    owners
}

fn describe(hunk: &Hunk, path: &str) -> String {
    let span = |lines: &Range<usize>| match lines.len() {
        1 => format!("line {} of {path}", lines.end),
        _ => format!("lines {}–{} of {path}", lines.start + 1, lines.end),
    };
    if hunk.old.is_empty() { format!("the new {}", span(&hunk.new)) } else { span(&hunk.old) }
}
