//! The board: one pull request's items with everything known about each.
//!
//! It is derived afresh from the cache, the analysis files and the stored work, so it can never disagree
//! with what another tool or another Redress has written.

mod item;
mod orphans;

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::sync::Arc;

pub(super) use item::Item;

use super::judging::Subject;
use super::wire::{Advice, View};
use super::{App, locked};
use crate::model::{
    Feedback, Finding, ItemId, Marks, Problem, ProblemCode, Pull, PullKey, PullWork, Result, Run, Settings,
    Standing,
};
use crate::rules::queue;

pub(super) struct Board {
    pub pull: Arc<Pull>,
    /// False where only analysis files tell of the pull request.
    pub is_synced: bool,
    /// In queue order.
    pub items: Vec<Item>,
    pub work: PullWork,
    pub settings: Settings,
    /// Why replies may not be posted.
    pub gate: Option<String>,
    /// A run that is under way or was cut off.
    pub run: Option<Run>,
    /// What an agent is analysing now.
    pub analysing: BTreeSet<Subject>,
    /// An agent is switched on, and the branch still takes fixes.
    pub has_agent: bool,
}

/// Reading every comment is the slow part, so it is kept until the pull request or its marks change.
/// The one that was used last comes first.
pub(super) type Readings = VecDeque<Arc<Reading>>;

const KEPT_READINGS: usize = 64;

pub(super) struct Reading {
    version: String,
    marks: Marks,
    ignored: Vec<String>,
    pull: Arc<Pull>,
    items: Vec<Arc<Feedback>>,
    groups: Vec<Vec<ItemId>>,
}

impl Reading {
    fn new(version: String, pull: Arc<Pull>, marks: Marks, ignored: Vec<String>) -> Self {
        let items = queue::items_ignoring(&pull, &marks, &ignored);
        // Answered items keep their group, so that a retry shares a fix as the first attempt did.
        let open = items.iter().filter(|item| matches!(item.standing, Standing::Waiting | Standing::Replied));
        let groups = queue::groups(&open.collect::<Vec<_>>(), &marks);
        Self { version, marks, ignored, pull, items: items.into_iter().map(Arc::new).collect(), groups }
    }

    /// Reads again in the rare case that a decision stands on a follow-up that is set aside.
    fn keeping_decided(self: Arc<Self>, is_decided: impl Fn(&ItemId) -> bool) -> Arc<Self> {
        let decided = queue::decided_follow_ups(&self.pull, self.items.iter().map(|it| &it.id), is_decided);
        if decided.is_empty() {
            return self;
        }
        let mut marks = self.marks.clone();
        marks.as_feedback.extend(decided);
        Arc::new(Self::new(self.version.clone(), self.pull.clone(), marks, self.ignored.clone()))
    }
}

impl App {
    pub(super) fn board(&self, key: &PullKey) -> Result<Board> {
        let version = self.db.pull_versions()?.into_iter().find(|(cached, _)| cached.same_as(key));
        // A request can have been on its way while its repository was renamed.
        if version.is_none()
            && let Some(renamed) = Some(self.current_key(key)?).filter(|now| now != key)
        {
            return self.board(&renamed);
        }
        let board = self.board_at(key, version.map(|(_, version)| version))?;
        if !board.is_synced && board.items.is_empty() {
            let cause = format!("{} has not been synced.", key.label());
            let next_step = format!("Sync it first: `redress sync {}`.", key.label());
            return Err(Problem::new(ProblemCode::NotFound, cause, next_step));
        }
        Ok(board)
    }

    /// Every pull request that is cached or has analysis files, by repository and then newest first.
    /// With hundreds this takes seconds, so what runs at every poll or view uses `summaries`.
    pub(super) fn boards(&self) -> Result<impl Iterator<Item = (PullKey, Result<Board>)>> {
        // One at a time, because all at once take tens of megabytes that the allocator never gives back.
        let known = self.known_pulls(|_| true)?.into_iter();
        Ok(known.map(move |(key, version)| (key.clone(), self.board_at(&key, version))))
    }

    pub(super) fn boards_where(
        &self,
        keep: impl Fn(&PullKey) -> bool,
    ) -> Result<Vec<(PullKey, Result<Board>)>> {
        let known = self.known_pulls(keep)?.into_iter();
        Ok(known.map(|(key, version)| (key.clone(), self.board_at(&key, version))).collect())
    }

    /// Each with its version in the cache, if it is there.
    pub(super) fn known_pulls(
        &self,
        keep: impl Fn(&PullKey) -> bool,
    ) -> Result<Vec<(PullKey, Option<String>)>> {
        let mut known = BTreeMap::new();
        let cached = self.db.pull_versions()?;
        // Files that name no host belong to the synced pull request of that name, on whichever host.
        let name = |key: &PullKey| (key.repo.to_lowercase(), key.number);
        let synced: HashSet<_> = cached.iter().map(|(key, _)| name(key)).collect();
        let from_files =
            self.analyses()?.pulls_where(|repo, number| !synced.contains(&(repo.to_owned(), number)));
        let from_files = from_files.into_iter().map(|key| (key, None));
        let cached = cached.into_iter().map(|(key, version)| (key, Some(version)));
        for (key, version) in from_files.chain(cached).filter(|(key, _)| keep(key)) {
            known.insert(
                (key.repo.to_lowercase(), std::cmp::Reverse(key.number), key.host.clone()),
                (key, version),
            );
        }
        Ok(known.into_values().collect())
    }

