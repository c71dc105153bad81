//! The branches and tags that hooks and checks compare a pull request with, fetched as far back as their
//! merge bases with it.
//!
//! Pull requests share the clone, and `origin` is another repository for one that comes from a fork. So each
//! has its own list of refs, which a checkout copies into the work tree.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use git2::Oid;

use super::remotes::PullBranch;
use super::{Git, Graph, Remote, Repo, oid};
use crate::disk::{self, entries};
use crate::log::StepHandle;
use crate::model::{CommitId, Problem, ProblemCode, Result};
use crate::trace::OrLog;

/// Each try looks this many times further back.
const DEEPER: usize = 4;
const DEEPEST: usize = 16_384;
/// Has a folder for each remote, with a ref for each hash that its branches and tags named last time.
const TIPS: &str = "refs/redress/tips";
pub(super) const TAGS: &str = "refs/tags";

/// Full names, each with a hash or `ref: <name>`.
pub(super) type Refs = BTreeMap<String, String>;

impl Repo {
    /// Call it before hooks or checks run, since they may compare with `origin/main`. With no network, all
    /// is where it was last seen, and a base branch that was never seen is where the pull request left it.
    /// Returns whether every remote answered.
    pub async fn fetch_tracking(
        &self,
        remote: &Remote,
        head: &CommitId,
        running: &StepHandle,
    ) -> Result<bool> {
        let Some(pull) = &self.pull else { return Ok(true) };
        let head = oid(head.as_str())?;
        let (refs, is_online) = match pull.key.is_local() {
            true => (self.local_refs(pull, remote, head, running).await?, true),
            false => self.forge_refs(pull, remote, head, running).await?,
        };
        let lines = refs.iter().map(|(name, value)| format!("{name} {value}\n"));
        disk::write(&self.list_of(pull), lines.collect::<String>())?;
        Ok(is_online)
    }

