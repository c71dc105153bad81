//! Moves a branch in the person's repository, and carries their uncommitted work along.

use std::collections::HashMap;
use std::path::Path;

use super::LocalRepo;
use super::content::{Difference, Entry};
use crate::git::linked::idle_checkout;
use crate::git::{Remote, Repo, failed, hash, said};
use crate::log::StepHandle;
use crate::model::{Blob, CommitId, FileEdit, Problem, ProblemCode, Result};
use crate::rules::code::replay;

const REASON: &str = "Redress: update the branch";
pub(super) const NO_OBJECT: &str = "0000000000000000000000000000000000000000";

/// A file that both the move and the person change.
struct Overlap {
    path: String,
    /// As it is in the index and on disk, before the move and after it.
    staged: [Entry; 2],
    on_disk: [Entry; 2],
}

impl Repo {
    /// What a push is to a pull request: succeeds only if the branch is at `lease`, or at `tip` already.
    pub async fn update_branch(
        &self,
        remote: &Remote,
        tip: &CommitId,
        lease: &CommitId,
        running: &StepHandle,
    ) -> Result<()> {
        let local = LocalRepo::open(&self.environment, remote.repo.url.as_ref()).await?;
        let wanted = format!("{}\n^{}\n", hash(tip.as_str())?, hash(lease.as_str())?);
        let pack = self.git().args(["pack-objects", "--quiet", "--revs", "--stdout"]).stdin(wanted);
        let pack = pack.run("pack the commits").await?.stdout;
        local.git().args(["unpack-objects", "-q"]).stdin(pack).run("bring the commits in").await?;
        let backup = local.move_branch(&remote.branch, lease, tip).await?;
        running.output(format!("The earlier commits are kept at {backup}."));
        Ok(())
    }
}

impl LocalRepo {
    /// Changes nothing unless it can do it all. The answer is the ref that keeps `from`.
    pub async fn move_branch(&self, branch: &str, from: &CommitId, to: &CommitId) -> Result<String> {
        let (name, backup) = (format!("refs/heads/{branch}"), format!("refs/redress/backup/{from}"));
        let moved = || {
            let cause =
                format!("The branch {branch} is no longer at {}, so it was left alone.", from.short());
            Problem::new(ProblemCode::BranchMoved, cause, "Look at the branch as it is now.")
        };
        match self.head(branch).await? {
            Some(head) if head == *to => return Ok(backup),
            Some(head) if head == *from => {}
            Some(_) | None => return Err(moved()),
        }
        let checkout = idle_checkout(&self.environment, &self.dir, branch).await?;
        let tree = checkout.map(|dir| Self { dir, ..self.clone() });
        if let Some(tree) = &tree {
            tree.carry(from, to).await?;
        }
        let both = format!("update {backup} {from}\nupdate {name} {to} {from}\n");
        let output = self.git().args(["update-ref", "-m", REASON, "--stdin"]).stdin(both).output().await?;
        if output.succeeded() {
            return Ok(backup);
        }
        if let Some(tree) = &tree {
            tree.carry(to, from).await?;
        }
        let has_moved = self.head(branch).await?.as_ref() != Some(from);
        Err(if has_moved { moved() } else { failed("move your branch", &output) })
    }

    /// Takes the index and the files from one commit to the other. Repeating it changes nothing more.
    async fn carry(&self, from: &CommitId, to: &CommitId) -> Result<()> {
        let differences = self.differences(from.as_str(), to.as_str(), "--no-renames").await?;
        // This fails where files are modified, which is no fault.
        self.git().args(["update-index", "-q", "--refresh"]).output().await?;
        let overlaps = self.overlaps(&differences).await?;
        let entries = |pick: fn(&Overlap) -> &Entry| -> String {
            let line = |it: &Overlap| format!("{:o} {}\t{}\0", pick(it).mode, pick(it).id, it.path);
            overlaps.iter().map(line).collect()
        };
        if overlaps.is_empty() {
            return self.switch(from.as_str(), to.as_str()).await;
        }

        // Git switches only files that match the index, so for a moment the edits count as committed.
        let (before, after) = (entries(|it| &it.on_disk[0]), entries(|it| &it.on_disk[1]));
        let (old, new) = (self.tree_with(from, &before).await?, self.tree_with(to, &after).await?);
        let staged = self.tree_with(from, &entries(|it| &it.staged[0])).await?;
        let kept = format!("refs/redress/uncommitted/{from}");
        let both = format!("update {kept}/files {old}\nupdate {kept}/index {staged}\n");
        self.git().args(["update-ref", "--stdin"]).stdin(both).run("keep your changes").await?;
        self.stage(before).await?;
        let switched = self.switch(&old, &new).await;
        self.stage(if switched.is_ok() { entries(|it| &it.staged[1]) } else { entries(|it| &it.staged[0]) })
            .await?;
        switched
    }

    async fn switch(&self, from: &str, to: &str) -> Result<()> {
        let output = self.git().args(["read-tree", "-m", "-u", from, to]).output().await?;
        if output.succeeded() { Ok(()) } else { Err(collision(&said(&output))) }
    }

