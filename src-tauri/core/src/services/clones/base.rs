//! A pull request's base branch in the clone.

use super::Clones;
use crate::board::Board;
use crate::git::objects::{GivenUp, LeftBehind, Objects};
use crate::git::{BaseTip, Repo};
use crate::log::Log;
use crate::model::{Base, Branch, BuiltOn, CommitId, Phase, Pull, Removed, Result, UpdateChoice};
use crate::trace::OrLog;

/// How new a base has to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaseAge {
    /// As it was last fetched.
    Known,
    /// As the last sync saw it if the clone has that, and otherwise fresh.
    Synced,
    /// As it was last fetched, if the remote's branch still holds that. A busy base must not void every preview.
    Shown,
    Fresh,
}

impl Clones {
    /// Fetches what an update would bring in, so that whoever asks for one does not wait for that. It records nothing,
    /// since the base that is on record is the one that a preview has shown.
    pub async fn fetch_base_ahead(&self, board: &Board) -> Result<()> {
        let Some(tip) = lacked_tip(board).filter(|_| board.pull.refuses_push().is_none()) else {
            return Ok(());
        };
        let log = Log::silent();
        let (repo, branch) = self.branch(board, &log).await?;
        let _lock = self.lock_fetch(board.key(), &log).await?;
        if !repo.holds([tip]) {
            self.fetch_base(board, (&repo, &branch), BaseTip::Newest, &log).await?;
        }
        Ok(())
    }

    /// Whether the remote has the branch and its base just as they were last fetched. Asking that is much quicker than
    /// fetching each of them for nothing.
    pub async fn are_branch_and_base_current(&self, board: &Board, log: &Log) -> Result<bool> {
        let (pull, repo) = (&board.pull, self.repo(board).await?);
        let branch = self.fetched(pull, &repo)?.filter(|branch| branch.commits == pull.commits);
        let Some(branch) = branch.filter(|_| pull.is_head_in_repo()) else { return Ok(false) };
        let Some(base) = self.known_base(board, (&repo, &branch))? else { return Ok(false) };
        if !self.missing_commits(pull, &repo)?.is_empty() {
            return Ok(false);
        }
        let (remote, title) = (
            self.remote(pull).await?,
            format!("Look for new commits on {} and {}", pull.head_branch, base.branch),
        );
        let step = log.begin(Phase::Prepare, title, None);
        step.end(
            repo.are_tips(&remote, &[(&pull.head_branch, &branch.head), (&base.branch, &base.tip)]).await,
        )
    }

    pub async fn base(
        &self,
        board: &Board,
        (repo, branch): (&Repo, &Branch),
        age: BaseAge,
        log: &Log,
    ) -> Result<Base> {
        let key = board.key();
        let base = match self.known_base(board, (repo, branch))? {
            Some(base) if age == BaseAge::Known => base,
            Some(base) if age == BaseAge::Synced && lacked_tip(board) == Some(&base.tip) => base,
            known => {
                let _lock = self.lock_fetch(key, log).await?;
                let held = lacked_tip(board).filter(|tip| age == BaseAge::Synced && repo.holds([*tip]));
                let tip = match (held, &known) {
                    (Some(held), _) => BaseTip::Held(held),
                    (None, Some(shown)) if age == BaseAge::Shown => BaseTip::Shown(&shown.tip),
                    (None, _) => BaseTip::Newest,
                };
                let mut base = self.fetch_base(board, (repo, branch), tip, log).await?;
                let mut prepared = self.home.db.prepared(key)?;
                // What a parent gives up is told by the record of the chain.
                if let Some(earlier) =
                    prepared.base.as_ref().filter(|_| board.work.built_on(&board.pull).is_none())
                {
                    base.removed = repo.removed_from_base(earlier, &base).await?;
                }
                prepared.base = Some(base.clone());
                self.home.db.put_prepared(key, &prepared)?;
                base
            }
        };
        if let Some(removed) = base.removed.as_ref().filter(|_| !base.is_merged_in()) {
            let is_rebase = board.update().is_some_and(|update| update.choice == UpdateChoice::Rebase);
            let ancestors = if is_rebase { vec![removed.newest.clone()] } else { base.ancestors.clone() };
            return Ok(Base { ancestors, ..base });
        }
        let Some(built_on) = board.work.built_on(&board.pull).filter(|_| !base.is_merged_in()) else {
            return Ok(base);
        };
        // From the true merge base, what the parent once held would count as this branch's change, in a merge too.
        let Some(mut ancestors) = repo.ancestors_with(&base, &built_on.commits).await? else {
            return Ok(base);
        };
        let GivenUp { labels, earlier } =
            self.given_up(board, repo, (built_on, &base, &ancestors), log).await?;
        let newest = ancestors.first().filter(|_| !labels.is_empty());
        let removed = newest.map(|newest| Removed { newest: newest.clone(), commits: labels });
        // A merge keeps what the parent gave up, by counting it as this branch's change.
        if removed.is_some() && board.update().is_some_and(|update| update.choice == UpdateChoice::Merge) {
            ancestors = repo.ancestors_with(&base, &earlier).await?.unwrap_or_else(|| base.ancestors.clone());
        }
        Ok(Base { ancestors, left_parent: Some(built_on.owner()), removed, ..base })
    }

