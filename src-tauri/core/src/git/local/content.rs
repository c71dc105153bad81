//! What stacks change, their patch hashes, and the files of the work tree.

use std::collections::HashMap;
use std::fs;
use std::io::Read;

use super::LocalRepo;
use crate::git::{Git, hash, require_for_branches};
use crate::model::{Blob, CommitId, LINK_MODE, Problem, Result, SUBMODULE_MODE};

/// A larger file is listed, and its lines are not shown.
pub(super) const MAX_SHOWN_BYTES: u64 = 4 << 20;

/// The options that make a patch hash the same on every machine, and the same as git-review's.
const HASHED_DIFF: &str = "--patch --binary --full-index --no-renames --no-ext-diff --no-textconv --no-color \
    --no-relative --ignore-submodules=none --submodule=short --src-prefix=a/ --dst-prefix=b/ --unified=3 \
    --inter-hunk-context=0 --diff-algorithm=myers --no-indent-heuristic";

/// `patch-id` stops reading a line at a NUL, so what follows one goes on a line of its own. Git hashes a
/// line of this form whole and does not count it in the hunk, and no file's content can give one.
fn without_nul(patches: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(patches.len());
    for (index, piece) in patches.split(|byte| *byte == 0).enumerate() {
        if index > 0 {
            escaped.extend_from_slice(b"\n\\ After a NUL:");
        }
        escaped.extend_from_slice(piece);
    }
    escaped
}

#[derive(Clone, Debug)]
pub struct ChangedFile {
    pub path: String,
    pub renamed_from: Option<String>,
    pub before: Option<Blob>,
    pub after: Option<Blob>,
    /// Its content was left out.
    pub is_too_large: bool,
}

/// A file's mode and object id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub mode: u32,
    pub id: String,
}

impl Entry {
    pub fn parse(mode: &str, id: &str) -> Option<Self> {
        let mode = u32::from_str_radix(mode, 8).ok().filter(|mode| *mode != 0)?;
        Some(Self { mode, id: id.to_owned() })
    }
}

pub(super) struct Difference {
    pub path: String,
    pub renamed_from: Option<String>,
    pub before: Option<Entry>,
    pub after: Option<Entry>,
}

impl LocalRepo {
    /// The hash of each `(base, tip)`, by its tip. An empty diff has none.
    pub async fn patch_hashes(&self, spans: &[(&CommitId, &CommitId)]) -> Result<HashMap<CommitId, String>> {
        require_for_branches(&self.environment).await?;
        let git = self.each_span(spans)?.args(HASHED_DIFF.split_whitespace()).env("GIT_DIFF_OPTS", "");
        let git = git.settings([("core.quotePath", "true"), ("diff.suppressBlankEmpty", "false")]);
        let patches = without_nul(&self.whole_output(git).await?);
        let text =
            self.git().args(["patch-id", "--verbatim"]).stdin(patches).text("hash the changes").await?;
        let pairs = text.lines().filter_map(|line| line.split_once(' '));
        Ok(pairs.map(|(id, tip)| (tip.into(), format!("v2:{id}"))).collect())
    }

    /// How many files each `(base, tip)` changes, by its tip.
    pub async fn file_counts(&self, spans: &[(&CommitId, &CommitId)]) -> Result<HashMap<CommitId, u32>> {
        let listed = self.whole_output(self.each_span(spans)?.args(["--raw", "-M"])).await?;
        let mut counts: Vec<(CommitId, u32)> = Vec::new();
        for line in String::from_utf8_lossy(&listed).lines() {
            match counts.last_mut().filter(|_| line.starts_with(':')) {
                Some((_, count)) => *count += 1,
                None => counts.push((line.into(), 0)),
            }
        }
        Ok(counts.into_iter().collect())
    }

    pub async fn changed_paths(&self, base: &CommitId, tip: &CommitId) -> Result<Vec<String>> {
        let differences = self.differences(base.as_str(), tip.as_str(), "-M").await?;
        Ok(differences.into_iter().map(|difference| difference.path).collect())
    }

    pub async fn changes(&self, base: &CommitId, tip: &CommitId) -> Result<Vec<ChangedFile>> {
        let differences = self.differences(base.as_str(), tip.as_str(), "-M").await?;
        let entries = differences.iter().flat_map(|it| [&it.before, &it.after]).flatten();
        let blobs = self.blobs(entries, MAX_SHOWN_BYTES).await?;
        let file = |Difference { path, renamed_from, before, after }| {
            let is_too_large = [&before, &after].into_iter().flatten().any(|it| !blobs.contains_key(&it.id));
            let blob = |entry: Entry| {
                Blob::new(
                    blobs.get(&entry.id).filter(|_| !is_too_large).cloned().unwrap_or_default(),
                    entry.mode,
                )
            };
            ChangedFile { path, renamed_from, before: before.map(blob), after: after.map(blob), is_too_large }
        };
        Ok(differences.into_iter().map(file).collect())
    }

