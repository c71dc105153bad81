//! One pass over a host, which brings the forge's pull requests into the cache. Nothing is ever deleted here.
//!
//! A pass reads the header of every pull request, and reads whole only those whose change token differs. An edited
//! comment leaves the token as it is, so edits have a check of their own. `docs/reference/limits.md` states the
//! bounds that the constants here give.

use std::collections::HashSet;
use std::sync::Mutex;

use jiff::SignedDuration;

use super::checks::Recheck;
use super::{Depth, OnStored};
use crate::forge::{CommentVersion, Forge, PullHeader, VersionedPull};
use crate::home::Home;
use crate::log::locked;
use crate::model::{Need, NodeId, Problem, Pull, PullKey, Result, SyncRecord, SyncRecords, Timestamp};
use crate::services::Services;
use crate::services::boards::renames::possibly_renamed;
use crate::services::boards::resting::wake_edited;
use crate::services::boards::sync_records::{cached, sync_record};
use crate::services::boards::{Boards, changes};
use crate::services::jobs::Jobs;
use crate::trace::OrLog;

const CHECK_EDITS_AFTER: SignedDuration = SignedDuration::from_mins(10);
/// The forge promises nothing about what alters a change token, so pull requests are also read again in rotation.
const REREAD_AFTER: SignedDuration = SignedDuration::from_hours(1);
const REREADS_PER_PASS: usize = 6;
const TRUSTED_FOR: SignedDuration = SignedDuration::from_hours(24);

pub struct Pass<'a> {
    pub(super) forge: &'a dyn Forge,
    pub(super) home: &'a Home,
    pub(super) boards: &'a Boards,
    pub(super) on_stored: OnStored<'a>,
    now: Timestamp,
    pub(super) seen: SyncRecords,
    /// Why some pull requests could not be read.
    pub problems: Vec<Problem>,
    /// These disagree with the cache about a repository's name, so nothing under their names was stored.
    pub possibly_renamed: Vec<PullHeader>,
}

impl<'a> Pass<'a> {
    /// Brings all of one host's open pull requests up to date.
    pub async fn over(
        host: &str,
        depth: Depth,
        forge: &'a dyn Forge,
        services: &'a Services,
        on_stored: OnStored<'a>,
    ) -> Result<Self> {
        let (home, boards) = (&*services.home, &services.boards);
        let before = home.db.sync_records(host)?;
        let seen =
            SyncRecords { pulls: cached(&home.db, host, &before)?, viewer: before.viewer.clone(), ..before };
        let (problems, possibly_renamed) = Default::default();
        let mut pass =
            Self { forge, home, boards, on_stored, now: home.now(), seen, problems, possibly_renamed };
        let ended = pass.run(depth).await;
        pass.seen.has_repo_ids |= ended.is_ok() && pass.possibly_renamed.is_empty();
        // What was read before a failure is not paid for again.
        if pass.seen != before {
            home.db.put_sync_records(host, &pass.seen)?;
        }
        ended?;
        home.db.set_synced_at(host, home.now())?;
        // Without this, lists are only slower.
        pass.rest_closed(host, &services.jobs).or_log();
        Ok(pass)
    }

    fn rest_closed(&self, host: &str, jobs: &Jobs) -> Result<()> {
        // Analysis files are checked for edits as often as comments are.
        if self.seen.checked_at == self.now {
            wake_edited(self.home, jobs, |key| key.host == host)?;
        }
        let closed = self.seen.pulls.values().filter(|seen| !seen.is_open);
        self.boards.rest_closed(closed.map(|seen| (seen.key.clone(), Some(seen.version.clone()))).collect())
    }

