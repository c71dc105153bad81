//! Loads each pull request's board from the cache, the analysis files and the stored work.

pub mod chains;
pub mod changes;
pub mod checks;
pub mod conflicts;
pub mod decisions;
pub mod left_behind;
pub mod local;
pub mod proposals;
pub mod renames;
pub mod renaming;
pub mod resting;
pub mod status;
pub mod summaries;
pub mod sync_records;
pub mod views;

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex};

use super::accounts::Accounts;
use super::agents::Agents;
use super::clones::Clones;
use super::jobs::Jobs;
use crate::board::{Board, Inputs, Part, Reading, Selector, unsynced};
use crate::home::Home;
use crate::log::locked;
use crate::model::{ItemOverrides, Problem, ProblemCode, Pull, PullKey, PullState, Result, Settings};
use crate::trace::OrLog;

const KEPT_READINGS: usize = 64;

/// Other processes' writes to the database, the settings file's time, and the day, which can end a deferral.
type OutsideState = (Option<i64>, Option<std::time::SystemTime>, jiff::civil::Date);

/// A pull request, with its version in the cache if it has one.
pub type KnownPull = (PullKey, Option<String>);

pub struct Boards {
    home: Arc<Home>,
    jobs: Arc<Jobs>,
    accounts: Arc<Accounts>,
    agents: Arc<Agents>,
    clones: Arc<Clones>,
    readings: Mutex<Readings>,
    summaries: summaries::SummaryCache,
    /// Held while a status is fetched, so that a second caller finds it cached and sends no request.
    reading_status: tokio::sync::Mutex<()>,
    outside: Mutex<Option<OutsideState>>,
    expected_checks: Mutex<checks::Expected>,
}

/// Parsing every comment is the slow part of a board, so a `Reading` is kept until its pull request or its
/// `ItemOverrides` change. The most recently used comes first.
pub type Readings = VecDeque<Arc<Reading>>;

impl Boards {
    pub fn new(
        home: Arc<Home>,
        jobs: Arc<Jobs>,
        accounts: Arc<Accounts>,
        agents: Arc<Agents>,
        clones: Arc<Clones>,
    ) -> Self {
        let (readings, summaries, reading_status, outside, expected_checks) = Default::default();
        Self {
            home,
            jobs,
            accounts,
            agents,
            clones,
            readings,
            summaries,
            reading_status,
            outside,
            expected_checks,
        }
    }

    /// Whether a board may have changed since the last call, with no call to this process.
    pub fn has_outside_changes(&self) -> bool {
        let settings = self.home.paths.config.join("config.toml").metadata().and_then(|file| file.modified());
        let now = (self.home.db.outside_version().or_log(), settings.ok(), self.home.today());
        locked(&self.outside).replace(now) != Some(now)
    }

    pub fn load(&self, key: &PullKey) -> Result<Board> {
        let version = self.home.db.pull_versions()?.into_iter().find(|(cached, _)| cached == key);
        // A request can have been on its way while its repository was renamed.
        if version.is_none()
            && let Some(renamed) = Some(self.current_key(key)?).filter(|now| now != key)
        {
            return self.load(&renamed);
        }
        let board = self.load_at(key, version.map(|(_, version)| version))?;
        if !board.is_synced && board.items.is_empty() {
            let cause = format!("{} has not been synced.", key.label());
            let next_step = format!("Sync it first. In a terminal, run `redress sync {}`.", key.label());
            return Err(Problem::new(ProblemCode::NotFound, cause, next_step));
        }
        Ok(board)
    }

    /// Every pull request that is cached or has analysis files, by repository and then newest first.
    /// With hundreds this takes seconds, so what runs at every poll or view uses `summaries`.
    pub fn load_all(&self) -> Result<impl Iterator<Item = (PullKey, Result<Board>)>> {
        // One at a time, because all at once take tens of megabytes that the allocator never gives back.
        let known = self.known_pulls(|_| true)?.into_iter();
        Ok(known.map(move |(key, version)| (key.clone(), self.load_at(&key, version))))
    }

    pub fn load_where(&self, keep: impl Fn(&PullKey) -> bool) -> Result<Vec<(PullKey, Result<Board>)>> {
        let known = self.known_pulls(keep)?.into_iter();
        Ok(known.map(|(key, version)| (key.clone(), self.load_at(&key, version))).collect())
    }

    /// The pull requests that are cached or have analysis files.
    pub fn known_pulls(&self, keep: impl Fn(&PullKey) -> bool) -> Result<Vec<KnownPull>> {
        let mut known = BTreeMap::new();
        let cached = self.home.db.pull_versions()?;
        // Files that name no host belong to the synced pull request of that name, on whichever host.
        let name = |key: &PullKey| (key.repo.to_lowercase(), key.number);
        let synced: HashSet<_> = cached.iter().map(|(key, _)| name(key)).collect();
        let from_files =
            self.home.analyses()?.pulls_where(|repo, number| !synced.contains(&(repo.to_owned(), number)));
        let from_files = from_files.into_iter().map(|key| (key, None));
        let cached = cached.into_iter().map(|(key, version)| (key, Some(version)));
        for (key, version) in from_files.chain(cached).filter(|(key, _)| keep(key)) {
            let order = (key.repo.to_lowercase(), std::cmp::Reverse(key.number), key.host.clone());
            known.insert(order, (key, version));
        }
        Ok(known.into_values().collect())
    }

