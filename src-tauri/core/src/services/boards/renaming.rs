//! Following a repository to its new name.
//!
//! A rename is noted first and moved afterwards. Each step of the move can be repeated, and nothing is stored
//! under either name in between, so whichever process comes next finishes what a crash left.

use std::time::{Duration, Instant};

use crate::forge::{Forge, PullHeader};
use crate::git::CloneFolder;
use crate::model::{LOCAL_HOST, Problem, ProblemCode, Pull, PullKey, Rename, Result};
use crate::services::boards::Boards;
use crate::store::{Consents, Lock};
use crate::trace::OrLog;

/// How long a move waits for locks, which covers the window's background jobs. The next sync tries again.
const MAX_WAIT: Duration = Duration::from_secs(5);

impl Boards {
    /// Each cached pull request under each former name that no other repository is known to have taken.
    pub fn former_keys(&self) -> Result<Vec<(PullKey, PullKey)>> {
        let (names, cached) = (self.home.renames().read()?, self.home.cached_keys()?);
        let is_taken = |old: &PullKey| {
            cached.iter().any(|key| key.host == old.host && key.repo.eq_ignore_ascii_case(&old.repo))
        };
        let pairs =
            cached.iter().flat_map(|key| names.keys_before(key).into_iter().map(move |old| (old, key)));
        Ok(pairs.filter(|(old, _)| !is_taken(old)).map(|(old, key)| (old, key.clone())).collect())
    }

    pub fn current_key(&self, key: &PullKey) -> Result<PullKey> {
        let found = self.former_keys()?.into_iter().find(|(old, _)| old == key);
        Ok(found.map_or_else(|| key.clone(), |(_, key)| key))
    }

    /// Today's name of the repository that was typed.
    pub fn current_repo(&self, typed: &str) -> Result<String> {
        let is_it = |key: &PullKey| key.repo.eq_ignore_ascii_case(typed.trim());
        let is_in_use = self.home.cached_keys()?.iter().any(is_it);
        let found = self.former_keys()?.into_iter().find(|(old, _)| !is_in_use && is_it(old));
        Ok(found.map_or_else(|| typed.to_owned(), |(_, key)| key.repo))
    }

    /// Tries once more if `attempt` met a rename, which cannot move while the attempt holds its locks.
    pub async fn across_renames<T>(&self, key: &PullKey, attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
        // A whole round's future is large, and each copy of it would otherwise take room on the stack.
        let attempt = || Box::pin(attempt());
        match attempt().await {
            Err(_) if self.home.renames().read()?.pending.iter().any(|rename| rename.touches(key)) => {
                self.finish_renames().await?;
                attempt().await
            }
            result => result,
        }
    }

    /// Fails if what was read under `key` must not be stored until a rename has moved.
    pub async fn check_name(&self, forge: &dyn Forge, key: &PullKey, read: &Result<Pull>) -> Result<()> {
        let seen = Vec::from_iter(read.iter().map(PullHeader::of));
        let redirect = seen.first().map(|it| &it.key).filter(|now| *now != key);
        // The name may lead to another repository now, which has no pull request of this number.
        let is_missing = read.as_ref().is_err_and(|problem| problem.code == ProblemCode::NotFound);
        let suspect = (redirect.is_some() || is_missing).then_some(key);
        if suspect.is_some() || read.as_ref().is_ok_and(|pull| !self.is_cached_alike(pull)) {
            self.note_renames(forge, &key.host, &seen, suspect).await?;
        }
        let touches =
            |rename: &Rename| rename.touches(key) || redirect.is_some_and(|now| rename.touches(now));
        match self.home.renames().read()?.pending.into_iter().find(touches) {
            Some(rename) => {
                Err(Problem::blocked(rename.sentence(), "Sync, and its work moves to that name."))
            }
            None => Ok(()),
        }
    }

    pub async fn note_renames(
        &self,
        forge: &dyn Forge,
        host: &str,
        seen: &[PullHeader],
        suspect: Option<&PullKey>,
    ) -> Result<()> {
        let _one_at_a_time = Lock::take(self.home.lock_path("renames", "")).await?;
        let names = self.home.renames().read()?;
        let mut found = super::renames::find(forge, &self.home.db, host, seen, suspect).await?;
        // The cache says nothing reliable about a name that is on the move.
        let is_moving = |repo: &str| names.pending.iter().any(|noted| noted.touches(&key_in(host, repo)));
        found.retain(|it| !is_moving(&it.from) && !is_moving(&it.to));
        // With nothing cached under the old name, the forge's redirect is the only sign.
        if let Some((old, now)) = suspect.zip(seen.first()).filter(|(old, now)| now.key != **old)
            && !found.iter().chain(&names.pending).any(|rename| rename.touches(old))
            && (!names.keys_before(&now.key).iter().any(|key| key == old)
                || !self.home.analyses()?.read_all(old)?.is_empty())
        {
            let (from, to) = (old.repo.clone(), now.key.repo.clone());
            found.push(Rename { host: host.to_owned(), from, to, ..Rename::default() });
        }
        if found.is_empty() {
            return Ok(());
        }
        self.home.renames().update(|names| names.pending.extend(found))
    }

