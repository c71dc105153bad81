//! Confirming a round, and resuming a run.

use super::preview::fingerprint;
use crate::app::board::{Board, Item};
use crate::app::wire::{Activity, OnPull, Publish, RunView};
use crate::app::{App, Selector};
use crate::model::{Log, Outcome, Phase, Plan, Problem, ProblemCode, Pull, PullKey, Result, Run, Timestamp};
use crate::publish::{self, CrashPoint, Outside};
use crate::store::Lock;

impl App {
    pub async fn publish(&self, request: Publish) -> Result<RunView> {
        self.publish_selected(&request.pull.into(), &request.fingerprint).await
    }

    /// Works the round out again from the remote, and sends it only if it is what the person saw.
    pub async fn publish_selected(&self, selector: &Selector, confirmed: &str) -> Result<RunView> {
        let attempt = async || self.publish_once(&self.current_selector(selector)?, confirmed).await;
        self.across_renames(&self.current_key(&selector.pull)?, attempt).await
    }

    async fn publish_once(&self, selector: &Selector, confirmed: &str) -> Result<RunView> {
        let key = &selector.pull;
        let _turn = self.take_turn(key, Activity::Publishing).await?;
        if self.db.unfinished_run(key)?.is_some() {
            return Err(Problem::blocked("An earlier run was interrupted.", "Resume it first."));
        }
        let log = self.start_log(key, self.steps(key));
        let pull = self.read_again(key, &log).await?;
        let round = self.work_out(selector, true, false, &log).await?;
        if fingerprint(&round.planned.plan) != confirmed {
            let cause =
                "The branch, a thread or a decision has changed since the preview, so nothing was sent.";
            return Err(Problem::new(
                ProblemCode::PreviewChanged,
                cause,
                "Look at the new preview, and confirm it.",
            ));
        }

        // The run is recorded only after the wait, so that cancelling the wait leaves nothing to resume.
        let locks = self.lock_for(&round.planned.plan, &pull, &log).await?;
        let failed = |left: &crate::app::wire::LeftOut| Outcome {
            problem: Some(left.held.problem.clone()),
            ..Outcome::new(&left.id, &left.title, left.decision)
        };
        let mut run = Run {
            title: pull.title.clone(),
            outcomes: round.planned.left_out.iter().map(failed).collect(),
            plan: round.planned.plan,
            started_at: Timestamp::now(),
            log: log.steps(),
            ..Run::default()
        };
        self.db.add_run(&mut run)?;
        self.carry_out(run, &round.board, &pull, locks, &log).await
    }

    pub fn is_interrupted(&self, key: &PullKey) -> Result<bool> {
        Ok(self.db.unfinished_run(key)?.is_some())
    }

    pub async fn resume(&self, request: OnPull) -> Result<RunView> {
        let key = self.current_key(&request.pull)?;
        self.across_renames(&key, async || self.resume_once(&self.current_key(&key)?).await).await
    }

    async fn resume_once(&self, key: &PullKey) -> Result<RunView> {
        let asked_for = self.db.unfinished_run(key)?.map(|run| run.id);
        let _turn = self.take_turn(key, Activity::Publishing).await?;
        let Some(mut run) = self.db.unfinished_run(key)? else {
            // Another process held the turn, and has finished it.
            let finished = asked_for.map(|id| self.db.run(id)).transpose()?.flatten();
            let nothing =
                || Problem::blocked("No run is waiting to be resumed.", "See History for how it ended.");
            return self.run_view(finished.ok_or_else(nothing)?);
        };
        let mut earlier = run.log.clone();
        earlier.iter_mut().for_each(crate::model::Step::cut_off);
        let log = self.start_log(key, earlier);
        match self.read_again(key, &log).await {
            Ok(pull) => {
                let locks = self.lock_for(&run.plan, &pull, &log).await?;
                self.carry_out(run, &self.board(key)?, &pull, locks, &log).await
            }
            // Nothing can be settled with a pull request that is gone, and the markers guard any later run.
            Err(problem) if problem.code == ProblemCode::NotFound => {
                run.problems.push(problem);
                (run.finished_at, run.log) = (Some(Timestamp::now()), log.steps());
                self.db.put_run(&run)?;
                self.run_view(run)
            }
            Err(problem) => Err(problem),
        }
    }

    async fn read_again(&self, key: &PullKey, log: &Log) -> Result<Pull> {
        let step = log.begin(Phase::Publish, "Read the pull request and the analysis files again", None);
        let pull = self.refresh(key).await;
        step.end(pull)
    }

    /// The clone's locks, if carrying out the plan needs git.
    async fn lock_for(&self, plan: &Plan, pull: &Pull, log: &Log) -> Result<Option<[Lock; 2]>> {
        let needs_git = plan.push.is_some() || plan.items.iter().any(|item| item.commit.is_some());
        if !needs_git || pull.head_repo.is_none() {
            return Ok(None);
        }
        Ok(Some([self.lock_tree(&pull.key, log).await?, self.lock_fetch(&pull.key, log).await?]))
    }

    async fn carry_out(
        &self,
        mut run: Run,
        board: &Board,
        pull: &Pull,
        locks: Option<[Lock; 2]>,
        log: &Log,
    ) -> Result<RunView> {
        self.keep_for_undo(board, &run)?;
        let git = match locks {
            Some(_) => Some((self.repo(board).await?, self.remote(pull).await?)),
            None => None,
        };
        let outside = Outside {
            forge: &*self.login(&pull.key.host).await?.forge,
            git: git.as_ref().map(|(repo, remote)| (repo, remote)),
            db: &self.db,
            analyses: &self.analyses()?,
            log,
            is_gated: board.gate.is_some(),
            known: self.known_tokens().await?,
            crash: CrashPoint::from_environment(&self.environment),
        };
        publish::carry_out(&mut run, pull, outside).await?;

        if let Some((repo, _)) = &git {
            let is_out = |item: &&Item| run.outcomes.iter().any(|it| &it.id == item.id() && it.is_executed);
            self.close_work_trees(
                board,
                repo,
                &board.fix_queue().into_iter().filter(is_out).collect::<Vec<_>>(),
            )
            .await;
        }
        drop(locks);
        if run.pushed().is_some() {
            self.after_push(board, &run)?;
        }
        // The run stands whether or not this read works, and the next sync makes up for it.
        self.refresh(&pull.key).await.ok();
        if run.pushed().is_some() {
            self.check_intent_after_push(board);
        }
        self.run_view(run)
    }

    /// The forge can lag behind a push for minutes, so the fetched branch must not pass for current.
    fn after_push(&self, board: &Board, run: &Run) -> Result<()> {
        let mut prepared = self.db.prepared(board.key())?;
        let rules = super::build::SUPPRESSIONS.into();
        let built = prepared
            .built
            .as_ref()
            .filter(|built| built.tip() == run.plan.push.as_ref().and_then(|it| it.tip()));
        if built.is_some_and(|built| built.commits.iter().any(|commit| commit.items.contains(&rules))) {
            self.db.update_work(board.key(), |work| {
                work.suppressions.retain(|it| !board.work.suppressions.contains(it))
            })?;
        }
        prepared.branch.iter_mut().for_each(|branch| branch.forge_head = Default::default());
        self.db.put_prepared(board.key(), &prepared)
    }
}
