//! Shows the person a proposal of their own agent, and accepts or dismisses it.

use std::collections::BTreeMap;

use super::agent::flags;
use super::resolving;
use super::saving::save_fix;
use crate::board::{Board, Item, Offer, Relations, ResolvedFix, stale};
use crate::model::{
    FileEdit, Fix, ItemId, Outcome, Patch, Problem, ProblemCode, ProposedCode, Result, Route, digest,
};
use crate::round::Fit;
use crate::rules::{code, reply};
use crate::services::Services;
use crate::wire::{
    AcceptProposal, Decide, DismissProposal, Entry, NewFix, OnItem, ProposalMate, ProposalRow, ProposalView,
    SaveFix,
};

pub async fn proposal(services: &Services, request: OnItem) -> Result<Option<ProposalView>> {
    let board = services.boards.load(&request.pull)?;
    let Some(offer) = board.offer(board.item(&request.id)?) else { return Ok(None) };
    Ok(Some(review(services, &board, offer).await.0))
}

pub async fn dismiss_proposal(services: &Services, request: DismissProposal) -> Result<()> {
    let DismissProposal { pull, version, is_dismissed } = request;
    let key = services.boards.current_key(&pull)?;
    let is_there = services.boards.change_proposal(&key, &version, |it| it.is_dismissed = is_dismissed)?;
    is_there.then_some(()).ok_or_else(changed)
}

pub async fn accept_proposal(services: &Services, request: AcceptProposal) -> Result<()> {
    let board = services.boards.load(&request.pull)?;
    let offer =
        board.offer(board.item(&request.id)?).filter(|it| !it.proposal.is_dismissed).ok_or_else(changed)?;
    let (view, patch) = review(services, &board, offer).await;
    view.obstacle.map_or(Ok(()), Err)?;
    if view.digest != request.digest {
        return Err(changed());
    }
    let (proposal, pull) = (offer.proposal, board.key().clone());
    let offers = included(&board, offer);
    for Offer { item, target, .. } in &offers {
        services.boards.change_work(&board, &board.group(item), |_, work| {
            work.note_acceptance(proposal, target.reply.as_deref())
        })?;
    }
    let (id, read) = (offer.item.id().clone(), Some(offer.target.request.clone()));
    match proposal.code.clone() {
        Some(ProposedCode::Resolution { resolution }) => {
            return resolving::accept(services, OnItem { pull, id }, *resolution).await;
        }
        Some(ProposedCode::Patch { patch, clone }) => {
            let also = Some(offers[1..].iter().map(|it| it.item.id().clone()).collect());
            let (fix, summary) = (NewFix::Accepted { patch, clone }, proposal.summary.clone());
            save_fix(services, SaveFix { pull: pull.clone(), id, fix, also, summary, read }).await?;
        }
        None => {}
    }
    if !patch.is_empty() {
        let (now, seen) = (services.boards.load(&pull)?, ResolvedFix::Patch(patch).digest());
        let items: Vec<&Item> = offers.iter().map(|it| now.item(it.item.id())).collect::<Result<_>>()?;
        let members = Vec::from_iter(items.into_iter().flat_map(|item| now.group(item)));
        services.boards.change_work(&now, &members, |_, work| work.seen = Some(seen.clone()))?;
    }
    for Offer { item, target, .. } in offers {
        let plain = Decide::new(OnItem { pull: pull.clone(), id: item.id().clone() }, proposal.outcome);
        services
            .boards
            .decide(Decide { reply: target.reply.clone(), read: Some(target.request.clone()), ..plain })
            .await?;
    }
    Ok(())
}

fn changed() -> Problem {
    Problem::new(
        ProblemCode::PreviewChanged,
        "The proposal has changed since it was shown.",
        "Read it as it is now.",
    )
}

/// The items that accepting decides, led by the one that it is accepted on.
fn included<'a>(board: &'a Board, offer: Offer<'a>) -> Vec<Offer<'a>> {
    let others =
        board.offers_of(offer.proposal).filter(|it| it.target != offer.target && board.is_unanswered(*it));
    [offer].into_iter().chain(others).collect()
}

