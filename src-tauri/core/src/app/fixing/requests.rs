//! What the person tells the agent about a fix, and what their other decisions mean for its errands.

use crate::app::App;
use crate::app::board::Item;
use crate::app::decisions::check_decidable;
use crate::app::round::Derived;
use crate::app::wire::{Decide, DirectAgent, Direction, Guide, OnPull};
use crate::model::{
    AgentWork, Decision, Errand, Fix, FixAccount, MAX_TURNS, Problem, ProblemCode, PullKey, Result,
    RoundReview, Timestamp, Work,
};

const MAX_CHARS: usize = 20_000;

impl App {
    pub async fn guide(&self, request: Guide) -> Result<()> {
        let board = self.board(&request.pull)?;
        self.agent_of(board.key())?;
        let item = board.fix_holder(board.item(&request.id)?);
        let guidance = request.guidance.as_deref().map(tidy).transpose()?;
        let plan = request.plan.as_deref().map(tidy).transpose()?;
        let proposed = item.analysis().and_then(|it| it.plan.as_ref()).map(|plan| plan.steps.trim());
        self.change_work(&board, &[item], |_, work| {
            if let Some(guidance) = &guidance {
                work.agent.guidance.clone_from(guidance);
            }
            if let Some(plan) = &plan {
                work.agent.plan = plan.clone().filter(|plan| Some(plan.as_str()) != proposed);
            }
        })
    }

    pub async fn direct_agent(&self, request: DirectAgent) -> Result<()> {
        let DirectAgent { pull, id, direction } = request;
        let board = self.board(&pull)?;
        let item = board.fix_holder(board.item(&id)?);
        let errand = match &direction {
            Direction::Write => Some(Errand::Write),
            Direction::Revise { .. } if !board.has_fix(item) => {
                return Err(Problem::blocked("There is no fix to revise yet.", "Have one written first."));
            }
            Direction::Revise { remark } => {
                let blank = || Problem::usage("The remark is empty.", "Say what should change.");
                Some(Errand::Revise { remark: tidy(remark)?.ok_or_else(blank)? })
            }
            Direction::Retry | Direction::Stop | Direction::Keep => None,
        };
        if errand.is_some() {
            self.agent_of(board.key())?;
            check_decidable(&board, item, Decision::Implement)?;
            board.frozen(item).map_or(Ok(()), Err)?;
            if !board.has_agent {
                let cause = "The pull request is not open, so its branch takes no more fixes.";
                return Err(Problem::blocked(cause, "Decline or defer the item."));
            }
        }
        self.change_work(&board, &[item], |_, work| {
            let agent = &mut work.agent;
            // Its dependencies no longer place it, so it goes after whatever the person settled first.
            if agent.was_warned && agent.failure.is_some() && work.fix.is_none() {
                work.queued_at = Some(Timestamp::now());
            }
            match direction {
                Direction::Write | Direction::Revise { .. } => {
                    agent.set_errand(errand.clone());
                    (agent.check_turns, agent.review_turns) = (0, 0);
                }
                Direction::Retry if agent.failure.is_some() => agent.set_errand(agent.errand.clone()),
                Direction::Retry => {}
                Direction::Stop => agent.fail(stopped()),
                Direction::Keep => {
                    agent.set_errand(None);
                    (agent.check_turns, agent.review_turns) = (MAX_TURNS, MAX_TURNS);
                }
            }
        })?;
        if errand.is_some() && !item.is_fix() {
            let decision = Decision::Implement;
            let (reply, until, follow_up, alone) = (None, None, None, None);
            return self
                .decide(Decide { pull, id, decision, reply, until, follow_up, alone, read: None })
                .await;
        }
        self.prepare_in_background(board.key());
        self.changed();
        Ok(())
    }

    pub async fn review_again(&self, request: OnPull) -> Result<()> {
        self.db.update_work(&request.pull, |work| work.review = None)?;
        self.prepare_in_background(&request.pull);
        self.changed();
        Ok(())
    }

    /// Stops every errand of the pull request, and its review.
    pub(in crate::app) fn stop_agent(&self, key: &PullKey) -> Result<()> {
        let board = self.board(key)?;
        if !board.has_agent {
            return Ok(());
        }
        let mut running = board.fix_queue();
        running.retain(|item| item.work.agent.pending().is_some());
        self.change_work(&board, &running, |_, work| work.agent.fail(stopped()))?;
        if let Some(of) = board.review_due() {
            let review = RoundReview { of, findings: Vec::new(), problem: Some(stopped()) };
            self.db.update_work(key, |work| work.review = Some(review))?;
        }
        self.changed();
        Ok(())
    }
}

/// With guidance or an edited plan, Implement asks for more than the reviewer's proposal.
pub(in crate::app) fn after_decision(item: &Item, decision: Decision, work: &mut Work) {
    let agent = &mut work.agent;
    let is_guided = agent.guidance.is_some() || agent.plan.is_some();
    match decision {
        Decision::Decline | Decision::Defer => after_undo(work),
        Decision::Implement
            if is_guided && !item.is_fix() && work.fix.is_none() && agent.errand.is_none() =>
        {
            agent.set_errand(Some(Errand::Write));
        }
        Decision::Implement => {}
    }
}

pub(in crate::app) fn after_undo(work: &mut Work) {
    if work.agent.errand.is_some() {
        work.agent.set_errand(None);
    }
}

/// For the work of each member of `group`, once it holds the fix that the person made.
pub(in crate::app) fn after_edit(group: &[&Item], work: &mut Work) {
    // An edit of one file says nothing of the others, so code that was never seen still has to be.
    let unseen = group.iter().map(|item| &item.work).find_map(|before| {
        let Some(Fix::Edit { patch }) = &before.fix else { return None };
        before.agent.account.clone().filter(|_| before.seen != Some(Derived::Patch(patch.clone()).digest()))
    });
    after_undo(work);
    let is_edit = matches!(work.fix, Some(Fix::Edit { .. }));
    if work.agent != AgentWork::default() || unseen.is_some() {
        work.agent = AgentWork {
            serial: work.agent.serial,
            guidance: work.agent.guidance.take().filter(|_| is_edit),
            plan: work.agent.plan.take().filter(|_| is_edit),
            account: unseen.filter(|_| is_edit).map(|account| FixAccount { is_edited: true, ..account }),
            ..AgentWork::default()
        };
    }
}

fn stopped() -> Problem {
    Problem::new(ProblemCode::Cancelled, "You stopped the agent.", "Retry when you are ready.")
}

fn tidy(text: &str) -> Result<Option<String>> {
    if text.chars().count() > MAX_CHARS {
        let cause = format!("A text for the agent can hold {MAX_CHARS} characters, and this one has more.");
        return Err(Problem::usage(cause, "Shorten it."));
    }
    Ok(Some(text.replace("\r\n", "\n").trim().to_owned()).filter(|text| !text.is_empty()))
}
