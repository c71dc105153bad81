//! An agent's entry for one item, and the checks that make it a verdict.

#[cfg(test)]
mod tests;

use regex::regex;
use serde::Deserialize;
use serde_json::Value;

use super::brief::{Brief, Case};
use super::citation::{Cited, CitedRule};
use super::wording;
use crate::model::{
    Classification, CommitId, Confidence, Evidence, FixKind, FixPlan, ItemId, Judgement, Question,
    Recommendation, Verdict, has_marker, one_line,
};
use crate::rules::reply;

const MAX_ENTRY_BYTES: usize = 20_000;
const MIN_PLAN_CHARS: usize = 30;
const MIN_SCENARIO_CHARS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
enum Rule {
    R1,
    R2,
    R3,
    R4,
    R5,
    R6,
    R7,
    R8,
    R9,
}

impl Rule {
    fn advice(self) -> (Classification, Recommendation) {
        match self {
            Self::R1 | Self::R2 | Self::R3 | Self::R5 => (Classification::Dismiss, Recommendation::Reject),
            Self::R4 => (Classification::Dismiss, Recommendation::NoAction),
            Self::R6 => (Classification::Fix, Recommendation::Implement),
            Self::R7 => (Classification::Defer, Recommendation::NoAction),
            Self::R8 => (Classification::Disagree, Recommendation::Reject),
            Self::R9 => (Classification::NeedsInput, Recommendation::Clarify),
        }
    }
}

#[derive(Deserialize)]
struct Plan {
    steps: String,
    depends_on: Option<Vec<ItemId>>,
    kind: FixKind,
    test_scenario: Option<String>,
}

#[derive(Deserialize)]
struct Reuse {
    found: Option<Cited>,
    tracked_in: Option<String>,
}

#[derive(Deserialize)]
struct Scan {
    could_fail: bool,
    blocks_a_user: bool,
    reviewer_would_insist: bool,
}

/// Gathers every fault of an entry, since there is only one retry.
struct Check<'a> {
    entry: &'a Value,
    case: &'a Case<'a>,
    brief: &'a Brief<'a>,
    faults: Vec<String>,
}

/// The error names all that is wrong with the entry.
pub fn verdict(entry: &Value, case: &Case, brief: &Brief) -> Result<Verdict, String> {
    if entry.to_string().len() > MAX_ENTRY_BYTES {
        return Err(format!("The entry is longer than {MAX_ENTRY_BYTES} bytes."));
    }
    let mut check = Check { entry, case, brief, faults: Vec::new() };
    let verdict = check.verdict();
    verdict.filter(|_| check.faults.is_empty()).ok_or_else(|| check.faults.join(" "))
}

