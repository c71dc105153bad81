//! Deciding, undoing, and the drafts and choices that go with a decision.

pub mod bulk;
pub mod triage;

use crate::board::{Board, Handover, Item, tidy};
use crate::model::{Decided, ItemId, Problem, Result, UPDATE, one_line};
use crate::services::Services;
use crate::services::jobs::background::Trigger;
use crate::wire::{Adjust, AdjustRound, Adjustment, OnItem, OnPull, RoundAdjustment, SaveDraft};

pub async fn undo(services: &Services, request: OnItem) -> Result<()> {
    let board = services.boards.load(&request.pull)?;
    services.boards.reset(&board, &board.group(board.item(&request.id)?))
}

/// Takes back the decision on this item, and not on its duplicates.
pub async fn undo_alone(services: &Services, request: OnItem) -> Result<()> {
    let board = services.boards.load(&request.pull)?;
    services.boards.reset(&board, &[board.item(&request.id)?])
}

pub async fn abort(services: &Services, request: OnPull) -> Result<()> {
    let key = request.pull;
    let board = services.boards.load(&key)?;
    let items: Vec<&Item> =
        board.items.iter().filter(|it| it.in_round && board.frozen(it).is_none()).collect();
    services.home.db.update_work(&key, |work| {
        work.fold = false;
        work.update = None;
        work.restack.clear();
        work.restack_anyway.clear();
        work.request_review = false;
        work.suppressions.clear();
        work.previewed_on = None;
    })?;
    services.boards.reset(&board, &items)
}

pub async fn save_draft(services: &Services, request: SaveDraft) -> Result<()> {
    let board = services.boards.load(&request.pull)?;
    let items = board.group(board.item(&request.id)?);
    let reply = request.text.as_deref().map(tidy).transpose()?.flatten();
    // Typing must not turn a silent decision into one that speaks.
    let sends_it = |decided: &Decided| decided.outcome.draft() == request.decision && !decided.is_wordless();
    for item in &items {
        if item.in_round && item.decided.as_ref().is_some_and(sends_it) {
            services.home.analyses()?.set_reply(board.key(), item.id(), reply.as_deref())?;
        }
    }
    services.boards.change_work(&board, &items, |_, work| {
        match &request.text {
            Some(text) => work.drafts.insert(request.decision, crate::model::normalized(text)),
            None => work.drafts.remove(&request.decision),
        };
    })
}

