//! `redress auth`: signing in and out.

use std::io::{self, Read};

use clap::{Args, Subcommand};
use redress_core::model::{Host, Problem, ProblemCode, Result};
use redress_core::wire::SignIn;

use crate::context::{Context, interrupted};
use crate::page::{Page, word};
use crate::{Report, prompt};

/// Far more than any token, so that the wrong file on standard input is refused at once.
const MAX_TOKEN_BYTES: u64 = 16 << 10;

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Keep a token in the system keyring
    Login {
        /// A name or a base URL
        #[arg(long)]
        host: Option<String>,
        /// Read the token from standard input
        #[arg(long, conflicts_with = "gh")]
        with_token: bool,
        /// Use the token of your gh login
        #[arg(long)]
        gh: bool,
    },
    /// Check that each account's token works
    Status,
    /// Remove a token from the keyring
    Logout {
        /// A name or a base URL
        #[arg(long)]
        host: Option<String>,
    },
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let app = &context.app;
    let or_default = |host: Option<String>| host.map_or_else(|| app.default_host(), Ok);
    match arguments.action {
        Action::Status => status(context).await,
        Action::Login { .. } | Action::Logout { .. } if context.is_sample => {
            Err(Problem::usage("The sample project has no account.", "Leave out --sample."))
        }
        Action::Login { host, with_token, gh } => {
            let host = or_default(host)?;
            let name = Host::parse(&host)?.name;
            let token = if gh { None } else { Some(read_token(&name, with_token).await?) };
            let signing_in = app.sign_in(SignIn { host, token, in_memory: false });
            let login = context.progress.during("Sign in", signing_in).await?.login;
            let mut page = Page::of(format!("Signed in to {name} as {login}."));
            let limits = app.token_limits(&name);
            limits.into_iter().for_each(|limits| page.line(limits));
            Ok(Report::new(page).with("host", name).with("login", login).with("limits", limits))
        }
        Action::Logout { host } => {
            let name = Host::parse(&or_default(host)?)?.name;
            app.sign_out(&name).await?;
            Ok(Report::of(format!("Signed out of {name}.")).with("host", name))
        }
    }
}

async fn status(context: &Context) -> Result<Report> {
    let accounts = context.progress.during("Check your accounts", context.app.check_accounts()).await?;
    let mut problems: Vec<Problem> = accounts.iter().filter_map(|status| status.problem.clone()).collect();
    let mut page = Page::default();
    for account in accounts.iter().filter(|status| status.problem.is_none()).map(|status| &status.account) {
        let (login, source) = (word(&account.login), word(account.source));
        page.line(format!("Signed in to {} as {login} ({source}).", account.host));
    }
    let has_working = problems.len() < accounts.len();
    if accounts.is_empty() {
        let next_step = "Sign in with `redress auth login`, or set REDRESS_TOKEN.";
        problems.push(Problem::new(ProblemCode::SignedOut, "You are not signed in.", next_step));
    }
    Ok(Report::new(page).with("accounts", accounts).failing(problems, has_working))
}

async fn read_token(host: &str, is_piped: bool) -> Result<String> {
    let read = match is_piped {
        true => {
            let read = || io::read_to_string(io::stdin().take(MAX_TOKEN_BYTES));
            tokio::task::spawn_blocking(read).await.map_err(|_| interrupted())?
        }
        // This blocks, so that the terminal has its echo back before Ctrl-C ends the program.
        false if prompt::is_possible() => rpassword::prompt_password(format!("Token for {host}: ")),
        false => {
            return Err(Problem::usage(
                "There is no terminal to ask for a token.",
                "Use --with-token or --gh.",
            ));
        }
    };
    read.map_err(|error| match error.kind() {
        io::ErrorKind::Interrupted => interrupted(),
        _ => Problem::usage(format!("The token could not be read: {error}."), "Give it as plain text."),
    })
}
