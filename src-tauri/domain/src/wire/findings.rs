//! Importing findings from a file or from pasted text.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{ItemId, PullKey, Severity};
use crate::reading::findings::FindingsFormat;

#[derive(Deserialize, TS)]
pub struct ImportFindings {
    pub pull: PullKey,
    pub source: FindingsSource,
}

/// Bytes come in base64, so that a file is decoded as it is on the command line.
#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FindingsSource {
    Path { path: String },
    Bytes { name: String, content: String },
}

#[derive(Debug, Serialize, TS)]
pub struct Imported {
    pub format: FindingsFormat,
    pub findings: Vec<ImportedFinding>,
    /// What was left out, and what the person should check.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct ImportedFinding {
    pub id: ItemId,
    pub title: String,
    pub path: Option<String>,
    pub line: Option<u32>,
    pub severity: Option<Severity>,
    pub has_suggestion: bool,
    /// False if it was imported before.
    pub is_new: bool,
}
