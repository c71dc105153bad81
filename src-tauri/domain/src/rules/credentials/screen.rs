//! Decides whether a text or a change is held back for a secret in it.

use std::collections::BTreeSet;

use super::known::sides;
use super::{CredentialMatch, Known, find};
use crate::model::{
    Built, Change, FileEdit, FixOutcome, FixRequest, Held, HeldReason, History, ItemId, Problem, digest,
};

/// How much of a long line is shown on each side of a credential.
const CONTEXT_CHARS: usize = 80;

/// A digest of the text that a `Held` shows, so that a release covers that text and no other.
pub fn release_digest(held: &Held) -> Option<String> {
    (held.reason == HeldReason::Credential).then(|| digest(&[&held.output.join("\n")], 12))
}

pub struct Screen<'a> {
    pub known: &'a Known,
    /// Each `release_digest` that the person has released.
    pub released: &'a BTreeSet<String>,
}

impl Screen<'_> {
    /// `what` starts the sentence, as "The reply" does. A credential that `before` holds is not new.
    pub fn text(&self, what: &str, text: &str, before: &str) -> Option<Held> {
        if let Err(problem) = self.known.refuse(what, text) {
            return Some(Held::new(HeldReason::Token, problem));
        }
        let found = find(text).into_iter().find(|found| !before.contains(&text[found.range.clone()]))?;
        self.unless_released(what, &found, text.lines().map(str::to_owned).collect())
    }

    pub fn patch(&self, patch: &[FileEdit]) -> Option<Held> {
        if let Err(problem) = self.known.refuse_in_patch(patch) {
            return Some(Held::new(HeldReason::Token, problem));
        }
        let sides: Vec<(String, String)> = patch.iter().map(sides).collect();
        let (mut first, mut shown) = (None, Vec::new());
        for (edit, (_, after)) in patch.iter().zip(&sides) {
            for found in find(after) {
                if sides.iter().any(|(before, _)| before.contains(&after[found.range.clone()])) {
                    continue;
                }
                shown.extend(
                    around(after, &found).lines().map(|line| format!("{}: {}", edit.path, line.trim())),
                );
                let line = after[..found.range.start].matches('\n').count().max(1);
                first.get_or_insert_with(|| (format!("Line {line} of {}", edit.path), found));
            }
        }
        let (what, found) = first?;
        self.unless_released(&what, &found, shown)
    }

    /// Screens the fixes before anything is committed, so that no check runs for one that is held.
    pub fn wanted(&self, wanted: &[FixRequest]) -> Vec<(ItemId, Held)> {
        let held = |fix: &FixRequest| match &fix.change {
            Change::Fix(patch) | Change::Addition(patch) => Some((fix.id.clone(), self.patch(patch)?)),
            Change::Reword { .. } => None,
        };
        wanted.iter().filter_map(held).collect()
    }

    /// Screens the built commits, which hooks can add to. `pushed` holds the branch's own messages.
    pub fn built(&self, built: &Built, history: &dyn History, pushed: &str) -> Vec<(ItemId, Held)> {
        let held = |(id, outcome): (&ItemId, &FixOutcome)| {
            let FixOutcome::Committed { span, .. } = outcome else { return None };
            let Some(patch) = history.patch(span) else { return Some((id.clone(), Held::unreadable())) };
            let mut own = built.commits.iter().filter(|commit| commit.items.contains(id));
            let in_message =
                || own.find_map(|commit| self.text("The commit message", &commit.message, pushed));
            Some((id.clone(), self.patch(&patch).or_else(in_message)?))
        };
        built.outcomes.iter().filter_map(held).collect()
    }

    fn unless_released(&self, what: &str, found: &CredentialMatch, output: Vec<String>) -> Option<Held> {
        let cause = format!("{what} holds what looks like {}.", found.kind);
        let problem = Problem::blocked(cause, "Take it out, or release it if it is no secret.");
        let held = Held { reason: HeldReason::Credential, problem, output };
        release_digest(&held).is_some_and(|digest| !self.released.contains(&digest)).then_some(held)
    }
}

fn around<'a>(text: &'a str, found: &CredentialMatch) -> &'a str {
    let width = |letters: &mut dyn Iterator<Item = char>| -> usize {
        letters.take_while(|letter| *letter != '\n').take(CONTEXT_CHARS).map(char::len_utf8).sum()
    };
    let (start, end) = (found.range.start, found.range.end);
    &text[start - width(&mut text[..start].chars().rev())..end + width(&mut text[end..].chars())]
}
