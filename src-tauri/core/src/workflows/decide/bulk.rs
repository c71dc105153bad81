//! Deciding many items together: what that would do, doing it, and taking it back.

use std::collections::{BTreeMap, BTreeSet};

use crate::board::{
    Board, Item, ResolvedFix, after_decision, after_undo, check_decidable, check_undoable, covered, tidy,
};
use crate::model::{Decided, Decision, ItemId, Outcome, Patch, Problem, PullKey, Result, Route};
use crate::rules::code;
use crate::services::Services;
use crate::trace::OrLog;
use crate::wire::{
    Advice, BeforeDeciding, Decide, DecideMany, DecidedMany, ItemFailure, OnItem, PlanDecisions,
    PlannedDecision, PlannedOutcome, Replaced, RestoreDecisions, WhyLeft,
};

pub async fn plan_decisions(services: &Services, request: PlanDecisions) -> Result<Vec<PlannedDecision>> {
    let mut planned = Vec::new();
    for (key, items) in by_pull(request.items, |at| &at.pull) {
        let board = services.boards.load(&key);
        for at in items {
            let outcome = async { plan_decision(services, loaded(&board)?, &at.id, request.decision).await };
            let outcome = outcome.await.unwrap_or_else(|problem| PlannedOutcome::Refuse { problem });
            planned.push(PlannedDecision { at, outcome });
        }
    }
    Ok(planned)
}

pub async fn decide_many(services: &Services, request: DecideMany) -> Result<DecidedMany> {
    let mut result = DecidedMany::default();
    // A decision on one item needs no tick, because its diff is on screen.
    let ticked = request.ticked.or_else(|| (request.items.len() > 1).then(Vec::new));
    for (key, items) in by_pull(request.items, |one| &one.pull) {
        let board = services.boards.load(&key);
        let (mut done, mut changes_fixes) = (BTreeSet::new(), false);
        for one in &items {
            let outcome = async {
                let board = loaded(&board)?;
                let item = board.item(&one.id)?;
                if let Some(ticked) = &ticked
                    && let Some(patch) = unjudged(services, board, item, one.outcome.decision()).await?
                    && !ticked.contains(&ResolvedFix::Patch(patch).digest())
                {
                    let cause =
                        "Its suggestion has not been judged, and you have not ticked it as it is now.";
                    return Err(Problem::blocked(cause, "Open the item, and read the change."));
                }
                // A duplicate of an item before it is decided already.
                if done.contains(&one.id) {
                    return Ok(());
                }
                changes_fixes |= services.boards.store_decision(board, one)?;
                for member in covered(board, one)? {
                    done.insert(member.id().clone());
                    result.replaced.push(replaced(member, one));
                }
                Ok(())
            };
            if let Err(problem) = outcome.await {
                let at = OnItem { pull: key.clone(), id: one.id.clone() };
                result.failed.push(ItemFailure { at, problem });
            }
        }
        services.jobs.round_changed(&key, changes_fixes);
    }
    Ok(result)
}

pub async fn replaced_by(services: &Services, request: Decide) -> Result<Vec<Replaced>> {
    let board = services.boards.load(&request.pull)?;
    Ok(covered(&board, &request)?.into_iter().map(|item| replaced(item, &request)).collect())
}

pub async fn restore_decisions(services: &Services, request: RestoreDecisions) -> Result<Vec<ItemFailure>> {
    let mut failed = Vec::new();
    for (key, items) in by_pull(request.items, |one| &one.at.pull) {
        let board = services.boards.load(&key);
        let mut changes_fixes = false;
        for one in items {
            match loaded(&board).and_then(|board| restore_decision(services, board, &one)) {
                Ok(()) => {
                    changes_fixes |= [Some(one.by), one.before.outcome].contains(&Some(Outcome::Implement))
                }
                Err(problem) => failed.push(ItemFailure { at: one.at, problem }),
            }
        }
        services.jobs.round_changed(&key, changes_fixes);
    }
    Ok(failed)
}