    async fn run(&mut self, depth: Depth) -> Result<()> {
        let mut headers = self.survey().await?;
        if !self.seen.has_repo_ids {
            headers.extend(self.unidentified(&headers).await?);
        }
        self.set_doubted_aside(&mut headers);
        let (mut same, changed): (Vec<_>, Vec<_>) = headers.iter().cloned().partition(|header| {
            self.of(header).is_some_and(|it| {
                it.change_token == header.change_token && !self.is_past(it.read_at, TRUSTED_FOR)
            })
        });
        self.read(&changed).await?;

        // A pass either checks for edits or rereads in rotation, so one that finds nothing new costs two requests.
        let recheck = if depth == Depth::Thorough || self.is_past(self.seen.checked_at, CHECK_EDITS_AFTER) {
            let edited = self.edited(same).await?;
            self.seen.checked_at = self.now;
            self.read(&edited).await?;
            if depth == Depth::Thorough { Recheck::NotPassed } else { Recheck::Incomplete }
        } else {
            same.retain(|header| self.of(header).is_some_and(|it| self.is_past(it.read_at, REREAD_AFTER)));
            same.sort_by_cached_key(|header| self.of(header).map(|it| it.read_at));
            same.truncate(REREADS_PER_PASS);
            self.read(&same).await?;
            Recheck::Fresh
        };
        self.read_checks(&headers, recheck).await?;
        self.read_merge_states(&headers, recheck > Recheck::Fresh).await
    }

    async fn survey(&mut self) -> Result<Vec<PullHeader>> {
        let unlisted = self.followed(|seen| !seen.is_listed)?;
        let mut survey = self.forge.survey(true, &unlisted).await?;
        self.seen.viewer = survey.viewer.take();
        let listed: HashSet<NodeId> = survey.mine.iter().map(|header| header.id.clone()).collect();
        // A pull request that left the list was merged, closed or is hidden from us. Only asking tells which.
        let mut left = self.followed(|seen| seen.is_listed && !listed.contains(&seen.id))?;
        // One that was newly assigned is asked for by id now, and from then on with the other unlisted ones.
        for (key, id) in std::mem::take(&mut survey.assigned) {
            let is_asked = listed.contains(&id) || unlisted.iter().chain(&left).any(|(_, it)| *it == id);
            if !is_asked && !self.home.db.work(&key).or_log().is_some_and(|work| work.is_removed) {
                left.push((key, id));
            }
        }
        let more = self.forge.survey(false, &left).await?;
        for seen in self.seen.pulls.values_mut() {
            seen.is_listed = listed.contains(&seen.id);
        }
        // The list cannot name what single sign-on hides, so the answer that does takes its place.
        let is_sso = |problem: &Problem| matches!(problem.needs, Some(Need::Sso { .. }));
        if more.problems.iter().any(is_sso) {
            survey.problems.retain(|problem| !is_sso(problem));
        }
        self.note(survey.problems);
        self.note(more.problems);
        let mut names = HashSet::new();
        survey.mine.extend(survey.others.into_iter().chain(more.others));
        survey.mine.retain(|header| names.insert(header.key.canonical()));
        Ok(survey.mine)
    }

    /// A header of one pull request of each repository that was cached without its id, and is not among `headers`.
    async fn unidentified(&self, headers: &[PullHeader]) -> Result<Vec<PullHeader>> {
        let known = self.seen.pulls.values();
        let with_id = known.clone().filter(|seen| !seen.repo_id.as_str().is_empty()).map(|seen| &seen.key);
        let mut repos: HashSet<String> =
            with_id.chain(headers.iter().map(|it| &it.key)).map(|key| key.repo.to_lowercase()).collect();
        let wanted = known.filter(|seen| repos.insert(seen.key.repo.to_lowercase()));
        let wanted: Vec<_> = wanted.map(|seen| (seen.key.clone(), seen.id.clone())).collect();
        // Nothing waits on these, so it is no problem if one is gone.
        Ok(if wanted.is_empty() { Vec::new() } else { self.forge.survey(false, &wanted).await?.others })
    }

    fn set_doubted_aside(&mut self, headers: &mut Vec<PullHeader>) {
        let mut names = HashSet::new();
        for header in headers.iter() {
            let others = possibly_renamed(self.seen.pulls.values(), header);
            if !others.is_empty() {
                names.extend(others.into_iter().chain([header.key.repo.to_lowercase()]));
            }
        }
        self.possibly_renamed =
            headers.extract_if(.., |it| names.contains(&it.key.repo.to_lowercase())).collect();
    }