    pub(super) async fn stage(&self, entries: String) -> Result<()> {
        let git = self.git().args(["update-index", "-z", "--index-info"]).stdin(entries);
        git.run("update the index").await?;
        self.git().args(["update-index", "-q", "--refresh"]).output().await.map(drop)
    }

    async fn tree_with(&self, commit: &CommitId, entries: &str) -> Result<String> {
        let scratch =
            tempfile::tempdir().map_err(|error| Problem::io("write in", &std::env::temp_dir(), &error))?;
        let git = || {
            let git = self.git().env("GIT_INDEX_FILE", scratch.path().join("index"));
            git.settings([("core.sparseCheckout", "false"), ("core.splitIndex", "false")])
        };
        git().args(["read-tree", commit.as_str()]).run("read a commit").await?;
        git().args(["update-index", "-z", "--index-info"]).stdin(entries).run("note your changes").await?;
        git().args(["write-tree", "--missing-ok"]).text("note your changes").await
    }

    async fn overlaps(&self, differences: &[Difference]) -> Result<Vec<Overlap>> {
        let listed = self.git().args(["ls-files", "-z", "--stage"]).run("read the index").await?.stdout;
        let listed = String::from_utf8_lossy(&listed);
        if listed.split('\0').any(|line| line.split_once('\t').is_some_and(|(head, _)| !head.ends_with(" 0")))
        {
            return Err(collision("it has a conflict that is not settled yet."));
        }
        let index = Entry::of_index(&listed);
        let git = self.git().args(["diff-files", "-z", "--name-only", "--ignore-submodules=all"]);
        let edited = git.run("read your changes").await?.stdout;
        let edited = String::from_utf8_lossy(&edited);

        let mut overlaps = Vec::new();
        for Difference { path, before, after, .. } in differences {
            let staged = index.get(path.as_str());
            let on_disk = self.dir.join(path).symlink_metadata().ok();
            if let Some(stray) = self.in_the_way(path, &index).filter(|_| after.is_some()) {
                return Err(collision(&format!("it would overwrite {stray}, which git does not track.")));
            }
            let is_edited = edited.split('\0').any(|name| name == path);
            if staged == after.as_ref() || (staged == before.as_ref() && !is_edited) {
                continue;
            }
            let collides = || collision(&format!("you have changed the same part of {path}."));
            let (Some(before), Some(after), Some(staged), true) =
                (before, after, staged, on_disk.is_some_and(|it| it.is_file()))
            else {
                return Err(collides());
            };
            let git = self.git().args(["hash-object", "-w", "--", path]);
            let on_disk =
                Entry { id: git.text("read your changes").await?, mode: self.mode_of(staged, path).await? };
            let (Some(new_staged), Some(new_on_disk)) =
                (self.merge(before, after, staged).await?, self.merge(before, after, &on_disk).await?)
            else {
                return Err(collides());
            };
            let (staged, on_disk) = ([staged.clone(), new_staged], [on_disk, new_on_disk]);
            overlaps.push(Overlap { path: path.clone(), staged, on_disk });
        }
        Ok(overlaps)
    }

    /// What is untracked where a file must go. Git would overwrite it without a word if it is ignored.
    fn in_the_way<'a>(&self, path: &'a str, index: &HashMap<&str, Entry>) -> Option<&'a str> {
        let is_stray = |name: &&str| match self.dir.join(name).symlink_metadata() {
            Err(_) => false,
            Ok(_) if index.contains_key(name) => false,
            Ok(found) if !found.is_dir() => true,
            Ok(_) => *name == path && !index.keys().any(|tracked| Path::new(tracked).starts_with(name)),
        };
        path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]).find(is_stray)
    }

    /// The mode that git sees on disk, which depends on its settings.
    async fn mode_of(&self, staged: &Entry, path: &str) -> Result<u32> {
        let raw = self.git().args(["diff-files", "--raw", "--", path]).text("read your changes").await?;
        let entry = raw.split(' ').nth(1).and_then(|mode| Entry::parse(mode, NO_OBJECT));
        Ok(entry.map_or(staged.mode, |entry| entry.mode))
    }

    /// `own` with the change from `before` to `after`, unless they conflict.
    async fn merge(&self, before: &Entry, after: &Entry, own: &Entry) -> Result<Option<Entry>> {
        let blobs = self.blobs([before, after, own].into_iter(), u64::MAX).await?;
        let blob = |it: &Entry| blobs.get(&it.id).map(|bytes| Blob::new(bytes.clone(), it.mode));
        let edit = FileEdit { path: String::new(), before: blob(before), after: blob(after) };
        let Ok(mut merged) = replay(&vec![edit], &|_| blob(own)) else { return Ok(None) };
        let Some(merged) = merged.pop().and_then(|edit| edit.after) else { return Ok(Some(own.clone())) };
        let git =
            self.git().args(["hash-object", "-w", "--no-filters", "--stdin"]).stdin(merged.bytes.to_vec());
        Ok(Some(Entry { id: git.text("merge your changes").await?, mode: merged.mode }))
    }
}

fn collision(reason: &str) -> Problem {
    let cause = format!("The update collides with your uncommitted work, so nothing was changed: {reason}");
    Problem::blocked(cause, "Commit or stash that work, then try again.")
}
