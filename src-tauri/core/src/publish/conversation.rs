//! The round's one comment, which answers people's review bodies and conversation comments.

use super::answer::check_request;
use super::{Publisher, text};
use crate::model::{Action, Phase, PlannedItem, Progress, Pull, Result, Running, count};

impl Publisher<'_, '_> {
    pub(super) async fn comment_on_pull(&mut self, items: &[PlannedItem]) {
        if items.is_empty() {
            return;
        }
        let title = format!("Answer {} in one comment", count(items.len(), "item"));
        let step = self.outside.log.begin(Phase::Publish, title, None);
        let sent = self.patiently(&step, async |this| this.comment_once(items, &step).await).await;
        if let Err(problem) = step.end(sent) {
            for item in items {
                let outcome = self.outcome(item);
                if !outcome.is_executed {
                    outcome.problem.get_or_insert_with(|| problem.clone());
                }
            }
        }
    }

    async fn comment_once(&mut self, items: &[PlannedItem], step: &Running) -> Result<()> {
        let forge = self.outside.forge;
        let pull = forge.pull(&self.pull.key).await?;
        let mut parts = Vec::new();
        for item in items {
            self.outcome(item).problem = None;
            match self.part(item, &pull, step).await {
                Ok(Some(part)) => parts.push((item, part)),
                Ok(None) => self.stamp(item)?,
                Err(problem) => self.outcome(item).problem = Some(problem),
            }
        }
        let Some((first, _)) = parts.first() else { return Ok(()) };

        let text: Vec<&str> = parts.iter().map(|(_, part)| part.as_str()).collect();
        let marks: Vec<_> = parts.iter().map(|(item, _)| item.mark()).collect();
        let actions: Vec<_> = parts.iter().map(|(item, _)| Action::Reply(&item.id)).collect();
        let body = text::body(&text.join("\n\n"), self.run.plan.footer.as_deref(), &marks);
        let write = async || forge.comment(&pull.id, &body).await;
        let look =
            async || Ok(first.mark().find(&forge.pull(&pull.key).await?.comments, &pull.viewer).cloned());
        let comment = self.send(&actions, "the comment", write, look).await?;
        step.output(format!("Commented: {}", comment.url));
        for (item, _) in parts {
            self.outcome(item).reply_url = Some(comment.url.clone());
            self.note_sent(item)?;
            self.stamp(item)?;
        }
        Ok(())
    }

    /// The item's part of the comment, or nothing if it has been answered.
    async fn part(&mut self, item: &PlannedItem, pull: &Pull, step: &Running) -> Result<Option<String>> {
        let reply = Action::Reply(&item.id);
        if let Some(comment) = item.mark().find(&pull.comments, &pull.viewer) {
            self.outcome(item).reply_url = Some(comment.url.clone());
            self.record(reply, Some(Progress::Done))?;
        }
        let is_replied = self.run.progress(reply) == Some(Progress::Done);
        if !is_replied {
            self.record(reply, None)?;
        }
        let issue_url = self.settle_issue(item).await?;
        if is_replied || self.is_stamped(item) {
            return Ok(None);
        }
        self.check_decision(item)?;
        check_request(item, pull)?;
        if issue_url.is_none() {
            self.file_issue(item, step).await?;
        }
        let commit = self.confirm(item, step).await?;
        let reply = text::filled(item, commit.as_ref(), self.outcome(item).issue_url.as_deref());
        Ok(reply.map(|reply| format!("{}\n\n{reply}", text::quoted(&item.title))))
    }
}
