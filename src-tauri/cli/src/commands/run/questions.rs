//! What a person at a terminal is asked before the preview is final.

use redress_core::app::wire::{Adjustment, Refresh, RoundAdjustment, RoundView};
use redress_core::model::{HeldReason, Result};

use super::{Attempt, not_confirmed};
use crate::page::Page;
use crate::prompt;

pub async fn settle(attempt: &Attempt<'_>, round: RoundView) -> Result<RoundView> {
    let round = moved_head(attempt, round).await?;
    unseen_fixes(attempt, round).await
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
    attempt.preview(Refresh::No).await
}

async fn unseen_fixes(attempt: &Attempt<'_>, round: RoundView) -> Result<RoundView> {
    let mut has_changed = false;
    for left in round.left_out.iter().filter(|left| left.held.reason == HeldReason::Unseen) {
        let mut page = Page::default();
        page.heading(format!("{}  {}", left.id, left.title));
        page.diff(&left.diff);
        page.line(&left.held.problem.cause);
        attempt.show_for_question(&page);
        if prompt::confirm("Run setup, checks and hooks on this code?").await? {
            attempt.adjust(left.id.clone(), Adjustment::Seen).await?;
            has_changed = true;
        }
    }
    if has_changed { attempt.preview(Refresh::No).await } else { Ok(round) }
}
