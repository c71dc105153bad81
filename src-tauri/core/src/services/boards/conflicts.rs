//! Finding a pull request's conflicts with its base, and keeping them for its board.

use super::Boards;
use crate::board::Board;
use crate::git::Repo;
use crate::git::objects::Objects;
use crate::log::Log;
use crate::model::{
    Base, Branch, CommitId, Conflict, Conflicts, Contents, ItemId, Mergeable, PullKey, PullState, Resolution,
    Result,
};
use crate::services::clones::base::BaseAge;

impl Boards {
    /// Follows what a sync has read. Git is asked only about a conflict, and once for each head and base.
    pub async fn sync_conflicts(&self, key: &PullKey) -> Result<()> {
        let Some(pull) = self.home.db.pull(key)?.filter(|pull| pull.state == PullState::Open) else {
            return Ok(());
        };
        let (work, state) = (self.home.db.work(key)?, pull.merge_state.clone().unwrap_or_default());
        let synced_for = format!("{} {} {}", pull.head, pull.base_branch, state.base_tip.unwrap_or_default());
        let has_files = work.conflicts.as_ref().is_some_and(|it| !it.files.is_empty());
        // The forge judges from the true merge base, and so says nothing about these.
        let is_from_old_base = work.conflicts.as_ref().is_some_and(|it| it.base.left_parent.is_some());
        match state.mergeable {
            // The round's fixes can conflict where the branch itself does not.
            Mergeable::Clean if has_files && work.update.is_none() && !is_from_old_base => {
                self.home.db.update_work(key, |work| {
                    work.conflicts = work.conflicts.take().map(Conflicts::cleared)
                })?;
                self.jobs.pull_changed(key);
                return Ok(());
            }
            Mergeable::Clean if has_files => {}
            Mergeable::Conflicting if pull.head_repo.is_some() && pull.refuses_push().is_none() => {}
            Mergeable::Clean | Mergeable::Conflicting | Mergeable::Unknown => return Ok(()),
        }
        if work.conflicts.is_some_and(|it| it.synced_for == synced_for) {
            return Ok(());
        }
        let board = self.load(key)?;
        if board.is_followed() {
            self.find_conflicts(&board, BaseAge::Synced, &Log::silent()).await?;
            self.home.db.update_work(key, |work| {
                work.conflicts.iter_mut().for_each(|it| it.synced_for.clone_from(&synced_for))
            })?;
        }
        Ok(())
    }

    /// Merges the base into the branch, or into the round's fixes where its last conflicts were found on those.
    pub async fn find_conflicts(
        &self,
        board: &Board,
        age: BaseAge,
        log: &Log,
    ) -> Result<(Repo, Branch, Base)> {
        let (repo, branch) = self.clones.branch(board, log).await?;
        let base = self.clones.base(board, (&repo, &branch), age, log).await?;
        let earlier = board.work.conflicts.as_ref().filter(|_| board.update().is_some());
        let earlier = earlier.filter(|it| it.base.head == branch.head && repo.holds([&it.mine]));
        self.note_conflicts(board.key(), &repo, &base, earlier.map_or(&branch.head, |it| &it.mine))?;
        Ok((repo, branch, base))
    }

    /// Stores what conflicts between `mine` and the base, and which resolutions still hold.
    pub fn note_conflicts(&self, key: &PullKey, repo: &Repo, base: &Base, mine: &CommitId) -> Result<()> {
        let objects = Objects::open(repo.bare())?;
        // What cannot be merged at all has no files to resolve, and the update says why.
        let files = objects.merge_base_into(base, mine)?.map(|merged| merged.conflicts).unwrap_or_default();
        let contents = files.iter().map(|file| objects.contents(file)).collect::<Result<Vec<_>, _>>()?;
        let (has_changed, are_past) = self.home.db.update_work(key, |work| {
            let before = work.conflicts.take().unwrap_or_default();
            let are_past = before.are_past(base);
            if are_past {
                work.resolutions.clear();
            }
            let found_at = (!before.files.is_empty()).then_some(before.found_at);
            let mut found = Conflicts {
                base: base.clone(),
                mine: mine.clone(),
                files: files.clone(),
                found_at: found_at.or((!files.is_empty()).then(|| self.home.now())).unwrap_or_default(),
                synced_for: before.synced_for,
                ..Conflicts::default()
            };
            for (file, contents) in files.iter().zip(&contents) {
                if let Some(resolution) = work.resolutions.get(&file.id()) {
                    judge(&mut found, resolution, file, contents);
                }
            }
            let has_changed = (&before.files, &before.settled, &before.drops)
                != (&found.files, &found.settled, &found.drops);
            work.conflicts = Some(found);
            (has_changed, are_past)
        })?;
        // These are new conflicts, under the ids of the old ones.
        for file in files.iter().filter(|_| are_past) {
            self.home.analyses()?.reset(key, &file.id())?;
        }
        if has_changed || are_past {
            self.jobs.pull_changed(key);
        }
        Ok(())
    }

    /// The board with a clone that holds every side of its conflicts. They are found again if it has lost one.
    pub async fn with_conflicts(&self, key: &PullKey) -> Result<(Board, Repo)> {
        let board = self.load(key)?;
        let repo = self.clones.repo(&board).await?;
        let is_whole = |it: &Conflicts| repo.holds(it.base.ancestors.iter().chain([&it.mine, &it.base.tip]));
        if board.work.conflicts.as_ref().is_none_or(is_whole) {
            return Ok((board, repo));
        }
        let (repo, ..) = self.find_conflicts(&board, BaseAge::Known, &Log::silent()).await?;
        Ok((self.load(key)?, repo))
    }

    /// Says whether it holds for the conflict as that is now.
    pub fn store_resolution(
        &self,
        key: &PullKey,
        repo: &Repo,
        id: &ItemId,
        resolution: Resolution,
    ) -> Result<bool> {
        let objects = Objects::open(repo.bare())?;
        let holds = self.home.db.update_work(key, |work| {
            let found = work.conflicts.get_or_insert_default();
            found.settled.remove(id);
            found.drops.remove(id);
            if let Some(file) = found.files.iter().find(|file| file.id() == *id).cloned() {
                judge(found, &resolution, &file, &objects.contents(&file)?);
            }
            let holds = found.settled.contains(id);
            work.resolutions.insert(id.clone(), resolution);
            Ok(holds)
        })?;
        self.jobs.pull_changed(key);
        holds
    }
}

/// Notes whether the resolution holds for the file and what it drops, since a board has no clone to tell by.
fn judge(found: &mut Conflicts, resolution: &Resolution, file: &Conflict, contents: &Contents) {
    found.settled.extend(resolution.settle(file, contents).map(|_| file.id()));
    found.drops.extend(resolution.dropped(file, contents).map(|dropped| (file.id(), dropped.digest)));
}
