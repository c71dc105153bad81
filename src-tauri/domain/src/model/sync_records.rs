//! What syncing remembers of one host, so that the next sync reads only what changed.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{NodeId, PullKey};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SyncRecords {
    /// By key, in lower case.
    pub pulls: BTreeMap<String, SyncRecord>,
    /// When every comment was last checked for edits.
    pub checked_at: Timestamp,
    /// The repositories that were cached without their ids have been asked for them.
    pub has_repo_ids: bool,
    /// The login whose pull requests were last listed.
    pub viewer: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SyncRecord {
    pub key: PullKey,
    pub id: NodeId,
    pub repo_id: NodeId,
    /// The version of the cached pull request that this record describes.
    pub version: String,
    /// The forge's change token for that version. Empty if it is unknown, which has the pull request read again.
    #[serde(rename = "mark")]
    pub change_token: String,
    pub read_at: Timestamp,
    pub is_open: bool,
    /// The viewer opened it or is assigned to it.
    pub is_mine: bool,
    /// It was among the open pull requests that the viewer opened, so it need not be asked for by name.
    pub is_listed: bool,
    pub checks: ChecksRecord,
    /// `MergeState::change_token`. Empty if none is cached.
    pub merge_token: String,
    /// The forge would not tell its merge state.
    pub lacks_merge_state: bool,
    /// The forge says that it conflicts with its base.
    pub is_conflicting: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChecksRecord {
    /// The forge's change token for the checks that are cached. Empty if it is unknown, or if there are none.
    #[serde(rename = "mark")]
    pub change_token: String,
    /// How often they have been read under that token.
    pub reads: u32,
    /// Reading them again may tell more, though the token stays as it is.
    pub is_incomplete: bool,
    /// None has failed, is pending or is unavailable.
    pub have_all_passed: bool,
    /// `Checks::expected_until`. A check that never starts moves no change token, so they are read once more then.
    pub expected_until: Option<Timestamp>,
}
