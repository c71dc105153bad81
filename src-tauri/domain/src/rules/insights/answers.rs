//! When a reviewer could first read my answer. Carrying a decision out is not yet an answer: a note has
//! nobody to tell, and a reply can be skipped or kept as a draft.

use std::collections::HashMap;

use crate::model::{Analysis, Author, FeedbackKind, ItemId, Pull, PullKey, Run, Timestamp};
use crate::rules::queue::comment_of;

/// For each item that Redress has carried out, whether any run posted a reply to it.
pub struct PostedReplies(HashMap<(PullKey, ItemId), bool>);

impl PostedReplies {
    pub fn of(runs: &[Run]) -> Self {
        let mut posted = HashMap::new();
        for run in runs {
            for outcome in run.outcomes.iter().filter(|outcome| outcome.has_gone_out()) {
                let key = (run.plan.pull.clone(), outcome.id.clone());
                *posted.entry(key).or_default() |= outcome.reply_url.is_some();
            }
        }
        Self(posted)
    }

    /// A cached thread tells by itself. For anything else the time comes from the analysis file, unless
    /// it is known that nothing was posted.
    pub fn answered_at(&self, pull: &Pull, id: &ItemId, analysis: Option<&Analysis>) -> Option<Timestamp> {
        let (kind, number) = comment_of(id)?;
        let is_mine = |author: &Author| author.is(&pull.viewer) || author.is(&pull.author.login);
        for thread in pull.threads.iter().filter(|_| kind == FeedbackKind::ReviewComment) {
            let mut comments = thread.comments.iter().filter(|comment| !comment.is_pending);
            if let Some(asked) = comments.find(|comment| comment.number == number) {
                let answer = comments.find(|comment| is_mine(&comment.author));
                return answer.filter(|_| !is_mine(&asked.author)).map(|answer| answer.created_at);
            }
        }
        let (executed_at, decided) = (analysis?.executed_at?, analysis?.decided.as_ref()?);

        let speaks = !decided.is_wordless();
        let is_posted = self.0.get(&(pull.key.clone(), id.clone())).copied().unwrap_or(speaks);
        is_posted.then_some(executed_at)
    }
}
