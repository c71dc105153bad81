//! Judges items against the code at the PR head.
