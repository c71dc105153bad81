//! Tests of the rules about code.
