//! Each account's state, and the page on its host that puts it right.

use crate::app::wire::{AccountHealth, AccountView, OnHost, TokenSource, Trouble, TroubleKind};
use crate::app::{App, locked};
use crate::model::{Need, Problem, ProblemCode, Result, Timestamp, Token};
use crate::store::keyring;

impl App {
    pub async fn account_states(&self) -> Result<Vec<AccountHealth>> {
        Ok(self.accounts()?.into_iter().map(|account| self.account_health(account)).collect())
    }

    pub async fn recheck_account(&self, request: OnHost) -> Result<()> {
        self.wake_keyring();
        if let Err(problem) = self.ask_viewer(&request.host).await {
            self.note_account(&request.host, &[problem]);
            self.changed();
            return Ok(());
        }
        self.sync_now().await
    }

    /// Keeps how a host's sync went, for its account's state.
    pub(in crate::app) fn note_account(&self, host: &str, problems: &[Problem]) {
        locked(&self.health.problems).insert(host.to_owned(), problems.to_vec());
        self.tidy_when_due();
    }

    pub(in crate::app) fn forget_account_state(&self, host: &str) {
        locked(&self.health.problems).remove(host);
    }

    pub(in crate::app) async fn kept_token(&self, host: &str) -> Result<Option<Token>> {
        self.health.keyring.unless_refused(keyring::is_open(), keyring::get(host)).await
    }

    /// The person has acted, so the keyring may ask for its password again.
    pub(in crate::app) fn wake_keyring(&self) {
        self.health.keyring.forget();
    }

    /// A rejected token is read from the keyring again, where another program may have replaced it.
    pub(super) async fn ask_viewer(&self, host: &str) -> Result<String> {
        let noted = locked(&self.health.problems).get(host).cloned().unwrap_or_default();
        if noted.iter().any(|problem| problem.code == ProblemCode::SignedOut) {
            locked(&self.logins).retain(|name, login| name != host || login.source != TokenSource::Keyring);
        }
        Ok(self.login(host).await?.forge.viewer().await?.login)
    }

    pub(super) fn account_health(&self, account: AccountView) -> AccountHealth {
        let noted = locked(&self.health.problems).get(&account.host).cloned();
        let scopes = locked(&self.logins).get(&account.host).and_then(|login| login.forge.scopes());
        let url = self.web_url(&account.host);
        let troubles = troubles(noted.as_deref().unwrap_or_default(), scopes.as_deref(), &url);
        AccountHealth { account, url, is_checked: noted.is_some(), troubles }
    }
}

fn troubles(problems: &[Problem], scopes: Option<&[String]>, url: &str) -> Vec<Trouble> {
    let new_token = format!("{url}/settings/tokens/new?scopes=repo,workflow&description=Redress");
    let mut found: Vec<Trouble> = Vec::new();
    for problem in problems.iter().filter(|it| it.retry_at.is_none_or(|until| until > Timestamp::now())) {
        let (kind, link) = match (&problem.needs, problem.code) {
            (Some(Need::Sso { url }), _) => (TroubleKind::Sso, Some(url.clone())),
            (Some(Need::Scope), _) => (TroubleKind::MissingScope, Some(new_token.clone())),
            (None, ProblemCode::SignedOut) => (TroubleKind::TokenRejected, Some(new_token.clone())),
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
    // Without the scope a host only leaves private repositories out, and no request fails.
    let lacks = |scope: &str| scopes.is_some_and(|scopes| !scopes.iter().any(|it| it == scope));
    let (kind, scope, loss) = match (lacks("repo"), lacks("workflow")) {
        _ if found.iter().any(|trouble| trouble.link.as_ref() == Some(&new_token)) => return found,
        (true, _) => {
            (TroubleKind::MissingScope, "repo", "pull requests in private repositories are not seen")
        }
        (false, true) => {
            (TroubleKind::NoWorkflowScope, "workflow", "a fix to a workflow file cannot be pushed")
        }
        (false, false) => return found,
    };
    let problem = Problem::new(
        ProblemCode::Refused,
        format!("The token lacks the `{scope}` scope, so {loss}."),
        format!("Make a token that has it, or run `gh auth refresh --scopes {scope}`, and sign in again."),
    );
    found.push(Trouble { kind, problem, link: Some(new_token) });
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(problems: &[Problem], scopes: Option<&[&str]>) -> Vec<TroubleKind> {
        let scopes: Option<Vec<String>> = scopes.map(|all| all.iter().map(|it| it.to_string()).collect());
        troubles(problems, scopes.as_deref(), "https://git.example").iter().map(|it| it.kind).collect()
    }

    #[test]
    fn an_account_lacks_a_scope_only_where_the_host_lists_scopes() {
        assert_eq!(kinds(&[], None), []);
        assert_eq!(kinds(&[], Some(&["repo", "workflow"])), []);
        assert_eq!(kinds(&[], Some(&["repo"])), [TroubleKind::NoWorkflowScope]);
        assert_eq!(kinds(&[], Some(&["public_repo"])), [TroubleKind::MissingScope]);
        let rejected = Problem::new(ProblemCode::SignedOut, "", "");
        assert_eq!(kinds(&[rejected], Some(&[])), [TroubleKind::TokenRejected]);
    }

    #[test]
    fn an_account_is_rate_limited_only_until_the_limit_ends() {
        let limit =
            |until| Problem { retry_at: Some(until), ..Problem::new(ProblemCode::RateLimited, "", "") };
        assert_eq!(kinds(&[limit(Timestamp::MAX)], None), [TroubleKind::RateLimited]);
        assert_eq!(kinds(&[limit(Timestamp::UNIX_EPOCH)], None), []);
    }
}
