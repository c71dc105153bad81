//! Keeps what the person removed from a fix after it was taken from their clone.
//!
//! To git such a line is only new on the branch, so an update would write it back into their file.

use super::LocalRepo;
use crate::disk;
use crate::git::linked::idle_checkout;
use crate::git::{Remote, Repo};
use crate::model::{Patch, Problem, Result, TakenFix};
use crate::rules::code::{self, OnConflict};

/// Edits that have to be made again once the checkout is updated.
pub struct Withdrawn {
    checkout: LocalRepo,
    edits: Vec<Patch>,
}

impl Repo {
    /// Absent where nothing was taken, or the pull request's branch is not checked out.
    pub async fn withdrawn(&self, remote: &Remote, taken: &[TakenFix]) -> Result<Option<Withdrawn>> {
        if taken.is_empty() {
            return Ok(None);
        }
        let local = self.linked_branch(remote, &self.config().await?).await?;
        let Some(dir) = idle_checkout(&self.environment, &local.clone, &local.name).await? else {
            return Ok(None);
        };
        let checkout = LocalRepo::open(&self.environment, &dir).await?;
        let mut edits = Vec::new();
        for TakenFix { patch, .. } in taken {
            let files = checkout.files_of(patch).await?;
            edits.push(code::withdrawn(patch, &|path| code::file_after(&files, path, &|_| None)));
        }
        edits.retain(|patch| !patch.is_empty());
        Ok(Some(Withdrawn { checkout, edits }))
    }
}

impl Withdrawn {
    /// Makes the edits in the files and not in the index. The answer is the paths that needed it.
    pub async fn restore(self) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for patch in &self.edits {
            let files = self.checkout.files_of(patch).await?;
            let on_disk = |path: &str| code::file_after(&files, path, &|_| None);
            let edits = code::replay_parts(patch, &on_disk, OnConflict::Skip);
            self.checkout.write_files(&edits).await?;
            paths.extend(edits.into_iter().map(|edit| edit.path));
        }
        paths.sort();
        paths.dedup();
        Ok(paths)
    }
}

impl LocalRepo {
    /// The files on disk that the patch names, each as a new one.
    async fn files_of(&self, patch: &Patch) -> Result<Patch> {
        let git = self.git().args(["hash-object", "-t", "tree", "--stdin"]).stdin(String::new());
        let empty = git.text("read your changes").await?;
        Ok(self.edits(&empty, None, &|path| patch.iter().any(|edit| edit.path == path)).await?.0)
    }

    /// Git writes them, so that they get the line endings which the clone's settings ask for.
    async fn write_files(&self, edits: &Patch) -> Result<()> {
        const STEP: &str = "keep your later edits";
        let mut entries = String::new();
        for edit in edits {
            let Some(file) = &edit.after else {
                disk::remove(&self.dir.join(&edit.path))?;
                continue;
            };
            let git = self.git().args(["hash-object", "-w", "--no-filters", "--stdin"]);
            let id = git.stdin(file.bytes.to_vec()).text(STEP).await?;
            entries.push_str(&format!("{:o} {id}\t{}\0", file.mode, edit.path));
        }
        let scratch =
            tempfile::tempdir().map_err(|error| Problem::io("write in", &std::env::temp_dir(), &error))?;
        let git = || {
            let git = self.git().env("GIT_INDEX_FILE", scratch.path().join("index"));
            git.settings([("core.sparseCheckout", "false"), ("core.splitIndex", "false")])
        };
        git().args(["update-index", "-z", "--index-info"]).stdin(entries).run(STEP).await?;
        git().args(["checkout-index", "--force", "--all"]).run(STEP).await.map(drop)
    }
}
