//! The files and the database that Redress keeps. Everything here blocks unless it is `async`.

mod accounts;
mod analyses;
mod announced;
mod approvals;
mod config;
mod consents;
mod db;
mod files;
mod findings;
mod gate;
pub mod keyring;
mod lock;
mod paths;
mod spending;
mod suppressions;
mod text;
mod yaml;

pub use accounts::{Account, Accounts};
pub use analyses::{Analyses, Stamps, Watcher};
pub use announced::Announced;
pub use approvals::ApprovalFiles;
pub use config::Config;
pub use consents::Consents;
pub use db::Db;
pub use findings::FindingsFile;
pub use gate::posting_gate;
pub use lock::Lock;
pub use paths::Paths;
pub use spending::{Spending, Spent};
pub use suppressions::{parse_suppressions, with_suppressions};
