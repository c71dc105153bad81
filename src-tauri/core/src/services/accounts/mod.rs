//! Accounts: where each host's token comes from, and the forge that it opens.

mod allowance;
pub mod health;
mod keyring_backoff;
pub mod local;

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Serialize;

use super::jobs::Jobs;
use crate::forge::{Forge, GitHub, SAMPLE_HOST, access};
use crate::home::Home;
use crate::log::locked;
use crate::model::{Host, Problem, ProblemCode, Result, Token, Viewer};
use crate::rules::credentials::Known;
use crate::store::{Account, Accounts as KeptAccounts, Stamps, keyring};
use crate::trace::OrLog;
use crate::wire::{AccountView, SignIn, TokenSource};

pub struct Accounts {
    home: Arc<Home>,
    jobs: Arc<Jobs>,
    /// Stands in for every account in the sample project.
    sample: Option<Arc<dyn Forge>>,
    logins: Mutex<HashMap<String, Login>>,
    /// A host that has been neither synced nor checked is absent.
    states: Mutex<HashMap<String, health::HostState>>,
    keyring: keyring_backoff::KeyringBackoff,
    syncing: tokio::sync::Mutex<()>,
    is_syncing: AtomicBool,
}

/// An account that is ready for use. It is kept, because its forge remembers pacing and rate limits.
#[derive(Clone)]
pub struct Login {
    pub forge: Arc<dyn Forge>,
    pub token: Option<Token>,
    pub viewer: Option<Viewer>,
    pub source: TokenSource,
    /// Absent for the sample project, which has no real host.
    host: Option<Host>,
    /// What `Stamps::last` said before the token was read. Another value means that the token is out of date.
    since: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct AccountStatus {
    #[serde(flatten)]
    pub account: AccountView,
    /// Why the account's token does not work now.
    pub problem: Option<Problem>,
}

impl Accounts {
    pub fn new(home: Arc<Home>, jobs: Arc<Jobs>, sample: Option<Arc<dyn Forge>>) -> Self {
        let (logins, states, keyring, syncing, is_syncing) = Default::default();
        Self { home, jobs, sample, logins, states, keyring, syncing, is_syncing }
    }

    pub fn is_sample(&self) -> bool {
        self.sample.is_some()
    }

    pub fn tokens_in_use(&self) -> Vec<Token> {
        locked(&self.logins).values().filter_map(|login| login.token.clone()).collect()
    }

    fn connect(&self, host: &Host, token: &Token) -> Result<Arc<dyn Forge>> {
        let (environment, limits) = (&self.home.environment, self.home.paths.data.join("limits"));
        environment.withhold(token.expose());
        Ok(Arc::new(GitHub::new(host.clone(), token.clone(), environment, Some(&limits))?))
    }

    pub fn list(&self) -> Result<Vec<AccountView>> {
        if self.sample.is_some() {
            let (host, login) = (SAMPLE_HOST.to_owned(), Some("me".to_owned()));
            return Ok(vec![AccountView { host, login, source: TokenSource::Sample }]);
        }
        let kept = self.kept_accounts().list()?.into_iter();
        let mut found =
            Vec::from_iter(kept.map(|it| (it.host.name, Some(it.viewer.login), TokenSource::Keyring)));
        found.extend(
            self.token_from_environment()?.map(|(host, _)| (host.name, None, TokenSource::Environment)),
        );
        for (host, login) in self.current_logins()?.clone() {
            found.push((host, login.viewer.map(|viewer| viewer.login), login.source));
        }
        // Of a host's entries the last counts: a login in use, else the environment's token, else the keyring's.
        let view =
            |(host, login, source): (String, _, _)| (host.clone(), AccountView { host, login, source });
        let mut accounts = BTreeMap::from_iter(found.into_iter().map(view));
        let only = self.host_from_environment()?.and_then(|only| accounts.remove(&only.name));
        Ok(only.map_or_else(|| accounts.into_values().collect(), |only| vec![only]))
    }

