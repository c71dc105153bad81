//! `agent`, `agent_unconfined` and `trust_code` hold on one host, since the same name elsewhere is another repository.

use std::collections::BTreeSet;

use crate::model::{Problem, PullKey, Result};
use crate::services::agents::Agents;
use crate::store::Consents;
use crate::trace::OrLog;

impl Agents {
    /// A global `agent` only names the default: code goes to an agent once it is set for the repository.
    pub fn command_of(&self, key: &PullKey) -> Result<String> {
        let repo = &key.repo;
        let is_own = self.home.config.overridden(Some(repo))?.iter().any(|key| key == "agent");
        let agent = self.home.config.settings(Some(repo))?.agent.filter(|_| is_own).ok_or_else(|| {
            Problem::blocked(
                format!("No agent is switched on for {repo}."),
                format!(
                    "Switch one on in its settings. In a terminal, run `redress config set --repo {repo} agent NAME`."
                ),
            )
        })?;
        self.check_host(key, "agent").map(|()| agent)
    }

    /// Fails unless the consent `setting`, which is on, was given for this pull request's host. A consent that names no
    /// host yet is bound to this one, unless several hosts have a repository of that name.
    pub fn check_host(&self, key: &PullKey, setting: &str) -> Result<()> {
        let (repo, host) = (&key.repo, &key.host);
        let cause = match self.home.consents().host(repo, setting)? {
            _ if key.is_local() => return Ok(()),
            Some(bound) if bound.eq_ignore_ascii_case(host) => return Ok(()),
            Some(bound) => format!("`{setting}` was set for {repo} on {bound}, and this one is on {host}."),
            None if self.hosts_of(repo)?.iter().all(|known| known.eq_ignore_ascii_case(host)) => {
                return self.home.consents().bind(repo, setting, Some(host));
            }
            None => format!("{repo} is on several hosts, and `{setting}` holds on only one."),
        };
        let command = format!("redress config set --repo {repo} {setting} VALUE");
        Err(Problem::blocked(
            cause,
            format!(
                "Set it again while only {host} is signed in. In a terminal, run `{command}` with REDRESS_HOST set to {host}."
            ),
        ))
    }

    /// Binds a consent that was just set to the only signed-in host, or else to the only host that has the repository.
    pub fn bind_consent(&self, repo: Option<&str>, setting: &str) -> Result<()> {
        let Some(repo) = repo.filter(|_| Consents::covers(setting)) else { return Ok(()) };
        let mut hosts = self.accounts.hosts().or_log().unwrap_or_default();
        if hosts.len() > 1 {
            let known = self.hosts_of(repo)?;
            hosts.retain(|host| known.contains(host));
        }
        let only = hosts.first().filter(|_| hosts.len() == 1);
        self.home.consents().bind(repo, setting, only.map(String::as_str))
    }

    fn hosts_of(&self, repo: &str) -> Result<BTreeSet<String>> {
        let is_it = |key: &PullKey| !key.is_local() && key.repo.eq_ignore_ascii_case(repo);
        Ok(self.home.cached_keys()?.into_iter().filter(is_it).map(|key| key.host).collect())
    }
}
