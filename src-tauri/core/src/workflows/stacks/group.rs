//! Groups commits into stacks, or says why they have none.

use crate::git::LocalCommit;
use crate::git::objects::{FixupKind, fixup_kind, fixup_target, subject};
use crate::model::{CommitId, Problem, Result, Stack, is_full_hash, is_hex};

/// The stacks have no patch hashes yet.
pub(super) fn group(commits: &[LocalCommit]) -> Result<Vec<Stack>> {
    if let Some(merge) = commits.iter().find(|commit| commit.parents.len() != 1) {
        let cause = format!("{} is a merge commit, and stacks need a straight history.", label(merge));
        return Err(Problem::blocked(
            cause,
            "Rebase the branch onto its base, or pick a base after the merge.",
        ));
    }
    let mut stacks: Vec<Stack> = Vec::new();
    let mut earlier: Vec<(&CommitId, String, usize)> = Vec::new();
    for commit in commits {
        let subject = subject(&commit.message);
        // A squash brings a message of its own, so it is reviewed as a commit.
        let kind = fixup_kind(&subject);
        let named = fixup_target(&subject).filter(|_| kind != Some(FixupKind::Squash));
        if let Some(named) = named {
            check_place(commit, named.trim(), &earlier)?;
        }
        match stacks.last_mut().filter(|_| named.is_some()) {
            Some(stack) => join(stack, commit, kind != Some(FixupKind::Fixup)),
            None => stacks.push(Stack {
                commits: vec![commit.id.clone()],
                base: commit.parents.first().cloned().unwrap_or_default(),
                tip: commit.id.clone(),
                subject: subject.clone(),
                message: commit.message.trim().to_owned(),
                change_id: change_id(commit, &stacks)?,
                ..Stack::default()
            }),
        }
        earlier.push((&commit.id, subject, stacks.len() - 1));
    }
    Ok(stacks)
}

fn join(stack: &mut Stack, commit: &LocalCommit, is_amend: bool) {
    stack.commits.push(commit.id.clone());
    stack.tip = commit.id.clone();
    if is_amend {
        stack.amend_count += 1;
        let body = commit.message.split_once("\n\n").map(|(_, body)| body.trim());
        if let Some(body) = body.filter(|body| !body.is_empty()) {
            body.clone_into(&mut stack.message);
        }
    }
}

/// `earlier` holds each commit before this one, with its subject and the place of its stack.
fn check_place(fixup: &LocalCommit, named: &str, earlier: &[(&CommitId, String, usize)]) -> Result<()> {
    let is_hash = named.len() >= 7 && is_hex(named);
    let is_named = |(id, subject, _): &&(&CommitId, String, usize)| {
        subject == named || (is_hash && id.as_str().starts_with(named))
    };
    let mut homes: Vec<usize> = earlier.iter().filter(is_named).map(|(.., stack)| *stack).collect();
    homes.dedup();
    let latest = earlier.last().map(|(.., stack)| *stack);
    let (reason, next_step) = match homes[..] {
        [home] if Some(home) == latest => return Ok(()),
        // A rebase changes the hash that a fixup names, and leaves the fixup in its place.
        [] if is_full_hash(named) && latest.is_some() => return Ok(()),
        [] => (
            "names no earlier commit of the branch",
            "Reword it to name its commit, or make it an ordinary one.",
        ),
        [_] => (
            "does not directly follow its stack",
            "Move it there. In a terminal, use `git rebase --interactive`.",
        ),
        _ => {
            ("is ambiguous: several commits have that subject", "Reword it to `fixup! <the commit's hash>`.")
        }
    };
    Err(Problem::blocked(format!("The fixup {} {reason}.", label(fixup)), next_step))
}

fn change_id(commit: &LocalCommit, earlier: &[Stack]) -> Result<Option<String>> {
    let trailers = commit.message.trim_end().rsplit_once("\n\n").map(|(_, last)| last).unwrap_or_default();
    let ids = trailers.lines().filter_map(|line| line.split_once(':'));
    let ids: Vec<&str> =
        ids.filter(|(key, _)| key.eq_ignore_ascii_case("Change-Id")).map(|(_, id)| id.trim()).collect();
    let is_valid = |id: &str| id.strip_prefix('I').is_some_and(is_full_hash);
    let reason = match ids[..] {
        [] => return Ok(None),
        [id] if !is_valid(id) => "a Change-Id that is not `I` and 40 hex digits",
        [id] if earlier.iter().any(|stack| stack.change_id.as_deref() == Some(id)) => {
            "the Change-Id of an earlier commit"
        }
        [id] => return Ok(Some(id.to_owned())),
        _ => "more than one Change-Id",
    };
    Err(Problem::blocked(format!("{} has {reason}.", label(commit)), "Reword that commit."))
}

fn label(commit: &LocalCommit) -> String {
    format!("{} “{}”", commit.id.short(), subject(&commit.message))
}
