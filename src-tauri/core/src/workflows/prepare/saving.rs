//! Stores a fix that the person made or chose, for one item or for several, and decides Implement.

use jiff::SignedDuration;

use super::editing::edited;
use super::resolving::save_resolution;
use super::taking;
use crate::board::{Board, Fixes, Item, Relations, ResolvedFix, after_edit, check_decidable, check_read};
use crate::git::Repo;
use crate::log::Log;
use crate::model::{
    Branch, CommitId, Decision, FileEdit, Finding, Fix, ItemId, OpenTree, Patch, Problem, Result, Source,
    TakenFix,
};
use crate::round::Layers;
use crate::rules::{code, subject};
use crate::services::Services;
use crate::services::clones::tree_name;
use crate::wire::{AddChange, NewFix, OnItem, SaveFix};

/// A new fix, and what follows from the way in which it was made.
#[derive(Default)]
struct Made<'a> {
    /// Absent for the reviewer's proposal.
    fix: Option<Fix>,
    /// The item that it is a copy from. That one keeps the fix as it has it.
    source: Option<&'a Item>,
    /// The items that get it without being named.
    sharing: Vec<&'a Item>,
    /// The items that shared the fix, and that it may no longer answer. They wait again.
    uncovered: Vec<&'a Item>,
    /// It edits or extends the fix that the first item had, so the line on what it does stays.
    is_revision: bool,
    work_tree: Option<OpenTree>,
    taken: Option<TakenFix>,
}

impl Made<'_> {
    fn of(fix: Fix) -> Self {
        Self { fix: Some(fix), ..Self::default() }
    }

    fn of_patch(patch: Patch) -> Result<Self> {
        Ok(Self::of(Fix::Edit { patch: checked_patch(patch)? }))
    }
}

pub async fn save_fix(services: &Services, request: SaveFix) -> Result<bool> {
    let also = request.also.as_deref().unwrap_or_default();
    if request.id.is_conflict() && also.is_empty() {
        let at = OnItem { pull: request.pull, id: request.id };
        return save_resolution(services, at, request.fix).await.map(|()| false);
    }
    let board = services.boards.load(&request.pull)?;
    let ids = [&request.id].into_iter().chain(request.also.iter().flatten());
    let named: Vec<&Item> = ids.map(|id| board.item(id)).collect::<Result<_>>()?;
    named.iter().try_for_each(|item| check_changeable(&board, item))?;
    let (item, typed) = (named[0], subject::summary(request.summary.as_deref())?);
    check_read(item, request.read.as_deref())?;
    let (repo, branch) = services.clones.branch(&board, &Log::silent()).await?;
    let relations = Relations { board: &board, branch: &branch, history: &repo.history()? };
    let Some(made) = make(services, &repo, relations, &named, request.fix).await? else {
        return undo_fix(services, &board, item).await.map(|()| false);
    };
    let Made { fix, source, sharing, uncovered, is_revision, work_tree, taken } = made;
    let (is_typed, old_line) = (request.summary.is_some(), board.summary(item));
    let is_own = source.is_some_and(|it| it.id() == item.id());
    let inherited = match source {
        Some(source) if !is_own => board.summary(source),
        _ => old_line.filter(|_| !is_typed && (is_own || is_revision)),
    };
    let summary = typed.or(inherited.map(str::to_owned));
    // A change of the line alone goes to the items that share the fix and had the same line.
    let mut reworded = Vec::new();
    if is_typed && (is_own || (fix.is_some() && fix == board.fix_holder(item).work.fix)) {
        reworded.extend(relations.sharing(item).into_iter().chain(board.with_same_fix(item)));
        reworded.retain(|other| board.summary(other) == old_line);
    }
    sharing.iter().chain(&reworded).try_for_each(|item| check_changeable(&board, item))?;
    let is_among = |items: &[&Item], one: &Item| items.iter().any(|it| it.id() == one.id());
    let keeps_own_line = |one: &Item| {
        is_among(&sharing, one) && board.summary(one) != old_line && !(is_typed && is_among(&named, one))
    };

    // Duplicates share one fix, so only the first of each group gets this one.
    let mut holders: Vec<&Item> = Vec::new();
    for one in source
        .filter(|source| named.iter().any(|it| it.id() == source.id()))
        .into_iter()
        .chain(named.iter().copied())
        .chain(sharing.iter().copied())
    {
        if !holders.iter().any(|it| it.id() == one.id() || it.duplicates.contains(one.id())) {
            holders.push(one);
        }
    }
    let members: Vec<&Item> = holders.iter().flat_map(|holder| board.group(holder)).collect();
    let is_source = |member: &Item| {
        source.is_some_and(|it| it.id() == member.id() || it.duplicates.contains(member.id()))
    };
    let first = source.unwrap_or(item);
    if !reworded.is_empty() {
        services.boards.change_work(&board, &reworded, |member, work| {
            work.summary = summary.clone().filter(|_| board.fix_holder(member).id() == member.id());
        })?;
    }
    let is_unread = |one: &&Item| {
        let holder = board.fix_holder(one);
        relations.patch(holder).is_some_and(|patch| holder.is_unread_proposal(&patch))
    };
    let has_unread_part = source.iter().any(is_unread) || (is_revision && holders.iter().any(is_unread));
    // The copies come straight after the first, so that each applies to the code that the fix was made on.
    let queued_at = first.work.queued_at.and_then(|at| at.checked_add(SignedDuration::from_nanos(2)).ok());
    services.boards.change_work(&board, &members, |member, work| {
        let is_holder = holders.iter().any(|it| it.id() == member.id());
        if !is_source(member) {
            if is_holder {
                work.replace_fix(fix.clone(), board.has_proposal(member));
                let others = board
                    .group(member)
                    .into_iter()
                    .filter(|it| it.id() != member.id() && it.work.fix.is_some());
                others.for_each(|other| work.keep_former(other.work.current_fix()));
            } else {
                work.fix = None;
            }
            after_edit(&members, work);
            source.inspect(|source| work.copy_report(&board.fix_holder(source).work));
            if has_unread_part && is_holder {
                work.mark_unread();
            }
        }
        if is_holder && keeps_own_line(member) {
            work.summary = board.summary(member).map(str::to_owned);
        } else if !is_holder || is_typed || summary.is_some() {
            work.summary = summary.clone().filter(|_| is_holder);
        }
        if member.id() == item.id() {
            work.work_tree = work_tree.clone().or(work.work_tree.take());
        }
        if member.id() != first.id() && !member.duplicates.contains(first.id()) {
            work.queued_at = queued_at;
        }
    })?;
    let mut renamed = [holders.as_slice(), &reworded].concat();
    renamed.retain(|one| !keeps_own_line(one));
    name_changes(services, &board, &renamed, summary.as_deref(), fix.as_ref())?;
    if let Some(taken) = taken {
        services.home.db.update_work(board.key(), |work| work.note_taken(taken))?;
    }
    if !uncovered.is_empty() {
        services.boards.reset(&board, &uncovered)?;
    }
    for holder in &holders {
        services.boards.implement(board.key(), holder.id()).await?;
    }
    Ok(!is_source(item) && board.fix_holder(item).work.fix != fix && board.has_fix(item))
}

