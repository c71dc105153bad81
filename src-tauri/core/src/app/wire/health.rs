//! Accounts, diagnostics and disk use.

commands! {}
