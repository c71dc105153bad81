//! Whether commits could be signed, found out without asking for a passphrase or a touch.

use std::path::Path;
use std::time::Duration;

use super::Config;
use crate::model::{Problem, Result};
use crate::process::{Environment, Program};

const LIMIT: Duration = Duration::from_secs(10);

/// The kind of signature that the clone's settings ask for, or else the global ones, if they ask for one.
pub async fn signing(environment: &Environment, clone: Option<&Path>) -> Result<Option<&'static str>> {
    let config = match clone {
        Some(clone) => Config::of_clone(environment, clone).await?,
        None => Config::global(environment).await?,
    };
    if !config.is_on("commit.gpgsign") {
        return Ok(None);
    }
    let (kind, program) = match config.get("gpg.format") {
        Some("ssh") => ("SSH", config.get("gpg.ssh.program").unwrap_or("ssh-keygen")),
        Some("x509") => ("X.509", config.get("gpg.x509.program").unwrap_or("gpgsm")),
        _ => ("OpenPGP", config.get("gpg.openpgp.program").or(config.get("gpg.program")).unwrap_or("gpg")),
    };
    let program = environment.in_home(program).map_or(program.to_owned(), |path| path.display().to_string());
    if environment.which(&program).is_none() {
        let cause = format!("Git is set to sign with {program}, which was not found.");
        return Err(Problem::blocked(cause, "Install it, or add its folder to PATH."));
    }
    // Another program, such as a password manager's, finds its keys in its own way.
    match Path::new(&program).file_stem().and_then(|name| name.to_str()) {
        Some("ssh-keygen") => ssh_key(environment, &config, clone).await?,
        Some("gpg" | "gpg2" | "gpgsm") => secret_key(environment, &config, &program).await?,
        _ => {}
    }
    Ok(Some(kind))
}

async fn secret_key(environment: &Environment, config: &Config, program: &str) -> Result<()> {
    let key = config.get("user.signingkey").or(config.get("user.email"));
    let list = Program::new(environment, program).args(["--batch", "--list-secret-keys", "--"]).args(key);
    let output = list.limit(LIMIT).run().await?;
    if output.succeeded() && !output.stdout.is_empty() {
        return Ok(());
    }
    Err(Problem::blocked(
        format!("Git is set to sign commits, and {program} has no secret key for you."),
        "Check git's setting user.signingkey, and GNUPGHOME if your keys are not in the usual folder.",
    ))
}

async fn ssh_key(environment: &Environment, config: &Config, clone: Option<&Path>) -> Result<()> {
    let next_step = "Set git's setting user.signingkey to your key's file.";
    let Some(key) = config.get("user.signingkey") else {
        let unset = || Problem::blocked("Git is set to sign with SSH, and names no key.", next_step);
        return config.get("gpg.ssh.defaultkeycommand").map(drop).ok_or_else(unset);
    };
    let public = match key.strip_prefix("key::").or(key.starts_with("ssh-").then_some(key)) {
        Some(written_out) => written_out.to_owned(),
        None => {
            let path = clone.unwrap_or(Path::new("")).join(environment.in_home(key).unwrap_or(key.into()));
            let text = std::fs::read_to_string(&path).map_err(|error| {
                let cause = format!("The signing key {} cannot be read: {error}.", path.display());
                Problem::blocked(cause, next_step).caused_by_io(&error)
            })?;
            let has_private_half =
                path.extension().is_some_and(|it| it == "pub") && path.with_extension("").is_file();
            if text.contains("PRIVATE KEY") || has_private_half {
                return Ok(());
            }
            text
        }
    };
    let held = Program::new(environment, "ssh-add").arg("-L").limit(LIMIT).run().await?;
    match (held.status, public.split_whitespace().nth(1)) {
        (Some(0), Some(body)) if held.text().contains(body) => Ok(()),
        (Some(0 | 1), _) => {
            Err(Problem::blocked("The SSH agent does not hold your signing key.", "Add it with `ssh-add`."))
        }
        _ => Err(Problem::blocked(
            "Your signing key needs an SSH agent, and none answers.",
            "Start the agent, and export SSH_AUTH_SOCK in your shell's profile.",
        )),
    }
}
