//! The live log of a round: its steps, their output, and the token that cancels them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio_util::sync::CancellationToken;

use crate::model::{ItemId, KEPT_LINES, LogEvent, Phase, Problem, Result, Step, StepState};

#[derive(Clone)]
pub struct Log {
    steps: Arc<Mutex<Vec<Step>>>,
    listener: Arc<dyn Fn(LogEvent) + Send + Sync>,
    has_listener: bool,
    pub cancel: CancellationToken,
}

impl Log {
    /// Goes on after `earlier`.
    pub fn new(earlier: Vec<Step>, listener: impl Fn(LogEvent) + Send + Sync + 'static) -> Self {
        let steps = Arc::new(Mutex::new(earlier));
        Self { steps, listener: Arc::new(listener), has_listener: true, cancel: CancellationToken::new() }
    }

    pub fn silent() -> Self {
        Self { has_listener: false, ..Self::new(Vec::new(), |_| {}) }
    }

    pub fn has_listener(&self) -> bool {
        self.has_listener
    }

    pub fn steps(&self) -> Vec<Step> {
        locked(&self.steps).clone()
    }

    pub fn is_running(&self) -> bool {
        locked(&self.steps).iter().any(|step| step.state == StepState::Running)
    }

    pub fn begin(&self, phase: Phase, title: impl Into<String>, item: Option<&ItemId>) -> StepHandle {
        let mut steps = locked(&self.steps);
        let step = Step {
            index: steps.len() as u32,
            phase,
            title: title.into(),
            item: item.cloned(),
            state: StepState::Running,
            millis: 0,
            output: VecDeque::new(),
            problem: None,
        };
        steps.push(step.clone());
        drop(steps);
        let running = StepHandle { log: self.clone(), index: step.index, since: Instant::now() };
        (self.listener)(LogEvent::Step { step });
        running
    }
}

/// A step that has begun. One that is dropped without `end` shows as failed.
pub struct StepHandle {
    log: Log,
    index: u32,
    since: Instant,
}

impl StepHandle {
    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn cancel(&self) -> &CancellationToken {
        &self.log.cancel
    }

    pub fn item(&self) -> Option<ItemId> {
        locked(&self.log.steps).get(self.index as usize)?.item.clone()
    }

    pub fn output(&self, line: impl Into<String>) {
        let line = line.into();
        if let Some(step) = locked(&self.log.steps).get_mut(self.index as usize) {
            if step.output.len() == KEPT_LINES {
                step.output.pop_front();
            }
            step.output.push_back(line.clone());
        }
        (self.log.listener)(LogEvent::Output { index: self.index, line });
    }

    /// Records how the step went, and hands the result on.
    pub fn end<T>(self, result: Result<T>) -> Result<T> {
        match &result {
            Ok(_) => self.close(StepState::Done, None),
            Err(problem) => self.close(StepState::Failed, Some(problem.clone())),
        }
        result
    }

    /// Ends a step whose verdict is no error for its caller.
    pub fn end_as(self, state: StepState) {
        self.close(state, None);
    }

    fn close(&self, state: StepState, problem: Option<Problem>) {
        let mut steps = locked(&self.log.steps);
        let Some(step) = steps.get_mut(self.index as usize).filter(|step| step.state == StepState::Running)
        else {
            return;
        };
        step.state = state;
        step.problem = problem;
        step.millis = u32::try_from(self.since.elapsed().as_millis()).unwrap_or(u32::MAX);
        let step = step.clone();
        drop(steps);
        let (item, problem) =
            (step.item.as_ref().map(ItemId::as_str), step.problem.as_ref().map(crate::trace::describe));
        tracing::info!(phase = ?step.phase, item, state = ?step.state, ms = step.millis, problem, "a step ended");
        (self.log.listener)(LogEvent::Step { step });
    }
}

impl Drop for StepHandle {
    fn drop(&mut self) {
        self.close(StepState::Failed, None);
    }
}

/// What these locks guard stays whole if a holder panics, so poisoning is ignored.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
