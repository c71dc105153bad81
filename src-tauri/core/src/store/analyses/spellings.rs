//! The words and dates of an analysis file, as models and people spell them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::model::{Classification, Confidence, Decision, FeedbackKind, Recommendation, one_line};
use crate::store::text::word;

/// Words that stand where a key should have been left out.
pub fn is_nothing(text: &str) -> bool {
    matches!(word(text).as_str(), "null" | "nil" | "none" | "pending" | "undecided" | "na" | "false")
        || matches!(text, "-" | "~")
}

/// A decision is acted on, so only its own three words count.
pub fn decision(text: &str) -> Option<Decision> {
    match text.to_lowercase().trim_matches(['*', '`', '.', ' ']) {
        "implement" => Some(Decision::Implement),
        "decline" => Some(Decision::Decline),
        "defer" => Some(Decision::Defer),
        _ => None,
    }
}

/// The word before any remark, as in `high (read the code)`.
fn leading(text: &str) -> String {
    let text = text.split(" - ").next().unwrap_or(text);
    word(text.split(['(', ',', ':', ';', '—', '–']).next().unwrap_or(text))
}

pub fn recommendation(text: &str) -> Option<Recommendation> {
    match leading(text).as_str() {
        "implement" | "accept" | "apply" | "fix" => Some(Recommendation::Implement),
        "reject" | "decline" | "dismiss" | "disagree" | "wontfix" => Some(Recommendation::Reject),
        "clarify" | "clarification" | "needsclarification" | "needsinput" | "ask" => {
            Some(Recommendation::Clarify)
        }
        "noaction" | "noactionneeded" | "noop" | "defer" | "skip" => Some(Recommendation::NoAction),
        _ => None,
    }
}

pub fn classification(text: &str) -> Option<Classification> {
    match leading(text).as_str() {
        "fix" => Some(Classification::Fix),
        "dismiss" => Some(Classification::Dismiss),
        "disagree" => Some(Classification::Disagree),
        "defer" => Some(Classification::Defer),
        "needsinput" => Some(Classification::NeedsInput),
        _ => None,
    }
}

pub fn confidence(text: &str) -> Option<Confidence> {
    match leading(text).as_str() {
        "high" | "veryhigh" => Some(Confidence::High),
        "medium" | "med" | "moderate" => Some(Confidence::Medium),
        "low" | "verylow" => Some(Confidence::Low),
        _ => None,
    }
}

pub fn kind(text: &str) -> Option<FeedbackKind> {
    match leading(text).as_str() {
        "reviewcomment" | "reviewthread" | "thread" | "comment" => Some(FeedbackKind::ReviewComment),
        "review" | "reviewbody" => Some(FeedbackKind::Review),
        "issuecomment" | "conversation" | "conversationcomment" => Some(FeedbackKind::IssueComment),
        "change" => Some(FeedbackKind::Change),
        "check" => Some(FeedbackKind::Check),
        "conflict" => Some(FeedbackKind::Conflict),
        _ => None,
    }
}

/// A time with no zone is UTC. `01/02/2026` could be either of two days, so it is no time.
pub fn time(text: &str) -> Option<Timestamp> {
    let text = one_line(text);
    if let Ok(time) =
        text.parse().or_else(|_| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(&text))
    {
        return Some(time);
    }
    match (text.len(), text.parse()) {
        (10, Ok(seconds)) => return Timestamp::from_second(seconds).ok(),
        (13, Ok(millis)) => return Timestamp::from_millisecond(millis).ok(),
        _ => {}
    }
    let text = text.trim_end_matches("UTC").trim_end_matches("GMT").trim_end_matches(['Z', 'z', ' ']);
    let text = text.replace(',', "").replace(" at ", " ");
    if let Ok(time) = text.replace(" +", "+").replace(" -", "-").parse() {
        return Some(time);
    }
    let mut readings = DAYS.iter().flat_map(|day| {
        let text = &text;
        TIMES.iter().filter_map(move |time| DateTime::strptime(format!("{day}{time}"), text).ok())
    });
    let time = text.parse().ok().or_else(|| {
        let first = readings.find(|time| time.year() >= 1970)?;
        readings.all(|other| other == first || other.year() < 1970).then_some(first)
    })?;
    Offset::UTC.to_timestamp(time).ok()
}

const DAYS: [&str; 12] = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%d %B %Y",
    "%d %b %Y", "%d-%b-%Y", "%B %d %Y", "%b %d %Y",
];
const TIMES: [&str; 6] = ["", " %H:%M", " %H:%M:%S%.f", "T%H:%M:%S%.f", " %I:%M %p", " %I:%M:%S %p"];
