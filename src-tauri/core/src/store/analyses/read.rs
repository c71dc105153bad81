//! What an analysis file says, read leniently because models write most of them.

use regex::regex;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::body::{Body, Part};
use super::front::{Front, Keys};
use super::{key, markdown, spellings};
use crate::model::{
    Analysis, CommitId, Confidence, Decided, Decision, Host, Outcome, SUGGESTION_APPLIES, Timestamp, digest,
};
use crate::store::text;

/// Fills a section that the other readers expect and that has nothing to say.
pub const PLACEHOLDER: &str = "_Not analysed._";

/// The sections that a verdict replaces.
const ADVICE_PARTS: [Part; 4] = [Part::Analysis, Part::Action, Part::Reply, Part::Change];

/// A file that is open for changes.
#[derive(Clone)]
pub struct Document {
    pub front: Front,
    pub body: Body,
}

impl Document {
    pub fn parse(source: &str) -> Result<Self, String> {
        let (front, body) = Front::split(source)?;
        Ok(Self { front, body: Body::split(body) })
    }

    pub fn join(&self) -> String {
        self.front.join(&self.body.join())
    }
}

pub fn host(keys: &Keys) -> Option<String> {
    let named = keys.text(key::HOST)?;
    Some(Host::parse(&named).map_or_else(|_| named.to_lowercase(), |host| host.name))
}

pub fn analysis(keys: &Keys, body: &Body) -> Result<Analysis, String> {
    let time = |key| spellings::time(&keys.text(key)?);
    let decided = decided(keys)?;
    // Another tool's reset leaves `executed_at` behind, and then it means nothing.
    let executed_at = if decided.is_some() { executed_at(keys)? } else { None };
    let is_ours = keys.text(key::ADVICE).is_some_and(|stored| stored == advice_digest(keys, body));
    let ours = |key| keys.value(key).filter(|_| is_ours);
    let (comment, location, url) = comment(&body.text(Part::Comment));
    // An exact copy counts only while its section is as Redress wrote it.
    let exact = |key, part, shown: fn(&str) -> String| {
        keys.exact(key).filter(|exact| shown(exact) == body.text(part))
    };
    let rule = keys.text(key::RULE).filter(|_| is_ours);
    // Older files give a suggestion that merely applies medium confidence and evidence.
    let is_judged = rule.as_deref() != Some(SUGGESTION_APPLIES);
    let confidence = keys.text(key::CONFIDENCE).and_then(|text| spellings::confidence(&text));
    Ok(Analysis {
        title: body.get(Part::Title).map(|title| title.name().to_owned()).filter(|title| !title.is_empty()),
        kind: keys.text(key::KIND).and_then(|text| spellings::kind(&text)),
        author: keys.text(key::AUTHOR),
        created_at: time(key::CREATED_AT),
        head: keys.text(key::HEAD).map(|head| CommitId(head.to_lowercase())),
        analyzed_at: time(key::ANALYZED_AT).or_else(|| time("analysed_at")),
        recommendation: keys.text(key::RECOMMENDATION).and_then(|text| spellings::recommendation(&text)),
        classification: keys.text(key::CLASSIFICATION).and_then(|text| spellings::classification(&text)),
        confidence: if is_judged { confidence } else { Some(Confidence::Low) },
        rule,
        judged: keys.text(key::JUDGED).filter(|_| is_ours),
        by_rules: is_ours && keys.value(key::JUDGEMENT).is_none(),
        is_foreign: !is_ours && has_advice(keys, body),
        evidence: typed(ours(key::EVIDENCE)).filter(|_| is_judged).unwrap_or_default(),
        judgement: typed(ours(key::JUDGEMENT)),
        plan: typed(ours(key::PLAN)),
        question: typed(ours(key::QUESTION)),
        decided,
        executed_at,
        comment,
        location,
        url,
        advice: advice(body),
        suggested_reply: exact(key::EXACT_REPLY, Part::Reply, markdown::prose)
            .or_else(|| reply(&body.text(Part::Reply))),
        suggested_diff: exact(key::EXACT_DIFF, Part::Change, markdown::diff_block)
            .or_else(|| diff(&body.text(Part::Change))),
    })
}

fn typed<T: DeserializeOwned>(value: Option<&Value>) -> Option<T> {
    T::deserialize(value?).ok()
}

fn has_advice(keys: &Keys, body: &Body) -> bool {
    let is_written = |part| !["", PLACEHOLDER].contains(&body.text(part).trim());
    keys.text(key::RECOMMENDATION).is_some() || ADVICE_PARTS.into_iter().any(is_written)
}

/// Changes when anyone rewrites the advice, which is then no longer Redress's to vouch for or withdraw.
pub fn advice_digest(keys: &Keys, body: &Body) -> String {
    let sections = ADVICE_PARTS.map(|part| body.text(part));
    let recommendation = keys.text(key::RECOMMENDATION).unwrap_or_default().to_lowercase();
    let words: Vec<&str> =
        sections.iter().chain([&recommendation]).flat_map(|text| text.split_whitespace()).collect();
    let author = if keys.value(key::JUDGEMENT).is_some() { "agent" } else { "rules" };
    format!("{author}-{}", digest(&words, 12))
}

/// Names a decision and its time. What Redress adds to a decision counts only while this still matches.
pub fn decision_stamp(decision: Decision, at: Option<Timestamp>) -> String {
    format!("{}/{}", super::write::name(decision), at.map_or(0, Timestamp::as_second))
}

