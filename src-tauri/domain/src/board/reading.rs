//! A pull request's comments as items, which is the slow part of deriving a board.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::model::{Feedback, ItemId, ItemOverrides, Pull, Standing};
use crate::rules::queue;

pub struct Reading {
    pub version: String,
    pub marks: ItemOverrides,
    pub ignored: Vec<String>,
    pub pull: Arc<Pull>,
    pub items: Vec<Arc<Feedback>>,
    pub groups: Vec<Vec<ItemId>>,
    /// The points of each person's list, by its comment. That is an item, or an earlier comment of an open thread.
    pub lists: BTreeMap<ItemId, Vec<Arc<Feedback>>>,
}

impl Reading {
    pub fn new(version: String, pull: Arc<Pull>, marks: ItemOverrides, ignored: Vec<String>) -> Self {
        let items = queue::items_ignoring(&pull, &marks, &ignored);
        // Answered items keep their group, so that a retry shares a fix as the first attempt did.
        let open = items.iter().filter(|item| matches!(item.standing, Standing::Waiting | Standing::Replied));
        let groups = queue::groups(&open.collect::<Vec<_>>(), &marks);
        let lists = super::points::lists(&pull, &items, &ignored);
        Self {
            version,
            marks,
            ignored,
            pull,
            items: items.into_iter().map(Arc::new).collect(),
            groups,
            lists,
        }
    }

    /// A follow-up can be set aside after it was decided, as when its author is ignored. The pull request is
    /// then read again with that follow-up as its thread's item, so that the decision is not lost.
    pub fn keeping_decided(self: Arc<Self>, is_decided: impl Fn(&ItemId) -> bool) -> Arc<Self> {
        let decided = queue::decided_follow_ups(&self.pull, self.items.iter().map(|it| &it.id), is_decided);
        if decided.is_empty() {
            return self;
        }
        let mut marks = self.marks.clone();
        marks.as_feedback.extend(decided);
        Arc::new(Self::new(self.version.clone(), self.pull.clone(), marks, self.ignored.clone()))
    }
}