    pub fn hosts(&self) -> Result<Vec<String>> {
        Ok(self.list()?.into_iter().map(|account| account.host).collect())
    }

    pub async fn forge(&self, host: &str) -> Result<Arc<dyn Forge>> {
        Ok(self.login(host).await?.forge)
    }

    /// Asks each host whether its token still works.
    pub async fn check_accounts(&self) -> Result<Vec<AccountStatus>> {
        let mut statuses = Vec::new();
        for mut account in self.list()? {
            let viewer = async { self.forge(&account.host).await?.viewer().await }.await;
            account.login = viewer.as_ref().ok().map(|viewer| viewer.login.clone()).or(account.login);
            statuses.push(AccountStatus { account, problem: viewer.err() });
        }
        Ok(statuses)
    }

    /// Keeps the token only once the host has accepted it.
    pub async fn sign_in(&self, request: SignIn) -> Result<Viewer> {
        let host = Host::parse(&request.host)?;
        let token = match &request.token {
            Some(text) => Token::new(text)?,
            None => access::gh_token(&self.home.environment, &host).await?,
        };
        let forge = self.connect(&host, &token)?;
        let viewer = forge.viewer().await?;
        let source = if request.in_memory { TokenSource::Memory } else { TokenSource::Keyring };
        if !request.in_memory {
            keyring::set(&host.name, &token).await?;
            self.kept_accounts().put(&Account { host: host.clone(), viewer: viewer.clone() })?;
            self.sign_ins().record(&host.name)?;
        }
        let login = Login {
            forge,
            token: Some(token),
            viewer: Some(viewer.clone()),
            source,
            host: Some(host.clone()),
            since: self.sign_ins().last(&host.name)?,
        };
        self.forget_account_state(&host.name);
        locked(&self.logins).insert(host.name, login);
        self.jobs.changed();
        Ok(viewer)
    }

    /// Forgets the token. Decisions and unpublished work stay.
    pub async fn sign_out(&self, host: &str) -> Result<()> {
        let name = Host::parse(host)?.name;
        let is_kept = self.kept_accounts().list()?.iter().any(|account| account.host.name == name);
        // A token in memory goes even if the keyring is locked.
        let was_used = locked(&self.logins).remove(&name).is_some();
        self.forget_account_state(&name);
        let deleted = if is_kept { keyring::delete(&name).await } else { Ok(()) };
        let removed = deleted.and_then(|()| self.kept_accounts().remove(&name));
        // A window may hold a token that was never kept, and lets go of that too.
        let recorded = self.sign_ins().record(&name);
        self.jobs.changed();
        removed.and(recorded)?;
        if !is_kept && self.token_from_environment()?.is_some_and(|(host, _)| host.name == name) {
            let cause =
                format!("The token for {name} comes from the environment, so Redress does not keep it.");
            return Err(Problem::blocked(
                cause,
                format!("Unset REDRESS_TOKEN and {}.", access::TOKEN_VARIABLE),
            ));
        }
        if is_kept || was_used { Ok(()) } else { Err(signed_out(&name)) }
    }

    /// The host that `owner/repo#7` and `auth` mean.
    pub fn default_host(&self) -> Result<String> {
        if let Some(host) = self.host_from_environment()?.filter(|_| self.sample.is_none()) {
            return Ok(host.web_url());
        }
        Ok(match self.list()?.as_slice() {
            [only] => only.host.clone(),
            _ => access::DEFAULT_HOST.to_owned(),
        })
    }

