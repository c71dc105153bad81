//! The cached pull requests of a host, as the last sync knew them.

use std::collections::BTreeMap;

use crate::model::{Checks, ChecksRecord, CiState, Pull, PullState, Result, SyncRecord, SyncRecords};
use crate::store::Db;

/// The host's cached pull requests.
/// One that was stored outside a sync has no change token, so the next sync reads it whole.
pub fn cached(db: &Db, host: &str, before: &SyncRecords) -> Result<BTreeMap<String, SyncRecord>> {
    let mut pulls = BTreeMap::new();
    for (key, version) in db.pull_versions()?.into_iter().filter(|(key, _)| key.host == host) {
        let seen = match before.pulls.get(&key.canonical()).filter(|seen| seen.version == version) {
            Some(seen) => Some(seen.clone()),
            None => db.pull(&key)?.map(|pull| sync_record(&pull, version)),
        };
        pulls.extend(seen.map(|seen| (key.canonical(), seen)));
    }
    Ok(pulls)
}

pub fn sync_record(pull: &Pull, version: String) -> SyncRecord {
    let (is_open, is_mine) = (pull.state == PullState::Open, pull.is_my_task());
    let (key, id, repo_id) = (pull.key.clone(), pull.id.clone(), pull.repo_id.clone());
    let is_listed = is_open && pull.is_mine();
    SyncRecord {
        key,
        id,
        repo_id,
        version,
        is_open,
        is_mine,
        is_listed,
        checks: checks_record(&pull.checks),
        merge_token: pull.merge_state.as_ref().map(|state| state.change_token.clone()).unwrap_or_default(),
        is_conflicting: pull.is_conflicting(),
        lacks_merge_state: pull.merge_state.as_ref().is_some_and(|state| state.unavailable.is_some()),
        ..SyncRecord::default()
    }
}

pub fn checks_record(checks: &Checks) -> ChecksRecord {
    let have_all_passed =
        checks.state().is_none_or(|state| matches!(state, CiState::Passed | CiState::Skipped));
    ChecksRecord {
        is_incomplete: checks.is_incomplete(),
        have_all_passed,
        expected_until: checks.expected_until(),
        ..ChecksRecord::default()
    }
}
