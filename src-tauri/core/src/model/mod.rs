//! The words of Redress as types. Nothing here does I/O.

mod analysis;
mod diff;
mod feedback;
mod finding;
mod host;
mod ids;
mod log;
mod marker;
mod patch;
mod plan;
mod problem;
mod pull;
mod round;
mod settings;
mod stack;
mod words;
mod work;

pub use analysis::*;
pub use diff::*;
pub use feedback::*;
pub use finding::*;
pub use host::*;
pub use ids::*;
pub use jiff::Timestamp;
pub use log::*;
pub use marker::*;
pub use patch::*;
pub use plan::*;
pub use problem::*;
pub use pull::*;
pub use round::*;
pub use settings::*;
pub use stack::*;
pub use words::*;
pub use work::*;
