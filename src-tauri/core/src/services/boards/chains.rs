//! What stacked pull requests have to know of each other.

use super::Boards;
use crate::board::Item;
use crate::model::{BuiltOn, FixBelow, Outcome, Pull, PullKey, PullState, Result, Run};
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
            read = Some(self.accounts.reader(key).await?.pull(&key.with_number(number)).await?);
        }
        let known_merged = known.as_ref().filter(|it| it.merged_into.is_some()).map(|it| it.parent);
        let merged = self.merged_from(&pull, read.clone(), known_merged).await?;
        let landed = read.as_ref().filter(|it| it.state == PullState::Merged).map(|it| it.commits.clone());
        if let Some(read) = &mut read {
            read.base_branch = chain::destination(&read.base_branch, &pull, &merged);
            if known.is_none() && !pull.holds_base() {
                let pushes = self.accounts.forge(&key.host).await?.base_force_pushes(&pull).await?;
                let former =
                    chain::former_commits(read, &self.home.db.work(&read.key)?.replaced, &pushes, &pull);
                read.commits.extend(former);
            }
        }
        let follow = |known: Option<BuiltOn>| {
            let known = known.map(|it| BuiltOn {
                merged_into: it.merged_into.as_deref().map(|to| chain::destination(to, &pull, &merged)),
                ..it
            });
            let mut known = chain::follow(known, &pull, read.as_ref())?;
            known.merged.extend(landed.iter().flatten().cloned());
            Some(known)
        };
        if follow(known.clone()) != known {
            self.home.db.update_work(key, |work| work.built_on = follow(work.built_on.take()))?;
            self.jobs.pull_changed(key);
        }
        Ok(())
    }

    /// The child's parent and the pull requests below that, for as far as they are merged.
    async fn merged_from(
        &self,
        child: &Pull,
        mut read: Option<Pull>,
        parent: Option<u64>,
    ) -> Result<Vec<Pull>> {
        let mut next = read.as_ref().map(|it| it.key.number).or(parent);
        let mut merged: Vec<Pull> = Vec::new();
        while let Some(number) = next.filter(|number| merged.iter().all(|it| it.key.number != *number)) {
            let key = child.key.with_number(number);
            next = self.home.db.work(&key)?.built_on.map(|it| it.parent);
            // A parent that stood on no other leads nowhere further, and is not worth a request.
            if merged.is_empty() && next.is_none() {
                break;
            }
            let pull = match read.take().or(self.home.db.pull(&key)?) {
                Some(pull) => pull,
                None => self.accounts.reader(&key).await?.pull(&key).await?,
            };
            if pull.state != PullState::Merged {
                break;
            }
            merged.push(pull);
        }
        Ok(merged)
    }

    /// Records a child, just read, before its parent changes. Afterwards a commit that the parent had handed to it would pass for
    /// one of the parent's old ones, and an update would drop it.
    pub async fn note_child(&self, child: Pull) -> Result<Pull> {
        let child = self.refresh_merge_state(self.store(child)?).await?;
        self.sync_built_on(&child.key).await?;
        Ok(child)
    }

    /// Comes before a write that rewrites or merges `parent`, since afterwards its commits may be nowhere to be read.
    pub fn note_parent(&self, parent: &Pull, children: impl IntoIterator<Item = u64>) -> Result<()> {
        // The parent forgets these once it is updated, while a child that stays behind still holds them.
        let merged = self.home.db.work(&parent.key)?.built_on.unwrap_or_default().merged;
        for number in children {
            self.home.db.update_work(&parent.key.with_number(number), |work| {
                work.note_parent(parent.key.number, &parent.head_branch, parent.commits.clone());
                work.built_on.iter_mut().for_each(|it| it.merged.extend(merged.iter().cloned()));
            })?;
        }
        Ok(())
    }

    /// Readies the answer to each comment on a child whose fix this run has pushed. It is confirmed with the child's round.
    pub async fn answer_moved_fixes(&self, run: &Run) -> Result<()> {
        let parent = &run.plan.pull;
        let answered = self.home.db.work(parent)?.fixes_below.into_keys();
        for id in answered.filter(|id| run.outcomes.iter().any(|it| it.is_executed && it.id == *id)) {
            self.home.db.update_work(parent, |work| work.fixes_below.remove(&id))?;
        }
        for pushed in run.outcomes.iter().filter(|it| it.is_executed && it.meant() == Outcome::Implement) {
            let moved = self.home.db.update_work(parent, |work| work.moved_fixes.remove(&pushed.id))?;
            let Some(moved) = moved else { continue };
            let child = self.load(&parent.with_number(moved.number))?;
            // A follow-up or an edit may ask for more than was fixed.
            let is_same =
                |item: &Item| item.decided.is_none() && item.feedback.request_digest == moved.request;
            if child.item(&moved.item).is_ok_and(is_same) {
                let below = FixBelow { parent: parent.number, patch: moved.patch, doubt: None };
                let reply = Some(format!("{}, which these lines come from.", below.claim()));
                self.home
                    .db
                    .update_work(child.key(), |work| work.fixes_below.insert(moved.item.clone(), below))?;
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
            pull.key == parent.key.with_number(pull.key.number) && pull.state == PullState::Open
        };
        let mut children = Vec::new();
        for key in self.home.db.pulls_onto(&parent.head_branch)? {
            children.extend(self.home.db.pull(&key)?.filter(is_child));
        }
        children.sort_by_key(|child| child.key.number);
        Ok(children)
    }
}
