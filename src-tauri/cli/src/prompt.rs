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
    output::ask(&format!("{question} "));
    let line = tokio::task::spawn_blocking(|| io::stdin().lines().next()?.ok());
    tokio::select! {
        line = line => Ok(line.ok().flatten().unwrap_or_default().trim().to_lowercase()),
        Ok(()) = tokio::signal::ctrl_c() => {
            output::ask("\n");
            Err(interrupted())
        }
    }
}
