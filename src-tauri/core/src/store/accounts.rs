//! The hosts that the person signed in to. Their tokens are in the keyring.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Lock, files};
use crate::model::{Host, Problem, Result, Viewer};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub host: Host,
    pub viewer: Viewer,
}

#[derive(Clone, Debug)]
pub struct Accounts {
    path: PathBuf,
}

impl Accounts {
    /// `path` is a JSON file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    pub fn list(&self) -> Result<Vec<Account>> {
        match files::read(&self.path)?.filter(|source| !source.trim().is_empty()) {
            Some(source) => {
                serde_json::from_str(&source).map_err(|error| Problem::malformed(&self.path, error))
            }
            None => Ok(Vec::new()),
        }
    }

    /// Replaces the host's account, if it has one.
    pub fn put(&self, account: &Account) -> Result<()> {
        self.update(|accounts| {
            match accounts.iter_mut().find(|other| other.host.name.eq_ignore_ascii_case(&account.host.name)) {
                Some(other) => *other = account.clone(),
                None => accounts.push(account.clone()),
            }
        })
    }

    pub fn remove(&self, host_name: &str) -> Result<()> {
        self.update(|accounts| accounts.retain(|account| !account.host.name.eq_ignore_ascii_case(host_name)))
    }

    fn update(&self, change: impl FnOnce(&mut Vec<Account>)) -> Result<()> {
        let _lock = Lock::folder(files::folder_of(&self.path))?;
        let before = self.list()?;
        let mut accounts = before.clone();
        change(&mut accounts);
        if accounts == before {
            return Ok(());
        }
        files::write(&self.path, &format!("{:#}\n", serde_json::json!(accounts)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_has_one_account() {
        let dir = tempfile::tempdir().unwrap();
        let accounts = Accounts::new(dir.path().join("new/accounts.json"));
        let account = |host, login: &str| Account {
            host: Host::parse(host).unwrap(),
            viewer: Viewer { login: login.into(), ..Viewer::default() },
        };
        assert_eq!(accounts.list().unwrap(), []);
        for (host, login) in [("github.com", "old"), ("git.example", "me"), ("github.com", "me")] {
            accounts.put(&account(host, login)).unwrap();
        }
        assert_eq!(accounts.list().unwrap(), [account("github.com", "me"), account("git.example", "me")]);
        accounts.remove("GitHub.com").unwrap();
        assert_eq!(accounts.list().unwrap(), [account("git.example", "me")]);
    }
}
