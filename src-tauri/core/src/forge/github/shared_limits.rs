//! What an account's limits have taught one process, kept in a file so that the others need not learn it too.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::disk;
use crate::model::Result;
use crate::trace::OrLog;

pub const LONGEST_HOLD: SignedDuration = SignedDuration::from_hours(2);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SharedLimits {
    pub held_until: Option<Timestamp>,
    pub limits_in_a_row: u32,
    /// By operation: when it had to shrink, and how many steps down it then worked.
    pub shrunk: BTreeMap<String, (Timestamp, usize)>,
}

impl SharedLimits {
    /// A file that is missing or damaged teaches nothing, and GitHub will say it again.
    pub fn load(path: &Path) -> Self {
        let bytes = disk::if_present(std::fs::read(path)).or_log().flatten();
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).or_log()).unwrap_or_default()
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        disk::write(path, serde_json::json!(self).to_string())
    }

    /// Takes whatever is newer. Returns the end of a hold that was not known here.
    pub fn learn(&mut self, other: Self, now: Timestamp) -> Option<Timestamp> {
        for (operation, theirs) in other.shrunk {
            let ours = self.shrunk.entry(operation).or_insert(theirs);
            *ours = theirs.max(*ours);
        }
        // A longer hold was written under a clock that has since been set back.
        let until = other
            .held_until
            .filter(|until| Some(*until) > self.held_until && *until <= now + LONGEST_HOLD)?;
        self.held_until = Some(until);
        self.limits_in_a_row = other.limits_in_a_row;
        Some(until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_later_and_believable_hold_is_learnt() {
        let at = |second: i64| Timestamp::from_second(second).unwrap();
        let held = |second: i64| SharedLimits { held_until: Some(at(second)), ..SharedLimits::default() };
        let mut ours = held(100);
        let learnt = [50, 100, 9000, 200].map(|second| ours.learn(held(second), at(0)));
        assert_eq!((learnt, ours), ([None, None, None, Some(at(200))], held(200)));
    }
}