    /// Analysis files that no cached pull request claims, and that answer the comments of one with their number.
    /// Another tool wrote them under the old name, or they outlasted the data folder.
    pub fn strays(&self, host: &str) -> Result<Vec<PullKey>> {
        let known = self.known_pulls(|_| true)?;
        let mut strays = Vec::new();
        for (old, _) in known.iter().filter(|(_, version)| version.is_none()) {
            let is_twin = |key: &PullKey| key.host == host && key.number == old.number;
            for (key, _) in known.iter().filter(|(key, version)| version.is_some() && is_twin(key)) {
                let files = self.home.analyses()?.read_all(old)?;
                let Some(pull) = self.home.db.pull(key)? else { continue };
                let in_threads = pull.threads.iter().flat_map(|thread| &thread.comments);
                let mut all =
                    in_threads.chain(pull.reviews.iter().map(|it| &it.comment)).chain(&pull.comments);
                if all.any(|it| files.keys().any(|id| id.as_str().split('-').nth(1) == Some(&it.number))) {
                    strays.push(PullKey { host: host.to_owned(), ..old.clone() });
                }
            }
        }
        Ok(strays)
    }

    /// The caller must hold no lock on a pull request or a clone.
    pub async fn finish_renames(&self) -> Result<()> {
        let began = Instant::now();
        while let Some(rename) = self.move_renames()? {
            if began.elapsed() > MAX_WAIT {
                let cause = format!("{} Its work cannot move while Redress is using it.", rename.sentence());
                return Err(Problem::blocked(
                    cause,
                    "Let the check, agent or branch review end, then try again.",
                ));
            }
            tokio::time::sleep(MAX_WAIT / 50).await;
        }
        Ok(())
    }

    /// Moves all that it can without waiting, and gives the rename that has to wait.
    pub fn move_renames(&self) -> Result<Option<Rename>> {
        let Some(first) = self.home.renames().read()?.pending.into_iter().next() else { return Ok(None) };
        let Some(_one_at_a_time) = Lock::try_take(self.home.lock_path("renames", ""))? else {
            return Ok(Some(first));
        };
        for rename in self.home.renames().read()?.pending {
            let failed = |problem: Problem| Problem {
                cause: format!("{} Its work has not all moved yet. {}", rename.sentence(), problem.cause),
                ..problem
            };
            if !self.move_work(&rename).map_err(failed)? {
                return Ok(Some(rename));
            }
            let cause = format!("{} Its decisions, work and settings have moved there.", rename.sentence());
            let moved = Problem::new(ProblemCode::Storage, cause, "Use that name from now on.");
            if rename.is_gone { self.jobs.add_notice(moved) } else { self.jobs.add_remark(moved) }
        }
        Ok(None)
    }

    /// False if a clone or a pull request is locked. The database moves last, so that a failure leaves it under the old name.
    fn move_work(&self, rename: &Rename) -> Result<bool> {
        let mut namesakes = self.home.cached_keys()?;
        namesakes.retain(|it| {
            it.host != rename.host && !it.is_local() && it.repo.eq_ignore_ascii_case(&rename.from)
        });
        // Settings and local branches go by the name alone, which a repository on another host may still have.
        let is_shared = !namesakes.is_empty();
        let local = Rename { host: LOCAL_HOST.to_owned(), ..rename.clone() };
        let parts = Vec::from_iter([rename].into_iter().chain((!is_shared).then_some(&local)));
        let mut locks = Vec::new();
        for part in &parts {
            for repo in [&part.from, &part.to] {
                let Some(held) = self.clones.try_lock_repo(&key_in(&part.host, repo))? else {
                    return Ok(false);
                };
                locks.push(held);
            }
        }
        for setting in Consents::SETTINGS {
            self.home.consents().copy(&rename.from, &rename.to, setting)?;
        }
        self.home.config.rename(rename, is_shared)?;
        for part in &parts {
            self.home.analyses()?.rename(part, |number| namesakes.iter().any(|key| key.number == number))?;
            let [from, to] = [&part.from, &part.to]
                .map(|repo| CloneFolder(self.clones.clone_dir(&key_in(&part.host, repo))));
            from.move_to(&to, &part.staying)?;
            self.home.db.rename(part, &to.editor_trees())?;
        }
        self.home.renames().update(|names| {
            names.pending.retain(|it| it != rename);
            parts.iter().for_each(|part| names.add(&part.host, &part.from, &part.to));
        })?;
        self.jobs.changed();
        Ok(true)
    }

    fn is_cached_alike(&self, pull: &Pull) -> bool {
        let cached = self.home.db.pull(&pull.key).or_log().flatten();
        cached.is_some_and(|it| (&it.id, &it.repo_id) == (&pull.id, &pull.repo_id))
    }
}

/// Stands for the repository, where a function takes any of its pull requests.
fn key_in(host: &str, repo: &str) -> PullKey {
    PullKey { host: host.to_owned(), repo: repo.to_owned(), number: 0 }
}
