//! A pull request's base branch in the clone.

use super::Clones;
use crate::board::Board;
use crate::git::Repo;
use crate::git::objects::Objects;
use crate::log::Log;
use crate::model::{Base, Branch, Phase, Pull, Result, UpdateChoice};

/// How new a base has to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaseAge {
    /// As it was last fetched.
    Known,
    /// As it was last fetched, if the remote's branch still holds that. A busy base must not void every preview.
    Shown,
    Fresh,
}

impl Clones {
    pub async fn base(
        &self,
        board: &Board,
        (repo, branch): (&Repo, &Branch),
        age: BaseAge,
        log: &Log,
    ) -> Result<Base> {
        let pull =
            &Pull { base_branch: board.work.live_base(&board.pull).to_owned(), ..Pull::clone(&board.pull) };
        let is_usable = |base: &Base| {
            (&base.branch, &base.head) == (&pull.base_branch, &branch.head)
                && repo.holds(base.ancestors.iter().chain([&base.tip]))
        };
        let known = self.home.db.prepared(&pull.key)?.base.filter(is_usable);
        let base = match known {
            Some(base) if age == BaseAge::Known => base,
            known => {
                let _lock = self.lock_fetch(&pull.key, log).await?;
                let (remote, shown) = (self.remote(pull).await?, known.filter(|_| age == BaseAge::Shown));
                let step = log.begin(Phase::Prepare, format!("Fetch {}", pull.base_branch), None);
                let fetched =
                    repo.fetch_base((&remote, pull, branch), shown.as_ref().map(|it| &it.tip), &step).await;
                let mut base = step.end(repo.explain(fetched).await)?;
                let mut prepared = self.home.db.prepared(&pull.key)?;
                // What a parent gives up is told by the record of the chain.
                if let Some(earlier) =
                    prepared.base.as_ref().filter(|_| board.work.built_on(&board.pull).is_none())
                {
                    base.removed = repo.removed_from_base(earlier, &base).await?;
                }
                prepared.base = Some(base.clone());
                self.home.db.put_prepared(&pull.key, &prepared)?;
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
        Ok(match repo.ancestors_with(&base, &built_on.commits).await? {
            Some(ancestors) => Base { ancestors, left_parent: Some(built_on.owner()), ..base },
            None => base,
        })
    }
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
