//! All that differs between Linux, macOS and Windows. `unix.rs` and `windows.rs` offer the same names.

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
