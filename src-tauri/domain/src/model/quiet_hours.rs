//! The part of each day in which no notification is shown.

use std::fmt;

use jiff::civil::Time;

use super::{Problem, Result, Settings};

/// Local times. It runs over midnight where the end is the earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuietHours {
    start: Time,
    end: Time,
}

impl QuietHours {
    /// Reads `22:00-07:00`, `22–7` or `10pm to 7am`.
    pub fn parse(text: &str) -> Result<Self> {
        let next_step = "Give a start and an end, as in 22:00-07:00.";
        let plain = text.to_lowercase().replace("to", "-").replace(['–', '—'], "-");
        match plain.split_once('-').and_then(|(start, end)| time(start).zip(time(end))) {
            Some((start, end)) if start == end => {
                Err(Problem::usage("Quiet hours cannot end when they start.", next_step))
            }
            Some((start, end)) => Ok(Self { start, end }),
            None => Err(Problem::usage(format!("{:?} is not two times of day.", text.trim()), next_step)),
        }
    }

    /// The start is inside and the end is not.
    pub fn contains(&self, time: Time) -> bool {
        match self.start < self.end {
            true => self.start <= time && time < self.end,
            false => self.start <= time || time < self.end,
        }
    }
}

impl fmt::Display for QuietHours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { start, end } = self;
        write!(f, "{:02}:{:02}-{:02}:{:02}", start.hour(), start.minute(), end.hour(), end.minute())
    }
}

impl Settings {
    pub fn is_quiet_at(&self, time: Time) -> bool {
        let hours = self.quiet_hours.as_deref().and_then(|text| QuietHours::parse(text).ok());
        hours.is_some_and(|hours| hours.contains(time))
    }
}

fn time(text: &str) -> Option<Time> {
    let text = text.trim();
    let half =
        [("am", 0), ("pm", 12)].into_iter().find_map(|(name, add)| Some((text.strip_suffix(name)?, add)));
    let clock = half.map_or(text, |(clock, _)| clock.trim_end());
    let (hour, minute) = clock.split_once([':', '.']).unwrap_or((clock, "00"));
    let (hour, minute): (i8, i8) = (hour.parse().ok()?, minute.parse().ok().filter(|_| minute.len() == 2)?);
    let hour = match half {
        Some((_, add)) => (1..=12).contains(&hour).then_some(hour % 12 + add)?,
        None if (hour, minute) == (24, 0) => 0,
        None => hour,
    };
    Time::new(hour, minute, 0, 0).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quiet_hours_are_read_as_people_type_them() {
        for (typed, expected) in [
            (" 22:00 - 07:00 ", "22:00-07:00"),
            ("22–7", "22:00-07:00"),
            ("10:30 PM to 12am", "22:30-00:00"),
            ("12pm-13.15", "12:00-13:15"),
            ("18:00-24:00", "18:00-00:00"),
        ] {
            assert_eq!(QuietHours::parse(typed).unwrap().to_string(), expected);
        }
        for typed in ["", "22:00", "25:00-07:00", "22:60-7", "22:5-7", "13pm-7am", "7-07:00", "22--7"] {
            assert!(QuietHours::parse(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn quiet_hours_can_run_over_midnight() {
        let quiet = |text| {
            let hours = QuietHours::parse(text).unwrap();
            Vec::from_iter((0..24).filter(|hour| hours.contains(Time::new(*hour, 0, 0, 0).unwrap())))
        };
        assert_eq!(quiet("22-2"), [0, 1, 22, 23]);
        assert_eq!(quiet("12-14"), [12, 13]);
    }
}
