//! What only the moment of a sync can tell: that a change on the forge came after something that is known here.

use crate::home::Home;
use crate::model::{Feedback, ItemOverrides, Pull, Result};
use crate::rules::queue;
use crate::store::Analyses;
use crate::trace::OrLog;

/// Runs before `pull` is stored, so that a crash in between has the next sync find the same changes.
/// It also gives `pull` the cached checks and merge state, which are read apart.
pub fn note(home: &Home, pull: &mut Pull) -> Result<()> {
    let before = home.db.pull(&pull.key)?.unwrap_or_default();
    let mut checks = before.checks.clone();
    if before.head != pull.head {
        checks.expect_again(home.now());
    }
    pull.checks = checks.on_head(&pull.head);
    // Work that cannot be read is reported with its own pull request, and must not stop the sync.
    if home.db.work(&pull.key).or_log().is_some_and(|mut work| work.note_head(&pull.head)) {
        home.db.update_work(&pull.key, |work| work.note_head(&pull.head))?;
    }
    pull.merge_state = before.merge_state.clone().filter(|state| state.is_about(pull));
    if before == *pull {
        return Ok(());
    }
    // Nothing is kept under a fork's name, but the person's clone may still have it as a remote.
    if let Some((old, new)) = before.head_repo.as_ref().zip(pull.head_repo.as_ref())
        && !old.name.eq_ignore_ascii_case(&new.name)
    {
        home.renames().update(|names| names.add(&pull.key.host, &old.name, &new.name))?;
    }
    let late = queue::late_replies(&before, pull);
    if !late.is_empty() {
        home.db.update_work(&pull.key, |work| work.marks.late_replies.extend(late))?;
    }
    outdate_decisions(&home.analyses()?, &before, pull)
}

/// Another tool does not record which request it decided on, and its clock need not agree with the forge's.
/// A decision that is there when an edit is first seen was made before that edit, unless it quotes it.
fn outdate_decisions(analyses: &Analyses, before: &Pull, pull: &Pull) -> Result<()> {
    let files = analyses.read_all(&pull.key)?.into_values();
    let mut foreign: Vec<_> = files.filter_map(|file| Some((file.id, file.content.ok()?))).collect();
    foreign.retain(|(_, file)| {
        file.decided.as_ref().is_some_and(|decided| decided.request.as_deref().is_none_or(str::is_empty))
    });
    if foreign.is_empty() {
        return Ok(());
    }
    let [old, new] = [before, pull].map(|pull| queue::items(pull, &ItemOverrides::default()));
    for (id, file) in foreign {
        let is_it = |item: &&Feedback| item.id == id;
        let Some(item) = new.iter().find(is_it) else { continue };
        let is_quoted = file.comment.is_some_and(|quoted| !queue::differs_from_quote(item, &quoted));
        let is_outdated = match old.iter().find(is_it) {
            Some(old) if old.request_digest == item.request_digest => old.change != item.change,
            Some(_) => !is_quoted,
            None => !is_quoted && item.edited_at.is_some() && file.executed_at.is_none(),
        };
        if is_outdated {
            analyses.outdate_decision(&pull.key, &id)?;
        }
    }
    Ok(())
}
