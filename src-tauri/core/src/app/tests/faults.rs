//! What stands between the app and the forge: it shows each write to the oracle, and makes calls fail.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};
use std::task::Poll;

use async_trait::async_trait;

use super::turns::{Turn, Turns};
use super::world::{TICK, World};
use crate::forge::{
    CheckReader, CheckReport, Feed, Forge, Issue, LinkedIssue, MergeDetails, Merging, OnBatch, Posting,
    PullHeader, PullReader, Sample, Survey, ThreadNow,
};
use crate::log::locked;
use crate::model::{
    Author, Comment, CommitId, LogEvent, LogState, MergeMessage, MergeMethod, MergeState, NodeId, Phase,
    Problem, ProblemCode, Pull, PullKey, PullStatus, Rerun, Result, RunState, StepState, Viewer,
};
use crate::wire::Event;

/// What goes wrong during one action.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trap {
    /// One call in this many fails.
    pub failures: Option<usize>,
    /// Someone else acts before one call or step in this many.
    pub meddling: Option<usize>,
    /// A colleague acts after the last read of the branch, just before the push.
    pub races_push: bool,
    /// The moment at which the second Redress next gets its turn.
    pub second_at: Option<usize>,
    /// The calls and steps so far.
    pub moments: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Failure {
    Refused,
    RateLimited,
    NeverArrived,
    AnswerLost,
    CrashBefore,
    CrashAfter,
}

#[derive(Clone)]
pub struct Faulty {
    pub world: Arc<Mutex<World>>,
    pub forge: Sample,
    pub turns: Arc<Turns>,
}

impl Faulty {
    /// The app's steps mark moments that no call to the forge does.
    pub fn on_event(&self, event: Event) {
        if let Event::Log { event: LogEvent::Step { step }, .. } = event
            && step.state == StepState::Running
        {
            // The second Redress waits for a lock that only the first can release.
            if step.phase == Phase::Wait {
                return self.pause_second(None);
            }
            self.offer_turn();
            let mut world = locked(&self.world);
            if world.trap.races_push && step.title.starts_with("Push") {
                world.happened("race with the push", "");
                if world.dice.one_in(3) { world.merge() } else { world.colleague_acts() }
            }
            pass_moment(&mut world);
        }
    }

    /// If it is the second Redress that calls, the first goes on for this many moments, or else to its end.
    pub fn pause_second(&self, moments: Option<usize>) {
        if self.turns.current() == Turn::Second {
            let mut world = locked(&self.world);
            world.trap.second_at = moments.map(|moments| world.trap.moments + moments);
            drop(world);
            self.turns.hand_to(Turn::First);
        }
    }

    fn offer_turn(&self) {
        let trap = locked(&self.world).trap;
        if self.turns.current() == Turn::First && trap.second_at.is_some_and(|at| at <= trap.moments) {
            self.turns.hand_to(Turn::Second);
        }
    }

    /// The sample forge dates a comment by the system's clock.
    async fn dated(&self, call: impl Future<Output = Result<Comment>>) -> Result<Comment> {
        let posted = call.await?;
        let world = locked(&self.world);
        let created_at = world.clock.now();
        world.pull(|pull| {
            let threads = pull.threads.iter_mut().flat_map(|it| &mut it.comments);
            let reviews = pull.reviews.iter_mut().map(|it| &mut it.comment);
            for comment in threads.chain(reviews).chain(&mut pull.comments) {
                comment.created_at = comment.created_at.min(created_at);
            }
        });
        Ok(Comment { created_at, ..posted })
    }

    async fn read<T>(&self, name: &str, call: impl Future<Output = Result<T>>) -> Result<T> {
        use Failure::*;
        self.offer_turn();
        match self.draw(name, &[Refused, RateLimited, CrashBefore]) {
            None => call.await,
            Some(failure) => Err(fail(failure)),
        }
    }