    pub(super) fn settings_of(&self, key: &PullKey) -> Result<Settings> {
        let mut settings = self.config.settings(Some(&key.repo))?;
        settings.trust_code = settings.trust_code && self.check_host(key, "trust_code").is_ok();
        Ok(settings)
    }

    /// Whatever this reads must be in a summary's stamp too.
    pub(super) fn board_at(&self, key: &PullKey, version: Option<String>) -> Result<Board> {
        let work = self.db.work(key)?;
        let mut settings = self.settings_of(key)?;
        let read = |version| self.reading(key, version, &work.marks, &settings.ignored_reviewers);
        let reading = version.map(read).transpose()?.flatten();
        let pull =
            reading.as_ref().map_or_else(|| Arc::new(orphans::unsynced(key)), |reading| reading.pull.clone());
        if let Some(branch) = &work.branch {
            settings.clone = Some(branch.dir.clone());
            settings.commit_style = crate::model::CommitStyle::Stacked;
        }
        let mut files = self.analyses()?.read_all(&pull.key)?;
        let reading = reading.map(|reading| {
            reading.keeping_decided(|id| {
                let analysis = files.get(id).and_then(|file| file.content.as_ref().ok());
                analysis.is_some_and(|it| it.decided.is_some() && it.executed_at.is_none())
            })
        });

        let mut items = Vec::new();
        let known = reading.as_ref().map(|reading| reading.items.as_slice()).unwrap_or_default();
        for feedback in known {
            let earlier = feedback.earlier_ids.iter().filter_map(|id| files.get(id)?.content.as_ref().ok());
            let earlier = earlier.into_iter().find(|analysis| analysis.decided.is_some());
            items.push(Item::new(
                feedback.clone(),
                files.get(&feedback.id).cloned(),
                earlier,
                &work,
                &settings,
            ));
        }
        files.retain(|id, _| !known.iter().any(|feedback| &feedback.id == id));
        for finding in &work.findings {
            items.push(Item::new(
                Arc::new(finding.feedback()),
                files.remove(&finding.id),
                None,
                &work,
                &settings,
            ));
        }
        if !work.findings.is_empty() {
            items.sort_by(|a, b| queue::order(&a.feedback, &b.feedback));
        }
        let synced_at = reading.as_ref().map(|_| self.db.synced_at(&key.host)).transpose()?;
        for file in files.into_values() {
            if let Some(feedback) = orphans::feedback(&file, &pull, synced_at) {
                items.push(Item::new(Arc::new(feedback), Some(file), None, &work, &settings));
            }
        }
        if let Some(reason) = ending(&pull) {
            let waits =
                |item: &&mut Item| item.view == View::Waiting && !work.marks.as_feedback.contains(item.id());
            for item in items.iter_mut().filter(waits) {
                (item.view, item.set_aside) = (View::SetAside, Some(reason.to_owned()));
            }
        }
        for group in reading.iter().flat_map(|reading| &reading.groups) {
            link_group(&mut items, group);
        }

        let gate = pull.refuses_writes().or_else(|| self.why_not_post(&pull, &settings));
        let run = self.db.unfinished_run(key)?;
        let analysing = self.live(key, |live| live.runs.subjects.clone());
        let is_open = reading.is_some() && pull.state == crate::model::PullState::Open;
        let has_agent = is_open && settings.agent.is_some() && self.agent_of(&pull.key).is_ok();
        Ok(Board {
            is_synced: reading.is_some(),
            pull,
            items,
            work,
            settings,
            gate,
            run,
            analysing,
            has_agent,
        })
    }

    fn reading(
        &self,
        key: &PullKey,
        version: String,
        marks: &Marks,
        ignored: &[String],
    ) -> Result<Option<Arc<Reading>>> {
        let kept = locked(&self.readings).iter().find(|kept| kept.pull.key.same_as(key)).cloned();
        if let Some(kept) =
            kept.filter(|kept| kept.version == version && &kept.marks == marks && kept.ignored == ignored)
        {
            return Ok(Some(self.keep_reading(kept)));
        }
        let Some(pull) = self.db.pull(key)? else { return Ok(None) };
        let reading = Reading::new(version, Arc::new(pull), marks.clone(), ignored.to_vec());
        Ok(Some(self.keep_reading(Arc::new(reading))))
    }

    fn keep_reading(&self, reading: Arc<Reading>) -> Arc<Reading> {
        let mut readings = locked(&self.readings);
        readings.retain(|other| !other.pull.key.same_as(&reading.pull.key));
        readings.push_front(reading.clone());
        readings.truncate(KEPT_READINGS);
        reading
    }
}

