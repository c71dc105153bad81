//! A pull request's overview, and insights across them all.

commands! {}
