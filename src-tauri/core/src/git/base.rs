//! A pull request's base branch, fetched as far back as where the two part.

use std::collections::BTreeSet;

use git2::Oid;

use super::objects::{commit_id, recorded_parents};
use super::{Graph, Remote, Repo, oid, unreadable};
use crate::log::StepHandle;
use crate::model::{Base, Branch, CommitId, HeadRepo, Problem, Pull, Removed, Result};
use crate::wire::SideCommit;

const SHOWN_COMMITS: usize = 10;

/// Which commit is to be the base's tip.
#[derive(Clone, Copy)]
pub enum BaseTip<'a> {
    Newest,
    /// This one if the base has only moved on from it, and otherwise the newest.
    Shown(&'a CommitId),
    /// This one, which the clone has, so the remote is not asked for its tip.
    Held(&'a CommitId),
}

impl Repo {
    /// `own` is where the branch is.
    pub async fn fetch_base(
        &self,
        (own, pull, branch): (&Remote, &Pull, &Branch),
        tip: BaseTip<'_>,
        running: &StepHandle,
    ) -> Result<Base> {
        let repo = HeadRepo { name: pull.key.repo.clone(), url: pull.repo_url.clone(), can_push: false };
        let remote = Remote { repo, branch: pull.base_branch.clone(), ..own.clone() };
        // Where the forge has told the distance, one fetch reaches the merge base.
        let behind = pull.merge_state.as_ref().and_then(|state| state.behind).unwrap_or(0) as usize;
        let tip = match tip {
            BaseTip::Held(tip) => oid(tip.as_str())?,
            BaseTip::Shown(tip) if self.remote_has(&remote, tip, running).await? => oid(tip.as_str())?,
            BaseTip::Shown(_) | BaseTip::Newest => {
                self.fetch_tip(&self.read_route(&remote).await?, behind + 1, running).await?
            }
        };
        let head = oid(branch.head.as_str())?;
        self.deepen([(&remote, tip, behind), (own, head, branch.commits.len())], running).await?;
        let ancestors = self.graph(move |graph| merge_bases(graph, head, tip)).await?;
        if ancestors.is_empty() {
            let cause = format!("No commit was found that the branch shares with {}.", remote.branch);
            return Err(Problem::blocked(
                cause,
                "Check the pull request's base, or update it in your own clone.",
            ));
        }
        let ancestors = ancestors.into_iter().map(commit_id).collect();
        Ok(Base {
            branch: remote.branch,
            tip: commit_id(tip),
            head: branch.head.clone(),
            ancestors,
            left_parent: None,
            removed: None,
        })
    }

    /// Whether each of the remote's branches is at its commit. One question covers them all, and nothing is fetched.
    pub async fn are_tips(&self, remote: &Remote, tips: &[(&str, &CommitId)]) -> Result<bool> {
        let name = |branch: &str| Remote { branch: branch.to_owned(), ..remote.clone() }.branch_ref();
        let names = tips.iter().map(|(branch, _)| name(branch)).collect::<Result<Vec<String>>>()?;
        let refs =
            self.remote_refs(remote, &["--heads"], &Vec::from_iter(names.iter().map(String::as_str))).await?;
        Ok(names.iter().zip(tips).all(|(name, (_, tip))| refs.get(name).is_some_and(|id| id == tip.as_str())))
    }

    /// The merge bases as they would be if the base still held `former`, a parent's commits. Nothing if those add none.
    pub async fn ancestors_with(
        &self,
        base: &Base,
        former: &BTreeSet<CommitId>,
    ) -> Result<Option<Vec<CommitId>>> {
        let former = former.iter().map(|id| oid(id.as_str())).collect::<Result<Vec<Oid>>>()?;
        let shared = base.ancestors.iter().map(|id| oid(id.as_str())).collect::<Result<Vec<Oid>>>()?;
        let head = oid(base.head.as_str())?;
        self.graph(move |graph| {
            let held = graph.ancestors([head]);
            let mut newest = Vec::from_iter(former.iter().copied().filter(|id| held.contains(id)));
            let parents = newest.iter().chain(&shared).filter_map(|id| graph.parents(*id)).flatten();
            let older = graph.ancestors(parents);
            newest.retain(|id| !older.contains(id));
            // A branch that has taken in its parent as that is now has settled with the old commits.
            if newest.is_empty() || newest.iter().any(|id| *id == head || shared.contains(id)) {
                return None;
            }
            newest.extend(shared.iter().copied().filter(|id| !older.contains(id)));
            Some(newest.into_iter().map(commit_id).collect::<Vec<CommitId>>())
        })
        .await
    }

    /// The commits that the base had when `earlier` was fetched, and that only the branch has now.
    pub async fn removed_from_base(&self, earlier: &Base, now: &Base) -> Result<Option<Removed>> {
        let former = earlier.start().filter(|id| earlier.branch == now.branch && !now.ancestors.contains(id));
        let Some(former) = former else { return Ok(None) };
        let (newest, head, tip) = (oid(former.as_str())?, oid(now.head.as_str())?, oid(now.tip.as_str())?);
        let merge_bases = now.ancestors.iter().map(|id| oid(id.as_str())).collect::<Result<Vec<Oid>>>()?;
        self.read(move |repository| {
            let graph = Graph::new(repository)?;
            let (then, kept) = (graph.ancestors([newest]), graph.ancestors([tip]));
            // The clone is shallow, so only a commit above the merge base is sure not to be in the base.
            let is_above = merge_bases.iter().any(|id| then.contains(id)) && !kept.contains(&newest);
            if !is_above || !graph.ancestors([head]).contains(&newest) {
                return Ok(None);
            }
            let mut gone: Vec<_> =
                then.difference(&kept).filter_map(|id| repository.find_commit(*id).ok()).collect();
            gone.sort_by_key(|commit| std::cmp::Reverse((commit.time().seconds(), commit.id())));
            let name = |commit: &git2::Commit<'_>| {
                let subject = String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default());
                format!("{} “{subject}”", commit_id(commit.id()).short())
            };
            Ok(Some(Removed { newest: commit_id(newest), commits: gone.iter().map(name).collect() }))
        })
        .await
    }

    /// The last commits between `ancestor` and `tip` that changed one of these files, newest first.
    pub async fn commits_changing(
        &self,
        paths: Vec<String>,
        ancestor: &CommitId,
        tip: &CommitId,
    ) -> Result<Vec<SideCommit>> {
        let (ancestor, tip) = (oid(ancestor.as_str())?, oid(tip.as_str())?);
        self.read(move |repository| {
            let graph = Graph::new(repository)?;
            let shared = graph.ancestors([ancestor]);
            let files = |commit: &git2::Commit<'_>| {
                let tree = commit.tree().ok()?;
                let entries = paths.iter().map(|path| tree.get_path(path.as_ref()).ok());
                Some(Vec::from_iter(entries.map(|entry| entry.map(|it| (it.id(), it.filemode())))))
            };
            let mut found = Vec::new();
            let mut queue = std::collections::VecDeque::from([tip]);
            let mut seen = shared;
            while let Some(id) = queue.pop_front().filter(|_| found.len() < SHOWN_COMMITS) {
                if !seen.insert(id) {
                    continue;
                }
                let commit = repository.find_commit(id).map_err(unreadable)?;
                let named = recorded_parents(&commit);
                let parents = named.iter().filter_map(|id| repository.find_commit(oid(id).ok()?).ok());
                let parents: Vec<git2::Commit<'_>> = parents.collect();
                // As in `git log`, a merge that took the files from one parent leads to that parent only.
                if let Some(same) = parents.iter().find(|parent| files(parent) == files(&commit)) {
                    queue.push_back(same.id());
                } else if parents.len() == named.len() {
                    queue.extend(parents.iter().map(git2::Commit::id));
                    found.push(SideCommit {
                        id: commit_id(id),
                        subject: String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default())
                            .into_owned(),
                        author: String::from_utf8_lossy(commit.author().name_bytes()).into_owned(),
                    });
                }
            }
            Ok(found)
        })
        .await
    }
}

/// The shared commits that no other shared one leads to, newest first.
fn merge_bases(graph: &Graph<'_>, one: Oid, other: Oid) -> Vec<Oid> {
    let shared = &graph.ancestors([one]) & &graph.ancestors([other]);
    let older = graph.ancestors(shared.iter().filter_map(|id| graph.parents(*id)).flatten());
    let mut bases: Vec<Oid> =
        shared.difference(&older).copied().filter(|id| graph.time(*id).is_some()).collect();
    bases.sort_by_key(|id| std::cmp::Reverse((graph.time(*id), *id)));
    bases
}
