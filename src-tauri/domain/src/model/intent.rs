//! The intent check: a pull request's acceptance criteria, and how far its code covers each.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CommitId, Evidence, Problem};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Intent {
    /// The description, then the linked issues.
    pub sources: Vec<IntentSource>,
    /// The head of the last check that gave an answer.
    pub checked_on: Option<CommitId>,
    /// What became of that answer.
    pub tally: Tally,
    /// Why the last check failed.
    pub problem: Option<Problem>,
}

impl Intent {
    pub fn criteria(&self) -> impl Iterator<Item = &Criterion> {
        self.sources.iter().flat_map(|source| &source.criteria)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct IntentSource {
    /// `description`, `acme/shop#12`, or the address of a ticket elsewhere.
    pub id: String,
    pub title: String,
    pub url: Option<String>,
    /// Why it could not be read. An agent is not asked about such a source, and cannot change it.
    pub note: Option<String>,
    pub criteria: Vec<Criterion>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Criterion {
    /// `AC 1`, counted within its source.
    pub key: String,
    pub text: String,
    pub verdict: Coverage,
    /// Absent until an agent's verdict is accepted. Until then `unaddressed` says nothing about the code.
    pub checked_on: Option<CommitId>,
    pub reason: String,
    pub evidence: Vec<Evidence>,
    /// The last verdict on another head.
    pub before: Option<Coverage>,
    pub got_worse: bool,
}

/// Ordered from the least to the most covered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Coverage {
    #[default]
    Unaddressed,
    #[serde(rename = "partially addressed")]
    Partial,
    Addressed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Tally {
    /// The entries of the answer.
    pub received: u32,
    /// The verdicts that were used.
    pub applied: u32,
    /// Entries with no id.
    pub dropped: u32,
    /// Distinct ids that are no source's.
    pub unmatched: u32,
    /// For each verdict on a real criterion that failed the checks, why.
    pub rejected: Vec<String>,
}
