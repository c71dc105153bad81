//! Publishing: carrying out a confirmed Plan, exactly once.
//!
//! Every write is journalled as started before it is sent and as done after. No write is sent before the
//! remote was asked whether it is there already, so the promise holds even if the journal is lost.
//! A run ends when no step is left as started; until then it is interrupted, and can be resumed.

mod answer;
pub mod checkout;
pub mod run;

mod chain;
mod conversation;
mod journal;
mod push;
mod rerun;
mod text;

use std::time::Duration;

use crate::forge::{Merging, Posting, PullReader};
use crate::git::{Remote, Repo};
use crate::log::{Log, StepHandle};
use crate::model::{
    Action, CommitId, ItemResult, Phase, PlannedItem, Problem, ProblemCode, Progress, Pull, Result, Route,
    Run,
};
use crate::process::Clock;
use crate::rules::credentials::Known;
use crate::store::{Analyses, Db};

pub use journal::CrashPoint;

/// How long one run waits for rate limits in all. GitHub's shortest unnamed wait is a minute.
const MAX_RATE_LIMIT_WAIT: Duration = Duration::from_secs(70);

pub struct PublishContext<'a> {
    pub reader: &'a dyn PullReader,
    /// Absent for a local branch.
    pub posting: Option<&'a dyn Posting>,
    pub merging: Option<&'a dyn Merging>,
    /// Needed only where the Plan pushes or names a commit.
    pub git: Option<(&'a Repo, &'a Remote)>,
    pub db: &'a Db,
    pub analyses: &'a Analyses,
    pub log: &'a Log,
    /// Posting is forbidden now, whatever held when the Plan was made.
    pub is_gated: bool,
    /// Posting may be forbidden now, so whatever would be posted waits.
    pub doubt: Option<Problem>,
    /// No write may hold one of these, whatever was known when the Plan was made.
    pub known: Known,
    pub crash: CrashPoint,
    pub clock: &'a Clock,
}

impl<'a> PublishContext<'a> {
    fn posting(&self) -> Result<&'a dyn Posting> {
        let cause = "A local branch has nowhere to post to.";
        self.posting.ok_or_else(|| Problem::blocked(cause, "Open a pull request for it first."))
    }
}

/// Goes on from wherever `run` stands. `pull` must have been read just now.
///
/// Failures end up in the run. An error means that the journal itself could not be written.
pub async fn execute_plan(run: &mut Run, pull: &Pull, context: PublishContext<'_>) -> Result<()> {
    let has_pending_review = pull.has_my_pending_review();
    let mut publisher = Publisher {
        run,
        pull,
        context,
        has_pending_review,
        wait_left: MAX_RATE_LIMIT_WAIT,
        after_push: None,
        branch_tip: None,
    };
    publisher.execute_plan().await
}

