//! What stacked pull requests have to know of each other.

use super::Boards;
use crate::board::Item;
use crate::model::{Outcome, Pull, PullKey, PullState, Result, Run};
use crate::rules::chain;
use crate::wire::{Decide, OnItem};

impl Boards {
    /// Follows what a sync has read. The forge is asked only when the parent has moved or may have been merged.
    pub async fn sync_built_on(&self, key: &PullKey) -> Result<()> {
        let Some(pull) = self.home.db.pull(key)?.filter(|pull| pull.state == PullState::Open) else {
            return Ok(());
        };
        let known = self.home.db.work(key)?.built_on;
        let mut read = None;
        if let Some(number) = chain::parent_to_read(known.as_ref(), &pull) {
            read = Some(self.accounts.reader(key).await?.pull(&PullKey { number, ..key.clone() }).await?);
        }
        if chain::follow(known.clone(), &pull, read.as_ref()) != known {
            let follow = |known| chain::follow(known, &pull, read.as_ref());
            self.home.db.update_work(key, |work| work.built_on = follow(work.built_on.take()))?;
            self.jobs.pull_changed(key);
        }
        Ok(())
    }

    /// Comes before a write that rewrites or merges `parent`, since afterwards its commits may be nowhere to be read.
    pub fn note_parent(&self, parent: &Pull, children: impl IntoIterator<Item = u64>) -> Result<()> {
        for number in children {
            self.home.db.update_work(&PullKey { number, ..parent.key.clone() }, |work| {
                work.note_parent(parent.key.number, &parent.head_branch, parent.commits.clone())
            })?;
        }
        Ok(())
    }

    /// Readies the answer to each comment on a child whose fix this run has pushed. It is confirmed with the child's round.
    pub async fn answer_moved_fixes(&self, run: &Run) -> Result<()> {
        let parent = &run.plan.pull;
        for pushed in run.outcomes.iter().filter(|it| it.is_executed && it.meant() == Outcome::Implement) {
            let moved = self.home.db.update_work(parent, |work| work.moved_fixes.remove(&pushed.id))?;
            let Some(moved) = moved else { continue };
            let child = self.load(&PullKey { number: moved.number, ..parent.clone() })?;
            // A follow-up or an edit may ask for more than was fixed.
            let is_same =
                |item: &Item| item.decided.is_none() && item.feedback.request_digest == moved.request;
            if child.item(&moved.item).is_ok_and(is_same) {
                let reply = Some(format!("The fix is in #{}, which these lines come from.", parent.number));
                let at = OnItem { pull: child.key().clone(), id: moved.item };
                self.decide(Decide { reply, ..Decide::new(at, Outcome::Answer) }).await?;
            }
        }
        Ok(())
    }

    /// The open pull requests in the cache that are stacked on this one, oldest first.
    pub fn children(&self, parent: &Pull) -> Result<Vec<Pull>> {
        if parent.key.is_local() || !parent.can_have_children() {
            return Ok(Vec::new());
        }
        let is_child = |pull: &Pull| {
            pull.key == PullKey { number: pull.key.number, ..parent.key.clone() }
                && pull.state == PullState::Open
        };
        let mut children = Vec::new();
        for key in self.home.db.pulls_onto(&parent.head_branch)? {
            children.extend(self.home.db.pull(&key)?.filter(is_child));
        }
        children.sort_by_key(|child| child.key.number);
        Ok(children)
    }
}
