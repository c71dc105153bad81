//! Settings in `config.toml`: global ones at the top, and a table for each repository that differs.

mod edit;
mod keys;
mod rename;
mod strays;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value, json};
use toml_edit::{DocumentMut, Item, TomlError};

use self::keys::Key;
use super::suppressions::{self, Entry};
use super::{Lock, files, text};
use crate::disk;
use crate::model::{Problem, Result, Settings, Suppression, is_repo_name};

const REPOS: &str = "repos";
const SUPPRESSIONS: &str = "suppressions";

type Level = Map<String, Value>;

/// Every call reads the file again, so an edit by hand or by another process counts at once.
#[derive(Clone, Debug)]
pub struct Config {
    path: PathBuf,
}

impl Config {
    /// `path` is the file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    pub fn settings(&self, repo: Option<&str>) -> Result<Settings> {
        let top = self.load(&self.source()?)?;
        let mut values = self.values(&top, None)?;
        if repo.is_some() {
            values.extend(self.values(&self.level(&top, repo)?, repo)?);
        }
        serde_json::from_value(values.into()).map_err(|error| self.malformed(error))
    }

    /// The value that applies, which is null for an optional one that is not set.
    pub fn get(&self, repo: Option<&str>, key: &str) -> Result<Value> {
        let key = Key::named(key)?;
        check_repo(repo)?;
        let mut settings =
            serde_json::to_value(self.settings(repo)?).map_err(|error| self.malformed(error))?;
        Ok(settings[key.name].take())
    }

    /// Takes the value as it is typed on a command line. No value, or an empty optional one, unsets the key.
    /// But an empty one is kept for a repository that would otherwise inherit a value, so it can have none.
    pub fn set(&self, repo: Option<&str>, key: &str, value: Option<&str>) -> Result<()> {
        let is_given = value.is_some();
        let (name, mut value) = Self::read(repo, key, value)?;
        let key = Key::named(name)?;
        // A global `agent` switches nothing on, so there is nothing to clear.
        if is_given
            && value.is_null()
            && repo.is_some()
            && name != "agent"
            && !self.get(None, name)?.is_null()
        {
            value = "".into();
        }
        // Null has no TOML form, which is what unsets the key.
        let value = value.serialize(toml_edit::ser::ValueSerializer::new()).ok();
        self.update(repo, |level, _| Ok(edit::set(level, key, value)))
    }

    /// Refuses what `set` would refuse. It gives the key's own name, and the value as it would be kept.
    pub fn read(repo: Option<&str>, key: &str, value: Option<&str>) -> Result<(&'static str, Value)> {
        let key = Key::named(key)?;
        let value = value.map(|typed| key.read(&json!(typed), Path::new("."))).transpose()?;
        key.check_scope(repo.is_some())?;
        Ok((key.name, value.unwrap_or_default()))
    }

    /// The repositories that have settings or rules of their own.
    pub fn repos(&self) -> Result<Vec<String>> {
        let top = self.load(&self.source()?)?;
        let tables = top.iter().filter(|(name, _)| name.eq_ignore_ascii_case(REPOS));
        let repos = tables.filter_map(|(_, repos)| repos.as_object()).flatten();
        let in_use = repos.filter(|(name, level)| is_repo_name(name) && **level != json!({}));
        Ok(in_use.map(|(name, _)| name.clone()).collect())
    }

    /// The keys that are set at this level itself.
    pub fn overridden(&self, repo: Option<&str>) -> Result<Vec<String>> {
        let level = self.level(&self.load(&self.source()?)?, repo)?;
        Ok(given(&level, repo.is_some()).map(|(key, _)| key.name.to_owned()).collect())
    }

    /// The person's private rules for a repository.
    pub fn suppressions(&self, repo: &str) -> Result<Vec<Suppression>> {
        self.rules(&self.level(&self.load(&self.source()?)?, Some(repo))?)
    }

    /// Replaces a rule that matches the same feedback.
    pub fn add_suppression(&self, repo: &str, rule: &Suppression) -> Result<()> {
        let rule = suppressions::checked(rule)?;
        self.update(Some(repo), |level, before| {
            if self.rules(before)?.contains(&rule) {
                return Ok(Some(()));
            }
            Ok(edit::remove_rule(level, &rule).and_then(|()| edit::add_rule(level, &rule)))
        })
    }

    pub fn remove_suppression(&self, repo: &str, rule: &Suppression) -> Result<()> {
        let rule = suppressions::checked(rule).unwrap_or_else(|_| rule.clone());
        self.update(Some(repo), |level, _| Ok(edit::remove_rule(level, &rule)))
    }

    fn source(&self) -> Result<String> {
        Ok(files::read(&self.path)?.unwrap_or_default())
    }

    fn load(&self, source: &str) -> Result<Level> {
        let source = text::with_lf(source);
        toml_edit::de::from_str(&source).map_err(|error| {
            let before = error.span().and_then(|span| source.get(..span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            let reason = format!("line {line} is not valid TOML ({})", error.message().trim());
            self.malformed(text::with_hint(reason, &source))
        })
    }

    fn level(&self, top: &Level, repo: Option<&str>) -> Result<Level> {
        let table = |parent: &Level, name: &str| {
            let mut named = parent.iter().filter(|(other, _)| other.eq_ignore_ascii_case(name));
            match (named.next(), named.next()) {
                (None, _) => Ok(Level::new()),
                (Some((_, Value::Object(table))), None) => Ok(table.clone()),
                (Some(_), None) => Err(self.malformed(format!("{name:?} is not a table"))),
                (Some(_), Some(_)) => {
                    Err(self.malformed(format!("{name:?} is there twice, in different case")))
                }
            }
        };
        repo.map_or_else(|| Ok(top.clone()), |repo| table(&table(top, REPOS)?, repo))
    }

    fn values(&self, level: &Level, repo: Option<&str>) -> Result<Level> {
        let place = repo.map(|repo| format!("for {repo}, ")).unwrap_or_default();
        given(level, repo.is_some())
            .map(|(key, value)| match key.read_kept(value, disk::folder_of(&self.path)) {
                Ok(value) => Ok((key.name.to_owned(), value)),
                Err(reason) => Err(self.malformed(format!("{place}{reason}"))),
            })
            .collect()
    }

    fn rules(&self, level: &Level) -> Result<Vec<Suppression>> {
        let listed = level.get(SUPPRESSIONS).cloned().unwrap_or(json!([]));
        let entries: Vec<Entry> = serde_json::from_value(listed)
            // The parser's own words would quote the value.
            .map_err(|_| {
                self.malformed(format!("{SUPPRESSIONS} is not a list of rules, each a table of strings"))
            })?;
        let lacking = |key| self.malformed(format!("one of its {SUPPRESSIONS} has no {key}"));
        entries.into_iter().map(|entry| entry.into_rule().map_err(lacking)).collect()
    }

    /// `change` gets the level to edit and what it held, and gives nothing if it has the wrong shape.
    fn update(
        &self,
        repo: Option<&str>,
        change: impl FnOnce(&mut Item, &Level) -> Result<Option<()>>,
    ) -> Result<()> {
        check_repo(repo)?;
        let _lock = Lock::folder(disk::folder_of(&self.path))?;
        let source = self.source()?;
        let before = self.level(&self.load(&source)?, repo)?;
        let mut document: DocumentMut =
            text::with_lf(&source).parse().map_err(|error: TomlError| self.malformed(error.message()))?;
        let misshapen = || self.malformed(format!("its {REPOS} are not laid out as tables"));
        change(edit::level(&mut document, repo).ok_or_else(misshapen)?, &before)?.ok_or_else(misshapen)?;
        let mut changed = edit::finish(&document);
        if text::ending(&source) == "\r\n" {
            changed = changed.replace('\n', "\r\n");
        }
        if changed == source {
            return Ok(());
        }
        self.load(&changed)?;
        files::write(&self.path, &changed)
    }

    fn malformed(&self, reason: impl std::fmt::Display) -> Problem {
        Problem::malformed(&self.path, reason)
    }
}

/// The settings that a level holds and may hold.
fn given(level: &Level, for_repo: bool) -> impl Iterator<Item = (Key, &Value)> {
    let allowed = keys::ALL.into_iter().filter(move |key| key.check_scope(for_repo).is_ok());
    allowed.filter_map(|key| Some((key, level.iter().rfind(|(name, _)| key.is(name))?.1)))
}

fn check_repo(repo: Option<&str>) -> Result<()> {
    match repo.filter(|repo| !is_repo_name(repo)) {
        Some(repo) => Err(Problem::usage(format!("{repo:?} is not a repository."), "Give it as owner/name.")),
        None => Ok(()),
    }
}
