//! All that differs between Linux, macOS and Windows. `unix.rs` and `windows.rs` offer the same names.

pub(crate) mod sandbox;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(target_os = "macos")]
pub(crate) use apple_native_keyring_store::keychain::Store as Keyring;
#[cfg(windows)]
pub(crate) use windows_native_keyring_store::Store as Keyring;
#[cfg(target_os = "linux")]
pub(crate) use zbus_secret_service_keyring_store::Store as Keyring;

/// Whether the service's entries can surely be read with no prompt. Asking this shows none.
#[cfg(target_os = "linux")]
pub(crate) fn is_keyring_open(service: &str) -> bool {
    use secret_service::EncryptionType;
    use secret_service::blocking::SecretService;

    let Ok(keyring) = SecretService::connect(EncryptionType::Dh) else { return false };
    let found = keyring.search_items([("service", service)].into());
    found.is_ok_and(|found| found.locked.is_empty() && !found.unlocked.is_empty())
}

/// Windows never prompts, and macOS does not say whether it will.
#[cfg(not(target_os = "linux"))]
pub(crate) fn is_keyring_open(_service: &str) -> bool {
    cfg!(windows)
}
