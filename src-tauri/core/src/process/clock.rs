//! The time as Redress reads it: the system's, or one that a test moves by hand.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use tokio::sync::watch;
use tokio::time::Instant;

/// The default is the system's clock. Clones of a manual clock move together.
#[derive(Clone, Debug, Default)]
pub struct Clock(Option<Manual>);

#[derive(Clone, Debug)]
struct Manual {
    start: Timestamp,
    origin: Instant,
    passed: watch::Sender<Duration>,
}

impl Clock {
    /// A clock that stands at `start`, and moves only with `advance`.
    #[cfg(test)]
    pub fn manual(start: Timestamp) -> Self {
        Self(Some(Manual { start, origin: Instant::now(), passed: watch::Sender::new(Duration::ZERO) }))
    }

    #[cfg(test)]
    pub fn advance(&self, by: Duration) {
        self.0.as_ref().expect("the clock is manual").passed.send_modify(|passed| *passed += by);
    }

    pub fn now(&self) -> Timestamp {
        self.manual_time().unwrap_or_else(Timestamp::now)
    }

    pub fn today(&self) -> Date {
        self.now().to_zoned_datetime(TimeZone::system()).date()
    }

    /// Absent for the system's clock, which a child program can read for itself.
    pub fn manual_time(&self) -> Option<Timestamp> {
        self.0.as_ref().map(|manual| manual.start + *manual.passed.borrow())
    }

    /// For time limits, since it never jumps when the system's time is set.
    pub fn instant(&self) -> Instant {
        self.0.as_ref().map_or_else(Instant::now, |manual| manual.origin + *manual.passed.borrow())
    }

    pub async fn sleep_until(&self, deadline: Instant) {
        let Some(Manual { origin, passed, .. }) = &self.0 else {
            return tokio::time::sleep_until(deadline).await;
        };
        drop(passed.subscribe().wait_for(|passed| *origin + *passed >= deadline).await);
    }
}
