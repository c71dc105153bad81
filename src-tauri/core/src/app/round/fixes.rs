//! What each item's fix is on today's branch, and which duplicates share one.

use std::collections::BTreeMap;

use crate::app::board::{Board, Item};
use crate::app::wire::FixSource;
use crate::model::{
    Branch, CommitId, Fix, Held, HeldReason, History, ItemId, LineRange, Patch, Problem, PullState, digest,
};
use crate::rules::code::{self, Applied};

/// Comments this many lines apart, that make the same point, are about the same spot.
const NEAR: u32 = 3;

pub struct Fixes(BTreeMap<ItemId, ItemFix>);

pub struct ItemFix {
    pub source: FixSource,
    pub change: Derived,
}

pub enum Derived {
    Patch(Patch),
    Reword {
        commit: CommitId,
        message: String,
    },
    OnBranch(CommitId),
    /// A duplicate's fix covers this item too.
    Shared(ItemId),
    Held(Held),
}

impl Fixes {
    pub fn derive(board: &Board, items: &[&Item], branch: &Branch, history: &dyn History) -> Self {
        let mut fixes = Self(BTreeMap::new());
        // A fix that the person made outranks a proposal, and a proposal outranks none. Among equals the
        // first wins, so callers put the item that was chosen before its duplicates.
        let mut items = items.to_vec();
        items.sort_by_key(|item| (item.work.fix.is_none(), item.proposal().is_none()));
        for item in items {
            // A fix that was edited after its push has more to give.
            let sent = item.work.sent.as_ref().filter(|sent| sent.spent.fix == item.work.fix_digest());
            let published = sent.and_then(|sent| sent.commit.as_ref());
            let covers = |other: &&Item| fixes.0.get(other.id()).is_some_and(|fix| covers(other, fix, item));
            let owner = board.group(item).into_iter().find(covers).filter(|_| item.work.fix.is_none());
            let change = match (published.filter(|commit| branch.commits.contains(commit)), owner) {
                (Some(commit), _) if is_reverted(item, branch, history) => {
                    let cause =
                        format!("The fix was pushed in {}, and has been reverted since.", commit.short());
                    let problem = Problem::blocked(cause, "Undo the decision, and decide the item again.");
                    Derived::Held(Held::new(HeldReason::Blocked, problem))
                }
                (Some(commit), _) => Derived::OnBranch(commit.clone()),
                (None, Some(owner)) => Derived::Shared(owner.id().clone()),
                (None, None) => own(item, branch, history),
            };
            let change = match (&change, board.closed()) {
                (Derived::Patch(_) | Derived::Reword { .. }, Some(problem)) => {
                    Derived::Held(Held::new(HeldReason::Blocked, problem))
                }
                _ => change,
            };
            fixes.0.insert(item.id().clone(), ItemFix { source: source(item), change });
        }
        fixes
    }

    /// For building. An edit or a revision still starts from the fix that this hides.
    pub fn hold_for_agent(&mut self, board: &Board, items: &[&Item]) {
        for item in items {
            if let Some((fix, held)) = self.0.get_mut(item.id()).zip(board.agent_hold(item)) {
                fix.change = Derived::Held(held);
            }
        }
    }

    /// Unlike `of`, it never leads to a duplicate's.
    pub(super) fn own(&self, id: &ItemId) -> Option<&ItemFix> {
        self.0.get(id)
    }

    /// The fix that answers the item, and whose it is.
    pub fn of(&self, id: &ItemId) -> Option<(&ItemId, &ItemFix)> {
        match self.0.get_key_value(id)? {
            (_, ItemFix { change: Derived::Shared(owner), .. }) => self.0.get_key_value(owner),
            own => Some(own),
        }
    }
}

impl Derived {
    /// Names the change apart from where it stands in the file, so that it survives a moved head.
    pub fn digest(&self) -> String {
        let text = match self {
            Self::Patch(patch) => {
                let diff = code::unified(patch);
                let changed = diff.lines().filter(|line| !line.starts_with([' ', '@']));
                let binary =
                    patch.iter().filter_map(|edit| edit.after.as_ref()).filter(|blob| !blob.is_text_file());
                changed
                    .map(str::to_owned)
                    .chain(binary.map(|blob| hex::encode(&blob.bytes)))
                    .collect::<Vec<_>>()
                    .join("\n")
            }
            Self::Reword { message, .. } => message.clone(),
            Self::OnBranch(_) | Self::Shared(_) | Self::Held(_) => String::new(),
        };
        digest(&[&text], 32)
    }
}

impl Board {
    /// Why the branch takes no more commits, if it does not.
    pub(super) fn closed(&self) -> Option<Problem> {
        let state = match self.pull.state {
            PullState::Open => return None,
            PullState::Merged => "merged",
            PullState::Closed => "closed",
        };
        let cause = format!("The pull request is {state}, so its branch takes no more fixes.");
        Some(Problem::blocked(cause, "Decline or defer the item, or make the fix in a new pull request."))
    }

