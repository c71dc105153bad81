//! Linux: notifications, the autostart entry, and giving back WebKit's memory.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use redress_core::desktop::attention::AtLogin;
use redress_core::model::Problem;
use rustix::process::{Pid, WaitOptions, waitpid};
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_notification::NotificationBuilder;

pub fn is_wayland() -> bool {
    let is_x11 = env::var("GDK_BACKEND").is_ok_and(|backends| backends.starts_with("x11"));
    env::var_os("WAYLAND_DISPLAY").is_some() && !is_x11
}

/// A body is markup. A title is not meant to be, so an escape in it would show.
pub fn without_markup(title: &str, body: &str) -> (String, String) {
    let body = body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    (title.replace('<', "‹").replace('>', "›"), body)
}

pub fn keep_until_closed(
    builder: NotificationBuilder<Wry>,
    kept: impl Send + 'static,
) -> NotificationBuilder<Wry> {
    builder.on_close(move || drop(kept))
}

/// Written here, because the autostart plugin ignores `XDG_CONFIG_HOME` and breaks on a space in the path.
pub fn start_at_login(app: &AppHandle, wanted: AtLogin) -> Result<(), Problem> {
    let entry = Path::new("autostart/redress-desktop.desktop");
    let folder =
        app.path().config_dir().map_err(|error| Problem::io("find", entry, &io::Error::other(error)))?;
    let path = folder.join(entry);
    let before = match fs::read(&path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            String::new()
        }
        // An entry that cannot be read is not known to be Redress's, so it is left alone.
        Err(_) if wanted != AtLogin::On => return Ok(()),
        Err(error) => return Err(Problem::io("read", &path, &error)),
    };
    if wanted == AtLogin::Off {
        // An entry that the person made with another tool is left alone.
        let removed = if before.contains(crate::HIDDEN) { fs::remove_file(&path) } else { Ok(()) };
        return removed.map_err(|error| Problem::io("remove", &path, &error));
    }
    let write = || {
        let program = app.env().appimage.map_or_else(env::current_exe, |path| Ok(PathBuf::from(path)))?;
        let exec = format!("Exec={} {}", quoted(&program.to_string_lossy()), crate::HIDDEN);
        let text = entry_text(&before, &exec, wanted);
        if text == before {
            return Ok(());
        }
        fs::create_dir_all(folder.join("autostart"))?;
        fs::write(&path, text)
    };
    write().map_err(|error: io::Error| Problem::io("write", &path, &error))
}

/// Desktops switch an entry off by removing it, or by one of two lines. Whatever else they have added stays.
fn entry_text(before: &str, exec: &str, wanted: AtLogin) -> String {
    const SWITCHES: [&str; 2] = ["Hidden=", "X-GNOME-Autostart-enabled="];
    let is_own_exec = |line: &str| line.starts_with("Exec=") && line.contains(crate::HIDDEN);
    let switches_on = wanted == AtLogin::On;
    match before.lines().find(|line| is_own_exec(line)) {
        Some(old) => before
            .replace(old, exec)
            .split_inclusive('\n')
            .filter(|line| !(switches_on && SWITCHES.iter().any(|key| line.starts_with(key))))
            .collect(),
        None if switches_on => {
            format!("[Desktop Entry]\nType=Application\nName=Redress\nIcon=redress-desktop\n{exec}\n")
        }
        None => before.to_owned(),
    }
}

/// An argument of `Exec`, which is escaped once as an argument and once more as a value.
fn quoted(argument: &str) -> String {
    let escaped = argument.chars().map(|character| match character {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{character}"),
        '%' => "%%".to_owned(),
        '\n' => r"\n".to_owned(),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// WebKitGTK keeps its network process and its memory for as long as the program runs.
pub fn can_start_afresh() -> bool {
    env::current_exe().is_ok_and(|program| program.exists())
}

/// WebKit's processes from before a fresh start are still children of this one, and would stay as zombies.
pub fn reap_inherited() {
    let own = std::process::id().to_string();
    let inherited = |entry: fs::DirEntry| {
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let (name, rest) = stat.rsplit_once(") ")?;
        let is_inherited = name.contains("(WebKit") && rest.split(' ').nth(1) == Some(own.as_str());
        Pid::from_raw(entry.file_name().to_str()?.parse().ok()?).filter(|_| is_inherited)
    };
    for pid in fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(inherited) {
        std::thread::spawn(move || waitpid(Some(pid), WaitOptions::empty()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_argument() {
        assert_eq!(quoted(r#"/my apps/50%/$a"\b"#), r#""/my apps/50%%/\\$a\\"\\\\b""#);
    }
}
