//! When to sync: at the interval, on focus, after sleep, and sooner while the network is down or a push is being tested.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::Notify;

use crate::app::App;
use crate::model::{ProblemCode, Result, Settings};
use crate::trace::OrLog;
use crate::wire::OnPull;
use crate::workflows::stacks::branches::read_branches_again;
use crate::workflows::sync::{Occasion, sync};

/// Timers stand still while the machine sleeps, so the wall clock is read this often.
const MAX_SLEEP: Duration = Duration::from_secs(20);
/// The longest interval while the checks of a push or a re-run are awaited.
const TESTING_SECONDS: u32 = 20;
const FOCUS_GAP: Duration = Duration::from_secs(30);
const FIRST_RETRY: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Alarm {
    pub ring: Notify,
    /// The window got the focus since the last ring.
    pub was_focused: AtomicBool,
}

/// The time since the last poll ended, by each clock.
struct Since {
    awake: Duration,
    /// Absent if the clock was set back.
    wall: Option<Duration>,
}

/// Zero when a poll is due. `misses` counts the polls in a row that found no network.
fn time_left(since: &Since, interval: Duration, misses: u32, was_focused: bool) -> Duration {
    let has_slept = since.wall.is_some_and(|wall| wall > since.awake + MAX_SLEEP);
    let wait = match misses {
        _ if has_slept => Duration::ZERO,
        0 => interval,
        _ => interval.min(FIRST_RETRY.saturating_mul(2u32.saturating_pow(misses - 1))),
    };
    if was_focused && since.awake >= FOCUS_GAP { Duration::ZERO } else { wait.saturating_sub(since.awake) }
}

/// `on_tick` is called at least once in each `MAX_SLEEP`.
pub async fn keep_polling(app: &App, alarm: &Alarm, on_tick: impl Fn()) {
    let services = &*app.services;
    let mut settings = services.home.config.settings(None);
    let (mut misses, mut is_first) = (0u32, true);
    loop {
        // A panic in one poll is shown, and the next poll comes all the same.
        let span = tracing::error_span!("job", name = "poll");
        let polled = services.jobs.run(span, poll(app, std::mem::take(&mut is_first))).await;
        if let Err(problem) = polled {
            services.jobs.add_notice(problem);
            services.jobs.changed();
        }
        let is_offline =
            services.accounts.sync_problems().iter().any(|it| it.code == ProblemCode::Unreachable);
        misses = if is_offline { misses.saturating_add(1) } else { 0 };

        let (awake, wall) = (Instant::now(), SystemTime::now());
        loop {
            on_tick();
            // No event announces settings that were edited by hand or from the command line.
            let now = services.home.config.settings(None);
            if std::mem::replace(&mut settings, now) != settings {
                services.home.settings_changed.notify_one();
                services.jobs.changed();
            }
            let since = Since { awake: awake.elapsed(), wall: wall.elapsed().ok() };
            let was_focused = alarm.was_focused.swap(false, Ordering::Relaxed);
            let seconds =
                settings.as_ref().map_or(Settings::default().poll_seconds, |it| it.poll_seconds).max(10);
            let is_testing = services.boards.expects_checks_at(services.home.now());
            let seconds = if is_testing { seconds.min(TESTING_SECONDS) } else { seconds };
            let left = time_left(&since, Duration::from_secs(seconds.into()), misses, was_focused);
            if left.is_zero() {
                break;
            }
            tokio::select! {
                () = tokio::time::sleep(left.min(MAX_SLEEP)) => {}
                () = alarm.ring.notified() => {}
            }
        }
    }
}

/// The first poll also finishes the runs that were cut off. One that still cannot finish keeps its Resume button.
async fn poll(app: &App, is_first: bool) -> Result<()> {
    // Each account's failure is in the sync state.
    sync(&app.services, Occasion::Poll, &|_| {}).await.or_log();
    read_branches_again(&app.services).await;
    let summaries = is_first.then(|| app.services.boards.summaries().or_log()).flatten();
    for summary in summaries.iter().flatten().filter(|summary| summary.has_run) {
        app.resume(OnPull { pull: summary.view.key.clone() }).await.or_log();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::forge::Sample;
    use crate::process::Environment;
    use crate::store::Paths;

    #[tokio::test]
    async fn a_panic_in_a_poll_is_logged_and_shown_and_polling_goes_on() {
        let dir = tempfile::tempdir().unwrap();
        let log = dir.path().join("log");
        crate::trace::start(tracing::Level::ERROR.into(), std::fs::File::create(&log).unwrap());
        let (has_panicked, remark) = (AtomicBool::new(false), String::from("a private remark"));
        let listener = move |_| assert!(has_panicked.swap(true, Ordering::Relaxed), "{remark}");
        let sample = Arc::new(Sample::open(&dir.path().join("forge")).unwrap());
        let environment = Environment::from_pairs([("LANG", "C")]);
        let app = App::new(environment, Paths::under(dir.path()), Some(sample), Arc::new(listener)).unwrap();

        let (alarm, waits_again) = (Alarm::default(), Notify::new());
        tokio::select! {
            () = keep_polling(&app, &alarm, || waits_again.notify_one()) => panic!("Polling ended."),
            () = waits_again.notified() => {}
        }
        let notices = app.services.jobs.notices();
        assert_eq!(notices[0].cause, "Redress met a fault of its own: a private remark.");
        let log = std::fs::read_to_string(log).unwrap();
        assert!(log.contains(r#"job{name="poll"}: panicked at="#) && !log.contains("private"), "{log}");

        poll(&app, false).await.unwrap();
        assert!(!app.services.boards.summaries().unwrap().is_empty());
        assert!(!app.services.accounts.is_syncing());
    }

    #[test]
    fn a_poll_is_due_at_the_interval_on_focus_and_after_sleep() {
        // Seconds awake and by the wall clock, the interval, misses, focus, and the seconds left.
        let cases = [
            (20, Some(20), 120, 0, false, 100),
            (120, Some(120), 120, 0, false, 0),
            (20, Some(20), 10, 0, false, 0),
            (20, Some(20), 120, 0, true, 100),
            (30, Some(30), 120, 0, true, 0),
            (20, Some(600), 3600, 0, false, 0),
            (20, None, 120, 0, false, 100),
            (0, Some(0), 120, 1, false, 15),
            (0, Some(0), 120, 3, false, 60),
            (0, Some(0), 120, 1000, false, 120),
        ];
        for case @ (awake, wall, interval, misses, was_focused, left) in cases {
            let since = Since { awake: Duration::from_secs(awake), wall: wall.map(Duration::from_secs) };
            let found = time_left(&since, Duration::from_secs(interval), misses, was_focused);
            assert_eq!(found.as_secs(), left, "{case:?}");
        }
    }
}