pub async fn add_change(services: &Services, request: AddChange) -> Result<ItemId> {
    let AddChange { pull, summary, fix } = request;
    let board = services.boards.load(&pull)?;
    board.closed().map_or(Ok(()), Err)?;
    let title = subject::summary(summary.as_deref())?;
    let change = Finding::own_change(&board.pull, title.as_deref(), services.home.now());
    let id = change.id.clone();
    services.home.db.update_work(board.key(), |work| work.findings.push(change))?;
    let saved = match fix {
        Some(fix) => {
            save_fix(services, SaveFix { pull, id: id.clone(), fix, also: None, summary, read: None })
                .await
                .map(drop)
        }
        None => Ok(()),
    };
    if saved.is_err() {
        services.home.db.update_work(board.key(), |work| work.findings.retain(|finding| finding.id != id))?;
    }
    services.jobs.pull_changed(board.key());
    saved.map(|()| id)
}

fn check_changeable(board: &Board, item: &Item) -> Result<()> {
    if item.is_conflict() {
        return Err(Problem::usage("A conflict shares no fix with another item.", "Resolve it by itself."));
    }
    check_decidable(board, item, Decision::Implement)?;
    // The editor cannot know yet whether the branch holds the old fix, so a new one could clash with it.
    if board.run.as_ref().is_some_and(|run| run.has_begun(item.id())) {
        let cause = format!("Publishing has begun for “{}”, so its fix stands.", item.feedback.title);
        return Err(Problem::blocked(cause, "Let that run finish, or resume it."));
    }
    Ok(())
}

