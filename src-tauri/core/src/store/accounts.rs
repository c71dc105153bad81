//! The hosts that the person signed in to. Their tokens are in the keyring.

use serde::{Deserialize, Serialize};

use super::json_file::JsonFile;
use crate::model::{Host, Result, Viewer};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub host: Host,
    pub viewer: Viewer,
}

pub type Accounts = JsonFile<Vec<Account>>;

impl Accounts {
    pub fn list(&self) -> Result<Vec<Account>> {
        self.read()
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
