//! The branches that hooks and checks compare a pull request with, fetched as far back as the merge base.
//!
//! Pull requests share the clone, and `origin` is another repository for one that comes from a fork. So each
//! has its own list of refs, which a checkout copies into the work tree.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use git2::Oid;

use super::command::Git;
use super::graph::Graph;
use super::remotes::PullBranch;
use super::repo::oid;
use super::{Remote, Repo, files};
use crate::log::StepHandle;
use crate::model::{CommitId, ProblemCode, Result};

/// Each try looks this many times further back.
const DEEPER: usize = 4;
const DEEPEST: usize = 16_384;

/// Full names, each with a hash or `ref: <name>`.
pub(super) type Refs = BTreeMap<String, String>;

impl Repo {
    /// Call it before hooks or checks run, since they may compare with `origin/main`. With no network, the
    /// base branch is where it was last seen, or else where the pull request left it.
    pub async fn fetch_tracking(&self, remote: &Remote, head: &CommitId, running: &StepHandle) -> Result<()> {
        let Some(pull) = &self.pull else { return Ok(()) };
        let head = oid(head.as_str())?;
        let refs = match pull.key.is_local() {
            true => self.local_refs(pull, remote, head, running).await?,
            false => self.forge_refs(pull, remote, head, running).await?,
        };
        let lines = refs.iter().map(|(name, value)| format!("{name} {value}\n"));
        files::write(&self.list_of(pull), lines.collect::<String>())
    }

    /// As the last `fetch_tracking` left them.
    pub(super) fn tracking(&self, pull: &PullBranch) -> Refs {
        let text = fs::read_to_string(self.list_of(pull)).unwrap_or_default();
        let pairs = text.lines().filter_map(|line| line.split_once(' '));
        pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    fn list_of(&self, pull: &PullBranch) -> PathBuf {
        self.bare.join(super::folder::TRACKING).join(pull.key.number.to_string())
    }

    async fn forge_refs(
        &self,
        pull: &PullBranch,
        own: &Remote,
        head: Oid,
        running: &StepHandle,
    ) -> Result<Refs> {
        let (last, mut refs) = (self.tracking(pull), Refs::new());
        let commits: Vec<Oid> = pull.commits.iter().filter_map(|id| oid(id.as_str()).ok()).collect();
        let start = self.graph(move |graph| graph.start_of(&commits)).await?;
        let mut branches = vec![&pull.base_branch, &pull.default_branch];
        branches.dedup();
        branches.retain(|branch| !branch.is_empty());

        let remotes = self.remotes(&self.config().await?).await;
        let mut is_online = true;
        for (repo, named) in pull.repos.iter().zip(&remotes) {
            let folder = format!("refs/remotes/{}", named.name);
            for &branch in &branches {
                let name = format!("{folder}/{branch}");
                let remote = Remote { repo: repo.clone(), branch: branch.clone(), token: own.token.clone() };
                let mut tip = last.get(&name).and_then(|id| oid(id).ok());
                if is_online {
                    let fetched = async {
                        let tip =
                            self.fetch_tip(&remote, &self.read_route(&remote).await?, 1, running).await?;
                        self.deepen([(&remote, tip, 0), (own, head, pull.commits.len())], running).await?;
                        Result::<Oid>::Ok(tip)
                    };
                    match fetched.await {
                        Ok(fetched) => tip = Some(fetched),
                        Err(problem) => match problem.code {
                            // A fork need not have the branch.
                            ProblemCode::NotFound => continue,
                            ProblemCode::Cancelled | ProblemCode::Storage => return Err(problem),
                            _ => {
                                running.output(format!("{branch} is used as last seen. {}", problem.cause));
                                is_online = false;
                            }
                        },
                    }
                }
                let meets = move |graph: &Graph| tip.filter(|tip| graph.newest_shared(*tip, head).is_some());
                let Some(tip) = self.graph(meets).await?.or(start) else { continue };
                if *branch == pull.default_branch {
                    refs.insert(format!("{folder}/HEAD"), format!("ref: {name}"));
                }
                let local = format!("refs/heads/{branch}");
                if named.name == "origin" || !refs.contains_key(&local) {
                    refs.insert(local, tip.to_string());
                }
                refs.insert(name, tip.to_string());
            }
        }
        if let Some(first) = remotes.first() {
            refs.insert(format!("refs/remotes/{}/{}", first.name, pull.name), head.to_string());
        }
        Ok(refs)
    }

    /// A local branch is compared with what the person's own clone holds.
    async fn local_refs(
        &self,
        pull: &PullBranch,
        own: &Remote,
        head: Oid,
        running: &StepHandle,
    ) -> Result<Refs> {
        let names = [pull.base_branch.as_str(), &pull.name, "main", "master", "HEAD"];
        let patterns = names
            .into_iter()
            .filter(|name| !name.is_empty())
            .flat_map(|name| ["heads", "remotes", "remotes/*"].map(|folder| format!("refs/{folder}/{name}")));
        let git = Git::inside(&self.environment, own.repo.url.as_ref());
        let git = git.args(["for-each-ref", "--format=%(refname) %(objectname) %(symref)"]).args(patterns);
        let mut refs = Refs::new();
        for line in git.text("list your branches").await?.lines() {
            let mut fields = line.split_whitespace();
            let (Some(name), Some(id)) = (fields.next(), fields.next()) else { continue };
            if !refs.values().any(|known| known == id) {
                self.fetch_commit(own, oid(id)?, 1, running).await?;
                self.deepen([(own, oid(id)?, 0), (own, head, pull.commits.len())], running).await?;
            }
            let target = fields.next();
            refs.extend(target.map(|target| (name.to_owned(), format!("ref: {target}"))));
            refs.insert(target.unwrap_or(name).to_owned(), id.to_owned());
        }
        Ok(refs)
    }

    /// Fetches more of either side's history until their merge base is known. Each side is a remote, a
    /// commit, and how many commits below it are there already.
    async fn deepen(&self, sides: [(&Remote, Oid, usize); 2], running: &StepHandle) -> Result<()> {
        let (tips, mut depths) = (sides.map(|(_, tip, _)| tip), [1, 1]);
        while let Some(side) = self.graph(move |graph| graph.side_to_deepen(tips)).await?
            && depths[side] < DEEPEST
        {
            depths[side] *= DEEPER;
            let (remote, tip, known) = sides[side];
            self.fetch_commit(remote, tip, known + depths[side], running).await?;
        }
        Ok(())
    }
}
