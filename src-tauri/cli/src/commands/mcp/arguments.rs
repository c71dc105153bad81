//! The tools' arguments. The comments on their fields are what an agent reads.
//!
//! A field that may be left out is declared with its plain type, since some models refuse a schema that allows null.

use redress_core::model::{Problem, Result};
use rmcp::model::JsonObject;
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

const ABOUT_PR: &str = "owner/repo#7, or the pull request's URL. Inside its clone the number is enough, and left \
    out it is the current branch's.";
const ABOUT_ID: &str = "The item's id, from list_feedback.";
const ABOUT_CURSOR: &str =
    "Leave it out for the first page. A page that is not the last names the next one's.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListFeedback {
    #[serde(default)]
    #[schemars(description = ABOUT_PR)]
    pub pr: String,
    #[serde(default)]
    #[schemars(description = ABOUT_CURSOR)]
    pub cursor: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowItem {
    #[serde(default)]
    #[schemars(description = ABOUT_PR)]
    pub pr: String,
    #[schemars(description = ABOUT_ID)]
    pub id: String,
    /// Show a failing check's whole log instead.
    #[serde(default)]
    pub log: bool,
    #[serde(default)]
    #[schemars(description = ABOUT_CURSOR)]
    pub cursor: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PullStatus {
    #[serde(default)]
    #[schemars(description = ABOUT_PR)]
    pub pr: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposeReply {
    #[serde(default)]
    #[schemars(description = ABOUT_PR)]
    pub pr: String,
    #[schemars(description = ABOUT_ID)]
    pub id: String,
    /// decline: the code stays, and the reply says why. answer: the reply closes the point. ask: it waits for the
    /// reviewer. defer: not in this pull request. done: nothing needs saying. rerun: run a failed check again.
    /// implement: take the reviewer's own suggestion, or word the reply to the fix that you have proposed.
    #[schemars(extend("enum" = ["decline", "answer", "ask", "defer", "done", "rerun", "implement"]))]
    pub outcome: String,
    /// Markdown in the author's voice, of at most 60,000 characters. With implement, {commit} stands for the fix's
    /// hash. With done and rerun it is your reason, which only the user sees.
    #[serde(default)]
    pub reply: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposeFix {
    #[serde(default)]
    #[schemars(description = ABOUT_PR)]
    pub pr: String,
    /// The items that this one fix answers, at most 100. A conflict goes alone.
    pub ids: Vec<String>,
    /// What the fix does, in one line of at most 300 characters. It becomes the commit's text and the reply.
    pub summary: String,
    /// A unified diff of at most 1 MB, against the pull request's head, with paths from the repository's root. For a
    /// conflict, make it against the file with its markers. Leave it out to propose the checkout's uncommitted edits
    /// and unpushed commits, apart from what was proposed for other items. No fix can write a file that may hold
    /// secrets, such as .env.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub patch: Option<String>,
}

/// Null counts as left out, and a number as its digits.
pub fn read<T: DeserializeOwned>(mut arguments: JsonObject) -> Result<T> {
    arguments.retain(|_, value| !value.is_null());
    arguments
        .values_mut()
        .filter(|value| value.is_number())
        .for_each(|value| *value = value.to_string().into());
    serde_json::from_value(Value::Object(arguments)).map_err(|error| {
        Problem::usage(format!("The arguments cannot be read: {error}."), "Call the tool as its schema says.")
    })
}
