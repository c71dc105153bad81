//! When the next request may go, and how much it may ask for. The time is handed in.

use std::collections::VecDeque;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::shared_limits::{LONGEST_HOLD, SharedLimits};
use crate::forge::Budget;

/// This gap also keeps writes under GitHub's 80 a minute.
const WRITE_GAP: SignedDuration = SignedDuration::from_secs(1);
const WRITES_AN_HOUR: usize = 500;
const HOUR: SignedDuration = SignedDuration::from_hours(1);
const FIRST_WAIT: SignedDuration = SignedDuration::from_mins(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageSize {
    /// Pull requests whose headers are read.
    pub headers: usize,
    /// Comments to check for edits.
    pub versions: usize,
    /// Pull requests to read whole.
    pub pulls: usize,
    /// Of every other connection.
    pub size: usize,
}

impl PageSize {
    /// Of a pull request's connections that hold no other, whose size costs no points.
    pub fn wide(self) -> usize {
        self.size * 2
    }
}

/// Reading whole costs at most about `pulls * size / 100` points.
static PAGE_SIZES: [PageSize; 4] = [
    PageSize { headers: 100, versions: 2500, pulls: 10, size: 50 },
    PageSize { headers: 50, versions: 1000, pulls: 5, size: 25 },
    PageSize { headers: 15, versions: 300, pulls: 2, size: 10 },
    PageSize { headers: 4, versions: 50, pulls: 1, size: 5 },
];

#[derive(Debug, Default)]
pub struct Pace {
    pub shared_limits: SharedLimits,
    pub budget: Budget,
    writes: VecDeque<Timestamp>,
}

impl Pace {
    pub fn held_until(&self, now: Timestamp) -> Option<Timestamp> {
        self.shared_limits.held_until.filter(|until| *until > now)
    }

    /// Holds every request back, until the time that GitHub named or else for a wait that doubles.
    pub fn hold(&mut self, named: Option<Timestamp>, now: Timestamp) -> Timestamp {
        let growing = (FIRST_WAIT * 2_i32.pow(self.shared_limits.limits_in_a_row.min(6))).min(HOUR);
        // A wrong clock at either end must lead neither to hammering nor to days of silence.
        let until = named.map_or(now + growing, |named| named.clamp(now + WRITE_GAP, now + LONGEST_HOLD));
        self.shared_limits.limits_in_a_row = self.shared_limits.limits_in_a_row.saturating_add(1);
        self.shared_limits.held_until = Some(until);
        until
    }

    pub fn answered(&mut self) {
        self.shared_limits.limits_in_a_row = 0;
    }

    /// The pause before the next write, or the time at which this hour's allowance returns.
    pub fn write_pause(&mut self, now: Timestamp) -> Result<Duration, Timestamp> {
        self.writes.retain(|written| *written + HOUR > now);
        match (self.writes.front(), self.writes.back()) {
            (Some(first), _) if self.writes.len() >= WRITES_AN_HOUR => Err(*first + HOUR),
            (_, Some(last)) => {
                let left = WRITE_GAP - now.duration_since(*last);
                Ok(left.clamp(SignedDuration::ZERO, WRITE_GAP).unsigned_abs())
            }
            (_, None) => Ok(Duration::ZERO),
        }
    }

    pub fn write_started(&mut self, now: Timestamp) {
        self.writes.push_back(now);
    }

    /// The gap counts from the answer, so a slow request cannot arrive just before the next one.
    pub fn write_ended(&mut self, now: Timestamp) {
        self.writes.pop_back();
        self.writes.push_back(now);
    }

    /// The sizes to try, largest first. A timeout costs extra points for an hour, so it is remembered as long.
    pub fn page_sizes(&self, operation: &str, now: Timestamp) -> &'static [PageSize] {
        let shrunk = self
            .shared_limits
            .shrunk
            .get(operation)
            .filter(|(when, _)| now.duration_since(*when).abs() < HOUR);
        &PAGE_SIZES[shrunk.map_or(0, |(_, steps)| *steps).min(PAGE_SIZES.len() - 1)..]
    }

    pub fn shrank_to(&mut self, operation: &str, page: PageSize, now: Timestamp) {
        let steps = PAGE_SIZES.iter().position(|each| *each == page).unwrap_or_default();
        self.shared_limits.shrunk.insert(operation.to_owned(), (now, steps));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(second: i64) -> Timestamp {
        Timestamp::from_second(second).unwrap()
    }

    #[test]
    fn eager_writes_keep_to_the_gap_the_minute_and_the_hour() {
        let (mut pace, mut now, mut sent) = (Pace::default(), at(0), Vec::new());
        let refusal = loop {
            match pace.write_pause(now) {
                Ok(pause) => now += pause,
                Err(until) => break until,
            }
            pace.write_started(now);
            sent.push(now);
        };
        assert_eq!((sent.len(), refusal), (500, at(3600)));
        assert!(sent.windows(2).all(|pair| pair[1].duration_since(pair[0]) == WRITE_GAP));
        assert!(sent.windows(81).all(|run| run[80].duration_since(run[0]).as_secs() > 60));
        assert_eq!(pace.write_pause(refusal), Ok(Duration::ZERO));
    }

    #[test]
    fn the_gap_counts_from_the_answer_and_survives_a_clock_set_back() {
        let mut pace = Pace::default();
        pace.write_started(at(100));
        pace.write_ended(at(105));
        assert_eq!(pace.write_pause(at(105)), Ok(Duration::from_secs(1)));
        assert_eq!(pace.write_pause(at(0)), Ok(Duration::from_secs(1)));
        assert_eq!(pace.write_pause(at(106)), Ok(Duration::ZERO));
    }

    #[test]
    fn an_unnamed_wait_doubles_up_to_an_hour_and_starts_afresh_after_an_answer() {
        let mut pace = Pace::default();
        let waits: Vec<_> = (0..8).map(|_| pace.hold(None, at(0)).as_second()).collect();
        assert_eq!(waits, [60, 120, 240, 480, 960, 1920, 3600, 3600]);
        pace.answered();
        assert_eq!(pace.hold(None, at(0)), at(60));
        assert_eq!((pace.held_until(at(59)), pace.held_until(at(60))), (Some(at(60)), None));
    }

    #[test]
    fn a_named_time_is_kept_within_reason() {
        let held = |named| Pace::default().hold(Some(at(named)), at(1000)).as_second();
        assert_eq!([held(1030), held(5), held(9_000_000)], [1030, 1001, 8200]);
    }

    #[test]
    fn pages_stay_small_for_an_hour() {
        let mut pace = Pace::default();
        pace.shrank_to("Headers", PAGE_SIZES[2], at(0));
        assert_eq!(pace.page_sizes("Headers", at(3599)), &PAGE_SIZES[2..]);
        assert_eq!(pace.page_sizes("Stamps", at(0)), PAGE_SIZES);
        assert_eq!(pace.page_sizes("Headers", at(3600)), PAGE_SIZES);
    }
}
