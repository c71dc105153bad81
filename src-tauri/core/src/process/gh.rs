//! Borrows the login of GitHub's own command-line tool.

use std::time::Duration;

use super::{Environment, Program};
use crate::model::{Host, Problem, ProblemCode, Result, Token};

/// Long enough to unlock a keyring.
const LIMIT: Duration = Duration::from_secs(60);

pub async fn gh_token(environment: &Environment, host: &Host) -> Result<Token> {
    let signed_out = |cause: String, next_step: &str| Problem::new(ProblemCode::SignedOut, cause, next_step);
    if environment.which("gh").is_none() {
        let next_step = "Install it from https://cli.github.com and run `gh auth login`, or paste a token.";
        return Err(signed_out("The GitHub CLI (gh) is not installed.".to_owned(), next_step));
    }
    let gh = Program::new(environment, "gh").args(["auth", "token", "--hostname", &host.name]);
    let output = gh.env("GH_PROMPT_DISABLED", "1").limit(LIMIT).run().await?;
    if output.timed_out {
        let next_step = "Unlock your keyring and try again, or paste a token.";
        return Err(signed_out("gh did not answer within a minute.".to_owned(), next_step));
    }
    if output.tail.iter().any(|line| line.contains("unknown command")) {
        return Err(signed_out(
            "This gh is too old to share its login.".to_owned(),
            "Update gh, or paste a token.",
        ));
    }
    Token::new(&output.text()).ok().filter(|_| output.succeeded()).ok_or_else(|| {
        let next_step = format!("Run `gh auth login --hostname {}`, or paste a token.", host.name);
        signed_out(format!("gh is not signed in to {}.", host.name), &next_step)
    })
}
