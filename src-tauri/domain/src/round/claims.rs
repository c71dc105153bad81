//! What a reply says about commits and code, kept true through pushes and rewrites.

use std::ops::Range;

use crate::board::{Board, Item};
use crate::model::{
    CommitId, CommitRole, Decision, FixBelow, Held, HeldReason, Outcome, Problem, UpdateMethod,
};
use crate::round::{Commits, hold, ready, update};
use crate::rules::reply::{self, COMMIT, ISSUE};
use crate::rules::verdict::{Context, verdict};

/// What a pushed commit is called once the round is pushed, since a rewrite replaces it.
pub fn after_round(commit: &CommitId, commits: &Commits) -> CommitId {
    let Commits { branch, built, .. } = commits;
    let position = |id: &CommitId| branch.commits.iter().position(|own| own == id);
    let replacements =
        built.commits.iter().filter(|it| matches!(it.role, CommitRole::Folded | CommitRole::Replayed));
    let first_replaced = replacements.clone().filter_map(|it| position(it.target.as_ref()?)).min();
    let is_rebased = built.pushed_update().is_some_and(|update| update.method == UpdateMethod::Rebase);
    let is_below = !is_rebased && first_replaced.is_some_and(|first| position(commit) < Some(first));
    if !built.is_rewrite || is_below {
        return commit.clone();
    }
    // A fixup that was folded away has no successor of its own, and the new head holds its change.
    let successor = replacements.clone().find(|it| it.target.as_ref() == Some(commit)).map(|it| &it.id);
    successor.or(built.tip()).unwrap_or(commit).clone()
}

/// A typed reply to a fix names its commit too, and never in backticks, where GitHub would not link it.
pub fn naming_its_commit(text: &str) -> String {
    match text.contains(COMMIT) {
        true => text.replace(&format!("`{COMMIT}`"), COMMIT),
        false => format!("{text}\n\nFixed in {COMMIT}."),
    }
}

/// Whether the reply is the rules' own word about the code, which any push since can have made untrue.
pub fn rests_on_code(item: &Item, text: &str) -> bool {
    item.analysis().is_some_and(|analysis| {
        let is_about_code = matches!(analysis.rule.as_deref(), Some("already-fixed" | "code-gone"));
        let is_its_reply = analysis.suggested_reply.as_deref().map(str::trim) == Some(text.trim());
        item.decision() == Some(Decision::Decline) && analysis.by_rules && is_about_code && is_its_reply
    })
}

pub fn check_proof(board: &Board, item: &Item, commits: &Commits) -> Result<(), Box<Held>> {
    let nitpicks = board.settings.nitpicks;
    let context =
        Context { branch: &commits.branch, history: &*commits.history, suppressions: &[], nitpicks };
    let rule = verdict(&item.feedback, &context).map(|verdict| verdict.rule);
    if rule.as_ref() == item.analysis().and_then(|analysis| analysis.rule.as_ref()) {
        return Ok(());
    }
    let cause = "The code has changed since this item was analysed, and the suggested reply no longer holds.";
    Err(hold(HeldReason::NoReply, cause, "Undo the decision, and analyse the item again."))
}

/// The fix that the item's reply says is in the parent, unless the person has put that in other words.
pub fn claimed_fix_below<'a>(board: &'a Board, item: &Item) -> Option<&'a FixBelow> {
    let below = board.work.fixes_below.get(item.id())?;
    board.draft(item, item.outcome()?)?.text.contains(&below.claim()).then_some(below)
}

/// Whether the item's reply can be checked only against the branch.
pub fn needs_branch(board: &Board, item: &Item) -> bool {
    let Some(draft) = item.outcome().and_then(|outcome| board.draft(item, outcome)) else { return false };
    let named = named_commits(board, item, None, &draft.text);
    rests_on_code(item, &draft.text) || named.iter().any(|named| named.is_claim || named.replaced.is_some())
}