pub async fn adjust(services: &Services, request: Adjust) -> Result<()> {
    if request.id.as_str() == UPDATE || request.id.is_conflict() {
        return adjust_update(services, request);
    }
    if let (Some(number), Adjustment::Anyway { digest: Some(digest) }) =
        (request.id.restacked(), &request.change)
    {
        services
            .home
            .db
            .update_work(&request.pull, |work| work.restack_anyway.insert(number, digest.clone()))?;
        services.jobs.pull_changed(&request.pull);
        return Ok(());
    }
    let board = services.boards.load(&request.pull)?;
    let item = board.item(&request.id)?;
    let mut items = board.fix_group(item);
    match &request.change {
        // The points of a thread share its resolving.
        Adjustment::Resolve { .. } => items.extend(board.thread_mates(item)),
        Adjustment::Issue { title, body } => return edit_issue(services, &board, item, title, body),
        _ => {}
    }
    if let Adjustment::ThumbsUp { add } = request.change {
        board.frozen(item).map_or(Ok(()), Err)?;
        for member in items.iter().filter(|member| member.in_round) {
            services.home.analyses()?.set_thumbs_up(board.key(), member.id(), add)?;
        }
    }
    let is_about_reply = matches!(
        request.change,
        Adjustment::Choice { .. } | Adjustment::Resolve { .. } | Adjustment::ThumbsUp { .. }
    );
    items.extend(board.with_same_fix(item).filter(|_| !is_about_reply));
    // "Seen" and "publish anyway" name a fix by its digest, so that neither carries over to another change.
    let needs_digests = matches!(request.change, Adjustment::Anyway { .. } | Adjustment::Seen { .. });
    let fixes = if needs_digests { Some(services.clones.fixes(&board, &items).await?) } else { None };
    let digest_of = |item: &Item| Some(fixes.as_ref()?.of(item.id())?.1.change.digest());
    if matches!(&request.change, Adjustment::Seen { digest } if digest_of(item).as_ref() != Some(digest)) {
        let cause =
            "That is not the digest of the fix as it is now, which may have changed since you read it.";
        return Err(Problem::blocked(cause, "Read it again. In a terminal, `redress show` prints it."));
    }
    services.boards.change_work(&board, &items, |item, work| match &request.change {
        Adjustment::Choice { choice } => work.choice = Some(*choice),
        Adjustment::Resolve { resolve } => work.resolve = Some(*resolve),
        Adjustment::ThumbsUp { .. } | Adjustment::Issue { .. } => {}
        Adjustment::Target { commit } => work.target.clone_from(commit),
        Adjustment::Subject { text } => work.subject = text.clone().filter(|text| !text.trim().is_empty()),
        Adjustment::Anyway { digest } => {
            let shown = digest_of(item).filter(|now| digest.as_ref().is_none_or(|it| it == now));
            work.anyway = shown.or(work.anyway.take());
        }
        Adjustment::Seen { digest } => {
            work.seen = Some(digest.clone());
            for written_for in [&mut work.fix_for, &mut work.draft_for].into_iter().flatten() {
                written_for.clone_from(&item.feedback.request_digest);
            }
        }
    })?;
    services.jobs.round_changed(board.key(), item.is_fix() && !is_about_reply);
    Ok(())
}

/// Lets the update, or one of its resolutions, go out as it was shown.
fn adjust_update(services: &Services, Adjust { pull, id, change }: Adjust) -> Result<()> {
    let built = services.home.db.prepared(&pull)?.built.and_then(|built| built.update?.digest);
    let is_known = services.home.db.update_work(&pull, |work| {
        match (change, work.resolutions.get_mut(&id), work.update.as_mut().filter(|_| !id.is_conflict())) {
            (Adjustment::Anyway { digest }, Some(resolution), _) => {
                let shown = digest.or_else(|| work.conflicts.as_ref()?.drops.get(&id).cloned());
                resolution.meant_drop = shown.or(resolution.meant_drop.take());
            }
            (Adjustment::Anyway { digest }, _, Some(update)) => update.anyway = digest.or(built),
            (Adjustment::Seen { digest }, _, Some(update)) => update.seen = Some(digest),
            // Nothing is posted for a conflict, so there is no reply to send or to skip.
            (Adjustment::Choice { .. }, ..) => {}
            _ => return false,
        }
        true
    })?;
    if !is_known {
        return Err(Problem::usage(
            format!("That does not apply to {id}."),
            "Look at the preview for what holds it back.",
        ));
    }
    services.jobs.round_changed(&pull, true);
    Ok(())
}

fn edit_issue(
    services: &Services,
    board: &Board,
    item: &Item,
    title: &Option<String>,
    body: &Option<String>,
) -> Result<()> {
    const MAX_TITLE_CHARS: usize = 256;
    if !item.in_round || !item.decided.as_ref().is_some_and(|decided| decided.follow_up) {
        return Err(Problem::blocked(
            "No follow-up issue is to be filed for this item.",
            "Defer it with one first.",
        ));
    }
    board.frozen(item).map_or(Ok(()), Err)?;
    let title = title.as_deref().map(one_line);
    if title.as_ref().is_some_and(|title| title.chars().count() > MAX_TITLE_CHARS) {
        return Err(Problem::usage(
            format!("An issue's title can hold {MAX_TITLE_CHARS} characters."),
            "Shorten it.",
        ));
    }
    let body = body.as_deref().map(tidy).transpose()?;
    services.boards.change_work(board, &[item], |_, work| {
        if let Some(title) = &title {
            work.issue_title = Some(title.clone()).filter(|title| !title.is_empty());
        }
        if let Some(body) = &body {
            work.issue_body.clone_from(body);
        }
    })?;
    services.jobs.pull_changed(board.key());
    Ok(())
}

