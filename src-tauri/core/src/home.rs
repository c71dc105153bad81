//! One set of Redress's files: the person's own, or the sample project's.

mod moving;

use std::path::PathBuf;
use std::sync::Arc;

use crate::model::{LocalBranch, Problem, Pull, PullKey, Result, Settings, Timestamp, digest};
use crate::process::Environment;
use crate::store::{
    Analyses, AnalysisRoots, Config, Consents, Db, FileFingerprints, Gate, JobLogs, Lock, Paths, Renames,
};
use crate::trace::OrLog;

pub struct Home {
    pub environment: Environment,
    pub paths: Paths,
    pub db: Db,
    pub config: Config,
    /// Wakes whoever has to follow a change of the settings.
    pub settings_changed: tokio::sync::Notify,
    fingerprints: Arc<FileFingerprints>,
    /// Keeps another process from moving the clones while this one may use them.
    _clones_in_use: Option<Lock>,
}

impl Home {
    pub fn open(environment: Environment, mut paths: Paths) -> Result<Self> {
        let (db, config) =
            (Db::open(paths.data.join("redress.db"))?, Config::new(paths.config.join("config.toml")));
        let clones_in_use = moving::settle_clones(&mut paths, &db)?;
        let home = Self {
            environment,
            paths,
            db,
            config,
            settings_changed: Default::default(),
            fingerprints: Arc::default(),
            _clones_in_use: clones_in_use,
        };
        home.note_analysis_root();
        Ok(home)
    }

    pub fn now(&self) -> Timestamp {
        self.environment.clock.now()
    }

    pub fn today(&self) -> jiff::civil::Date {
        self.environment.clock.today()
    }

    /// The pull requests and local branches that are cached.
    pub fn cached_keys(&self) -> Result<Vec<PullKey>> {
        Ok(self.db.pull_versions()?.into_iter().map(|(key, _)| key).collect())
    }

    pub fn consents(&self) -> Consents {
        Consents::new(self.paths.data.join("consents"))
    }

    pub fn job_logs(&self) -> JobLogs {
        JobLogs::new(self.paths.data.join("job-logs"))
    }

    pub fn agent_dir(&self) -> PathBuf {
        self.paths.data.join("agent")
    }

    pub fn analysis_root(&self) -> Result<PathBuf> {
        Ok(self.config.settings(None)?.analysis_root.unwrap_or_else(|| self.paths.sdlc.clone()))
    }

    /// Remembers the folder in use. Whatever keeps this from working stops a decision too, and is reported there.
    pub fn note_analysis_root(&self) {
        self.analysis_root().and_then(|root| self.analysis_roots().set(&root, true)).or_log();
    }

    pub fn analysis_roots(&self) -> AnalysisRoots {
        AnalysisRoots::new(self.paths.data.join("analysis-roots"))
    }

    pub fn branches(&self) -> Result<Vec<(PullKey, LocalBranch)>> {
        let mut branches = Vec::new();
        for (key, _) in self.db.pull_versions()?.into_iter().filter(|(key, _)| key.is_local()) {
            branches.extend(self.db.work(&key)?.branch.map(|branch| (key, branch)));
        }
        Ok(branches)
    }

    pub fn lock_path(&self, kind: &str, name: &str) -> PathBuf {
        self.paths.data.join("locks").join(format!("{kind}-{}", digest(&[&name.to_lowercase()], 16)))
    }

    pub fn analyses(&self) -> Result<Analyses> {
        Ok(Analyses::sharing(self.analysis_root()?, self.fingerprints.clone()))
    }

    /// It is kept beside the settings, because an exclusion under an old name must outlast the data folder.
    pub fn renames(&self) -> Renames {
        Renames::new(self.paths.config.join("renames.json"))
    }

    /// Other tools look for the gate in `~/.sdlc`, and a person may well put it beside the analysis files.
    pub fn gate(&self) -> Result<Gate> {
        let root = self.analysis_root().or_log().filter(|root| *root != self.paths.sdlc);
        Gate::read([&self.paths.sdlc].into_iter().chain(&root))
    }

    /// Why nothing may be posted on this pull request, as a sentence. The error is a file or a line that may
    /// have been meant to forbid it.
    pub fn why_not_post(&self, pull: &Pull, settings: &Settings) -> Result<Option<String>> {
        if !settings.reply {
            return Ok(Some("The `reply` setting is off.".to_owned()));
        }
        let unread = |problem: Problem| {
            Problem::blocked(
                format!("{} Replies are held until that is put right.", problem.cause),
                problem.next_step,
            )
        };
        let (gate, author) = (self.gate().map_err(unread)?, &pull.author.login);
        let mut names = vec![pull.key.repo.clone()];
        names.extend(self.renames().read().map_err(unread)?.before(&pull.key.host, &pull.key.repo));
        if let Some(refusal) = names.iter().find_map(|repo| gate.refusal(repo, author)) {
            return Ok(Some(refusal));
        }
        for repo in &names {
            if let Some(problem) = self.config.hold(repo).map_err(unread)?.or_else(|| gate.hold(repo, author))
            {
                return Err(problem);
            }
        }
        Ok(None)
    }
}
