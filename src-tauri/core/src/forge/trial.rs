//! What came of trying each of a forge's reads once.

use crate::model::Problem;

#[derive(Debug, Default)]
pub struct Trial {
    /// How many reads were answered just as expected.
    pub sound: usize,
    /// The labels of the pull requests that they were tried on.
    pub pulls: Vec<String>,
    pub differences: Vec<Difference>,
    /// Each reason, which completes "Not tried, because …", with the features that it concerns.
    pub untried: Vec<(&'static str, Vec<String>)>,
    /// What a sync would report of the account.
    pub problems: Vec<Problem>,
    /// What a token of this kind needs in order to write, where no read can show whether it has that.
    pub write_limits: Option<&'static str>,
}

/// One way in which the host or the token is not what Redress expects.
#[derive(Debug)]
pub struct Difference {
    /// The feature that suffers.
    pub name: &'static str,
    /// The fields concerned, listed as in a sentence.
    pub fields: Option<String>,
    pub loss: &'static str,
    pub problem: Problem,
    /// Redress is of no use without it.
    pub is_vital: bool,
}
