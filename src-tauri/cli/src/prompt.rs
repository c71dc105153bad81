//! Questions for the person at the terminal.

use std::io::{self, IsTerminal, Write};

use redress_core::model::{Problem, Result};
use redress_core::platform;
use redress_core::trace::OrLog;

use crate::context::interrupted;
use crate::output;

/// What a terminal puts around a paste, once it is asked to.
const PASTE_START: &str = "\x1b[200~";
const PASTE_END: &str = "\x1b[201~";

pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// `need` is the clause that says why the command has to ask.
pub fn require_terminal(need: &str, next_step: &str) -> Result<()> {
    let cause = format!("{need}, and there is no terminal to ask at.");
    if is_possible() { Ok(()) } else { Err(Problem::usage(cause, next_step)) }
}

/// Anything but a yes is a no.
pub async fn confirm(question: &str) -> Result<bool> {
    Ok(matches!(answer(&format!("{question} [y/N]")).await?.as_str(), "y" | "yes"))
}

/// Trimmed and in lower case. It is empty at the end of input.
pub async fn answer(question: &str) -> Result<String> {
    Ok(ask(question, one_line).await?.unwrap_or_default().to_lowercase())
}

/// Asks until the answer is a choice's key or its word. Absent at the end of input.
pub async fn choose<T: Copy>(question: &str, choices: &[(&str, &str, T)]) -> Result<Option<T>> {
    let offers: Vec<String> = choices.iter().map(|(key, word, _)| format!("[{key}] {word}")).collect();
    while let Some(typed) = ask(&format!("{question} {} ›", offers.join("  ")), one_line).await? {
        let typed = typed.to_lowercase();
        if let Some((.., choice)) = choices.iter().find(|(key, word, _)| typed == *key || typed == *word) {
            return Ok(Some(*choice));
        }
    }
    Ok(None)
}

/// Trimmed. A paste is taken whole, and a backslash at the end of a typed line goes on to the next.
/// Absent at the end of input.
pub async fn text(question: &str) -> Result<Option<String>> {
    mark_pastes(true);
    let text = ask(question, whole_text).await;
    mark_pastes(false);
    text
}

fn mark_pastes(is_on: bool) {
    if platform::MARKS_PASTES && std::env::var("TERM").is_ok_and(|name| name != "dumb") {
        io::stderr().write_all(if is_on { b"\x1b[?2004h" } else { b"\x1b[?2004l" }).or_log();
    }
}

fn one_line() -> Option<String> {
    io::stdin().lines().next()?.or_log()
}

fn whole_text() -> Option<String> {
    let (mut text, mut is_pasting) = (String::new(), false);
    loop {
        let line = one_line()?;
        let (start, end) = (line.rfind(PASTE_START), line.rfind(PASTE_END));
        is_pasting = start > end || is_pasting && end.is_none();
        let continued = line.strip_suffix('\\').filter(|_| !is_pasting);
        text.push_str(&continued.unwrap_or(&line).replace(PASTE_START, "").replace(PASTE_END, ""));
        if !is_pasting && continued.is_none() {
            return Some(text);
        }
        text.push('\n');
    }
}

async fn ask(question: &str, read: fn() -> Option<String>) -> Result<Option<String>> {
    output::ask(&format!("{question} "));
    let line = tokio::task::spawn_blocking(read);
    tokio::select! {
        line = line => Ok(line.or_log().flatten().map(|line| line.trim().to_owned())),
        Ok(()) = tokio::signal::ctrl_c() => {
            output::ask("\n");
            Err(interrupted())
        }
    }
}
