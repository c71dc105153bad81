//! Takes a proposal from the person's own agent. Nothing here decides, or touches an item's work.

use super::saving::{checked_patch, is_named};
use super::{resolving, taking};
use crate::agent::may_hold_secrets;
use crate::board::{Board, Item, Relations, check_read, tidy};
use crate::git::Repo;
use crate::log::Log;
use crate::model::{
    FileEdit, Outcome, Patch, Problem, Proposal, ProposedCode, Result, Route, first_chars, has_marker,
    one_line,
};
use crate::reading::to_terminal;
use crate::round::{Fit, Layers, check_proposed_reply, overlapping, with_proposals};
use crate::rules::credentials::Screen;
use crate::rules::{code, subject};
use crate::services::Services;
use crate::wire::{Propose, Proposed, Receipt};

const MAX_SOURCE_CHARS: usize = 40;
const MAX_PATCH_BYTES: usize = 1 << 20;
/// Accepting counts as having seen the whole diff, so all of it has to fit on the page.
const MAX_CHANGED_LINES: u32 = 10_000;
/// The files are stored whole, before and after.
const MAX_FILE_BYTES: usize = 8 << 20;

pub async fn propose(services: &Services, request: Propose) -> Result<Receipt> {
    let board = services.boards.load(&request.pull)?;
    let mut items: Vec<&Item> = Vec::new();
    for (id, read) in &request.items {
        let item = board.item(id)?;
        check_read(item, read.as_deref()).map_err(|problem| Problem {
            next_step: "Read it as it is now, and propose again.".into(),
            ..problem
        })?;
        // One proposal serves a whole group of duplicates.
        if !is_named(&items, item) {
            items.push(item);
        }
    }
    let Some(&item) = items.first() else { return Err(Problem::usage("No item is named.", "Give its id.")) };
    let source = first_chars(&one_line(&to_terminal(&request.source)), MAX_SOURCE_CHARS);
    let blank = Proposal {
        source: if source.is_empty() { "your agent".to_owned() } else { source },
        targets: items.iter().map(|item| board.proposal_target(item, None)).collect(),
        outcome: Outcome::Implement,
        summary: None,
        code: None,
        is_dismissed: false,
        misfit: None,
    };
    let (summary, text, dir) = match request.what {
        Proposed::Reply { outcome, reply } => {
            return propose_reply(services, &board, item, Proposal { outcome, ..blank }, &reply).await;
        }
        Proposed::Patch { summary, text } => (summary, Some(text), None),
        Proposed::Checkout { summary, dir } => (summary, None, Some(dir)),
    };
    let summary = subject::summary(Some(&to_terminal(&summary)))?
        .ok_or_else(|| Problem::usage("The summary is empty.", "Say in one line what the fix does."))?;
    if text.as_ref().is_some_and(|text| text.len() > MAX_PATCH_BYTES) {
        return Err(too_large(format!("A patch can hold {} MB", MAX_PATCH_BYTES >> 20)));
    }
    items.iter().try_for_each(|item| board.check_proposable(item, Outcome::Implement, true))?;
    check_sendable(services, &board, item, Outcome::Implement, &summary).await?;
    if items.iter().any(|item| item.is_conflict()) {
        let text = text.filter(|_| items.len() == 1).ok_or_else(|| {
            let cause = "A conflict shares no fix with another item, and its markers are in no checkout.";
            Problem::usage(cause, "Name it alone, with a patch against the file with its markers.")
        })?;
        let resolution = resolving::from_patch(services, &board, item, &text, &summary).await?;
        check_no_secrets(resolution.change().as_slice())?;
        let code = Some(ProposedCode::Resolution { resolution: Box::new(resolution) });
        return services.boards.store_proposal(&board, Proposal { summary: Some(summary), code, ..blank });
    }

    let (repo, branch) = services.clones.branch(&board, &Log::silent()).await?;
    let relations = Relations { board: &board, branch: &branch, history: &repo.history()? };
    let mut sharing = items.iter().filter(|item| item.is_fix()).flat_map(|item| relations.sharing(item));
    if let Some(other) = sharing.find(|other| !is_named(&items, other)) {
        let cause = format!("The fix that this would replace also answers {}.", other.id());
        return Err(Problem::usage(cause, "Name that item too, and propose one fix for all of them."));
    }
    let (patch, clone, left_out) = match dir {
        Some(dir) => {
            let (taken, left_out) = taking::take_unproposed(services, relations, &items, &dir).await?;
            (taken.patch, Some(taken.clone), left_out)
        }
        None => {
            (read_patch(&repo, relations, item, &text.unwrap_or_default()).await?, None, Receipt::default())
        }
    };
    check_no_secrets(&patch)?;
    let code = Some(ProposedCode::Patch { patch: checked_size(checked_patch(patch)?)?, clone });
    let stored = store_fitting(services, relations, Proposal { summary: Some(summary), code, ..blank })?;
    Ok(Receipt { withheld: left_out.withheld, ignored: left_out.ignored, ..stored })
}

