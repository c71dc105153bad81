//! What an agent is told about the code: the pull request's goal, its diff and the repository's rule files.

use std::collections::BTreeSet;

use crate::agent::{cut, is_hidden, may_hold_secrets, quote};
use crate::model::{Branch, CommitInfo, FileEdit, History, Pull, one_line};
use crate::rules::code;

const MAX_DESCRIPTION_BYTES: usize = 12_000;
const MAX_DIFF_BYTES: usize = 100_000;
const MAX_FILE_DIFF_BYTES: usize = 20_000;
const MAX_RULE_FILE_BYTES: usize = 30_000;
const MAX_RULE_BYTES: usize = 80_000;
const MAX_NAMED_FILES: usize = 200;
const RULE_FILES: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];

const NONE: &str = "None.";

/// A pull request's code at its head.
pub struct Code<'a> {
    pub branch: &'a Branch,
    pub history: &'a dyn History,
    /// Oldest first.
    pub commits: Vec<CommitInfo>,
    /// Every path at the head.
    pub files: Vec<String>,
}

impl Code<'_> {
    /// Nothing for a file that may hold secrets.
    pub fn text(&self, path: &str) -> Option<String> {
        let blob = self.history.file(&self.branch.head, path).filter(|blob| blob.is_text_file())?;
        (!may_hold_secrets(path)).then(|| blob.lossy_text())
    }

    /// The paths that the pull request adds, changes or deletes.
    pub fn touched(&self) -> BTreeSet<String> {
        let Some(base) = &self.branch.base else { return BTreeSet::new() };
        let between = |from, to| {
            [self.history.changed(from, to), self.history.changed(to, from)].into_iter().flatten().flatten()
        };
        let mut paths: BTreeSet<String> = between(base, &self.branch.head).collect();
        if self.commits.iter().any(|commit| commit.is_merge) {
            // What a merge brought in is not the pull request's work.
            let parents = [base].into_iter().chain(self.commits.iter().map(|commit| &commit.id));
            let own = parents.zip(&self.commits).filter(|(_, commit)| !commit.is_merge);
            let own: BTreeSet<String> =
                own.flat_map(|(parent, commit)| between(parent, &commit.id)).collect();
            paths.retain(|path| own.contains(path));
        }
        paths
    }

    /// The files in `first` come first, so that they are the last to be left out.
    pub fn diff(&self, first: &[&str]) -> String {
        let Some(base) = &self.branch.base else { return NONE.to_owned() };
        let mut paths = Vec::from_iter(self.touched());
        paths.sort_by_key(|path| !first.contains(&path.as_str()));
        let (mut diff, mut left_out) = (String::new(), Vec::new());
        for path in paths {
            if diff.len() > MAX_DIFF_BYTES {
                left_out.push(path);
                continue;
            }
            let (before, after) =
                (self.history.file(base, &path), self.history.file(&self.branch.head, &path));
            diff += &cut(&told_diff(&[FileEdit { path, before, after }]), MAX_FILE_DIFF_BYTES);
        }
        if !left_out.is_empty() {
            diff += &format!("[{} more changed files are left out, among them:]\n", left_out.len());
            left_out.truncate(MAX_NAMED_FILES);
            diff += &left_out.join("\n");
        }
        quote("diff", &diff)
    }

    /// Those of `paths` that the agent's checkout leaves out, with line numbers to cite.
    pub fn hidden(&self, paths: &[&str]) -> Vec<String> {
        let paths = BTreeSet::from_iter(paths.iter().filter(|path| is_hidden(path)));
        let quoted = paths.into_iter().filter_map(|path| {
            let text = self.text(path)?;
            let lines: Vec<String> =
                (1..).zip(text.lines()).map(|(at, line)| format!("{at}: {line}")).collect();
            Some(quote(
                &format!("{path}, which is not in the checkout"),
                &cut(&lines.join("\n"), MAX_FILE_DIFF_BYTES),
            ))
        });
        quoted.take(MAX_RULE_BYTES / MAX_FILE_DIFF_BYTES).collect()
    }

    /// The rule files that govern any of `paths`, the outermost first.
    pub fn rules(&self, paths: &[&str]) -> String {
        let applies = |file: &&String| {
            rule_folder(file).is_some_and(|at| at.is_empty() || paths.iter().any(|path| path.starts_with(at)))
        };
        let mut files: Vec<&String> = self.files.iter().filter(applies).collect();
        files.sort_by_key(|file| file.matches('/').count());
        let mut room = MAX_RULE_BYTES;
        let quoted = files.into_iter().filter_map(|file| {
            let text = cut(&self.text(file)?, room.min(MAX_RULE_FILE_BYTES));
            room = room.saturating_sub(text.len());
            Some(quote(file, &text))
        });
        let text = quoted.take(MAX_NAMED_FILES).collect::<Vec<_>>().join("\n\n");
        if text.is_empty() { NONE.to_owned() } else { text }
    }
}

/// A patch as an agent may read it: a file that may hold secrets is only named.
pub fn told_diff(patch: &[FileEdit]) -> String {
    let told = |edit: &FileEdit| match may_hold_secrets(&edit.path) {
        true => format!("[{:?} is changed too. It may hold secrets, so its text is left out.]\n", edit.path),
        false => code::unified(std::slice::from_ref(edit)),
    };
    patch.iter().map(told).collect()
}

/// The folder that a rule file governs, with its final slash. Nothing for any other file.
pub fn rule_folder(path: &str) -> Option<&str> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
    let outer = folder.strip_suffix(".claude/").filter(|outer| outer.is_empty() || outer.ends_with('/'));
    RULE_FILES.iter().any(|file| file.eq_ignore_ascii_case(name)).then_some(outer.unwrap_or(folder))
}

pub fn goal(pull: &Pull) -> String {
    quote("title and description", &format!("{}\n\n{}", pull.title, cut(&pull.body, MAX_DESCRIPTION_BYTES)))
}

/// Lines of other people's text, as data.
pub fn listed(label: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: Vec<String> = lines.map(|line| one_line(&cut(&line, 600))).collect();
    if lines.is_empty() { NONE.to_owned() } else { quote(label, &lines.join("\n")) }
}
