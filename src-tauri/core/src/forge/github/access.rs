//! Where a token for GitHub comes from, and what to advise when one is not enough. None of it needs a sign-in.

use std::time::Duration;

use crate::model::{GITHUB_COM, Host, Problem, ProblemCode, Result, Token};
use crate::process::{Environment, Program};

/// The variable in which GitHub's own tools keep a token.
pub const TOKEN_VARIABLE: &str = "GH_TOKEN";
/// The host that is meant where none is named, and the only one that `TOKEN_VARIABLE` is for.
pub const DEFAULT_HOST: &str = GITHUB_COM;
/// What GitHub does not tell the owner of a fine-grained token until a write fails.
const FINE_GRAINED_LIMITS: &str = "A fine-grained token covers the repositories of one owner, and cannot \
        write to other people's public repositories. It needs write access to Contents and Pull requests, to Issues \
        for follow-up issues, and to Workflows for fixes to workflow files. Where that is not enough, \
        sign in with a classic token.";
/// The first version that has `gh auth token`.
const OLDEST_GH: (u32, u32) = (2, 17);
/// Long enough to unlock a keyring.
const LIMIT: Duration = Duration::from_secs(60);

/// The page that makes a token with the scopes that Redress needs.
pub fn new_token_url(web_url: &str) -> String {
    format!("{web_url}/settings/tokens/new?scopes=repo,workflow&description=Redress")
}

/// What this kind of token cannot do, whatever its owner may. A classic token has no such limits.
pub fn token_limits(token: &Token) -> Option<&'static str> {
    token.expose().starts_with("github_pat_").then_some(FINE_GRAINED_LIMITS)
}

/// The next step after GitHub has refused git. `reason` is its words on a push, and is absent for a plain 403.
pub fn git_advice(token: Option<&Token>, reason: Option<&str>) -> Option<&'static str> {
    let limits = token.and_then(token_limits);
    let Some(reason) = reason.map(str::to_lowercase) else { return limits };
    if reason.contains("`workflow` scope") || reason.contains("`workflows` permission") {
        return limits.or(Some(
            "Changing a workflow file needs the `workflow` scope. Make a token with that scope, and sign in again. \
             In a terminal, `gh auth refresh --scopes workflow` makes one.",
));
    }
    ["protected branch", "gh006", "gh013", "rule violation"].iter().any(|sign| reason.contains(sign)).then_some("The branch is protected. Meet the rule that is named, or ask an administrator of the repository.")
}

/// Borrows the login of GitHub's own command-line tool.
pub async fn gh_token(environment: &Environment, host: &Host) -> Result<Token> {
    let signed_out = |cause: String, next_step: &str| Problem::new(ProblemCode::SignedOut, cause, next_step);
    if environment.which("gh").is_none() {
        let next_step = "Paste a token, or install gh from https://cli.github.com. In a terminal, then run `gh auth login`.";
        return Err(signed_out("The GitHub CLI (gh) is not installed.".to_owned(), next_step));
    }
    let gh = Program::new(environment, "gh").args(["auth", "token", "--hostname", &host.name]);
    let output = gh.env("GH_PROMPT_DISABLED", "1").limit(LIMIT).run().await?;
    if output.timed_out {
        let next_step = "Unlock your keyring and try again, or paste a token.";
        return Err(signed_out("gh did not answer within a minute.".to_owned(), next_step));
    }
    if let Some(token) = Token::new(&output.text()).ok().filter(|_| output.succeeded()) {
        return Ok(token);
    }
    // An old gh refuses in several ways, so its version is asked and not its words.
    let version = Program::new(environment, "gh").args(["--version"]).limit(LIMIT).run().await?;
    if let Some((major, minor)) = gh_release(&version.text()).filter(|release| *release < OLDEST_GH) {
        let cause = format!("gh {major}.{minor} is too old to share its login.");
        return Err(signed_out(
            cause,
            "Install gh 2.17 or newer from https://cli.github.com, or paste a token.",
        ));
    }
    let next_step =
        format!("Paste a token. In a terminal, `gh auth login --hostname {}` signs gh in.", host.name);
    Err(signed_out(format!("gh is not signed in to {}.", host.name), &next_step))
}

/// The major and minor version in a text such as `gh version 2.4.0+dfsg1 (2022-03-23)`.
fn gh_release(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.strip_prefix("gh version ")?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    #[tokio::test]
    async fn gh_lends_its_token_or_the_next_step_is_named() {
        let dir = TempDir::new().unwrap();
        let environment = Environment::from_pairs([("PATH", dir.path())]);
        let token = async |host| gh_token(&environment, &Host::parse(host).unwrap()).await;
        assert_eq!(token("github.com").await.unwrap_err().cause, "The GitHub CLI (gh) is not installed.");

        let body = r#"[ "$*" = "auth token --hostname github.com" ] && echo gho_abc"#;
        let plain = Environment::from_pairs([("PATH", "/usr/bin:/bin")]);
        let install = Program::shell(&plain, "cat > gh; chmod +x gh").dir(&dir);
        install.stdin(format!("#!/bin/sh\n{body}\n")).run().await.unwrap();
        assert_eq!(token("github.com").await.unwrap().expose(), "gho_abc");
        let next_step = token("git.example.com").await.unwrap_err().next_step;
        assert_eq!(
            next_step,
            "Paste a token. In a terminal, `gh auth login --hostname git.example.com` signs gh in."
        );
    }
}
