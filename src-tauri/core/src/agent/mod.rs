//! The person's coding agent, driven over the Agent Client Protocol. It advises and edits, and nothing else.

mod answer;
mod prompt;

use async_trait::async_trait;

pub use answer::last_json;
pub use prompt::{fill, quote};

use crate::model::{Patch, Result};

/// What a job lets the agent do to its checkout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Edit,
}

/// One run of the agent in a checkout of its own. It remembers its earlier turns.
#[async_trait(?Send)]
pub trait Conversation {
    /// Takes one turn, and gives the text of the reply.
    async fn ask(&mut self, prompt: &str) -> Result<String>;
    /// What differs from the tree that the job started on, as git sees it.
    async fn changes(&mut self) -> Result<Patch>;
}
