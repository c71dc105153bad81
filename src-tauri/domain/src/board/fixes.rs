//! Which items have a fix, and the order in which fixes are applied.

use crate::board::{Board, Item};
use crate::model::{Branch, History, Patch, Problem, PullState};
use crate::rules::code;

impl Board {
    pub fn has_proposal(&self, item: &Item) -> bool {
        self.group(item).iter().any(|member| member.proposal().is_some())
    }

    /// The person's line on what the item's fix does.
    pub fn summary<'a>(&'a self, item: &'a Item) -> Option<&'a str> {
        self.fix_group(item).into_iter().find_map(|member| member.work.summary.as_deref())
    }

    /// What the thread proposed before its follow-up, if that would still change the branch.
    pub fn earlier_suggestion(&self, item: &Item, branch: &Branch, history: &dyn History) -> Option<Patch> {
        let (place, change) = (&self.thread(item)?.place, item.feedback.earlier_change.as_ref()?);
        match code::apply(Some(place), change, branch, history) {
            code::Applied::Patch(patch) => Some(patch),
            code::Applied::Already { .. } | code::Applied::Refused(_) => None,
        }
    }

    /// The member of the item's group that keeps the fix which Undo brings back.
    pub fn holder_of_previous<'a>(&'a self, item: &'a Item) -> Option<&'a Item> {
        let mut group = self.group(item);
        group.sort_by_key(|member| (member.work.fix.is_none(), member.id() != item.id()));
        group.into_iter().find(|member| member.work.previous_fix().is_some())
    }

    /// Why the branch takes no more commits, if it does not.
    pub fn closed(&self) -> Option<Problem> {
        let state = match self.pull.state {
            PullState::Open => return None,
            PullState::Merged => "merged",
            PullState::Closed => "closed",
        };
        let cause = format!("The pull request is {state}, so its branch takes no more fixes.");
        Some(Problem::blocked(cause, "Decline or defer the item, or make the fix in a new pull request."))
    }

    /// Whether Implement has anything to try. Only reading the code tells if it applies.
    pub fn has_fix(&self, item: &Item) -> bool {
        let helps = |other: &Item| other.work.fix.is_some() || other.proposal().is_some();
        item.pushed_commit().is_some() || self.group(item).into_iter().any(helps)
    }

    /// The item and its duplicates, led by the one whose proposal Implement takes.
    pub fn fix_group<'a>(&'a self, item: &'a Item) -> Vec<&'a Item> {
        let mut group = self.group(item);
        group.sort_by_key(|member| {
            (member.work.queued_at.filter(|_| item.is_fix()), member.id() != item.id())
        });
        group
    }

    /// The round's fixes in the order in which they are applied.
    pub fn fix_queue(&self) -> Vec<&Item> {
        let mut items: Vec<&Item> = self.items.iter().filter(|item| item.is_fix()).collect();
        items.sort_by_key(|item| item.work.queued_at.or_else(|| item.decided.as_ref()?.at));
        items
    }
}
