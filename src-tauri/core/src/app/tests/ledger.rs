//! The person's work as they remember it, and the check that the app has lost none of it.

use std::collections::{BTreeMap, BTreeSet};

use super::world::World;
use crate::model::Decision;

#[derive(Default)]
pub struct Ledger {
    /// By item.
    pub decisions: BTreeMap<String, Option<String>>,
    /// A word from the latest edit for each point.
    pub patches: BTreeMap<String, String>,
    /// A word from the latest text for each point.
    pub drafts: BTreeMap<(String, Decision), String>,
    /// The items whose decision another tool has written.
    pub foreign: BTreeSet<String>,
    /// The keys that it added, with their items.
    notes: Vec<(String, String)>,
}

impl Ledger {
    pub fn foreign_write(&mut self, id: &str, note: &str, decision: Option<String>) {
        self.notes.push((id.to_owned(), note.to_owned()));
        self.decisions.insert(id.to_owned(), decision);
        self.foreign.insert(id.to_owned());
    }
}

impl World {
    pub fn key(&self, id: &str, name: &str) -> Option<String> {
        key_of(&std::fs::read_to_string(self.file(id)).ok()?, name)
    }

    /// Takes the files' word for what became of a decision's duplicates.
    pub fn note_decisions(&mut self, path: &str) {
        for id in self.topics.iter().filter(|topic| topic.path == path).flat_map(|topic| &topic.ids) {
            let decision = self.key(id, "decision");
            self.ledger.decisions.insert(id.clone(), decision);
        }
    }

    /// `kept` is all the text of the patches and drafts that the app can still show.
    pub fn judge_work(&mut self, kept: &str) {
        self.observe();
        for (id, decision) in self.ledger.decisions.clone() {
            self.require(self.key(&id, "decision") == decision, format!("The decision on {id} is kept"));
        }
        for (id, note) in self.ledger.notes.clone() {
            self.require(self.key(&id, &note).is_some(), format!("Another tool's key in {id} is kept"));
        }
        let words: Vec<String> =
            self.ledger.patches.values().chain(self.ledger.drafts.values()).cloned().collect();
        for word in words {
            let is_sent = self.sent.iter().any(|text| text.contains(&word));
            self.require(is_sent || kept.contains(&word), format!("{word} is published or kept"));
        }
    }
}

pub fn key_of(text: &str, name: &str) -> Option<String> {
    let mut front = text.lines().skip(1).take_while(|line| *line != "---");
    front.find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(": ")?.to_owned()))
}