async fn plan_decision(
    services: &Services,
    board: &Board,
    id: &ItemId,
    chosen: Option<Decision>,
) -> Result<PlannedOutcome> {
    let item = board.item(id)?;
    let outcome = match chosen.map_or_else(|| recommended(services, board, item), |it| Ok(it.into())) {
        Ok(outcome) => outcome,
        Err(why) => return Ok(PlannedOutcome::Leave { why }),
    };
    let decision = outcome.decision();
    board.group(item).into_iter().try_for_each(|member| check_decidable(board, member, outcome))?;
    if let Some(patch) = unjudged(services, board, item, decision).await? {
        let diff = code::diff(&patch);
        return Ok(PlannedOutcome::Read { diff, digest: ResolvedFix::Patch(patch).digest() });
    }
    if decision != Decision::Decline || board.route(item).0 == Route::Nowhere {
        // Offline, what was judged already can still be decided. The window says that its diff is missing.
        let patch = fix_patch(services, board, item, decision).await.or_log().flatten();
        let diff = patch.map(|patch| code::diff(&patch)).unwrap_or_default();
        return Ok(PlannedOutcome::Decide { decision: outcome, reply: None, diff });
    }
    Ok(match board.draft(item, decision) {
        Some(draft) => {
            PlannedOutcome::Decide { decision: outcome, reply: Some(draft.text), diff: Vec::new() }
        }
        None => PlannedOutcome::Leave { why: WhyLeft::NeedsReason },
    })
}

/// The reviewer's change that this decision would take, if neither an analysis nor the person is for it yet.
async fn unjudged(
    services: &Services,
    board: &Board,
    item: &Item,
    decision: Decision,
) -> Result<Option<Patch>> {
    let group = board.fix_group(item);
    let is_judged = item.is_fix()
        || item.advice() == Some(Advice::Implement)
        || group.iter().any(|member| member.work.fix.is_some());
    if is_judged { Ok(None) } else { fix_patch(services, board, item, decision).await }
}

/// The change that this decision would make, if one is at hand.
async fn fix_patch(
    services: &Services,
    board: &Board,
    item: &Item,
    decision: Decision,
) -> Result<Option<Patch>> {
    if decision != Decision::Implement || !board.has_fix(item) {
        return Ok(None);
    }
    let fixes = services.clones.fixes(board, &board.fix_group(item)).await?;
    Ok(match fixes.of(item.id()).map(|(_, fix)| &fix.change) {
        Some(ResolvedFix::Patch(patch)) => Some(patch.clone()),
        Some(_) | None => None,
    })
}

fn recommended(services: &Services, board: &Board, item: &Item) -> std::result::Result<Outcome, WhyLeft> {
    match item.advice() {
        _ if item.decided.is_some() => Err(WhyLeft::Decided),
        _ if board.offer(item).is_some_and(|offer| !offer.proposal.is_dismissed) => Err(WhyLeft::Proposed),
        None => Err(WhyLeft::NoAdvice),
        Some(Advice::Ask) => Err(WhyLeft::NeedsInput),
        // A re-run costs time on the CI system, so each is chosen by itself.
        Some(Advice::Rerun) => Err(WhyLeft::Rerun),
        Some(_) if services.boards.is_stale(board, item) => Err(WhyLeft::Stale),
        Some(Advice::Implement | Advice::Applies) if board.has_fix(item) || board.has_agent => {
            Ok(Outcome::Implement)
        }
        Some(Advice::Implement | Advice::Applies) => Err(WhyLeft::NeedsFix),
        Some(Advice::Decline | Advice::AlreadyFixed) => Ok(Outcome::Decline),
        Some(Advice::Defer) => Ok(Outcome::Defer),
        Some(Advice::Done) => Ok(Outcome::Done),
    }
}

