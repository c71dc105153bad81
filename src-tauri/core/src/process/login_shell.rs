//! Asks the login shell for the variables that a program started from a desktop icon lacks.

use std::env::{join_paths, split_paths};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::environment::TOKENS;
use super::secrets::blank;
use super::{Environment, Program};
use crate::trace::OrLog;

/// What describes that one shell, or the desktop's session, or sets Redress itself. `*` stands for any ending.
const LEFT: &str = "_ PWD OLDPWD SHLVL PS1 PS2 BASH_FUNC_* TERM TERM_* COLORTERM COLUMNS LINES GPG_TTY TMUX TMUX_PANE STY \
    HOME USERPROFILE USER LOGNAME SHELL DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_* XDG_RUNTIME_DIR XDG_SESSION_* \
    XDG_CURRENT_DESKTOP XDG_SEAT XDG_VTNR APPDIR APPIMAGE GIT_TERMINAL_PROMPT REDRESS_*";

/// Stands before and after the answer, to set it apart from whatever the start-up files print.
const MARK: &str = "redress-variables";
/// For each of the two attempts.
const LIMIT: Duration = Duration::from_secs(5);

/// Where an environment's variables come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Whatever started Redress.
    Parent,
    LoginShell(PathBuf),
    /// The login shell was asked, and gave no answer in time.
    SilentShell(PathBuf),
}

/// Whether the shell's value of the variable counts. If so, it wins over the desktop's, as it does in a terminal.
pub(super) fn is_taken(name: &str) -> bool {
    let matches = |left: &str| left.strip_suffix('*').map_or(left == name, |start| name.starts_with(start));
    !TOKENS.contains(&name) && !LEFT.split_whitespace().any(matches)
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
    let line = format!(r#"sh -c 'printf "\000{MARK}\000" && env -0 && printf "{MARK}\000"'"#);
    // Most people set PATH in the interactive file, which is also the one that may wait for ever.
    let attempts: [&[&str]; 2] = match shell.to_string_lossy().ends_with("csh") {
        // It takes -l only as its one argument.
        true => [&["-i"], &[]],
        false => [&["-l", "-i"], &["-l"]],
    };
    for flags in attempts {
        let program = Program::new(environment, shell).args(flags).args(["-c", line.as_str()]);
        let output = program.env("REDRESS_READING_SHELL", "1").limit(limit).run().await.or_log()?;
        if let Some(found) = read(&output.stdout, environment) {
            return Some(found);
        }
    }
    None
}

/// Nothing unless the answer is whole.
fn read(printed: &[u8], environment: &Environment) -> Option<Vec<(String, String)>> {
    let pieces = printed.split(|byte| *byte == 0).filter_map(|piece| std::str::from_utf8(piece).ok());
    let pieces = Vec::from_iter(pieces);
    let [_, answer, _] = Vec::from_iter(pieces.split(|piece| *piece == MARK))[..] else { return None };
    let pairs = || answer.iter().filter_map(|piece| piece.split_once('='));
    // The shell's own tokens are not taken, so only here can their copies be recognised.
    let tokens = Environment::from_pairs(pairs()).token_test();
    let taken = pairs().filter(|(name, _)| is_taken(name)).filter_map(|(name, value)| match name {
        "PATH" => Some((name.to_owned(), joined(value, environment.get(name).unwrap_or_default())?)),
        _ if tokens.finds(name.as_ref(), value.as_ref()) => {
            Some((name.to_owned(), blank(name.as_ref()).to_owned()))
        }
        _ => Some((name.to_owned(), value.to_owned())),
    });
    Some(taken.collect())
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
