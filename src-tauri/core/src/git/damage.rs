//! Notices that a crash or a full disk has damaged the clone, and empties it so that it is fetched again.
//!
//! All in it can be fetched or built again, except what an editor's work tree counts its changes from. While
//! there is such a work tree, the old objects are set aside until that has been taken from them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use git2::Oid;
use walkdir::WalkDir;

use super::editing::START;
use super::fetch::HEADS;
use super::folder::{BARE, OLD_CHECK_ADMIN, TRACKING};
use super::{CloneFolder, Remote, Repo, oid, open_bare, unreadable};
use crate::disk::{self, entries};
use crate::model::{CommitId, History, Problem, ProblemCode, Result, TreeId};
use crate::trace::OrLog;

/// An empty file in the clone, left by whatever found damage that a quick look does not show.
const MARK: &str = "redress-damaged";
const SET_ASIDE: &str = "redress-set-aside";
/// Holds the names that were below `HEADS`.
pub(super) const LOST_HEADS: &str = "redress-lost-heads";
/// In a work tree's admin folder: its `HEAD` from before the damage.
const LOST_HEAD: &str = "redress-lost-head";
const HASH_BYTES: usize = 20;

impl CloneFolder {
    /// It reads no object whole, so it is quick.
    pub fn is_damaged(&self) -> bool {
        let bare = self.0.join(BARE);
        bare.exists() && (!Repo::is_at(&self.0) || looks_damaged(&bare) || has_broken_refs(&bare))
    }

    /// Leaves an empty clone, and the files of every work tree. It can be repeated after a kill.
    pub fn drop_damaged(&self) -> Result<()> {
        let bare = self.0.join(BARE);
        disk::write(&bare.join(MARK), "")?;
        disk::remove(&self.check_tree().join(".git"))?;
        disk::remove(&bare.join(OLD_CHECK_ADMIN))?;
        for admin in entries(&bare.join("worktrees")) {
            if !admin.join(LOST_HEAD).exists() {
                disk::write(
                    &admin.join(LOST_HEAD),
                    fs::read(admin.join("HEAD")).or_log().unwrap_or_default(),
                )?;
            }
            // A fetch fails while any work tree's `HEAD` or index names a missing object.
            disk::write(&admin.join("HEAD"), "ref: refs/heads/redress-lost\n")?;
            ["index", "logs", "ORIG_HEAD"].iter().try_for_each(|name| disk::remove(&admin.join(name)))?;
        }
        // "Update my checkout" needs these names to tell the person's own commits from replaced ones.
        let heads = bare.join(HEADS);
        for head in entries(&heads).flat_map(|branch| entries(&branch)) {
            disk::write(&bare.join(LOST_HEADS).join(head.strip_prefix(&heads).map_err(unreadable)?), "")?;
        }
        let objects = bare.join("objects");
        if trees_to_recover(&bare).next().is_some() && objects.exists() {
            let kept = bare.join(SET_ASIDE);
            disk::rename(&objects, &kept.join(entries(&kept).count().to_string()))?;
        }
        let gone = ["objects", "refs", "packed-refs", "logs", "shallow", TRACKING];
        gone.iter().try_for_each(|name| disk::remove(&bare.join(name)))?;
        ["objects/pack", "refs"].iter().try_for_each(|name| disk::create_folder(&bare.join(name)))?;
        disk::remove(&bare.join(MARK))
    }
}

