//! The changes that Redress makes to an analysis file. Each leaves all else in it as it was.

use serde::Serialize;
use serde_json::json;

use super::body::{Body, Part};
use super::front::Front;
use super::read::{self, Document, PLACEHOLDER};
use super::{key, markdown};
use crate::model::{
    CommitId, Decided, Decision, Evidence, Feedback, GITHUB_COM, Pull, PullKey, Timestamp, Verdict,
};
use crate::store::yaml;

/// The word that stands for one of our enum's cases.
pub fn name(case: impl Serialize) -> String {
    json!(case).as_str().unwrap_or_default().to_owned()
}

fn time(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

impl Document {
    /// A file with no advice and no decision.
    pub fn new(pull: &Pull, item: &Feedback) -> Self {
        let mut document = Self { front: Front::empty(), body: Body::split("") };
        let front = &mut document.front;
        front.set(key::ID, yaml::name(item.id.as_str()));
        front.set(key::KIND, name(item.kind));
        front.set(key::REPO, yaml::name(&pull.key.repo));
        front.set(key::PR, pull.key.number);
        front.set(key::AUTHOR, yaml::name(&item.author.login));
        front.set(key::CREATED_AT, time(item.created_at));
        front.set(key::HEAD, yaml::name(pull.head.as_str()));
        document.set_section(Part::Title, &format!("# {}", markdown::one_line(&item.title)), "");
        document.set_comment(item);
        document.set_advice(PLACEHOLDER, PLACEHOLDER, PLACEHOLDER);
        document
    }

    pub fn set_host(&mut self, pull: &PullKey) {
        if !pull.host.eq_ignore_ascii_case(GITHUB_COM) {
            self.front.set(key::HOST, yaml::name(&pull.host));
        }
    }

    pub fn set_verdict(&mut self, item: &Feedback, verdict: &Verdict) -> Result<(), String> {
        let quoted = read::comment(&self.body.text(Part::Comment)).0;
        if quoted != read::comment(&markdown::quote(&item.body)).0 {
            self.set_comment(item);
        }
        let evidence: Vec<String> = verdict.evidence.iter().map(evidence_line).collect();
        let analysis =
            markdown::prose(&format!("{}\n\n{}", verdict.analysis.trim_end(), evidence.join("\n")));
        let reply = verdict.reply.as_deref().map(markdown::prose).unwrap_or_default();
        self.set_advice(&analysis, &markdown::prose(&verdict.action), &reply);
        let change = verdict.change.as_deref().map(markdown::diff_block).unwrap_or_default();
        if !change.is_empty() {
            self.set_section(Part::Change, "## Suggested change", &change);
        }

        let front = &mut self.front;
        front.set(key::HEAD, yaml::name(verdict.head.as_str()));
        front.set(key::ANALYZED_AT, time(Timestamp::now()));
        front.set(key::RECOMMENDATION, name(verdict.recommendation));
        front.set(key::CONFIDENCE, name(verdict.confidence));
        front.set(key::CLASSIFICATION, name(verdict.classification));
        front.set(key::JUDGED, yaml::inline(item.request_digest.as_str()));
        front.set(key::RULE, yaml::name(&verdict.rule));
        for (key, value) in [
            (key::EVIDENCE, json!((!evidence.is_empty()).then_some(&verdict.evidence))),
            (key::JUDGEMENT, json!(verdict.judgement)),
            (key::PLAN, json!(verdict.plan)),
            (key::QUESTION, json!(verdict.question)),
        ] {
            front.set_or_remove(key, (!value.is_null()).then(|| yaml::inline(value)));
        }
        // The body cannot hold every text exactly, such as a diff of a file with CRLF endings.
        let exact =
            |given: &Option<String>, read| given.as_deref().filter(|_| *given != read).map(yaml::inline);
        front.set_or_remove(key::EXACT_REPLY, exact(&verdict.reply, read::reply(&reply)));
        front.set_or_remove(key::EXACT_DIFF, exact(&verdict.change, read::diff(&change)));
        let digest = read::advice_digest(&front.keys()?, &self.body);
        front.set(key::ADVICE, digest);
        Ok(())
    }

    pub fn withdraw_verdict(&mut self, head: &CommitId) {
        self.front.remove(&key::OF_ADVICE);
        self.front.set(key::HEAD, yaml::name(head.as_str()));
        self.set_advice(PLACEHOLDER, PLACEHOLDER, PLACEHOLDER);
    }

    /// Whether a file with no advice holds nothing but what `new` writes.
    pub fn is_bare(&self) -> bool {
        let mut front = self.front.clone();
        front.remove(&key::OF_ITEM);
        front.is_blank()
            && self.body.sections.iter().all(|section| match section.part {
                Part::Comment | Part::Analysis | Part::Action | Part::Reply | Part::Change => true,
                Part::Title => section.text().is_empty(),
                Part::Other => section.heading.is_empty() && section.text().is_empty(),
            })
    }

    pub fn decide(&mut self, decided: &Decided) {
        let at = decided.at.unwrap_or_else(Timestamp::now);
        self.front.set(key::DECISION, name(decided.decision()));
        self.front.set(key::DECIDED_AT, time(at));
        self.front.remove(&[key::EXECUTED_AT]);
        self.set_details(&Decided { at: Some(at), ..decided.clone() });
    }

    /// Writes what Redress keeps beside a decision.
    pub fn set_details(&mut self, decided: &Decided) {
        let details = [
            (key::OUTCOME, (decided.outcome != decided.decision().into()).then(|| name(decided.outcome))),
            (key::THUMBS_UP, decided.thumbs_up.then(|| true.to_string())),
            (key::REPLY, decided.reply.as_deref().map(yaml::inline)),
            (key::UNTIL, decided.until.map(|day| day.to_string())),
            (key::FOLLOW_UP, decided.follow_up.then(|| true.to_string())),
            (key::SKIP_REPLY, decided.skips_reply.then(|| true.to_string())),
            (key::REQUEST, decided.request.as_deref().map(yaml::inline)),
            (key::FIX, decided.fix.as_deref().map(yaml::inline)),
        ];
        let has_any = details.iter().any(|(_, value)| value.is_some());
        self.front.set_or_remove(
            key::DECISION_STAMP,
            has_any.then(|| read::decision_stamp(decided.decision(), decided.at)),
        );
        for (key, value) in details {
            self.front.set_or_remove(key, value);
        }
    }

    pub fn reset(&mut self) {
        self.front.remove(&key::OF_DECISION);
    }

    pub fn mark_executed(&mut self, decision: Decision, at: Timestamp) {
        // The other readers need the decision in its plain spelling.
        self.front.set(key::DECISION, name(decision));
        self.front.set(key::EXECUTED_AT, time(at));
    }

    fn set_comment(&mut self, item: &Feedback) {
        let url = markdown::one_line(&item.url).replace(' ', "%20").replace('(', "%28").replace(')', "%29");
        let link = (!url.is_empty()).then(|| format!("[thread]({url})"));
        let place = item.place.as_ref().map(|place| match place.best_lines() {
            Some(lines) => markdown::code_span(&format!("{}:{}", place.path, lines.end)),
            None => markdown::code_span(&place.path),
        });
        let source = match (place, link) {
            (Some(place), Some(link)) => format!("Location: {place} ({link})"),
            (Some(place), None) => format!("Location: {place}"),
            (None, link) => link.unwrap_or_default(),
        };
        let content = format!("{}\n\n{source}", markdown::quote(&item.body));
        self.set_section(Part::Comment, "## Comment", content.trim_end());
    }

    fn set_advice(&mut self, analysis: &str, action: &str, reply: &str) {
        self.body.remove(Part::Change);
        self.set_section(Part::Analysis, "## Analysis", analysis);
        self.set_section(Part::Action, "## Recommended action", action);
        self.set_section(Part::Reply, "## Suggested reply", reply);
    }

    fn set_section(&mut self, part: Part, heading: &str, content: &str) {
        self.body.set(part, heading, content, self.front.ending);
    }
}

fn evidence_line(evidence: &Evidence) -> String {
    let place = markdown::code_span(&format!("{}:{}", evidence.path, evidence.line));
    format!("- {place} {}", markdown::one_line(&evidence.note)).trim_end().to_owned()
}
