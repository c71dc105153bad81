//! Other tools' files of findings. They are only ever read.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::text;
use crate::model::{Problem, Result};
use crate::reading::findings::{self, Contents, FindingsFormat, SavedSession};
use crate::{disk, platform};

pub struct FindingsFile {
    pub(crate) contents: Contents,
    /// Absent for what was pasted, picked in the window or piped.
    pub(crate) path: Option<PathBuf>,
}

impl FindingsFile {
    /// A folder stands for tuicr's index in it.
    pub fn open(path: &Path) -> Result<Self> {
        let index = path.join("index.json");
        let path = if index.is_file() { index.as_path() } else { path };
        let file = File::open(path).map_err(|error| Problem::io("read", path, &error))?;
        Ok(Self { path: Some(path.to_owned()), ..Self::read(&path.to_string_lossy(), file)? })
    }

    /// `name` is what a message calls it.
    pub fn read(name: &str, source: impl Read) -> Result<Self> {
        let written = text::with_lf(&text::read_text(name, source)?);
        let contents = match findings::read(&written) {
            Ok(contents) if contents.format != FindingsFormat::Text => Ok(contents),
            other => crate::ci_log::findings(&written).map_or(other, Ok),
        };
        let contents = contents.map_err(|reason| text::unreadable(name, &reason))?;
        Ok(Self { contents, path: None })
    }

    /// A session that this index lists. An index that came with no path is taken for tuicr's own.
    pub(crate) fn session(&self, session: &SavedSession) -> Result<Contents> {
        let folder = self.path.as_deref().map(|path| disk::folder_of(path).to_owned());
        let path = folder.or_else(tuicr_folder).unwrap_or_default().join(&session.path);
        Ok(Self::open(&path)?.contents)
    }
}

fn tuicr_folder() -> Option<PathBuf> {
    let data = etcetera::base_strategy::choose_native_strategy().ok()?.data_dir();
    Some(data.join(platform::TUICR_REVIEWS))
}