impl Repo {
    /// Whether the commits are here, in a clone that shows no damage.
    pub fn holds<'a>(&self, commits: impl IntoIterator<Item = &'a CommitId>) -> bool {
        !looks_damaged(&self.bare) && self.history().is_ok_and(|it| commits.into_iter().all(|id| it.has(id)))
    }

    /// Names the true cause of a failure that comes of damage.
    pub async fn explain<T>(&self, result: Result<T>) -> Result<T> {
        match result {
            Err(problem) if self.is_caused_by_damage(&problem).await => {
                let next_step = "Try again; it is fetched afresh, and no work is lost.";
                Err(Problem::new(ProblemCode::Storage, "Redress's own clone is damaged.", next_step))
            }
            result => result,
        }
    }

    /// Has git read the whole clone after a failure that damage could explain. If it finds any, the next
    /// fetch starts afresh.
    pub(super) async fn is_caused_by_damage(&self, problem: &Problem) -> bool {
        if !matches!(problem.code, ProblemCode::Program | ProblemCode::Storage) {
            return false;
        }
        // A mistake in the person's git settings fails every command, and is no damage.
        if !self.git().args(["rev-parse", "--git-dir"]).answer().await.is_ok_and(|answer| answer.is_some()) {
            return false;
        }
        let read = self.git().args(["fsck", "--no-dangling", "--no-progress", "--no-reflogs"]).output().await;
        let is_damaged = read.is_ok_and(|output| !output.succeeded() && !output.timed_out);
        is_damaged && mark(&self.bare)
    }

    /// For commits that are about to go out. Those that went with the damage are built again for a new preview.
    pub(super) fn require<'a>(&self, commits: impl IntoIterator<Item = &'a CommitId>) -> Result<()> {
        if self.holds(commits) {
            return Ok(());
        }
        let cause = "Redress's clone was damaged after the preview, so nothing was pushed.";
        Err(Problem::new(ProblemCode::PreviewChanged, cause, "Publish again; the clone is fetched afresh."))
    }

    pub(super) fn drop_if_damaged(&self) -> Result<bool> {
        let folder = CloneFolder(self.dir.clone());
        let is_damaged = folder.is_damaged();
        if is_damaged {
            folder.drop_damaged()?;
        }
        Ok(is_damaged)
    }

    /// Copies what `start` adds to `head` into a work tree's admin folder, since no remote has it.
    pub(super) async fn back_up_start(&self, admin: &Path, start: &TreeId, head: &CommitId) -> Result<()> {
        let folder = admin.join("objects/pack");
        disk::create_folder(&folder)?;
        let git =
            self.git().args(["pack-objects", "--quiet", "--revs", "--non-empty"]).args([folder.join("pack")]);
        git.stdin(format!("{start}\n^{head}^{{tree}}\n")).run("open a work tree").await.map(drop)
    }

    /// Gives each editor's work tree its starting point back. One that belongs to another pull request may
    /// have to wait until that is fetched.
    pub(super) async fn recover_work_trees(&self, remote: &Remote, head: &CommitId) -> Result<()> {
        if trees_to_recover(&self.bare).next().is_some() {
            self.fetch_commits(remote, &self.seen_heads(remote)).await?;
        }
        for admin in trees_to_recover(&self.bare) {
            let Ok(start) = oid(&fs::read_to_string(admin.join(START)).or_log().unwrap_or_default()) else {
                continue;
            };
            let stores = entries(&self.bare.join(SET_ASIDE)).chain([admin.join("objects")]);
            let stores = std::env::join_paths(stores.filter(|it| it.is_dir())).map_err(unreadable)?;
            let git = self.git().env("GIT_ALTERNATE_OBJECT_DIRECTORIES", stores);
            let git = git.args(["pack-objects", "--quiet", "--revs", "--non-empty", "--no-reuse-object"]);
            let git = git.args([self.bare.join("objects/pack/pack")]);
            if git.stdin(format!("{start}\n^{head}^{{tree}}\n")).answer().await?.is_none() {
                continue;
            }
            let lost = fs::read_to_string(admin.join(LOST_HEAD)).or_log().unwrap_or_default();
            let commit = self.read(move |repository| commit_for(repository, lost.trim(), start)).await?;
            let git = self.git().env("GIT_INDEX_FILE", admin.join("index"));
            git.args(["read-tree", &start.to_string()]).run("mend your work tree").await?;
            disk::write(&admin.join("HEAD"), format!("{commit}\n"))?;
            disk::remove(&admin.join(LOST_HEAD))?;
        }
        match trees_to_recover(&self.bare).next() {
            Some(_) => Ok(()),
            None => disk::remove(&self.bare.join(SET_ASIDE)),
        }
    }
}

/// The commit that a work tree was on if the clone has it again, or else a new one with its starting files.
fn commit_for(repository: &git2::Repository, lost: &str, start: Oid) -> Result<Oid> {
    if let Some(id) = oid(lost).ok().filter(|id| repository.find_commit(*id).is_ok()) {
        return Ok(id);
    }
    let me = git2::Signature::now("Redress", "redress@localhost").map_err(unreadable)?;
    let tree = repository.find_tree(start).map_err(unreadable)?;
    repository.commit(None, &me, &me, "The files that this fix starts from\n", &tree, &[]).map_err(unreadable)
}

/// Marks the clone as damaged, and says whether that could be written.
pub(super) fn mark(bare: &Path) -> bool {
    disk::write(&bare.join(MARK), "").or_log().is_some()
}

fn trees_to_recover(bare: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(&bare.join("worktrees")).filter(|admin| admin.join(LOST_HEAD).exists())
}

fn looks_damaged(bare: &Path) -> bool {
    bare.join(MARK).exists() || has_broken_files(&bare.join("objects")) || open_bare(bare).is_err()
}

/// Whether an object's file is empty, or a pack does not end as its index says.
pub(super) fn has_broken_files(objects: &Path) -> bool {
    let is_broken = |file: PathBuf| match file.extension() {
        Some(ending) if ending == "idx" => {
            let named = hash_from_end(&file, 2).ok();
            named.is_none() || named != hash_from_end(&file.with_extension("pack"), 1).ok()
        }
        Some(_) => false,
        // A file that is still being written has a name that is no hash.
        None => {
            file.file_name().is_some_and(|name| name.len() == 2 * HASH_BYTES - 2)
                && file.metadata().is_ok_and(|about| about.len() == 0)
        }
    };
    entries(objects).flat_map(|folder| entries(&folder)).any(is_broken)
}

fn hash_from_end(path: &Path, place: i64) -> io::Result<[u8; HASH_BYTES]> {
    let (mut file, mut hash) = (File::open(path)?, [0; HASH_BYTES]);
    file.seek(SeekFrom::End(-place * HASH_BYTES as i64))?;
    file.read_exact(&mut hash).map(|()| hash)
}

/// The files are read directly, because git2 passes over a ref that it cannot read.
fn has_broken_refs(bare: &Path) -> bool {
    let Ok(repository) = open_bare(bare) else { return true };
    let Ok(objects) = repository.odb() else { return true };
    let is_sound =
        |text: &str| text.starts_with("ref: ") || oid(text.trim()).is_ok_and(|id| objects.exists(id));
    WalkDir::new(bare.join("refs")).follow_links(true).into_iter().flatten().any(|file| {
        let name = file.file_name().to_string_lossy();
        let is_ref = !file.file_type().is_dir() && !disk::is_lock(&name) && !name.starts_with('.');
        is_ref && fs::read(file.path()).is_ok_and(|bytes| !is_sound(&String::from_utf8_lossy(&bytes)))
    })
}