/// Absent for the previous fix, which is brought back and not made.
async fn make<'a>(
    services: &Services,
    repo: &Repo,
    relations: Relations<'a>,
    named: &[&'a Item],
    way: NewFix,
) -> Result<Option<Made<'a>>> {
    let (Relations { board, branch, history }, item) = (relations, named[0]);
    Ok(Some(match way {
        NewFix::Previous => return Ok(None),
        NewFix::Resolve { .. } => return board.conflict(item.id()).map(|_| None),
        NewFix::Proposal if !named.iter().all(|item| board.has_proposal(item)) => {
            let cause = "The comment proposes no change, so the fix stays as it is.";
            return Err(Problem::blocked(cause, "Edit the fix, or decline the item."));
        }
        NewFix::Proposal => Made::default(),
        NewFix::EarlierSuggestion => {
            let cause = "No earlier suggestion of this thread applies to the branch.";
            let patch = board.earlier_suggestion(item, branch, history);
            Made::of_patch(patch.ok_or_else(|| Problem::blocked(cause, "Make the fix in the editor."))?)?
        }
        NewFix::Edit { files } => {
            revised(relations, named, edited(Layers::under(board, item, branch, history).own, files)?)?
        }
        NewFix::WorkTree => {
            let open = item.work.work_tree.as_ref().ok_or_else(|| {
                Problem::blocked("No work tree is open for this item.", "Open it in your editor first.")
            })?;
            let patch = repo.work_tree_changes(&tree_name(board, item), &open.from).await?;
            let work_tree = Some(OpenTree { agreed: Some(patch.clone()), ..open.clone() });
            Made { work_tree, ..revised(relations, named, patch)? }
        }
        NewFix::SameAs { item } => copied(relations, board.item(&item)?)?,
        NewFix::JoinedWith { item: other } => {
            let other = board.item(&other)?;
            let (theirs, own) = relations.patch(other).zip(relations.patch(item)).ok_or_else(|| {
                Problem::blocked(
                    "Only two changes to the code can be joined.",
                    "Make a fix for each item first.",
                )
            })?;
            let patch = code::joined(&theirs, &own, &|path| history.whole_file(&branch.head, path));
            let sharing = [vec![other], relations.sharing(other), relations.sharing(item)].concat();
            Made { sharing, is_revision: true, ..Made::of(Fix::Edit { patch }) }
        }
        NewFix::Checkout { hunks, clone } => {
            let taken = taking::take(services, relations, named, hunks.as_deref(), clone).await?;
            let made = brought(relations, named, taken.patch.clone())?;
            Made { taken: Some(taken), ..made }
        }
        NewFix::Patch { text } => {
            let earlier = Layers::under(board, item, branch, history).earlier();
            brought(relations, named, repo.read_patch(&text, &branch.head, &earlier).await?)?
        }
        NewFix::Accepted { patch, clone } => {
            let taken = clone.map(|clone| TakenFix { clone, patch: patch.clone() });
            // It goes to the items that were shown with it, and changes no other's fix or decision.
            Made { taken, ..Made::of_patch(patch)? }
        }
        NewFix::Pushed { commit } => Made::of(Fix::Pushed { commit: on_branch(branch, &commit)? }),
        NewFix::Reword { message, .. } if message.trim().is_empty() => {
            return Err(Problem::usage("A commit message cannot be empty.", "Write the new message."));
        }
        NewFix::Reword { commit, message } => {
            Made::of(Fix::Reword { commit: on_branch(branch, &commit)?, message })
        }
    }))
}

pub(super) fn is_named(named: &[&Item], other: &Item) -> bool {
    named.iter().any(|it| it.id() == other.id() || it.duplicates.contains(other.id()))
}

