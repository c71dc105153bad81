//! The approval loop's state. Other tools read and write these shapes, so no field is renamed.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{CommitId, Severity, digest};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    pub plugin_version: String,
    pub created_at: Timestamp,
    /// `pr` or `pre-pr`.
    pub mode: String,
    pub key: String,
    /// Absent outside a repository.
    pub head_sha: Option<CommitId>,
    /// How many times the loop was begun under this key without being finished.
    #[serde(default)]
    pub iteration: u32,
    pub findings: Vec<Candidate>,
}

/// A finding that waits for an answer, or has one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Candidate {
    pub id: String,
    pub severity: Bucket,
    pub confidence: u32,
    /// Empty for none.
    pub file_path: String,
    /// 0 for none.
    pub start_line: u32,
    pub end_line: u32,
    pub title: String,
    pub body: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// Which comment of a review tool it is, so that an import knows it again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    pub decision: Approved,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edited_body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decided_at: Option<Timestamp>,
}

/// A severity as the loop's files spell it, from the most to the least severe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bucket {
    Critical,
    Important,
    Moderate,
    #[default]
    Minor,
    Nitpick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Approved {
    #[default]
    Pending,
    Accept,
    Edit,
    Skip,
}

impl From<Severity> for Bucket {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Critical => Self::Critical,
            Severity::Major => Self::Important,
            Severity::Moderate => Self::Moderate,
            Severity::Minor => Self::Minor,
            Severity::Nitpick => Self::Nitpick,
        }
    }
}

impl Approval {
    pub fn count(&self, decision: Approved) -> usize {
        self.findings.iter().filter(|finding| finding.decision == decision).count()
    }

    /// `body` keeps the original text, and an edit is in `editedBody`.
    pub fn approved(&self) -> Vec<Candidate> {
        let kept = self.findings.iter().filter(|it| matches!(it.decision, Approved::Accept | Approved::Edit));
        kept.cloned().collect()
    }
}

impl Candidate {
    pub fn with_id(self) -> Self {
        Self { id: digest(&[&format!("{}:{}:{}", self.file_path, self.start_line, self.title)], 16), ..self }
    }

    /// Sorts the same whatever order the file has.
    pub fn rank(&self) -> (Bucket, &str, u32, &str, &str) {
        (self.severity, &self.file_path, self.start_line, &self.id, &self.body)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_is_the_one_that_other_tools_compute() {
        let (file_path, title) = ("src/cart.ts".to_owned(), "Total ignores discount".to_owned());
        let finding = Candidate { file_path, start_line: 12, title, ..Candidate::default() };
        assert_eq!(finding.with_id().id, "a6c8b14934b39ed2");
    }
}
