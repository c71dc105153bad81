//! Gives the window the folders that the command line uses, where only the shell sets `XDG_*`.
//!
//! One folder becomes a link to the other. So nothing moves, and no later start has to wait for the shell.

use std::fs;
use std::path::{Path, PathBuf};

use super::Paths;
use crate::model::{Problem, Result};
use crate::process::Environment;
use crate::{disk, platform};

impl Paths {
    /// Whether Redress has stored nothing here yet.
    pub fn is_new(&self) -> bool {
        is_unused(&self.data)
    }

    /// It waits for the login shell, and leaves alone two folders that are both in use.
    pub fn join_shell_folders(&self, environment: &Environment) -> Result<()> {
        for (own, shells) in self.apart_from_shell(environment) {
            match (is_unused(own), is_unused(&shells)) {
                _ if shells.starts_with(own) || leads_nowhere(own) || leads_nowhere(&shells) => {}
                (true, _) => link(own, &shells)?,
                (false, true) => link(&shells, own)?,
                (false, false) => {}
            }
            // The data comes first. Settings hold consents, which two separate stores must not share.
            if !is_same(own, &shells) {
                break;
            }
        }
        Ok(())
    }

    /// Each of these folders that is not the one which the environment names, with that one.
    pub fn apart_from_shell(&self, environment: &Environment) -> Vec<(&Path, PathBuf)> {
        let named = [(&self.data, "XDG_DATA_HOME"), (&self.config, "XDG_CONFIG_HOME")].into_iter();
        named
            .filter_map(|(own, name)| {
                Some((own.as_path(), Path::new(environment.get(name)?).join("redress")))
            })
            .filter(|(own, shells)| shells.is_absolute() && !is_same(own, shells))
            .collect()
    }
}

fn is_same(one: &Path, other: &Path) -> bool {
    let real = |path: &Path| platform::real_path(path).unwrap_or_else(|_| path.to_owned());
    real(one) == real(other)
}

/// Such a link may lead to a disk that is not mounted.
fn leads_nowhere(path: &Path) -> bool {
    path.ancestors().any(|part| part.is_symlink() && !part.exists())
}

/// The log is begun before anything else, and so does not count. A folder that cannot be read may hold anything.
fn is_unused(folder: &Path) -> bool {
    let is_log = |entry: fs::DirEntry| is_log(&entry.file_name().to_string_lossy());
    disk::if_present(fs::read_dir(folder))
        .is_ok_and(|entries| entries.into_iter().flatten().all(|entry| entry.is_ok_and(is_log)))
}

fn is_log(name: &str) -> bool {
    name.starts_with("redress.log")
}

fn link(unused: &Path, target: &Path) -> Result<()> {
    disk::create_folder(target)?;
    // Another start may have joined them meanwhile, in either direction.
    if is_same(unused, target) {
        return Ok(());
    }
    disk::create_folder(disk::folder_of(unused))?;
    match unused.is_symlink() {
        true => disk::remove(unused)?,
        // This fails if anything has been stored meanwhile.
        false => {
            disk::sweep(unused, false, is_log)?;
            disk::if_present(fs::remove_dir(unused))
                .map_err(|error| Problem::io("remove", unused, &error))?;
        }
    }
    match platform::link_folder(target, unused) {
        Err(error) if !is_same(unused, target) => Err(Problem::io("make a link at", unused, &error)),
        _ => Ok(()),
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn both_programs_find_what_either_has_stored() {
        for (windows, shells) in [(None, None), (Some("a"), None), (None, Some("b")), (Some("a"), Some("b"))]
        {
            let root = tempfile::tempdir().unwrap();
            let (paths, other) = (Paths::under(root.path()), root.path().join("xdg/redress"));
            let environment = shell(root.path());
            disk::write(&paths.data.join("redress.log"), "started").unwrap();
            for (folder, stored) in [(&paths.data, windows), (&other, shells)] {
                stored.inspect(|text| disk::write(&folder.join("redress.db"), text).unwrap());
            }
            assert_eq!(paths.is_new(), windows.is_none());

            (0..2).for_each(|_| paths.join_shell_folders(&environment).unwrap());
            let read = |folder: &Path| fs::read_to_string(folder.join("redress.db")).ok();
            assert_eq!(read(&paths.data).as_deref(), windows.or(shells));
            assert_eq!(read(&other).as_deref(), shells.or(windows));
            assert_eq!(
                paths.apart_from_shell(&environment).len(),
                if windows.and(shells).is_some() { 2 } else { 0 }
            );
        }
    }

    #[test]
    fn a_link_to_a_disk_that_is_not_mounted_stays() {
        for is_own in [true, false] {
            let root = tempfile::tempdir().unwrap();
            let (paths, disk) = (Paths::under(root.path()), root.path().join("disk/redress"));
            let at = if is_own { paths.data.clone() } else { root.path().join("xdg/redress") };
            disk::create_folder(disk::folder_of(&at)).unwrap();
            platform::link_folder(&disk, &at).unwrap();
            paths.join_shell_folders(&shell(root.path())).unwrap();
            assert_eq!(fs::read_link(at).unwrap(), disk);
            assert_eq!(paths.apart_from_shell(&shell(root.path())).len(), 2);
        }
    }

    #[test]
    fn a_second_first_start_leaves_the_link_of_the_other() {
        let root = tempfile::tempdir().unwrap();
        let [own, shells] = ["own", "shells"].map(|name| root.path().join(name));
        link(&own, &shells).unwrap();
        link(&shells, &own).unwrap();
        assert!(own.is_symlink() && own.is_dir() && !shells.is_symlink());
    }

    fn shell(root: &Path) -> Environment {
        Environment::from_pairs([
            ("XDG_DATA_HOME", root.join("xdg")),
            ("XDG_CONFIG_HOME", root.join("xdg-config")),
        ])
    }
}
