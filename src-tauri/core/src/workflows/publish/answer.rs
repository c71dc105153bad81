//! Answering one item, or the points of one thread: the follow-up issue, its reply in the thread, resolving, and marking it as executed.

use super::journal::changed;
use super::{Publisher, text};
use crate::forge::{Posting, ThreadNow};
use crate::log::StepHandle;
use crate::model::{
    Action, NodeId, PlannedItem, Problem, ProblemCode, Progress, Pull, ReplyKind, ReplyMarker, Result, Route,
    Thread, has_marker, with_marker,
};
use crate::rules::queue;

impl Publisher<'_, '_> {
    /// `items` is one item, or those of one thread, which get one reply.
    pub(super) async fn answer(&mut self, items: &[PlannedItem], step: &StepHandle) -> Result<()> {
        if let [item] = items
            && item.id.is_check()
        {
            return self.settle_check(item, step).await;
        }
        let mut parts = Vec::new();
        for item in items {
            parts.extend(self.owed_reply(item, step).await?.map(|reply| (item, reply)));
        }
        let thread = items.first().and_then(|item| item.thread.as_ref());
        if let Some(thread) = thread.filter(|_| !parts.is_empty()) {
            self.reply(&parts, thread, step).await?;
        }
        let mut open: Vec<&PlannedItem> =
            items.iter().filter(|item| !self.outcome(item).is_executed).collect();
        // The one that resolves goes last, so that a retry still has it to carry out.
        open.sort_by_key(|item| item.resolve);
        for item in open {
            if let Some(comment) = &item.thumbs_up {
                self.thumbs_up(item, comment, step).await?;
            }
            let resolves = item.resolve && !self.context.is_gated && self.is_last_of_thread(item);
            if let Some(thread) = thread.filter(|_| resolves) {
                self.resolve(item, thread, step).await?;
            }
            self.mark_executed(item)?;
        }
        Ok(())
    }

    fn is_last_of_thread(&self, item: &PlannedItem) -> bool {
        let mut mates = self.run.plan.items.iter().filter(|it| it.thread == item.thread && it.id != item.id);
        mates.all(|mate| self.run.outcomes.iter().any(|it| it.id == mate.id && it.is_executed))
    }

    /// Does all that comes before the reply, and gives the reply's text if it has still to be posted.
    async fn owed_reply(&mut self, item: &PlannedItem, step: &StepHandle) -> Result<Option<String>> {
        let route = self.route(item);
        let thread = item.thread.as_ref().filter(|_| item.route == Route::Thread || item.resolve);
        self.settle_thumbs_up(item).await?;
        let issue_url = self.settle_issue(item).await?;
        let mut before = match thread {
            Some(id) => Some(self.settle_thread(item, id).await?),
            None => None,
        };
        if self.is_marked_executed(item) {
            return self.mark_executed(item).map(|()| None);
        }
        self.check_decision(item)?;

        let is_replied = self.outcome(item).reply_url.is_some();
        if !is_replied {
            if let Some(now) = &before {
                self.check_thread(item, &now.thread)?;
            }
            if route == Route::Thread && self.has_pending_review {
                return Err(Problem::pending_review());
            }
            if item.issue.is_some() && issue_url.is_none() {
                self.file_issue(item, step).await?;
                // Filing takes a while, in which the reviewer can write.
                if let Some(id) = thread {
                    let now = before.insert(self.context.posting()?.thread(self.pull, id).await?);
                    self.check_thread(item, &now.thread)?;
                }
            }
        }
        // Resolving also says "fixed", so it needs the commit as much as a reply does.
        let commit = self.confirm(item, before.and_then(|now| now.branch_tip), step).await?;
        let reply = text::filled(item, commit.as_ref(), self.outcome(item).issue_url.as_deref());
        if route == Route::Draft {
            self.outcome(item).draft.clone_from(&reply);
        }
        Ok(reply.filter(|_| route == Route::Thread && !is_replied))
    }

