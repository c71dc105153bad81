//! The log on disk: two files of bounded size, which every process of Redress appends to.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use tracing::level_filters::LevelFilter;

use super::{Paths, private_folder};
use crate::model::{Problem, Result};
use crate::{disk, platform, trace};

/// A file of this size replaces the older one.
const FULL_BYTES: u64 = 2_000_000;
/// Lines are still added to a full file while another process rolls it over, but never beyond this size.
const MAX_BYTES: u64 = FULL_BYTES + 50_000;
const MAX_LINE_BYTES: usize = 2_000;

static IN_USE: OnceLock<Result<LogFile>> = OnceLock::new();

pub struct LogFile {
    pub path: PathBuf,
    pub level: LevelFilter,
    /// `REDRESS_LOG` names no level, so the default is in use.
    pub is_level_unknown: bool,
}

impl LogFile {
    /// Starts this process's log. Redress works without one, so a failure is only kept for the diagnostics.
    pub fn start() {
        if let Ok(file) = IN_USE.get_or_init(Self::of_user) {
            trace::start(file.level, move || file);
        }
    }

    /// Absent if `start` was not called.
    pub fn in_use() -> Option<Result<&'static Self>> {
        Some(IN_USE.get()?.as_ref().map_err(Problem::clone))
    }

    fn of_user() -> Result<Self> {
        let wanted = std::env::var("REDRESS_LOG").unwrap_or_default();
        let parsed =
            Some(wanted.trim()).filter(|it| !it.is_empty()).map_or(Ok(LevelFilter::INFO), str::parse);
        let (is_level_unknown, level) = (parsed.is_err(), parsed.unwrap_or(LevelFilter::INFO));
        let data = Paths::of_user()?.data;
        private_folder(&data)?;
        Ok(Self { path: data.join("redress.log"), level, is_level_unknown })
    }

    /// Both files, oldest line first.
    pub fn read(&self) -> Result<String> {
        let read = |path: PathBuf| match disk::if_present(fs::read(&path)) {
            Ok(bytes) => Ok(String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()),
            Err(error) => Err(Problem::io("read", &path, &error)),
        };
        [self.older(), self.path.clone()].into_iter().map(read).collect()
    }

    /// The file is opened for each line, because another process may have rolled it over since the last one.
    pub fn open(&self) -> io::Result<File> {
        if self.is_full() {
            self.roll_over()?;
        }
        let file = File::options().create(true).append(true).open(&self.path)?;
        platform::make_private(&self.path)?;
        Ok(file)
    }

    fn roll_over(&self) -> io::Result<()> {
        let lock = File::create(self.path.with_extension("log.lock"))?;
        // Nobody waits for the lock, so a suspended command cannot hold up the window.
        if lock.try_lock().is_ok() && self.is_full() {
            fs::rename(&self.path, self.older())?;
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.path.metadata().is_ok_and(|file| file.len() >= FULL_BYTES)
    }

    fn older(&self) -> PathBuf {
        self.path.with_extension("log.1")
    }
}

/// Each write is one event. It is appended in one call, so that the lines of two processes do not mix.
impl Write for &LogFile {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(&event[..event.len().min(MAX_LINE_BYTES)]);
        let line = text.trim_end().replace(char::is_control, " ") + "\n";
        let mut file = self.open()?;
        if file.metadata()?.len() + line.len() as u64 <= MAX_BYTES {
            file.write_all(line.as_bytes())?;
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_stops_growing_while_another_process_keeps_it_from_rolling_over() {
        let dir = tempfile::tempdir().unwrap();
        let log = LogFile {
            path: dir.path().join("redress.log"),
            level: LevelFilter::INFO,
            is_level_unknown: false,
        };
        let lock = File::create(dir.path().join("redress.log.lock")).unwrap();
        lock.lock().unwrap();
        (0..1500).for_each(|_| (&log).write_all(&[b'x'; 3000]).unwrap());
        assert!((FULL_BYTES..=MAX_BYTES).contains(&log.path.metadata().unwrap().len()));

        lock.unlock().unwrap();
        (&log).write_all(b"one\nevent\n").unwrap();
        assert_eq!(fs::read_to_string(&log.path).unwrap(), "one event\n");
        assert!(log.read().unwrap().ends_with(&format!("\n{}\none event\n", "x".repeat(MAX_LINE_BYTES))));
    }
}
