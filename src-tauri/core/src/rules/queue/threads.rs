//! A thread as an item: its last request, and whether I have answered it.

use std::collections::BTreeSet;

use super::{Queue, id_of, ignored, item};
use crate::model::{Comment, Feedback, FeedbackKind, ItemId, Marks, Pull, Standing, Thread};
use crate::reading::{self, Posted, is_same_reviewer};

const KIND: FeedbackKind = FeedbackKind::ReviewComment;

struct Said<'a> {
    comment: &'a Comment,
    item: Feedback,
    is_ours: bool,
    withdraws: bool,
}

/// The thread's item. If the thread is open and ends in something that is set aside, that follows as a
/// second item, so that it can be seen and brought back.
pub(super) fn items(queue: &Queue, thread: &Thread) -> Vec<Feedback> {
    let written = thread.comments.iter().filter(|comment| !comment.is_pending);
    let said: Vec<Said> =
        written.enumerate().map(|(index, comment)| read(queue, thread, index, comment)).collect();
    let is_request = |said: &Said| !said.is_ours && said.item.standing == Standing::Waiting;
    let at = said.iter().rposition(is_request).unwrap_or(0);
    let Some((before, [request, after @ ..])) = said.split_at_checked(at) else { return Vec::new() };

    let mut item = request.item.clone();
    inherit(&mut item, before, request.withdraws);
    item.answered_at = said.iter().skip(1).rfind(|said| said.is_ours).map(|said| said.comment.created_at);
    let takes_back = |said: &Said| said.withdraws && is_same_reviewer(&said.comment.author, &item.author);
    // A follow-up stands for the whole thread, and nobody can take back what another asked.
    let asked_alone = before
        .iter()
        .filter(|said| is_request(said))
        .all(|said| is_same_reviewer(&said.comment.author, &item.author));
    item.is_withdrawn = takes_back(request) && asked_alone || after.iter().any(takes_back);
    if thread.is_resolved {
        item.standing = Standing::Resolved;
    } else if request.is_ours {
        item.standing = Standing::Mine;
    } else if item.standing == Standing::Waiting && after.iter().any(|said| said.is_ours) {
        item.standing = Standing::Replied;
    }
    let last_word = after.last().filter(|last| !last.is_ours && !thread.is_resolved);
    std::iter::once(item).chain(last_word.map(|last| last.item.clone())).collect()
}

/// The follow-ups that are set aside and yet hold a decision, as when their author was ignored after it.
/// A thread has one fix and one reply, so each must be treated as feedback, and be its thread's item.
pub fn decided_follow_ups<'a>(
    pull: &Pull,
    items: impl IntoIterator<Item = &'a ItemId>,
    is_decided: impl Fn(&ItemId) -> bool,
) -> Vec<ItemId> {
    let queue = Queue { pull, marks: &Marks::default(), ignored: &[] };
    let items: BTreeSet<&ItemId> = items.into_iter().collect();
    let mut found = Vec::new();
    for thread in pull.threads.iter().filter(|thread| thread.comments.len() > 1) {
        let from_item = thread.comments.iter().skip_while(|comment| !items.contains(&id_of(KIND, comment)));
        let later = from_item.skip(1).filter(|comment| !queue.is_ours(&comment.author));
        found.extend(later.map(|comment| id_of(KIND, comment)).filter(&is_decided));
    }
    found
}

/// One comment of the thread, read by itself.
pub(super) fn comment(queue: &Queue, thread: &Thread, id: &ItemId) -> Option<Feedback> {
    let mut written = thread.comments.iter().filter(|comment| !comment.is_pending).enumerate();
    let (index, comment) = written.find(|(_, comment)| id_of(KIND, comment) == *id)?;
    Some(read(queue, thread, index, comment).item)
}

fn read<'a>(queue: &Queue, thread: &Thread, index: usize, comment: &'a Comment) -> Said<'a> {
    let reading = reading::read(
        &comment.body,
        &comment.author,
        if index == 0 { Posted::Thread } else { Posted::Reply },
    );
    let mut item = item(KIND, comment, reading.whole);
    item.place = Some(thread.place.clone());
    item.thread = Some(thread.id.clone());
    ignored::set_aside(&mut item, queue.ignored);
    let is_marked = queue.is_marked(&item.id);
    if is_marked {
        item.standing = Standing::Waiting;
    } else if index > 0 && comment.body.trim().is_empty() {
        item.standing = Standing::SetAside("An empty comment".to_owned());
    }
    Said {
        comment,
        item,
        is_ours: queue.is_ours(&comment.author) && !is_marked,
        withdraws: reading.withdraws,
    }
}

/// A follow-up is about the same point as the comments before it.
fn inherit(item: &mut Feedback, before: &[Said], withdraws: bool) {
    // "Only on retries" says nothing in a list. One that states its own severity is a finding in itself.
    if let Some(first) = before.first().filter(|first| !first.is_ours && item.severity.is_none()) {
        item.title.clone_from(&first.item.title);
    }
    // The people who have since taken back what they suggested.
    let mut retracted = Vec::from_iter(withdraws.then(|| item.author.clone()));
    for (index, earlier) in before.iter().enumerate().rev() {
        let author = &earlier.comment.author;
        let is_retracted = retracted.iter().any(|person| is_same_reviewer(person, author));
        if earlier.withdraws && !author.is_bot && !is_retracted {
            retracted.push(author.clone());
        }
        if item.change.is_none() && earlier.comment.minimized.is_none() && !is_retracted {
            item.change.clone_from(&earlier.item.change);
            item.change_author.clone_from(&earlier.item.change_author);
        }
        if index == 0 || !earlier.is_ours {
            item.severity = item.severity.or(earlier.item.severity);
            item.category = item.category.take().or_else(|| earlier.item.category.clone());
        }
        if !earlier.is_ours {
            item.earlier_ids.push(id_of(KIND, earlier.comment));
        }
    }
}
