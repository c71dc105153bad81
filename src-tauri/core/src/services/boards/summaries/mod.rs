//! What the inbox, search and the tray need of each pull request, kept so that no view derives every board.
//!
//! A summary carries a cache key of all that its board was derived from, and is used only while that cache key
//! holds. Whatever decides or publishes works from a fresh board instead.

mod disk;
mod search;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock};

use jiff::SignedDuration;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::board::{Board, Item};
use crate::log::locked;
use crate::model::{LOCAL_HOST, Outcome, PullKey, Result, Settings};
use crate::services::boards::summaries::disk::SummaryDiskCache;
use crate::services::boards::summaries::search::{Texts, texts_of};
use crate::services::boards::views::unreadable;
use crate::services::boards::{Boards, KnownPull};
use crate::trace::OrLog;
use crate::wire::PullView;

/// The board tells of a merged pull request for this long.
pub const MERGED_STAYS: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    pub view: PullView,
    /// Changes whenever `view` does, so that the window can ask only for the views that it lacks.
    pub version: String,
    pub is_followed: bool,
    pub is_my_task: bool,
    pub has_run: bool,
    pub has_agent: bool,
    /// Changes when there is something new to analyse.
    pub to_analyse: String,
    pub has_unanalysed: bool,
    /// Empty until the first search, if the disk holds them.
    #[serde(skip)]
    texts: OnceLock<Texts>,
    pub declined: Vec<Declined>,
    /// The day on which a deferred item comes back.
    due: Option<Date>,
    /// Absent if the summary depends on something that no cache key covers, such as work under way.
    cache_key: Option<u64>,
}

/// A point that the person declined, whose reason can serve for the same point elsewhere.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declined {
    pub title: String,
    pub body: String,
    pub reply: String,
}

/// One pull request's summary. Each slot has its own lock, so that two callers share the work of deriving many.
type Slot = Arc<Mutex<Option<Arc<Summary>>>>;

#[derive(Default)]
pub struct SummaryCache {
    slots: Mutex<HashMap<String, Slot>>,
    disk: OnceLock<Option<SummaryDiskCache>>,
    swept: OnceLock<()>,
}

impl Boards {
    /// The summary of every pull request that is cached or has analysis files, by repository and then newest first.
    /// Those at rest are left out once the board no longer tells of them.
    pub fn summaries(&self) -> Result<Vec<Arc<Summary>>> {
        let since = self.home.now().as_second() - MERGED_STAYS.as_secs();
        let summaries = self.summaries_of(self.part_resting(self.known_pulls(|_| true)?, since)?.0)?;
        let names: HashSet<String> = summaries.iter().map(|summary| summary.view.key.canonical()).collect();
        locked(&self.summaries.slots).retain(|name, _| names.contains(name));
        if let Some(disk_cache) = self.disk_cache() {
            self.summaries.swept.get_or_init(|| disk_cache.keep_only(&names));
        }
        Ok(summaries)
    }

    /// The summaries as they were last asked for, in no order. Nothing checks whether they still hold.
    pub fn last_summaries(&self) -> Vec<Arc<Summary>> {
        let slots = Vec::from_iter(locked(&self.summaries.slots).values().cloned());
        slots.iter().filter_map(|slot| locked(slot).clone()).collect()
    }

    /// The summaries of the pull requests that the inbox shows.
    pub fn inbox_summaries(&self) -> Result<Vec<Arc<Summary>>> {
        let mut hosts = self.accounts.hosts()?;
        hosts.push(LOCAL_HOST.to_owned());
        let mut summaries = self.summaries()?;
        summaries.retain(|it| it.is_followed && (!it.view.is_synced || hosts.contains(&it.view.key.host)));
        Ok(summaries)
    }

    pub(super) fn summaries_of(&self, known: Vec<KnownPull>) -> Result<Vec<Arc<Summary>>> {
        let keys = Vec::from_iter(known.iter().map(|(key, _)| key));
        let (analyses, work) = (self.home.analyses()?, self.home.db.work_fingerprints(&keys)?);
        let mut settings: HashMap<(String, String), Option<u64>> = HashMap::new();
        let day = self.home.today();
        let mut summaries = Vec::new();
        for ((key, version), work) in known.into_iter().zip(work) {
            let repo = (key.host.clone(), key.repo.clone());
            let settings = *settings.entry(repo).or_insert_with(|| self.settings_key(&key));
            let inputs = settings.zip(analyses.fingerprint(&key).ok());
            let cache_key = inputs.map(|inputs| hash(&(inputs, &key, &version, work)));
            summaries.push(self.summary(&key, version, cache_key, day));
        }
        Ok(summaries)
    }

