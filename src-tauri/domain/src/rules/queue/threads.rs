//! A thread as an item: its last request, and whether I have answered it.

use std::collections::BTreeSet;

use super::{Queue, THANKS, id_of, ignored, item, set_aside_as_news, terse};
use crate::model::{Comment, Feedback, FeedbackKind, ItemId, ItemOverrides, Pull, Standing, Thread};
use crate::reading::{self, Posted, is_same_reviewer};

const KIND: FeedbackKind = FeedbackKind::ReviewComment;

struct ReadComment<'a> {
    comment: &'a Comment,
    item: Feedback,
    is_ours: bool,
    withdraws: bool,

    is_bare_agreement: bool,
}

/// The thread's item. If the thread is open and ends in something that is set aside, that follows as a
/// second item, so that it can be seen and brought back.
pub(super) fn items(queue: &Queue, thread: &Thread) -> Vec<Feedback> {
    let written = thread.comments.iter().filter(|comment| !comment.is_pending);
    let mut said: Vec<ReadComment> =
        written.enumerate().map(|(index, comment)| read(queue, thread, index, comment)).collect();
    set_aside_thanks(queue, thread, &mut said);
    let is_request = |said: &ReadComment| !said.is_ours && said.item.standing == Standing::Waiting;
    let at = said.iter().rposition(is_request).unwrap_or(0);
    let Some((before, [request, after @ ..])) = said.split_at_checked(at) else { return Vec::new() };

    let mut item = request.item.clone();
    inherit(&mut item, before);
    match agreed_change(request, before) {
        Some(proposer) => {
            (item.change, item.change_author) = (proposer.change.clone(), Some(proposer.author.clone()))
        }
        None if at > 0 => {
            let mut shown =
                before.iter().rev().filter(|it| it.comment.minimized.is_none() && item.change.is_none());
            item.earlier_change = shown.find_map(|said| said.item.change.clone());
            let review =
                queue.pull.reviews.iter().find(|it| Some(&it.comment.number) == item.review.as_ref());
            item.place
                .iter_mut()
                .for_each(|place| place.follow_up_commit = review.and_then(|it| it.commit.clone()));
        }
        None => {}
    }
    item.answered_at = said.iter().skip(1).rfind(|said| said.is_ours).map(|said| said.comment.created_at);
    let takes_back =
        |said: &ReadComment| said.withdraws && is_same_reviewer(&said.comment.author, &item.author);
    // A follow-up stands for the whole thread, and nobody can take back what another asked.
    let mut requests = before.iter().filter(|said| is_request(said));
    let asked_alone = requests.all(|said| is_same_reviewer(&said.comment.author, &item.author));
    item.is_withdrawn = takes_back(request) && asked_alone || after.iter().any(takes_back);
    if thread.is_resolved && !reopens(queue, &said) {
        item.standing = Standing::Resolved;
    } else if request.is_ours {
        item.standing = Standing::Mine;
    } else if item.standing == Standing::Waiting && after.iter().any(|said| said.is_ours) {
        item.standing = Standing::Replied;
    }
    let last_word = after.last().filter(|last| !last.is_ours && !thread.is_resolved);
    std::iter::once(item).chain(last_word.map(|last| last.item.clone())).collect()
}

/// Thanks and praise are news. Beside a request that still waits they add nothing, and must not take its place.
fn set_aside_thanks(queue: &Queue, thread: &Thread, said: &mut [ReadComment]) {
    let mut mine = None;
    for one in said {
        if one.is_ours {
            mine = Some(one.comment);
        } else if !queue.is_marked(&one.item.id) {
            // Whoever resolves the thread as well expects nothing more.
            set_aside_as_news(&mut one.item, mine.filter(|_| !thread.is_resolved), THANKS);
        }
        mine = mine.filter(|_| one.is_ours || one.item.standing != Standing::Waiting);
    }
}

/// Whether a person has said something in a resolved thread that I have not seen. The forge does not tell
/// when a thread was resolved, so that is a reply after my last one, or one that `late_replies` has found.
fn reopens(queue: &Queue, said: &[ReadComment]) -> bool {
    let last_word = said.iter().rposition(|said| said.is_ours);
    said.iter().skip(last_word.unwrap_or(0) + 1).any(|said| {
        let is_new = last_word.is_some() || queue.marks.late_replies.contains(&said.item.id);
        let asks_nothing =
            said.withdraws || said.comment.body.trim() == "+1" || reading::asks_nothing(&said.comment.body);
        is_new && !said.comment.author.is_bot && said.item.standing == Standing::Waiting && !asks_nothing
    })
}

