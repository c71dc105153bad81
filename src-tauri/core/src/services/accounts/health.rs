//! How each account's syncing goes, and the page on its host that puts a trouble right.

use std::sync::atomic::Ordering;

use super::allowance::Allowance;
use crate::forge::access;
use crate::log::locked;
use crate::model::{Need, Problem, ProblemCode, Result, Timestamp, Token};
use crate::services::accounts::Accounts;
use crate::store::keyring;
use crate::trace::OrLog;
use crate::wire::{AccountHealth, AccountView, SyncState, TokenSource, Trouble, TroubleKind};

#[derive(Default)]
pub(super) struct HostState {
    /// The problems that the host's last sync or check ran into.
    problems: Vec<Problem>,
    allowance: Allowance,
}

impl Accounts {
    pub async fn lock_syncing(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.syncing.lock().await
    }

    /// Whether the window shows a sync as running. A poll shows only once it has found something.
    pub fn is_syncing(&self) -> bool {
        self.is_syncing.load(Ordering::Relaxed)
    }

    /// Answers with what `is_syncing` was before.
    pub fn set_syncing(&self, is_syncing: bool) -> bool {
        self.is_syncing.swap(is_syncing, Ordering::Relaxed)
    }

    pub fn set_problems(&self, host: &str, problems: Vec<Problem>) {
        locked(&self.states).entry(host.to_owned()).or_default().problems = problems;
    }

    pub fn sync_problems(&self) -> Vec<Problem> {
        self.hosts().or_log().iter().flatten().filter_map(|host| self.problems(host)).flatten().collect()
    }

    pub fn has_been_tried(&self, host: &str) -> bool {
        self.problems(host).is_some()
    }

    /// Whether a poll may ask the host. GitHub blocks an account that keeps sending a bad token, so polls never retry one.
    pub fn is_due(&self, host: &str) -> bool {
        let now = self.home.now();
        let stops =
            |it: &Problem| it.code == ProblemCode::SignedOut || it.retry_at.is_some_and(|at| at > now);
        locked(&self.states)
            .get(host)
            .is_none_or(|it| !it.problems.iter().any(stops) && it.allowance.allows(now))
    }

    /// Counts what `poll` costs against the host's allowance, and rests the host when little of its rate limit is left.
    pub async fn within_allowance(
        &self,
        host: &str,
        poll: impl Future<Output = Result<Vec<Problem>>>,
    ) -> Result<Vec<Problem>> {
        let forge = self.forge(host).await?;
        let before = forge.budget().await.spent;
        let polled = poll.await;
        let (budget, now) = (forge.budget().await, self.home.now());
        let cost = budget.spent.saturating_sub(before);
        locked(&self.states).entry(host.to_owned()).or_default().allowance.spend(cost, now);
        let cause =
            format!("Little is left of your rate limit on {host}, so polling rests to leave it to you.");
        let resting =
            Problem::new(ProblemCode::RateLimited, cause, "Syncing by hand and publishing still work.");
        let retry_at = budget.low_until.filter(|until| *until > now);
        let resting = retry_at.is_some().then_some(Problem { retry_at, ..resting });
        Ok(polled?.into_iter().chain(resting).collect())
    }

    fn problems(&self, host: &str) -> Option<Vec<Problem>> {
        locked(&self.states).get(host).map(|state| state.problems.clone())
    }

    pub async fn account_states(&self) -> Result<Vec<AccountHealth>> {
        Ok(self.list()?.into_iter().map(|account| self.account_health(account)).collect())
    }

    pub fn forget_account_state(&self, host: &str) {
        locked(&self.states).remove(host);
    }

    pub async fn kept_token(&self, host: &str) -> Result<Option<Token>> {
        self.keyring.unless_refused(keyring::is_open(), keyring::get(host)).await
    }

    /// The person has acted, so the keyring may ask for its password again.
    pub fn wake_keyring(&self) {
        self.keyring.forget();
    }

