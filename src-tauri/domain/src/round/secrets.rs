//! Holds back the replies and issues of a round that would give a secret away.

use crate::model::{Held, HeldReason, Plan, PlannedItem, Route};
use crate::round::Planned;
use crate::rules::credentials::{Screen, release_digest};
use crate::wire::LeftOut;

/// Leaves out each item whose words hold a secret. Its commit, which was looked at apart, still goes out.
pub fn hold_secrets(screen: &Screen<'_>, planned: &mut Planned) {
    let Plan { items, footer, .. } = &mut planned.plan;
    for item in items {
        let Some(held) = secret_in(screen, item, footer.as_deref()) else { continue };
        // The Plan is stored with its run, and must not take the secret along.
        (item.reply, item.quote, item.issue, item.spent.draft) = (None, None, None, None);
        if item.blocked.is_none() {
            item.blocked = Some(held.problem.clone());
            planned.entries.retain(|entry| entry.id != item.id);
            let (id, title, outcome) = (item.id.clone(), item.title.clone(), item.outcome);
            planned.left_out.push(LeftOut { id, title, outcome, held, diff: Vec::new(), digest: None });
        }
        item.title = screen.known.mask(&item.title);
    }
    footer.take_if(|footer| screen.known.count(footer) > 0);
    if !planned.left_out.is_empty() {
        planned.plan.reviewers.clear();
    }

    planned.unlink_hidden_leads();
    for left in &mut planned.left_out {
        left.digest = release_digest(&left.held).or(left.digest.take());
        if left.held.reason == HeldReason::Token {
            left.title = screen.known.mask(&left.title);
            for line in left.diff.iter_mut().flat_map(|file| file.hunks.iter_mut().flatten()) {
                (line.text, line.marks) = (screen.known.mask(&line.text), Vec::new());
            }
        }
    }
}

fn secret_in(screen: &Screen<'_>, item: &PlannedItem, footer: Option<&str>) -> Option<Held> {
    let is_posted = matches!(item.route, Route::Thread | Route::Conversation);
    let issue = item.issue.as_ref().map(|issue| format!("{}\n\n{}", issue.title, issue.body));
    let texts = [
        ("The reply", item.reply.as_deref().filter(|_| is_posted)),
        ("The footer in your settings", footer.filter(|_| is_posted)),
        ("The line that the reply quotes", item.quote.as_deref()),
        ("The follow-up issue", issue.as_deref()),
    ];
    let holds = texts.into_iter().filter_map(|(what, text)| screen.text(what, text?, ""));
    // Nobody should be asked to release one text while another can never go out.
    holds.min_by_key(|held| held.reason != HeldReason::Token)
}