    pub async fn login(&self, host: &str) -> Result<Login> {
        if let Some(forge) = &self.sample {
            let (token, viewer, host, since) = Default::default();
            return Ok(Login {
                forge: forge.clone(),
                token,
                viewer,
                source: TokenSource::Sample,
                host,
                since,
            });
        }
        if let Some(login) = self.current_logins()?.get(host) {
            return Ok(login.clone());
        }
        let since = self.sign_ins().last(host)?;
        let (address, token, viewer, source) = match self.token_from_environment()? {
            Some((given, token)) if given.name == host => (given, token, None, TokenSource::Environment),
            Some(_) | None => {
                let account =
                    self.kept_accounts().list()?.into_iter().find(|account| account.host.name == host);
                let account = account.ok_or_else(|| signed_out(host))?;
                let token = self.kept_token(host).await?.ok_or_else(|| signed_out(host))?;
                (account.host, token, Some(account.viewer), TokenSource::Keyring)
            }
        };
        let forge = self.connect(&address, &token)?;
        let login = Login { forge, token: Some(token), viewer, source, host: Some(address), since };
        Ok(locked(&self.logins).entry(host.to_owned()).or_insert(login).clone())
    }

    /// The logins, without those whose host another process has signed in to or out of since.
    fn current_logins(&self) -> Result<MutexGuard<'_, HashMap<String, Login>>> {
        let mut logins = locked(&self.logins);
        for (host, login) in logins.clone() {
            if self.sign_ins().last(&host)? != login.since && login.source != TokenSource::Environment {
                logins.remove(&host);
                self.forget_account_state(&host);
            }
        }
        Ok(logins)
    }

    /// Every token in use or in the environment, and those of the keyring if it gives them with no prompt.
    pub async fn known_tokens(&self) -> Result<Known> {
        let logins = self.current_logins()?.clone();
        let mut tokens = self.tokens_in_use();
        let mut unread = self.kept_accounts().list()?;
        unread
            .retain(|it| logins.get(&it.host.name).is_none_or(|login| login.source != TokenSource::Keyring));
        if !unread.is_empty() && keyring::is_open().await {
            for account in unread {
                // Another account's trouble is shown with that account, and must not stop this one's work.
                tokens.extend(keyring::get(&account.host.name).await.or_log().flatten());
            }
        }
        tokens.iter().for_each(|token| self.home.environment.withhold(token.expose()));
        Ok(Known::new(tokens.iter().map(Token::expose).chain(self.home.environment.tokens())))
    }

    /// The host's login if a request has needed it. Asking never makes the keyring prompt.
    pub fn login_in_use(&self, host: &str) -> Option<Login> {
        locked(&self.logins).get(host).cloned()
    }

    /// What the person should know of the token that they have just signed in with.
    pub fn token_limits(&self, host: &str) -> Option<&'static str> {
        access::token_limits(&self.login_in_use(host)?.token?)
    }

    pub fn web_url(&self, name: &str) -> String {
        let used = locked(&self.logins).get(name).and_then(|login| login.host.clone());
        let kept = self.kept_accounts().list().or_log().into_iter().flatten().map(|account| account.host);
        let mut known = used.into_iter().chain(self.host_from_environment().or_log().flatten()).chain(kept);
        known.find(|host| host.name == name).map_or_else(|| format!("https://{name}"), |host| host.web_url())
    }

    fn host_from_environment(&self) -> Result<Option<Host>> {
        self.variable("REDRESS_HOST").map(Host::parse).transpose()
    }

    fn token_from_environment(&self) -> Result<Option<(Host, Token)>> {
        let host = self.host_from_environment()?.map_or_else(|| Host::parse(access::DEFAULT_HOST), Ok)?;
        let from_gh = self.variable(access::TOKEN_VARIABLE).filter(|_| host.name == access::DEFAULT_HOST);
        let token = self.variable("REDRESS_TOKEN").or(from_gh).map(Token::new).transpose()?;
        Ok(token.map(|token| (host, token)))
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.home.environment.get(name).filter(|value| !value.trim().is_empty())
    }

    pub fn sign_ins(&self) -> Stamps {
        Stamps::new(self.home.paths.data.join("sign-ins"))
    }

    fn kept_accounts(&self) -> KeptAccounts {
        KeptAccounts::new(self.home.paths.data.join("accounts.json"))
    }
}

pub fn signed_out(host: &str) -> Problem {
    Problem::new(
        ProblemCode::SignedOut,
        format!("You are not signed in to {host}."),
        "Sign in first. In a terminal, run `redress auth login` or set REDRESS_TOKEN.",
    )
}
