//! What the inbox, search and the tray need of each pull request, kept so that no view derives every board.
//!
//! A summary carries a stamp of all that its board was derived from, and is used only while that stamp
//! holds. Whatever decides or publishes works from a fresh board instead.

mod shelf;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, Once};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::board::{Board, Item};
use super::inbox::unreadable;
use super::wire::PullView;
use super::{App, locked, today};
use crate::model::{Decision, LOCAL_HOST, Problem, PullKey, Result, Settings};
use shelf::Shelf;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Summary {
    pub view: PullView,
    /// Differs wherever `view` does.
    pub version: String,
    pub is_followed: bool,
    pub has_run: bool,
    pub has_agent: bool,
    /// Changes when there is something new to analyse.
    pub to_analyse: String,
    pub has_unanalysed: bool,
    /// What search looks through, in lower case, for each of the view's rows.
    pub texts: Vec<String>,
    pub declined: Vec<Declined>,
    /// The day on which a deferred item comes back.
    due: Option<Date>,
    /// Absent if it rests on something that no stamp covers, such as work under way.
    stamp: Option<u64>,
}

/// A point that I declined, whose reason can serve for the same point elsewhere.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Declined {
    pub title: String,
    pub body: String,
    pub reply: String,
}

/// Each has a lock of its own, so that two callers share the work of deriving many.
type Slot = Arc<Mutex<Option<Arc<Summary>>>>;

pub(super) struct Memory {
    slots: Mutex<HashMap<String, Slot>>,
    swept: Once,
}

impl Default for Memory {
    fn default() -> Self {
        Self { slots: Mutex::default(), swept: Once::new() }
    }
}

impl App {
    /// Of every pull request that is cached or has analysis files, by repository and then newest first.
    pub(super) fn summaries(&self) -> Result<Vec<Arc<Summary>>> {
        let summaries = self.summaries_where(|_| true)?;
        let names: HashSet<String> = summaries.iter().map(|summary| name(&summary.view.key)).collect();
        locked(&self.summaries.slots).retain(|name, _| names.contains(name));
        if let Some(shelf) = self.shelf() {
            self.summaries.swept.call_once(|| shelf.keep_only(&names));
        }
        Ok(summaries)
    }

    /// Those that the inbox shows.
    pub(super) fn inbox_summaries(&self) -> Result<Vec<Arc<Summary>>> {
        let mut hosts: Vec<String> = self.accounts()?.into_iter().map(|account| account.host).collect();
        hosts.push(LOCAL_HOST.to_owned());
        let mut summaries = self.summaries()?;
        summaries.retain(|it| it.is_followed && (!it.view.is_synced || hosts.contains(&it.view.key.host)));
        Ok(summaries)
    }

    pub(super) fn summaries_where(&self, keep: impl Fn(&PullKey) -> bool) -> Result<Vec<Arc<Summary>>> {
        let known = self.known_pulls(keep)?;
        let (analyses, work) = (self.analyses()?, self.db.work_stamps()?);
        let mut settings: HashMap<(String, String), Option<u64>> = HashMap::new();
        let day = today();
        let mut summaries = Vec::new();
        for (key, version) in known {
            let repo = (key.host.clone(), key.repo.clone());
            let settings = *settings.entry(repo).or_insert_with(|| self.settings_stamp(&key));
            let inputs = settings.zip(analyses.stamp(&key).ok());
            let stamp = inputs.map(|inputs| hash(&(inputs, &key, &version, work.get(&name(&key)))));
            summaries.push(self.summary(&key, version, stamp, day));
        }
        Ok(summaries)
    }

    fn summary(&self, key: &PullKey, version: Option<String>, stamp: Option<u64>, day: Date) -> Arc<Summary> {
        let name = name(key);
        let slot = locked(&self.summaries.slots).entry(name.clone()).or_default().clone();
        let mut slot = locked(&slot);
        if slot.is_none() {
            *slot = self.shelf().and_then(|shelf| shelf.get(&name)).map(Arc::new);
        }
        let is_busy = self.activity(key, false).is_some();
        let (is_judged, problem) =
            self.live(key, |live| (!live.runs.subjects.is_empty(), live.problem.clone()));
        let holds = |kept: &&Arc<Summary>| {
            let is_due = kept.due.is_some_and(|due| due <= day);
            let is_still = !(is_busy || is_judged || is_due) && kept.view.problem == problem;
            is_still && stamp.is_some() && kept.stamp == stamp
        };
        if let Some(kept) = slot.as_ref().filter(holds) {
            return kept.clone();
        }
        let summary = match self.board_at(key, version) {
            Ok(board) => self.summarise(&board, stamp),
            Err(problem) => Summary::of_unreadable(key, problem),
        };
        if let Some(shelf) = self.shelf().filter(|_| summary.stamp.is_some()) {
            shelf.put(&name, &summary);
        }
        slot.insert(Arc::new(summary)).clone()
    }

