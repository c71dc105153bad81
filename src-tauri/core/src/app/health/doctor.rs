//! The diagnosis as a whole, and its checks of accounts: the keyring, the API and git's way to each host.

use super::report;
use crate::app::wire::{
    AccountView, Diagnosis, Diagnostic, DiagnosticArea as Area, DiagnosticStatus as Status, TokenSource,
    TroubleKind,
};
use crate::app::{App, locked};
use crate::git::Repo;
use crate::model::{Problem, ProblemCode, PullState, Result};
use crate::store::keyring;

impl Diagnostic {
    pub(super) fn new(area: Area, name: &str, status: Status, detail: impl Into<String>) -> Self {
        Self { area, name: name.to_owned(), status, detail: detail.into(), remedy: None }
    }

    pub(super) fn troubled(area: Area, name: &str, status: Status, problem: Problem) -> Self {
        Self { remedy: Some(problem.next_step), ..Self::new(area, name, status, problem.cause) }
    }

    pub(super) fn of(area: Area, name: &str, result: Result<String>) -> Self {
        match result {
            Ok(detail) => Self::new(area, name, Status::Ok, detail),
            Err(problem) => Self::troubled(area, name, Status::Failed, problem),
        }
    }
}

impl App {
    /// It only reads from the hosts, and starts no agent.
    pub async fn diagnose(&self) -> Result<Diagnosis> {
        let (mut checks, programs) = tokio::join!(self.check_hosts(), self.check_programs());
        checks.extend(self.check_network());
        checks.extend(programs);
        checks.extend(self.check_files());
        let mut secrets = self.environment.secrets();
        let logins = locked(&self.logins).clone();
        secrets.extend(logins.values().filter_map(|it| Some(it.token.as_ref()?.expose().to_owned())));
        self.changed();
        Ok(report::finish(checks, secrets, self.environment.home()))
    }

    async fn check_hosts(&self) -> Vec<Diagnostic> {
        let accounts = match self.accounts() {
            Ok(accounts) => accounts,
            Err(problem) => return vec![Diagnostic::of(Area::Accounts, "Accounts", Err(problem))],
        };
        self.wake_keyring();
        let each = accounts.iter().map(|account| self.check_account(account.clone()));
        let mut checks: Vec<Diagnostic> =
            futures::future::join_all(each).await.into_iter().flatten().collect();
        if accounts.is_empty() {
            let next_step = "Sign in from the window or with `redress auth login`, or set REDRESS_TOKEN.";
            let problem = Problem::new(ProblemCode::SignedOut, "You are not signed in.", next_step);
            checks.push(Diagnostic::of(Area::Accounts, "Accounts", Err(problem)));
        }
        checks.push(self.check_keyring(&accounts).await);
        checks
    }

    async fn check_keyring(&self, accounts: &[AccountView]) -> Diagnostic {
        let kept = accounts.iter().find(|account| account.source == TokenSource::Keyring);
        // A locked keyring says "no such entry" without a prompt, so only a real entry shows that it opens.
        let (read, status, detail) = match kept {
            Some(account) => (self.kept_token(&account.host).await, Status::Failed, "It can be read."),
            None => (keyring::get("nobody.invalid").await, Status::Warning, "It answers."),
        };
        match read {
            Ok(_) => Diagnostic::new(Area::Accounts, "Keyring", Status::Ok, detail),
            Err(problem) => Diagnostic::troubled(Area::Accounts, "Keyring", status, problem),
        }
    }

    async fn check_account(&self, account: AccountView) -> Vec<Diagnostic> {
        let host = account.host.clone();
        let source = match account.source {
            TokenSource::Keyring => "the keyring's token",
            TokenSource::Environment => "the environment's token",
            TokenSource::Memory => "a token in memory",
            TokenSource::Sample => "the sample project's account",
        };
        let viewer = self.ask_viewer(&host).await;
        let problems = match &viewer {
            Ok(_) => self.listing_problems(&host).await.unwrap_or_else(|problem| vec![problem]),
            Err(problem) => vec![problem.clone()],
        };
        locked(&self.health.problems).insert(host.clone(), problems);
        let signed_in = viewer.as_ref().ok().map(|login| format!("Signed in as {login}, with {source}."));
        let mut checks =
            Vec::from_iter(signed_in.map(|detail| Diagnostic::of(Area::Accounts, &host, Ok(detail))));
        for trouble in self.account_health(account).troubles {
            let is_minor = matches!(trouble.kind, TroubleKind::NoWorkflowScope | TroubleKind::Other);
            let status = if is_minor && viewer.is_ok() { Status::Warning } else { Status::Failed };
            checks.push(Diagnostic::troubled(Area::Accounts, &host, status, trouble.problem));
        }
        if viewer.is_ok() && self.sample.is_none() {
            let name = format!("Git to {host}");
            checks.push(match self.reach_with_git(&host).await.transpose() {
                Some(result) => Diagnostic::of(Area::Accounts, &name, result),
                None => {
                    Diagnostic::new(Area::Accounts, &name, Status::Unused, "No synced pull request to try.")
                }
            });
        }
        checks
    }

    /// Single sign-on shows only when an organisation's pull request is asked for.
    async fn listing_problems(&self, host: &str) -> Result<Vec<Problem>> {
        Ok(self.login(host).await?.forge.survey(true, &[]).await?.problems)
    }

    /// Git has its own proxy, certificates and SSH keys, so the API's answer says nothing about it.
    async fn reach_with_git(&self, host: &str) -> Result<Option<String>> {
        for (key, _) in self.db.pull_versions()?.into_iter().filter(|(key, _)| key.host == host) {
            let pull = self.db.pull(&key)?.filter(|it| it.state == PullState::Open && it.head_repo.is_some());
            let Some(pull) = pull else { continue };
            let data = &self.paths.data;
            let scratch =
                tempfile::tempdir_in(data).map_err(|error| Problem::io("write in", data, &error))?;
            let linked = self.config.settings(Some(&key.repo)).ok().and_then(|settings| settings.clone);
            let repo = Repo::open(scratch.path().to_owned(), self.environment.clone(), linked).await?;
            let remote = self.remote(&pull).await?;
            repo.remote_head(&remote).await?;
            return Ok(Some(format!("It can read {}.", remote.repo.name)));
        }
        Ok(None)
    }
}
