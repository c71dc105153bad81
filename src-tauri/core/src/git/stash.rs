//! The uncommitted work that "Update my checkout" sets aside in the person's stash, and brings back.
//!
//! The stash itself is the record: an entry with Redress's message is work that has not come back, whether a
//! conflict or a crash kept it there.

use std::path::Path;

use super::linked::idle_checkout;
use super::{Git, said};
use crate::model::{CommitId, Problem, Result};
use crate::process::Environment;

const SET_ASIDE: &str = "Redress: update my checkout";
const COPY: &str = "Redress: a copy of changes that were restored";

/// Work that is in the stash, and not in the person's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stashed {
    pub id: CommitId,
    pub branch: String,
    /// Such as `stash@{0}`. It changes with every new entry.
    pub name: String,
}

/// Newest first. A folder that is no longer a clone has none.
pub async fn stashed(environment: &Environment, clone: &Path) -> Result<Vec<Stashed>> {
    if !clone.is_dir() {
        return Ok(Vec::new());
    }
    let listed = Git::inside(environment, clone).args(["stash", "list", "--format=%H %gs"]).answer().await?;
    let entry = |(index, line): (usize, &str)| {
        let (id, branch) = line.strip_suffix(SET_ASIDE)?.strip_suffix(": ")?.split_once(" On ")?;
        Some(Stashed { id: id.into(), branch: branch.to_owned(), name: format!("stash@{{{index}}}") })
    };
    Ok(listed.unwrap_or_default().lines().enumerate().filter_map(entry).collect())
}

/// Applies the work, with markers where it conflicts, and says what happened. The stash keeps a copy.
pub async fn restore_stashed(environment: &Environment, clone: &Path, work: &Stashed) -> Result<String> {
    let tree = idle_checkout(environment, clone, &work.branch).await?.ok_or_else(|| {
        let cause = format!("These changes were made on {}, which is not checked out.", work.branch);
        Problem::blocked(cause, "Switch to that branch, then restore them.")
    })?;
    let git = || Git::inside(environment, &tree);
    let conflicts =
        async || git().args(["diff", "--name-only", "--diff-filter=U"]).text("list conflicts").await;
    let earlier = conflicts().await?;
    let output = git().args(["stash", "apply", "--quiet", work.id.as_str()]).output().await?;
    let now = conflicts().await?;
    let report = if output.succeeded() {
        "Your uncommitted changes are back in place.".to_owned()
    } else if earlier.is_empty() && !now.is_empty() {
        format!(
            "Your uncommitted changes are back, with conflict markers to settle in {}.",
            now.replace('\n', ", ")
        )
    } else {
        let cause = format!(
            "Your changes are still in the stash, because git could not apply them: {}",
            said(&output)
        );
        return Err(Problem::blocked(cause, "Commit what you have changed since, then restore them."));
    };
    keep_as_copy(environment, &tree, &work.id).await?;
    Ok(format!("{report} The stash keeps a copy."))
}

/// `None` if there was nothing to set aside.
pub(super) async fn set_aside(environment: &Environment, tree: &Path) -> Result<Option<Stashed>> {
    let earlier = stashed(environment, tree).await?.len();
    let git = Git::inside(environment, tree).args(["stash", "push", "--quiet", "--message", SET_ASIDE]);
    git.run("stash your changes").await?;
    let now = stashed(environment, tree).await?;
    Ok(now.first().filter(|_| now.len() > earlier).cloned())
}

/// Restores the newest entry if no conflict comes of it, and says how. `None` leaves it in the stash.
pub(super) async fn bring_back(
    environment: &Environment,
    tree: &Path,
    work: &Stashed,
) -> Result<Option<&'static str>> {
    let works = async |args: &[&str]| {
        Git::inside(environment, tree).args(args).answer().await.map(|answer| answer.is_some())
    };
    if works(&["stash", "pop", "--quiet", "--index"]).await? {
        return Ok(Some("Your uncommitted changes are back in place."));
    }
    // The failed attempt is undone. All that it wrote is still in the stash.
    works(&["reset", "--quiet", "--merge"]).await?;
    if works(&["stash", "apply", "--quiet", work.id.as_str()]).await? {
        keep_as_copy(environment, tree, &work.id).await?;
        return Ok(Some("Your uncommitted changes are back, but no longer staged; the stash keeps a copy."));
    }
    works(&["reset", "--quiet", "--merge"]).await?;
    Ok(None)
}

/// Git does not store the commit that is on top of the stash again, so the copy is a commit of its own. It is
/// stored before the entry is dropped.
async fn keep_as_copy(environment: &Environment, tree: &Path, id: &CommitId) -> Result<()> {
    const WHAT: &str = "keep a copy in the stash";
    let git = || Git::inside(environment, tree);
    let mut commit = git().args(["cat-file", "commit", id.as_str()]).run(WHAT).await?.stdout;
    commit.extend(format!("\n\n{COPY}\n").bytes());
    let copy = git().args(["hash-object", "-w", "-t", "commit", "--stdin"]).stdin(commit).text(WHAT).await?;
    git().args(["stash", "store", "--quiet", "--message", COPY, &copy]).run(WHAT).await?;
    if let Some(entry) = stashed(environment, tree).await?.into_iter().find(|entry| entry.id == *id) {
        git().args(["stash", "drop", "--quiet", &entry.name]).run(WHAT).await?;
    }
    Ok(())
}
