//! Questions for the person at the terminal.

use std::io::{self, IsTerminal};

use redress_core::model::Result;

use crate::context::interrupted;
use crate::output;

pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Anything but a yes is a no.
pub async fn confirm(question: &str) -> Result<bool> {
    Ok(matches!(answer(&format!("{question} [y/N]")).await?.as_str(), "y" | "yes"))
}

/// Trimmed and in lower case. It is empty at the end of input.
pub async fn answer(question: &str) -> Result<String> {
    Ok(text(question).await?.unwrap_or_default().to_lowercase())
}

/// Asks until the answer is a choice's key or its word. Absent at the end of input.
pub async fn choose<T: Copy>(question: &str, choices: &[(&str, &str, T)]) -> Result<Option<T>> {
    let offers: Vec<String> = choices.iter().map(|(key, word, _)| format!("[{key}] {word}")).collect();
    while let Some(typed) = text(&format!("{question} {} ›", offers.join("  "))).await? {
        let typed = typed.to_lowercase();
        if let Some((.., choice)) = choices.iter().find(|(key, word, _)| typed == *key || typed == *word) {
            return Ok(Some(*choice));
        }
    }
    Ok(None)
}

/// One line, trimmed. Absent at the end of input.
pub async fn text(question: &str) -> Result<Option<String>> {
    output::ask(&format!("{question} "));
    let line = tokio::task::spawn_blocking(|| io::stdin().lines().next()?.ok());
    tokio::select! {
        line = line => Ok(line.ok().flatten().map(|line| line.trim().to_owned())),
        Ok(()) = tokio::signal::ctrl_c() => {
            output::ask("\n");
            Err(interrupted())
        }
    }
}
