//! Trying settings, accounts, diagnostics and disk use.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::AccountView;
use crate::model::{Problem, Result, Suppression};

#[derive(Debug, Default, Serialize, TS)]
pub struct SettingTrial {
    /// What Redress made of the value, in a few words.
    pub found: Option<String>,
    /// The value can be saved, but will not work as things stand.
    pub warning: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct LeftBehind {
    pub from: String,
    pub to: String,
    pub files: u32,
    /// How many of the files hold a decision.
    pub decisions: u32,
    /// All of that, as sentences.
    pub summary: String,
}

#[derive(Deserialize, TS)]
pub struct SettleLeftBehind {
    /// `LeftBehind.from`, as it was shown.
    pub from: String,
    /// False leaves the files where they are, and ends the offer.
    pub is_moved: bool,
}

#[derive(Deserialize, TS)]
pub struct PrivateRule {
    pub repo: String,
    pub rule: Suppression,
}

#[derive(Deserialize, TS)]
pub struct OnHost {
    pub host: String,
}

#[derive(Debug, Serialize, TS)]
pub struct AccountHealth {
    pub account: AccountView,
    /// The host's base URL.
    pub url: String,
    /// False until the host has been asked.
    pub is_checked: bool,
    pub troubles: Vec<Trouble>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Trouble {
    pub kind: TroubleKind,
    pub problem: Problem,
    /// The page on the host where it is put right.
    pub link: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TroubleKind {
    Keyring,
    TokenRejected,
    MissingScope,
    /// All works but pushing a change to a workflow file.
    NoWorkflowScope,
    Sso,
    Unreachable,
    RateLimited,
    Other,
}

#[derive(Debug, Serialize, TS)]
pub struct Diagnosis {
    pub checks: Vec<Diagnostic>,
    /// The checks as plain text, fit to paste in public.
    pub report: String,
}

#[derive(Deserialize, TS)]
pub struct SaveReport {
    pub folder: String,
    /// `Diagnosis.report`, as it was shown.
    pub report: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Diagnostic {
    pub area: DiagnosticArea,
    pub name: String,
    pub status: DiagnosticStatus,
    pub detail: String,
    /// Present for a warning or a failure.
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DiagnosticArea {
    Accounts,
    Queries,
    Network,
    Programs,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DiagnosticStatus {
    Ok,
    /// Something optional that is not in use.
    Unused,
    /// There was nothing to try it on, so it has neither passed nor failed.
    Untried,
    Warning,
    Failed,
}

/// Sizes are in bytes.
#[derive(Debug, Serialize, TS)]
pub struct DiskUse {
    pub path: String,
    #[ts(type = "number")]
    pub total: u64,
    /// Largest first.
    pub repos: Vec<RepoUse>,
    #[ts(type = "number")]
    pub database: u64,
    /// Agents' checkouts, the sample project, and what a crash left behind.
    #[ts(type = "number")]
    pub other: u64,
}

#[derive(Debug, Serialize, TS)]
pub struct RepoUse {
    pub host: String,
    pub repo: String,
    #[ts(type = "number")]
    pub clone: u64,
    /// The work tree that checks run in, with what they built.
    #[ts(type = "number")]
    pub check_tree: u64,
    /// The work trees that were opened in the person's editor.
    #[ts(type = "number")]
    pub editor_trees: u64,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Cleaned {
    #[ts(type = "number")]
    pub freed: u64,
    pub removed: Vec<Removed>,
    pub kept: Vec<KeptClone>,
    /// What should have gone and could not be removed.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize, TS)]
pub struct Removed {
    /// Absent for leftovers.
    pub repo: Option<String>,
    pub part: DiskPart,
    #[ts(type = "number")]
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DiskPart {
    /// With its work tree.
    Clone,
    CheckTree,
    Leftovers,
}

#[derive(Debug, Serialize, TS)]
pub struct KeptClone {
    pub repo: String,
    pub reason: String,
}

impl Diagnostic {
    pub fn new(
        area: DiagnosticArea,
        name: &str,
        status: DiagnosticStatus,
        detail: impl Into<String>,
    ) -> Self {
        Self { area, name: name.to_owned(), status, detail: detail.into(), remedy: None }
    }

    pub fn troubled(area: DiagnosticArea, name: &str, status: DiagnosticStatus, problem: Problem) -> Self {
        Self { remedy: Some(problem.next_step), ..Self::new(area, name, status, problem.cause) }
    }

    pub fn of(area: DiagnosticArea, name: &str, result: Result<String>) -> Self {
        match result {
            Ok(detail) => Self::new(area, name, DiagnosticStatus::Ok, detail),
            Err(problem) => Self::troubled(area, name, DiagnosticStatus::Failed, problem),
        }
    }
}
