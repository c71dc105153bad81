//! One type for each kind of id, so that they cannot be mixed up.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        pub struct $name(pub String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    )*};
}

ids! {
    /// `comment-12`, `review-12`, `conversation-12`, and for a finding or a point inside one, that plus `-<8 hex>`.
    /// A failing check has `check-<12 hex>`, and a conflict `conflict-<12 hex>`.
    ItemId,
    /// GitHub's opaque id of a thread, comment, pull request or user.
    NodeId,
    /// A full commit hash.
    CommitId,
    /// A full tree hash.
    TreeId,
}

impl ItemId {
    pub fn of_check(key: &str) -> Self {
        Self(format!("check-{key}"))
    }

    pub fn is_check(&self) -> bool {
        self.0.starts_with("check-")
    }

    /// The id of what it would be a finding or a point of.
    pub fn whole(&self) -> Option<Self> {
        self.0.rsplit_once('-').filter(|(whole, _)| whole.contains('-')).map(|(whole, _)| whole.into())
    }
}

impl CommitId {
    pub fn short(&self) -> &str {
        self.0.get(..7).unwrap_or(&self.0)
    }
}

/// Names a pull request on any host. It is written `github.com/acme/shop#7`, and letter case does not count.
#[derive(Clone, Debug, Default, Eq, Serialize, Deserialize, TS)]
#[serde(into = "String", try_from = "String")]
#[ts(type = "string")]
pub struct PullKey {
    pub host: String,
    /// `owner/name`, in the letter case that the forge gives.
    pub repo: String,
    pub number: u64,
}

impl PullKey {
    /// `acme/shop#7`, as people write it. A local branch's number means nothing to them.
    pub fn label(&self) -> String {
        match self.is_local() {
            true => format!("{} (local branch)", self.repo),
            false => format!("{}#{}", self.repo, self.number),
        }
    }

    /// As `label`, but `acme/shop@gift-cards` for a local branch, whose title is its name.
    pub fn label_for(&self, title: &str) -> String {
        if self.is_local() { format!("{}@{title}", self.repo) } else { self.label() }
    }

    /// Another pull request of the same repository.
    pub fn with_number(&self, number: u64) -> Self {
        Self { number, ..self.clone() }
    }

    pub fn is_local(&self) -> bool {
        self.host == super::LOCAL_HOST
    }

    /// The one spelling under which it is stored.
    pub fn canonical(&self) -> String {
        self.to_string().to_lowercase()
    }
}

impl PartialEq for PullKey {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
            && self.host.eq_ignore_ascii_case(&other.host)
            && self.repo.eq_ignore_ascii_case(&other.repo)
    }
}

impl Ord for PullKey {
    fn cmp(&self, other: &Self) -> Ordering {
        let parts = |key: &Self| (key.host.to_lowercase(), key.repo.to_lowercase(), key.number);
        parts(self).cmp(&parts(other))
    }
}

impl PartialOrd for PullKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for PullKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.canonical().hash(state);
    }
}

impl fmt::Display for PullKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}#{}", self.host, self.repo, self.number)
    }
}

impl FromStr for PullKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (host, rest) = text.split_once('/')?;
            let (repo, number) = rest.rsplit_once('#')?;
            let number = number.parse().ok()?;
            is_repo_name(repo).then(|| Self { host: host.to_owned(), repo: repo.to_owned(), number })
        };
        parse().ok_or_else(|| format!("{text:?} is not of the form host/owner/repo#7"))
    }
}

impl From<PullKey> for String {
    fn from(key: PullKey) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for PullKey {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Whether `text` is `owner/name`. Both parts become folder names, so nothing else may pass.
pub fn is_repo_name(text: &str) -> bool {
    let is_part = |part: &str| {
        !matches!(part, "" | "." | "..")
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    text.split_once('/').is_some_and(|(owner, name)| is_part(owner) && is_part(name))
}

/// The first `length` hex digits of the SHA-256 of the parts. Stored ids depend on this staying as it is.
pub fn digest(parts: &[&str], length: usize) -> String {
    let mut hash = hex::encode(Sha256::digest(parts.join("\0")));
    hash.truncate(length);
    hash
}
