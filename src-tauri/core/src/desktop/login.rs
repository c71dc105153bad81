//! Tells the system of the `start_at_login` setting only when that has changed. The person can switch the same thing
//! off in the system's own settings, and a start must not undo that.

use std::path::Path;

use super::attention::{ANNOUNCED, AtLogin};
use crate::disk;
use crate::model::Result;

/// A file in the data folder with the value that the system was last told.
const TOLD: &str = "start-at-login";

pub fn follow_setting(data: &Path, is_on: bool, tell: impl FnOnce(AtLogin) -> Result<()>) -> Result<()> {
    let path = data.join(TOLD);
    let told = std::fs::read_to_string(&path).ok().and_then(|text| text.parse().ok());
    // A window of an earlier release kept no such file, and may have made the entry.
    let was_on = told.unwrap_or_else(|| data.join(ANNOUNCED).exists());
    let result = match (was_on, is_on) {
        (false, false) => Ok(()),
        (false, true) => tell(AtLogin::On),
        (true, false) => tell(AtLogin::Off),
        (true, true) => tell(AtLogin::AsItIs),
    };
    let now = if result.is_ok() { is_on } else { was_on };
    if told == Some(now) { result } else { result.and(disk::write(&path, now.to_string())) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Problem;

    #[test]
    fn only_a_change_of_the_setting_switches_the_entry() {
        let data = tempfile::tempdir().unwrap();
        let refuse = |_| Err(Problem::blocked("It failed.", "Try again."));
        follow_setting(data.path(), true, refuse).unwrap_err();
        let mut told = Vec::new();
        for is_on in [true, true, false, false, true] {
            let tell = |order| {
                told.push(order);
                Ok(())
            };
            follow_setting(data.path(), is_on, tell).unwrap();
        }
        assert_eq!(told, [AtLogin::On, AtLogin::AsItIs, AtLogin::Off, AtLogin::On]);
    }

    #[test]
    fn the_first_start_after_an_upgrade_switches_nothing_on() {
        let data = tempfile::tempdir().unwrap();
        disk::write(&data.path().join(ANNOUNCED), "{}").unwrap();
        let tell = |order| {
            assert_eq!(order, AtLogin::AsItIs);
            Ok(())
        };
        follow_setting(data.path(), true, tell).unwrap();
    }
}
