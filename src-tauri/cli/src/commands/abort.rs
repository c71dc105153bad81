//! `redress abort`: undoes a whole round.

use redress_core::app::Selector;
use redress_core::model::{ItemId, Problem, Result, count};
use redress_core::wire::OnPull;

use crate::{Context, Page, PullName, Report};

pub async fn run(arguments: PullName, context: &Context) -> Result<Report> {
    let selector = context.select(arguments.pull.as_deref()).await?;
    if selector.part.is_some() {
        let next_step = "Name the pull request, or undo one item with `redress decide PR ID reset`.";
        return Err(Problem::usage("Abort undoes a whole round, not one review or comment.", next_step));
    }
    let mut ids = in_round(&selector, context)?;
    context.app.abort(OnPull { pull: selector.pull.clone() }).await?;
    let kept = in_round(&selector, context)?;
    ids.retain(|id| !kept.contains(id));
    let page = Page::of(format!("Took back {}. Fixes and replies are kept.", count(ids.len(), "decision")));
    Ok(Report::new(page).with("ids", ids))
}

fn in_round(selector: &Selector, context: &Context) -> Result<Vec<ItemId>> {
    Ok(context.app.list(Some(selector), false)?.into_iter().flat_map(|pull| pull.pending_execution).collect())
}
