//! Which errands there are, and which of them can run now.

use jiff::SignedDuration;

use super::runs::Task;
use crate::app::board::{Board, Item};
use crate::app::round::{Derived, Fixes};
use crate::app::waiting::Guard;
use crate::app::wire::OnItem;
use crate::app::{App, Selector};
use crate::model::{
    Built, Errand, FixOutcome, HeldReason, ItemId, Log, MAX_TURNS, Problem, PullKey, Result, Timestamp,
};
use crate::prepare::agent::dependency_order;
use crate::rules::code::unified;
use crate::store::Lock;

impl App {
    /// Runs the item's errand to its end, after those that it depends on. For a command.
    pub async fn finish_errand(&self, request: &OnItem) -> Result<()> {
        let (key, log) = (&request.pull, self.start_log(&request.pull, Vec::new()));
        let is_wanted =
            |board: &Board, item: &Item| board.group(item).iter().any(|it| it.id() == &request.id);
        self.run_in_turn(key, &is_wanted, false, &log).await?;
        let board = self.board(key)?;
        board.agent_hold(board.item(&request.id)?).map_or(Ok(()), |held| Err(held.problem))
    }

    /// For a command, after each build. True if the round has to be built again.
    pub(in crate::app) async fn run_errands(&self, selector: &Selector, log: &Log) -> Result<bool> {
        let is_wanted = |board: &Board, item: &Item| selector.holds(board, item);
        match self.background.get() {
            Some(_) => Ok(false),
            None => self.run_in_turn(&selector.pull, &is_wanted, selector.part.is_none(), log).await,
        }
    }

    /// Takes up what was left at the last exit, and what another tool has decided.
    pub(in crate::app) fn resume_errands(&self) {
        self.in_background(async |app| {
            let summaries = app.summaries().unwrap_or_default();
            for summary in summaries.iter().filter(|it| it.has_agent && it.is_followed) {
                if summary.view.has_round {
                    app.start_errands(&summary.view.key, false);
                }
            }
        });
    }

    /// A review waits until the round `is_built`, since a failed check would change the diff again.
    pub(in crate::app) fn start_errands(&self, key: &PullKey, is_built: bool) {
        let key = key.clone();
        self.in_background(async move |app| {
            let tasks = match app.ready(&key, &|_, _| true, is_built).await {
                Ok(tasks) => tasks,
                Err(problem) => return app.report(&key, problem),
            };
            for task in tasks {
                let key = key.clone();
                app.in_background(async move |app| {
                    let ran = async {
                        let Some(_lock) = Lock::try_take(app.task_lock(&key, &task))? else {
                            return Ok(false);
                        };
                        app.perform(&key, &task, &app.join_log(&key)).await.map(|()| true)
                    };
                    match ran.await {
                        Ok(false) => return,
                        Ok(true) => app.prepare_in_background(&key),
                        Err(problem) => return app.report(&key, problem),
                    }
                    app.changed();
                });
            }
        });
    }

    /// Stores the errands that follow from how the round's commits turned out.
    pub(in crate::app) fn after_build(&self, board: &Board, built: &Built) -> Result<()> {
        if !board.has_agent {
            return Ok(());
        }
        let mut items = board.fix_queue();
        items.retain(|item| board.may_write(item) && board.fix_holder(item).work.agent.errand.is_none());
        self.change_work(board, &items, |item, work| {
            // The person may have gone on while the round was built.
            if work.fix != item.work.fix || work.agent.serial != item.work.agent.serial {
                return;
            }
            let agent = &mut work.agent;
            match built.outcomes.get(item.id()) {
                Some(FixOutcome::Held(held)) if held.reason == HeldReason::Conflict && work.fix.is_none() => {
                    agent.set_errand(Some(Errand::Write));
                }
                _ if !agent.is_author() => {}
                // A failure that is there without the fix is not the agent's to mend.
                Some(FixOutcome::Held(held)) if held.is_untested() => {}
                Some(FixOutcome::Held(held))
                    if held.reason == HeldReason::CheckFailed && agent.check_turns < MAX_TURNS =>
                {
                    agent.check_turns += 1;
                    let output = format!("{}\n{}", held.problem.cause, held.output.join("\n"));
                    agent.set_errand(Some(Errand::MendCheck { output }));
                }
                Some(FixOutcome::Committed { patch, .. }) => {
                    let of = board.reply_digest(patch);
                    if agent.reply.as_ref().is_none_or(|reply| reply.of != of) {
                        agent.set_errand(Some(Errand::Reply { of, diff: unified(patch) }));
                    }
                }
                Some(FixOutcome::Held(_) | FixOutcome::SameAs { .. } | FixOutcome::OnBranch) | None => {}
            }
        })?;
        self.start_errands(board.key(), true);
        Ok(())
    }

