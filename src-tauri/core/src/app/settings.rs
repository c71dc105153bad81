//! Reading and changing settings, and proposing checks.

use std::path::Path;

use serde_json::Value;

use super::App;
use super::wire::{CheckProposal, OnRepo, PrivateRule, SetSetting, SettingTrial, SettingsView};
use crate::model::{Log, Problem, Pull, Result, Settings, Severity, is_repo_name};
use crate::store::{Config, Gate};
use crate::{git, prepare};

impl App {
    pub async fn settings(&self, request: OnRepo) -> Result<SettingsView> {
        let repo = checked(request.repo.as_deref())?;
        Ok(SettingsView {
            values: self.config.settings(repo)?,
            overridden: self.config.overridden(repo)?,
            path: self.paths.config.join("config.toml").display().to_string(),
            suppressions: repo.map(|repo| self.config.suppressions(repo)).transpose()?.unwrap_or_default(),
        })
    }

    pub fn setting(&self, repo: Option<&str>, key: &str) -> Result<Value> {
        self.config.get(checked(repo)?, key)
    }

    pub async fn set_setting(&self, request: SetSetting) -> Result<()> {
        let (repo, key) = (checked(request.repo.as_deref())?, request.key.as_str());
        let before = self.config.settings(repo)?;
        let (name, value) = Config::read(repo, key, request.value.as_deref())?;
        if value.as_str().map(Path::new) != before.clone.as_deref() {
            self.verify_path(repo, name, &value).await?;
        }
        self.config.set(repo, key, request.value.as_deref())?;
        self.bind_consent(repo, key)?;
        self.note_analysis_root();
        let after = self.config.settings(repo)?;
        if after.nitpicks != before.nitpicks {
            let repo = repo.map(str::to_owned);
            self.in_background(async move |app| {
                let mut repos: Vec<String> =
                    app.boards().into_iter().flatten().map(|(key, _)| key.repo).collect();
                repos.dedup();
                for name in repos
                    .iter()
                    .filter(|name| repo.as_ref().is_none_or(|repo| repo.eq_ignore_ascii_case(name)))
                {
                    app.reanalyse_where(name, |item| item.feedback.severity == Some(Severity::Nitpick))
                        .await
                        .ok();
                }
            });
        }
        self.settings_changed.notify_one();
        self.changed();
        Ok(())
    }

    pub async fn try_setting(&self, request: SetSetting) -> Result<SettingTrial> {
        let repo = checked(request.repo.as_deref())?;
        let (key, value) = Config::read(repo, &request.key, request.value.as_deref())?;
        self.verify_path(repo, key, &value).await?;
        let found = |text: String| SettingTrial { found: Some(text), warning: None };
        let warning = |text: String| SettingTrial { found: None, warning: Some(text) };
        Ok(match (key, value.as_str()) {
            ("clone", Some(path)) => match git::signing(&self.environment, Some(Path::new(path))).await {
                Ok(Some(kind)) => found(format!("Signs with {kind}")),
                Ok(None) => found(format!("A clone of {}", repo.unwrap_or_default())),
                Err(problem) => warning(problem.to_string()),
            },
            ("editor", Some(line)) => match self.environment.words(line).as_deref() {
                Some([program, ..]) if self.environment.which(program).is_some() => found("Found".to_owned()),
                Some([program, ..]) => warning(format!("No program called {program} was found.")),
                Some([]) | None => warning("This names no program, or has an unclosed quote.".to_owned()),
            },
            ("quiet_hours", Some(hours)) => found(hours.replace('-', " to ")),
            _ => SettingTrial::default(),
        })
    }

    /// Other tools look for the gate in `~/.sdlc`, and a person may well put it beside the analysis files.
    pub(super) fn gate(&self) -> Result<Gate> {
        let root = self.analysis_root().ok().filter(|root| *root != self.paths.sdlc);
        Gate::read([&self.paths.sdlc].into_iter().chain(&root))
    }

    /// Why nothing may be posted on this pull request, as sentences.
    pub(super) fn why_not_post(&self, pull: &Pull, settings: &Settings) -> Option<String> {
        if !settings.reply {
            return Some("The `reply` setting is off.".to_owned());
        }
        let refusal = self.config.refusal(&pull.key.repo).and_then(|doubt| {
            let (gate, former) =
                (self.gate()?, self.renames().read()?.before(&pull.key.host, &pull.key.repo));
            let mut names = [&pull.key.repo].into_iter().chain(&former);
            Ok(doubt.or_else(|| names.find_map(|repo| gate.refusal(repo, &pull.author.login))))
        });
        // A file that cannot be read may be one that forbids.
        refusal.unwrap_or_else(|problem| {
            Some(format!("{} Nothing is posted until that is put right.", problem.cause))
        })
    }

    pub async fn configured_repos(&self) -> Result<Vec<String>> {
        self.config.repos()
    }

    pub async fn add_private_rule(&self, request: PrivateRule) -> Result<()> {
        self.config.add_suppression(&request.repo, &request.rule)?;
        self.reanalyse_where(&request.repo, |item| request.rule.matches(&item.feedback)).await
    }

    /// A clone of the fork that one of its pull requests comes from will do too.
    pub(super) async fn verify_clone(&self, repo: &str, clone: &Path) -> Result<()> {
        let (mut names, renames) = (vec![repo.to_owned()], self.renames().read()?);
        let mut former = std::collections::BTreeSet::new();
        for (key, _) in self.db.pull_versions()?.iter().filter(|(key, _)| key.repo.eq_ignore_ascii_case(repo))
        {
            let fork = self.db.pull(key)?.and_then(|pull| pull.head_repo).map(|fork| fork.name);
            let fork = fork.filter(|fork| !names.iter().any(|name| name.eq_ignore_ascii_case(fork)));
            names.extend(fork);
            former.extend(names.iter().flat_map(|name| renames.before(&key.host, name)));
        }
        names.extend(former);
        git::verify_link(&self.environment, clone, &Vec::from_iter(names.iter().map(String::as_str))).await
    }

    async fn verify_path(&self, repo: Option<&str>, key: &str, value: &Value) -> Result<()> {
        match (key, repo, value.as_str().map(Path::new)) {
            ("clone", Some(repo), Some(path)) => self.verify_clone(repo, path).await,
            ("analysis_root", _, Some(path)) if path.ancestors().any(Path::is_file) => Err(Problem::usage(
                format!("{} is a file, or inside one.", path.display()),
                "Choose a folder.",
            )),
            _ => Ok(()),
        }
    }

    pub async fn propose_checks(&self, request: OnRepo) -> Result<Option<CheckProposal>> {
        let Some(name) = checked(request.repo.as_deref())? else { return Ok(None) };
        let Some(board) =
            self.boards_of(name)?.into_iter().find(|board| board.is_synced && board.is_followed())
        else {
            return Ok(None);
        };
        let (repo, branch) = self.branch(&board, &Log::unheard()).await?;
        let proposal = prepare::propose_checks(&repo.history()?, &branch.head);
        Ok(proposal.map(|proposal| CheckProposal {
            setup: proposal.setup,
            check: proposal.check,
            why: proposal.why,
        }))
    }
}

pub(super) fn checked(repo: Option<&str>) -> Result<Option<&str>> {
    match repo.map(str::trim) {
        Some(name) if !is_repo_name(name) => {
            Err(Problem::usage(format!("{name:?} is not a repository."), "Give it as owner/repo."))
        }
        repo => Ok(repo),
    }
}