/// Answers with the first point.
pub async fn split_into_points(services: &Services, request: OnItem) -> Result<ItemId> {
    let board = services.boards.load(&request.pull)?;
    let item = board.item(&request.id)?;
    board.check_splittable(item)?;
    set_in_points(services, &board, request.id.clone(), true, board.split_work(item)?)?;
    let board = services.boards.load(&request.pull)?;
    let first = board.points_of(&request.id).next().map(|point| point.id().clone());
    Ok(first.unwrap_or(request.id))
}

/// Answers with the item that holds the whole comment now.
pub async fn rejoin_points(services: &Services, request: OnItem) -> Result<ItemId> {
    let board = services.boards.load(&request.pull)?;
    let point = board.item(&request.id)?;
    let whole = board.whole_of(point)?;
    set_in_points(services, &board, whole.clone(), false, board.rejoined_work(&whole)?)?;
    // A follow-up stands for the whole comments before it.
    let follow_up = board.thread_mates(point).into_iter().find(|it| it.feedback.earlier_ids.contains(&whole));
    Ok(follow_up.map_or(whole, |it| it.id().clone()))
}

fn set_in_points(
    services: &Services,
    board: &Board,
    id: ItemId,
    is_cut: bool,
    handover: Handover,
) -> Result<()> {
    services.home.db.update_work(board.key(), |work| {
        work.marks.in_points.insert(id, is_cut);
        handover.apply(work);
    })?;
    services.jobs.emit(Trigger::FeedbackChanged);
    services.jobs.pull_changed(board.key());
    Ok(())
}

pub async fn split(services: &Services, request: OnItem) -> Result<()> {
    let board = services.boards.load(&request.pull)?;
    let is_fix = board.item(&request.id)?.is_fix();
    services.home.db.update_work(board.key(), |work| work.marks.split.insert(request.id))?;
    services.jobs.round_changed(board.key(), is_fix);
    Ok(())
}

pub async fn treat_as_feedback(services: &Services, request: OnItem) -> Result<()> {
    let board = services.boards.load(&request.pull)?;
    board.item(&request.id)?;
    services.home.db.update_work(board.key(), |work| work.marks.as_feedback.insert(request.id))?;
    services.jobs.emit(Trigger::FeedbackChanged);
    services.jobs.pull_changed(board.key());
    Ok(())
}

pub async fn adjust_round(services: &Services, request: AdjustRound) -> Result<()> {
    let board = services.boards.load(&request.pull)?;
    if matches!(request.change, RoundAdjustment::StartAfresh) {
        let fixes: Vec<&Item> =
            board.fix_queue().into_iter().filter(|it| board.frozen(it).is_none()).collect();
        services.boards.reset(&board, &fixes)?;
    }
    services.home.db.update_work(board.key(), |work| match request.change {
        RoundAdjustment::Fold { fold } => work.fold = fold,
        RoundAdjustment::RequestReview { request } => work.request_review = request,
        RoundAdjustment::Restack { number, restack } => {
            work.restack_all = None;
            work.restack.insert(number, restack);
        }
        RoundAdjustment::RestackAll { restack } => work.restack_all = restack,
        RoundAdjustment::Replay | RoundAdjustment::StartAfresh => work.previewed_on = None,
        RoundAdjustment::DropSuppressions => work.suppressions.clear(),
        RoundAdjustment::Release { digest } => drop(work.released.insert(digest)),
    })?;
    services.jobs.pull_changed(&request.pull);
    Ok(())
}