    /// The pull requests with a comment that was edited, hidden or deleted. Their change tokens are cleared until they are read.
    async fn edited(&mut self, headers: Vec<PullHeader>) -> Result<Vec<PullHeader>> {
        let (mut versions, mut spans) = (Vec::new(), Vec::new());
        for header in &headers {
            let start = versions.len();
            let pull = self.home.db.pull(&header.key)?;
            versions.extend(pull.iter().flat_map(CommentVersion::all));
            spans.push(pull.map(|_| start..versions.len()));
        }
        let outdated: HashSet<NodeId> = self.forge.outdated(&versions).await?.into_iter().collect();
        let mut edited = Vec::new();
        for (header, span) in headers.into_iter().zip(spans) {
            // With no span, the cache holds what another build wrote and this one cannot decode.
            if span.is_none_or(|span| versions[span].iter().any(|version| outdated.contains(&version.id))) {
                self.seen.pulls.entry(header.key.canonical()).and_modify(|seen| seen.change_token.clear());
                edited.push(header);
            }
        }
        Ok(edited)
    }

    async fn read(&mut self, wanted: &[PullHeader]) -> Result<()> {
        let batches = Mutex::new(Vec::new());
        let found = |batch: Vec<VersionedPull>| {
            let stored = self.store(batch);
            locked(&batches).push(stored);
        };
        let listing = self.forge.read(wanted, &found).await;
        for stored in std::mem::take(&mut *locked(&batches)) {
            self.seen.pulls.extend(stored?.into_iter().map(|seen| (seen.key.canonical(), seen)));
        }
        self.note(listing?);
        Ok(())
    }

    fn store(&self, batch: Vec<VersionedPull>) -> Result<Vec<SyncRecord>> {
        let (mut pulls, change_tokens): (Vec<Pull>, Vec<String>) =
            batch.into_iter().map(|it| (it.pull, it.change_token)).unzip();
        pulls.iter_mut().try_for_each(|pull| changes::note(self.home, pull))?;
        let versions = self.home.db.put_pulls(&pulls)?;
        let (mut sync_records, mut changed) = (Vec::new(), Vec::new());
        for ((pull, change_token), (version, is_changed)) in
            pulls.into_iter().zip(change_tokens).zip(versions)
        {
            let mut record = SyncRecord { change_token, read_at: self.now, ..sync_record(&pull, version) };
            // The checks were not read, so their token stands. It names the head, so a push outdates it.
            if let Some(seen) =
                self.seen.pulls.get(&pull.key.canonical()).filter(|_| !pull.checks.list.is_empty())
            {
                (record.checks.change_token, record.checks.reads) =
                    (seen.checks.change_token.clone(), seen.checks.reads);
            }
            sync_records.push(record);
            changed.extend(is_changed.then_some(pull));
        }
        if !changed.is_empty() {
            (self.on_stored)(&changed);
        }
        Ok(sync_records)
    }

    fn followed(&self, is_wanted: impl Fn(&SyncRecord) -> bool) -> Result<Vec<(PullKey, NodeId)>> {
        let mut followed = Vec::new();
        for seen in self.seen.pulls.values().filter(|seen| seen.is_open && is_wanted(seen)) {
            // Work that cannot be read is reported with its own pull request, and must not stop the others' sync.
            let work = self.home.db.work(&seen.key).or_log();
            if work.is_none_or(|work| !work.is_removed && (seen.is_mine || work.is_added)) {
                followed.push((seen.key.clone(), seen.id.clone()));
            }
        }
        Ok(followed)
    }

    fn note(&mut self, problems: Vec<Problem>) {
        for problem in problems {
            if !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        }
    }

    pub(super) fn of(&self, header: &PullHeader) -> Option<&SyncRecord> {
        self.seen.pulls.get(&header.key.canonical())
    }

    /// A time far ahead was taken under a clock that has since been set back, and is no more to be trusted.
    fn is_past(&self, time: Timestamp, limit: SignedDuration) -> bool {
        self.now.duration_since(time).abs() >= limit
    }
}
