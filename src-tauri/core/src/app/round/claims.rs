//! What a reply says about commits and code, kept true through pushes and rewrites.

use super::build::Commits;
use super::plan::held;
use crate::analysis::{self, Context};
use crate::app::board::{Board, Item};
use crate::app::wire::Advice;
use crate::model::{CommitId, CommitRole, Decision, Held, HeldReason, Problem};
use crate::rules::reply::COMMIT;

/// What a pushed commit is called once the round is pushed, since a rewrite replaces it.
pub(super) fn after_round(commit: &CommitId, commits: &Commits) -> CommitId {
    let Commits { branch, built, .. } = commits;
    let position = |id: &CommitId| branch.commits.iter().position(|own| own == id);
    let replacements =
        built.commits.iter().filter(|it| matches!(it.role, CommitRole::Folded | CommitRole::Replayed));
    let first_replaced = replacements.clone().filter_map(|it| position(it.target.as_ref()?)).min();
    if !built.is_rewrite || first_replaced.is_some_and(|first| position(commit) < Some(first)) {
        return commit.clone();
    }
    // A fixup that was folded away has no successor of its own, and the new head holds its change.
    let successor = replacements.clone().find(|it| it.target.as_ref() == Some(commit)).map(|it| &it.id);
    successor.or(built.tip()).unwrap_or(commit).clone()
}

/// A typed reply to a fix names its commit too, and never in backticks, where GitHub would not link it.
pub(super) fn naming_its_commit(text: &str) -> String {
    match text.contains(COMMIT) {
        true => text.replace(&format!("`{COMMIT}`"), COMMIT),
        false => format!("{text}\n\nFixed in {COMMIT}."),
    }
}

/// The hash in an "already fixed" reply, which has to be as true as the one in "fixed".
pub(super) fn claimed_commit(item: &Item, text: &str) -> Option<String> {
    let is_claim = item.decision() == Some(Decision::Decline) && item.advice() == Some(Advice::AlreadyFixed);
    named_commits(text).into_iter().next().filter(|_| is_claim)
}

/// Whether the reply is the rules' own word about the code, which any push since can have made untrue.
pub(super) fn rests_on_code(item: &Item, text: &str) -> bool {
    item.analysis().is_some_and(|analysis| {
        let is_about_code = matches!(analysis.rule.as_deref(), Some("already-fixed" | "code-gone"));
        let is_its_reply = analysis.suggested_reply.as_deref().map(str::trim) == Some(text.trim());
        item.decision() == Some(Decision::Decline) && analysis.by_rules && is_about_code && is_its_reply
    })
}

pub(super) fn check_proof(board: &Board, item: &Item, commits: &Commits) -> Result<(), Box<Held>> {
    let history = commits.repo.history().map_err(|problem| held(HeldReason::Blocked, problem))?;
    let nitpicks = board.settings.nitpicks;
    let context = Context { branch: &commits.branch, history: &history, suppressions: &[], nitpicks };
    let rule = analysis::verdict(&item.feedback, &context).map(|verdict| verdict.rule);
    if rule.as_ref() == item.analysis().and_then(|analysis| analysis.rule.as_ref()) {
        return Ok(());
    }
    let cause = "The code has changed since this item was analysed, and the suggested reply no longer holds.";
    Err(held(HeldReason::NoReply, Problem::blocked(cause, "Undo the decision, and analyse the item again.")))
}

fn named_commits(text: &str) -> Vec<String> {
    let is_hash = |word: &&str| {
        (7..=40).contains(&word.len()) && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    };
    let words: Vec<&str> =
        text.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let named = words.windows(2).filter(|pair| matches!(pair[0], "in" | "by" | "commit")).map(|pair| pair[1]);
    named.filter(is_hash).map(str::to_owned).collect()
}

pub(super) fn with_placeholder(text: &str, hash: &str) -> String {
    text.replace(&format!("`{hash}`"), COMMIT).replace(hash, COMMIT)
}

pub(super) fn still_there(hash: &str, commits: &Commits) -> Result<CommitId, Box<Held>> {
    let commit = commits.branch.commits.iter().find(|commit| commit.as_str().starts_with(hash));
    commit.map(|commit| after_round(commit, commits)).ok_or_else(|| {
        let cause = format!("The reply names commit {hash}, which is not on the branch.");
        held(
            HeldReason::NoReply,
            Problem::blocked(cause, "Edit the reply, or undo the decision and analyse again."),
        )
    })
}

/// Replaces each hash that the round rewrites by `{commit}`. The answer is a hint about one that is not ours.
pub(super) fn follow_rewrite(
    board: &Board,
    built: Option<&Commits>,
    text: &mut String,
    commit: &mut Option<CommitId>,
) -> Result<Option<String>, Box<Held>> {
    let mut strange = None;
    for hash in named_commits(text) {
        let own = board.pull.commits.iter().chain(built.iter().flat_map(|it| &it.branch.commits));
        match (own.into_iter().find(|own| own.as_str().starts_with(&hash)), built) {
            // This round's rewrite would take the commit away from under the reply.
            (Some(own), Some(built)) if after_round(own, built) != *own => {
                let successor = after_round(own, built);
                if *commit.get_or_insert_with(|| successor.clone()) != successor {
                    let cause = format!("The reply names commit {hash}, which this round rewrites.");
                    return Err(held(
                        HeldReason::NoReply,
                        Problem::blocked(cause, "Take that hash out of it."),
                    ));
                }
                *text = with_placeholder(text, &hash);
            }
            (Some(_), _) => {}
            (None, _) => strange = Some(format!("{hash} is not a commit of this pull request.")),
        }
    }
    Ok(strange)
}
