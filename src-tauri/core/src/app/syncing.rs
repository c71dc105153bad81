//! Syncing every account, and following or dropping single pull requests.

use super::accounts::signed_out;
use super::wire::{AddPull, OnPull, SyncState};
use super::{App, locked};
use crate::model::{Host, Problem, Pull, PullKey, Result};
use crate::sync::{self, Depth, Stores};

impl App {
    /// Fetches my open pull requests on every account, and calls `on_stored` with each changed batch.
    /// The answer says what could not be read; it is an error only if no account could be.
    pub async fn sync(&self, on_stored: &(dyn Fn(&[Pull]) + Sync)) -> Result<Vec<Problem>> {
        self.sync_at(Depth::Thorough, on_stored).await
    }

    /// As `sync`, but as cheap as a poll: an edited comment may show only some minutes later.
    pub async fn sync_quickly(&self, on_stored: &(dyn Fn(&[Pull]) + Sync)) -> Result<Vec<Problem>> {
        self.sync_at(Depth::Quick, on_stored).await
    }

    pub async fn sync_now(&self) -> Result<()> {
        // The failure is in the sync state, where every screen shows it.
        self.sync(&|_| {}).await.ok();
        Ok(())
    }

    /// Fetches one pull request, and follows it from now on even if it is someone else's.
    pub async fn sync_pull(&self, key: &PullKey) -> Result<Pull> {
        let pull = self.across_renames(key, async || self.refresh(key).await).await?;
        let work = self.db.work(&pull.key)?;
        if work.is_removed || !(work.is_added || pull.is_my_task()) {
            self.db.update_work(&pull.key, |work| {
                work.is_added = !pull.is_my_task();
                work.is_removed = false;
            })?;
        }
        self.changed();
        Ok(pull)
    }

    pub async fn add_pull(&self, request: AddPull) -> Result<PullKey> {
        let pull = self.sync_pull(&self.select_as_typed(&request.text)?.pull).await?;
        if pull.state != crate::model::PullState::Open {
            self.db.update_work(&pull.key, |work| work.is_added = true)?;
            self.changed();
        }
        self.analyse_in_background();
        Ok(pull.key)
    }

    pub async fn remove_pull(&self, request: OnPull) -> Result<()> {
        self.db.update_work(&request.pull, |work| {
            work.is_added = false;
            work.is_removed = true;
        })?;
        self.changed();
        Ok(())
    }

    pub fn is_synced(&self, key: &PullKey) -> Result<bool> {
        Ok(self.db.pull_versions()?.iter().any(|(cached, _)| cached.same_as(key)))
    }

    pub(super) async fn refresh(&self, key: &PullKey) -> Result<Pull> {
        let forge = self.login(&key.host).await?.forge;
        let read = forge.pull(key).await;
        if !key.is_local() {
            self.check_name(&*forge, key, &read).await?;
        }
        let pull = read?;
        sync::keep(Stores { db: &self.db, analyses: &self.analyses()?, renames: &self.renames() }, &pull)?;
        self.retarget_notes(&pull).await?;
        Ok(pull)
    }

    pub(super) fn sync_state(&self) -> Result<SyncState> {
        let mut times = Vec::new();
        for account in self.accounts()? {
            times.push(self.db.synced_at(&account.host)?);
        }
        Ok(SyncState { synced_at: times.into_iter().min().flatten(), ..locked(&self.sync).clone() })
    }

    pub(super) async fn sync_host(
        &self,
        depth: Depth,
        host: &str,
        on_stored: &(dyn Fn(&[Pull]) + Sync),
    ) -> Result<Vec<Problem>> {
        let on_stored = |pulls: &[Pull]| {
            on_stored(pulls);
            self.changed();
        };
        let forge = self.login(host).await?.forge;
        let stores = Stores { db: &self.db, analyses: &self.analyses()?, renames: &self.renames() };
        // A move that cannot be finished is reported below, and holds up no other repository.
        self.move_renames().ok();
        let mut synced = sync::host_at(depth, &*forge, stores, host, &on_stored).await?;
        let strays = self.strays(host)?;
        if synced.doubted.is_empty() && strays.is_empty() {
            return Ok(synced.problems);
        }
        self.note_renames(&*forge, host, &synced.doubted, None).await?;
        for key in &strays {
            // Only the forge's redirect matters here, and that is noted whatever the answer.
            self.check_name(&*forge, key, &forge.pull(key).await).await.ok();
        }
        match self.finish_renames().await {
            Ok(()) if synced.doubted.is_empty() => {}
            Ok(()) => synced = sync::host_at(depth, &*forge, stores, host, &on_stored).await?,
            Err(problem) => synced.problems.push(problem),
        }
        Ok(synced.problems)
    }

    pub(super) fn after_sync(&self) {
        self.changed();
        self.analyse_in_background();
        self.prepare_moved_rounds();
        self.resume_errands();
    }

    async fn sync_at(&self, depth: Depth, on_stored: &(dyn Fn(&[Pull]) + Sync)) -> Result<Vec<Problem>> {
        let _one_at_a_time = self.syncing.lock().await;
        self.wake_keyring();
        locked(&self.sync).is_running = true;
        self.changed();
        let result = self.sync_accounts(depth, on_stored).await;
        let problems = result.clone().unwrap_or_else(|problem| vec![problem]);
        *locked(&self.sync) = SyncState { is_running: false, synced_at: None, problems };
        self.after_sync();
        result
    }

    /// Side by side, so that a host that does not answer holds up no other.
    async fn sync_accounts(
        &self,
        depth: Depth,
        on_stored: &(dyn Fn(&[Pull]) + Sync),
    ) -> Result<Vec<Problem>> {
        let accounts = self.accounts()?;
        let syncs: Vec<_> = accounts.iter().map(|it| self.sync_host(depth, &it.host, on_stored)).collect();
        let (mut problems, mut failures) = (Vec::new(), Vec::new());
        for (account, synced) in accounts.iter().zip(futures::future::join_all(syncs).await) {
            self.note_sync(&account.host, &synced);
            match synced {
                Ok(partial) => problems.extend(partial),
                Err(problem) => failures.push(problem),
            }
        }
        if failures.len() == accounts.len() {
            let nobody = signed_out(&Host::parse(&self.default_host()?)?.name);
            return Err(failures.into_iter().next().unwrap_or(nobody));
        }
        failures.extend(problems);
        Ok(failures)
    }
}