    fn summary(
        &self,
        key: &PullKey,
        version: Option<String>,
        cache_key: Option<u64>,
        day: Date,
    ) -> Arc<Summary> {
        let name = key.canonical();
        let slot = locked(&self.summaries.slots).entry(name.clone()).or_default().clone();
        let mut slot = locked(&slot);
        if slot.is_none() {
            *slot = self.disk_cache().and_then(|disk_cache| disk_cache.get(&name)).map(Arc::new);
        }
        let is_busy = self.jobs.activity(key, false).is_some();
        let (is_judged, problem) = (!self.jobs.analysing(key).is_empty(), self.jobs.problem(key));
        let holds = |kept: &&Arc<Summary>| {
            let is_due = kept.due.is_some_and(|due| due <= day);
            let is_still = !(is_busy || is_judged || is_due) && kept.view.problem == problem;
            is_still && cache_key.is_some() && kept.cache_key == cache_key
        };
        if let Some(kept) = slot.as_ref().filter(holds) {
            return kept.clone();
        }
        let mut summary = match self.load_at(key, version) {
            Ok(board) => self.summarise(&board, cache_key),
            Err(problem) => {
                let view = unreadable(key.clone(), problem);
                Summary { version: version_of(&view), view, is_followed: true, ..Summary::default() }
            }
        };
        if let Some(disk_cache) = self.disk_cache().filter(|_| summary.cache_key.is_some()) {
            disk_cache.put(&name, &summary);
            summary.texts.take();
        }
        slot.insert(Arc::new(summary)).clone()
    }

    fn summarise(&self, board: &Board, cache_key: Option<u64>) -> Summary {
        let view = self.pull_view(board);
        // The cache key covers neither the time of the last sync, which decides whether an item with only an
        // analysis file is shown, nor the permissions that may make a broken file readable.
        let is_unsure = |item: &Item| item.broken().is_some() || (board.is_synced && item.is_orphan());
        let is_transient =
            view.activity.is_some() || !board.analysing.is_empty() || board.items.iter().any(is_unsure);
        Summary {
            version: version_of(&view),
            view,
            is_followed: board.is_followed(),
            is_my_task: board.pull.is_my_task() && !board.work.is_removed,
            has_run: board.run.is_some(),
            has_agent: board.has_agent,
            to_analyse: board.analysis_digest(),
            has_unanalysed: board.has_unanalysed(),
            texts: texts_of(board).into(),
            declined: declined_points(board),
            due: board.items.iter().filter_map(returns_on).min(),
            cache_key: cache_key.filter(|_| !is_transient),
        }
    }

    fn settings_key(&self, key: &PullKey) -> Option<u64> {
        let settings = self.settings_of(key).or_log()?;
        let has_agent = settings.agent.is_some() && self.agents.command_of(key).is_ok();
        // No board reads these, and changing one must not derive every board again.
        let Settings { theme, poll_seconds, notifications, quiet_hours, start_at_login, .. } =
            Settings::default();
        let read = Settings { theme, poll_seconds, notifications, quiet_hours, start_at_login, ..settings };
        Some(hash(&(format!("{read:?}"), has_agent)))
    }

    /// From now on summaries are kept for the next start too, which only a window gains from.
    pub fn keep_summaries_on_disk(&self) {
        self.summaries.disk.get_or_init(|| SummaryDiskCache::new(self.home.paths.data.join("summaries")));
    }

    fn disk_cache(&self) -> Option<&SummaryDiskCache> {
        self.summaries.disk.get()?.as_ref()
    }
}

pub(super) fn declined_points(board: &Board) -> Vec<Declined> {
    board.items.iter().filter_map(|item| declined(board, item)).collect()
}

fn declined(board: &Board, item: &Item) -> Option<Declined> {
    let feedback = &item.feedback;
    // What could not be read could hold anything, so it is like nothing else.
    if item.outcome() != Some(Outcome::Decline) || feedback.reading_note.is_some() || item.check.is_some() {
        return None;
    }
    let reply = board.draft(item, Outcome::Decline)?.text;
    Some(Declined { title: feedback.title.clone(), body: feedback.body.clone(), reply })
}

fn returns_on(item: &Item) -> Option<Date> {
    item.decided.as_ref().filter(|decided| decided.outcome.stays_open())?.until
}

fn version_of(view: &PullView) -> String {
    format!("{:x}", hash(&serde_json::to_string(view).unwrap_or_default()))
}

/// The hash may differ between builds, which is why the disk cache serves only the build that filled it.
pub fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
