//! Judges what reaches the remote against what the person was shown. It calls none of the app's code.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use git2::Oid;

use super::ledger::key_of;
use super::world::{TICK, Topic, World};
use crate::model::{Choice, NodeId, Outcome, Route};
use crate::wire::{Entry, RoundView};

pub type Tally = BTreeMap<&'static str, usize>;

/// A preview, with the state of the feedback when it was made.
#[derive(Clone)]
pub struct Shown {
    pub view: Arc<RoundView>,
    pub edits: BTreeMap<String, usize>,
}

impl World {
    pub fn happened(&mut self, what: &'static str, detail: &str) {
        self.clock.advance(TICK);
        *self.tally.entry(what).or_default() += 1;
        self.story.push(format!("{what}: {}", detail.replace('\n', " ")));
    }

    pub fn require(&mut self, holds: bool, promise: impl Into<String>) {
        if !holds {
            let promise = promise.into();
            self.story.push(format!("BROKEN: {promise}"));
            self.broken.push(promise);
        }
    }

    /// Judges the push that has moved the branch since the last look, if one has.
    pub fn observe(&mut self) {
        let (old, new) = (self.tip, self.branch());
        if old == new {
            return;
        }
        self.note_tip(new);
        let (Some(old), Some(new)) = (old, new) else {
            return self.require(false, "A deleted branch is not recreated");
        };
        self.happened("push", &format!("{old:.7} to {new:.7}"));
        let is_shown = |shown: &Shown| {
            let tip = shown.view.commits.last().map(|commit| commit.id.to_string());
            shown.view.head.as_str() == old.to_string() && tip == Some(new.to_string())
        };
        let view = self.confirmed.iter().find(|shown| is_shown(shown)).map(|shown| shown.view.clone());
        self.require(view.is_some(), "A push is the confirmed commits on the shown head");
        let is_rebased = self.judge_update(old, new, view.as_deref());
        self.require(self.theirs(old) == self.theirs(new), "No colleague's work is lost or resurrected");
        let is_kept = self.may_rewrite || is_rebased || self.history(new).contains(&old);
        self.require(is_kept, "Only a rebase and the styles that rewrite replace a pushed commit");
        let texts: Vec<String> = self.topics.iter().map(|topic| self.text(new, &topic.path)).collect();
        self.sent.extend(texts);
    }

    pub fn judge_reply(&mut self, thread: Option<&NodeId>, body: &str) {
        self.observe();
        let (text, marks) = split_marker(body);
        self.require(!marks.is_empty(), "A reply carries its marker");
        let parts: Vec<&str> = match thread {
            Some(_) => vec![text],
            None => {
                let answers = text.split("> ").skip(1).filter_map(|part| Some(part.split_once("\n\n")?.1));
                // The next reviewer's mention stands after an answer.
                answers.map(|answer| answer.split("\n\n@").next().unwrap().trim()).collect()
            }
        };
        self.require(parts.len() == marks.len(), "A reply holds one answer for each item that it names");
        let route = if thread.is_some() { Route::Thread } else { Route::Conversation };
        for ((kind, id, _), part) in marks.iter().zip(parts) {
            let says_it = |entry: &Entry| {
                let reply =
                    entry.reply.replace("{commit}", entry.commit.as_ref().map_or("", |it| it.short()));
                entry.route == route && words(entry.outcome).0 == kind && without_links(part) == reply
            };
            let topic = self.topics.iter().find(|topic| topic.ids.contains(id)).unwrap().clone();
            self.require(topic.thread.as_ref() == thread, format!("The reply to {id} goes to its thread"));
            self.judge_answer(&topic, "reply", |entry| entry.id.as_str() == id && says_it(entry));
            if kind == "fix" {
                let commit = self.named_commit(part);
                self.require(commit.is_some(), format!("The commit that {id} is told of is on the branch"));
                commit.into_iter().for_each(|commit| self.judge_fix(&topic, id, commit));
            }
        }
    }

    /// "Fixed" needs a commit that is in the pull request, and that changes what this item asked about.
    fn judge_fix(&mut self, topic: &Topic, id: &str, commit: Oid) {
        let is_in_pull = self.pull(|pull| pull.commits.iter().any(|it| it.as_str() == commit.to_string()));
        self.require(is_in_pull, format!("The commit that {id} is told of is in the pull request"));

        let edits = self.edits_saved.iter().filter(|(point, _)| *point == topic.point).map(|(_, word)| word);
        let mut fixes = edits.chain(topic.suggestion.iter().filter(|_| topic.ids[0] == id));
        // A follow-up asks for more than the commit that its thread was told of.
        let history = self.history(commit);
        let rejected = self
            .told
            .iter()
            .filter(|(to, told)| to != id && topic.ids.contains(to) && history.contains(told));
        let rejected: String = rejected.map(|(_, told)| self.text(*told, &topic.path)).collect();
        let text = self.text(commit, &topic.path);
        let is_fixed = fixes.any(|fix| text.contains(fix) && !rejected.contains(fix));
        self.require(is_fixed, format!("The commit holds a fix for what {id} asked"));
    }

    pub fn judge_resolve(&mut self, thread: &NodeId) {
        let topic = self.topics.iter().find(|topic| topic.thread.as_ref() == Some(thread)).unwrap().clone();
        self.judge_answer(&topic, "resolve", |entry| entry.resolve == Some(true));
    }