    /// As the last `fetch_tracking` left them.
    pub(super) fn tracking(&self, pull: &PullBranch) -> Refs {
        let text = fs::read_to_string(self.list_of(pull)).or_log().unwrap_or_default();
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
    ) -> Result<(Refs, bool)> {
        let (last, mut refs) = (self.tracking(pull), Refs::new());
        let commits: Vec<Oid> = pull.commits.iter().filter_map(|id| oid(id.as_str()).ok()).collect();
        let start = self.graph(move |graph| graph.start_of(&commits)).await?;
        let mut branches = vec![&pull.base_branch, &pull.default_branch];
        branches.dedup();
        branches.retain(|branch| !branch.is_empty());

        let remotes = self.remotes(&self.config().await?).await;
        let mut is_online = true;
        for (repo, named) in pull.repos.iter().zip(&remotes) {
            let remote = Remote { repo: repo.clone(), ..own.clone() };
            let fetched = async {
                let listed = self.remote_refs(&remote, &["--heads", "--tags", "--refs"], &[]).await?;
                let bases = ids(branches.iter().filter_map(|it| listed.get(&format!("refs/heads/{it}"))));
                self.fetch_refs(pull, (&remote, &listed), bases, (own, head), running).await?;
                Result::<Refs>::Ok(listed)
            };
            let mut listed = None;
            if is_online {
                match fetched.await {
                    Ok(fetched) => listed = Some(fetched),
                    Err(problem) if is_fatal(&problem) => return Err(problem),
                    Err(problem) => {
                        running.output(format!("Branches and tags are used as last seen. {}", problem.cause));
                        is_online = false;
                    }
                }
            }

            let (folder, is_fresh) = (format!("refs/remotes/{}/", named.name), listed.is_some());
            for (name, value) in listed.unwrap_or_else(|| last.clone()) {
                match name.strip_prefix("refs/heads/") {
                    Some(branch) if is_fresh => _ = refs.insert(format!("{folder}{branch}"), value),
                    // A clone has the tags of `origin`, and a fetch from another remote replaces none of them.
                    None if name.starts_with(TAGS) && is_fresh && named.name == "origin" => {
                        refs.insert(name, value);
                    }
                    None if name.starts_with(TAGS) || name.starts_with(&folder) => {
                        refs.entry(name).or_insert(value);
                    }
                    Some(_) | None => {}
                }
            }
            for &branch in &branches {
                let name = format!("{folder}{branch}");
                let tip = refs.get(&name).and_then(|id| oid(id).ok());
                // A fork need not have the branch.
                if is_fresh && tip.is_none() {
                    continue;
                }
                let meets = move |graph: &Graph| tip.filter(|tip| graph.newest_shared(*tip, head).is_some());
                let Some(tip) = self.graph(meets).await?.or(start) else { continue };
                if *branch == pull.default_branch {
                    refs.insert(format!("{folder}HEAD"), format!("ref: {name}"));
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
        Ok((refs, is_online))
    }

    /// A local branch is compared with what the person's own clone holds.
    async fn local_refs(
        &self,
        pull: &PullBranch,
        own: &Remote,
        head: Oid,
        running: &StepHandle,
    ) -> Result<Refs> {
        let git = Git::inside(&self.environment, own.repo.url.as_ref());
        let git = git.args(["for-each-ref", "--format=%(refname) %(objectname) %(symref)"]);
        let git = git.args(["refs/heads", "refs/remotes", TAGS]);
        let (mut refs, mut bases) = (Refs::new(), Refs::new());
        for line in git.text("list your branches").await?.lines() {
            let mut fields = line.split_whitespace();
            let (Some(name), Some(id)) = (fields.next(), fields.next()) else { continue };
            let target = fields.next();
            let link = target.map(|target| (name.to_owned(), format!("ref: {target}")));
            let pairs = link.into_iter().chain([(target.unwrap_or(name).to_owned(), id.to_owned())]);
            let usual = [pull.base_branch.as_str(), &pull.name, "main", "master", "HEAD"];
            if usual.iter().any(|branch| name.ends_with(&format!("/{branch}"))) {
                bases.extend(pairs.clone());
            }
            refs.extend(pairs);
        }
        let tips = ids(bases.values());
        match self.fetch_refs(pull, (own, &refs), tips.clone(), (own, head), running).await {
            Ok(()) => Ok(refs),
            Err(problem) if is_fatal(&problem) => Err(problem),
            // A partial clone cannot hand over the files of commits that it has never checked out.
            Err(problem) => {
                running.output(format!("Other branches and tags are left out. {}", problem.cause));
                self.fetch_refs(pull, (own, &bases), tips, (own, head), running).await?;
                Ok(bases)
            }
        }
    }

    /// Fetches what `refs` name, and the history that joins it to `head`. The `bases` go first, so that no
    /// number of other branches can keep their merge bases out of reach.
    async fn fetch_refs(
        &self,
        pull: &PullBranch,
        (remote, refs): (&Remote, &Refs),
        bases: BTreeSet<Oid>,
        (own, head): (&Remote, Oid),
        running: &StepHandle,
    ) -> Result<()> {
        let (tips, folder) = (ids(refs.values()), format!("{TIPS}/{}", disk::safe_name(&remote.repo.url)));
        let mut new = tips.clone();
        let mut gone = Vec::new();
        for file in entries(&self.bare.join(&folder)) {
            let id = file.file_name().and_then(|name| oid(name.to_str()?).ok());
            gone.extend((!id.is_some_and(|id| new.remove(&id))).then_some(file));
        }
        let refspecs = new.iter().map(|id| format!("+{id}:{folder}/{id}")).collect();
        self.fetch_hashes(remote, refspecs, 1, running).await?;
        gone.iter().try_for_each(|file| disk::remove(file))?;
        for base in bases {
            self.deepen([(remote, base, 0), (own, head, pull.commits.len())], running).await?;
        }

        let (mut depth, mut known) = (1, 0);
        loop {
            let tips = tips.clone();
            let gaps = self.graph(move |graph| graph.gaps(head, &tips)).await?;
            // Nothing more comes from a repository that is shallow itself.
            if gaps.known == known || (gaps.below_head.is_empty() && gaps.below_others.is_empty()) {
                return Ok(());
            }
            if gaps.known >= DEEPEST + refs.len() {
                running.output("The history is too long to fetch as far as the oldest branches and tags.");
                return Ok(());
            }
            (depth, known) = ((depth * DEEPER).min(DEEPEST / DEEPER), gaps.known);
            for (remote, cuts) in [(remote, gaps.below_others), (own, gaps.below_head)] {
                self.fetch_hashes(remote, cuts.iter().map(Oid::to_string).collect(), depth, running).await?;
            }
        }
    }

    /// Fetches more of either side's history until their merge base is known. Each side is a remote, a
    /// commit, and how many commits below it are there already.
    pub(super) async fn deepen(&self, sides: [(&Remote, Oid, usize); 2], running: &StepHandle) -> Result<()> {
        let (tips, mut depths) = (sides.map(|(_, tip, _)| tip), [1, 1]);
        while let Some(side) = self.graph(move |graph| graph.side_to_deepen(tips)).await?
            && depths[side] < DEEPEST
        {
            depths[side] *= DEEPER;
            let (remote, tip, known) = sides[side];
            self.fetch_hashes(remote, vec![tip.to_string()], known + depths[side], running).await?;
        }
        Ok(())
    }
}

fn ids<'a>(values: impl Iterator<Item = &'a String>) -> BTreeSet<Oid> {
    values.filter_map(|value| oid(value).ok()).collect()
}

/// After any other failure, the work can go on with what the clone has.
fn is_fatal(problem: &Problem) -> bool {
    matches!(problem.code, ProblemCode::Cancelled | ProblemCode::Storage)
}
