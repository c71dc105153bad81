//! Tokens in the system keyring, one for each host.

use std::time::Duration;

use keyring_core::api::CredentialStoreApi;
use keyring_core::{Entry, Error};
use tokio::sync::oneshot;

use crate::model::{Problem, ProblemCode, Result, Token};
use crate::platform::{Keyring, is_keyring_open};
use crate::trace::OrLog;

const SERVICE: &str = "redress";
/// Long enough to type a password into the keyring's own prompt.
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// For a question that needs no prompt.
const QUICK_WAIT: Duration = Duration::from_secs(2);

pub async fn get(host_name: &str) -> Result<Option<Token>> {
    let secret = with_entry(host_name, |entry| match entry.get_password() {
        Err(Error::NoEntry) => Ok(None),
        found => found.map(Some),
    });
    let unusable = |_| {
        let cause = format!("The keyring's entry for {host_name} is not a token.");
        Problem::new(ProblemCode::Keyring, cause, "Sign in again.")
    };
    secret.await?.map(|secret| Token::new(&secret).map_err(unusable)).transpose()
}

pub async fn set(host_name: &str, token: &Token) -> Result<()> {
    let token = token.clone();
    with_entry(host_name, move |entry| entry.set_password(token.expose())).await
}

pub async fn delete(host_name: &str) -> Result<()> {
    with_entry(host_name, |entry| match entry.delete_credential() {
        Err(Error::NoEntry) => Ok(()),
        deleted => deleted,
    })
    .await
}

/// Whether a token can be read with no prompt. False where that cannot be told.
pub async fn is_open() -> bool {
    let (sender, receiver) = oneshot::channel();
    let work = move || sender.send(is_keyring_open(SERVICE));
    let is_asked = std::thread::Builder::new().name("keyring".to_owned()).spawn(work).is_ok();
    is_asked && matches!(tokio::time::timeout(QUICK_WAIT, receiver).await, Ok(Ok(true)))
}

/// Uses a plain thread: the store can panic on one of Tokio's, and a locked keyring can block for ever,
/// which would keep the runtime from shutting down.
async fn with_entry<T: Send + 'static>(
    host_name: &str,
    action: impl FnOnce(&Entry) -> Result<T, Error> + Send + 'static,
) -> Result<T> {
    let user = host_name.to_lowercase();
    let (sender, receiver) = oneshot::channel();
    let work = move || {
        // The store is started for each call, so a keyring that starts after Redress is found.
        let entry = Keyring::new().and_then(|store| store.build(SERVICE, &user, None));
        sender.send(entry.and_then(|entry| action(&entry))).or_log();
    };
    std::thread::Builder::new().name("keyring".to_owned()).spawn(work).map_err(unavailable)?;
    match tokio::time::timeout(TIME_LIMIT, receiver).await {
        Ok(Ok(Err(Error::NoStorageAccess(_)))) => Err(locked("is locked")),
        Ok(Ok(result)) => result.map_err(unavailable),
        Ok(Err(_)) => Err(unavailable("it stopped without an answer")),
        Err(_) => {
            Err(locked(&format!("gave no answer in {} seconds, so it may be locked", TIME_LIMIT.as_secs())))
        }
    }
}

fn locked(state: &str) -> Problem {
    let next_step = "Unlock it and try again, or give Redress a token to keep in memory (REDRESS_TOKEN).";
    Problem::new(ProblemCode::Keyring, format!("The system keyring {state}."), next_step)
}

fn unavailable(reason: impl std::fmt::Display) -> Problem {
    Problem::new(
        ProblemCode::Keyring,
        format!("The system keyring cannot be used ({reason})."),
        "Start one and try again, or give Redress a token to keep in memory (REDRESS_TOKEN).",
    )
}
