//! Reads fixes and revisions from the person's own clone.

use std::path::{Path, PathBuf};

use super::saving::on_branch;
use crate::agent::may_hold_secrets;
use crate::board::{Board, Item, Relations};
use crate::forge::Sample;
use crate::git::{LocalRepo, Unpublished};
use crate::log::Log;
use crate::model::{Branch, CommitId, FileEdit, Patch, Problem, PullKey, Result, TakenFix};
use crate::round::{CheckoutChanges, Commits};
use crate::rules::code;
use crate::services::Services;
use crate::trace::OrLog;
use crate::wire::{CheckoutView, OnPull, Receipt};

const MAX_IGNORED: usize = 10;

pub async fn checkout_changes(services: &Services, request: OnPull) -> Result<Option<CheckoutView>> {
    let board = services.boards.load(&request.pull)?;
    let Some(clone) = linked_clone(services, &board)? else { return Ok(None) };
    let (branch, history) = services.clones.code(&board).await?;
    let found = read_for_person(services, &board, &branch, clone).await?;
    let changes =
        CheckoutChanges::new(Relations { board: &board, branch: &branch, history: &history }, &found.edits);
    Ok(Some(CheckoutView {
        path: found.dir.display().to_string(),
        note: other_branch(&found),
        hunks: changes.hunks(),
        taken: changes.taken(),
        left_out: found.left_out.clone(),
    }))
}

/// The fix that these hunks of the clone, or else all of them, make for the items.
pub(super) async fn take(
    services: &Services,
    relations: Relations<'_>,
    items: &[&Item],
    hunks: Option<&[String]>,
    clone: Option<PathBuf>,
) -> Result<TakenFix> {
    let board = relations.board;
    let clone = clone.map_or_else(|| linked_clone(services, board), |clone| Ok(Some(clone)))?.ok_or_else(|| {
        let repo = &board.key().repo;
        Problem::blocked(
            format!("No clone of {repo} is linked."),
            format!("Link yours. In a terminal, run this inside it, or `redress config set --repo {repo} clone FOLDER`."),
        )
    })?;
    let found = read_for_person(services, board, relations.branch, clone.clone()).await?;
    let patch = chosen(relations, &found, hunks.is_none(), |changes| changes.fix_for(items, hunks))?;
    Ok(TakenFix { clone, patch })
}

/// All changes that neither a fix nor a proposal for another item holds, in the clone that `dir` is in or the linked one.
pub(super) async fn take_unproposed(
    services: &Services,
    relations: Relations<'_>,
    items: &[&Item],
    dir: &Path,
) -> Result<(TakenFix, Receipt)> {
    let board = relations.board;
    let clone =
        clone_at(services, board.key(), dir).await.or(board.settings.clone.clone()).ok_or_else(|| {
            let cause = format!("This does not run in a clone of {}, and none is linked.", board.key().repo);
            Problem::usage(cause, "Give the fix as a patch.")
        })?;
    let mut found = read(services, board, relations.branch, clone.clone()).await?;
    let withheld = withhold(&mut found, |_| true);
    let patch = chosen(relations, &found, true, |changes| changes.without_proposed().fix_for(items, None));
    let patch = patch.map_err(|problem| Problem {
        cause: withheld.iter().fold(problem.cause, |cause, path| format!("{cause} {}", not_taken(path))),
        ..problem
    })?;
    let mut ignored = Vec::new();
    if found.is_checked_out {
        let repo = LocalRepo::open(&services.home.environment, &found.dir).await?;
        let paths = repo.recently_ignored().await.or_log().into_iter().flatten();
        ignored.extend(paths.filter(|path| !may_hold_secrets(path)).take(MAX_IGNORED));
    }
    Ok((TakenFix { clone, patch }, Receipt { withheld, ignored, ..Receipt::default() }))
}

fn chosen(
    relations: Relations,
    found: &Unpublished,
    takes_all: bool,
    choose: impl FnOnce(CheckoutChanges) -> Result<Patch>,
) -> Result<Patch> {
    // Nobody has chosen what to leave out, so a part of the fix must not go missing.
    if takes_all && !found.left_out.is_empty() {
        return Err(Problem::blocked(
            found.left_out.join(" "),
            "Have git ignore it, or push that change yourself.",
        ));
    }
    choose(CheckoutChanges::new(relations, &found.edits)).map_err(|problem| match other_branch(found) {
        Some(note) => Problem { cause: format!("{} {note}", problem.cause), ..problem },
        None => problem,
    })
}

