//! The round's one comment, which answers people's review bodies and conversation comments.

use super::answer::check_request;
use super::{Publisher, text};
use crate::log::StepHandle;
use crate::model::{Action, Phase, PlannedItem, Progress, Pull, Result, count};

impl Publisher<'_, '_> {
    pub(super) async fn comment_on_pull(&mut self, items: &[PlannedItem]) {
        if items.is_empty() {
            return;
        }
        let title = format!("Answer {} in one comment", count(items.len(), "item"));
        let step = self.context.log.begin(Phase::Publish, title, None);
        let sent = self.retry_rate_limited(&step, async |this| this.comment_once(items, &step).await).await;
        if let Err(problem) = step.end(sent) {
            for item in items {
                let outcome = self.outcome(item);
                if !outcome.is_executed {
                    outcome.problem.get_or_insert_with(|| problem.clone());
                }
            }
        }
    }

    async fn comment_once(&mut self, items: &[PlannedItem], step: &StepHandle) -> Result<()> {
        let reader = self.context.reader;
        let mut pull = reader.pull(&self.pull.key).await?;
        let mut owed = Vec::new();
        for item in items {
            self.outcome(item).problem = None;
            match self.settle_part(item, &pull, step).await {
                Ok(true) => self.outcome(item).problem = self.mark_executed(item).err(),
                Ok(false) => owed.push(item),
                Err(problem) => self.outcome(item).problem = Some(problem),
            }
        }
        // Issues take a while, so requests and commits are looked at after them, just before the comment.
        if !owed.is_empty() && items.iter().any(|item| item.issue.is_some()) {
            pull = reader.pull(&self.pull.key).await?;
        }
        let mut parts = Vec::new();
        for item in owed {
            match self.part(item, &pull, step).await {
                Ok(part) => parts.push((item, part)),
                Err(problem) => self.outcome(item).problem = Some(problem),
            }
        }
        let Some((first, _)) = parts.first() else { return Ok(()) };

        let actions: Vec<_> = parts.iter().map(|(item, _)| Action::Reply(&item.id)).collect();
        let body = text::body(&parts, self.run.plan.footer.as_deref());
        self.context.known.refuse("The comment", &body)?;
        let forge = self.context.posting()?;
        let write = async || forge.comment(&pull, &body).await;
        let look =
            async || Ok(first.mark().find(&reader.pull(&pull.key).await?.comments, &pull.viewer).cloned());
        let answered: Vec<_> = parts.iter().map(|(item, _)| *item).collect();
        let comment = self.send(&answered, &actions, "the comment", write, look).await?;
        step.output(format!("Commented: {}", comment.url));
        for (item, _) in parts {
            self.outcome(item).reply_url = Some(comment.url.clone());
            self.note_sent(item)?;
            self.outcome(item).problem = self.mark_executed(item).err();
        }
        Ok(())
    }

    /// Whether the item has been answered. If it has not, its follow-up issue is filed.
    async fn settle_part(&mut self, item: &PlannedItem, pull: &Pull, step: &StepHandle) -> Result<bool> {
        let reply = Action::Reply(&item.id);
        if let Some(comment) = item.mark().find(&pull.comments, &pull.viewer) {
            self.outcome(item).reply_url = Some(comment.url.clone());
            self.record(reply, Some(Progress::Done))?;
        }
        let is_replied = self.run.progress(reply) == Some(Progress::Done);
        match is_replied {
            true => self.note_sent(item)?,
            false => self.record(reply, None)?,
        }
        let issue_url = self.settle_issue(item).await?;
        if self.is_marked_executed(item) {
            return Ok(true);
        }
        self.check_decision(item)?;
        if is_replied {
            return Ok(true);
        }
        check_request(item, pull)?;
        if issue_url.is_none() {
            self.file_issue(item, step).await?;
        }
        Ok(false)
    }

    /// The item's part of the comment.
    async fn part(&mut self, item: &PlannedItem, pull: &Pull, step: &StepHandle) -> Result<String> {
        check_request(item, pull)?;
        let commit = self.confirm(item, None, step).await?;
        let reply = text::filled(item, commit.as_ref(), self.outcome(item).issue_url.as_deref());
        Ok(reply.unwrap_or_default())
    }
}
