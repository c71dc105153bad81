//! The one error type: a cause for people, a next step, and a code for programs.

use std::error::Error;
use std::fmt::{self, Display};
use std::io;
use std::panic::Location;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{cause} {next_step}")]
pub struct Problem {
    pub code: ProblemCode,
    /// One or more whole sentences.
    pub cause: String,
    pub next_step: String,
    /// When a rate limit ends.
    #[ts(type = "string | null")]
    pub retry_at: Option<Timestamp>,
    /// What the token lacks, where the forge said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub needs: Option<Need>,
    #[serde(skip)]
    #[ts(skip)]
    pub source: ProblemSource,
}

/// Where in the code a problem was made, and the error behind it. It is for the log, and is neither stored nor compared.
#[derive(Clone, Debug, Default)]
pub struct ProblemSource(Option<Arc<Raised>>);

#[derive(Debug)]
struct Raised {
    at: &'static Location<'static>,
    error: Option<Box<dyn Error + Send + Sync>>,
}

impl PartialEq for ProblemSource {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for ProblemSource {}

impl Display for ProblemSource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_deref() {
            Some(Raised { at, error: Some(error) }) => write!(out, "from {at} ({error})"),
            Some(Raised { at, error: None }) => write!(out, "from {at}"),
            None => write!(out, "from an earlier run"),
        }
    }
}

impl Error for ProblemSource {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.0.as_ref()?.error.as_deref()?)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Need {
    /// A scope or a permission of the token.
    Scope,
    /// An organisation's single sign-on, which is authorised at `url` on the token's own host.
    Sso { url: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ProblemCode {
    /// The request itself is wrong.
    Usage,
    /// There is no account, or the forge rejects its token.
    SignedOut,
    Keyring,
    /// The request never reached the host, or a read got no usable answer.
    Unreachable,
    RateLimited,
    /// The forge or the remote answered, and did not do it.
    Refused,
    /// A write was sent and no clear answer came back, so it may have happened.
    OutcomeUnknown,
    NotFound,
    GitMissing,
    /// Git or another child program failed.
    Program,
    /// The branch is not where the preview showed it.
    BranchMoved,
    /// What would go out is not what the person saw.
    PreviewChanged,
    /// Not possible in this state.
    Blocked,
    Cancelled,
    /// A file or the database cannot be read or written.
    Storage,
}

impl Problem {
    #[track_caller]
    pub fn new(code: ProblemCode, cause: impl Into<String>, next_step: impl Into<String>) -> Self {
        let source = ProblemSource(Some(Arc::new(Raised { at: Location::caller(), error: None })));
        Self { code, cause: cause.into(), next_step: next_step.into(), retry_at: None, needs: None, source }
    }

    /// `error` goes into the log, so it must quote no token, no URL and nothing that a person wrote.
    #[track_caller]
    pub fn caused_by(self, error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        let at = self.source.0.map_or(Location::caller(), |raised| raised.at);
        Self { source: ProblemSource(Some(Arc::new(Raised { at, error: Some(error.into()) }))), ..self }
    }

    /// Keeps the system's error alone, since a wrapped one can quote anything.
    pub fn caused_by_io(self, error: &io::Error) -> Self {
        self.caused_by(error.raw_os_error().map_or_else(|| error.kind().into(), io::Error::from_raw_os_error))
    }

    #[track_caller]
    pub fn usage(cause: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self::new(ProblemCode::Usage, cause, next_step)
    }

    #[track_caller]
    pub fn blocked(cause: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self::new(ProblemCode::Blocked, cause, next_step)
    }

    #[track_caller]
    pub fn pending_review() -> Self {
        Self::blocked(
            "You have a pending review on this pull request, which would swallow replies unseen.",
            "Submit or discard that review on GitHub, then publish again.",
        )
    }

    #[track_caller]
    pub fn fork_gone() -> Self {
        Self::blocked(
            "The repository that this pull request comes from was deleted, so nothing can be pushed.",
            "Open a new pull request from another fork.",
        )
    }

    /// `verb` completes "Could not … the path".
    #[track_caller]
    pub fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        let next_step = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                "Free some disk space and try again."
            }
            _ => "Check that path and its permissions, then try again.",
        };
        Self::new(ProblemCode::Storage, format!("Could not {verb} {}: {error}.", path.display()), next_step)
            .caused_by_io(error)
    }

    /// A file that was read and makes no sense.
    #[track_caller]
    pub fn malformed(path: &Path, reason: impl Display) -> Self {
        let cause = format!("{} cannot be read: {reason}.", path.display());
        Self::new(ProblemCode::Storage, cause, "Correct that file; Redress has left it as it is.")
    }
}
