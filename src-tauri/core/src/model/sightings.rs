//! What syncing remembers of one host, so that the next sync reads only what changed.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{NodeId, PullKey};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sightings {
    /// By key, in lower case.
    pub pulls: BTreeMap<String, Sighting>,
    /// When every comment was last checked for edits.
    pub checked_at: Timestamp,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sighting {
    pub key: PullKey,
    pub id: NodeId,
    /// The version in the cache that all this is true of.
    pub version: String,
    /// The forge's mark for that version. Empty if it is unknown, which has the pull request read again.
    pub mark: String,
    pub read_at: Timestamp,
    pub is_open: bool,
    pub is_mine: bool,
    /// It was among the viewer's open pull requests, so it need not be asked for by name.
    pub is_listed: bool,
}
