//! A change as it is shown.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FileDiff {
    pub path: String,
    pub added: u32,
    pub removed: u32,
    /// What the lines do not show: a new, deleted or binary file, a mode, line endings, or lines left off.
    pub note: Option<String>,
    pub hunks: Vec<Vec<DiffLine>>,
    /// How many lines the file has after the change. 0 where what follows the hunks may not be unchanged.
    #[serde(default)]
    pub length: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct DiffLine {
    /// Absent for an added line, as `new` is for a removed one.
    pub old: Option<u32>,
    pub new: Option<u32>,
    /// Without its line ending.
    pub text: String,
    /// The words that changed, as start and end in UTF-16 units, which is how the window counts.
    pub marks: Vec<(u32, u32)>,
}