/// Refuses an agent's reply that the preview would leave out for what it names.
pub fn check_proposed_reply(board: &Board, item: &Item, outcome: Outcome, text: &str) -> Result<(), Problem> {
    let mut unfilled = [ISSUE].into_iter().chain((outcome != Outcome::Implement).then_some(COMMIT));
    if let Some(word) = unfilled.find(|word| text.contains(word)) {
        return Err(Problem::usage(
            format!("The reply holds {word}, and there is nothing to put in its place."),
            format!("Leave that out. Only the reply to a fix can hold {COMMIT}."),
        ));
    }
    match named_commits(board, item, None, text).iter().find(|it| it.is_claim && it.commit.is_none()) {
        Some(NamedCommit { hash, .. }) => Err(Problem::blocked(
            format!("The reply names commit {hash}, which is not on the branch."),
            format!("Name a commit that is pushed, or propose the fix and write {COMMIT} for its hash."),
        )),
        None => Ok(()),
    }
}

/// A word of a reply that names a commit.
struct NamedCommit {
    at: Range<usize>,
    hash: String,
    /// The pull request's commit that it names, or the one that has replaced that.
    commit: Option<CommitId>,
    /// The commit that it names, if that has been replaced.
    replaced: Option<CommitId>,
    /// The reply says that it holds the fix, which has to be as true as when Redress says so.
    is_claim: bool,
}

/// A hash is known by the commits that there are. Any other word counts only where it reads as one.
fn named_commits(board: &Board, item: &Item, commits: Option<&Commits>, text: &str) -> Vec<NamedCommit> {
    let is_fixed = item.is_already_fixed();
    let mut named: Vec<NamedCommit> = Vec::new();
    for at in reply::hash_words(text) {
        let word = text[at.clone()].trim_matches('`');
        let hash = word.to_lowercase();
        let is_it = |commit: &CommitId| commit.as_str().starts_with(&hash);
        let on_branch = commits.and_then(|it| it.branch.commits.iter().find(|commit| is_it(commit)));
        let successor = board.work.replaced.iter().find(|(old, _)| is_it(old) && on_branch.is_none());
        let listed = board.pull.commits.iter().find(|commit| is_it(commit));
        let commit = on_branch.or(successor.map(|(_, new)| new)).or(listed).cloned();
        let follows_fixed = text[..at.start].to_lowercase().ends_with("fixed in ");
        if commit.is_some() || follows_fixed || reply::named_commits(text).any(|named| named == word) {
            let is_claim = follows_fixed || is_fixed && named.is_empty();
            named.push(NamedCommit {
                at,
                hash,
                commit,
                replaced: successor.map(|(old, _)| old.clone()),
                is_claim,
            });
        }
    }
    named
}

/// Makes each hash in `text` name a commit that the branch holds once the round is pushed. One that this
/// round rewrites becomes `{commit}`, which `commit` stands for. The answer is a hint about a hash that is
/// not the pull request's.
pub fn settle_hashes(
    board: &Board,
    item: &Item,
    commits: Option<&Result<Commits, Problem>>,
    text: &mut String,
    commit: &mut Option<CommitId>,
) -> Result<Option<String>, Box<Held>> {
    let refuse = |cause: String, next_step| hold(HeldReason::NoReply, cause, next_step);
    let mut hint = None;
    // From the end, so that a replacement moves none of the words that are still to come.
    for named in named_commits(board, item, ready(commits).ok(), text).into_iter().rev() {
        let NamedCommit { at, hash, .. } = named;
        let must_hold = named.is_claim || named.replaced.is_some();
        if named.commit.is_none() && !must_hold {
            hint = Some(format!("{hash} is not a commit of this pull request."));
            continue;
        }
        let commits = match ready(commits) {
            Ok(commits) => commits,
            Err(held) if must_hold => return Err(held),
            Err(_) => continue,
        };
        let Some(now) = named.commit.filter(|commit| commits.branch.commits.contains(commit)) else {
            let cause = format!("The reply names commit {hash}, which is not on the branch.");
            return Err(refuse(cause, "Edit the reply. Link to a commit that is elsewhere."));
        };
        if named.is_claim {
            update::check_commit_outlasts(&now, commits)?;
            named.replaced.iter().try_for_each(|old| update::check_replaced_outlasts(old, commits))?;
        }
        let then = after_round(&now, commits);
        if then != now {
            if *commit.get_or_insert_with(|| then.clone()) != then {
                let cause = format!("The reply names commit {hash}, which this push rewrites.");
                return Err(refuse(cause, "Take that hash out of it."));
            }
            text.replace_range(at, COMMIT);
        } else if must_hold {
            let shown = if named.replaced.is_some() { now.short() } else { &hash };
            text.replace_range(at, shown);
            commit.get_or_insert(now);
        }
    }
    Ok(hint)
}