/// A warning for each of the round's fixes that came from a clone which no longer holds it.
pub(super) async fn stale_fixes(services: &Services, board: &Board, commits: &Commits) -> Vec<String> {
    let (mut warnings, mut last) = (Vec::new(), None::<(&PathBuf, Unpublished)>);
    for taken in &board.work.taken {
        let is_its = |item: &&Item| commits.fixes.of(item.id()).is_some() && taken.is_fix_of(&item.work);
        let Some(item) = board.items.iter().find(is_its) else { continue };
        if last.as_ref().is_none_or(|(clone, _)| **clone != taken.clone) {
            let found = read(services, board, &commits.branch, taken.clone.clone()).await.or_log();
            last = found.map(|found| (&taken.clone, found));
        }
        // The uncommitted work of a branch that is not checked out cannot be seen.
        let Some((_, found)) = last.as_ref().filter(|(_, found)| found.is_checked_out) else { continue };
        let at_head = |path: &str| commits.history.whole_file(&commits.branch.head, path);
        let left = code::replay(&taken.patch, &|path| code::file_after(&found.edits, path, &at_head));
        if !left.is_ok_and(|left| left.is_empty()) {
            warnings.push(format!(
                "The fix for “{}” is no longer what your checkout holds, and goes out as it was taken. To change that, take it again or edit it.",
                item.feedback.title
            ));
        }
    }
    warnings
}

/// The root of the clone that `dir` is in, if that is one of the pull request's repository.
pub async fn clone_at(services: &Services, key: &PullKey, dir: &Path) -> Option<PathBuf> {
    let root = LocalRepo::open(&services.home.environment, dir).await.or_log()?.dir;
    services.clones.verify_clone(&key.repo, &root).await.or_log().map(|()| root)
}

/// The commit that any revision names: in the clone that `dir` is in, in the linked one, or in the pull request.
pub async fn commit_named(services: &Services, key: &PullKey, text: &str, dir: &Path) -> Result<CommitId> {
    let (board, text) = (services.boards.load(key)?, text.trim());
    let (repo, branch) = services.clones.branch(&board, &Log::silent()).await?;
    let by_hash = on_branch(&branch, &text.into());
    if by_hash.is_ok() {
        return by_hash;
    }
    let clone = clone_at(services, key, dir).await.or(board.settings.clone.clone());
    let on_pull = text.strip_prefix(&board.pull.head_branch).map(|steps| format!("HEAD{steps}"));
    let revision = on_pull.as_deref().filter(|_| clone.is_none()).unwrap_or(text);
    repo.revision(revision, clone.as_deref(), &branch.head).await?.map_or(by_hash, Ok)
}

async fn read(services: &Services, board: &Board, branch: &Branch, clone: PathBuf) -> Result<Unpublished> {
    let (repo, remote) = (services.clones.repo(board).await?, services.clones.remote(&board.pull).await?);
    repo.linked_to(clone).unpublished(&remote, &branch.head).await
}

/// A new file that may hold secrets is most often one that git was never told to ignore.
async fn read_for_person(
    services: &Services,
    board: &Board,
    branch: &Branch,
    clone: PathBuf,
) -> Result<Unpublished> {
    let mut found = read(services, board, branch, clone).await?;
    let withheld = withhold(&mut found, |edit| edit.before.is_none());
    found.left_out.extend(withheld.iter().map(|path| not_taken(path)));
    Ok(found)
}

/// Takes those of the files that may hold secrets out of the edits, and gives their paths.
fn withhold(found: &mut Unpublished, among: impl Fn(&FileEdit) -> bool) -> Vec<String> {
    found
        .edits
        .extract_if(.., |edit| among(edit) && may_hold_secrets(&edit.path))
        .map(|edit| edit.path)
        .collect()
}

fn not_taken(path: &str) -> String {
    format!("{path} may hold secrets, so it cannot be taken.")
}

fn other_branch(found: &Unpublished) -> Option<String> {
    let note = format!("{} is not checked out there, so only its unpushed commits count.", found.branch);
    (!found.is_checked_out).then_some(note)
}

/// The sample project gets a clone with some edits when one is first asked for.
fn linked_clone(services: &Services, board: &Board) -> Result<Option<PathBuf>> {
    if board.settings.clone.is_some() || !services.accounts.is_sample() {
        return Ok(board.settings.clone.clone());
    }
    let dir = services.home.paths.data.join("checkouts").join(&board.key().repo);
    if !Sample::check_out(&board.pull, &dir)? {
        return Ok(None);
    }
    services.home.config.set(Some(&board.key().repo), "clone", Some(&dir.to_string_lossy()))?;
    Ok(Some(dir))
}
