//! The diagnosis as a whole, and its checks of accounts: the keyring, the API and git's way to each host.

use crate::git::Repo;
use crate::model::{Problem, ProblemCode, PullState, Result};
use crate::services::Services;
use crate::store::keyring;
use crate::trace::OrLog;
use crate::wire::{
    AccountView, Diagnosis, Diagnostic, DiagnosticArea as Area, DiagnosticStatus as Status, TokenSource,
    TroubleKind,
};
use crate::workflows::health::logs::check_log;
use crate::workflows::health::queries::{check_queries, try_queries};
use crate::workflows::health::report::finish;
use crate::workflows::health::system::{check_files, check_network, check_programs};

/// It only reads from the hosts, and starts no agent.
pub async fn diagnose(services: &Services) -> Result<Diagnosis> {
    let (mut checks, programs) = tokio::join!(check_hosts(services), check_programs(services));
    checks.extend(check_network(services));
    checks.extend(programs);
    checks.extend(check_files(services));
    checks.extend(check_log());
    let mut secrets = services.home.environment.secrets();
    secrets.extend(services.accounts.tokens_in_use().iter().map(|token| token.expose().to_owned()));
    services.jobs.changed();
    Ok(finish(checks, secrets, services.home.environment.home()))
}

async fn check_hosts(services: &Services) -> Vec<Diagnostic> {
    let accounts = match services.accounts.list() {
        Ok(accounts) => accounts,
        Err(problem) => return vec![Diagnostic::of(Area::Accounts, "Accounts", Err(problem))],
    };
    services.accounts.wake_keyring();
    let each = accounts.iter().map(|account| check_account(services, account.clone()));
    let mut checks: Vec<Diagnostic> = futures::future::join_all(each).await.into_iter().flatten().collect();
    if accounts.is_empty() {
        let next_step = "Sign in first. In a terminal, run `redress auth login` or set REDRESS_TOKEN.";
        let problem = Problem::new(ProblemCode::SignedOut, "You are not signed in.", next_step);
        checks.push(Diagnostic::of(Area::Accounts, "Accounts", Err(problem)));
    }
    checks.push(check_keyring(services, &accounts).await);
    checks
}

async fn check_keyring(services: &Services, accounts: &[AccountView]) -> Diagnostic {
    let kept = accounts.iter().find(|account| account.source == TokenSource::Keyring);
    // A locked keyring says "no such entry" without a prompt, so only a real entry shows that it opens.
    let (read, status, detail) = match kept {
        Some(account) => {
            (services.accounts.kept_token(&account.host).await, Status::Failed, "It can be read.")
        }
        None => (keyring::get("nobody.invalid").await, Status::Warning, "It answers."),
    };
    match read {
        Ok(_) => Diagnostic::new(Area::Accounts, "Keyring", Status::Ok, detail),
        Err(problem) => Diagnostic::troubled(Area::Accounts, "Keyring", status, problem),
    }
}

async fn check_account(services: &Services, account: AccountView) -> Vec<Diagnostic> {
    let host = account.host.clone();
    let source = match account.source {
        TokenSource::Keyring => "the keyring's token",
        TokenSource::Environment => "the environment's token",
        TokenSource::Memory => "a token in memory",
        TokenSource::Sample => "the sample project's account",
    };
    let viewer = services.accounts.ask_viewer(&host).await;
    // Single sign-on shows only when an organisation's pull request is asked for.
    let trial = async {
        viewer.clone()?;
        try_queries(services, &host).await
    };
    let trial = trial.await;
    let problems = trial.as_ref().map_or_else(|problem| vec![problem.clone()], |it| it.problems.clone());
    services.accounts.set_problems(&host, problems);
    let signed_in = viewer.as_ref().ok().map(|login| format!("Signed in as {login}, with {source}."));
    let mut checks =
        Vec::from_iter(signed_in.map(|detail| Diagnostic::of(Area::Accounts, &host, Ok(detail))));
    for trouble in services.accounts.account_health(account).troubles {
        let is_minor = matches!(trouble.kind, TroubleKind::NoWorkflowScope | TroubleKind::Other);
        let status = if is_minor && viewer.is_ok() { Status::Warning } else { Status::Failed };
        checks.push(Diagnostic::troubled(Area::Accounts, &host, status, trouble.problem));
    }
    if viewer.is_ok() && !services.accounts.is_sample() {
        let name = format!("Git to {host}");
        checks.push(match reach_with_git(services, &host).await.transpose() {
            Some(result) => Diagnostic::of(Area::Accounts, &name, result),
            None => Diagnostic::new(Area::Accounts, &name, Status::Untried, "No synced pull request to try."),
        });
    }
    checks.extend(check_queries(&host, trial));
    checks
}

/// Git has its own proxy, certificates and SSH keys, so the API's answer says nothing about it.
async fn reach_with_git(services: &Services, host: &str) -> Result<Option<String>> {
    for key in services.home.cached_keys()?.into_iter().filter(|key| key.host == host) {
        let pull =
            services.home.db.pull(&key)?.filter(|it| it.state == PullState::Open && it.head_repo.is_some());
        let Some(pull) = pull else { continue };
        let data = &services.home.paths.data;
        let scratch = tempfile::tempdir_in(data).map_err(|error| Problem::io("write in", data, &error))?;
        let linked = services.home.config.settings(Some(&key.repo)).or_log().and_then(|it| it.clone);
        let repo = Repo::open(scratch.path().to_owned(), services.home.environment.clone(), linked).await?;
        let remote = services.clones.remote(&pull).await?;
        repo.remote_head(&remote).await?;
        return Ok(Some(format!("It can read {}.", remote.repo.name)));
    }
    Ok(None)
}