    /// A rejected token is read from the keyring again, where another program may have replaced it.
    pub async fn ask_viewer(&self, host: &str) -> Result<String> {
        let noted = self.problems(host).unwrap_or_default();
        if noted.iter().any(|problem| problem.code == ProblemCode::SignedOut) {
            locked(&self.logins).retain(|name, login| name != host || login.source != TokenSource::Keyring);
        }
        Ok(self.forge(host).await?.viewer().await?.login)
    }

    pub fn account_health(&self, account: AccountView) -> AccountHealth {
        let noted = self.problems(&account.host);
        let of_token = self.login_in_use(&account.host).and_then(|login| login.forge.token_trouble());
        let url = self.web_url(&account.host);
        let new_token = access::new_token_url(&url);
        let troubles = troubles(noted.as_deref().unwrap_or_default(), of_token, &new_token, self.home.now());
        AccountHealth { account, url, is_checked: noted.is_some(), troubles }
    }

    pub fn sync_state(&self) -> Result<SyncState> {
        let times: Vec<_> =
            self.hosts()?.iter().map(|host| self.home.db.synced_at(host)).collect::<Result<_>>()?;
        Ok(SyncState {
            synced_at: times.into_iter().min().flatten(),
            is_running: self.is_syncing(),
            problems: self.sync_problems(),
        })
    }
}

fn troubles(
    problems: &[Problem],
    of_token: Option<Trouble>,
    new_token: &str,
    now: Timestamp,
) -> Vec<Trouble> {
    let mut found: Vec<Trouble> = Vec::new();
    for problem in problems.iter().filter(|it| it.retry_at.is_none_or(|until| until > now)) {
        let (kind, link) = match (&problem.needs, problem.code) {
            (Some(Need::Sso { url }), _) => (TroubleKind::Sso, Some(url.clone())),
            (Some(Need::Scope), _) => (TroubleKind::MissingScope, Some(new_token.to_owned())),
            (None, ProblemCode::SignedOut) => (TroubleKind::TokenRejected, Some(new_token.to_owned())),
            (None, ProblemCode::Keyring) => (TroubleKind::Keyring, None),
            (None, ProblemCode::Unreachable) => (TroubleKind::Unreachable, None),
            (None, ProblemCode::RateLimited) => (TroubleKind::RateLimited, None),
            (None, _) => (TroubleKind::Other, None),
        };
        // Every pull request of an organisation meets the same refusal, which one visit puts right.
        if !found.iter().any(|other| other.problem == *problem || link.is_some() && other.link == link) {
            found.push(Trouble { kind, problem: problem.clone(), link });
        }
    }
    found.extend(of_token.filter(|trouble| found.iter().all(|other| other.link != trouble.link)));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(problems: &[Problem], of_token: Option<Trouble>) -> Vec<TroubleKind> {
        troubles(problems, of_token, "new-token", Timestamp::now()).iter().map(|it| it.kind).collect()
    }

    #[test]
    fn a_token_that_must_be_replaced_is_one_trouble() {
        let problem = Problem::blocked("", "");
        let lack = Trouble { kind: TroubleKind::MissingScope, problem, link: Some("new-token".to_owned()) };
        assert_eq!(kinds(&[], Some(lack.clone())), [TroubleKind::MissingScope]);
        let rejected = Problem::new(ProblemCode::SignedOut, "", "");
        assert_eq!(kinds(&[rejected], Some(lack)), [TroubleKind::TokenRejected]);
    }

    #[test]
    fn an_account_is_rate_limited_only_until_the_limit_ends() {
        let limit =
            |until| Problem { retry_at: Some(until), ..Problem::new(ProblemCode::RateLimited, "", "") };
        assert_eq!(kinds(&[limit(Timestamp::MAX)], None), [TroubleKind::RateLimited]);
        assert_eq!(kinds(&[limit(Timestamp::UNIX_EPOCH)], None), []);
    }
}
