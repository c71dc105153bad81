//! A checkout for an agent: some paths are left out, and nothing in it is trusted afterwards.
//!
//! It is no work tree of the clone. It has a repository of its own with a copy of the history, and
//! Redress never runs git on that repository once the agent has had it.
//!
//! Git is outside the sandbox, and a process of the agent's could swap a folder for a link while git reads it.
//! So git reads a mirror, whose folders the agent cannot reach.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempDir;

use super::layered::Layered;
use super::objects::{Objects, Oid};
use super::withholding::refuse_notice;
use super::work_tree::copy_index;
use super::{Git, Repo, Setting, oid, unreadable};
use crate::disk;
use crate::log::StepHandle;
use crate::model::{CommitId, FileEdit, Patch, Problem, Result, SUBMODULE_MODE};
use crate::platform::sandbox::{CAN_CONFINE, mirror};

const CHECK_OUT: &str = "make the agent's checkout";
const READ: &str = "read the agent's changes";
/// What reading touches in `.git`: git refreshes its index, and OpenCode notes a project's id.
const TOUCHED_BY_READING: [&str; 3] = ["index", "index.lock", "opencode"];

/// A file's path, size and time of change.
type FileVersion = (String, u64, Option<SystemTime>);

/// Dropping it removes it.
pub struct Throwaway<'a> {
    repo: &'a Repo,
    folder: TempDir,
    pub path: PathBuf,
    /// The texts of the files that its history leaves out.
    pub withheld: Vec<String>,
    /// The tree that changes count from.
    start: Oid,
    /// The tree that was checked out, with its hidden paths.
    content: Oid,
    /// What git made of the untouched files, which line endings or letter case can set apart from `content`.
    untouched: Oid,
    /// The files of its own `.git`, as they were made.
    lent: BTreeSet<FileVersion>,
    no_filters: Vec<Setting>,
}

impl Repo {
    /// Checks out `head`, `base` and `own` in a new folder of `parent`. It needs no lock.
    pub async fn throwaway(
        &self,
        parent: &Path,
        head: &CommitId,
        (base, own): (&[FileEdit], &[FileEdit]),
        [is_hidden, may_hold_secrets]: [fn(&str) -> bool; 2],
        running: &StepHandle,
    ) -> Result<Throwaway<'_>> {
        let Layered { commit, start, content } = self.layered(head, base, own).await?;
        let folder = disk::scratch(parent)?;
        let path = folder.path().join("checkout");
        fs::create_dir(&path).map_err(|error| Problem::io("create", &path, &error))?;
        let (withheld, lent) = Default::default();
        let no_filters = self.no_filters().await?;
        let mut checkout = Throwaway {
            repo: self,
            folder,
            path,
            withheld,
            start,
            content,
            untouched: content,
            lent,
            no_filters,
        };
        let hidden = checkout.fill(is_hidden, running).await?;
        checkout.withheld = checkout.lend_history(&commit, &hidden, may_hold_secrets).await?;
        checkout.untouched = checkout.snapshot(&checkout.path, &[]).await?;
        checkout.lent = checkout.git_files();
        Ok(checkout)
    }

    /// Switches off the person's filters, except LFS. A `.gitattributes` of the agent's could run any of them.
    async fn no_filters(&self) -> Result<Vec<Setting>> {
        let keys = self.git().args(["config", "-z", "--name-only", "--list"]).text(CHECK_OUT).await?;
        let filters = keys.split('\0').filter(|key| {
            key.strip_prefix("filter.")
                .and_then(|it| it.rsplit_once('.'))
                .is_some_and(|(name, _)| name != "lfs")
        });
        // Git reads an empty value as no command, and as false.
        Ok(filters.map(|key| (key.to_owned(), String::new())).collect())
    }
}

