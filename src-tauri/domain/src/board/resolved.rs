//! What each item's fix is on today's branch, and which duplicates share one.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Board, Item};
use crate::model::{
    Branch, CommitId, Decided, Fix, Held, HeldReason, History, ItemId, Patch, ReplyKind, ReplyMarker, digest,
    has_fix_marker,
};
use crate::rules::code::{self, Applied};
use crate::wire::FixSource;

const FIX_BY_HAND: &str = "Make the fix in the editor, or choose a commit that you pushed.";

pub struct Fixes(BTreeMap<ItemId, ItemFix>);

pub struct ItemFix {
    pub source: FixSource,
    pub change: ResolvedFix,
}

pub enum ResolvedFix {
    /// A change that still has to be committed.
    Patch(Patch),
    /// A new message for one of the commits.
    Reword { commit: CommitId, message: String },
    /// This commit of the branch holds the fix already.
    OnBranch(CommitId),
    /// The fix of a duplicate, or another item's copy of the same fix, covers this item too.
    Shared(ItemId),
    /// There is no fix that can go out.
    Held(Held),
}

impl Fixes {
    pub fn derive(board: &Board, items: &[&Item], branch: &Branch, history: &dyn History) -> Self {
        let mut fixes = Self(BTreeMap::new());
        // A fix that the person made outranks a proposal, and a proposal outranks none. Among equals the
        // first wins, so callers put the item that was chosen before its duplicates.
        let mut items = items.to_vec();
        items.sort_by_key(|item| (item.work.fix.is_none(), item.proposal().is_none()));
        for &item in &items {
            // A fix that was edited after its push has more to give.
            let sent = item.work.sent.as_ref().filter(|sent| sent.spent.fix == item.work.fix_digest());
            let published = sent.and_then(|sent| sent.commit.as_ref());
            let owner_of = |other: &Item| fixes.of(other.id()).map(|(owner, _)| owner.clone());
            let owner = board.group(item).into_iter().find_map(owner_of).filter(|_| item.work.fix.is_none());
            let change = match (published.filter(|commit| branch.commits.contains(commit)), owner) {
                (Some(commit), _) if is_reverted(item, branch, history) => {
                    let cause =
                        format!("The fix was pushed in {}, and has been reverted since.", commit.short());
                    let next_step = "Undo the decision, and decide the item again.";
                    ResolvedFix::Held(Held::because(HeldReason::Blocked, cause, next_step))
                }
                (Some(commit), _) => ResolvedFix::OnBranch(commit.clone()),
                (None, Some(owner)) => ResolvedFix::Shared(owner),
                (None, None) => {
                    changed_proposal(board, item).unwrap_or_else(|| new_fix(board, item, branch, history))
                }
            };
            let change = match (&change, board.closed()) {
                (ResolvedFix::Patch(_) | ResolvedFix::Reword { .. }, Some(problem)) => {
                    ResolvedFix::Held(Held::new(HeldReason::Blocked, problem))
                }
                (ResolvedFix::Patch(_) | ResolvedFix::Reword { .. }, None) => {
                    let is_committed = |other: &&&Item| {
                        let change = fixes.own(other.id()).map(|fix| &fix.change);
                        matches!(change, Some(ResolvedFix::Patch(_) | ResolvedFix::Reword { .. }))
                    };
                    let copy = items.iter().filter(is_committed).find(|other| other.has_same_fix(item));
                    copy.map_or(change, |owner| ResolvedFix::Shared(owner.id().clone()))
                }
                _ => change,
            };
            fixes.0.insert(item.id().clone(), ItemFix { source: source(item), change });
        }
        fixes
    }

    /// Holds back each fix that the agent is rewriting. Only a build calls it, since an editor has to show the fix.
    pub fn hold_for_agent(&mut self, board: &Board, items: &[&Item]) {
        for item in items {
            if let Some((fix, held)) = self.0.get_mut(item.id()).zip(board.agent_hold(item)) {
                fix.change = ResolvedFix::Held(held);
            }
        }
    }

    /// The item's own entry, which may be `ResolvedFix::Shared`. `Fixes::of` follows that to the duplicate's fix.
    pub fn own(&self, id: &ItemId) -> Option<&ItemFix> {
        self.0.get(id)
    }

    /// The fix that answers the item, and whose it is.
    pub fn of(&self, id: &ItemId) -> Option<(&ItemId, &ItemFix)> {
        match self.0.get_key_value(id)? {
            (_, ItemFix { change: ResolvedFix::Shared(owner), .. }) => self.0.get_key_value(owner),
            own => Some(own),
        }
    }
}

impl ResolvedFix {
    /// A digest of the change without its line numbers and context, so that it survives a moved head.
    pub fn digest(&self) -> String {
        let text = match self {
            Self::Patch(patch) => {
                let diff = code::unified(patch);
                let changed = diff.lines().filter(|line| !line.starts_with([' ', '@']));
                let files = patch.iter().filter_map(|edit| edit.after.as_ref());
                let binary = files.filter(|blob| !blob.is_text_file()).map(|blob| hex::encode(&blob.bytes));
                Vec::from_iter(changed.map(Cow::from).chain(binary.map(Cow::from))).join("\n")
            }
            Self::Reword { message, .. } => message.clone(),
            Self::OnBranch(_) | Self::Shared(_) | Self::Held(_) => String::new(),
        };
        digest(&[&text], 32)
    }
}

