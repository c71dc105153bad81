//! Where a comment points today, and what its proposed change does there.
