//! The share of an account's points that polling may spend, however short the interval.

use jiff::{SignedDuration, Timestamp};

/// That is 720 points an hour.
const SECONDS_A_POINT: u64 = 5;
/// 150 points may go ahead of time, so that a first sync does not put off the polls after it.
const CREDIT: SignedDuration = SignedDuration::from_secs(750);
const DEEPEST_DEBT: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    /// When the points spent so far will have been earned.
    paid_at: Timestamp,
}

impl Allowance {
    pub fn spend(&mut self, points: u64, now: Timestamp) {
        let seconds = i64::try_from(points.saturating_mul(SECONDS_A_POINT)).unwrap_or(i64::MAX);
        let cost = SignedDuration::from_secs(seconds).min(DEEPEST_DEBT);
        self.paid_at = now + (self.debt(now) + cost).min(DEEPEST_DEBT);
    }

    pub fn allows(&self, now: Timestamp) -> bool {
        self.debt(now) <= CREDIT
    }

    /// More than the deepest debt means that the clock was set back.
    fn debt(&self, now: Timestamp) -> SignedDuration {
        let debt = self.paid_at.duration_since(now);
        if debt > DEEPEST_DEBT { SignedDuration::ZERO } else { debt.max(SignedDuration::ZERO) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times of the polls that go out in three hours of trying every `interval` seconds.
    fn polls(interval: usize, points: u64) -> Vec<i64> {
        let mut allowance = Allowance::default();
        let mut sent = Vec::new();
        for second in (0..3 * 3600).step_by(interval) {
            let now = Timestamp::from_second(second).unwrap();
            if allowance.allows(now) {
                allowance.spend(points, now);
                sent.push(second);
            }
        }
        sent
    }

    #[test]
    fn no_hour_costs_a_thousand_points_at_any_interval() {
        for (interval, points) in
            [1, 10, 120, 900].into_iter().flat_map(|it| [2, 15, 125].map(|cost| (it, cost)))
        {
            let sent = polls(interval, points);
            let hour_from = |start: i64| sent.iter().filter(|at| (start..start + 3600).contains(*at)).count();
            let most = sent.iter().map(|start| hour_from(*start)).max().unwrap() as u64 * points;
            assert!(most < 1000, "{most} points at {points} every {interval} s");
        }
    }

    #[test]
    fn polls_within_the_allowance_are_never_put_off() {
        assert_eq!([polls(120, 24).len(), polls(10, 2).len()], [90, 1080]);
    }

    #[test]
    fn a_clock_set_back_does_not_stop_polling() {
        let (mut allowance, now) = (Allowance::default(), Timestamp::from_second(900_000).unwrap());
        allowance.spend(u64::MAX, now);
        assert!(!allowance.allows(now) && allowance.allows(now - SignedDuration::from_hours(24)));
    }
}
