//! What decisions add up to: for each reviewer, in time to answer, and in declines that repeat.

mod answers;
mod repeats;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use serde::Serialize;
use ts_rs::TS;

pub use answers::PostedReplies;
pub use repeats::{Repeat, repeats};

use crate::model::{Author, Decision, Feedback, PullKey, Timestamp};
use crate::reading::is_same_reviewer;

const HOUR: u32 = 3600;
const DAY: u32 = 24 * HOUR;
/// Where each bar of the chart ends, in seconds. A last bar takes the rest.
const BAR_ENDS: [u32; 5] = [HOUR, 4 * HOUR, DAY, 3 * DAY, 7 * DAY];

/// One item that was decided, was answered on the forge, or still waits.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub pull: PullKey,
    /// Its `created_at` is the epoch where that is not known.
    pub feedback: Feedback,
    /// Absent for an answer, a question and Done, which pass no judgement on the feedback.
    pub decision: Option<Decision>,
    pub decided_at: Option<Timestamp>,
    /// When the reviewer could see my answer.
    pub answered_at: Option<Timestamp>,
    pub is_waiting: bool,
    /// The reply that went with the decision.
    pub reply: Option<String>,
    /// It was declined because it no longer applied, which is no reason for a rule.
    pub was_moot: bool,
}

impl Record {
    /// The time that places it in a period.
    pub fn at(&self) -> Timestamp {
        self.decided_at.or(self.answered_at).unwrap_or(self.feedback.created_at)
    }

    fn seconds_to_answer(&self) -> Option<u32> {
        let asked = Some(self.feedback.created_at).filter(|at| *at != Timestamp::default())?;
        u32::try_from(self.answered_at?.as_second() - asked.as_second()).ok()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Decisions {
    pub implemented: u32,
    pub declined: u32,
    pub deferred: u32,
    pub waiting: u32,
}

impl Decisions {
    fn of(records: &[&Record]) -> Self {
        let decided = |decision| records.iter().filter(|it| it.decision == Some(decision)).count() as u32;
        Self {
            implemented: decided(Decision::Implement),
            declined: decided(Decision::Decline),
            deferred: decided(Decision::Defer),
            waiting: records.iter().filter(|record| record.is_waiting).count() as u32,
        }
    }

    pub fn total(self) -> u32 {
        self.implemented + self.declined + self.deferred + self.waiting
    }
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct ReviewerFigures {
    pub author: Author,
    #[serde(flatten)]
    pub decisions: Decisions,
    pub median_seconds: Option<u32>,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct AnswerTimes {
    pub answered: u32,
    pub median_seconds: Option<u32>,
    /// Nine answers in ten took no longer.
    pub p90_seconds: Option<u32>,
    /// The quickest first.
    pub bars: Vec<AnswerBar>,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct AnswerBar {
    /// Absent for the last.
    pub under_seconds: Option<u32>,
    pub answered: u32,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct Figures {
    /// How many pull requests the records are from.
    pub pulls: u32,
    pub totals: Decisions,
    /// Those with the most items first.
    pub reviewers: Vec<ReviewerFigures>,
    pub time_to_answer: AnswerTimes,
}

pub fn figures(records: &[&Record]) -> Figures {
    let mut by_reviewer: Vec<(&Author, Vec<&Record>)> = Vec::new();
    for &record in records {
        let author = &record.feedback.author;
        match by_reviewer.iter_mut().find(|(known, _)| is_same_reviewer(known, author)) {
            Some((_, own)) => own.push(record),
            None => by_reviewer.push((author, vec![record])),
        }
    }
    let reviewer = |(author, own): (&Author, Vec<&Record>)| ReviewerFigures {
        author: author.clone(),
        decisions: Decisions::of(&own),
        median_seconds: answer_times(&own).median_seconds,
    };
    let mut reviewers: Vec<ReviewerFigures> = by_reviewer.into_iter().map(reviewer).collect();
    reviewers.sort_by_key(|it| (Reverse(it.decisions.total()), it.author.login.to_lowercase()));
    Figures {
        pulls: count_pulls(records),
        totals: Decisions::of(records),
        reviewers,
        time_to_answer: answer_times(records),
    }
}

fn count_pulls(records: &[&Record]) -> u32 {
    records.iter().map(|record| &record.pull).collect::<std::collections::HashSet<_>>().len() as u32
}

fn answer_times(records: &[&Record]) -> AnswerTimes {
    let mut times: Vec<u32> = records.iter().filter_map(|record| record.seconds_to_answer()).collect();
    times.sort_unstable();
    let last = times.len().checked_sub(1);
    let mut counted = 0;
    let bar = |under_seconds: Option<u32>| {
        let under = times.partition_point(|&time| under_seconds.is_none_or(|end| time < end));
        AnswerBar { under_seconds, answered: (under - std::mem::replace(&mut counted, under)) as u32 }
    };
    AnswerTimes {
        answered: times.len() as u32,
        median_seconds: last.map(|last| times[last / 2].midpoint(times[last.div_ceil(2)])),
        p90_seconds: last.map(|_| times[(times.len() * 9).div_ceil(10) - 1]),
        bars: BAR_ENDS.map(Some).into_iter().chain([None]).map(bar).collect(),
    }
}
