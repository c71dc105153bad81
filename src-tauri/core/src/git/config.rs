//! The person's git settings, as git itself resolves them, and the ones that their clone lends to ours.

use std::path::Path;

use super::remotes::PullBranch;
use super::{Git, Repo, lending, said};
use crate::disk;
use crate::model::{Problem, Result};
use crate::process::Environment;

pub(super) type Setting = (String, String);

/// Keys are as git prints them: the section and the name in lower case.
#[derive(Clone, Default)]
pub(super) struct Config {
    /// In the order in which git reads them, so the last wins.
    settings: Vec<Setting>,
    /// Those that git reads in Redress's clone anyway.
    shared: Vec<Setting>,
}

impl Config {
    pub async fn of_clone(environment: &Environment, clone: &Path) -> Result<Self> {
        let not_a_clone = |reason: String| {
            let cause = format!("{} is not a git clone that Redress can read: {reason}", clone.display());
            Problem::blocked(cause, "Choose the folder of your clone, or clear the `clone` setting.")
        };
        if !clone.is_dir() {
            return Err(not_a_clone("there is no such folder.".to_owned()));
        }
        let found = Git::inside(environment, clone).args(["rev-parse", "--git-dir"]).output().await?;
        if !found.succeeded() {
            return Err(not_a_clone(said(&found)));
        }
        let settings = list(Git::inside(environment, clone)).await?;
        Ok(Self { settings: settings.into_iter().map(|(_, setting)| setting).collect(), ..Self::default() })
    }

    /// The settings that hold in every repository.
    pub async fn global(environment: &Environment) -> Result<Self> {
        Ok(Self { settings: not_local(Git::new(environment)).await?, ..Self::default() })
    }

    /// These settings, and after them `more`.
    pub fn and(&self, more: Vec<Setting>) -> Self {
        Self { settings: [self.settings.clone(), more].concat(), shared: self.shared.clone() }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).last().filter(|value| !value.is_empty())
    }

    pub fn all(&self, key: &str) -> impl Iterator<Item = &str> {
        self.settings.iter().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| git2::Config::parse_bool(value).unwrap_or(true))
    }

    /// The middle part and the value of each `section.<middle>.name`.
    pub fn named(&self, section: &str, name: &str) -> Vec<(&str, &str)> {
        let (start, end) = (format!("{section}."), format!(".{name}"));
        let settings = self.settings.iter();
        settings
            .filter_map(|(key, value)| Some((key.strip_prefix(&start)?.strip_suffix(&end)?, &**value)))
            .collect()
    }

    /// The settings under these prefixes that Redress's clone would not have by itself.
    pub fn lent(&self, prefixes: &[&str]) -> Vec<Setting> {
        let mut lent = self.settings.clone();
        for shared in &self.shared {
            if let Some(index) = lent.iter().position(|setting| setting == shared) {
                lent.remove(index);
            }
        }
        // A lent value is read last, and must not win over a shared one that follows it.
        for (key, _) in lent.clone() {
            let last = |all: &[Setting]| all.iter().rfind(|(name, _)| *name == key).cloned();
            let winner = last(&self.settings).filter(|winner| last(&lent).as_ref() != Some(winner));
            lent.extend(winner);
        }
        lent.retain(|(key, _)| prefixes.iter().any(|prefix| key.starts_with(prefix)));
        lent
    }

    /// The URL that git will really use.
    pub fn rewrite(&self, url: &str, pushing: bool) -> String {
        let by = |name: &str| {
            let rules = self.named("url", name).into_iter().rev();
            let matches =
                rules.filter_map(|(base, prefix)| Some((prefix.len(), base, url.strip_prefix(prefix)?)));
            matches.max_by_key(|(length, ..)| *length).map(|(_, base, rest)| format!("{base}{rest}"))
        };
        by("pushinsteadof").filter(|_| pushing).or_else(|| by("insteadof")).unwrap_or_else(|| url.to_owned())
    }
}

impl Repo {
    /// The linked clone's settings, or else the global ones as they apply to a plain clone of the pull request.
    pub(super) async fn config(&self) -> Result<Config> {
        let shared = not_local(self.git()).await?;
        let has_conditions = shared.iter().any(|(key, _)| key.starts_with("includeif."));
        let settings = match (&self.linked, &self.pull) {
            (Some(clone), _) => Config::of_clone(&self.environment, clone).await?.settings,
            (None, Some(pull)) if has_conditions => self.in_plain_clone(pull).await?,
            (None, _) => shared.clone(),
        };
        let mut config = Config { settings, shared };
        // The old address redirects, and git must follow no redirect while it carries the token.
        for (key, url) in &mut config.settings {
            let is_url = key.starts_with("remote.") && key.ends_with("url") || key.ends_with(".remote");
            if is_url && let Some(current) = super::renaming::current_url(url, &self.former_names) {
                *url = current;
            }
        }
        Ok(config)
    }

    /// Asks git in an empty repository that has the remotes and the branch which `includeIf` may look for.
    async fn in_plain_clone(&self, pull: &PullBranch) -> Result<Vec<Setting>> {
        let scratch = disk::scratch(&self.dir)?;
        let own = scratch.path().join(".git");
        ["objects", "refs"].iter().try_for_each(|name| disk::create_folder(&own.join(name)))?;
        disk::write(&own.join("HEAD"), format!("ref: refs/heads/{}\n", pull.name))?;
        disk::write(&own.join("config"), lending::to_text(&pull.spellings()))?;
        not_local(self.git().env("GIT_DIR", &own)).await
    }
}

async fn not_local(git: Git<'_>) -> Result<Vec<Setting>> {
    let all = list(git).await?.into_iter();
    Ok(all.filter(|(scope, _)| !matches!(scope.as_str(), "local" | "worktree")).map(|(_, it)| it).collect())
}

/// Each setting with its scope.
async fn list(git: Git<'_>) -> Result<Vec<(String, Setting)>> {
    let git = git.without_settings().args(["config", "--list", "--includes", "--show-scope", "-z"]);
    let output = git.run("read its settings").await?;
    let text = String::from_utf8_lossy(&output.stdout);
    let mut fields = text.split('\0');
    let mut settings = Vec::new();
    while let (Some(scope), Some(setting)) = (fields.next(), fields.next()) {
        // A key with no value is a switch that is on.
        let (key, value) = setting.split_once('\n').unwrap_or((setting, "true"));
        settings.push((scope.to_owned(), (key.to_owned(), value.to_owned())));
    }
    Ok(settings)
}
