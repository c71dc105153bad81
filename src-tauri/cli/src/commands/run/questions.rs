//! What a person at a terminal is asked before the preview is final.

use redress_core::model::{HeldReason, ItemId, Result, UPDATE};
use redress_core::wire::{Adjustment, OnItem, RoundAdjustment, RoundView};

use super::{ALL, Attempt, held_by_check, is_item, not_confirmed, text};
use crate::commands::show::add_agent_report;
use crate::{Page, prompt};

pub async fn settle(attempt: &Attempt<'_>, round: RoundView) -> Result<RoundView> {
    let mut round = moved_head(attempt, round).await?;
    let mut refused = Vec::new();
    let mut unreleased = Vec::new();
    // The agent mends a failed check, and its new patch has to be seen in turn.
    while unseen_fixes(attempt, &round, &mut refused).await?
        || credentials(attempt, &round, &mut unreleased).await?
    {
        round = attempt.preview_again(&round).await?;
    }
    failed_checks(attempt, round).await
}

async fn failed_checks(attempt: &Attempt<'_>, round: RoundView) -> Result<RoundView> {
    let held = held_by_check(&round);
    if held.is_empty() {
        return Ok(round);
    }
    let mut page = Page::default();
    page.heading("Held back by the check");
    held.iter().for_each(|left| text::add_held(&mut page, left));
    attempt.show_for_question(&page);
    let fixes = match held[..] {
        [one] if one.id.as_str() == UPDATE => "the update".to_owned(),
        [one] if is_item(&one.id) => "this fix".to_owned(),
        _ if held.iter().all(|left| is_item(&left.id)) => format!("these {} fixes", held.len()),
        _ => "all of this".to_owned(),
    };
    match prompt::confirm(&format!("Publish {fixes} anyway?")).await? {
        true => attempt.publish_anyway(round, &[ALL.to_owned()]).await,
        false => Ok(round),
    }
}

async fn moved_head(attempt: &Attempt<'_>, round: RoundView) -> Result<RoundView> {
    let Some(from) = &round.moved_from else { return Ok(round) };
    let question = format!(
        "The branch moved from {} to {}. Replay the fixes on it, or start afresh and decide them again? [r/a]",
        from.short(),
        round.head.short()
    );
    let change = match prompt::answer(&question).await?.as_str() {
        "r" | "replay" => RoundAdjustment::Replay,
        "a" | "afresh" => RoundAdjustment::StartAfresh,
        _ => return Err(not_confirmed()),
    };
    attempt.adjust_round(change).await?;
    attempt.preview_again(&round).await
}

/// Asks about each fix that nobody has read. True if the person let checks run on any.
async fn unseen_fixes(attempt: &Attempt<'_>, round: &RoundView, refused: &mut Vec<ItemId>) -> Result<bool> {
    let mut has_changed = false;
    for left in round.left_out.iter().filter(|left| left.held.reason == HeldReason::Unseen) {
        let Some(digest) = left.digest.clone().filter(|_| !refused.contains(&left.id)) else { continue };
        let mut page = Page::default();
        page.heading(format!("{}  {}", left.id, left.title));
        page.diff(&left.diff);
        if left.id.as_str() != UPDATE {
            let item = OnItem { pull: round.pull.clone(), id: left.id.clone() };
            add_agent_report(&mut page, &attempt.context.app.item(item).await?);
        }
        page.line(&left.held.problem.cause);
        attempt.show_for_question(&page);
        if prompt::confirm("Run setup, checks and hooks on this code?").await? {
            attempt.adjust(left.id.clone(), Adjustment::Seen { digest }).await?;
            has_changed = true;
        } else {
            refused.push(left.id.clone());
        }
    }
    Ok(has_changed)
}

/// True if the person released a text. Several items can wait for one, such as the footer.
async fn credentials(attempt: &Attempt<'_>, round: &RoundView, unreleased: &mut Vec<String>) -> Result<bool> {
    for left in round.left_out.iter().filter(|left| left.held.reason == HeldReason::Credential) {
        let Some(digest) = left.digest.clone().filter(|digest| !unreleased.contains(digest)) else {
            continue;
        };
        let mut page = Page::default();
        page.heading(format!("{}  {}", left.id, left.title));
        page.line(&left.held.problem.cause);
        left.held.output.iter().for_each(|line| page.quote(line));
        attempt.show_for_question(&page);
        if prompt::confirm("Release it? Everyone who can read the repository will see it.").await? {
            attempt.adjust_round(RoundAdjustment::Release { digest }).await?;
            return Ok(true);
        }
        unreleased.push(digest);
    }
    Ok(false)
}
