//! The folders that Redress keeps things in.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::model::{Problem, ProblemCode, Result};
use crate::platform::DATA_ROAMS;

const CLONES: &str = "clones";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paths {
    /// Holds the database.
    pub data: PathBuf,
    /// Holds the clones and their work trees. It lies in `data`, unless that roams.
    pub clones: PathBuf,
    /// Holds `config.toml`.
    pub config: PathBuf,
    /// `~/.sdlc`, which other tools share.
    pub sdlc: PathBuf,
}

impl Paths {
    pub fn of_user() -> Result<Self> {
        let base = etcetera::choose_base_strategy().map_err(|_| no_home())?;
        let data = base.data_dir().join("redress");
        // On Windows the "cache" folder is the local profile, where `redress` itself is the installer's.
        let local = base.cache_dir().join("redress-clones");
        Ok(Self {
            clones: if DATA_ROAMS { local } else { data.join(CLONES) },
            data,
            config: base.config_dir().join("redress"),
            sdlc: base.home_dir().join(".sdlc"),
        })
    }

    /// Keeps everything in one folder, apart from the person's own files.
    pub fn under(dir: impl AsRef<Path>) -> Self {
        let dir = dir.as_ref();
        let data = dir.join("data");
        Self { clones: data.join(CLONES), data, config: dir.join("config"), sdlc: dir.join("sdlc") }
    }

    /// Where the clones are until they have been moved to `clones`.
    pub fn clones_in_data(&self) -> PathBuf {
        self.data.join(CLONES)
    }
}

/// Expands a leading `~`, and counts a relative path from `base`.
pub(super) fn absolute(text: &str, base: &Path) -> Result<PathBuf> {
    let path = match Path::new(text).strip_prefix("~") {
        Ok(rest) => etcetera::home_dir().map_err(|_| no_home())?.join(rest),
        Err(_) => base.join(text),
    };
    let path = std::path::absolute(&path).map_err(|error| Problem::io("find", &path, &error))?;
    Ok(path.components().collect())
}

fn no_home() -> Problem {
    Problem::new(ProblemCode::Storage, "Your home folder is unknown.", "Set HOME and try again.")
}