    fn summarise(&self, board: &Board, stamp: Option<u64>) -> Summary {
        let view = self.pull_view(board);
        // An orphan stands by the time of the last sync, and a broken file may be mended by its permissions.
        let is_unsure = |item: &Item| item.broken().is_some() || (board.is_synced && item.is_orphan());
        let is_passing =
            view.activity.is_some() || !board.analysing.is_empty() || board.items.iter().any(is_unsure);
        Summary {
            version: version_of(&view),
            view,
            is_followed: board.is_followed(),
            has_run: board.run.is_some(),
            has_agent: board.has_agent,
            to_analyse: self.to_analyse(board),
            has_unanalysed: self.has_unanalysed(board),
            texts: board.items.iter().map(|item| searchable(board, item)).collect(),
            declined: board.items.iter().filter_map(|item| declined(board, item)).collect(),
            due: board.items.iter().filter_map(returns_on).min(),
            stamp: stamp.filter(|_| !is_passing),
        }
    }

    fn settings_stamp(&self, key: &PullKey) -> Option<u64> {
        let settings = self.settings_of(key).ok()?;
        let has_agent = settings.agent.is_some() && self.agent_of(key).is_ok();
        // No board reads these, and changing one must not derive every board again.
        let Settings { theme, poll_seconds, notifications, quiet_hours, start_at_login, .. } =
            Settings::default();
        let read = Settings { theme, poll_seconds, notifications, quiet_hours, start_at_login, ..settings };
        Some(hash(&(format!("{read:?}"), has_agent)))
    }

    /// Only a window keeps summaries for its next start.
    fn shelf(&self) -> Option<Shelf> {
        self.background.get().and_then(|_| Shelf::new(self.paths.data.join("summaries")))
    }
}

impl Summary {
    fn of_unreadable(key: &PullKey, problem: Problem) -> Self {
        let view = unreadable(key.clone(), problem);
        Self {
            version: version_of(&view),
            view,
            is_followed: true,
            has_run: false,
            has_agent: false,
            to_analyse: String::new(),
            has_unanalysed: false,
            texts: Vec::new(),
            declined: Vec::new(),
            due: None,
            stamp: None,
        }
    }
}

fn searchable(board: &Board, item: &Item) -> String {
    let feedback = &item.feedback;
    let path = feedback.place.as_ref().map(|place| place.path.as_str()).unwrap_or_default();
    let comments = board.thread(item).into_iter().flat_map(|thread| &thread.comments);
    let others = comments.filter(|comment| comment.url != feedback.url && !comment.is_pending);
    let mut parts = vec![&feedback.title, &feedback.author.login, path, &feedback.body];
    parts.extend(others.flat_map(|comment| [comment.author.login.as_str(), &comment.body]));
    parts.join("\n").to_lowercase()
}

fn declined(board: &Board, item: &Item) -> Option<Declined> {
    let feedback = &item.feedback;
    // What could not be read could hold anything, so it is like nothing else.
    if item.decision() != Some(Decision::Decline) || feedback.reading_note.is_some() {
        return None;
    }
    let reply = board.draft(item, Decision::Decline)?.text;
    Some(Declined { title: feedback.title.clone(), body: feedback.body.clone(), reply })
}

fn returns_on(item: &Item) -> Option<Date> {
    item.decided.as_ref().filter(|decided| decided.decision == Decision::Defer)?.until
}

fn name(key: &PullKey) -> String {
    key.to_string().to_lowercase()
}

fn version_of(view: &PullView) -> String {
    format!("{:x}", hash(&serde_json::to_string(view).unwrap_or_default()))
}

/// It may differ between builds, which is why the shelf serves only the build that filled it.
fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
