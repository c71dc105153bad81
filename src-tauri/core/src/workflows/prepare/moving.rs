//! Moving a fix to the pull request below, where that one wrote the lines which it changes.
//!
//! The fix becomes a change of the person's own on the parent. The item waits again, and gets its answer only once that
//! change has been pushed.

use crate::board::{Board, Fixes, Item, ResolvedFix};
use crate::git::objects::Objects;
use crate::log::Log;
use crate::model::{
    Finding, Fix, FixBelow, History, MovedFix, Patch, Problem, ProblemCode, PullKey, PullState, Result,
};
use crate::round::{claimed_fix_below, wanted};
use crate::rules::code;
use crate::services::Services;
use crate::wire::{OnItem, ParentFix};

/// The round's fixes that could be made on the parent instead.
pub async fn parent_fixes(services: &Services, board: &Board, fixes: &Fixes) -> Result<Vec<ParentFix>> {
    let Some(parent) = parent_of(services, board)? else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for item in board.fix_queue() {
        if on_parent(services, (board, item, fixes), &parent).await?.is_some() {
            let (id, title) = (item.id().clone(), item.feedback.title.clone());
            found.push(ParentFix { id, title, parent: parent.key().clone() });
        }
    }
    Ok(found)
}

/// Answers with the change that it has added to the parent's round.
pub async fn move_fix(services: &Services, request: OnItem) -> Result<ParentFix> {
    let board = services.boards.load(&request.pull)?;
    let item = board.item(&request.id)?;
    let refusal = |cause: &str| Problem::blocked(cause, "Publish the fix on this pull request.");
    let parent = parent_of(services, &board)?;
    let parent =
        parent.ok_or_else(|| refusal("This pull request is not stacked on an open one of yours."))?;
    let fixes = services.clones.fixes(&board, &board.fix_queue()).await?;
    let patch = on_parent(services, (&board, item, &fixes), &parent).await?;
    let patch =
        patch.ok_or_else(|| refusal("This item has no fix that changes only lines of the parent."))?;

    let title = item.feedback.title.clone();
    let body =
        format!("A comment on #{} asked for this, and is answered once it is pushed.", board.key().number);
    let change = Finding { body, ..Finding::own_change(&parent.pull, Some(&title), services.home.now()) };
    let id = change.id.clone();
    let request = item.feedback.request_digest.clone();
    let moved =
        MovedFix { number: board.key().number, item: item.id().clone(), request, patch: patch.clone() };
    services.home.db.update_work(parent.key(), |work| {
        work.findings.push(change);
        work.moved_fixes.insert(id.clone(), moved);
    })?;
    let parent = services.boards.load(parent.key())?;
    services.boards.change_work(&parent, &[parent.item(&id)?], |_, work| {
        work.fix = Some(Fix::Edit { patch: patch.clone() });
        work.summary = board.summary(item).map(str::to_owned);
    })?;
    services.boards.implement(parent.key(), &id).await?;
    services.boards.reset(&board, &board.group(item))?;
    Ok(ParentFix { id, title, parent: parent.key().clone() })
}

/// Notes on the board each answer whose fix the parent does not hold, so that the Plan leaves it out.
pub async fn check_fixes_below(services: &Services, board: &mut Board, fetch: bool, log: &Log) -> Result<()> {
    let mut claims = Vec::new();
    for item in board.items.iter().filter(|item| item.in_round) {
        claims.extend(claimed_fix_below(board, item).map(|below| (item.id().clone(), below.clone())));
    }
    for (id, below) in claims {
        let key = board.key().with_number(below.parent);
        let doubt = match holds(services, &key, &below.patch, fetch, log).await {
            Ok(true) => continue,
            Ok(false) => Problem::blocked(
                format!("The reply says that the fix is in #{}, which does not hold it now.", key.number),
                "Undo the decision and fix it again, or write a reply of your own.",
            ),
            Err(problem) if problem.code == ProblemCode::Cancelled => return Err(problem),
            Err(problem) => {
                let cause = format!("Whether #{} holds the fix is not known. {}", key.number, problem.cause);
                Problem { cause, ..problem }
            }
        };
        board.work.fixes_below.insert(id, FixBelow { doubt: Some(doubt), ..below });
    }
    Ok(())
}

/// Whether the pull request is open with the patch on its branch, or was merged with it.
async fn holds(services: &Services, key: &PullKey, patch: &Patch, fetch: bool, log: &Log) -> Result<bool> {
    let (boards, clones) = (&services.boards, &services.clones);
    if fetch || !boards.is_synced(key)? {
        boards.refresh(key).await?;
    }
    let parent = boards.load(key)?;
    let (repo, head) = match parent.pull.state {
        PullState::Closed => return Ok(false),
        PullState::Open => {
            let (repo, branch) = match fetch {
                true => clones.fresh_branch(&parent, log).await?,
                false => clones.branch(&parent, log).await?,
            };
            (repo, branch.head)
        }
        // Its branch may be gone, or may have moved on.
        PullState::Merged => {
            let (repo, remote) = (clones.repo(&parent).await?, clones.remote(&parent.pull).await?);
            let _lock = clones.lock_fetch(key, log).await?;
            repo.fetch_commits(&remote, std::slice::from_ref(&parent.pull.head)).await?;
            (repo, parent.pull.head.clone())
        }
    };
    let history = repo.history()?;
    Ok(!patch.is_empty()
        && history.has(&head)
        && patch.iter().all(|edit| code::outlasts(edit, history.whole_file(&head, &edit.path).as_ref())))
}

fn parent_of(services: &Services, board: &Board) -> Result<Option<Board>> {
    let Some(key) = board.pull.parent() else { return Ok(None) };
    let is_usable = |parent: &Board| parent.pull.is_mine() && parent.closed().is_none();
    let parent = services.boards.is_synced(&key)?.then(|| services.boards.load(&key)).transpose()?;
    Ok(parent.filter(is_usable))
}

/// The item's fix as it applies to the parent's head, if the parent wrote what it changes.
async fn on_parent(
    services: &Services,
    (board, item, fixes): (&Board, &Item, &Fixes),
    parent: &Board,
) -> Result<Option<Patch>> {
    // Checks run on a change of the person's own unasked, so code that they have not seen must not become one.
    let may_run = wanted(board, item, fixes).is_some_and(|fix| fix.may_run);
    let is_movable = may_run && !item.feedback.source.posts_nothing() && board.frozen(item).is_none();
    let Some((_, fix)) = fixes.of(item.id()).filter(|_| is_movable) else { return Ok(None) };
    let ResolvedFix::Patch(patch) = &fix.change else { return Ok(None) };
    let (repo, branch) = services.clones.branch(parent, &Log::silent()).await?;
    let history = repo.history()?;
    let Ok(patch) = code::replay(patch, &|path| history.whole_file(&branch.head, path)) else {
        return Ok(None);
    };
    Ok(Objects::open(repo.bare())?.has_written(&branch, &patch)?.then_some(patch))
}