    /// Reads the thread, and brings the journal into line with what it holds.
    async fn settle_thread(&mut self, item: &PlannedItem, id: &NodeId) -> Result<ThreadNow> {
        let actions = [Action::Reply(&item.id), Action::Resolve(&item.id)];
        let now = match self.context.posting()?.thread(self.pull, id).await {
            Err(problem) if problem.code == ProblemCode::NotFound => {
                self.record_all(&actions, None)?;
                return Err(problem);
            }
            now => now?,
        };
        let (thread, [reply, resolve]) = (&now.thread, actions);
        if self.run.progress(resolve) == Some(Progress::Started) {
            self.record(resolve, thread.is_resolved.then_some(Progress::Done))?;
        }
        match item.mark().find(&thread.comments, &self.pull.viewer) {
            Some(comment) if comment.is_pending => {
                self.record(reply, None)?;
                return Err(hidden_in_pending_review());
            }
            Some(comment) => {
                self.outcome(item).reply_url = Some(comment.url.clone());
                self.record(reply, Some(Progress::Done))?;
                self.note_sent(item)?;
            }
            // A reply that was confirmed and is gone was deleted on purpose.
            None if self.run.progress(reply) == Some(Progress::Done) => {
                self.outcome(item).reply_url.get_or_insert_default();
            }
            None => self.record(reply, None)?,
        }
        Ok(now)
    }

    /// The thread must still be what the person answered.
    fn check_thread(&self, item: &PlannedItem, thread: &Thread) -> Result<()> {
        let is_ours = |comment: &&crate::model::Comment| {
            comment.author.is(&self.pull.viewer) && has_marker(&comment.body)
        };
        let unseen = thread.comments.iter().filter(|comment| !comment.is_pending && !is_ours(comment));
        if let Some(comment) = unseen.into_iter().find(|comment| !item.seen.contains(&comment.id)) {
            return Err(changed(format!(
                "{} wrote in this thread after you confirmed.",
                comment.author.login
            )));
        }
        if item.wording.as_ref().is_some_and(|seen| *seen != thread.wording(&self.pull.viewer)) {
            return Err(changed("The reviewer edited this thread after you confirmed.".to_owned()));
        }
        let alone = Pull {
            viewer: self.pull.viewer.clone(),
            author: self.pull.author.clone(),
            threads: vec![thread.clone()],
            ..Pull::default()
        };
        check_request(item, &alone)
    }

    async fn reply(
        &mut self,
        parts: &[(&PlannedItem, String)],
        thread: &NodeId,
        step: &StepHandle,
    ) -> Result<()> {
        let (forge, pull, me) = (self.context.posting()?, self.pull, &self.pull.viewer);
        let items: Vec<&PlannedItem> = parts.iter().map(|(item, _)| *item).collect();
        let actions: Vec<Action> = items.iter().map(|item| Action::Reply(&item.id)).collect();
        let body = text::body(parts, self.run.plan.footer.as_deref());
        self.context.known.refuse("The reply", &body)?;
        let write = async || forge.reply(pull, thread, &body).await;
        let look = async || {
            Ok(items[0].mark().find(&forge.thread(pull, thread).await?.thread.comments, me).cloned())
        };
        let comment = self.send(&items, &actions, "the reply", write, look).await?;
        if comment.is_pending {
            self.has_pending_review = true;
            self.record_all(&actions, None)?;
            return Err(hidden_in_pending_review());
        }
        step.output(format!("Replied: {}", comment.url));
        items.into_iter().try_for_each(|item| {
            self.outcome(item).reply_url = Some(comment.url.clone());
            self.note_sent(item)
        })
    }

    /// Brings the journal into line with whether the comment has its 👍.
    async fn settle_thumbs_up(&mut self, item: &PlannedItem) -> Result<()> {
        let Some(comment) = &item.thumbs_up else { return Ok(()) };
        let action = Action::ThumbsUp(&item.id);
        // One that was added and is gone was taken back on purpose.
        let is_added = self.run.progress(action) == Some(Progress::Done)
            || self.context.posting()?.has_thumbs_up(comment).await?;
        self.outcome(item).has_thumbs_up = is_added;
        self.record(action, is_added.then_some(Progress::Done))
    }

    async fn thumbs_up(&mut self, item: &PlannedItem, comment: &NodeId, step: &StepHandle) -> Result<()> {
        if self.outcome(item).has_thumbs_up || self.context.is_gated {
            return Ok(());
        }
        // It agrees with the words that the person read, and with no others.
        check_request(item, &self.context.reader.pull(&self.pull.key).await?)?;
        let forge = self.context.posting()?;
        let write = async || forge.add_thumbs_up(comment).await;
        let look = async || Ok(forge.has_thumbs_up(comment).await?.then_some(()));
        self.send(&[item], &[Action::ThumbsUp(&item.id)], "the 👍", write, look).await?;
        step.output("Added a 👍.");
        self.outcome(item).has_thumbs_up = true;
        Ok(())
    }