    /// Whether Implement has anything to try. Only reading the code tells if it applies.
    pub(in crate::app) fn has_fix(&self, item: &Item) -> bool {
        let is_published = item.work.sent.as_ref().is_some_and(|sent| sent.commit.is_some());
        let helps = |other: &Item| match &other.work.fix {
            Some(_) => true,
            None => {
                other.proposal().is_some() && (other.id() == item.id() || is_same_spot(other, item, NEAR))
            }
        };
        is_published || self.group(item).into_iter().any(helps)
    }

    /// The item and its duplicates, led by the one whose proposal Implement takes.
    pub(in crate::app) fn fix_group<'a>(&'a self, item: &'a Item) -> Vec<&'a Item> {
        let mut group = self.group(item);
        group.sort_by_key(|member| {
            (member.work.queued_at.filter(|_| item.is_fix()), member.id() != item.id())
        });
        group
    }

    /// The round's fixes in the order in which they are applied.
    pub(in crate::app) fn fix_queue(&self) -> Vec<&Item> {
        let mut items: Vec<&Item> = self.items.iter().filter(|item| item.is_fix()).collect();
        items.sort_by_key(|item| item.work.queued_at.or_else(|| item.decided.as_ref()?.at));
        items
    }
}

fn own(item: &Item, branch: &Branch, history: &dyn History) -> Derived {
    let held = |cause: String| {
        let next_step = "Make the fix in the editor, or choose a commit that you pushed.";
        Derived::Held(Held::new(HeldReason::NoFix, Problem::blocked(cause, next_step)))
    };
    let gone = |commit: &CommitId| held(format!("Commit {} is no longer on the branch.", commit.short()));
    match (&item.work.fix, item.proposal()) {
        (Some(Fix::Edit { patch }), _) => match brought_by(patch, branch, history) {
            Some(commit) => Derived::OnBranch(commit),
            None => Derived::Patch(patch.clone()),
        },
        (Some(Fix::Pushed { commit } | Fix::Reword { commit, .. }), _)
            if !branch.commits.contains(commit) =>
        {
            gone(commit)
        }
        (Some(Fix::Pushed { commit }), _) => Derived::OnBranch(commit.clone()),
        (Some(Fix::Reword { commit, message }), _) => {
            Derived::Reword { commit: commit.clone(), message: message.clone() }
        }
        (None, Some(change)) => match code::apply(item.feedback.place.as_ref(), &change, branch, history) {
            Applied::Patch(patch) => Derived::Patch(patch),
            Applied::Already { commit } => Derived::OnBranch(commit.unwrap_or_else(|| branch.head.clone())),
            Applied::Refused(reason) => held(reason),
        },
        (None, None) => held("The comment proposes no change that can be applied.".to_owned()),
    }
}

/// Whether the item's fix, which its pushed commit holds, would apply to the head all over again.
fn is_reverted(item: &Item, branch: &Branch, history: &dyn History) -> bool {
    let Derived::Patch(patch) = own(item, branch, history) else { return false };
    let pushed = item.work.sent.as_ref().and_then(|sent| sent.commit.as_ref());
    let replayed_on = |commit: &CommitId| code::replay(&patch, &|path| history.file(commit, path)).ok();
    let is_missing = |commit: &CommitId| replayed_on(commit).is_some_and(|left| !left.is_empty());
    is_missing(&branch.head) && pushed.is_some_and(|commit| !is_missing(commit))
}

/// The commit since which the branch holds all of this patch, if it does.
fn brought_by(patch: &Patch, branch: &Branch, history: &dyn History) -> Option<CommitId> {
    let holds = |commit: &&CommitId| {
        code::replay(patch, &|path| history.file(commit, path)).is_ok_and(|left| left.is_empty())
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

/// The same point at another place needs its own fix, or "Fixed" would be untrue there.
fn covers(owner: &Item, fix: &ItemFix, item: &Item) -> bool {
    let path = item.feedback.place.as_ref().map(|place| &place.path);
    match (&fix.change, &owner.work.fix) {
        (Derived::Shared(_) | Derived::Held(_), _) => false,
        // One reviewer's proposals on neighbouring lines are separate changes.
        (_, None) if item.proposal().is_some() => is_same_spot(owner, item, 0),
        _ if is_same_spot(owner, item, NEAR) => true,
        (_, Some(Fix::Edit { patch })) => {
            item.proposal().is_none() && patch.iter().any(|edit| Some(&edit.path) == path)
        }
        (_, Some(Fix::Pushed { .. } | Fix::Reword { .. })) => true,
        (_, None) => false,
    }
}

fn is_same_spot(a: &Item, b: &Item, slack: u32) -> bool {
    let (Some(a), Some(b)) = (&a.feedback.place, &b.feedback.place) else { return true };
    let is_near = |a: LineRange, b: LineRange| {
        a.start <= b.end.saturating_add(slack) && b.start <= a.end.saturating_add(slack)
    };
    a.path == b.path && a.best_lines().zip(b.best_lines()).is_none_or(|(a, b)| is_near(a, b))
}
