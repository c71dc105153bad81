//! Reading and changing settings, and proposing checks.

mod propose;

use std::path::Path;

use serde_json::Value;

use crate::board::checked;
use crate::git;
use crate::model::{Problem, Result};
use crate::services::Services;
use crate::services::jobs::background::Trigger;
use crate::store::Config;
use crate::trace::OrLog;
use crate::wire::{CheckProposal, OnRepo, SetSetting, SettingTrial, SettingsView};

pub async fn settings(services: &Services, request: OnRepo) -> Result<SettingsView> {
    let repo = checked(request.repo.as_deref())?;
    Ok(SettingsView {
        values: services.home.config.settings(repo)?,
        overridden: services.home.config.overridden(repo)?,
        path: services.home.paths.config.join("config.toml").display().to_string(),
        suppressions: repo.map_or(Ok(Vec::new()), |repo| services.home.config.suppressions(repo))?,
    })
}

pub fn setting(services: &Services, repo: Option<&str>, key: &str) -> Result<Value> {
    services.home.config.get(checked(repo)?, key)
}

pub async fn set_setting(services: &Services, request: SetSetting) -> Result<()> {
    let (repo, key) = (checked(request.repo.as_deref())?, request.key.as_str());
    let before = services.home.config.settings(repo)?;
    let (name, value) = Config::read(repo, key, request.value.as_deref())?;
    if value.as_str().map(Path::new) != before.clone.as_deref() {
        verify_path(services, repo, name, &value).await?;
    }
    services.home.config.set(repo, key, request.value.as_deref())?;
    services.agents.bind_consent(repo, key)?;
    services.home.note_analysis_root();
    let after = services.home.config.settings(repo)?;
    if after.nitpicks != before.nitpicks {
        services.jobs.emit(Trigger::NitpicksChanged(repo.map(str::to_owned)));
    }
    if after.agent_unconfined && !before.agent_unconfined {
        services.jobs.emit(Trigger::FeedbackChanged);
    }
    services.home.settings_changed.notify_one();
    services.jobs.changed();
    Ok(())
}

pub async fn try_setting(services: &Services, request: SetSetting) -> Result<SettingTrial> {
    let repo = checked(request.repo.as_deref())?;
    let (key, value) = Config::read(repo, &request.key, request.value.as_deref())?;
    verify_path(services, repo, key, &value).await?;
    let found = |text: String| SettingTrial { found: Some(text), warning: None };
    let warning = |text: String| SettingTrial { found: None, warning: Some(text) };
    Ok(match (key, value.as_str()) {
        ("clone", Some(path)) => {
            match git::signing(&services.home.environment, Some(Path::new(path))).await {
                Ok(Some(kind)) => found(format!("Signs with {kind}")),
                Ok(None) => found(format!("A clone of {}", repo.unwrap_or_default())),
                Err(problem) => warning(problem.to_string()),
            }
        }
        ("editor", Some(line)) => match services.home.environment.words(line).as_deref() {
            Some([program, ..]) if services.home.environment.which(program).is_some() => {
                found("Found".to_owned())
            }
            Some([program, ..]) => warning(format!("No program called {program} was found.")),
            Some([]) | None => warning("This names no program, or has an unclosed quote.".to_owned()),
        },
        ("quiet_hours", Some(hours)) => found(hours.replace('-', " to ")),
        _ => SettingTrial::default(),
    })
}

pub async fn configured_repos(services: &Services) -> Result<Vec<String>> {
    services.home.config.repos()
}

async fn verify_path(services: &Services, repo: Option<&str>, key: &str, value: &Value) -> Result<()> {
    match (key, repo, value.as_str().map(Path::new)) {
        ("clone", Some(repo), Some(path)) => services.clones.verify_clone(repo, path).await,
        ("analysis_root", _, Some(path)) if path.ancestors().any(Path::is_file) => {
            Err(Problem::usage(format!("{} is a file, or inside one.", path.display()), "Choose a folder."))
        }
        _ => Ok(()),
    }
}

pub async fn propose_checks(services: &Services, request: OnRepo) -> Result<Option<CheckProposal>> {
    let Some(name) = checked(request.repo.as_deref())? else { return Ok(None) };
    let followed = (services.boards.awake_pulls()?.into_iter())
        .filter(|(key, _)| key.repo.eq_ignore_ascii_case(name))
        .filter_map(|(key, _)| services.boards.load(&key).or_log())
        .find(|board| board.is_synced && board.is_followed());
    let Some(board) = followed else { return Ok(None) };
    let (branch, history) = services.clones.code(&board).await?;
    Ok(propose::propose_checks(&history, &branch.head))
}