    /// The files at or under `path` that are on disk. Ignored ones never count.
    pub async fn files(&self, path: &str, untracked: bool) -> Result<Vec<String>> {
        let git = self.git().args(["ls-files", "-z", "--cached"]);
        let git = git.args(["--others", "--exclude-standard"].iter().filter(|_| untracked));
        let output = git.args(["--", if path.is_empty() { "." } else { path }]).run("list the files").await?;
        let listed = String::from_utf8_lossy(&output.stdout);
        let is_file = |path: &&str| self.dir.join(path).symlink_metadata().is_ok_and(|it| !it.is_dir());
        let mut paths: Vec<String> = listed.split('\0').filter(is_file).map(str::to_owned).collect();
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// A file of the work tree, as one that is new. A symbolic link is never followed.
    pub fn work_file(&self, path: &str) -> Result<ChangedFile> {
        let full = self.dir.join(path);
        let read = || -> std::io::Result<Blob> {
            if full.is_symlink() {
                let bytes = fs::read_link(&full)?.into_os_string().into_encoded_bytes();
                return Ok(Blob::new(bytes, LINK_MODE));
            }
            let mut bytes = Vec::new();
            fs::File::open(&full)?.take(MAX_SHOWN_BYTES + 1).read_to_end(&mut bytes)?;
            Ok(Blob::file(bytes))
        };
        let blob = read().map_err(|error| Problem::io("read", &full, &error))?;
        let is_too_large = blob.bytes.len() as u64 > MAX_SHOWN_BYTES;
        let after = Some(blob).filter(|_| !is_too_large);
        Ok(ChangedFile { path: path.to_owned(), renamed_from: None, before: None, after, is_too_large })
    }

    /// `renames` is `-M` or `--no-renames`.
    pub(super) async fn differences(&self, from: &str, to: &str, renames: &str) -> Result<Vec<Difference>> {
        let git = self.git().args(["diff-tree", "-r", "-z", "--raw", "--ignore-submodules=none", renames]);
        self.raw_differences(git.args([hash(from)?, hash(to)?])).await
    }

    /// `git` is a diff with `-z --raw`.
    pub(super) async fn raw_differences(&self, git: Git<'_>) -> Result<Vec<Difference>> {
        let listed = self.whole_output(git).await?;
        let listed = String::from_utf8_lossy(&listed);
        let mut fields = listed.split('\0');
        let next = || {
            let head: Vec<&str> = fields.next()?.strip_prefix(':')?.split(' ').collect();
            let [old_mode, new_mode, old, new, status] = head[..] else { return None };
            let renamed_from = if status.starts_with('R') { fields.next().map(str::to_owned) } else { None };
            let (before, after) = (Entry::parse(old_mode, old), Entry::parse(new_mode, new));
            Some(Difference { path: fields.next()?.to_owned(), renamed_from, before, after })
        };
        Ok(std::iter::from_fn(next).collect())
    }

    /// The bytes of those entries that are at most `limit` long, by id. A submodule reads as its commit.
    pub(super) async fn blobs(
        &self,
        entries: impl Iterator<Item = &Entry>,
        limit: u64,
    ) -> Result<HashMap<String, Vec<u8>>> {
        let (submodules, files): (Vec<&Entry>, Vec<&Entry>) =
            entries.partition(|it| it.mode == SUBMODULE_MODE);
        let mut blobs: HashMap<String, Vec<u8>> =
            submodules.iter().map(|it| (it.id.clone(), format!("{}\n", it.id).into_bytes())).collect();
        let ids: String = files.iter().map(|entry| format!("{}\n", entry.id)).collect();
        let sizes = self.git().args(["cat-file", "--batch-check=%(objectname) %(objectsize)"]).stdin(ids);
        let mut wanted = Vec::new();
        for line in String::from_utf8_lossy(&self.whole_output(sizes).await?).lines() {
            match line.split_once(' ').and_then(|(id, size)| Some((id, size.parse::<usize>().ok()?))) {
                Some((id, size)) if size as u64 <= limit => wanted.push((id.to_owned(), size)),
                Some(_) => {}
                None => {
                    let cause = format!("Git could not read a file: {line}.");
                    let problem = Problem::new(
                        crate::model::ProblemCode::Program,
                        cause,
                        "Check the repository for damage. In a terminal, run `git fsck`.",
                    );
                    return Err(self.explain(problem).await);
                }
            }
        }
        let ids: String = wanted.iter().map(|(id, _)| format!("{id}\n")).collect();
        let output = self.whole_output(self.git().args(["cat-file", "--batch=-"]).stdin(ids)).await?;
        // Each object comes as "-", a line break, its bytes and a line break.
        let mut at = 0;
        for (id, size) in wanted {
            blobs.extend(output.get(at + 2..at + 2 + size).map(|bytes| (id, bytes.to_vec())));
            at += size + 3;
        }
        Ok(blobs)
    }

    /// One process diffs them all: given a tip and then a base, git takes the base for its parent.
    fn each_span<'a>(&self, spans: &[(&CommitId, &CommitId)]) -> Result<Git<'a>> {
        let line =
            |(base, tip): &(&CommitId, &CommitId)| Ok(format!("{} {}\n", hash(&tip.0)?, hash(&base.0)?));
        let lines: String = spans.iter().map(line).collect::<Result<_>>()?;
        Ok(self.git().args(["diff-tree", "--stdin", "-r"]).stdin(lines))
    }

    pub(super) async fn whole_output(&self, git: Git<'_>) -> Result<Vec<u8>> {
        match git.run("read the changes").await {
            Ok(output) if output.truncated => Err(Problem::blocked(
                "These commits change more than 128 MB, which is too much to review.",
                "Pick a nearer base, or take the large files out.",
            )),
            Ok(output) => Ok(output.stdout),
            Err(problem) => Err(self.explain(problem).await),
        }
    }
}
