//! Closed pull requests with nothing to show are put to rest: they stay in the cache, and no list loads them.
//!
//! A rest ends when the pull request is read anew, its work changes, or a file comes into its folder or is replaced.
//! Only a look at every file notices an edit in place. Each list takes that look for the last few that were closed.
//! For the others it is taken when the window's watcher reports a change, and when a sync checks for edited comments.

#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::cmp::Reverse;

use super::summaries::{Declined, declined_points};
use super::{Boards, KnownPull};
use crate::home::Home;
use crate::model::{PullKey, PullState, Result};
use crate::services::jobs::Jobs;
use crate::store::{Analyses, NewRest, Rest};
use crate::trace::OrLog;

const CLOSELY_WATCHED: usize = 20;

impl Boards {
    /// Parts `known` into those that have to be loaded and those at rest, each in the order given. One that was
    /// closed after the second `since` is loaded either way.
    pub(super) fn part_resting(
        &self,
        known: Vec<KnownPull>,
        since: i64,
    ) -> Result<(Vec<KnownPull>, Vec<PullKey>)> {
        let (rests, analyses) = (self.home.db.rests()?, self.home.analyses()?);
        let mut candidates: Vec<(usize, &PullKey, &Rest)> = Vec::new();
        for (index, (key, version)) in known.iter().enumerate() {
            let holds = |rest: &&Rest| Some(&rest.version) == version.as_ref() && rest.closed_at <= since;
            candidates.extend(rests.get(&key.canonical()).filter(holds).map(|rest| (index, key, rest)));
        }
        candidates.sort_by_key(|(_, _, rest)| Reverse(rest.closed_at));
        let folders =
            analyses.folder_fingerprints(&Vec::from_iter(candidates.iter().map(|(_, key, _)| *key)));
        let mut is_resting = vec![false; known.len()];
        for (rank, ((index, key, rest), folders)) in candidates.into_iter().zip(folders).enumerate() {
            is_resting[index] =
                rest.folders == folders && (rank >= CLOSELY_WATCHED || has_same_files(&analyses, key, rest));
        }
        let (mut awake, mut resting) = (Vec::new(), Vec::new());
        for (pull, is_resting) in known.into_iter().zip(is_resting) {
            if is_resting { resting.push(pull.0) } else { awake.push(pull) }
        }
        Ok((awake, resting))
    }

    /// As `known_pulls`, without those at rest. None of them is followed.
    pub fn awake_pulls(&self) -> Result<Vec<KnownPull>> {
        Ok(self.part_resting(self.known_pulls(|_| true)?, i64::MAX)?.0)
    }

    /// Puts to rest those of these closed pull requests that the inbox does not show.
    pub fn rest_closed(&self, closed: Vec<KnownPull>) -> Result<()> {
        let (awake, analyses) = (self.part_resting(closed, i64::MAX)?.0, self.home.analyses()?);
        // The fingerprints are taken before the files are read, so that a write in between ends the rest.
        let folders = analyses.folder_fingerprints(&Vec::from_iter(awake.iter().map(|(key, _)| key)));
        let at_rest = |((key, version), folders): (KnownPull, u64)| {
            let files = analyses.fingerprint(&key).or_log()?;
            let board = self.load_at(&key, version.clone()).or_log()?;
            // A file that cannot be read may hold a decision.
            let is_unsure = board.items.iter().any(|item| item.broken().is_some());
            if !board.is_synced || board.pull.state == PullState::Open || board.is_followed() || is_unsure {
                return None;
            }
            let closed_at = board.pull.closed_at.unwrap_or_default().as_second();
            let declined = serde_json::to_string(&declined_points(&board)).or_log()?;
            let rest = Rest { version: version?, closed_at, folders, files };
            Some(NewRest { key, rest, work: board.work, declined })
        };
        let rests: Vec<NewRest> = awake.into_iter().zip(folders).filter_map(at_rest).collect();
        if rests.is_empty() { Ok(()) } else { self.home.db.put_rests(&rests) }
    }

    /// The points that were declined in a repository, with their pull requests. Those at rest come last.
    pub fn declined_in(&self, repo: &str) -> Result<Vec<(PullKey, Vec<Declined>)>> {
        let known = self.known_pulls(|key| key.repo.eq_ignore_ascii_case(repo))?;
        let (awake, resting) = self.part_resting(known, i64::MAX)?;
        let summaries = self.summaries_of(awake)?.into_iter();
        let mut declined = Vec::from_iter(summaries.map(|it| (it.view.key.clone(), it.declined.clone())));
        let kept = self.home.db.declined_at_rest(repo)?;
        for key in resting {
            let points = kept.get(&key.canonical()).and_then(|json| serde_json::from_str(json).or_log());
            declined.extend(points.map(|points| (key, points)));
        }
        Ok(declined)
    }
}

/// Looks at every file of the chosen pull requests at rest, and ends the rest of those that were edited.
pub fn wake_edited(home: &Home, jobs: &Jobs, is_chosen: impl Fn(&PullKey) -> bool) -> Result<()> {
    let (rests, analyses) = (home.db.rests()?, home.analyses()?);
    for key in home.cached_keys()?.into_iter().filter(is_chosen) {
        if rests.get(&key.canonical()).is_some_and(|rest| !has_same_files(&analyses, &key, rest)) {
            home.db.end_rest(&key)?;
            jobs.pull_changed(&key);
        }
    }
    Ok(())
}

fn has_same_files(analyses: &Analyses, key: &PullKey, rest: &Rest) -> bool {
    analyses.fingerprint(key).is_ok_and(|files| files == rest.files)
}
