//! The masked logs of failed jobs, a file for each. Any of them can be downloaded again, so old ones are dropped.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::files;
use crate::ci_log::{Diagnosis, KeptLog};
use crate::disk;
use crate::model::{Problem, Result};
use crate::trace::OrLog;

const MOST_BYTES: u64 = 200 * 1024 * 1024;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JobLog {
    /// Its paths and lines are still those that the log names.
    pub diagnosis: Diagnosis,
    pub log: KeptLog,
}

pub struct JobLogs {
    folder: PathBuf,
    most_bytes: u64,
}

impl JobLogs {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, most_bytes: MOST_BYTES }
    }

    /// A file that is damaged counts as absent.
    pub fn get(&self, host: &str, job: u64) -> Option<JobLog> {
        let file = disk::if_present(File::open(self.path(host, job))).or_log()??;
        serde_json::from_reader(BufReader::new(file)).or_log()
    }

    pub fn put(&self, host: &str, job: u64, log: &JobLog) -> Result<()> {
        let path = self.path(host, job);
        let json = serde_json::to_vec(log).map_err(|error| Problem::io("write", &path, &error.into()))?;
        files::private_folder(&self.folder)?;
        self.make_room(json.len() as u64)?;
        disk::write(&path, json)
    }

    /// Removes the logs that are past their time.
    pub fn tidy(&self) -> Result<()> {
        self.make_room(0)
    }

    fn make_room(&self, mut bytes: u64) -> Result<()> {
        let described = |path: PathBuf| {
            let file = fs::metadata(&path).or_log()?;
            Some((file.modified().or_log()?.elapsed().unwrap_or_default(), file.len(), path))
        };
        let mut newest_first: Vec<_> = disk::list(&self.folder)?.into_iter().filter_map(described).collect();
        newest_first.sort();
        for (age, size, path) in newest_first {
            bytes += size;
            if bytes > self.most_bytes || age > KEPT_FOR {
                disk::remove(&path)?;
            }
        }
        Ok(())
    }

    /// A job's id is unique on its host, and outlasts a rename of its repository.
    fn path(&self, host: &str, job: u64) -> PathBuf {
        self.folder.join(format!("{}-{job}.json", disk::safe_name(host)))
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn the_oldest_logs_make_room_and_none_outlasts_its_time() {
        let dir = tempfile::tempdir().unwrap();
        let size = serde_json::to_vec(&JobLog::default()).unwrap().len() as u64;
        let logs = JobLogs { folder: dir.path().join("logs"), most_bytes: 3 * size };
        let age = |job, days: u32| {
            let file = File::options().write(true).open(logs.path("host", job)).unwrap();
            file.set_modified(SystemTime::now() - KEPT_FOR / 30 * days).unwrap();
        };
        let kept = || Vec::from_iter((1..=4).filter(|job| logs.get("host", *job).is_some()));
        for (job, days) in [(1, 1), (2, 3), (3, 2), (4, 31)] {
            logs.put("host", job, &JobLog::default()).unwrap();
            age(job, days);
        }
        assert_eq!(kept(), [1, 3, 4]);
        logs.tidy().unwrap();
        fs::write(logs.path("host", 3), "{").unwrap();
        assert_eq!(kept(), [1]);
    }
}