/// A patch from outside. It is a new version of the first item's fix if it changes one of the same files.
fn brought<'a>(relations: Relations<'a>, named: &[&'a Item], patch: Patch) -> Result<Made<'a>> {
    let old = relations.patch(named[0]).unwrap_or_default();
    let is_version = old.iter().any(|edit| patch.iter().any(|it| it.path == edit.path));
    if is_version { shared_out(relations, named, patch) } else { Made::of_patch(patch) }
}

/// What an editor made of the first item's fix.
fn revised<'a>(relations: Relations<'a>, named: &[&'a Item], mut patch: Patch) -> Result<Made<'a>> {
    let (Relations { board, branch, history }, item) = (relations, named[0]);

    // The editor showed the earlier fixes of the other named items, and this one takes their place.
    let (replaced, kept): (Vec<&Item>, Vec<&Item>) = Layers::earlier_items(board, item, branch, history)
        .into_iter()
        .partition(|other| is_named(named, other));
    if !replaced.is_empty() {
        let (shown, base) =
            (Layers::under(board, item, branch, history), Layers::of(board, &kept, branch, history));
        let mut whole = code::between(&base.earlier(), &shown.earlier());
        whole.retain(|edit| patch.iter().all(|it| it.path != edit.path));
        let edits = code::replay_parts(&patch, &|path| shown.base(path), code::OnConflict::Mark);
        whole.extend(edits.into_iter().map(|edit| FileEdit { before: base.base(&edit.path), ..edit }));
        patch = whole;
    }
    shared_out(relations, named, patch)
}

/// A new version of the first item's fix, which goes to every item that shares that fix and that it still answers.
fn shared_out<'a>(relations: Relations<'a>, named: &[&'a Item], patch: Patch) -> Result<Made<'a>> {
    let old = relations.patch(named[0]).unwrap_or_default();
    let is_covered = |other: &&Item| is_named(named, other) || relations.still_covers(&old, &patch, other);
    let (sharing, uncovered) = relations.sharing(named[0]).into_iter().partition(is_covered);
    Ok(Made { sharing, uncovered, is_revision: !old.is_empty(), ..Made::of_patch(patch)? })
}

fn copied<'a>(Relations { board, branch, history }: Relations<'a>, source: &'a Item) -> Result<Made<'a>> {
    let fixes = Fixes::derive(board, &board.fix_group(source), branch, history);
    let fix = match fixes.of(source.id()).map(|(_, fix)| &fix.change) {
        Some(ResolvedFix::Patch(patch)) => Fix::Edit { patch: patch.clone() },
        Some(ResolvedFix::OnBranch(commit)) => Fix::Pushed { commit: commit.clone() },
        Some(ResolvedFix::Reword { commit, message }) => {
            Fix::Reword { commit: commit.clone(), message: message.clone() }
        }
        Some(ResolvedFix::Held(_) | ResolvedFix::Shared(_)) | None => {
            let cause = format!("“{}” has no fix that applies.", source.feedback.title);
            return Err(Problem::blocked(cause, "Make its fix first, or name the commit that holds it."));
        }
    };
    Ok(Made { source: Some(source), ..Made::of(fix) })
}

/// A change of the person's own has no comment to take a title from, so it is called after its fix.
fn name_changes(
    services: &Services,
    board: &Board,
    items: &[&Item],
    summary: Option<&str>,
    fix: Option<&Fix>,
) -> Result<()> {
    let title = match (summary, fix) {
        (Some(summary), _) => summary.to_owned(),
        (None, Some(Fix::Edit { patch })) => {
            subject::for_own_change(&Vec::from_iter(patch.iter().map(|it| &*it.path)))
        }
        (None, _) => return Ok(()),
    };
    for item in items.iter().filter(|item| item.feedback.source == Source::Change) {
        services.home.db.update_work(board.key(), |work| {
            work.findings
                .iter_mut()
                .filter(|it| it.id == *item.id())
                .for_each(|it| it.title.clone_from(&title));
        })?;
    }
    Ok(())
}

/// Brings back the fix that was replaced last, for all who shared that one too. It makes no decision where there is none.
async fn undo_fix(services: &Services, board: &Board, item: &Item) -> Result<()> {
    let holder = board.holder_of_previous(item).ok_or_else(|| {
        Problem::blocked("This item has had no other fix.", "Edit the fix, or take back the decision.")
    })?;
    let previous = |item: &Item| item.work.previous_fix().and_then(|former| former.fix.clone());
    let had_same = |other: &&Item| previous(other).is_some() && previous(other) == previous(holder);
    let holders = Vec::from_iter([holder].into_iter().chain(board.with_same_fix(item).filter(had_same)));
    services.boards.change_work(board, &holders, |_, work| work.undo_fix())?;
    if item.is_fix() {
        return services.boards.implement(board.key(), item.id()).await;
    }
    services.jobs.round_changed(board.key(), holders.len() > 1);
    Ok(())
}

/// Refuses a patch that changes nothing, or that still holds conflict markers.
pub(super) fn checked_patch(patch: Patch) -> Result<Patch> {
    if let Some(cause) = code::unsettled_cause(&patch) {
        return Err(Problem::blocked(
            cause,
            "Keep what is right of both sides, remove the rest, and save again.",
        ));
    }
    if patch.is_empty() {
        let cause = "Nothing has changed, so there is no fix to keep.";
        return Err(Problem::usage(cause, "Make the change, then save it."));
    }
    Ok(patch)
}

/// Takes a hash of any length that names exactly one of the pull request's commits.
pub(super) fn on_branch(branch: &Branch, commit: &CommitId) -> Result<CommitId> {
    let prefix = commit.as_str().trim().to_lowercase();
    let named: Vec<&CommitId> = branch.commits.iter().filter(|id| id.as_str().starts_with(&prefix)).collect();
    match named[..] {
        [only] if prefix.len() >= 4 => Ok(only.clone()),
        _ => Err(Problem::blocked(
            format!("{commit} is not a commit of this pull request on the remote."),
            "Push it, sync, and choose it again. In a terminal, `--from-checkout` takes a commit that is not pushed.",
        )),
    }
}
