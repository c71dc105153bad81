//! The words of Redress as types. Nothing here does I/O.

mod analysis;
mod diff;
mod feedback;
mod host;
mod ids;
mod marker;
mod patch;
mod problem;
mod pull;
mod settings;

pub use analysis::*;
pub use diff::*;
pub use feedback::*;
pub use host::*;
pub use ids::*;
pub use jiff::Timestamp;
pub use marker::*;
pub use patch::*;
pub use problem::*;
pub use pull::*;
pub use settings::*;
