//! Starts every child program.
