//! Moves the analysis files of one root to another. Whatever else other tools keep there stays.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Analyses, Lock, files};
use crate::model::{AnalysisFile, Problem, PullKey, Result};

/// What losing a file would cost, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Importance {
    /// The rules give their advice again.
    Rules,
    Advice,
    Decision,
}

pub struct AnalysisMove<'a> {
    pub from: &'a Path,
    pub to: &'a Path,
}

impl AnalysisMove<'_> {
    /// How many files there are to move, and how many of those hold a decision.
    pub fn count(&self) -> Result<(u32, u32)> {
        let files = self.files()?;
        let decisions = files.iter().filter(|(_, file)| importance(file) == Importance::Decision).count();
        Ok((files.len() as u32, decisions as u32))
    }

    /// Returns the files that stay, because the new root has a different one that is as important for the same item.
    /// It can be cut off and run again.
    pub fn carry_out(&self) -> Result<Vec<PathBuf>> {
        if is_same_file(self.from, self.to) {
            return Ok(Vec::new());
        }
        let _locks = (Lock::folder(self.from.min(self.to))?, Lock::folder(self.from.max(self.to))?);
        let target = Analyses::new(self.to.to_owned());
        let mut stayed = Vec::new();
        for (key, file) in self.files()? {
            let moved = move_file(&file, &target.path(&key, &file.id), target.read(&key, &file.id).as_ref());
            if !moved.map_err(|error| Problem::io("move", &file.path, &error))? {
                stayed.push(file.path);
            }
        }
        Ok(stayed)
    }

    /// Links can make a file and its new place one and the same, and such a file is left out.
    fn files(&self) -> Result<Vec<(PullKey, AnalysisFile)>> {
        let (source, target) = (Analyses::new(self.from.to_owned()), Analyses::new(self.to.to_owned()));
        let mut found = BTreeMap::new();
        for key in source.pulls() {
            for (id, file) in source.read_all(&key)? {
                // Two hosts can share a folder, and a file reads well only under its own.
                let is_best = file.content.is_ok() || !found.contains_key(&file.path);
                if is_best && !is_same_file(&file.path, &target.path(&key, &id)) {
                    found.insert(file.path.clone(), (key.clone(), file));
                }
            }
        }
        Ok(found.into_values().collect())
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// A file that cannot be read may hold a decision.
fn importance(file: &AnalysisFile) -> Importance {
    match file.content.as_ref().ok().filter(|analysis| analysis.decided.is_none()) {
        Some(analysis) if analysis.by_rules => Importance::Rules,
        Some(_) => Importance::Advice,
        None => Importance::Decision,
    }
}

/// The original goes only once its copy is on disk, since the roots can be on different disks.
fn move_file(file: &AnalysisFile, to: &Path, there: Option<&AnalysisFile>) -> io::Result<bool> {
    let from = &file.path;
    let is_needed = match there {
        None => true,
        Some(_) if fs::read(from)? == fs::read(to)? => false,
        Some(there) => match (importance(file), importance(there)) {
            (Importance::Rules, _) => false,
            (_, Importance::Rules) => true,
            (Importance::Decision, Importance::Advice) => {
                fs::copy(to, to.with_extension("md.replaced")).map(|_| true)?
            }
            (Importance::Advice | Importance::Decision, _) => return Ok(false),
        },
    };
    if is_needed {
        files::replace(to, &fs::read(from)?)?;
        fs::set_permissions(to, fs::metadata(from)?.permissions())?;
    }
    fs::remove_file(from).map(|()| true)
}
