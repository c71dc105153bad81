//! Turns the places that a failed check names into files and lines of the pull request's head.
//!
//! It asks the forge for the few files concerned, since a sync must not have to clone a repository.

use std::collections::{HashMap, HashSet};

use crate::ci_log::locate;
use crate::forge::Forge;
use crate::model::{CheckFailure, Pull, Result, is_safe_path};
use crate::rules::code::moved_line;
use crate::trace::OrLog;

/// The places in any further files of one check keep their path and lose their line.
const FILES_A_CHECK: usize = 8;

type Place = (Option<String>, Option<u32>);

pub struct Placer<'a> {
    forge: &'a dyn Forge,
    pull: &'a Pull,
    paths: Option<Result<Vec<String>>>,
    /// By revision and path.
    files: HashMap<(String, String), Result<Option<Vec<u8>>>>,
}

impl<'a> Placer<'a> {
    pub fn new(forge: &'a dyn Forge, pull: &'a Pull) -> Self {
        Self { forge, pull, paths: None, files: HashMap::new() }
    }

    /// A place that is not on the head is dropped. So is one that could not be looked up, and then the answer is false.
    pub async fn place(&mut self, failure: &mut CheckFailure, tested: &str) -> bool {
        let causes = failure.diagnosis.failures.iter_mut().map(|it| (&mut it.path, &mut it.line));
        let annotations = failure.annotations.iter_mut().map(|it| (&mut it.path, &mut it.line));
        let places: Vec<_> = causes.chain(annotations).collect();
        let (mut is_whole, mut files) = (true, HashSet::new());
        for (path, line) in places {
            let (Some(logged), logged_line) = (path.take(), line.take()) else { continue };
            let has_room =
                files.contains(&logged) || files.len() < FILES_A_CHECK && files.insert(logged.clone());
            match self.find(&logged, logged_line.filter(|_| has_room), tested).await.or_log() {
                Some(place) => (*path, *line) = place,
                None => is_whole = false,
            }
        }
        is_whole
    }

    async fn find(&mut self, logged: &str, line: Option<u32>, tested: &str) -> Result<Place> {
        let paths = match self.paths.take() {
            Some(paths) => paths,
            None => self.forge.paths(self.pull).await,
        };
        let paths = self.paths.insert(paths).as_ref().map_err(Clone::clone)?;
        let is_listed = !paths.is_empty();
        // With no list of the files, only a path that starts at the root can be found.
        let path = if is_listed { locate(logged, paths.iter().map(String::as_str)) } else { Some(logged) };
        let Some(path) = path.filter(|path| is_safe_path(path)).map(str::to_owned) else {
            return Ok((None, None));
        };
        let Some(line) = line else { return Ok((is_listed.then_some(path), None)) };
        let pull = self.pull;
        let Some(now) = self.file(pull.head.as_str(), &path).await? else { return Ok((None, None)) };
        // A pull request that has come to conflict has no merge commit any more, and the head is the best guess.
        let then = self.file(tested, &path).await?;
        Ok((Some(path), moved_line(then.as_ref().unwrap_or(&now), line, &now)))
    }

    async fn file(&mut self, revision: &str, path: &str) -> Result<Option<Vec<u8>>> {
        let key = (revision.to_owned(), path.to_owned());
        if let Some(file) = self.files.get(&key) {
            return file.clone();
        }
        let file = self.forge.file(self.pull, revision, path).await;
        self.files.insert(key, file.clone());
        file
    }
}