/// The proposal as it is shown, with the patch of its diff. Accepting works from this too, so the two cannot differ.
async fn review(services: &Services, board: &Board, offer: Offer<'_>) -> (ProposalView, Patch) {
    let Offer { proposal, target, item } = offer;
    let read = match proposal.resolution() {
        Some(resolution) => Ok((Vec::from_iter(resolution.change()), Fit::Fits)),
        None if proposal.outcome == Outcome::Implement => fitted(services, board, offer).await,
        None => Ok((Vec::new(), Fit::Fits)),
    };
    // Without the branch it can still be read and dismissed.
    let unread = read.as_ref().err().cloned();
    let (patch, fit) = read.unwrap_or_else(|_| (proposal.patch().cloned().unwrap_or_default(), Fit::Fits));
    let waits = (fit == Fit::Waits).then(|| {
        Problem::blocked("This fix builds on the proposal for another item.", "Accept that one first.")
    });
    let outdated = board.outdated(proposal).or(fit.misfit().map(stale));
    let offers = included(board, offer);
    let refusal =
        |it: &Offer| board.check_proposable(it.item, proposal.outcome, proposal.code.is_some()).err();
    let is_stale = outdated.is_some();
    let obstacle = outdated.or(unread).or(waits).or_else(|| offers.iter().find_map(refusal));

    let mate = |it: Offer| ProposalMate {
        id: it.item.id().clone(),
        title: it.item.feedback.title.clone(),
        is_included: board.is_unanswered(it),
        reply: it.target.reply.clone(),
    };
    let has_other_fix = |it: &Offer| board.fix_holder(it.item).work.fix.is_some();
    let (version, change) = (proposal.version(), code::unified(&patch));
    let parts = offers.iter().map(|it| it.item.id().as_str()).chain([version.as_str(), &change]);
    let view = ProposalView {
        row: ProposalRow::of(proposal, is_stale),
        digest: digest(&Vec::from_iter(parts), 16),
        version,
        summary: proposal.summary.clone(),
        reply: target.reply.clone().or_else(|| usual_reply(board, offer)),
        has_own_reply: target.reply.is_some(),
        diff: code::diff(&patch),
        flags: flagged(&patch, item),
        replaces_fix: proposal.patch().is_some() && offers.iter().any(has_other_fix),
        revises: revised(board, &offers),
        others: board.offers_of(proposal).filter(|it| it.target != target).map(mate).collect(),
        obstacle,
    };
    (view, patch)
}

fn revised(board: &Board, offers: &[Offer]) -> Vec<Vec<ItemId>> {
    let mut groups: BTreeMap<String, Vec<ItemId>> = BTreeMap::new();
    for item in offers.iter().map(|it| it.item).filter(|item| item.is_fix() && board.has_fix(item)) {
        let fix = board.fix_holder(item).work.fix_digest().unwrap_or_else(|| item.id().to_string());
        groups.entry(fix).or_default().push(item.id().clone());
    }
    groups.into_values().collect()
}

/// With no network, the branch as it was last fetched serves.
async fn fitted(services: &Services, board: &Board, offer: Offer<'_>) -> Result<(Patch, Fit)> {
    let (repo, branch) = services.clones.known_branch(board).await?;
    let relations = Relations { board, branch: &branch, history: &repo.history()? };
    let patch = offer.proposal.patch().cloned().or_else(|| relations.patch(offer.item));
    Ok((patch.unwrap_or_default(), Fit::of(relations, offer)))
}

/// What a fix is answered with where the agent wrote no reply.
fn usual_reply(board: &Board, Offer { proposal, item, .. }: Offer) -> Option<String> {
    let typed = board.draft(item, Outcome::Implement).map(|draft| draft.text);
    let generated = proposal.patch().map(|_| reply::for_fix(proposal.summary.as_deref(), false));
    typed
        .or(generated)
        .filter(|_| proposal.outcome == Outcome::Implement && board.route(item).0 != Route::Nowhere)
}

/// Repeats the flags of the round's accepted proposals, once for a fix that several items share.
pub(super) fn flag_warnings(board: &Board, entries: &[Entry]) -> Vec<String> {
    let warning = |entry: &Entry| {
        let item = board.item(&entry.id).ok().filter(|item| item.is_fix())?;
        let work = &board.fix_holder(item).work;
        let (source, Fix::Edit { patch }) = (work.fix_proposed_by()?, work.fix.as_ref()?) else {
            return None;
        };
        let flags = Some(flagged(patch, item).join(" ")).filter(|flags| !flags.is_empty())?;
        Some(format!("Look closely at the fix of “{}” that {source} proposed: {flags}", entry.title))
    };
    let leads = entries.iter().filter(|entry| entry.lead.as_ref().is_none_or(|lead| *lead == entry.id));
    leads.filter_map(warning).collect()
}

/// The person's agent ranges as they told it to, so a file counts for what it is and not for where it lies.
fn flagged(patch: &[FileEdit], item: &Item) -> Vec<String> {
    let paths = Vec::from_iter(patch.iter().map(|edit| edit.path.as_str()));
    if item.is_conflict() { Vec::new() } else { flags(patch, &paths, &[]) }
}
