//! What agents have used today, counted across all of Redress's processes.

use std::path::PathBuf;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Lock, files};
use crate::model::{Problem, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DailyUsage {
    day: Date,
    pub runs: u32,
    /// Of the runs that reported a cost.
    pub dollars: f64,
}

#[derive(Clone, Debug)]
pub struct Spending {
    path: PathBuf,
}

impl Spending {
    /// `path` is a JSON file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    pub fn on(&self, day: Date) -> Result<DailyUsage> {
        let source = files::read(&self.path)?.filter(|source| !source.trim().is_empty());
        let stored = source.map(|source| serde_json::from_str::<DailyUsage>(&source)).transpose();
        let stored = stored.map_err(|error| Problem::malformed(&self.path, error))?;
        Ok(stored.filter(|spent| spent.day == day).unwrap_or(DailyUsage { day, runs: 0, dollars: 0.0 }))
    }

    /// Nothing is stored if `change` fails.
    pub fn update(&self, day: Date, change: impl FnOnce(&mut DailyUsage) -> Result<()>) -> Result<()> {
        let _lock = Lock::folder(files::folder_of(&self.path))?;
        let mut spent = self.on(day)?;
        change(&mut spent)?;
        files::write(&self.path, &format!("{:#}\n", serde_json::json!(spent)))
    }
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
