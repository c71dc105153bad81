//! Windows. `unix.rs` says what each name is for.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use tokio::process::{Child, Command};

const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
/// Without it, each child of the window would flash a console.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// The console reads whole lines, and would show the marks as text.
pub const MARKS_PASTES: bool = false;
/// Git prefers `HOME` too.
pub(crate) const HOME_VARIABLES: &[&str] = &["HOME", "USERPROFILE"];
pub(crate) const NULL_DEVICE: &str = "NUL";

pub(crate) const DATA_ROAMS: bool = true;

pub(crate) const SHELL: &str = "cmd";
pub(crate) const FOLDER_OPENER: &str = "explorer";
/// Work trees lie deep in the data folder, so their paths soon pass 260 characters.
pub(crate) const GIT_SETTINGS: [(&str, &str); 1] = [("core.longpaths", "true")];
pub(crate) const TUICR_REVIEWS: &str = "tuicr/data/reviews";

pub(crate) fn variable_key(name: impl Into<OsString>) -> OsString {
    name.into().to_ascii_uppercase()
}

pub(crate) fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, link)
}

/// Git for Windows takes the Unix name too.
pub(crate) fn is_null_device(path: &str) -> bool {
    path.eq_ignore_ascii_case(NULL_DEVICE) || path == "/dev/null"
}

pub(crate) fn is_executable(path: &Path) -> bool {
    path.is_file()
}

/// What is under `%APPDATA%` inherits a list that admits no other user.
pub(crate) fn make_private(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// A process cannot be replaced, so this one waits for the other and ends as it does.
pub(crate) fn replace_process(command: &mut std::process::Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

/// Without the `\\?\` that the standard library adds.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// A backslash separates folders and escapes nothing.
pub(crate) fn split_words(line: &str) -> Option<Vec<String>> {
    shell_words::split(&line.replace('\\', "/")).ok()
}

/// Both cmd and PowerShell take double quotes, which no path can hold.
pub(crate) fn shell_word(text: &str) -> String {
    format!("\"{text}\"")
}

/// With `/S`, cmd takes off the outer quotes and leaves the line's own. `/D` skips the registry's AutoRun.
pub(crate) fn add_shell_line(shell: &mut Command, line: &str) {
    shell.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
}

pub(crate) fn group(command: &mut CommandWrap) {
    command.wrap(CreationFlags(CREATE_NO_WINDOW)).wrap(KillOnDrop).wrap(JobObject);
}

pub(crate) fn detach(command: &mut CommandWrap) {
    command.wrap(CreationFlags(CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP));
}

/// The job object ends the group when Redress ends, so nothing needs to watch.
pub(crate) fn watch_group(_id: u32) -> Option<Child> {
    None
}

/// A program with no console cannot be signalled.
pub(crate) fn ask_to_stop(_group: &dyn ChildWrapper) -> bool {
    false
}