    pub fn settings_of(&self, key: &PullKey) -> Result<Settings> {
        let mut settings = self.home.config.settings(Some(&key.repo))?;
        settings.trust_code = settings.trust_code && self.agents.check_host(key, "trust_code").is_ok();
        Ok(settings)
    }

    /// Whatever this reads must also be part of `Summary::cache_key`, or the inbox would miss a change to it.
    pub fn load_at(&self, key: &PullKey, version: Option<String>) -> Result<Board> {
        let work = self.home.db.work(key)?;
        let mut settings = self.settings_of(key)?;
        let read = |version| self.reading(key, version, &work.marks, &settings.ignored_reviewers);
        let reading = version.map(read).transpose()?.flatten();
        let pull = reading.as_ref().map_or_else(|| Arc::new(unsynced(key)), |reading| reading.pull.clone());
        if let Some(branch) = &work.branch {
            settings.clone = Some(branch.dir.clone());
            settings.commit_style = crate::model::CommitStyle::Stacked;
        }
        let is_open = reading.is_some() && pull.state == PullState::Open;
        let gate = match pull.refuses_writes() {
            None => self.home.why_not_post(&pull, &settings),
            refusal => Ok(refusal),
        };
        Ok(Board::derive(Inputs {
            files: self.home.analyses()?.read_all(&pull.key)?,
            synced_at: self.home.db.synced_at(&key.host)?,
            gate: gate.clone().ok().flatten(),
            doubt: gate.err(),
            run: self.home.db.unfinished_run(key)?,
            analysing: self.jobs.analysing(key),
            has_agent: is_open && settings.agent.is_some() && self.agents.command_of(&pull.key).is_ok(),
            today: self.home.today(),
            pull,
            reading,
            work,
            settings,
        }))
    }

    fn reading(
        &self,
        key: &PullKey,
        version: String,
        marks: &ItemOverrides,
        ignored: &[String],
    ) -> Result<Option<Arc<Reading>>> {
        let kept = locked(&self.readings).iter().find(|kept| kept.pull.key == *key).cloned();
        if let Some(kept) =
            kept.filter(|kept| kept.version == version && &kept.marks == marks && kept.ignored == ignored)
        {
            return Ok(Some(self.keep_reading(kept)));
        }
        let Some(pull) = self.home.db.pull(key)? else { return Ok(None) };
        let reading = Reading::new(version, Arc::new(pull), marks.clone(), ignored.to_vec());
        Ok(Some(self.keep_reading(Arc::new(reading))))
    }

    fn keep_reading(&self, reading: Arc<Reading>) -> Arc<Reading> {
        let mut readings = locked(&self.readings);
        readings.retain(|other| other.pull.key != reading.pull.key);
        readings.push_front(reading.clone());
        readings.truncate(KEPT_READINGS);
        reading
    }

    /// Fails if the selector names a comment that is not there, which must not pass for "nothing waits".
    pub fn load_selected(&self, selector: &Selector) -> Result<Board> {
        let board = self.load(&selector.pull)?;
        let pull = &board.pull;
        let is_there = match &selector.part {
            None => true,
            Some(Part::Review(number)) => pull.reviews.iter().any(|review| &review.comment.number == number),
            Some(Part::Thread(number)) => {
                pull.threads.iter().flat_map(|it| &it.comments).any(|it| &it.number == number)
            }
            Some(Part::Conversation(number)) => pull.comments.iter().any(|comment| &comment.number == number),
        };
        if is_there || board.items.iter().any(|item| selector.holds(&board, item)) {
            return Ok(board);
        }
        let cause = format!("{} has no such review or comment.", pull.key.label());
        Err(Problem::new(ProblemCode::NotFound, cause, "Check the URL, or sync if the comment is new."))
    }

    pub fn current_selector(&self, selector: &Selector) -> Result<Selector> {
        Ok(Selector { pull: self.current_key(&selector.pull)?, part: selector.part.clone() })
    }

    pub fn load_repo(&self, repo: &str) -> Result<Vec<Board>> {
        let boards = self.load_where(|key| key.repo.eq_ignore_ascii_case(repo))?;
        Ok(boards.into_iter().filter_map(|(_, board)| board.or_log()).collect())
    }

    pub fn is_synced(&self, key: &PullKey) -> Result<bool> {
        Ok(self.home.cached_keys()?.contains(key))
    }

    pub async fn refresh(&self, key: &PullKey) -> Result<Pull> {
        self.store(self.read(key).await?)
    }

    /// Asks the forge, and leaves the cache as it is.
    pub async fn read(&self, key: &PullKey) -> Result<Pull> {
        let read = self.accounts.reader(key).await?.pull(key).await;
        if let Some(login) = self.accounts.login_for(key).await? {
            self.check_name(&*login.forge, key, &read).await?;
        }
        read
    }

    fn store(&self, mut pull: Pull) -> Result<Pull> {
        changes::note(&self.home, &mut pull)?;
        self.home.db.put_pull(&pull)?;
        Ok(pull)
    }
}