    async fn run_in_turn(
        &self,
        key: &PullKey,
        is_wanted: Wanted<'_>,
        review: bool,
        log: &Log,
    ) -> Result<bool> {
        let before = self.db.work(key)?;
        let mut has_run = false;
        while let Some(task) = self.ready(key, is_wanted, review && !has_run).await?.first() {
            let _lock = self.wait_for(Guard::Errand, &self.task_lock(key, task), key, log).await?;
            self.perform(key, task, log).await?;
            has_run = true;
        }
        Ok(has_run || self.db.work(key)? != before)
    }

    /// The tasks that wait for no other. Fixes of one file wait for each other, so that they do not collide.
    async fn ready(&self, key: &PullKey, is_wanted: Wanted<'_>, review: bool) -> Result<Vec<Task>> {
        let board = self.board(key)?;
        if !board.has_agent || board.run.is_some() || board.fix_queue().is_empty() {
            return Ok(Vec::new());
        }
        self.order_missing(&board).await?;
        while !self.settle_order(&self.board(key)?)? {}

        let board = self.board(key)?;
        let mut pending = board.fix_queue();
        pending.retain(|item| board.may_write(item) && item.work.agent.pending().is_some());
        let mut wanted: Vec<&Item> = Vec::new();
        for item in pending.into_iter().rev() {
            if is_wanted(&board, item) || wanted.iter().any(|later| depends_on(later, item)) {
                wanted.insert(0, item);
            }
        }
        if wanted.is_empty() {
            return Ok(board.review_due().filter(|_| review).map(Task::Review).into_iter().collect());
        }
        let path = |item: &Item| item.feedback.place.as_ref().map(|place| place.path.clone());
        let waits = |item: &Item, earlier: &Item| {
            let is_same_file = path(item).is_some() && path(item) == path(earlier);
            board.code_errand(earlier).is_some() && (is_same_file || depends_on(item, earlier))
        };
        let free =
            wanted.iter().enumerate().filter(|(at, item)| !wanted[..*at].iter().any(|it| waits(item, it)));
        Ok(free.map(|(_, item)| Task::Errand(item.id().clone())).collect())
    }

    /// Gives an errand to each Implement that has nothing to apply, and to one member of a group at a time.
    async fn order_missing(&self, board: &Board) -> Result<()> {
        let queue = board.fix_queue();
        let is_open = |item: &&Item| {
            let is_busy = board.group(item).iter().any(|member| member.work.agent.errand.is_some());
            board.may_write(item) && item.work.fix.is_none() && !is_busy
        };
        let open: Vec<&Item> = queue.iter().copied().filter(is_open).collect();
        let mut fixes = None;
        // Where the branch is out of reach, building the round says so.
        if open.iter().any(|item| board.has_fix(item))
            && let Ok((repo, branch)) = self.branch(board, &Log::unheard()).await
        {
            fixes = Some(Fixes::derive(board, &queue, &branch, &repo.history()?));
        }
        let mut missing: Vec<&Item> = Vec::new();
        for item in open {
            let change = fixes.as_ref().and_then(|fixes| fixes.of(item.id())).map(|(_, fix)| &fix.change);
            let is_missing = !board.has_fix(item) || matches!(change, Some(Derived::Held(_)));
            if is_missing && !missing.iter().any(|other| other.duplicates.contains(item.id())) {
                missing.push(item);
            }
        }
        if !missing.is_empty() {
            self.change_work(board, &missing, |item, work| {
                if work.fix.is_none() && work.agent.serial == item.work.agent.serial {
                    work.agent.set_errand(Some(Errand::Write));
                }
            })?;
            self.changed();
        }
        Ok(())
    }

