//! The history in an agent's checkout. It is a copy, since borrowed objects would show every file of every branch.
//!
//! Commits keep their ids. A file that may hold secrets is left out of the copy, and git shows a notice for it.
//! Git replaces by content and not by path, so a text that any other file has too is no secret, and stays.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use git2::ObjectType;

use super::objects::{Oid, recorded_parents, too_large};
use super::{Repo, oid, unreadable};
use crate::disk;
use crate::model::{Blob, CommitId, FileEdit, Problem, Result};

const COPY: &str = "copy the history for the agent";
/// It bounds the copy where the clone has been deepened.
const MAX_COMMITS: &str = "--max-count=300";
const NOTICE: &str = "This file may hold secrets, so its text is left out.";

impl Repo {
    /// Fills the empty repository in `checkout` with `commit`, its recent ancestors and `tree`. Gives the texts of
    /// the files that were left out.
    pub(super) async fn copy_history(
        &self,
        checkout: &Path,
        (commit, tree): (&CommitId, Oid),
        may_hold_secrets: fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        let list = ["rev-list", "--objects", MAX_COMMITS, commit.as_str(), &tree.to_string(), "--"];
        let listed = self.git().args(list).run(COPY).await?;
        if listed.truncated {
            return Err(super::throwaway::too_large());
        }
        let listed = String::from_utf8_lossy(&listed.stdout);
        let (mut commits, mut objects) = (BTreeSet::new(), Vec::new());
        for line in listed.lines() {
            // Only a commit has no path.
            let (id, is_commit) = line.split_once(' ').map_or((line, true), |(id, _)| (id, false));
            let id = oid(id)?;
            commits.extend(is_commit.then_some(id));
            objects.push(id);
        }
        let read = self.read(move |clone| {
            let secrets = secrets(clone, &commits, tree, may_hold_secrets).map_err(unreadable)?;
            Ok((oldest(clone, &commits)?, texts(clone, secrets)))
        });
        let (shallow, withheld) = read.await?;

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
            let notice = write.stdin(format!("{NOTICE}\n")).text(COPY).await? + "\n";
            left_out
                .iter()
                .try_for_each(|id| disk::write(&own.join(format!("refs/replace/{id}")), &notice))?;
        }
        Ok(withheld.into_iter().map(|(_, text)| text).collect())
    }
}

/// Refuses a patch in which the agent has copied the notice out of the history.
pub(super) fn refuse_notice(patch: &[FileEdit]) -> Result<()> {
    let count =
        |blob: &Option<Blob>| blob.as_ref().map_or(0, |blob| blob.lossy_text().matches(NOTICE).count());
    let Some(edit) = patch.iter().find(|edit| count(&edit.after) > count(&edit.before)) else {
        return Ok(());
    };
    let cause = format!(
        "The agent filled {:?} from a file that it may not read, so its fix was discarded.",
        edit.path
    );
    Err(Problem::blocked(cause, "Make this fix in your editor."))
}

/// The contents that `commits` and `tree` hold only at paths which may hold secrets.
fn secrets(
    clone: &git2::Repository,
    commits: &BTreeSet<Oid>,
    tree: Oid,
    may_hold_secrets: fn(&str) -> bool,
) -> Result<BTreeSet<Oid>, git2::Error> {
    let mut folders = vec![(tree, String::new())];
    for id in commits {
        folders.push((clone.find_commit(*id)?.tree_id(), String::new()));
    }
    let (mut seen, mut secret, mut plain) = (HashSet::new(), BTreeSet::new(), BTreeSet::new());
    while let Some((id, folder)) = folders.pop() {
        for entry in &clone.find_tree(id)? {
            let is_folder = entry.kind() == Some(ObjectType::Tree);
            if !is_folder && plain.contains(&entry.id()) {
                continue;
            }
            let path = format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes()));
            if !seen.insert((entry.id(), path.clone())) {
                continue;
            }
            if is_folder {
                folders.push((entry.id(), path + "/"));
            } else if may_hold_secrets(&path) {
                secret.insert(entry.id());
            } else {
                plain.insert(entry.id());
            }
        }
    }
    Ok(&secret - &plain)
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

/// Submodules are passed over, and so is the one object that all empty files share.
fn texts(clone: &git2::Repository, ids: BTreeSet<Oid>) -> Vec<(Oid, String)> {
    let text = |id| {
        // A large file is withheld like any other, but is not searched for values to mask.
        if too_large(clone, id).ok()?.is_some() {
            return Some((id, String::new()));
        }
        let blob = clone.find_blob(id).ok().filter(|blob| blob.size() > 0)?;
        Some((id, String::from_utf8_lossy(blob.content()).into_owned()))
    };
    ids.into_iter().filter_map(text).collect()
}
