//! A round, from decisions to a published run: fixes, replies, commits, the preview and the report.

mod build;
mod claims;
mod fixes;
mod layers;
mod plan;
mod preview;
mod publishing;
mod refusals;
mod replies;
mod report;
mod secrets;

pub(super) use fixes::{Derived, Fixes};
pub(super) use layers::Layers;
pub(super) use replies::{fix_reply, hints};