/// The new replies in resolved threads. One that came between the same two syncs as the resolution counts
/// too, since the forge does not tell which was first.
pub fn late_replies(before: &Pull, now: &Pull) -> Vec<ItemId> {
    let resolved = now.threads.iter().filter(|thread| thread.is_resolved);
    let pairs = resolved.filter_map(|new| Some((before.thread(&new.id)?, new)));
    let late = pairs.flat_map(|(old, new)| {
        new.comments.iter().filter(|comment| !old.comments.iter().any(|known| known.id == comment.id))
    });
    late.map(|comment| id_of(KIND, comment)).collect()
}

/// The follow-ups that are set aside and yet hold a decision, as when their author was ignored after it.
/// A thread has one fix and one reply, so each must be treated as feedback, and be its thread's item.
pub fn decided_follow_ups<'a>(
    pull: &Pull,
    items: impl IntoIterator<Item = &'a ItemId>,
    is_decided: impl Fn(&ItemId) -> bool,
) -> Vec<ItemId> {
    let queue = Queue { pull, marks: &ItemOverrides::default(), ignored: &[] };
    let items: BTreeSet<&ItemId> = items.into_iter().collect();
    let mut found = Vec::new();
    for thread in pull.threads.iter().filter(|thread| thread.comments.len() > 1) {
        let from_item = thread.comments.iter().skip_while(|comment| !items.contains(&id_of(KIND, comment)));
        let later = from_item.skip(1).filter(|comment| !queue.is_ours_in(thread, &comment.author));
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

fn read<'a>(queue: &Queue, thread: &Thread, index: usize, comment: &'a Comment) -> ReadComment<'a> {
    let posted = if index == 0 { Posted::Thread } else { Posted::Reply };
    let reading = reading::read(&comment.body, &comment.author, posted);
    let mut item = item(KIND, comment, reading.whole);
    item.place = Some(thread.place.clone());
    item.thread = Some(thread.id.clone());
    item.title = terse::title(&item).unwrap_or(item.title);
    ignored::set_aside(&mut item, queue.ignored);
    let is_marked = queue.is_marked(&item.id);
    if is_marked {
        item.standing = Standing::Waiting;
    } else if index > 0 && comment.body.trim().is_empty() {
        item.standing = Standing::SetAside("An empty comment".to_owned());
    }
    ReadComment {
        comment,
        item,
        is_ours: queue.is_ours_in(thread, &comment.author) && !is_marked,
        withdraws: reading.withdraws,

        is_bare_agreement: index > 0 && reading::is_bare_agreement(&comment.body),
    }
}

/// A follow-up's own words decide what it asks. Only a bare "+1" asks for the change that it comes after.
fn agreed_change<'a>(request: &ReadComment, before: &'a [ReadComment]) -> Option<&'a Feedback> {
    let agreed = before.iter().rfind(|said| !said.is_bare_agreement).filter(|_| request.is_bare_agreement)?;
    Some(&agreed.item).filter(|item| item.change.is_some() && agreed.comment.minimized.is_none())
}

/// A follow-up is about the same point as the comments before it.
fn inherit(item: &mut Feedback, before: &[ReadComment]) {
    // "Only on retries" makes no commit subject or issue title. One that states its own severity is a finding in itself.
    // "Never mind 2" is about one point, which the title of the list may not name.
    let stands_alone = item.severity.is_some() || !reading::retracted_numbers(&item.body).is_empty();
    if let Some(first) = before.first().filter(|first| !first.is_ours && !stands_alone) {
        let own = std::mem::replace(&mut item.title, first.item.title.clone());
        item.follow_up_title = Some(own).filter(|own| *own != item.title);
    }
    for (index, earlier) in before.iter().enumerate().rev() {
        if index == 0 || !earlier.is_ours {
            item.severity = item.severity.or(earlier.item.severity);
            item.category = item.category.take().or_else(|| earlier.item.category.clone());
        }
        if !earlier.is_ours {
            item.earlier_ids.push(id_of(KIND, earlier.comment));
        }
    }
}
