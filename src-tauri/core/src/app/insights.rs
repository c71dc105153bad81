//! What the person's decisions add up to.
