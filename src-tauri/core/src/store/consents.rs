//! The host for which each of a repository's consents was given, since settings go by `owner/name` alone.

use std::path::PathBuf;

use super::{files, text};
use crate::model::{Result, digest};

pub struct Consents {
    folder: PathBuf,
}

impl Consents {
    pub const SETTINGS: [&str; 3] = ["agent", "agent_unconfined", "trust_code"];

    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn host(&self, repo: &str, setting: &str) -> Result<Option<String>> {
        let host = files::read(&self.path(repo, setting))?;
        Ok(host.map(|host| host.trim().to_owned()).filter(|host| !host.is_empty()))
    }

    pub fn bind(&self, repo: &str, setting: &str, host: Option<&str>) -> Result<()> {
        files::write(&self.path(repo, setting), host.unwrap_or_default())
    }

    /// A consent that follows a rename holds on the host that it was given for.
    pub fn copy(&self, from: &str, to: &str, setting: &str) -> Result<()> {
        match (self.host(from, setting)?, self.host(to, setting)?) {
            (Some(host), None) => self.bind(to, setting, Some(&host)),
            _ => Ok(()),
        }
    }

    /// Whether the key, in any spelling that the settings accept, is a consent.
    pub fn covers(setting: &str) -> bool {
        Self::SETTINGS.iter().any(|it| text::word(it) == text::word(setting))
    }

    fn path(&self, repo: &str, setting: &str) -> PathBuf {
        self.folder.join(digest(&[&repo.to_lowercase(), &text::word(setting)], 32))
    }
}