impl Board {
    pub fn key(&self) -> &PullKey {
        &self.pull.key
    }

    pub fn item(&self, id: &ItemId) -> Result<&Item> {
        self.items.iter().find(|item| item.id() == id).ok_or_else(|| {
            let cause = format!("{} has no item {id}.", self.pull.label());
            Problem::new(
                ProblemCode::NotFound,
                cause,
                "A follow-up gives a thread a new id, so list the items again.",
            )
        })
    }

    /// The item with its duplicates, in queue order.
    pub fn group<'a>(&'a self, item: &'a Item) -> Vec<&'a Item> {
        match item.duplicates.is_empty() {
            true => vec![item],
            false => {
                let is_member =
                    |other: &&Item| other.id() == item.id() || item.duplicates.contains(other.id());
                self.items.iter().filter(is_member).collect()
            }
        }
    }

    /// The other reviewers' items that want something else of the same lines.
    pub fn disagreeing<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Item> {
        let others = self.items.iter().filter(|other| other.view != View::SetAside);
        others.filter(|other| queue::disagree(&item.feedback, &other.feedback))
    }

    /// Whether this is the id of a whole review body or conversation comment.
    pub fn is_body(&self, id: &ItemId) -> bool {
        matches!(orphans::source(id, &self.pull), orphans::Source::Body(..))
    }

    /// The note or imported finding that the item is.
    pub fn finding(&self, item: &Item) -> Option<&Finding> {
        self.work.findings.iter().find(|finding| &finding.id == item.id())
    }

    pub fn has_round(&self) -> bool {
        let work = &self.work;
        work.fold || !work.suppressions.is_empty() || self.items.iter().any(|item| item.in_round)
    }

    /// Whether the inbox shows this pull request. One that holds unpublished work never just vanishes.
    pub fn is_followed(&self) -> bool {
        let is_mine = self.pull.state == crate::model::PullState::Open && self.pull.is_my_task();
        let is_left_out = self.pull.is_draft && !self.settings.drafts;
        let is_wanted = match self.is_synced {
            true => (is_mine && !is_left_out) || self.work.is_added || self.has_round(),
            false => self.items.iter().any(|item| item.executed_at.is_none()),
        };
        self.run.is_some() || (is_wanted && !self.work.is_removed)
    }

    /// Why the decision on this item can no longer change.
    pub fn frozen(&self, item: &Item) -> Option<Problem> {
        let can_finish = !item.work.is_stranded && self.pull.state == crate::model::PullState::Open;
        let has_begun = (item.work.sent.is_some() && can_finish)
            || self.run.as_ref().is_some_and(|run| run.has_begun(item.id()));
        (has_begun && item.in_round).then(|| {
            let cause =
                format!("Publishing has begun for “{}”, so its decision stands.", item.feedback.title);
            Problem::blocked(cause, "Publish the rest of it, or skip its reply in the preview.")
        })
    }
}

/// Why nothing on this pull request waits any longer.
fn ending(pull: &Pull) -> Option<&'static str> {
    match pull.state {
        crate::model::PullState::Merged => Some("The pull request is merged."),
        crate::model::PullState::Closed if !pull.key.is_local() => Some("The pull request is closed."),
        crate::model::PullState::Closed | crate::model::PullState::Open => None,
    }
}

/// Duplicates act as one only while they stand alike. One that was decided apart goes its own way, and so
/// does one with a draft or a fix that acting together would overwrite.
fn link_group(items: &mut [Item], group: &[ItemId]) {
    let can_join = |item: &Item| item.view != View::SetAside && item.broken().is_none();
    let mut parts: Vec<Vec<usize>> = Vec::new();
    for (index, item) in items.iter().enumerate().filter(|(_, it)| group.contains(it.id()) && can_join(it)) {
        match parts.iter_mut().find(|part| part.iter().all(|&other| stand_alike(item, &items[other]))) {
            Some(part) => part.push(index),
            None => parts.push(vec![index]),
        }
    }
    for part in parts {
        let ids: Vec<ItemId> = part.iter().map(|&index| items[index].id().clone()).collect();
        for (&index, id) in part.iter().zip(&ids) {
            items[index].lead = ids.first().filter(|lead| *lead != id).cloned();
            items[index].duplicates = ids.iter().filter(|other| *other != id).cloned().collect();
        }
    }
}

fn stand_alike(a: &Item, b: &Item) -> bool {
    fn state(item: &Item) -> impl PartialEq {
        let is_fixed = item.view == View::Waiting && item.advice() == Some(Advice::AlreadyFixed);
        let drafts: Vec<_> = item.work.drafts.iter().filter(|(_, text)| !text.trim().is_empty()).collect();
        (item.view, item.in_round, item.decision(), is_fixed, drafts)
    }
    state(a) == state(b)
        && a.proposal().zip(b.proposal()).is_none_or(|(a, b)| a == b)
        && a.work.fix.as_ref().zip(b.work.fix.as_ref()).is_none_or(|(a, b)| a == b)
}
