//! What waits on me, in which order, and which items make the same point.
