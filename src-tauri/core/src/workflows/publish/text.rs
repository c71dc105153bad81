//! The words that go out, and those of the log.

use super::push::OnRemote;
use crate::model::{Outcome, PlannedItem, Route, with_marker};
use crate::reading::quoted;
use crate::rules::reply::{COMMIT, ISSUE};

pub(super) fn filled(
    item: &PlannedItem,
    commit: Option<&OnRemote>,
    issue_url: Option<&str>,
) -> Option<String> {
    let mut reply = item.reply.clone()?;
    if let Some(commit) = commit {
        reply = reply.replace(COMMIT, commit.id().short());
    }
    if let Some(url) = issue_url {
        reply = reply.replace(ISSUE, url);
    }
    Some(reply)
}

/// One comment from the replies to these items, each under its quote. A reviewer is mentioned once, above theirs.
pub(super) fn body(parts: &[(&PlannedItem, String)], footer: Option<&str>) -> String {
    let mut parts: Vec<_> = parts.iter().collect();
    let order: Vec<&Option<String>> = parts.iter().map(|(item, _)| &item.mention).collect();
    // An answer that is for nobody goes first, where it cannot seem to be for the reviewer above it.
    parts.sort_by_key(|(item, _)| (item.mention.is_some(), order.iter().position(|it| **it == item.mention)));
    let mut paragraphs = Vec::new();
    for own in parts.chunk_by(|a, b| a.0.mention == b.0.mention) {
        paragraphs.extend(own[0].0.mention.as_ref().map(|login| format!("@{login}")));
        for (item, reply) in own {
            // A run that an earlier release began has no quotes in its Plan.
            let title = || (item.route == Route::Conversation).then(|| quoted(&item.title));
            paragraphs.extend(item.quote.clone().or_else(title));
            paragraphs.push(reply.trim_end().to_owned());
        }
    }
    paragraphs.extend(footer.map(str::to_owned));
    with_marker(&paragraphs.join("\n\n"), &Vec::from_iter(parts.iter().map(|(item, _)| item.mark())))
}

pub(super) fn step_title(items: &[PlannedItem]) -> String {
    let [item] = items else { return format!("Answer {} points in one reply", items.len()) };
    let verb = match item.outcome {
        Outcome::Implement if item.id.is_check() => "Confirm the fix for",
        Outcome::Implement if item.id.is_conflict() => "Confirm the resolution of",
        Outcome::Rerun if item.reruns().is_empty() => "Leave to the push:",
        Outcome::Rerun => "Re-run",
        Outcome::Implement | Outcome::Answer => "Answer",
        Outcome::Decline => "Decline",
        Outcome::Ask => "Ask about",
        Outcome::Defer => "Defer",
        Outcome::Done => "Close",
    };
    format!("{verb} “{}”", item.title)
}
