//! Asks the login shell for the few variables that a program started from a desktop icon lacks.

use std::env::{join_paths, split_paths};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Environment, Program};
use crate::trace::OrLog;

/// Where programs, keys, proxies and certificates are. No token is among them.
pub(super) const TAKEN: &[&str] = &[
    "PATH",
    "SSH_AUTH_SOCK",
    "GNUPGHOME",
    "GIT_SSH",
    "GIT_SSH_COMMAND",
    "GH_CONFIG_DIR",
    "HTTPS_PROXY",
    "https_proxy",
    "HTTP_PROXY",
    "http_proxy",
    "ALL_PROXY",
    "all_proxy",
    "NO_PROXY",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "GIT_SSL_CAINFO",
    "GIT_SSL_CAPATH",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
];

/// Sets an answer apart from whatever the start-up files print.
const MARK: &str = "redress-variable:";
/// For each of the two attempts.
const LIMIT: Duration = Duration::from_secs(5);

/// Where an environment's `PATH`, sockets, proxies and certificates come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Whatever started Redress.
    Parent,
    LoginShell(PathBuf),
    /// The login shell was asked, and gave no answer in time.
    SilentShell(PathBuf),
}

/// Nothing for a terminal's child, which has the variables already, and for an environment that was cleared.
pub(super) fn to_ask(environment: &Environment) -> Option<PathBuf> {
    // A desktop that was started from the console hands the console's name on to every program.
    let has_terminal = environment.get("TERM").is_some_and(|name| !matches!(name, "dumb" | "linux"));
    environment.get("SHELL").map(PathBuf::from).filter(|shell| shell.is_absolute() && !has_terminal)
}

/// The variables to lay over `environment`. It blocks, and must not run on one of Tokio's threads.
pub(super) fn ask(environment: &Environment, shell: &Path) -> Option<Vec<(String, String)>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().or_log()?;
    runtime.block_on(ask_within(environment, shell, LIMIT))
}

async fn ask_within(
    environment: &Environment,
    shell: &Path,
    limit: Duration,
) -> Option<Vec<(String, String)>> {
    // Fish and csh read this line too, and leave the quoted part to sh.
    let words: Vec<String> = TAKEN.iter().map(|name| format!("\"{name}=${name}\"")).collect();
    let line = format!(r#"sh -c 'printf "\000{MARK}%s\000" {}'"#, words.join(" "));
    // Most people set PATH in the interactive file, which is also the one that may wait for ever.
    let attempts: [&[&str]; 2] = match shell.to_string_lossy().ends_with("csh") {
        // It takes -l only as its one argument.
        true => [&["-i"], &[]],
        false => [&["-l", "-i"], &["-l"]],
    };
    for flags in attempts {
        let program = Program::new(environment, shell).args(flags).args(["-c", line.as_str()]);
        let output = program.env("REDRESS_READING_SHELL", "1").limit(limit).run().await.or_log()?;
        let found = read(&output.stdout, environment);
        if !found.is_empty() {
            return Some(found);
        }
    }
    None
}

fn read(printed: &[u8], environment: &Environment) -> Vec<(String, String)> {
    let pieces = printed.split(|byte| *byte == 0).filter_map(|piece| std::str::from_utf8(piece).ok());
    pieces
        .filter_map(|piece| piece.strip_prefix(MARK)?.split_once('='))
        .filter(|(name, value)| TAKEN.contains(name) && !value.is_empty())
        .filter_map(|(name, value)| match name {
            "PATH" => Some((name.to_owned(), joined(value, environment.get(name).unwrap_or_default())?)),
            _ => Some((name.to_owned(), value.to_owned())),
        })
        .collect()
}

/// A profile often starts PATH afresh, and what the desktop had on it must still be found.
fn joined(first: &str, second: &str) -> Option<String> {
    let mut folders: Vec<PathBuf> = Vec::new();
    for folder in split_paths(first).chain(split_paths(second)) {
        if !folder.as_os_str().is_empty() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    join_paths(folders).ok()?.into_string().ok()
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
