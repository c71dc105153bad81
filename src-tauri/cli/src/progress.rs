//! Progress on standard error: a spinner on a terminal, and plain lines anywhere else.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use redress_core::log::locked;
use redress_core::model::{LogEvent, Step, StepState};
use redress_core::reading::to_terminal;
use redress_core::wire::Event;

use crate::output::tell;
use crate::page::{DIM, Page, RED};

#[derive(Clone)]
pub struct Progress {
    is_terminal: bool,
    spinner: Arc<Mutex<Option<ProgressBar>>>,
}

impl Progress {
    pub fn on_stderr() -> Self {
        Self { is_terminal: io::stderr().is_terminal(), spinner: Arc::default() }
    }

    /// Shows no spinner, even on a terminal.
    pub fn plain() -> Self {
        Self { is_terminal: false, spinner: Arc::default() }
    }

    pub fn on_event(&self, event: Event) {
        match event {
            Event::Changed { .. } | Event::Synced => {}
            Event::AnalysisLog { pull, event } => self.on_event(Event::Log { pull, event }),
            Event::Log { event: LogEvent::Step { step }, .. } => self.step(&step),
            Event::Log { event: LogEvent::Output { line, .. }, .. } if self.is_terminal => self.detail(&line),
            Event::Log { event: LogEvent::Output { line, .. }, .. } => tell(&Page::of(format!("  {line}"))),
        }
    }

    /// Shows a spinner for work that has no log of its own.
    pub async fn during<T>(&self, title: &str, work: impl Future<Output = T>) -> T {
        self.spin(title);
        let result = work.await;
        self.clear();
        result
    }

    /// Shows beside the spinner's title.
    pub fn detail(&self, text: &str) {
        self.spinner().iter().for_each(|spinner| spinner.set_message(one_line(text)));
    }

    pub fn clear(&self) {
        self.spinner().take().iter().for_each(ProgressBar::finish_and_clear);
    }

    fn step(&self, step: &Step) {
        let (style, margin) = match (step.state, self.is_terminal) {
            (StepState::Running, true) => return self.spin(&step.title),
            (StepState::Running, false) => (DIM, ""),
            (StepState::Done, true) => (DIM, "✓ "),
            (StepState::Done, false) => return,
            (StepState::Untested, true) => (DIM, "○ Not tested: "),
            (StepState::Untested, false) => (DIM, "Not tested: "),
            (StepState::Failed, true) => (RED, "✗ "),
            (StepState::Failed, false) => (RED, "Failed: "),
        };
        self.clear();
        tell(&Page::styled(style, margin, &step.title));
    }

    fn spin(&self, title: &str) {
        self.clear();
        if let (true, Ok(style)) =
            (self.is_terminal, ProgressStyle::with_template("{spinner} {prefix} {wide_msg:.dim}"))
        {
            let spinner = ProgressBar::new_spinner().with_style(style).with_prefix(one_line(title));
            spinner.enable_steady_tick(Duration::from_millis(100));
            *self.spinner() = Some(spinner);
        }
    }

    fn spinner(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        locked(&self.spinner)
    }
}

fn one_line(text: &str) -> String {
    to_terminal(text).replace(['\n', '\t'], " ")
}
