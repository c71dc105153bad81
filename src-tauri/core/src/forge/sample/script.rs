//! The shape of the files in `data/`, which tell the sample project's story.
//!
//! A place is given by its text and a time by how long ago it was, so no number in them can go stale.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use serde::Deserialize;

use crate::model::ReviewState;

/// Each repository's file, then those of its pull requests.
pub const FILES: [(&str, &[&str]); 3] = [
    (
        include_str!("data/shop.yml"),
        &[
            include_str!("data/shop-482.yml"),
            include_str!("data/shop-479.yml"),
            include_str!("data/shop-466.yml"),
        ],
    ),
    (
        include_str!("data/billing-api.yml"),
        &[include_str!("data/billing-api-131.yml"), include_str!("data/billing-api-128.yml")],
    ),
    (
        include_str!("data/ui-kit.yml"),
        &[
            include_str!("data/ui-kit-57.yml"),
            include_str!("data/ui-kit-51.yml"),
            include_str!("data/ui-kit-52.yml"),
            include_str!("data/ui-kit-53.yml"),
        ],
    ),
];

pub const ISSUES: &str = include_str!("data/issues.yml");
pub const CHECKOUT: &str = include_str!("data/checkout.yml");

/// The person's own clone, with edits that they have not committed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checkout {
    pub repo: String,
    pub branch: String,
    pub edits: Vec<Edit>,
}

/// An issue that a pull request's description refers to.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Issue {
    pub repo: String,
    pub number: u64,
    pub title: String,
    pub body: String,
}

/// A repository, and the commit on its main branch that its pull requests start from.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repository {
    pub repo: String,
    pub message: String,
    pub files: BTreeMap<String, String>,
    /// What the main branch has gained since.
    #[serde(default)]
    pub later: Vec<Commit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pull {
    pub number: u64,
    pub title: String,
    pub branch: String,
    /// The branch of the pull request that it is stacked on.
    pub base: Option<String>,
    pub body: String,
    pub commits: Vec<Commit>,
    #[serde(default)]
    pub reviews: Vec<Review>,
    #[serde(default)]
    pub comments: Vec<Comment>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Commit {
    pub message: String,
    pub ago: SignedDuration,
    /// Absent for the person's own.
    pub by: Option<String>,
    /// Written whole.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    #[serde(default)]
    pub edits: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub path: String,
    pub old: String,
    pub new: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Review {
    pub by: String,
    pub ago: SignedDuration,
    /// The commit that was reviewed, counted from 1. By default it is the last.
    pub commit: Option<usize>,
    #[serde(default)]
    pub state: ReviewState,
    /// `{{name}}` stands for the line numbers of that entry of `places`.
    #[serde(default)]
    pub body: String,
    #[serde(default)]
    pub places: BTreeMap<String, Place>,
    #[serde(default)]
    pub threads: Vec<Thread>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub path: String,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thread {
    pub path: String,
    /// Occurs once in the file. The thread is on every line that it touches.
    pub text: String,
    pub body: String,
    #[serde(default)]
    pub resolved: bool,
    #[serde(default)]
    pub replies: Vec<Comment>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comment {
    pub by: String,
    pub ago: SignedDuration,
    pub body: String,
}
