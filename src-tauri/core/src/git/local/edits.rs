//! Reads what the person has changed since a commit, without writing to their index or their objects.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use git2::{ObjectType, Oid};

use super::LocalRepo;
use super::content::{Difference, Entry, MAX_SHOWN_BYTES};
use crate::git::editing::is_editor_file;
use crate::git::hash;
use crate::model::{Blob, FileEdit, Patch, Problem, Result, SUBMODULE_MODE};

const MAX_FILES: usize = 2000;
const MAX_BYTES: usize = 32 << 20;
const RECENT: Duration = Duration::from_secs(3600);

impl LocalRepo {
    /// The changes from `base` to the commit `tip`, or with none to the files on disk, of the paths that are
    /// `wanted`. They come with a sentence for each changed file that cannot be part of a fix.
    pub async fn edits(
        &self,
        base: &str,
        tip: Option<&str>,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<(Patch, Vec<String>)> {
        let mut differences = match tip {
            Some(tip) => self.differences(base, tip, "--no-renames").await?,
            None => self.on_disk(base, wanted).await?,
        };
        differences.retain(|it| wanted(&it.path) && it.before != it.after);
        if differences.len() > MAX_FILES {
            return Err(too_much(&format!("{MAX_FILES} files")));
        }
        let stored = differences.iter().flat_map(|it| it.before.iter().chain(tip.and(it.after.as_ref())));
        let blobs = self.blobs(stored, MAX_SHOWN_BYTES).await?;
        let too_large = format!("is larger than {} MB", MAX_SHOWN_BYTES >> 20);
        let stored = |entry: &Entry| match blobs.get(&entry.id) {
            _ if entry.mode == SUBMODULE_MODE => Err("is a submodule"),
            Some(bytes) if bytes.starts_with(b"version https://git-lfs") => Err(FILTERED),
            Some(bytes) => Ok(Blob::new(bytes.clone(), entry.mode)),
            None => Err(too_large.as_str()),
        };

        let (mut patch, mut left_out, mut size) = (Vec::new(), Vec::new(), 0);
        for Difference { path, before, after, .. } in differences {
            let before = before.as_ref().map(stored).transpose();
            let after = match after {
                _ if path.contains(char::REPLACEMENT_CHARACTER) => Err("has a name that is not UTF-8"),
                Some(entry) if tip.is_none() && entry.mode != SUBMODULE_MODE => {
                    match self.work_file(&path)?.after {
                        Some(file) => {
                            as_stored(file, &entry, before.iter().flatten().next()).map(Some).ok_or(FILTERED)
                        }
                        None => Err(too_large.as_str()),
                    }
                }
                after => after.as_ref().map(stored).transpose(),
            };
            match (before, after) {
                (Ok(before), Ok(after)) if before == after => {}
                (Ok(before), Ok(after)) => {
                    size += before.iter().chain(&after).map(|file| file.bytes.len()).sum::<usize>();
                    patch.push(FileEdit { path, before, after });
                }
                (Err(reason), _) | (_, Err(reason)) => {
                    left_out.push(format!("{path} {reason}, so it cannot be taken."))
                }
            }
            if size > MAX_BYTES {
                return Err(too_much(&format!("{} MB", MAX_BYTES >> 20)));
            }
        }
        Ok((patch, left_out))
    }

    /// Each file that may differ from `base`, with the mode and the id that `git add` would give it.
    async fn on_disk(&self, base: &str, wanted: &(dyn Fn(&str) -> bool + Sync)) -> Result<Vec<Difference>> {
        let git = self.git().args(["diff-index", "-z", "--raw", "--no-renames", "--ignore-submodules=dirty"]);
        let tracked = self.raw_differences(git.args([hash(base)?, "--"])).await?;
        let mut found: BTreeMap<String, Difference> =
            tracked.into_iter().map(|it| (it.path.clone(), it)).collect();
        let mut untracked = self.listed(&["--others"]).await?;
        // A name that ends in a slash is a repository of its own.
        untracked.retain(|path| wanted(path) && !path.ends_with('/') && !is_editor_file(path));
        if untracked.len() > MAX_FILES {
            return Err(too_much(&format!("{MAX_FILES} files")));
        }
        for path in untracked {
            let new = Difference { path: path.clone(), renamed_from: None, before: None, after: None };
            found.entry(path).or_insert(new).after = Some(Entry { mode: 0, id: String::new() });
        }
        found.retain(|path, _| wanted(path));

        let is_readable = |it: &&Difference| {
            let is_small = |file: std::fs::Metadata| !file.is_dir() && file.len() <= MAX_SHOWN_BYTES;
            it.after.is_some() && self.dir.join(&it.path).symlink_metadata().is_ok_and(is_small)
        };
        let paths: String = found.values().filter(is_readable).map(|it| format!("{}\0", it.path)).collect();
        let scratch =
            tempfile::tempdir().map_err(|error| Problem::io("write in", &std::env::temp_dir(), &error))?;
        let git = || {
            let git = self.git().env("GIT_INDEX_FILE", scratch.path().join("index"));
            let git = git.settings([("core.splitIndex", "false"), ("core.sparseCheckout", "false")]);
            // Git LFS would otherwise keep a copy of the file in the person's clone.
            git.settings([
                ("core.safecrlf", "false".into()),
                ("lfs.storage", scratch.path().to_string_lossy()),
            ])
        };
        git()
            .args(["update-index", "--add", "--info-only", "-z", "--stdin"])
            .stdin(paths)
            .run("read your changes")
            .await?;
        let staged = self.whole_output(git().args(["ls-files", "-z", "--stage"])).await?;
        for (path, entry) in Entry::of_index(&String::from_utf8_lossy(&staged)) {
            if let Some(after) = found.get_mut(path).and_then(|it| it.after.as_mut()) {
                // A tracked file's mode is known already, and on some systems only the index has it.
                *after = Entry { mode: if after.mode == 0 { entry.mode } else { after.mode }, id: entry.id };
            }
        }
        Ok(found.into_values().collect())
    }

    /// The ignored files that were written lately. It looks into no ignored folder, which can be huge.
    pub async fn recently_ignored(&self) -> Result<Vec<String>> {
        let is_recent = |file: std::fs::Metadata| {
            file.is_file() && file.modified().is_ok_and(|at| at.elapsed().unwrap_or_default() < RECENT)
        };
        let mut paths = self.listed(&["--others", "--ignored", "--directory"]).await?;
        paths.retain(|path| {
            !is_editor_file(path) && self.dir.join(path).symlink_metadata().is_ok_and(is_recent)
        });
        Ok(paths)
    }

    /// The paths that `git ls-files` gives with these options and the usual rules on what is ignored.
    pub(super) async fn listed(&self, options: &[&str]) -> Result<Vec<String>> {
        let listed = self
            .whole_output(self.git().args(["ls-files", "-z", "--exclude-standard"]).args(options))
            .await?;
        Ok(String::from_utf8_lossy(&listed).split_terminator('\0').map(str::to_owned).collect())
    }
}

impl Entry {
    /// Reads the output of `git ls-files -z --stage`.
    pub(super) fn of_index(listed: &str) -> HashMap<&str, Self> {
        let entry = |line| {
            let (head, path) = str::split_once(line, '\t')?;
            let mut fields = head.split(' ');
            Some((path, Self::parse(fields.next()?, fields.next()?)?))
        };
        listed.split('\0').filter_map(entry).collect()
    }
}

const FILTERED: &str = "goes through a git filter such as LFS";

/// The file as git would store it under `entry`. Absent where a filter changes more than its line endings.
fn as_stored(file: Blob, entry: &Entry, before: Option<&Blob>) -> Option<Blob> {
    let is_it =
        |bytes: &[u8]| Oid::hash_object(ObjectType::Blob, bytes).is_ok_and(|id| id.to_string() == entry.id);
    let lines = file.bytes.split_inclusive(|&byte| byte == b'\n');
    let with_lf: Vec<u8> = lines
        .flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |text| [text, b"\n"]))
        .flatten()
        .copied()
        .collect();
    // Git leaves the endings of a file alone if it was committed with CRLF.
    let had_crlf = before.is_some_and(|file| file.bytes.windows(2).any(|pair| pair == b"\r\n"));
    let bytes = match (is_it(&file.bytes), is_it(&with_lf)) {
        (false, false) => return None,
        (false, true) if !had_crlf => with_lf,
        _ => file.bytes.to_vec(),
    };
    Some(Blob::new(bytes, entry.mode))
}

fn too_much(limit: &str) -> Problem {
    let cause = format!("Your checkout's changes come to more than {limit}, which is too much for a fix.");
    Problem::blocked(cause, "Have git ignore what is generated, or push the change yourself.")
}
