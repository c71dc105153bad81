//! The variables that Redress was started with, and the part of them that a child may see.

use std::collections::{BTreeMap, BTreeSet};
use std::env::{join_paths, split_paths};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::Clock;
use super::login_shell::{self, Origin};
use super::secrets::blank;

use crate::platform::variable_key as key;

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

type Variables = BTreeMap<OsString, OsString>;

#[derive(Clone, Default)]
pub struct Environment {
    given: Arc<Variables>,
    /// `given` with the login shell's part, once that has answered.
    completed: Option<Arc<OnceLock<(Variables, Origin)>>>,
    /// Tokens that came from no variable.
    pub(super) withheld: Arc<Mutex<BTreeSet<String>>>,
    pub clock: Clock,
}

impl Environment {
    pub fn current() -> Self {
        Self::from_pairs(std::env::vars_os())
    }

    /// For a program that may have been started from a desktop icon. It returns at once, and only looking
    /// for a program, starting one or reading a variable that the shell may give waits for the shell.
    pub(super) fn with_login_shell(self) -> Self {
        let Some(shell) = login_shell::to_ask(&self) else { return self };
        let completed = Arc::new(OnceLock::new());
        let (plain, answer) = (self.clone(), completed.clone());
        let ask = move || {
            let mut variables = Variables::clone(&plain.given);
            let found = login_shell::ask(&plain, &shell);
            let origin = if found.is_some() { Origin::LoginShell(shell) } else { Origin::SilentShell(shell) };
            variables.extend(found.into_iter().flatten().map(|(name, value)| (key(name), value.into())));
            answer.get_or_init(|| (variables, origin));
        };
        let is_asked = std::thread::Builder::new().name("login shell".to_owned()).spawn(ask).is_ok();
        Self { completed: is_asked.then_some(completed), ..self }
    }

    pub fn origin(&self) -> Origin {
        self.completed.as_ref().map_or(Origin::Parent, |completed| completed.wait().1.clone())
    }

    /// False while the login shell may still bring the program, so this never waits.
    pub fn is_known_to_lack(&self, program: &str) -> bool {
        self.completed.as_ref().is_none_or(|completed| completed.get().is_some())
            && self.which(program).is_none()
    }

    /// The proxy for https, chosen in the order in which git chooses it.
    pub fn proxy(&self) -> Option<&str> {
        ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"].into_iter().find_map(|name| self.get(name))
    }

    pub fn proxy_exceptions(&self) -> Option<&str> {
        self.get("no_proxy").or_else(|| self.get("NO_PROXY"))
    }

    /// The tokens and proxy passwords in it, for keeping them out of a text.
    pub fn secrets(&self) -> Vec<String> {
        let proxies = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];
        let passwords = proxies.into_iter().filter_map(|name| {
            let (login, _) = self.get(name)?.rsplit_once('@')?;
            let login = login.split_once("://").map_or(login, |(_, rest)| rest);
            Some(login.split_once(':').map_or(login, |(_, password)| password))
        });
        self.tokens().chain(passwords).map(|it| it.trim().to_owned()).collect()
    }

    /// The values of the variables that give a token for the forge.
    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        TOKENS.iter().filter_map(|name| self.get(name)).map(str::trim)
    }

    fn variables(&self) -> &Variables {
        self.completed.as_ref().map_or(&*self.given, |completed| &completed.wait().0)
    }

    pub fn from_pairs(pairs: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>) -> Self {
        let given = Arc::new(pairs.into_iter().map(|(name, value)| (key(name), value.into())).collect());
        Self { given, ..Self::default() }
    }

    /// A copy with one variable set.
    pub fn with(&self, name: &str, value: impl Into<OsString>) -> Self {
        self.holding(self.variables().clone().into_iter().chain([(name.into(), value.into())]))
    }

    /// A copy that lacks these variables.
    pub fn without(&self, names: &[&str]) -> Self {
        let kept = self.variables().iter().filter(|(name, _)| !names.iter().any(|it| name == it));
        self.holding(kept.map(|(name, value)| (name, value.clone())))
    }

    /// A copy that also has those of `pairs` which it lacks.
    pub fn with_defaults(&self, pairs: Vec<(String, String)>) -> Self {
        let defaults = pairs.into_iter().map(|(name, value)| (name.into(), value.into()));
        self.holding(defaults.chain(self.variables().clone()))
    }

    /// A copy with these variables and no others.
    pub(super) fn holding(&self, pairs: impl IntoIterator<Item = (impl Into<OsString>, OsString)>) -> Self {
        Self { withheld: self.withheld.clone(), clock: self.clock.clone(), ..Self::from_pairs(pairs) }
    }

    /// An empty variable counts as unset, as it does for most programs.
    pub fn get(&self, name: &str) -> Option<&str> {
        let variables = if login_shell::is_taken(name) { self.variables() } else { &*self.given };
        variables.get(&key(name))?.to_str().filter(|value| !value.is_empty())
    }

    /// Relative entries of `PATH` are skipped, so a work tree can never supply the program.
    pub fn which(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        let path =
            self.variables().get(&key("PATH")).and_then(|path| self.outside_bundle(path)).unwrap_or_default();
        let folders =
            join_paths(split_paths(&path).filter(|dir| dir.is_absolute())).ok().filter(|it| !it.is_empty());
        which::which_in(program, folders, std::env::current_dir().unwrap_or_default()).ok()
    }

    pub(super) fn for_child(&self) -> impl Iterator<Item = (&OsString, OsString)> {
        let bundled = if self.bundle().is_some() { APP_IMAGE } else { &[] };
        let tokens = self.token_test();
        self.variables()
            .iter()
            .filter(move |(name, _)| !TOKENS.iter().chain(REPOSITORY).chain(bundled).any(|it| name == it))
            .filter_map(move |(name, value)| match tokens.finds(name, value) {
                true => Some((name, blank(name).into())),
                false => Some((name, self.outside_bundle(value)?)),
            })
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
        write!(f, "Environment({} variables)", self.given.len())
    }
}
