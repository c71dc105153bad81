//! Moves a repository's analysis files to its new name, one at a time, so that it can go on after a crash.

use std::fs;
use std::path::{Path, PathBuf};

use super::front::Front;
use super::{Analyses, folders, key, read, read_file};
use crate::disk;
use crate::model::{ItemId, PullKey, Rename, Result};
use crate::store::{Lock, files, yaml};
use crate::trace::OrLog;

impl Analyses {
    /// A file that names no host moves too, unless `is_elsewhere` says that another host has its pull request.
    pub fn rename(&self, rename: &Rename, is_elsewhere: impl Fn(u64) -> bool) -> Result<()> {
        for (repo, number) in folders::all(&self.root) {
            let old = PullKey { host: rename.host.clone(), repo, number };
            let Some(new) = rename.of(&old) else { continue };
            let _lock = Lock::folder(&self.root)?;
            for (id, path) in folders::files(&self.root, &old.repo, number)? {
                // A file that cannot be read moves as it is, and shows its error there.
                let source = files::read(&path).or_log().flatten().unwrap_or_default();
                let front = Front::split(&source).ok();
                let keys = front.as_ref().and_then(|(front, _)| front.keys().ok());
                let host = keys.as_ref().and_then(read::host);
                if host.map_or_else(|| is_elsewhere(number), |host| !host.eq_ignore_ascii_case(&new.host)) {
                    continue;
                }
                if let Some((mut front, body)) =
                    front.filter(|_| keys.is_some_and(|it| it.text(key::REPO).is_some()))
                {
                    front.set(key::REPO, yaml::name(&new.repo));
                    files::write(&path, &front.join(body))?;
                }
                self.move_file(&path, &new, &id)?;
                // Each of these goes only if it is empty, up to the owner's folder.
                path.ancestors().skip(1).take(5).try_for_each(fs::remove_dir).or_log();
            }
            self.fingerprints.forget_all();
        }
        Ok(())
    }

    /// Of two files for one item, the one that has come further counts, and the other is kept beside it.
    fn move_file(&self, from: &Path, pull: &PullKey, id: &ItemId) -> Result<()> {
        let to = self.path(pull, id);
        if to.exists() {
            // One folder can be a link to the other.
            if from.canonicalize().ok() == to.canonicalize().ok() {
                return Ok(());
            }
            let progress = |path: &Path| {
                let analysis = read_file(pull, id, path.to_owned())?.content.ok()?;
                Some((analysis.decided.map(|decided| (analysis.executed_at, decided.at)), !analysis.by_rules))
            };
            if progress(from) <= progress(&to) {
                return move_to(from, &aside(&to));
            }
            move_to(&to, &aside(&to))?;
        }
        move_to(from, &to)
    }
}

fn aside(path: &Path) -> PathBuf {
    let mut names = (1..).map(|nth| path.with_extension(format!("md.replaced-{nth}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}

fn move_to(from: &Path, to: &Path) -> Result<()> {
    disk::rename(from, to)?;
    files::sync_folder(disk::folder_of(to));
    Ok(())
}
