//! What Redress keeps on disk, by repository and by kind.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::disk::entries;
use crate::git::CloneFolder;
use crate::model::Result;
use crate::services::Services;
use crate::services::clones::usage::{StoredClone, folders, name};
use crate::wire::{DiskUse, RepoUse};

pub async fn disk_use(services: &Services) -> Result<DiskUse> {
    let measure = |StoredClone { host, repo, folder }| {
        let trees = [folder.check_tree(), folder.editor_trees()];
        let clone = entries(&folder.0).filter(|path| !trees.contains(path)).map(|path| size(&path)).sum();
        RepoUse { host, repo, clone, check_tree: size(&trees[0]), editor_trees: size(&trees[1]) }
    };
    let whole = |repo: &RepoUse| repo.clone + repo.check_tree + repo.editor_trees;
    let mut repos: Vec<RepoUse> = stored_clones(services).into_iter().map(measure).collect();
    repos.sort_by_key(|repo| std::cmp::Reverse(whole(repo)));
    let (mut database, mut other) = (0, size(&trash_dir(services)));
    for path in entries(&services.home.paths.data).filter(|path| *path != services.clones.clones_dir()) {
        match name(&path).starts_with("redress.db") {
            true => database += size(&path),
            false => other += size(&path),
        }
    }
    let total = database + other + repos.iter().map(whole).sum::<u64>();
    Ok(DiskUse { path: services.home.paths.data.display().to_string(), total, repos, database, other })
}

/// Read from the folders, so that one which the database has forgotten is found too.
pub fn stored_clones(services: &Services) -> Vec<StoredClone> {
    let mut found = Vec::new();
    for host_dir in folders(&services.clones.clones_dir()).filter(|dir| *dir != trash_dir(services)) {
        let host = match name(&host_dir).rsplit_once('_') {
            Some((host, port)) if port.parse::<u16>().is_ok() => format!("{host}:{port}"),
            _ => name(&host_dir),
        };
        for owner in folders(&host_dir) {
            found.extend(folders(&owner).map(|dir| StoredClone {
                host: host.clone(),
                repo: format!("{}/{}", name(&owner), name(&dir)),
                folder: CloneFolder(dir),
            }));
        }
    }
    found.sort_by(|a, b| (&a.repo, &a.host).cmp(&(&b.repo, &b.host)));
    found
}

/// What is removed moves here first, so that a clone is whole or gone whenever Redress is killed.
pub fn trash_dir(services: &Services) -> PathBuf {
    services.clones.clones_dir().join(".trash")
}

/// The bytes in the files at or below `path`. Links are not followed.
pub fn size(path: &Path) -> u64 {
    let files = WalkDir::new(path)
        .follow_root_links(false)
        .into_iter()
        .flatten()
        .filter(|it| !it.file_type().is_dir());
    files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
}
