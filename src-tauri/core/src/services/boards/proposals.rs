//! Keeping the proposals of the person's own agent, and judging them again when the branch moves.

use super::Boards;
use crate::board::{Board, Relations};
use crate::model::{Proposal, PullKey, Result};
use crate::round::Fit;
use crate::store::Stamps;
use crate::trace::OrLog;

impl Boards {
    /// It takes the place of what the same agent proposed for these items. Other agents' proposals stay.
    pub fn store_proposal(&self, board: &Board, proposal: Proposal) -> Result<()> {
        let group = board.offers_of(&proposal).flat_map(|offer| board.group(offer.item));
        let keys: Vec<String> = group.map(|item| item.work_key().to_owned()).collect();
        self.home.db.update_work(board.key(), |work| {
            work.forget_proposals(|source, target| source == proposal.source && keys.contains(&target.work));
            work.proposals.push(proposal);
        })?;
        self.announce_proposal(board.key());
        Ok(())
    }

    /// Changes the proposal that has this version, and says whether there was one.
    pub fn change_proposal(
        &self,
        key: &PullKey,
        version: &str,
        change: impl FnOnce(&mut Proposal),
    ) -> Result<bool> {
        let found = self.home.db.update_work(key, |work| {
            let found = work.proposals.iter_mut().find(|it| it.version() == version).map(change);
            work.proposals.retain(|proposal| !proposal.targets.is_empty());
            found
        })?;
        self.announce_proposal(key);
        Ok(found.is_some())
    }

    /// Follows a sync: notes which proposals no longer fit the branch, and drops those whose items are all gone.
    pub async fn sync_proposals(&self, key: &PullKey) -> Result<()> {
        if self.home.db.work(key)?.proposals.is_empty() {
            return Ok(());
        }
        let board = self.load(key)?;
        for proposal in &board.work.proposals {
            let Some(offer) = board.offers_of(proposal).next() else {
                self.change_proposal(key, &proposal.version(), |it| it.targets.clear())?;
                continue;
            };
            if proposal.patch().is_some() || proposal.implements_own_fix() {
                let (branch, history) = self.clones.code(&board).await?;
                let misfit =
                    Fit::of(Relations { board: &board, branch: &branch, history: &history }, offer).misfit();
                if misfit != proposal.misfit {
                    self.change_proposal(key, &proposal.version(), |it| it.misfit = misfit)?;
                }
            }
        }
        Ok(())
    }

    /// A window watches these, since nothing tells it of a write to the database.
    pub fn proposal_stamps(&self) -> Stamps {
        Stamps::new(self.home.paths.data.join("proposed"))
    }

    fn announce_proposal(&self, key: &PullKey) {
        self.jobs.pull_changed(key);
        // The proposal is stored, and a window's next poll finds it in any case.
        self.proposal_stamps().record("last").or_log();
    }
}