    /// Which of the parent's commits up to `newest` the base has in no form.
    async fn given_up(
        &self,
        board: &Board,
        repo: &Repo,
        (built_on, base, newest): (&BuiltOn, &Base, &[CommitId]),
        log: &Log,
    ) -> Result<GivenUp> {
        let Some(shared) = base.ancestors.first() else { return Ok(GivenUp::default()) };
        let replaced = self.home.db.work(&board.key().with_number(built_on.owner()))?.replaced;
        let left =
            LeftBehind { newest, shared, tip: &base.tip, merged: &built_on.merged, replaced: &replaced };
        let found = Objects::open(repo.bare())?.given_up(left)?;
        let missing = Vec::from_iter(built_on.merged.iter().filter(|id| !repo.holds([*id])).cloned());
        if found.labels.is_empty() || missing.is_empty() {
            return Ok(found);
        }
        // The parent was rewritten and then squashed, so the successors are on no branch. Without them, the person is asked.
        let remote = self.remote(&board.pull).await?;
        let _lock = self.lock_fetch(board.key(), log).await?;
        repo.fetch_commits(&remote, &missing).await.or_log();
        Objects::open(repo.bare())?.given_up(left)
    }

    fn known_base(&self, board: &Board, (repo, branch): (&Repo, &Branch)) -> Result<Option<Base>> {
        let is_usable = |base: &Base| {
            (base.branch.as_str(), &base.head) == (board.work.live_base(&board.pull), &branch.head)
                && repo.holds(base.ancestors.iter().chain([&base.tip]))
        };
        Ok(self.home.db.prepared(board.key())?.base.filter(is_usable))
    }

    /// The caller holds the lock on fetching.
    async fn fetch_base(
        &self,
        board: &Board,
        (repo, branch): (&Repo, &Branch),
        tip: BaseTip<'_>,
        log: &Log,
    ) -> Result<Base> {
        let pull =
            &Pull { base_branch: board.work.live_base(&board.pull).to_owned(), ..Pull::clone(&board.pull) };
        let remote = self.remote(pull).await?;
        let step = log.begin(Phase::Prepare, format!("Fetch {}", pull.base_branch), None);
        let fetched = repo.fetch_base((&remote, pull, branch), tip, &step).await;
        step.end(repo.explain(fetched).await)
    }
}

/// The tip of the branch that an update would bring in, where the last sync found the pull request behind it.
fn lacked_tip(board: &Board) -> Option<&CommitId> {
    let base = board.work.live_base(&board.pull);
    let state = board.pull.merge_state.as_ref().filter(|it| it.base_branch == base && it.behind > Some(0))?;
    state.base_tip.as_ref()
}

/// The forge lists a parent's old commits as the child's. No fix may join one, since an update leaves them behind.
pub(super) fn own_part(board: &Board, repo: Repo, mut branch: Branch) -> Result<(Repo, Branch)> {
    let Some(old_base) = board.work.built_on(&board.pull).and_then(|it| it.newest_in(&branch)).cloned()
    else {
        return Ok((repo, branch));
    };
    if let Some(own) = Objects::open(repo.bare())?.line(&old_base, &branch.head).filter(|own| !own.is_empty())
    {
        branch.commits.drain(..branch.commits.len().saturating_sub(own.len()));
        branch.base = Some(old_base);
    }
    Ok((repo, branch))
}
