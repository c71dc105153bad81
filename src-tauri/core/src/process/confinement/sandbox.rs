//! One confined program, from its start until its last process has been told to end.

use std::collections::BTreeMap;
use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use regex::regex;
use tempfile::TempDir;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::copies::{FileCopy, mask_settings};
use super::mounts::{Kind, Mount, Route, Sight, hides, mounts};
use super::{options, system};
use crate::disk;
use crate::model::{Problem, ProblemCode, Result};
use crate::platform::sandbox as linux;
use crate::process::{Duplex, Environment, Program};
use crate::trace::OrLog;

/// They name what a confined program cannot reach, and it would fail or wait on trying.
const DESKTOP_VARIABLES: [&str; 5] =
    ["DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "SSH_AGENT_PID", "WAYLAND_DISPLAY", "XAUTHORITY"];
const EXCHANGE_PAUSE: Duration = Duration::from_millis(100);
/// How many of the paths in a message are looked at.
const MOST_PATHS: usize = 50;

/// What a confined program sees beside the system.
#[derive(Default)]
pub struct Reach {
    pub paths: Vec<(PathBuf, Sight)>,
    /// Those of `paths` in which the forge's tokens are masked.
    pub settings: Vec<PathBuf>,
    /// Files whose changes are thrown away. Tokens are masked in them too.
    pub copies: Vec<PathBuf>,
    /// Files of JSON whose changes are kept.
    pub logins: Vec<PathBuf>,
    /// The keys that are left out of `copies` and `logins`. A login keeps them all the same.
    pub dropped: &'static [&'static str],
}

impl Reach {
    pub fn add(&mut self, sight: Sight, paths: impl IntoIterator<Item = PathBuf>) {
        self.paths.extend(paths.into_iter().map(|path| (path, sight)));
    }
}

/// Dropping it ends the program, and keeps a login that the program has renewed.
pub struct Sandbox {
    mounts: Vec<Mount>,
    /// The thread that started the program. It ends when the sender is dropped.
    parent: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    _scratch: TempDir,
}

impl Sandbox {
    /// Runs `command` in `dir`. The copies are kept in a new folder of `scratch`.
    pub async fn start(
        bwrap: &Path,
        environment: &Environment,
        (command, dir): (Vec<OsString>, &Path),
        mut reach: Reach,
        scratch: &Path,
    ) -> Result<(Self, Duplex)> {
        let scratch = disk::scratch(scratch)?;
        let own = ["TMPDIR", "XDG_RUNTIME_DIR"].into_iter().filter_map(|name| environment.get(name));
        reach.add(Sight::Empty, own.map(Path::new).chain(environment.home()).map(Path::to_owned));
        let mut wanted = system();
        wanted.extend(reach.paths.iter().map(|(path, sight)| (Route::to(path), Kind::Seen(*sight))));
        let mut folders = BTreeMap::new();
        let tokens = environment.token_test();
        let copies = copy_all(&reach.copies, reach.dropped, scratch.path(), &mut folders)?;
        copies.iter().try_for_each(|copy| copy.mask(&tokens)).map_err(failed)?;
        let mut logins = copy_all(&reach.logins, reach.dropped, scratch.path(), &mut folders)?;
        wanted.extend(folders.into_iter().map(|(at, folder)| (Route::to(&at), Kind::Backed(folder))));
        let mut mounts = mounts(wanted);
        mask_settings(&reach.settings, &tokens, &mut mounts, scratch.path()).map_err(failed)?;

        let mut args = options(&mounts);
        args.extend(DESKTOP_VARIABLES.iter().flat_map(|name| ["--unsetenv".into(), name.into()]));
        args.extend(["--chdir".into(), dir.into(), "--".into()].into_iter().chain(command));
        let program = Program::new(&past_snap(environment), bwrap).args(args).dir(dir);

        // Closing the sockets binds a thread for good, and `--die-with-parent` ends the program with its thread.
        let (runtime, span) = (Handle::current(), tracing::Span::current());
        let ((hand_over, started), (alive, ended)) = (oneshot::channel(), mpsc::channel());
        let parent = thread::Builder::new().name("sandbox".to_owned()).spawn(move || {
            let _entered = (runtime.enter(), span.enter());
            let child = linux::close_abstract_sockets().map_err(failed).and_then(|()| program.start());
            let mut is_running = hand_over.send(child).is_ok();
            while is_running {
                is_running = ended.recv_timeout(EXCHANGE_PAUSE) == Err(RecvTimeoutError::Timeout);
                // The next turn tries again, so only the last failure counts.
                for exchanged in logins.iter_mut().map(FileCopy::exchange).filter(|_| !is_running) {
                    exchanged.or_log();
                }
            }
        });
        let sandbox = Self { mounts, parent: Some((alive, parent.map_err(failed)?)), _scratch: scratch };
        Ok((sandbox, started.await.map_err(failed)??))
    }

    /// The first path in the text that exists, but not for the program.
    pub fn hidden_path<'a>(&self, text: &'a str) -> Option<&'a str> {
        let found = regex!(r#"(?:^|[\s'"`(=]|file://)(/[^\s'"`:,;()\\]+)"#).captures_iter(text);
        let paths = found.filter_map(|found| Some(found.get(1)?.as_str().trim_end_matches('.')));
        paths.take(MOST_PATHS).find(|path| {
            let route = Route::to(Path::new(path));
            route.exists && hides(&self.mounts, &route.real)
        })
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.parent.take() {
            drop(alive);
            if thread.join().is_err() {
                tracing::error!("the sandbox's thread panicked");
            }
        }
    }
}

/// Copies the files that exist. `folders` gains, for each one's folder, the one in `scratch` that stands for it.
fn copy_all(
    files: &[PathBuf],
    dropped: &'static [&'static str],
    scratch: &Path,
    folders: &mut BTreeMap<PathBuf, PathBuf>,
) -> Result<Vec<FileCopy>> {
    let copy = |file: &PathBuf| {
        let unused = scratch.join(folders.len().to_string());
        let folder = folders.entry(disk::folder_of(file).to_owned()).or_insert(unused);
        let copy = folder.join(file.file_name().unwrap_or_default());
        let made = fs::create_dir_all(folder).and_then(|()| FileCopy::new(file, copy, dropped));
        made.map_err(|error| Problem::io("copy", file, &error))
    };
    files.iter().filter(|file| file.is_file()).map(copy).collect()
}

/// The launcher of snaps cannot work in a sandbox, so Node's snap is started without it.
fn past_snap(environment: &Environment) -> Environment {
    let is_snap = environment.which("node").is_some_and(|node| Route::to(&node).real.ends_with("snap"));
    let folders = split_paths(environment.get("PATH").unwrap_or_default());
    match join_paths([linux::SNAP_NODE.into()].into_iter().chain(folders)) {
        Ok(path) if is_snap => environment.with("PATH", path),
        Ok(_) | Err(_) => environment.clone(),
    }
}

fn failed(error: impl std::fmt::Display) -> Problem {
    Problem::new(ProblemCode::Program, format!("The agent could not be confined: {error}."), "Try again.")
}
