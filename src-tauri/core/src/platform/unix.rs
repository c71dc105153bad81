//! Linux and macOS.

use std::ffi::OsString;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use process_wrap::tokio::{ChildWrapper, CommandWrap, ProcessSession};
use tokio::process::{Child, Command};

use crate::trace::OrLog;

/// Whether a terminal can be asked to mark where a paste starts and ends.
pub const MARKS_PASTES: bool = true;
/// The variables that name the home folder, best first.
pub(crate) const HOME_VARIABLES: &[&str] = &["HOME"];
pub(crate) const NULL_DEVICE: &str = "/dev/null";

/// Whether the data folder is copied to a server and to the person's other machines.
pub(crate) const DATA_ROAMS: bool = false;

/// Runs the lines that the person wrote in the settings.
pub(crate) const SHELL: &str = "/bin/sh";
/// Opens a folder in the file manager.
pub(crate) const FOLDER_OPENER: &str = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
/// What every git command needs on this system.
pub(crate) const GIT_SETTINGS: [(&str, &str); 0] = [];
/// Where tuicr keeps its sessions, under the data folder.
pub(crate) const TUICR_REVIEWS: &str = "tuicr/reviews";

/// The spelling under which a variable is looked up.
pub(crate) fn variable_key(name: impl Into<OsString>) -> OsString {
    name.into()
}

pub(crate) fn is_null_device(path: &str) -> bool {
    path == NULL_DEVICE
}

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Leaves only the owner's permissions.
pub(crate) fn make_private(path: &Path) -> io::Result<()> {
    match path.metadata()?.permissions().mode() {
        mode if mode & 0o077 == 0 => Ok(()),
        mode => std::fs::set_permissions(path, PermissionsExt::from_mode(mode & !0o077)),
    }
}

/// Runs the command in place of this process, under the same id. It returns only if that fails.
pub(crate) fn replace_process(command: &mut std::process::Command) -> io::Error {
    command.exec()
}

/// The path with its links followed, spelled as other programs spell it.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

pub(crate) fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Nothing if a quote is left open.
pub(crate) fn split_words(line: &str) -> Option<Vec<String>> {
    shell_words::split(line).ok()
}

/// `text` as one word of a line that the person pastes into their shell.
pub(crate) fn shell_word(text: &str) -> String {
    shell_words::quote(text).into_owned()
}

/// Has `SHELL` run the line.
pub(crate) fn add_shell_line(shell: &mut Command, line: &str) {
    shell.args(["-c", line]);
}

/// Makes the child and all that it starts one group. A session has no terminal, so nothing in it can wait at
/// a prompt.
pub(crate) fn group(command: &mut CommandWrap) {
    command.wrap(ProcessSession);
}

/// Lets the child outlive Redress and its terminal.
pub(crate) fn detach(command: &mut CommandWrap) {
    command.wrap(ProcessSession);
}

/// Ends the group even if Redress is killed outright: a shell waits for our end of a pipe to close.
pub(crate) fn watch_group(id: u32) -> Option<Child> {
    const WATCH: &str = r#"read -r _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0""#;
    let mut shell = Command::new(SHELL);
    shell.args(["-c", WATCH, &id.to_string()]).env_clear();
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    shell.process_group(0).kill_on_drop(true).spawn().or_log()
}

/// Sends SIGTERM to the group, and says whether that worked.
pub(crate) fn ask_to_stop(group: &dyn ChildWrapper) -> bool {
    const SIGTERM: i32 = 15;
    group.signal(SIGTERM).is_ok()
}