    async fn resolve(&mut self, item: &PlannedItem, id: &NodeId, step: &StepHandle) -> Result<()> {
        let (forge, pull) = (self.context.posting()?, self.pull);
        let is_replied = self.outcome(item).reply_url.is_some();
        let unresolved = |problem: Problem| match is_replied {
            true => Problem { cause: format!("Replied, not resolved. {}", problem.cause), ..problem },
            false => problem,
        };
        // A thread that was resolved and is open again was reopened on purpose.
        if self.run.progress(Action::Resolve(&item.id)) == Some(Progress::Done) {
            self.outcome(item).is_resolved = true;
            return Ok(());
        }
        // Resolving has no "unless changed", so only a fresh look keeps it from burying a new comment.
        let thread = forge.thread(pull, id).await.map_err(unresolved)?.thread;
        if !thread.is_resolved {
            if let Err(problem) = self.check_thread(item, &thread) {
                // The answer is out and the thread is a new item, so nothing is left to retry.
                self.mark_executed(item)?;
                return Err(unresolved(problem));
            }
            let write = async || forge.resolve(pull, id).await;
            let look = async || Ok(forge.thread(pull, id).await?.thread.is_resolved.then_some(()));
            self.send(&[item], &[Action::Resolve(&item.id)], "resolving", write, look)
                .await
                .map_err(unresolved)?;
            step.output("Resolved the thread.");
        }
        self.outcome(item).is_resolved = true;
        Ok(())
    }

    /// The address of the item's follow-up issue, if that has been filed.
    pub(super) async fn settle_issue(&mut self, item: &PlannedItem) -> Result<Option<String>> {
        if item.issue.is_some()
            && self.outcome(item).issue_url.is_none()
            && let Some(forge) = self.context.posting
        {
            let url = find_issue(forge, self.pull, item).await?;
            self.outcome(item).issue_url.clone_from(&url);
            self.record(Action::Issue(&item.id), url.as_ref().map(|_| Progress::Done))?;
            if url.is_some() {
                self.note_sent(item)?;
            }
        }
        Ok(self.outcome(item).issue_url.clone())
    }

    pub(super) async fn file_issue(&mut self, item: &PlannedItem, step: &StepHandle) -> Result<()> {
        let Some(issue) = item.issue.as_ref().filter(|_| !self.context.is_gated) else { return Ok(()) };
        let (forge, pull) = (self.context.posting()?, self.pull);
        let body = with_marker(&issue.body, &[issue_mark(item)]);
        self.context.known.refuse("The follow-up issue", &format!("{}\n{body}", issue.title))?;
        let write = async || Ok(forge.create_issue(&pull.key.repo, &issue.title, &body).await?.url);
        let look = async || find_issue(forge, pull, item).await;
        let url = self.send(&[item], &[Action::Issue(&item.id)], "the new issue", write, look).await?;
        step.output(format!("Filed {url}"));
        self.outcome(item).issue_url = Some(url);
        self.note_sent(item)
    }
}

/// The reviewer must still ask what the person answered.
pub(super) fn check_request(item: &PlannedItem, pull: &Pull) -> Result<()> {
    match queue::request_of(pull, &item.id) {
        Some(request) if request == item.request => Ok(()),
        Some(_) if queue::request_of_rejoined(pull, &item.id).as_ref() == Some(&item.request) => Ok(()),
        Some(_) => Err(changed("The reviewer edited this comment after you confirmed.".to_owned())),
        None if item.request.is_empty() => Ok(()),
        None => Err(changed("The comment was deleted or rewritten after you confirmed.".to_owned())),
    }
}

async fn find_issue(forge: &dyn Posting, pull: &Pull, item: &PlannedItem) -> Result<Option<String>> {
    let issues = forge.my_issues(&pull.key.repo).await?;
    Ok(issues.into_iter().find(|issue| issue_mark(item).is_in(&issue.body)).map(|issue| issue.url))
}

fn issue_mark(item: &PlannedItem) -> ReplyMarker {
    ReplyMarker::new(ReplyKind::Issue, &item.id, &item.request)
}

fn hidden_in_pending_review() -> Problem {
    Problem::blocked(
        "The reply went into your pending review, where nobody else can see it.",
        "Submit that review on GitHub, or discard it and publish again.",
    )
}
