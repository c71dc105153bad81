//! Joins a step's lines into a few events, because each event costs the window a script to run.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::runtime::Handle;

use crate::log::locked;
use crate::model::{KEPT_LINES, LogEvent, PullKey};
use crate::wire::Event;

const PAUSE: Duration = Duration::from_millis(50);

/// The step that a line belongs to.
#[derive(PartialEq)]
struct Origin {
    pull: PullKey,
    is_analysis: bool,
    index: u32,
}

type Waiting = Vec<(Origin, Vec<String>)>;

/// Each step's events keep their order. Lines wait for a moment, or until an event of another kind comes.
pub fn batched(
    runtime: Handle,
    tell: impl Fn(Event) + Send + Sync + 'static,
) -> impl Fn(Event) + Send + Sync + 'static {
    let shared = Arc::new((Mutex::new(Waiting::new()), tell));
    move |event| {
        let mut waiting = locked(&shared.0);
        let is_analysis = matches!(event, Event::AnalysisLog { .. });
        let (Event::Log { pull, event: LogEvent::Output { index, line } }
        | Event::AnalysisLog { pull, event: LogEvent::Output { index, line } }) = event
        else {
            flush(&mut waiting, &shared.1);
            return (shared.1)(event);
        };
        let origin = Origin { pull, is_analysis, index };
        if let Some((_, lines)) = waiting.iter_mut().find(|(other, _)| *other == origin) {
            return lines.push(line);
        }
        waiting.push((origin, vec![line]));
        let shared = shared.clone();
        runtime.spawn(async move {
            tokio::time::sleep(PAUSE).await;
            flush(&mut locked(&shared.0), &shared.1);
        });
    }
}

fn flush(waiting: &mut Waiting, tell: &impl Fn(Event)) {
    for (Origin { pull, is_analysis, index }, lines) in waiting.drain(..) {
        let event =
            LogEvent::Output { index, line: lines[lines.len().saturating_sub(KEPT_LINES)..].join("\n") };
        tell(if is_analysis { Event::AnalysisLog { pull, event } } else { Event::Log { pull, event } });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log::Log;
    use crate::model::Phase;

    #[tokio::test]
    async fn a_flood_becomes_one_bounded_event_in_its_place_and_a_lone_line_comes_by_itself() {
        let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
        let tell = batched(Handle::current(), move |event| match event {
            Event::Log { event: LogEvent::Output { line, .. }, .. } => sender.send(line).unwrap_or(()),
            _ => sender.send("step".to_owned()).unwrap_or(()),
        });
        let log = Log::new(Vec::new(), move |event| tell(Event::Log { pull: PullKey::default(), event }));
        let step = log.begin(Phase::Fix, "Check", None);
        (0..100_000).for_each(|line| step.output(line.to_string()));
        drop(step);
        let step = log.begin(Phase::Fix, "Wait", None);
        step.output("alone");

        let last: Vec<String> = (100_000 - KEPT_LINES..100_000).map(|line| line.to_string()).collect();
        for expected in ["step", &last.join("\n"), "step", "step", "alone"] {
            assert_eq!(events.recv().await.unwrap(), expected);
        }
    }
}
