//! A pull request's reviews and conflicts as the forge last told them.

use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::model::{MergeState, Problem, Pull, PullKey, PullState, PullStatus, Result, Timestamp};
use crate::services::boards::Boards;
use crate::trace::OrLog;

/// Opening the overview again within this time costs no request.
const FRESH_SECONDS: i64 = 60;

#[derive(Serialize, Deserialize)]
pub struct StoredStatus {
    pub status: PullStatus,
    pub read_at: Timestamp,
}

impl Boards {
    /// Reads the checks again too, so that the overview is all of one moment.
    pub async fn read_status(&self, board: &Board, again: bool) -> Result<()> {
        let key = board.key();
        let _reading = self.reading_status.lock().await;
        let is_fresh = self.kept_status(key)?.is_some_and(|kept| {
            let age = self.home.now().as_second() - kept.read_at.as_second();
            kept.status.head == board.pull.head && (0..FRESH_SECONDS).contains(&age)
        });
        if key.is_local() || (is_fresh && !again) {
            return Ok(());
        }
        let status = self.accounts.forge(&key.host).await?.status(key).await?;
        if status.head != board.pull.head {
            self.refresh(key).await?;
        }
        // Why they could not be read is cached with them.
        self.refresh_checks(key).await.or_log();
        if let Some(pull) = self.home.db.pull(key)? {
            self.refresh_merge_state(pull).await.or_log();
        }
        match serde_json::to_string(&StoredStatus { status, read_at: self.home.now() }) {
            Ok(json) => self.home.db.put_check(&status_key(key), &json),
            Err(error) => Err(Problem::blocked(format!("The status cannot be kept: {error}."), "Try again.")),
        }
    }

    /// Reads now whether a cached pull request can be merged. If that fails, it is no longer known.
    pub async fn refresh_merge_state(&self, mut pull: Pull) -> Result<Pull> {
        if pull.key.is_local() || pull.state != PullState::Open {
            return Ok(pull);
        }
        let forge = self.accounts.forge(&pull.key.host).await?;
        let read = forge.merge_states(std::slice::from_ref(&pull)).await;
        let failure = read.as_ref().err().cloned();
        // An answer about another head shows that what is cached is out of date too.
        let state = read.into_iter().flatten().find(|state| state.is_about(&pull));
        let state = state.unwrap_or_else(|| MergeState::unknown(&pull, failure.clone()));
        if self.home.db.put_merge_state(&pull.key, &state)?.is_some() {
            self.jobs.pull_changed(&pull.key);
        }
        self.sync_built_on(&pull.key).await.or_log();
        pull.merge_state = Some(state);
        failure.map_or(Ok(pull), Err)
    }

    /// A status that another version of Redress stored in another form counts as absent, and is fetched again.
    pub fn kept_status(&self, key: &PullKey) -> Result<Option<StoredStatus>> {
        Ok(self.home.db.check(&status_key(key))?.and_then(|json| serde_json::from_str(&json).ok()))
    }
}

fn status_key(key: &PullKey) -> String {
    format!("status {key}").to_lowercase()
}
