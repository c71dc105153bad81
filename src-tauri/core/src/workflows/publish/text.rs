//! The words that go out, and those of the log.

use super::push::OnRemote;
use crate::model::{Outcome, PlannedItem, ReplyMarker, with_marker};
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

pub(super) fn body(reply: &str, footer: Option<&str>, marks: &[ReplyMarker]) -> String {
    match footer {
        Some(footer) => with_marker(&format!("{}\n\n{footer}", reply.trim_end()), marks),
        None => with_marker(reply, marks),
    }
}

pub(super) fn step_title(item: &PlannedItem) -> String {
    let verb = match item.outcome {
        Outcome::Implement | Outcome::Answer => "Answer",
        Outcome::Decline => "Decline",
        Outcome::Ask => "Ask about",
        Outcome::Defer => "Defer",
        Outcome::Done => "Close",
    };
    format!("{verb} “{}”", item.title)
}