    /// `judge` sees the world as it is when the write leaves the app, since nothing can be done about what
    /// happens on its way. The write counts once the forge has stored it.
    async fn write<T>(
        &self,
        (name, body): (&'static str, &str),
        judge: impl FnOnce(&mut World),
        call: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        use Failure::*;
        self.offer_turn();
        judge(&mut locked(&self.world));
        let kinds =
            [Refused, RateLimited, NeverArrived, AnswerLost, AnswerLost, CrashBefore, CrashAfter, CrashAfter];
        let failure = self.draw(name, &kinds);
        if let Some(failure) = failure.filter(|failure| ![AnswerLost, CrashAfter].contains(failure)) {
            return Err(fail(failure));
        }
        let answer = call.await?;
        locked(&self.world).stored(name, body);
        self.offer_turn();
        failure.map_or(Ok(answer), |failure| Err(fail(failure)))
    }

    fn draw(&self, name: &str, kinds: &[Failure]) -> Option<Failure> {
        let mut world = locked(&self.world);
        pass_moment(&mut world);
        // Writes are rarer than reads, and more is at stake.
        let odds =
            world.trap.failures.map(|odds| if kinds.contains(&Failure::AnswerLost) { 2 } else { odds });
        let failure = odds.is_some_and(|odds| world.dice.one_in(odds)).then(|| world.dice.pick(kinds));
        if let Some(failure) = failure {
            let what = if failure == Failure::AnswerLost { "lost answer" } else { "failed call" };
            world.happened(what, &format!("{name}, {failure:?}"));
        }
        failure
    }
}

fn pass_moment(world: &mut World) {
    world.observe();
    world.trap.moments += 1;
    world.clock.advance(TICK);
    if world.trap.meddling.is_some_and(|odds| world.dice.one_in(odds)) {
        world.meddle();
    }
}

fn fail(failure: Failure) -> Problem {
    let code = match failure {
        Failure::Refused => ProblemCode::Unreachable,
        Failure::RateLimited => ProblemCode::RateLimited,
        Failure::NeverArrived | Failure::AnswerLost => ProblemCode::OutcomeUnknown,
        Failure::CrashBefore | Failure::CrashAfter => resume_unwind(Box::new("crash")),
    };
    Problem::new(code, format!("{failure:?}."), "Try again.")
}

/// Gives nothing if `future` crashed on purpose, and drops it where it stood.
pub async fn crashing<T>(future: impl Future<Output = T>) -> Option<T> {
    match caught(future).await {
        Err(panic) if panic.downcast_ref() != Some(&"crash") => resume_unwind(panic),
        result => result.ok(),
    }
}

/// Gives nothing if `future` panicked for any reason.
pub async fn surviving<T>(future: impl Future<Output = T>) -> Option<T> {
    caught(future).await.ok()
}

async fn caught<T>(future: impl Future<Output = T>) -> std::thread::Result<T> {
    let mut future = Box::pin(future);
    poll_fn(move |context| match catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(context))) {
        Ok(poll) => poll.map(Ok),
        Err(panic) => Poll::Ready(Err(panic)),
    })
    .await
}

#[async_trait]
impl PullReader for Faulty {
    async fn pull(&self, key: &PullKey) -> Result<Pull> {
        self.read("pull", self.forge.pull(key)).await
    }
}

#[async_trait]
impl Posting for Faulty {
    async fn thread(&self, pull: &Pull, id: &NodeId) -> Result<ThreadNow> {
        self.read("thread", self.forge.thread(pull, id)).await
    }

    async fn my_issues(&self, repo: &str) -> Result<Vec<Issue>> {
        self.read("my_issues", self.forge.my_issues(repo)).await
    }

    async fn reply(&self, pull: &Pull, thread: &NodeId, body: &str) -> Result<Comment> {
        let judge = |world: &mut World| world.judge_reply(Some(thread), body);
        self.write(("reply", body), judge, self.dated(self.forge.reply(pull, thread, body))).await
    }

    async fn comment(&self, pull: &Pull, body: &str) -> Result<Comment> {
        let judge = |world: &mut World| world.judge_reply(None, body);
        self.write(("comment", body), judge, self.dated(self.forge.comment(pull, body))).await
    }

    async fn resolve(&self, pull: &Pull, thread: &NodeId) -> Result<()> {
        let judge = |world: &mut World| world.judge_resolve(thread);
        self.write(("resolve", thread.as_str()), judge, self.forge.resolve(pull, thread)).await
    }

    async fn has_thumbs_up(&self, comment: &NodeId) -> Result<bool> {
        self.read("has_thumbs_up", self.forge.has_thumbs_up(comment)).await
    }

    async fn add_thumbs_up(&self, comment: &NodeId) -> Result<()> {
        let is_there = self.forge.has_thumbs_up(comment).await?;
        let judge = |world: &mut World| world.judge_thumbs_up(comment, is_there);
        self.write(("thumbs-up", comment.as_str()), judge, self.forge.add_thumbs_up(comment)).await
    }

    async fn create_issue(&self, repo: &str, title: &str, body: &str) -> Result<Issue> {
        let judge = |world: &mut World| world.judge_issue(title, body);
        let call = self.forge.create_issue(repo, title, body);
        self.write(("issue", body), judge, call).await
    }

    async fn request_review(&self, pull: &Pull, reviewers: &[Author]) -> Result<()> {
        let judge = |world: &mut World| world.judge_review_request();
        let call = self.forge.request_review(pull, reviewers);
        self.write(("review request", ""), judge, call).await
    }