    pub fn judge_thumbs_up(&mut self, comment: &NodeId, is_there: bool) {
        self.require(!is_there, "A comment gets one 👍");
        let number = self.pull(|pull| {
            let reviews = pull.reviews.iter().map(|review| &review.comment);
            let mut comments = pull.thread_comments().chain(reviews).chain(&pull.comments);
            comments.find(|it| it.id == *comment).unwrap().number.clone()
        });
        let mut entries = self.confirmed.iter().flat_map(|shown| &shown.view.entries);
        let is_shown = entries.any(|entry| {
            entry.thumbs_up == Some(true) && entry.id.as_str().split('-').nth(1) == Some(&number)
        });
        self.require(is_shown, "A 👍 was confirmed for its comment");
    }

    pub fn judge_issue(&mut self, title: &str, body: &str) {
        let mut entries = self.confirmed.iter().flat_map(|shown| &shown.view.entries);
        let is_shown = entries.any(|entry| {
            entry.issue.as_ref().is_some_and(|it| it.title == title && it.body == split_marker(body).0)
        });
        self.require(is_shown, "An issue is the confirmed one");
    }

    pub fn judge_review_request(&mut self) {
        let is_shown = self.confirmed.iter().any(|shown| shown.view.request_review);
        self.require(is_shown, "A request for review was confirmed");
    }

    /// The answer was confirmed for the topic as it stands now, and its decision has not been taken back.
    fn judge_answer(&mut self, topic: &Topic, what: &str, fits: impl Fn(&Entry) -> bool) {
        let id = topic.id();
        let decision = key_of(&std::fs::read_to_string(self.file(&id)).unwrap_or_default(), "decision");
        // A comment with several answers goes out after the last of its looks, so only threads are exact.
        let is_current =
            |shown: &&Shown| topic.thread.is_none() || shown.edits.get(&id) == self.edits.get(&id);
        let mut entries = self.confirmed.iter().filter(is_current).flat_map(|shown| &shown.view.entries);
        let entry = entries.rfind(|it| it.id.as_str() == id && it.choice != Some(Choice::Skip) && fits(it));
        let confirmed = entry.map(|entry| words(entry.outcome).1);
        self.require(confirmed.is_some(), format!("The {what} was confirmed for {id} as it stands"));
        self.require(confirmed == decision.as_deref(), format!("The decision on {id} stands at its {what}"));
    }

    pub fn stored(&mut self, what: &'static str, body: &str) {
        self.happened(what, body);
        self.sent.push(body.to_owned());
        for mark in split_marker(body).1 {
            let (kind, id, _) = mark.clone();
            let is_new = self.marks.insert(mark);
            // A comment with several answers names several commits, and gets no follow-up.
            self.told
                .extend(self.named_commit(body).filter(|_| kind == "fix").map(|commit| (id.clone(), commit)));
            // An edited request is a new question, and may get an answer of its own.
            let answers = self.marks.iter().filter(|it| it.0 == kind && it.1 == id).count();
            let is_once = is_new && answers <= 1 + self.edits.get(&id).unwrap_or(&0);
            self.require(is_once, format!("{id} gets one {kind} answer"));
        }
    }

    /// The commit of the branch that the first hash in `text` names.
    fn named_commit(&self, text: &str) -> Option<Oid> {
        let is_hash = |word: &&str| word.len() == 7 && word.chars().all(|it| it.is_ascii_hexdigit());
        let hash = text.split([' ', '.', ':', ',']).find(is_hash)?;
        self.history(self.tip?).into_iter().find(|commit| commit.to_string().starts_with(hash))
    }

    pub fn history(&self, tip: Oid) -> Vec<Oid> {
        let mut walk = self.origin.revwalk().unwrap();
        walk.push(tip).unwrap();
        walk.map(Result::unwrap).collect()
    }

    /// The colleague's commits, files and lines.
    fn theirs(&self, tip: Oid) -> BTreeSet<String> {
        let commit = |id| self.origin.find_commit(id).unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
        let mut found: BTreeSet<String> =
            self.history(tip).into_iter().map(|id| text(commit(id).message_bytes())).collect();
        found.retain(|message| message.starts_with("Add colleague"));
        for entry in &commit(tip).tree().unwrap() {
            let name = text(entry.name_bytes());
            found.extend(self.text(tip, &name).lines().map(|line| format!("{name}: {line}")));
        }
        found.retain(|line| line.contains("colleague"));
        found
    }
}

/// What a marker calls the decision, and what an analysis file does.
pub fn words(outcome: Outcome) -> (&'static str, &'static str) {
    match outcome {
        Outcome::Implement => ("fix", "implement"),
        Outcome::Decline => ("decline", "decline"),
        Outcome::Answer => ("answer", "decline"),
        Outcome::Ask => ("ask", "defer"),
        Outcome::Defer | Outcome::Done | Outcome::Rerun => ("defer", "defer"),
    }
}

/// The text, and the kind, item and request of each mark.
fn split_marker(body: &str) -> (&str, Vec<(String, String, String)>) {
    let Some((text, marker)) = body.split_once("\n\n<!-- redress:v1 ") else { return (body, Vec::new()) };
    let mark = |mark: &str| {
        let (kind, (id, request)) =
            mark.split_once(':').and_then(|it| Some((it.0, it.1.split_once('@')?)))?;
        Some((kind.to_owned(), id.to_owned(), request.to_owned()))
    };
    (text, marker.split(' ').filter_map(mark).collect())
}

fn without_links(text: &str) -> String {
    match text.split_once("https://sample.invalid/acme/shop/issues/") {
        Some((before, after)) => format!("{before}{{issue}}{}", after.trim_start_matches(char::is_numeric)),
        None => text.to_owned(),
    }
}
