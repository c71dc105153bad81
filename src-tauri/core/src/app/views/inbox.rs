//! The inbox: every followed pull request with its rows, and search.

use std::collections::HashSet;

use crate::board::urgency;
use crate::model::{Result, fold_case};
use crate::services::Services;
use crate::wire::{ChangedPull, InboxChanges, KnownPulls, PullMatches, Search};

pub async fn inbox_changes(services: &Services, request: KnownPulls) -> Result<InboxChanges> {
    let summaries = services.boards.inbox_summaries()?;
    let known: HashSet<&String> = request.versions.iter().collect();
    let mut lacking: Vec<_> = summaries.iter().filter(|it| !known.contains(&it.version)).collect();
    lacking.sort_by_cached_key(|summary| urgency(&summary.view));
    let (mut changed, mut rows) = (Vec::new(), 0);
    for summary in lacking {
        changed.push(ChangedPull { version: summary.version.clone(), pull: summary.view.clone() });
        rows += summary.view.items.len();
        if rows >= request.most_rows as usize {
            break;
        }
    }
    Ok(InboxChanges { versions: summaries.iter().map(|it| it.version.clone()).collect(), changed })
}

/// Searches the inbox as the window last read it, so that a keystroke does not look for changes to every file.
/// With no words it finds nothing, but has read the texts for the first keystroke.
pub async fn matches(services: &Services, request: Search) -> Result<Vec<PullMatches>> {
    let text = fold_case(&request.text);
    let words: Vec<&str> = text.split_whitespace().collect();
    let mut found = Vec::new();
    for summary in services.boards.last_summaries() {
        let ids = services.boards.items_with(&summary, &words)?;
        if !ids.is_empty() && !words.is_empty() {
            found.push(PullMatches { pull: summary.view.key.clone(), ids });
        }
    }
    Ok(found)
}