/// Keeps back a proposal that is not the fix that the person decided on.
fn changed_proposal(board: &Board, item: &Item) -> Option<ResolvedFix> {
    let chosen = item.decided.as_ref().filter(|_| item.is_fix() && item.work.fix.is_none())?.fix.as_ref()?;
    let has_task = board.group(item).iter().any(|member| member.work.agent.task.is_some());
    let cause = match chosen.as_str() {
        _ if has_task || item.proposal().is_none() || *chosen == item.proposal_digest() => return None,
        Decided::OWN_FIX => {
            "You replaced the reviewer's proposal with a fix that is no longer stored with this item."
        }
        _ => "The proposed change is not the one that you decided on.",
    };
    let next_step = "Make the fix in the editor, or undo the decision and look at the proposal again.";
    Some(no_fix(cause, next_step))
}

/// The item's own fix. It is held if an earlier reply named that commit and the reviewer wrote again.
fn new_fix(board: &Board, item: &Item, branch: &Branch, history: &dyn History) -> ResolvedFix {
    let fix = resolve_own(item, branch, history);
    let (ResolvedFix::OnBranch(commit), None | Some(Fix::Edit { .. })) = (&fix, &item.work.fix) else {
        return fix;
    };
    let mark = ReplyMarker::new(ReplyKind::Fix, item.id(), &item.feedback.request_digest);
    let comments = board.thread_comments(item).iter();
    let mut replies = comments.filter(|it| it.author.is(&board.pull.viewer) && !mark.is_in(&it.body));
    // After a fold or a rebase, the commit that a reply named is on the branch under another hash.
    let names_rewritten =
        |body: &str| has_fix_marker(body) && !branch.commits.iter().any(|it| body.contains(it.short()));
    if !replies.any(|reply| reply.body.contains(commit.short()) || names_rewritten(&reply.body)) {
        return fix;
    }
    let cause = format!(
        "You have answered with the change in {} already, and the reviewer wants more.",
        commit.short()
    );
    no_fix(cause, FIX_BY_HAND)
}

#[track_caller]
fn no_fix(cause: impl Into<String>, next_step: &str) -> ResolvedFix {
    ResolvedFix::Held(Held::because(HeldReason::NoFix, cause, next_step))
}

fn resolve_own(item: &Item, branch: &Branch, history: &dyn History) -> ResolvedFix {
    match (&item.work.fix, item.proposal()) {
        (Some(Fix::Edit { patch }), _) => match commit_holding(patch, branch, history) {
            Some(commit) => ResolvedFix::OnBranch(commit),
            None => ResolvedFix::Patch(patch.clone()),
        },
        (Some(Fix::Pushed { commit } | Fix::Reword { commit, .. }), _)
            if !branch.commits.contains(commit) =>
        {
            no_fix(format!("Commit {} is no longer on the branch.", commit.short()), FIX_BY_HAND)
        }
        (Some(Fix::Pushed { commit }), _) => ResolvedFix::OnBranch(commit.clone()),
        (Some(Fix::Reword { commit, message }), _) => {
            ResolvedFix::Reword { commit: commit.clone(), message: message.clone() }
        }
        (None, Some(change)) => match code::apply(item.feedback.place.as_ref(), &change, branch, history) {
            Applied::Patch(patch) => ResolvedFix::Patch(patch),
            Applied::Already { commit } => {
                ResolvedFix::OnBranch(commit.unwrap_or_else(|| branch.head.clone()))
            }
            Applied::Refused(reason) => no_fix(reason, FIX_BY_HAND),
        },
        (None, None) => no_fix("The comment proposes no change that can be applied.", FIX_BY_HAND),
    }
}

/// Whether the item's fix, which its pushed commit holds, would apply to the head all over again.
fn is_reverted(item: &Item, branch: &Branch, history: &dyn History) -> bool {
    let ResolvedFix::Patch(patch) = resolve_own(item, branch, history) else { return false };
    let pushed = item.pushed_commit();
    let replayed_on = |commit: &CommitId| code::replay(&patch, &|path| history.whole_file(commit, path)).ok();
    let is_missing = |commit: &CommitId| replayed_on(commit).is_some_and(|left| !left.is_empty());
    is_missing(&branch.head) && pushed.is_some_and(|commit| !is_missing(commit))
}

/// The commit since which the branch holds all of this patch, if it does.
fn commit_holding(patch: &Patch, branch: &Branch, history: &dyn History) -> Option<CommitId> {
    let holds = |commit: &&CommitId| {
        code::replay(patch, &|path| history.whole_file(commit, path)).is_ok_and(|left| left.is_empty())
    };
    branch.commits.iter().rev().take_while(holds).last().cloned()
}

fn source(item: &Item) -> FixSource {
    match item.work.fix {
        None => FixSource::Proposal,
        Some(Fix::Edit { .. }) if item.work.agent.is_author() => FixSource::Agent,
        Some(Fix::Edit { .. }) => FixSource::Edit,
        Some(Fix::Pushed { .. }) => FixSource::Pushed,
        Some(Fix::Reword { .. }) => FixSource::Reword,
    }
}