/// The items of each thread together, and any other by itself, in the order in which they first come.
fn by_thread(items: Vec<PlannedItem>) -> Vec<Vec<PlannedItem>> {
    let mut groups: Vec<Vec<PlannedItem>> = Vec::new();
    for item in items {
        match groups.iter_mut().find(|group| item.thread.is_some() && group[0].thread == item.thread) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

struct Publisher<'a, 'b> {
    run: &'a mut Run,
    pull: &'a Pull,
    context: PublishContext<'b>,
    /// The person's pending review would take in any reply to a thread, where nobody else could see it.
    has_pending_review: bool,
    wait_left: Duration,
    /// The pull request as it was read once this run had pushed.
    after_push: Option<Pull>,
    /// Where git last found the branch, when it was asked for a reply.
    branch_tip: Option<CommitId>,
}

impl Publisher<'_, '_> {
    async fn execute_plan(&mut self) -> Result<()> {
        self.run.problems.clear();
        let pushed = match self.change_base().await {
            Ok(()) => self.push().await,
            failed => failed,
        };
        Box::pin(self.restack()).await;
        let mut items = Vec::new();
        for item in self.run.plan.items.clone() {
            if self.outcome(&item).is_executed {
                continue;
            }
            let failure = pushed.as_ref().err().filter(|_| self.run.is_in_push(&item));
            let posts = matches!(item.route, Route::Thread | Route::Conversation)
                || item.resolve
                || item.thumbs_up.is_some()
                || item.issue.is_some();
            let doubt = self.context.doubt.as_ref().filter(|_| posts);
            self.outcome(&item).problem = failure.or(item.blocked.as_ref()).or(doubt).cloned();
            if self.outcome(&item).problem.is_none() {
                items.push(item);
            }
        }
        if let Err(problem) = pushed {
            self.run.problems.push(problem);
        }

        let (together, alone): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| self.route(item) == Route::Conversation);
        // A comment that may no longer be posted is not tried again, so nothing waits on its outcome.
        for item in alone.iter().filter(|item| item.route == Route::Conversation) {
            self.record(Action::Reply(&item.id), None)?;
        }
        for items in by_thread(alone) {
            let step = self.context.log.begin(Phase::Publish, text::step_title(&items), Some(&items[0].id));
            let answered =
                self.retry_rate_limited(&step, async |this| this.answer(&items, &step).await).await;
            if let Err(problem) = step.end(answered) {
                // An item that is executed can still fail to resolve, but that is the failure of one only.
                let open = items.iter().filter(|item| !self.outcome(item).is_executed);
                let open: Vec<&PlannedItem> = open.collect();
                for item in if open.is_empty() { vec![&items[0]] } else { open } {
                    self.outcome(item).problem = Some(problem.clone());
                }
            }
        }
        self.comment_on_pull(&together).await;
        if let Err(problem) = self.request_review().await {
            self.run.problems.push(problem);
        }

        if !self.run.journal.values().any(|progress| *progress == Progress::Started) {
            self.run.finished_at = Some(self.context.clock.now());
        }
        self.save()
    }

    async fn request_review(&mut self) -> Result<()> {
        let mut reviewers = self.run.plan.reviewers.clone();
        let is_done = self.run.progress(Action::RequestReview) == Some(Progress::Done);
        if reviewers.is_empty() || is_done {
            return Ok(());
        }
        // Asking twice changes nothing, unless Copilot has answered in between: it would review once more.
        if self.run.progress(Action::RequestReview) == Some(Progress::Started) {
            let mut reviews = self.pull.reviews.iter().map(|review| &review.comment);
            let has_answered =
                reviews.any(|it| it.author.is_copilot() && it.created_at >= self.run.started_at);
            reviewers.retain(|reviewer| !(has_answered && reviewer.is_copilot()));
        }
        self.record(Action::RequestReview, None)?;
        let is_push_missing = self.run.plan.push.is_some() && self.run.pushed().is_none();
        // A reviewer is not called back to a thread that still lacks its answer.
        let is_unanswered = self.run.outcomes.iter().any(|it| !it.is_executed && it.id.restacked().is_none());
        let step = self.context.log.begin(Phase::Publish, "Ask for another review", None);
        if self.context.is_gated || self.context.doubt.is_some() || is_push_missing || is_unanswered {
            let cause = "No review was requested, because something else did not go out.";
            return step.end(Err(Problem::blocked(cause, "Ask for it again when you publish the rest.")));
        }
        let requested = self.retry_rate_limited(&step, async |this| {
            let forge = this.context.posting()?;
            this.record(Action::RequestReview, Some(Progress::Started))?;
            let sent = forge.request_review(this.pull, &reviewers).await;
            this.record(Action::RequestReview, sent.is_ok().then_some(Progress::Done))?;
            sent?;
            this.context.db.update_work(&this.pull.key, |work| work.request_review = false)
        });
        let requested = requested.await;
        step.end(requested)
    }

    /// Runs `attempt` again from its start after a short rate limit, so that it looks before it writes again.
    async fn retry_rate_limited<T>(
        &mut self,
        step: &StepHandle,
        mut attempt: impl AsyncFnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        loop {
            if step.cancel().is_cancelled() {
                let cause = "Publishing was cancelled before this step.";
                return Err(Problem::new(
                    ProblemCode::Cancelled,
                    cause,
                    "Publish again to send what is left.",
                ));
            }
            let problem = match attempt(self).await {
                Err(problem) if problem.code == ProblemCode::RateLimited => problem,
                result => return result,
            };
            let Some(until) = problem.retry_at else { return Err(problem) };
            let wait = Duration::try_from(until.duration_since(self.context.clock.now())).unwrap_or_default();
            let wait = wait + Duration::from_millis(250);
            let Some(left) = self.wait_left.checked_sub(wait.max(MAX_RATE_LIMIT_WAIT / 8)) else {
                return Err(problem);
            };
            self.wait_left = left;
            step.output(format!("GitHub asks for a pause. Waiting {:.0} s.", wait.as_secs_f32().ceil()));
            step.cancel().run_until_cancelled(tokio::time::sleep(wait)).await;
        }
    }

    fn route(&self, item: &PlannedItem) -> Route {
        match item.route {
            Route::Thread | Route::Conversation if self.context.is_gated => Route::Draft,
            route => route,
        }
    }

    fn outcome(&mut self, item: &PlannedItem) -> &mut ItemResult {
        let outcomes = &mut self.run.outcomes;
        let index = outcomes.iter().position(|outcome| outcome.id == item.id).unwrap_or_else(|| {
            outcomes.push(ItemResult::new(&item.id, &item.title, item.outcome));
            outcomes.len() - 1
        });
        &mut outcomes[index]
    }
}
