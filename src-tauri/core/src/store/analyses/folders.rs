//! Where analysis files are: `<owner>/<repo>/pull-requests/<n>/feedback/<id>.md`, in any letter case.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::model::{ItemId, Problem, PullKey, Result, is_repo_name};
use crate::trace::OrLog;

const PULLS: &str = "pull-requests";
const FEEDBACK: &str = "feedback";

/// Whether the key and the id can become a path that stays under the root.
pub fn check(key: &PullKey, id: &ItemId) -> Result<()> {
    if is_repo_name(&key.repo) && is_id(id.as_str()) {
        return Ok(());
    }
    let cause = format!("{:?} of {:?} does not name an item.", id.as_str(), key.label());
    Err(Problem::usage(
        cause,
        "Use an item's id, such as comment-12. In a terminal, `redress list` shows them.",
    ))
}

fn is_id(id: &str) -> bool {
    (1..=200).contains(&id.len())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// The item's file if it has one, or else where a new one goes.
pub fn file(root: &Path, key: &PullKey, id: &ItemId) -> PathBuf {
    if check(key, id).is_err() {
        return root.join("invalid-id.md");
    }
    let name = format!("{id}.md");
    let exact = feedback_folder(&root.join(&key.repo), key.number).join(&name);
    if exact.exists() {
        return exact;
    }
    let repos = repo_folders(root, &key.repo);
    let files = || repos.iter().map(|repo| feedback_folder(repo, key.number).join(&name));
    let found = files()
        .find(|file| file.exists())
        .or_else(|| files().find(|file| file.parent().is_some_and(Path::exists)))
        .or_else(|| files().next());
    found.unwrap_or_else(|| {
        let (owner, repo) = key.repo.split_once('/').unwrap_or_default();
        let owner = named(root, owner).into_iter().next().unwrap_or_else(|| root.join(owner));
        feedback_folder(&owner.join(repo), key.number).join(&name)
    })
}

/// Every file of a pull request. Of two with one id, the one that `file` gives comes first.
pub fn files(root: &Path, repo: &str, number: u64) -> Result<Vec<(ItemId, PathBuf)>> {
    let mut files = Vec::new();
    for repo in repo_folders(root, repo) {
        files.extend(files_in(&feedback_folder(&repo, number))?);
    }
    Ok(files)
}

fn files_in(folder: &Path) -> Result<Vec<(ItemId, PathBuf)>> {
    let item = |(name, path): (String, PathBuf)| {
        Some((name.strip_suffix(".md").filter(|id| is_id(id))?.into(), path))
    };
    Ok(entries(folder)?.into_iter().filter_map(item).collect())
}

/// The repository and number of each pull request's folder, which may be empty.
pub fn all(root: &Path) -> Vec<(String, u64)> {
    let listed = |folder: &Path| entries(folder).or_log().unwrap_or_default();
    let mut pulls = Vec::new();
    for (owner, folder) in listed(root) {
        for (name, folder) in listed(&folder) {
            let repo = format!("{owner}/{name}");
            if is_repo_name(&repo) {
                let numbers = listed(&folder.join(PULLS)).into_iter().filter_map(|(it, _)| it.parse().ok());
                pulls.extend(numbers.map(|number: u64| (repo.clone(), number)));
            }
        }
    }
    pulls
}

/// The repository and number of the pull request that a path, counted from the root, belongs to.
pub fn pull_at(path: &Path) -> Option<(String, u64)> {
    let mut parts = path.iter().map(|part| part.to_str());
    let (owner, name) = (parts.next()??, parts.next()??);
    Some((format!("{owner}/{name}"), parts.nth(1)??.parse().ok()?))
}

pub fn feedback_folder(repo: &Path, number: u64) -> PathBuf {
    repo.join(PULLS).join(number.to_string()).join(FEEDBACK)
}

/// Tools keep the letter case of the URL that they were given, so there can be several.
pub fn repo_folders(root: &Path, repo: &str) -> Vec<PathBuf> {
    let (owner, name) = repo.split_once('/').unwrap_or_default();
    named(root, owner).iter().flat_map(|owner| named(owner, name)).collect()
}

/// The folders with this name in any letter case, the exact one first.
fn named(parent: &Path, name: &str) -> Vec<PathBuf> {
    // A parent that cannot be listed is reported by whatever then uses the exact name.
    let mut found = entries(parent).unwrap_or_else(|_| vec![(name.to_owned(), parent.join(name))]);
    found.retain(|(other, _)| other.eq_ignore_ascii_case(name));
    found.sort_by_key(|(other, _)| other != name);
    found.into_iter().map(|(_, path)| path).collect()
}

fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let named = |path: PathBuf| Some((path.file_name()?.to_str()?.to_owned(), path));
    Ok(disk::list(folder)?.into_iter().filter_map(named).collect())
}
