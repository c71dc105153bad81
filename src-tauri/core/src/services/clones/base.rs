//! A pull request's base branch in the clone.

use super::Clones;
use crate::board::Board;
use crate::git::Repo;
use crate::log::Log;
use crate::model::{Base, Branch, Phase, Result};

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
        let pull = &board.pull;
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
                let base = step.end(repo.explain(fetched).await)?;
                let mut prepared = self.home.db.prepared(&pull.key)?;
                prepared.base = Some(base.clone());
                self.home.db.put_prepared(&pull.key, &prepared)?;
                base
            }
        };
        Ok(base.for_update(board.update()))
    }
}
