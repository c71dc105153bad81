//! Reviewers' text to findings.
