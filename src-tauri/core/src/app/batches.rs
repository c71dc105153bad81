//! Joins a step's lines into a few events, because each event costs the window a script to run.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::runtime::Handle;

use super::locked;
use crate::model::{KEPT_LINES, LogEvent};

const PAUSE: Duration = Duration::from_millis(50);

/// The lines that wait, with the index of their step.
type Waiting = Option<(u32, Vec<String>)>;

/// Events keep their order. Lines wait for a moment, or until another event comes.
pub(super) fn batched(
    runtime: Handle,
    tell: impl Fn(LogEvent) + Send + Sync + 'static,
) -> impl Fn(LogEvent) + Send + Sync + 'static {
    let shared = Arc::new((Mutex::new(Waiting::None), tell));
    move |event| {
        let mut waiting = locked(&shared.0);
        let LogEvent::Output { index, line } = event else {
            flush(&mut waiting, &shared.1);
            return (shared.1)(event);
        };
        if let Some((_, lines)) = waiting.as_mut().filter(|(step, _)| *step == index) {
            return lines.push(line);
        }
        flush(&mut waiting, &shared.1);
        *waiting = Some((index, vec![line]));
        let shared = shared.clone();
        runtime.spawn(async move {
            tokio::time::sleep(PAUSE).await;
            flush(&mut locked(&shared.0), &shared.1);
        });
    }
}

fn flush(waiting: &mut Waiting, tell: &impl Fn(LogEvent)) {
    if let Some((index, lines)) = waiting.take() {
        tell(LogEvent::Output { index, line: lines[lines.len().saturating_sub(KEPT_LINES)..].join("\n") });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Log, Phase};

    #[tokio::test]
    async fn a_flood_becomes_one_bounded_event_in_its_place_and_a_lone_line_comes_by_itself() {
        let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
        let tell = move |event| {
            let _ =
                sender.send(if let LogEvent::Output { line, .. } = event { line } else { "step".to_owned() });
        };
        let log = Log::new(Vec::new(), batched(Handle::current(), tell));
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
