//! What Redress does for the person, as functions over the services.
//!
//! No workflow calls another. One that has changed something emits a `Trigger`, and `app::react` says what follows.

pub mod analysis;
pub mod decide;
pub mod findings;
pub mod health;
pub mod merge;
pub mod prepare;
pub mod publish;
pub mod settings;
pub mod stacks;
pub mod sync;
