//! The agent's part in a round: writing fixes, wording their replies and reviewing the whole.

mod ignored;
mod order;
mod reach;
mod reply;
mod review;
mod write;

pub use ignored::ignored_flags;
pub use order::dependency_order;
pub use reach::{flags, runs_code};
pub use reply::write_reply;
pub use review::review;
pub use write::{FixBrief, write_fix};

use crate::agent::{cut, quote};
use crate::model::one_line;

const MAX_DIFF_BYTES: usize = 60_000;
/// The most that is kept of any one thing that the agent says.
const MAX_SAID_BYTES: usize = 1500;

/// The parts of a prompt that hold other people's text, each quoted as data already.
pub struct PromptContext {
    pub goal: String,
    pub rules: String,
}

fn quoted_diff(label: &str, diff: &str) -> String {
    quote(label, &cut(diff, MAX_DIFF_BYTES))
}

fn said(text: &str) -> String {
    one_line(&cut(text.trim(), MAX_SAID_BYTES))
}
