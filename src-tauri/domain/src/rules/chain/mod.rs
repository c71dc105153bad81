//! Keeps track of what a stacked pull request was built on, and says which ones a round may carry along.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use crate::model::{BuiltOn, CommitId, ForcePush, Problem, Pull, PullState, PullWork, Result, and_list};
use crate::rules::update::Shape;

/// The parent that has to be read before `follow` can tell where the pull request stands.
pub fn parent_to_read(known: Option<&BuiltOn>, pull: &Pull) -> Option<u64> {
    if let Some(known) = known.filter(|it| it.parent_branch != pull.base_branch && it.merged_into.is_none()) {
        return Some(known.parent);
    }
    let state = pull.merge_state.as_ref()?;
    let (parent, tip) = (state.parent?, state.base_tip.as_ref()?);
    let known = known.filter(|it| it.parent_branch == pull.base_branch);
    let is_merge_news = parent.is_merged && known.is_none_or(|it| it.merged_into.is_none());
    let has_moved = !pull.holds_base() && known.is_none_or(|it| !it.commits.contains(tip));
    (is_merge_news || has_moved).then_some(parent.number)
}

/// The record as it is after a sync. `read` is the parent that `parent_to_read` named.
pub fn follow(known: Option<BuiltOn>, pull: &Pull, read: Option<&Pull>) -> Option<BuiltOn> {
    let merged = read.filter(|parent| parent.state == PullState::Merged);
    let known = known.map(|mut known| {
        let is_left =
            |parent: &&Pull| parent.key.number == known.parent && parent.head_branch != pull.base_branch;
        if let Some(parent) = merged.filter(is_left) {
            known.commits.extend(parent.commits.iter().cloned());
            known.merged_into = Some(parent.base_branch.clone());
        }
        known
    });
    let known = known.filter(|it| it.applies_to(pull));
    let Some((parent, tip)) =
        pull.merge_state.as_ref().and_then(|it| Some((it.parent, it.base_tip.clone()?)))
    else {
        return known;
    };
    let Some(parent) = parent else {
        // A branch that has gone on since its pull request was merged is a base like any other.
        let is_left = |known: &BuiltOn| known.parent_branch != pull.base_branch;
        let known = known.map(|it| if is_left(&it) { it } else { BuiltOn { merged_into: None, ..it } });
        return known.filter(|_| !pull.holds_base());
    };
    // A parent that was merged into the grandparent matters until its commits are gone.
    let known = known.filter(|it| it.parent_branch == pull.base_branch || it.is_carried_by(pull));
    let mut known = known.map(|it| it.under(parent.number, &pull.base_branch)).unwrap_or_default();
    let read = read.filter(|read| read.key.number == parent.number);
    // A commit that the parent has given up and the child still stands on is the child's own from here on.
    if pull.holds_base() {
        known.commits.clear();
        known.merged.clear();
        known.former_parent = None;
    } else {
        known.commits.extend(read.iter().flat_map(|read| read.commits.iter().cloned()));
    }
    known.commits.insert(tip);
    let merged_into = read.and(merged).map(|parent| parent.base_branch.clone()).or(known.merged_into);
    Some(BuiltOn {
        parent: parent.number,
        parent_branch: pull.base_branch.clone(),
        commits: known.commits,
        merged: known.merged,
        merged_into: merged_into.filter(|_| parent.is_merged),
        former_parent: known.former_parent,
    })
}

/// The commits of a child with no record yet that were once its parent's. `replaced` are Redress's own rewrites of the
/// parent, and `pushes` the force-pushes to it since the child has been based on it, oldest first.
pub fn former_commits(
    parent: &Pull,
    replaced: &BTreeMap<CommitId, CommitId>,
    pushes: &[ForcePush],
    child: &Pull,
) -> Vec<CommitId> {
    // A push that only took commits off may have handed them to the child, so it ends what can be told.
    let is_rewrite = |push: &&ForcePush| push.after.as_ref().is_some_and(|tip| !push.before.contains(tip));
    let was_parents = |id: &&CommitId| {
        replaced.get(*id).is_some_and(|successor| parent.commits.contains(successor))
            || pushes.iter().rev().take_while(is_rewrite).any(|push| push.before.contains(id))
    };
    child.commits.iter().filter(was_parents).cloned().collect()
}

/// Where what was merged into `branch` is by now. `merged` is the parent, and then each merged pull request below it.
pub fn destination(branch: &str, pull: &Pull, merged: &[Pull]) -> String {
    let mut branch = branch;
    for (above, below) in merged.iter().zip(merged.iter().skip(1)) {
        // What came to a branch after that was merged has gone no further.
        let is_taken_along = above.closed_at.is_some() && above.closed_at <= below.closed_at;
        if below.head_branch == branch && branch != pull.base_branch && is_taken_along {
            branch = &below.base_branch;
        }
    }
    branch.to_owned()
}

/// A rewrite carries a stacked pull request along unless the person says no. New commits alone never do so unasked.
pub fn is_chosen(work: &PullWork, number: u64, is_rewrite: bool) -> bool {
    work.restack_all.or(work.restack.get(&number).copied()).unwrap_or(is_rewrite)
}

/// Fails unless the branch is the person's to rewrite without a look at it.
pub fn check_restackable(shape: &Shape<'_>) -> Result<()> {
    let other = shape.other_author().map(|author| format!("{} has commits on its branch.", author.name));
    match shape.no_rebase().or(other) {
        Some(cause) => Err(Problem::blocked(cause, UPDATE_IT)),
        None => Ok(()),
    }
}

/// The next step for a stacked pull request that stays where it is.
pub const UPDATE_IT: &str = "Update it from its base once this one is published.";

/// The same, once the parent's round is over.
pub const UPDATE_IT_NOW: &str = "Update it from its base, which keeps only its own commits.";

/// Adds to the reason why a pull request stays where it is that those `above` it do so too.
pub fn with_those_above(cause: &str, above: &[u64]) -> String {
    let names = and_list(&Vec::from_iter(above.iter().map(|number| format!("#{number}"))));
    match above.len() {
        0 => cause.to_owned(),
        1 => format!("{cause} {names} is stacked on it, and stays as it is too."),
        _ => format!("{cause} {names} are stacked on it, and stay as they are too."),
    }
}
