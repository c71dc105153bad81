//! The variables that Redress was started with, and the part of them that a child may see.

use std::collections::BTreeMap;
use std::env::{join_paths, split_paths};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::platform::{PROGRAM_ENDINGS, is_executable, variable_key as key};

pub(super) const TOKENS: &[&str] =
    &["REDRESS_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

/// Set when Redress runs from a hook or an alias. They would aim every git command at that repository.
const REPOSITORY: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_PARAMETERS",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

const APP_IMAGE: &[&str] = &["APPDIR", "APPIMAGE", "ARGV0", "OWD"];

#[derive(Clone, Default)]
pub struct Environment(Arc<BTreeMap<OsString, OsString>>);

impl Environment {
    pub fn current() -> Self {
        Self::from_pairs(std::env::vars_os())
    }

    pub fn from_pairs(pairs: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>) -> Self {
        Self(Arc::new(pairs.into_iter().map(|(name, value)| (key(name), value.into())).collect()))
    }

    /// A copy with one variable set.
    pub fn with(&self, name: &str, value: impl Into<OsString>) -> Self {
        let mut copy = self.clone();
        Arc::make_mut(&mut copy.0).insert(key(name), value.into());
        copy
    }

    /// An empty variable counts as unset, as it does for most programs.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(&key(name))?.to_str().filter(|value| !value.is_empty())
    }

    /// Relative entries of `PATH` are skipped, so a work tree can never supply the program.
    pub fn which(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        let program = Path::new(program.as_ref());
        let find = |path: PathBuf| {
            let named =
                PROGRAM_ENDINGS.iter().map(|ending| [path.as_os_str(), ending.as_ref()].join(OsStr::new("")));
            named.map(PathBuf::from).find(|path| is_executable(path))
        };
        if program.components().count() > 1 {
            return find(std::path::absolute(program).ok()?);
        }
        let path = self.outside_bundle(self.0.get(&key("PATH"))?)?;
        split_paths(&path).filter(|dir| dir.is_absolute()).find_map(|dir| find(dir.join(program)))
    }

    pub(super) fn for_child(&self) -> impl Iterator<Item = (&OsString, OsString)> {
        let bundled = if self.bundle().is_some() { APP_IMAGE } else { &[] };
        self.0
            .iter()
            .filter(move |(name, _)| !TOKENS.iter().chain(REPOSITORY).chain(bundled).any(|it| name == it))
            .filter_map(|(name, value)| Some((name, self.outside_bundle(value)?)))
    }

    fn bundle(&self) -> Option<&Path> {
        self.get("APPDIR").map(Path::new).filter(|dir| dir.is_absolute() && dir.parent().is_some())
    }

    /// An AppImage's libraries break the system's programs: git loses HTTPS.
    fn outside_bundle(&self, value: &OsStr) -> Option<OsString> {
        match self.bundle() {
            Some(bundle) if split_paths(value).any(|entry| entry.starts_with(bundle)) => {
                let is_kept = |entry: &PathBuf| !entry.starts_with(bundle) && !entry.as_os_str().is_empty();
                join_paths(split_paths(value).filter(is_kept)).ok().filter(|rest| !rest.is_empty())
            }
            _ => Some(value.to_owned()),
        }
    }
}

/// Values can be secrets, so only their number shows.
impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Environment({} variables)", self.0.len())
    }
}
