//! The person's coding agent, driven over the Agent Client Protocol. It advises and edits, and nothing else.

mod acp;
mod answer;
mod confined;
mod dotenv;
mod failure;
mod hidden;
pub mod material;
mod node;
mod own_files;
mod profile;
mod prompt;
mod run;
mod tool;
mod transcript;

use async_trait::async_trait;

pub use answer::last_json;
pub use confined::Workplace;
pub use hidden::{SecretLines, is_hidden, may_hold_secrets};
pub use profile::{Launch, PROFILES, Profile};
pub use prompt::{cut, fill, quote};
pub use run::Run;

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
    /// What differs from the tree that the job started on, as git sees it, and the files at `ignored` besides.
    async fn changes(&mut self, ignored: &[String]) -> Result<Patch>;
    /// Puts a file where the agent can read it, and where it is no part of its changes: in the checkout's `.git`.
    fn attach(&mut self, name: &str, text: &str) -> Result<()>;

    /// The new files that git ignores. A folder that holds no others is named as a whole, with a final slash.
    async fn ignored(&mut self) -> Result<Vec<String>>;
}

/// Something that the agent may do only with the person's consent.
pub struct Request {
    /// It completes "The agent wants to …".
    pub wish: &'static str,
    /// The whole command, or else the paths or the tool's arguments.
    pub detail: String,
}

#[async_trait(?Send)]
pub trait Person {
    /// Dropping the future withdraws the question.
    async fn allows(&self, request: &Request) -> bool;
}