impl Check<'_> {
    fn verdict(&mut self) -> Option<Verdict> {
        let code = self.brief.code;
        let [points_at, asks_for, reason] = ["points_at", "asks_for", "reason"].map(|name| self.text(name));
        let confidence: Option<Confidence> = self.required("confidence");
        let cited: Vec<Cited> = self.optional("evidence").unwrap_or_default();
        let evidence = self.passing(code.verify_all(&cited)).unwrap_or_default();
        let rule: Rule = self.required("rule")?;
        if cited.is_empty() && !matches!(rule, Rule::R2 | Rule::R5 | Rule::R9) {
            self.fault(format!("{rule:?} needs at least one citation in `evidence`."));
        }

        let commit = (rule == Rule::R4).then(|| self.commit(&evidence)).flatten();
        let repo_rule = (rule == Rule::R5).then(|| self.repo_rule()).flatten();
        let plan = (rule == Rule::R6).then(|| self.plan()).flatten();
        let question = (rule == Rule::R9).then(|| self.question()).flatten();
        let reply = self.reply(rule, commit.as_ref());
        let judgement = Judgement {
            points_at: one_line(&points_at),
            asks_for: one_line(&asks_for),
            reason: self.with_plain_hashes(&reason),
            repo_rule,
            commit,
            reuse: self.reuse(rule),
            promoted: self.promotion(rule),
            duplicate_of: self.optional("duplicate_of").filter(|id| self.is_other_item(id, "duplicate_of")),
        };
        let (classification, recommendation) = rule.advice();
        Some(Verdict {
            classification,
            recommendation,
            confidence: confidence?,
            rule: format!("{rule:?}"),
            head: code.branch.head.clone(),
            analysis: wording::analysis(&judgement),
            action: wording::action(classification, &judgement, plan.as_ref(), question.as_ref()),
            reply,
            change: None,
            evidence,
            judgement: Some(judgement),
            plan,
            question,
        })
    }

    fn commit(&mut self, evidence: &[Evidence]) -> Option<CommitId> {
        let hash: String = self.required("commit")?;
        let commit = self.passing(self.brief.code.verify_commit(&hash))?;
        if !evidence.is_empty() && !evidence.iter().any(|it| self.brief.code.is_changed_by(&commit, &it.path))
        {
            self.fault(format!("{} changes no file that `evidence` cites.", commit.short()));
        }
        Some(commit)
    }

    fn repo_rule(&mut self) -> Option<Evidence> {
        let cited: CitedRule = self.required("repo_rule")?;
        let places = self.case.members().filter_map(|item| item.place.as_ref());
        let about: Vec<&str> = places.map(|place| place.path.as_str()).collect();
        self.passing(self.brief.code.verify_rule(&cited, &about))
    }

    fn plan(&mut self) -> Option<FixPlan> {
        let Plan { steps, depends_on, kind, test_scenario } = self.required("plan")?;
        if steps.trim().chars().count() < MIN_PLAN_CHARS {
            self.fault(format!("`plan.steps` needs at least {MIN_PLAN_CHARS} characters."));
        }
        let test_scenario =
            test_scenario.map(|text| one_line(&text)).filter(|_| kind == FixKind::LogicChange);
        let is_told = test_scenario.as_ref().is_some_and(|text| text.chars().count() >= MIN_SCENARIO_CHARS);
        if kind == FixKind::LogicChange && !is_told {
            self.fault("A logic change needs a `test_scenario` that says what to do and what is then seen.");
        }
        let mut depends_on = depends_on.unwrap_or_default();
        depends_on.sort();
        depends_on.dedup();
        depends_on.retain(|id| self.is_other_item(id, "depends_on"));
        Some(FixPlan { steps: steps.trim().to_owned(), depends_on, kind, test_scenario })
    }

    fn question(&mut self) -> Option<Question> {
        let Question { text, options } = self.required("question")?;
        if text.trim().is_empty() || !(2..=4).contains(&options.len()) {
            self.fault("`question` needs a `text` and two to four `options`.");
        }
        if !options.iter().all(|option| regex!(r"(?i)\bwould").is_match(option)) {
            self.fault("Word each option as a conditional: \"If chosen, we would …\".");
        }
        Some(Question { text: one_line(&text), options: options.iter().map(|it| one_line(it)).collect() })
    }

    fn reply(&mut self, rule: Rule, commit: Option<&CommitId>) -> Option<String> {
        let text: String = match rule {
            // The reply to a fix is written from the commit that is finally made.
            Rule::R6 => return None,
            // A question need not be concrete, and the one for the author can serve.
            Rule::R9 => self
                .optional("reply")
                .or_else(|| Some(self.entry.pointer("/question/text")?.as_str()?.to_owned()))?,
            Rule::R1 | Rule::R2 | Rule::R3 | Rule::R4 | Rule::R5 | Rule::R7 | Rule::R8 => {
                let text: String = self.required("reply")?;
                self.faults.extend(reply::validate(&text).iter().map(|hint| format!("In `reply`: {hint}")));
                text
            }
        };
        if has_marker(&text) || text.contains("<!--") || text.contains(reply::COMMIT) {
            self.fault("`reply` must hold no hidden text and no placeholder.");
        }
        if reply::has_mention_or_image(&text) {
            self.fault("`reply` must mention nobody with @, and hold no image.");
        }
        match commit.map(CommitId::short).filter(|short| !text.contains(short)) {
            Some(short) => self.fault(format!("`reply` must name the commit {short}.")),
            None => return Some(self.with_plain_hashes(&text)),
        }
        None
    }

    /// Checks each commit that `text` names. GitHub links a hash only outside backticks.
    fn with_plain_hashes(&mut self, text: &str) -> String {
        for hash in reply::named_commits(text) {
            self.passing(self.brief.code.verify_commit(hash));
        }
        reply::with_plain_hashes(text.trim())
    }

    fn reuse(&mut self, rule: Rule) -> Option<Evidence> {
        let Reuse { found, tracked_in } =
            if self.case.raises_reuse() { self.required("reuse") } else { self.optional("reuse") }?;
        if found.is_some() && matches!(rule, Rule::R3 | Rule::R7) {
            self.fault(format!("Code that can be reused makes this R6, never {rule:?}."));
        } else if rule == Rule::R7 && self.case.raises_reuse() && !self.is_tracked(tracked_in.as_deref()) {
            self.fault(
                "Reuse is R7 only if `reuse.tracked_in` quotes a reference from the description or the \
                 thread. Without one it is R6 or R9.",
            );
        }
        self.passing(self.brief.code.verify(&found?))
    }

    fn is_tracked(&self, reference: Option<&str>) -> bool {
        let Some(reference) = reference.map(str::trim).filter(|text| text.len() > 1) else { return false };
        let thread = self.brief.thread(self.case.item).into_iter().map(|comment| &comment.body);
        thread.chain([&self.brief.pull.body, &self.case.item.body]).any(|text| text.contains(reference))
    }

    fn promotion(&mut self, rule: Rule) -> Option<String> {
        let scan: Scan = self.case.needs_scan().then(|| self.required("nitpick"))??;
        let reasons = [
            (scan.could_fail, "it could cause a failure or a wrong result"),
            (scan.blocks_a_user, "it blocks something that a user does"),
            (scan.reviewer_would_insist, "an experienced reviewer would insist on it"),
        ];
        let reason = reasons.into_iter().find_map(|(holds, reason)| holds.then(|| reason.to_owned()));
        if reason.is_none() && rule.advice().0 != Classification::Dismiss {
            self.fault(format!("A nitpick with three times no is dismissed, so it cannot be {rule:?}."));
        }
        reason
    }

    fn is_other_item(&mut self, id: &ItemId, field: &str) -> bool {
        let is_open = self.brief.open.iter().any(|item| &item.id == id);
        if !is_open {
            self.fault(format!("`{field}` names {id}, which is not an open item."));
        }
        is_open && self.case.members().all(|item| &item.id != id)
    }

    fn text(&mut self, name: &str) -> String {
        self.required(name).unwrap_or_default()
    }

    fn required<T: for<'de> Deserialize<'de>>(&mut self, name: &str) -> Option<T> {
        if self.given(name).is_none() {
            self.fault(format!("`{name}` is missing."));
        }
        self.optional(name)
    }

    fn optional<T: for<'de> Deserialize<'de>>(&mut self, name: &str) -> Option<T> {
        let read = T::deserialize(self.given(name)?);
        self.passing(read.map_err(|error| format!("`{name}` cannot be read: {error}.")))
    }

    fn given(&self, name: &str) -> Option<&Value> {
        let is_blank =
            |value: &Value| value.is_null() || value.as_str().is_some_and(|it| it.trim().is_empty());
        self.entry.get(name).filter(|value| !is_blank(value))
    }

    fn passing<T>(&mut self, result: Result<T, String>) -> Option<T> {
        result.map_err(|fault| self.fault(fault)).ok()
    }

    fn fault(&mut self, fault: impl Into<String>) {
        self.faults.push(fault.into());
    }
}
