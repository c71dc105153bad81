//! Removing what can be fetched or built again: on request, and by itself once it has long been idle.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::board::checked;
use crate::disk::entries;
use crate::model::{Problem, ProblemCode, Result};
use crate::services::Services;
use crate::services::clones::usage::{StoredClone, folders};

use crate::trace::OrLog;
use crate::wire::{Cleaned, DiskPart, KeptClone, OnRepo, Removed};
use crate::workflows::health::disk::{size, stored_clones, trash_dir};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// For a clone with no open pull request, and for a work tree that no check has used.
const IDLE_DAYS: u32 = 30;
/// For any clone, since the pull requests of a host that is no longer synced stay open for ever.
const UNUSED_DAYS: u32 = 90;
/// An empty file in a clone's folder, dated when its repository was first seen with no open pull request.
const IDLE_SINCE: &str = "idle-since";

pub async fn clean(services: &Services, request: OnRepo) -> Result<Cleaned> {
    let only = checked(request.repo.as_deref())?;
    let _one_at_a_time = services.jobs.lock_cleaning().await?;
    let mut clones = stored_clones(services);
    clones.retain(|clone| only.is_none_or(|repo| repo.eq_ignore_ascii_case(&clone.repo)));
    if let Some(repo) = only.filter(|_| clones.is_empty()) {
        let cause = format!("Redress has no clone of {repo}.");
        return Err(Problem::new(
            ProblemCode::NotFound,
            cause,
            "Choose a repository that has a clone. In a terminal, see `redress clean --dry-run`.",
        ));
    }
    let mut cleaned = Cleaned::default();
    remove_leftovers(services, &mut cleaned);
    for clone in &clones {
        let is_wanted = only.is_none() && services.clones.has_open_pull(clone)?;
        let reason = is_wanted.then(|| "Its clone serves an open pull request.".to_owned());
        if let Err(problem) = clean_clone(services, clone, reason, &mut cleaned) {
            cleaned.problems.push(problem);
        }
    }
    cleaned.freed = cleaned.removed.iter().map(|removed| removed.bytes).sum();
    Ok(cleaned)
}

/// At most once a day, whichever process comes first.
pub fn tidy_when_due(services: &Services) -> Result<()> {
    let last_tidied = services.clones.clones_dir().join(".tidied");
    let is_due = modified(&last_tidied).is_none_or(|at| is_older(at, 1));
    if !is_due || !services.clones.clones_dir().exists() || fs::write(&last_tidied, "\n").or_log().is_none() {
        return Ok(());
    }
    let Some(_one_at_a_time) = services.jobs.try_lock_cleaning()? else { return Ok(()) };
    services.home.job_logs().tidy().or_log();
    let mut cleaned = Cleaned::default();
    remove_leftovers(services, &mut cleaned);
    for clone in stored_clones(services) {
        let (folder, marker) = (&clone.folder, clone.folder.0.join(IDLE_SINCE));
        if services.clones.has_open_pull(&clone)? {
            fs::remove_file(&marker).or_log();
        } else if !marker.exists() {
            fs::write(&marker, "").or_log();
        }
        let is_past = |at: Option<SystemTime>, days| at.is_some_and(|at| is_older(at, days));
        if is_past(modified(&marker), IDLE_DAYS) || is_past(folder.used_at(), UNUSED_DAYS) {
            clean_clone(services, &clone, None, &mut cleaned).or_log();
        } else if folder.check_tree().exists() && is_past(folder.checked_out_at(), IDLE_DAYS) {
            clean_clone(services, &clone, Some("Its clone is not idle.".to_owned()), &mut cleaned).or_log();
        }
    }
    Ok(())
}

/// With a reason to keep the clone, only its work tree for checks goes.
fn clean_clone(
    services: &Services,
    clone: &StoredClone,
    reason: Option<String>,
    cleaned: &mut Cleaned,
) -> Result<()> {
    let keep = |reason: String| KeptClone { repo: clone.repo.clone(), reason };
    let Some(_locks) = services.clones.try_lock_clone(clone)? else {
        cleaned.kept.push(keep("Redress is working in it now.".to_owned()));
        return Ok(());
    };
    let edited = folders(&clone.folder.editor_trees()).next();
    // A damaged clone serves nothing, and a round is built again from what the database holds.
    let is_damaged = clone.folder.is_damaged();
    let reason = reason.filter(|_| !is_damaged);
    if is_damaged {
        if edited.is_some() {
            clone.folder.drop_damaged()?;
        }
    } else if let Some(reason) = unpublished(services, clone)? {
        cleaned.kept.push(keep(reason));
        return Ok(());
    }
    let edited = edited.map(|tree| format!("Its clone serves your editor's work tree {}.", tree.display()));
    // An agent's checkout borrows a clone's objects without any lock, and does not say whose.
    let has_agent = services.clones.agent_slots().any(|(_, lock)| lock.is_none());
    let reason = edited.or(reason).or(has_agent.then(|| "A running agent may need its clone.".to_owned()));
    let (path, part) = match reason {
        Some(_) => (clone.folder.check_tree(), DiskPart::CheckTree),
        None => (clone.folder.0.clone(), DiskPart::Clone),
    };
    cleaned.kept.extend(reason.map(keep));
    if path.exists() {
        let bytes = discard(services, &path)?;
        cleaned.removed.push(Removed { repo: Some(clone.repo.clone()), part, bytes });
    }
    Ok(())
}

fn unpublished(services: &Services, clone: &StoredClone) -> Result<Option<String>> {
    for (key, board) in services.boards.load_where(|key| services.clones.clone_dir(key) == clone.folder.0)? {
        let state = match board {
            Ok(board) if board.has_round() || board.run.is_some() => "has unpublished work",
            Ok(board) if !board.analysing.is_empty() => "is being analysed",
            Ok(_) => continue,
            Err(_) => "cannot be read, and may have unpublished work",
        };
        return Ok(Some(format!("{} {state}.", key.label())));
    }
    Ok(None)
}

fn remove_leftovers(services: &Services, cleaned: &mut Cleaned) {
    let abandoned = services.clones.agent_slots().filter(|(_, lock)| lock.is_some());
    let mut bytes = 0;
    for (path, _lock) in entries(&trash_dir(services)).map(|path| (path, None)).chain(abandoned) {
        match remove(&path) {
            Ok(freed) => bytes += freed,
            Err(problem) => cleaned.problems.push(problem),
        }
    }
    cleaned.removed.extend((bytes > 0).then_some(Removed { repo: None, part: DiskPart::Leftovers, bytes }));
}

fn discard(services: &Services, path: &Path) -> Result<u64> {
    let trash = trash_dir(services);
    let moved = fs::create_dir_all(&trash).and_then(|()| tempfile::tempdir_in(&trash)).and_then(|bin| {
        fs::rename(path, bin.path().join("removed"))?;
        Ok(bin.keep())
    });
    match moved {
        Ok(bin) => remove(&bin),
        // A full disk has no room even for a new folder.
        Err(_) => remove(path),
    }
}

fn remove(dir: &Path) -> Result<u64> {
    let bytes = size(dir);
    fs::remove_dir_all(dir).map(|()| bytes).map_err(|error| Problem::io("remove", dir, &error))
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

fn is_older(at: SystemTime, days: u32) -> bool {
    at.elapsed().is_ok_and(|age| age > DAY * days)
}