fn restore_decision(services: &Services, board: &Board, replaced: &Replaced) -> Result<()> {
    let Replaced { at, by, before } = replaced;
    let item = board.item(&at.id)?;
    if item.outcome() != Some(*by) {
        let cause = format!("The decision on “{}” has changed since.", item.feedback.title);
        return Err(Problem::blocked(cause, "It was left as it is now. Open it to decide again."));
    }
    check_undoable(board, item)?;
    let analyses = services.home.analyses()?;
    // Only what the bulk action wrote is taken back. A reply that came later stays, as with any undo.
    let reply = item.decided.as_ref().and_then(|decided| decided.reply.clone());
    let later = reply.filter(|reply| ![&before.written, &before.reply].contains(&&Some(reply.clone())));
    match before.outcome {
        None => analyses.reset(board.key(), item.id())?,
        Some(outcome) => {
            let decided = Decided {
                outcome,
                at: before.at,
                reply: later
                    .clone()
                    .filter(|_| outcome == *by && before.executed_at.is_none())
                    .or_else(|| before.reply.clone()),
                until: before.until,
                skips_reply: before.choice == Some(crate::model::Choice::Skip),
                follow_up: before.follow_up,
                thumbs_up: before.thumbs_up,
                request: before.request.clone(),
                fix: before.fix.clone(),
            };
            analyses.decide(&board.pull, &item.feedback, &decided)?;
            // Without `executed_at`, what was published before would join the round again.
            if let Some(at) = before.executed_at {
                analyses.mark_executed(board.key(), item.id(), outcome.decision(), at)?;
            }
        }
    }
    services.boards.change_work(board, &[item], |item, work| {
        match before.outcome.filter(|_| before.executed_at.is_none()) {
            Some(outcome) => after_decision(item, outcome.decision(), work),
            None => after_undo(work),
        }
        (work.choice, work.resolve, work.queued_at) = (before.choice, before.resolve, before.queued_at);
        (work.sent, work.is_stranded) = (before.sent.clone(), before.is_stranded);
        work.drafts.extend(later.clone().map(|reply| (by.draft(), reply)));
        for (decision, draft) in &before.drafts {
            if work.drafts.get(decision) != before.written.as_ref() {
                continue;
            }
            match draft {
                Some(text) => work.drafts.insert(*decision, text.clone()),
                None => work.drafts.remove(decision),
            };
        }
        if before.outcome.is_none_or(|outcome| outcome == Outcome::Defer) {
            work.undo_acceptance();
        }
    })
}

/// `item` is as it stood before `by` was recorded.
fn replaced(item: &Item, by: &Decide) -> Replaced {
    // The file's own decision, so that one which has lapsed comes back as it was too.
    let decided = item.analysis().and_then(|analysis| analysis.decided.as_ref());
    let work = &item.work;
    let written = by.reply.as_deref().and_then(|reply| tidy(reply).ok().flatten());
    let draft = written.as_ref().map(|_| (by.outcome.draft(), work.drafts.get(&by.outcome.draft()).cloned()));
    Replaced {
        at: OnItem { pull: by.pull.clone(), id: item.id().clone() },
        by: by.outcome,
        before: BeforeDeciding {
            outcome: decided.map(|it| it.outcome),
            at: decided.and_then(|it| it.at),
            reply: decided.and_then(|it| it.reply.clone()),
            until: decided.and_then(|it| it.until),
            follow_up: decided.is_some_and(|it| it.follow_up),
            thumbs_up: decided.is_some_and(|it| it.thumbs_up),
            request: decided.and_then(|it| it.request.clone()),
            fix: decided.and_then(|it| it.fix.clone()),
            executed_at: item.analysis().and_then(|analysis| analysis.executed_at),
            queued_at: work.queued_at,
            choice: work.choice,
            resolve: work.resolve,
            sent: work.sent.clone(),
            is_stranded: work.is_stranded,
            drafts: draft.into_iter().collect(),
            written,
        },
    }
}

/// A board that cannot be loaded fails each of its items, and no others.
fn loaded(board: &Result<Board>) -> Result<&Board> {
    board.as_ref().map_err(Problem::clone)
}

/// Groups the items, so that each board is loaded once.
fn by_pull<T>(items: Vec<T>, pull: impl Fn(&T) -> &PullKey) -> BTreeMap<PullKey, Vec<T>> {
    let mut groups: BTreeMap<PullKey, Vec<T>> = BTreeMap::new();
    for item in items {
        groups.entry(pull(&item).clone()).or_default().push(item);
    }
    groups
}