impl Throwaway<'_> {
    /// The paths that were written or removed since the checkout was made, ignored ones and git's own too.
    pub async fn written(&self) -> Result<Vec<String>> {
        let now = self.snapshot(&self.mirror().await?, &["."]).await?;
        let mut paths = Objects::open(&self.repo.bare)?.changed_paths(self.untouched, now)?;
        paths.extend(self.git_files().symmetric_difference(&self.lent).map(|(path, ..)| path.clone()));
        paths.dedup();
        Ok(paths)
    }

    /// New files that git ignores. A folder that holds no others is named as a whole.
    pub async fn ignored(&self) -> Result<Vec<String>> {
        let list = [
            "ls-files",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
            "--no-empty-directory",
            "-z",
        ];
        let listed = self.git(&self.mirror().await?, "index").args(list).run(READ).await?;
        let paths = listed.stdout.split(|byte| *byte == 0);
        let files = paths.filter(|path| !path.is_empty());
        Ok(files.map(|path| String::from_utf8_lossy(path).into_owned()).collect())
    }

    /// Follows no link. What cannot be read counts as gone.
    fn git_files(&self) -> BTreeSet<FileVersion> {
        let git = self.path.join(".git");
        let files =
            walkdir::WalkDir::new(&git).follow_root_links(false).into_iter().flatten().filter(|file| {
                !file.file_type().is_dir()
                    && !TOUCHED_BY_READING.iter().any(|name| file.path() == git.join(name))
            });
        let version = |file: walkdir::DirEntry| {
            let (path, about) = (file.path().strip_prefix(&self.path).ok()?, file.metadata().ok()?);
            // Git renews an object's time whenever it would store the same again, as for OpenCode's snapshots.
            let time = about.modified().ok().filter(|_| !path.starts_with(".git/objects"));
            Some((path.display().to_string(), about.len(), time))
        };
        files.filter_map(version).collect()
    }

    /// What was changed since the checkout was made, except the ignored files that are not at `ignored`.
    pub async fn edits(&self, ignored: &[String]) -> Result<Patch> {
        let files = self.mirror().await?;
        let now = self.snapshot(&files, &Vec::from_iter(ignored.iter().map(String::as_str))).await?;
        let edits = self.repo.patch_between(self.untouched, now, self.git(&files, "index")).await?;
        if !self.withheld.is_empty() {
            refuse_notice(&edits)?;
        }
        if let Some(edit) =
            edits.iter().find(|edit| edit.after.iter().any(|blob| blob.mode == SUBMODULE_MODE))
        {
            let cause =
                format!("The agent made a repository in {:?}, which cannot be part of a fix.", edit.path);
            return Err(Problem::blocked(cause, "Make this fix in your editor."));
        }
        Ok(edits)
    }

    /// `own` and then `edits`, as one patch on `head` and `base`.
    pub fn patch_with(&self, edits: Patch) -> Result<Patch> {
        let objects = Objects::open(&self.repo.bare)?;
        let end = objects.with_patch(self.content, edits)?.ok_or_else(|| {
            Problem::blocked(
                "The agent wrote inside a submodule, or where git can hold no file.",
                "Make this fix in your editor.",
            )
        })?;
        Ok(objects.patch(self.start, end)?)
    }

    /// Gives the entries that were left out, as `ls-files --stage` prints them.
    async fn fill(&self, is_hidden: fn(&str) -> bool, running: &StepHandle) -> Result<Vec<Vec<u8>>> {
        let git = || self.git(&self.path, "index");
        git().args(["read-tree", &self.content.to_string()]).run(CHECK_OUT).await?;
        let listed = git().args(["ls-files", "--stage", "-z"]).run(CHECK_OUT).await?;
        if listed.truncated {
            return Err(too_large());
        }
        // Git would run inside a submodule's folder, with whatever configuration the agent put there.
        let is_left_out = |entry: &&[u8]| {
            entry.starts_with(b"160000") || is_hidden(&String::from_utf8_lossy(path_of(entry)))
        };
        let entries = listed.stdout.split_inclusive(|byte| *byte == 0);
        let hidden: Vec<Vec<u8>> = entries.filter(is_left_out).map(<[u8]>::to_vec).collect();
        let remove = git().args(["update-index", "--force-remove", "-z", "--stdin"]);
        remove.stdin(paths_of(&hidden)).run(CHECK_OUT).await?;
        git().args(["checkout-index", "--all", "--force", "--index"]).log(running).run(CHECK_OUT).await?;
        Ok(hidden)
    }

    /// Lets the agent use `git log` and `git diff`, and ends its search for a project's root here.
    async fn lend_history(
        &self,
        commit: &CommitId,
        hidden: &[Vec<u8>],
        may_hold_secrets: fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        let own = self.path.join(".git");
        disk::write(&own.join("HEAD"), format!("{commit}\n"))?;
        disk::write(&own.join("config"), "[core]\n\tbare = false\n\tsymlinks = false\n[gc]\n\tauto = 0\n")?;
        fs::create_dir(own.join("refs"))
            .and_then(|()| copy_index(&self.folder.path().join("index"), &own.join("index")))
            .map_err(|error| Problem::io("write in", &own, &error))?;
        let withheld = self.repo.copy_history(&self.path, (commit, self.content), may_hold_secrets).await?;
        let update = || self.repo.git_in(&self.path).args(["update-index", "-z"]);
        update().args(["--index-info"]).stdin(hidden.concat()).run(CHECK_OUT).await?;
        update().args(["--skip-worktree", "--stdin"]).stdin(paths_of(hidden)).run(CHECK_OUT).await?;
        Ok(withheld)
    }

    /// The checkout's files as they are now. Where no agent is confined, nothing is hidden from it anyway.
    async fn mirror(&self) -> Result<PathBuf> {
        if !CAN_CONFINE {
            return Ok(self.path.clone());
        }
        let (checkout, files) = (self.path.clone(), self.folder.path().join("mirror"));
        let made = tokio::task::spawn_blocking(move || {
            disk::remove(&files)?;
            mirror(&checkout, &files, &[".git"]).map_err(|error| Problem::io("read", &checkout, &error))?;
            Ok(files)
        });
        made.await.map_err(unreadable)?
    }

    /// Each snapshot begins from the first index, so it meets no nested repository that an earlier snapshot added.
    async fn snapshot(&self, files: &Path, ignored: &[&str]) -> Result<Oid> {
        let (first, copy) = (self.folder.path().join("index"), self.folder.path().join("snapshot"));
        copy_index(&first, &copy).map_err(|error| Problem::io("write", &copy, &error))?;
        self.git(files, "snapshot").args(["add", "--all"]).run(READ).await?;
        if !ignored.is_empty() {
            let add = self.git(files, "snapshot").env("GIT_LITERAL_PATHSPECS", "1");
            add.args(["add", "--force", "--"]).args(ignored).run(READ).await?;
        }
        oid(&self.git(files, "snapshot").args(["write-tree"]).text(READ).await?)
    }

    /// A symbolic link is checked out as a file that holds its target, so none leads out or to a hidden path.
    fn git<'a>(&self, files: &Path, index: &str) -> Git<'a> {
        let git = self.repo.git_in(files).env("GIT_DIR", &self.repo.bare).env("GIT_WORK_TREE", files);
        let git = git.env("GIT_INDEX_FILE", self.folder.path().join(index)).settings(self.no_filters.clone());
        // Mirroring renews each file's ctime, for which git would read them all again.
        git.settings([("core.symlinks", "false"), ("core.trustctime", "false")])
    }
}

pub(super) fn too_large() -> Problem {
    Problem::blocked("This repository has too many files for an agent.", "Work without one.")
}

fn path_of(entry: &[u8]) -> &[u8] {
    let path = entry.splitn(2, |byte| *byte == b'\t').nth(1).unwrap_or_default();
    path.strip_suffix(b"\0").unwrap_or(path)
}

fn paths_of(entries: &[Vec<u8>]) -> Vec<u8> {
    entries.iter().flat_map(|entry| [path_of(entry), b"\0"]).flatten().copied().collect()
}