    /// Queues each unwritten fix after those that it needs. False if it had to hold some back instead.
    fn settle_order(&self, board: &Board) -> Result<bool> {
        let queue = board.fix_queue();
        let is_unwritten = |item: &Item| {
            let agent = &item.work.agent;
            board.may_write(item) && item.work.fix.is_none() && agent.pending().is_some() && !agent.was_warned
        };
        let needs = |item: &&Item| -> Vec<usize> {
            (0..queue.len()).filter(|at| is_unwritten(item) && depends_on(item, queue[*at])).collect()
        };
        let needs: Vec<Vec<usize>> = queue.iter().map(needs).collect();
        let title = |at: &usize| format!("“{}”", queue[*at].feedback.title);
        let hold = |members: &[usize], cause: String, next_step: &str| {
            let items: Vec<&Item> = members.iter().map(|at| queue[*at]).collect();
            self.change_work(board, &items, |_, work| {
                work.agent.fail(Problem::blocked(&cause, next_step));
                work.agent.was_warned = true;
            })?;
            self.changed();
            Ok(false)
        };
        let order = match dependency_order(&needs) {
            Ok(order) => order,
            Err(cycle) => {
                let names: Vec<String> = cycle.iter().chain(cycle.first()).map(title).collect();
                let cause =
                    format!("These fixes depend on each other in a cycle: {}.", names.join(" needs "));
                return hold(&cycle, cause, "Retry first the one that should come first.");
            }
        };
        for (at, needs) in needs.iter().enumerate() {
            if let Some(failed) = needs.iter().find(|need| queue[**need].work.agent.failure.is_some()) {
                let cause = format!("This fix depends on {}, which was not written.", title(failed));
                return hold(
                    &[at],
                    cause,
                    "Settle that one, then retry. Retrying now goes ahead without it.",
                );
            }
        }
        let mut last = Timestamp::UNIX_EPOCH;
        let mut moved: Vec<(&Item, Timestamp)> = Vec::new();
        for item in order.into_iter().map(|at| queue[at]) {
            let next = last.checked_add(SignedDuration::from_nanos(1)).unwrap_or(last);
            last =
                item.work.queued_at.or_else(|| item.decided.as_ref()?.at).map_or(next, |own| own.max(next));
            moved.extend((item.work.queued_at != Some(last)).then_some((item, last)));
        }
        for (item, at) in moved {
            self.change_work(board, &[item], |_, work| work.queued_at = Some(at))?;
        }
        Ok(true)
    }

    fn task_lock(&self, key: &PullKey, task: &Task) -> std::path::PathBuf {
        let name = match task {
            Task::Errand(id) => id.as_str(),
            Task::Review(_) => "review",
        };
        self.lock_path("errand", &format!("{key} {name}"))
    }

    fn report(&self, key: &PullKey, problem: Problem) {
        self.live(key, |live| live.problem = Some(problem));
        self.changed();
    }
}

type Wanted<'a> = &'a dyn Fn(&Board, &Item) -> bool;

/// A plan can name the other item by an id that it had before, or by a duplicate's.
pub(super) fn depends_on(item: &Item, other: &Item) -> bool {
    let needed = item.analysis().and_then(|it| it.plan.as_ref()).map(|plan| plan.depends_on.as_slice());
    let names = |id: &ItemId| {
        id == other.id() || other.duplicates.contains(id) || other.feedback.earlier_ids.contains(id)
    };
    let is_apart = item.id() != other.id() && !item.duplicates.contains(other.id());
    is_apart && needed.unwrap_or_default().iter().any(names)
}