    async fn rerun(&self, _: &Pull, rerun: &Rerun) -> Result<()> {
        let call = async { locked(&self.world).accept_rerun(rerun) };
        self.write(("re-run", ""), |world| world.judge_rerun(rerun), call).await
    }

    async fn run_state(&self, _: &Pull, run: u64) -> Result<RunState> {
        self.read("run_state", async { Ok(locked(&self.world).run_state(run)) }).await
    }
}

#[async_trait]
impl CheckReader for Faulty {
    async fn checks(&self, pulls: &[Pull]) -> Result<Vec<CheckReport>> {
        let report = |pull: &Pull| {
            let results = vec![locked(&self.world).check(&pull.head)];
            CheckReport { head: pull.head.clone(), results, unavailable: None }
        };
        self.read("checks", async { Ok(pulls.iter().map(report).collect()) }).await
    }

    async fn job_log(&self, _: &Pull, _: u64, feed: &mut Feed<'_>) -> Result<LogState> {
        feed(b"error: the total is wrong\n").map(|()| LogState::Read)
    }

    async fn paths(&self, pull: &Pull) -> Result<Vec<String>> {
        self.forge.paths(pull).await
    }

    async fn file(&self, pull: &Pull, revision: &str, path: &str) -> Result<Option<Vec<u8>>> {
        self.forge.file(pull, revision, path).await
    }
}

#[async_trait]
impl Merging for Faulty {
    async fn merge_states(&self, pulls: &[Pull]) -> Result<Vec<MergeState>> {
        self.read("merge_states", self.forge.merge_states(pulls)).await
    }

    async fn merge_details(&self, pull: &Pull) -> Result<MergeDetails> {
        self.read("merge_details", self.forge.merge_details(pull)).await
    }

    async fn merge(
        &self,
        pull: &Pull,
        head: &CommitId,
        method: MergeMethod,
        message: Option<&MergeMessage>,
    ) -> Result<()> {
        let judge = |world: &mut World| world.judge_merge(head, method, message);
        let call = async {
            self.forge.merge(pull, head, method, message).await?;
            locked(&self.world).judge_merged();
            Ok(())
        };
        self.write(("own merge", ""), judge, call).await
    }

    async fn enqueue(&self, pull: &Pull, head: &CommitId) -> Result<()> {
        let judge = |world: &mut World| world.require(false, "Nothing is queued where there is no queue");
        self.write(("enqueue", ""), judge, self.forge.enqueue(pull, head)).await
    }

    async fn mark_ready(&self, pull: &Pull) -> Result<()> {
        let judge = |world: &mut World| world.require(false, "Only a draft is marked ready");
        self.write(("mark ready", ""), judge, self.forge.mark_ready(pull)).await
    }

    async fn retarget(&self, pull: &Pull, base_branch: &str) -> Result<()> {
        let judge = |world: &mut World| world.judge_retarget(pull, base_branch);
        self.write(("retarget", ""), judge, self.forge.retarget(pull, base_branch)).await
    }
}

#[async_trait]
impl Forge for Faulty {
    async fn survey(&self, with_mine: bool, others: &[(PullKey, NodeId)]) -> Result<Survey> {
        self.read("survey", self.forge.survey(with_mine, others)).await
    }

    async fn read(&self, wanted: &[PullHeader], found: &OnBatch<'_>) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        for header in wanted.chunks(1) {
            problems.extend(self.read("pull", self.forge.read(header, found)).await?);
        }
        Ok(problems)
    }

    async fn status(&self, key: &PullKey) -> Result<PullStatus> {
        Ok(PullStatus { head: self.pull(key).await?.head, ..PullStatus::default() })
    }

    async fn viewer(&self) -> Result<Viewer> {
        self.read("viewer", self.forge.viewer()).await
    }

    async fn pulls_from(&self, repo: &str, branch: &str) -> Result<Vec<PullKey>> {
        self.read("pulls_from", self.forge.pulls_from(repo, branch)).await
    }

    async fn pulls_onto(&self, repo: &str, branch: &str) -> Result<Vec<PullKey>> {
        self.read("pulls_onto", self.forge.pulls_onto(repo, branch)).await
    }

    async fn closing_issues(&self, pull: &Pull) -> Result<Vec<PullKey>> {
        self.read("closing_issues", self.forge.closing_issues(pull)).await
    }

    async fn issue(&self, repo: &str, number: u64) -> Result<Option<LinkedIssue>> {
        self.read("read_issue", self.forge.issue(repo, number)).await
    }
}
