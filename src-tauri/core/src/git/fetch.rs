//! Brings commits into the clone. Every fetch has a depth, because one without takes the whole history.

use std::collections::BTreeSet;
use std::time::Duration;

use git2::Oid;

use super::damage::LOST_HEADS;
use super::objects::commit_id;
use super::tracking::Refs;
use super::{Git, Graph, LocalRepo, Remote, Repo, Route, failure, oid, unreadable};
use crate::disk::{self, entries};
use crate::log::StepHandle;
use crate::model::{Branch, CommitId, HeadRepo, MAX_READ_BYTES, Problem, ProblemCode, Pull, Result};
use crate::trace::OrLog;

/// How much further to look, each time that the history at hand does not answer a question.
const DEEPER: [usize; 4] = [16, 128, 1024, 4096];
const ASKING_LIMIT: Duration = Duration::from_secs(120);
const FETCHED: &str = "refs/redress/fetched";
pub(super) const HEADS: &str = "refs/redress/heads";
/// A fetch that writes no ref but those that it names.
pub(super) const FETCH: [&str; 6] =
    ["fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"];

/// A branch's head, and its own commits, oldest first.
type Commits = (Oid, Vec<Oid>);

impl Repo {
    /// The branch as it really is. The forge's head and list of commits can lag behind a push.
    pub async fn fetch(&self, remote: &Remote, pull: &Pull, running: &StepHandle) -> Result<Branch> {
        match self.fetch_branch(remote, pull, running).await {
            Err(problem) if self.is_caused_by_damage(&problem).await => {
                self.fetch_branch(remote, pull, running).await
            }
            fetched => fetched,
        }
    }

    async fn fetch_branch(&self, remote: &Remote, pull: &Pull, running: &StepHandle) -> Result<Branch> {
        if self.drop_if_damaged()? {
            running.output("Redress's clone was damaged, so it is fetched again.");
        }
        let route = self.read_route(remote).await?;
        let (head, commits) = match pull.key.is_local() {
            true => self.fetch_listed(&route, pull, running).await?,
            false => self.fetch_own_commits(&route, pull, running).await?,
        };
        let head = commit_id(head);
        self.set_ref(&format!("{}/{head}", heads_of(remote)), &head).await?;
        if pull.head != head {
            self.fetch_commits(remote, std::slice::from_ref(&pull.head)).await?;
        }
        self.recover_work_trees(remote, &head).await?;
        let oldest = commits.first().copied();
        let base = self.graph(move |graph| graph.parents(oldest?)?.first().copied()).await?;

        let commits = commits.into_iter().map(commit_id).collect();
        Ok(Branch { head, commits, base: base.map(commit_id), forge_head: pull.head.clone() })
    }