async fn propose_reply(
    services: &Services,
    board: &Board,
    item: &Item,
    mut proposal: Proposal,
    text: &str,
) -> Result<Receipt> {
    let outcome = proposal.outcome;
    let text = tidy(text)?.map(|text| to_terminal(&text));
    if text.as_deref().is_some_and(has_marker) {
        return Err(Problem::usage("The reply holds one of Redress's hidden markers.", "Leave that out."));
    }
    let own_fix = (board.work.proposals.iter())
        .filter(|it| outcome == Outcome::Implement && it.source == proposal.source && it.patch().is_some())
        .filter(|it| !it.is_dismissed && board.outdated(it).is_none())
        .flat_map(|it| board.offers_of(it))
        .find(|offer| board.group(item).iter().any(|it| it.id() == offer.item.id()));
    board.check_proposable(item, outcome, false)?;
    let (route, why_nowhere) = board.route(item);
    if let Some(why) = why_nowhere.filter(|_| route == Route::Nowhere && outcome.is_reply()) {
        return Err(Problem::usage(why, "Propose a fix, or another outcome, such as decline or defer."));
    }
    let needs_words = outcome.is_reply() || outcome == Outcome::Decline;
    if needs_words && text.is_none() {
        return Err(Problem::usage("The reply is empty.", "Write what the reviewer should be told."));
    }
    if let Some(text) = text.as_deref().filter(|_| !matches!(outcome, Outcome::Done | Outcome::Rerun)) {
        check_sendable(services, board, item, outcome, text).await?;
    }
    if let Some(offer) = own_fix {
        let is_set = services.boards.change_proposal(board.key(), &offer.proposal.version(), |fix| {
            fix.targets.iter_mut().filter(|it| *it == offer.target).for_each(|it| it.reply.clone_from(&text));
        })?;
        let changed =
            || Problem::blocked("Your fix for it has changed meanwhile.", "Propose the reply again.");
        return is_set.then(Receipt::default).ok_or_else(changed);
    }
    match outcome {
        Outcome::Done | Outcome::Rerun => proposal.summary = text,
        _ => proposal.targets = vec![board.proposal_target(item, text)],
    }
    if !proposal.implements_own_fix() {
        return services.boards.store_proposal(board, proposal);
    }
    let (branch, history) = services.clones.code(board).await?;
    store_fitting(services, Relations { board, branch: &branch, history: &history }, proposal)
}

fn store_fitting(services: &Services, relations: Relations, proposal: Proposal) -> Result<Receipt> {
    let misfit =
        relations.board.offers_of(&proposal).next().and_then(|offer| Fit::of(relations, offer).misfit());
    if let Some(cause) = misfit {
        return Err(Problem::blocked(cause, "Propose a fix that is made on the pull request's head."));
    }
    let mut overlaps = overlapping(relations, &proposal);
    let stored = services.boards.store_proposal(relations.board, proposal)?;
    overlaps.retain(|id| !stored.dropped.contains(id));
    Ok(Receipt { overlaps, ..stored })
}

/// Refuses words that the preview would leave out, while the agent is still there to write others.
async fn check_sendable(
    services: &Services,
    board: &Board,
    item: &Item,
    outcome: Outcome,
    text: &str,
) -> Result<()> {
    check_proposed_reply(board, item, outcome, text)?;
    let known = services.accounts.known_tokens().await?;
    match (Screen { known: &known, released: &board.work.released }).text(
        "The reply",
        text,
        &item.feedback.body,
    ) {
        Some(held) => Err(Problem::usage(held.problem.cause, "Leave that out.")),
        None => Ok(()),
    }
}

/// Deleting such a file is allowed, since that publishes nothing of it.
fn check_no_secrets(patch: &[FileEdit]) -> Result<()> {
    match patch.iter().find(|edit| edit.after.is_some() && may_hold_secrets(&edit.path)) {
        Some(FileEdit { path, .. }) => Err(Problem::usage(
            format!("The patch writes {path}, which may hold secrets."),
            "No proposal can write such a file. Leave it out, and tell the author what it needs.",
        )),
        None => Ok(()),
    }
}

/// The agent may have made the patch on top of what it proposed before.
async fn read_patch(repo: &Repo, relations: Relations<'_>, item: &Item, text: &str) -> Result<Patch> {
    let Relations { board, branch, history } = relations;
    let round = Layers::under(board, item, branch, history).earlier();
    let read = repo.read_patch(text, &branch.head, &round).await;
    if read.is_ok() {
        return read;
    }
    let proposed = with_proposals(relations, item).earlier();
    if proposed == round { read } else { repo.read_patch(text, &branch.head, &proposed).await }
}

fn checked_size(patch: Patch) -> Result<Patch> {
    let files = patch.iter().flat_map(|edit| [&edit.before, &edit.after]).flatten();
    if files.map(|file| file.bytes.len()).sum::<usize>() > MAX_FILE_BYTES {
        return Err(too_large(format!("The files of a proposal can hold {} MB", MAX_FILE_BYTES >> 20)));
    }
    if code::diff(&patch).iter().map(|file| file.added + file.removed).sum::<u32>() > MAX_CHANGED_LINES {
        return Err(too_large(format!("A proposal can change {MAX_CHANGED_LINES} lines")));
    }
    Ok(patch)
}

fn too_large(limit: String) -> Problem {
    Problem::usage(
        format!("{limit}, and this one is larger."),
        "Propose less, or leave this fix to the author.",
    )
}
