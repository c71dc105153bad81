//! What agents have used today, counted across all of Redress's processes.

use std::path::PathBuf;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::json_file::JsonFile;
use crate::model::Result;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DailyUsage {
    day: Date,
    pub runs: u32,
    /// Of the runs that reported a cost.
    pub dollars: f64,
}

pub struct Spending(JsonFile<Option<DailyUsage>>);

impl Spending {
    pub fn new(path: PathBuf) -> Self {
        Self(JsonFile::new(path))
    }

    pub fn on(&self, day: Date) -> Result<DailyUsage> {
        Ok(usage_on(day, self.0.read()?))
    }

    /// Nothing is stored if `change` fails.
    pub fn update(&self, day: Date, change: impl FnOnce(&mut DailyUsage) -> Result<()>) -> Result<()> {
        self.0.update(|stored| {
            let mut spent = usage_on(day, *stored);
            change(&mut spent).map(|()| *stored = Some(spent))
        })?
    }
}

fn usage_on(day: Date, stored: Option<DailyUsage>) -> DailyUsage {
    stored.filter(|spent| spent.day == day).unwrap_or(DailyUsage { day, runs: 0, dollars: 0.0 })
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn each_day_counts_from_nothing() {
        let dir = tempfile::tempdir().unwrap();
        let spending = Spending::new(dir.path().join("new/today.json"));
        for (day, expected) in [(1, 1), (1, 2), (2, 1)] {
            let count = |spent: &mut DailyUsage| {
                spent.runs += 1;
                Ok(())
            };
            spending.update(date(2026, 3, day), count).unwrap();
            assert_eq!(spending.on(date(2026, 3, day)).unwrap().runs, expected);
        }
    }
}