    /// Fetches those that the remote still has. Only a fault in the clone itself is a problem.
    pub async fn fetch_commits(&self, remote: &Remote, commits: &[CommitId]) -> Result<()> {
        let wanted = BTreeSet::from_iter(commits.iter().filter_map(|id| oid(id.as_str()).ok()));
        let missing =
            self.graph(|graph| Vec::from_iter(wanted.into_iter().filter(|id| graph.parents(*id).is_none())));
        let missing =
            Vec::from_iter(missing.await?.iter().map(|id| format!("+{id}:refs/redress/commits/{id}")));
        if missing.is_empty() {
            return Ok(());
        }
        let route = self.read_route(remote).await?;
        let mut batches: Vec<&[String]> = missing.chunks(100).collect();
        while let Some(batch) = batches.pop() {
            match self.download(&route, batch, 1, self.git().limit(ASKING_LIMIT)).await {
                Err(problem) if problem.code == ProblemCode::Storage => return Err(problem),
                // One commit that is gone fails all that were asked for with it.
                Err(problem) if problem.code == ProblemCode::Program => {
                    batches.extend(
                        batch.chunks(batch.len().div_ceil(2)).filter(|half| half.len() < batch.len()),
                    );
                }
                fetched => {
                    if fetched.or_log().is_none() {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// `None` if the branch was deleted. It needs no lock.
    pub async fn remote_head(&self, remote: &Remote) -> Result<Option<CommitId>> {
        let name = remote.branch_ref()?;
        // The pattern also matches longer names that end in it.
        Ok(self.remote_refs(remote, &["--heads"], &[&name]).await?.get(&name).map(|id| id.as_str().into()))
    }

    pub(super) async fn remote_refs(
        &self,
        remote: &Remote,
        flags: &[&str],
        patterns: &[&str],
    ) -> Result<Refs> {
        let route = self.read_route(remote).await?;
        let git = route.apply(self.git()).args(["ls-remote"]).args(flags).args(["--", &route.url]);
        let output = git.args(patterns).limit(ASKING_LIMIT).output().await?;
        if !output.succeeded() {
            return Err(failure::of_read("read the remote's branch", &route, &output));
        }
        let text = output.text();
        let pairs = text.lines().filter_map(|line| line.split_once('\t'));
        Ok(pairs.map(|(id, name)| (name.to_owned(), id.to_owned())).collect())
    }

    /// Whether the commit is now the branch's tip or an ancestor of it.
    pub async fn remote_has(&self, remote: &Remote, commit: &CommitId, running: &StepHandle) -> Result<bool> {
        self.branch_has(remote, &mut None, commit, running).await
    }

    /// As `remote_has`. `head` is where the branch is known to be now, or else is asked for and filled in.
    /// Nothing is fetched if the clone shows the way from there to the commit.
    pub async fn branch_has(
        &self,
        remote: &Remote,
        head: &mut Option<CommitId>,
        commit: &CommitId,
        running: &StepHandle,
    ) -> Result<bool> {
        let id = oid(commit.as_str())?;
        self.drop_if_damaged()?;
        if head.is_none() {
            *head = self.remote_head(remote).await?;
        }
        let Some(head) = head.as_ref().map(|head| oid(head.as_str())).transpose()? else { return Ok(false) };
        let is_below =
            move |graph: &Graph| graph.parents(id).is_some() && graph.ancestors([head]).contains(&id);
        if head == id || self.graph(is_below).await? {
            return Ok(true);
        }
        self.fetch_commits(remote, std::slice::from_ref(commit)).await?;
        let route = self.read_route(remote).await?;
        for depth in DEEPER {
            let tip = self.fetch_tip(&route, depth, running).await?;
            if let Some(answer) = self.graph(move |graph| graph.reaches(tip, id)).await? {
                return Ok(answer);
            }
        }
        Ok(false)
    }

    /// Every head that Redress has seen on the branch. The clone need not hold them any more.
    pub(super) fn seen_heads(&self, remote: &Remote) -> Vec<CommitId> {
        let former = self.former_names.iter().filter(|(_, now)| *now == remote.repo.name).map(|(old, _)| old);
        let keys = former.chain([&remote.repo.name]).map(|name| key_of(name, &remote.branch));
        let folders =
            keys.flat_map(|key| [HEADS, LOST_HEADS].map(|folder| self.bare.join(folder).join(&key)));
        let files = folders.flat_map(|folder| entries(&folder));
        files.filter_map(|file| oid(file.file_name()?.to_str()?).ok()).map(commit_id).collect()
    }

    /// The source of each refspec is a hash.
    pub(super) async fn fetch_hashes(
        &self,
        remote: &Remote,
        refspecs: Vec<String>,
        depth: usize,
        running: &StepHandle,
    ) -> Result<()> {
        if refspecs.is_empty() {
            return Ok(());
        }
        let route = self.read_route(remote).await?;
        let git = self.git().settings([("protocol.version", "2")]).log(running);
        self.download(&route, &refspecs, depth, git).await
    }

    /// A local branch's list of commits never lags, and can be empty.
    async fn fetch_listed(&self, route: &Route, pull: &Pull, running: &StepHandle) -> Result<Commits> {
        let head = oid(pull.head.as_str())?;
        let refspec = format!("+{head}:{FETCHED}/{}", branch_key(&route.remote));
        let git = self.git().settings([("protocol.version", "2")]).log(running);
        if let Err(problem) = self.download(route, &[refspec], pull.commits.len() + 1, git).await {
            let local = LocalRepo::open(&self.environment, route.remote.repo.url.as_ref()).await?;
            return Err(local.explain(problem).await);
        }
        Ok((head, pull.commits.iter().map(|id| oid(id.as_str())).collect::<Result<_>>()?))
    }

    async fn fetch_own_commits(&self, route: &Route, pull: &Pull, running: &StepHandle) -> Result<Commits> {
        let listed: Vec<Oid> = pull.commits.iter().filter_map(|id| oid(id.as_str()).ok()).collect();
        let mut tip = None;
        for extra in [0].into_iter().chain(DEEPER) {
            let depth = listed.len() + 1 + extra;
            let head = *tip.insert(self.fetch_tip(route, depth, running).await?);
            let known = listed.clone();
            if let Some(commits) = self.graph(move |graph| graph.listed_span(head, &known)).await? {
                return Ok((head, commits));
            }
            if extra == 0 {
                continue;
            }
            // After a rebase or a new merge, only the base branch tells its commits from ours.
            let repo = HeadRepo { name: pull.key.repo.clone(), url: pull.repo_url.clone(), can_push: false };
            let base = Remote { repo, branch: pull.base_branch.clone(), ..route.remote.clone() };
            let base = match self.fetch_tip(&self.read_route(&base).await?, depth, running).await {
                Err(problem) if problem.code == ProblemCode::NotFound => break,
                fetched => fetched?,
            };
            if let Some(commits) = self.graph(move |graph| span_above(graph, head, [base])).await? {
                return Ok((head, commits));
            }
        }
        // The base branch is gone or far ahead, so the place where the listed commits began must do.
        let found = self.graph(move |graph| {
            let parents = listed.iter().filter_map(|id| graph.parents(*id)).flatten();
            let outside: Vec<Oid> = parents.filter(|parent| !listed.contains(parent)).collect();
            Some((tip?, span_above(graph, tip?, outside.iter().copied()).filter(|_| !outside.is_empty())?))
        });
        found.await?.ok_or_else(|| {
            let branch = &route.remote.branch;
            let cause =
                format!("The branch {branch} was rewritten, and GitHub does not list its new commits yet.");
            Problem::blocked(cause, "Wait a moment, sync, and try again.")
        })
    }

    pub(super) async fn fetch_tip(&self, route: &Route, depth: usize, running: &StepHandle) -> Result<Oid> {
        let name = format!("{FETCHED}/{}", branch_key(&route.remote));
        let refspec = format!("+{}:{name}", route.remote.branch_ref()?);
        self.download(route, &[refspec], depth, self.git().log(running)).await?;
        self.read(move |repository| repository.refname_to_id(&name).map_err(unreadable)).await
    }

    async fn download(&self, route: &Route, refspecs: &[String], depth: usize, git: Git<'_>) -> Result<()> {
        self.clear_leftovers()?;
        self.graph(|graph| graph.mend_boundary()).await??;
        // A pack arrives whole or not at all, whereas loose objects can leave a commit without its files.
        let git =
            route.apply(git).settings([("fetch.unpackLimit", "1"), ("fetch.writeCommitGraph", "false")]);
        // Git streams a file above this size to the disk, and holds a smaller one in memory.
        let git = git.settings([("core.bigFileThreshold", MAX_READ_BYTES.to_string())]);
        let git = git.args(FETCH).args([&format!("--depth={depth}"), "--stdin", "--", &route.url]);
        // Thousands of tags would not fit on a command line.
        let output = git.stdin(refspecs.join("\n") + "\n").output().await;
        self.graph(|graph| graph.mend_boundary()).await??;
        match output? {
            output if output.succeeded() => Ok(()),
            output => Err(failure::of_read("fetch the branch", route, &output)),
        }
    }

    pub(super) async fn read_route(&self, remote: &Remote) -> Result<Route> {
        Ok(self.route(remote, &self.config().await?, false).await)
    }

    pub(super) async fn graph<T: Send + 'static>(
        &self,
        ask: impl FnOnce(&Graph) -> T + Send + 'static,
    ) -> Result<T> {
        self.read(|repository| Ok(ask(&Graph::new(repository)?))).await
    }
}

fn span_above(graph: &Graph, tip: Oid, others: impl IntoIterator<Item = Oid>) -> Option<Vec<Oid>> {
    let outside = graph.ancestors(others);
    graph.span(tip, |commit| !outside.contains(commit))
}

/// The folder of refs that names every head that Redress has seen on the branch.
pub(super) fn heads_of(remote: &Remote) -> String {
    format!("{HEADS}/{}", branch_key(remote))
}

fn branch_key(remote: &Remote) -> String {
    key_of(&remote.repo.name, &remote.branch)
}

fn key_of(repo: &str, branch: &str) -> String {
    disk::safe_name(&format!("{} {branch}", repo.to_lowercase()))
}
