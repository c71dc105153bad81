//! Keeping the proposals of the person's own agent, and judging them again when the branch moves.

use super::Boards;
use crate::board::{Board, Item, Relations, check_undoable};
use crate::model::{Proposal, ProposalTarget, PullKey, Result};
use crate::round::Fit;
use crate::store::Stamps;
use crate::trace::OrLog;
use crate::wire::Receipt;

impl Boards {
    /// It takes the place of what the same agent proposed for these items. Other agents' proposals stay.
    ///
    /// A shared fix is replaced as a whole, since its patch would still hold the change for these items.
    pub fn store_proposal(&self, board: &Board, proposal: Proposal) -> Result<Receipt> {
        let group = board.offers_of(&proposal).flat_map(|offer| board.group(offer.item));
        let keys: Vec<&str> = group.map(|item| item.work_key()).collect();
        let is_named = |target: &ProposalTarget| keys.contains(&target.work.as_str());
        let replaced = self.home.db.update_work(board.key(), |work| {
            let is_earlier =
                |it: &mut Proposal| it.source == proposal.source && it.targets.iter().any(is_named);
            let replaced = Vec::from_iter(work.proposals.extract_if(.., is_earlier));
            work.proposals.push(proposal.clone());
            replaced
        })?;
        self.announce_proposal(board.key());
        let offers = replaced.iter().flat_map(|it| board.offers_of(it));
        let open = Vec::from_iter(offers.filter(|it| board.is_unanswered(*it)));
        let dropped = open.iter().filter(|it| !is_named(it.target)).map(|it| it.item.id().clone());
        Ok(Receipt { replaces: !open.is_empty(), dropped: dropped.collect(), ..Receipt::default() })
    }

    /// Has the items wait again whose accepted fix holds the change for this one, which is not to be fixed after all.
    pub(super) fn reopen_accepted_with(&self, before: &Board, item: &Item) -> Result<()> {
        if before.accepted_with(item).is_empty() {
            return Ok(());
        }
        // Deciding many items works from one board, which does not know those that were decided just now.
        let board = self.load(before.key())?;
        let mut others = board.accepted_with(board.item(item.id())?);
        others.retain(|other| check_undoable(&board, other).is_ok());
        self.reset(&board, &others)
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
