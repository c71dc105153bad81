//! Preparing a round: fixes become checked, unsigned commits in the clone.
