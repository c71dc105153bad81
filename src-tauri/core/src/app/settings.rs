//! Reading and changing settings, and proposing checks.

use serde_json::Value;

use super::App;
use super::wire::{CheckProposal, OnRepo, SetSetting, SettingsView};
use crate::model::{Log, Problem, Result, Severity, is_repo_name};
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
        self.config.set(repo, key, request.value.as_deref())?;
        self.bind_consent(repo, key)?;
        let after = self.config.settings(repo)?;
        if let Some((repo, clone)) = repo.zip(after.clone.as_ref().filter(|_| after.clone != before.clone)) {
            let boards = self.boards_of(repo)?;
            let forks = boards.iter().filter_map(|board| board.pull.head_repo.as_ref());
            let names: Vec<&str> = forks.map(|fork| fork.name.as_str()).chain([repo]).collect();
            if let Err(problem) = git::verify_link(&self.environment, clone, &names).await {
                let earlier = before.clone.map(|path| path.display().to_string());
                self.config.set(Some(repo), key, earlier.as_deref())?;
                return Err(problem);
            }
        }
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

fn checked(repo: Option<&str>) -> Result<Option<&str>> {
    match repo.map(str::trim) {
        Some(name) if !is_repo_name(name) => {
            Err(Problem::usage(format!("{name:?} is not a repository."), "Give it as owner/repo."))
        }
        repo => Ok(repo),
    }
}
