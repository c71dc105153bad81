//! The history in an agent's checkout. It is a copy, since borrowed objects would show every file of every branch.
//!
//! Commits keep their ids. A file that may hold secrets is left out of the copy, and git shows a notice for it.

use std::collections::BTreeSet;
use std::path::Path;

use super::objects::{Oid, recorded_parents};
use super::{Repo, oid, unreadable};
use crate::disk;
use crate::model::{CommitId, Result};

const COPY: &str = "copy the history for the agent";
/// It bounds the copy where the clone has been deepened.
const MAX_COMMITS: &str = "--max-count=300";
const NOTICE: &str = "This file may hold secrets, so its text is left out.\n";

impl Repo {
    /// Fills the empty repository in `checkout` with `commit`, its recent ancestors and `tree`. Gives the texts of
    /// the files that were left out. `secrets` are the ids of those in `tree`.
    pub(super) async fn copy_history(
        &self,
        checkout: &Path,
        (commit, tree): (&CommitId, Oid),
        mut secrets: BTreeSet<Oid>,
        may_hold_secrets: fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        let list = ["rev-list", "--objects", MAX_COMMITS, commit.as_str(), &tree.to_string(), "--"];
        let listed = self.git().args(list).run(COPY).await?;
        if listed.truncated {
            return Err(super::throwaway::too_large());
        }
        let listed = String::from_utf8_lossy(&listed.stdout);
        let (mut commits, mut objects) = (BTreeSet::new(), Vec::new());
        // An object is listed once, under the first path that has it. A commit has none.
        for line in listed.lines() {
            let (id, path) = line.split_once(' ').map_or((line, None), |(id, path)| (id, Some(path)));
            let id = oid(id)?;
            match path {
                None => commits.insert(id),
                Some(path) => may_hold_secrets(path) && secrets.insert(id),
            };
            objects.push(id);
        }
        let (shallow, withheld) =
            self.read(move |clone| Ok((oldest(clone, &commits)?, texts(clone, secrets)))).await?;

        let own = checkout.join(".git");
        let alternates = own.join("objects/info/alternates");
        disk::write(&alternates, format!("{}\n", self.bare.join("objects").display()))?;
        let left_out = BTreeSet::from_iter(withheld.iter().map(|(id, _)| id));
        let wanted: String =
            objects.iter().filter(|id| !left_out.contains(id)).map(|id| format!("{id}\n")).collect();
        disk::create_folder(&own.join("objects/pack"))?;
        // With no window, git copies what is packed and spends no time on packing it better.
        let pack = ["pack-objects", "--quiet", "--window=0", "--delta-base-offset", ".git/objects/pack/pack"];
        self.git_in(checkout).args(pack).stdin(wanted).run(COPY).await?;
        disk::remove(&alternates)?;
        if !shallow.is_empty() {
            disk::write(&own.join("shallow"), shallow)?;
        }
        if !withheld.is_empty() {
            let write = self.git_in(checkout).args(["hash-object", "-w", "--stdin"]);
            let notice = write.stdin(NOTICE).text(COPY).await? + "\n";
            left_out
                .iter()
                .try_for_each(|id| disk::write(&own.join(format!("refs/replace/{id}")), &notice))?;
        }
        Ok(withheld.into_iter().map(|(_, text)| text).collect())
    }
}

/// The commits that have a parent which is not copied, as git's `shallow` file lists them.
fn oldest(clone: &git2::Repository, commits: &BTreeSet<Oid>) -> Result<String> {
    let mut lines = String::new();
    for id in commits {
        let parents = recorded_parents(&clone.find_commit(*id).map_err(unreadable)?);
        if !parents.iter().all(|parent| oid(parent).is_ok_and(|parent| commits.contains(&parent))) {
            lines += &format!("{id}\n");
        }
    }
    Ok(lines)
}

/// Folders are passed over, and so is the one object that all empty files share.
fn texts(clone: &git2::Repository, ids: BTreeSet<Oid>) -> Vec<(Oid, String)> {
    let blobs = ids.into_iter().filter_map(|id| clone.find_blob(id).ok()).filter(|blob| blob.size() > 0);
    blobs.map(|blob| (blob.id(), String::from_utf8_lossy(blob.content()).into_owned())).collect()
}