fn decided(keys: &Keys) -> Result<Option<Decided>, String> {
    let Some(written) = keys.text(key::DECISION).filter(|text| !spellings::is_nothing(text)) else {
        return Ok(None);
    };
    let decision = spellings::decision(&written)
        .ok_or_else(|| format!("its decision is {written:?}, not implement, decline or defer"))?;
    let at = keys.text(key::DECIDED_AT).and_then(|text| spellings::time(&text));
    let is_ours = keys.text(key::DECISION_STAMP) == Some(decision_stamp(decision, at));
    let ours = |key| keys.exact(key).filter(|_| is_ours);
    let until = ours(key::UNTIL).and_then(|text| spellings::time(&text));
    let outcome: Option<Outcome> = typed(ours(key::OUTCOME).map(Value::from).as_ref());
    Ok(Some(Decided {
        // The decision is what other tools act on, so a finer word counts only where it agrees.
        outcome: outcome.filter(|outcome| outcome.decision() == decision).unwrap_or(decision.into()),
        at,
        reply: ours(key::REPLY),
        until: until.map(|time| jiff::tz::Offset::UTC.to_datetime(time).date()),
        follow_up: ours(key::FOLLOW_UP).and_then(|text| text::flag(&text)).unwrap_or(false),
        thumbs_up: ours(key::THUMBS_UP).and_then(|text| text::flag(&text)).unwrap_or(false),
        skips_reply: ours(key::SKIP_REPLY).and_then(|text| text::flag(&text)).unwrap_or(false),
        request: ours(key::REQUEST),
        fix: ours(key::FIX),
    }))
}

/// Ignoring one that cannot be read would carry the decision out a second time.
fn executed_at(keys: &Keys) -> Result<Option<Timestamp>, String> {
    let unclear = |text| format!("its executed_at is {text:?}, not a time such as 2026-03-02T11:00:00Z");
    let written = keys.text(key::EXECUTED_AT).filter(|text| !spellings::is_nothing(text));
    written.map(|text| spellings::time(&text).ok_or_else(|| unclear(text))).transpose()
}

/// The comment, its place and its link. The last two never come from the quote, which is the reviewer's.
pub fn comment(section: &str) -> (Option<String>, Option<String>, Option<String>) {
    let (mut lines, mut location, mut url) = (Vec::new(), None, None);
    for line in section.lines() {
        if let Some(quoted) = markdown::unquote(line) {
            lines.push(quoted);
            continue;
        }
        let (label, place) = line.split_once(':').unwrap_or_default();
        let (before, link) =
            line.rsplit_once("[thread](").map_or((line, None), |(before, link)| (before, Some(link)));
        let link = link.and_then(|link| link.split(')').next());
        url = link.filter(|link| link.starts_with("https://") || link.starts_with("http://")).or(url);
        if text::word(label) == "location" {
            let place = place.rsplit_once("[thread](").map_or(place, |(place, _)| place);
            location = Some(place.trim_end_matches('(').trim_matches([' ', '*', '`', '\u{a0}']));
        } else if link.is_none() || !text::word(before).is_empty() {
            lines.push(line);
        }
    }
    let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
    (given(markdown::trim(&lines.join("\n"))), location.and_then(given), url.and_then(given))
}

fn advice(body: &Body) -> String {
    let mut parts = Vec::new();
    for section in &body.sections {
        let content = markdown::dedent(&section.text());
        match section.part {
            Part::Comment | Part::Reply => {}
            Part::Analysis | Part::Action | Part::Change if content.is_empty() || content == PLACEHOLDER => {}
            Part::Title => parts.push(content),
            Part::Analysis | Part::Action | Part::Change | Part::Other => {
                parts.extend([section.heading.trim().to_owned(), content]);
            }
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// Models wrap a reply in a block quote, a code block or quotation marks, none of which should be posted.
pub fn reply(section: &str) -> Option<String> {
    // Captured terminal output leaves these, and they would be posted unseen.
    let controls = regex!(r"\x1b\[[0-9;]*[A-Za-z]|[\p{Cc}&&[^\n\t]]");
    let section = markdown::dedent(&controls.replace_all(section, ""));
    let lines: Vec<&str> = section.lines().collect();
    let is_wrapper = |block: &markdown::Block| {
        (block.open, block.close + 1) == (0, lines.len())
            && matches!(block.language, "" | "text" | "markdown" | "md")
    };
    let quoted = lines.iter().map(|line| markdown::unquote(line).or(line.trim().is_empty().then_some("")));
    let text = match markdown::blocks(&lines).into_iter().find(is_wrapper) {
        Some(block) => lines[1..block.close].join("\n"),
        None => quoted.collect::<Option<Vec<_>>>().unwrap_or_else(|| lines.clone()).join("\n"),
    };
    let text = text.trim();
    let inner = text.strip_prefix(['"', '“']).and_then(|rest| rest.strip_suffix(['"', '”']));
    let text = inner.filter(|inner| !inner.contains(['"', '“', '”'])).unwrap_or(text);
    let is_nothing = matches!(text::word(text).as_str(), "none" | "na" | "noreply" | "noreplyneeded");
    (!text.is_empty() && !is_nothing && text != PLACEHOLDER).then(|| text.to_owned())
}

pub fn diff(section: &str) -> Option<String> {
    let section = markdown::dedent(section);
    let lines: Vec<&str> = section.lines().collect();
    let blocks = markdown::blocks(&lines);
    let diffs = blocks.iter().filter(|block| matches!(text::word(block.language).as_str(), "diff" | "patch"));
    let diff: String =
        diffs.flat_map(|block| &lines[block.open + 1..block.close]).flat_map(|line| [line, "\n"]).collect();
    (!diff.trim().is_empty()).then_some(diff)
}
