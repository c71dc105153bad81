//! Reads the person's own clone. Nothing here changes it.

use std::fs;
use std::path::{Path, PathBuf};

use super::work_tree::UNFINISHED;
use super::{Address, Config, Git, Remote, Repo};
use crate::disk;
use crate::model::{CommitId, Problem, Result};
use crate::process::Environment;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    /// The name of the branch on its remote, where it has one.
    pub branch: String,
    /// The host and the `owner/name` of each remote, the branch's own first.
    pub remotes: Vec<(String, String)>,
}

/// The branch in the linked clone that a pull request is worked on in.
pub(super) struct LocalBranch {
    pub clone: PathBuf,
    pub name: String,
    pub tip: String,
    /// The remote-tracking refs of the pull request's branch.
    pub tracking: Vec<String>,
    /// Every head that Redress has seen on the pull request's branch.
    pub seen_heads: Vec<CommitId>,
}

/// Checks that `path` is a clone with a remote that is one of these `owner/name`.
pub async fn verify_link(
    environment: &Environment,
    path: impl AsRef<Path>,
    repo_names: &[&str],
) -> Result<()> {
    let path = path.as_ref();
    let config = Config::of_clone(environment, path).await?;
    let mut found = Vec::from_iter(addresses(&config).into_iter().map(|(_, address)| address.repo));
    if found.iter().any(|name| repo_names.iter().any(|wanted| wanted.eq_ignore_ascii_case(name))) {
        return Ok(());
    }
    found.dedup();
    let has =
        if found.is_empty() { "it has none".to_owned() } else { format!("it has {}", found.join(", ")) };
    let cause = format!("{} has no remote for {}; {has}.", path.display(), repo_names.join(" or "));
    Err(Problem::usage(cause, "Choose another clone, or add the remote to this one."))
}

pub async fn current_branch(environment: &Environment, dir: impl AsRef<Path>) -> Result<Checkout> {
    let dir = dir.as_ref();
    let symbolic =
        |name: String| Git::inside(environment, dir).args(["symbolic-ref", "--quiet", "--", &name]).answer();
    let head = symbolic("HEAD".to_owned()).await?;
    let Some(local) = head.as_deref().and_then(|name| name.strip_prefix("refs/heads/")) else {
        let cause = format!("{} is not a clone with a branch checked out.", dir.display());
        return Err(Problem::usage(cause, "Name the pull request, as in owner/repo#7."));
    };
    let config = Config::of_clone(environment, dir).await?;
    let remote = config.get(&format!("branch.{local}.remote")).unwrap_or(".");
    let upstream =
        config.get(&format!("branch.{local}.merge")).and_then(|name| name.strip_prefix("refs/heads/"));
    // A branch that was started from the remote's default branch tracks it, and is not it.
    let default = symbolic(format!("refs/remotes/{remote}/HEAD")).await?;
    let is_default = |name: &str| default == Some(format!("refs/remotes/{remote}/{name}"));
    let branch = upstream.filter(|name| remote != "." && !is_default(name)).unwrap_or(local).to_owned();

    let mut all = addresses(&config);
    all.extend(Address::parse(remote).map(|address| (remote, address)));
    all.sort_by_key(|(name, _)| *name != remote);
    Ok(Checkout { branch, remotes: repositories(environment, all).await })
}

/// The host and the `owner/name` of each remote. Those that pull requests are usually opened in come first.
pub async fn remote_repositories(environment: &Environment, dir: &Path) -> Result<Vec<(String, String)>> {
    let config = Config::of_clone(environment, dir).await?;
    let mut all = addresses(&config);
    all.sort_by_key(|(name, _)| (*name != "upstream", *name != "origin"));
    Ok(repositories(environment, all).await)
}

async fn repositories(environment: &Environment, addresses: Vec<(&str, Address)>) -> Vec<(String, String)> {
    let mut remotes = Vec::new();
    for (_, address) in addresses {
        let found = (address.real_host(environment).await, address.repo);
        if !remotes.contains(&found) {
            remotes.push(found);
        }
    }
    remotes
}

/// Each remote's name with each form of its URLs.
fn addresses(config: &Config) -> Vec<(&str, Address)> {
    let urls = config.named("remote", "url").into_iter().chain(config.named("remote", "pushurl"));
    let forms = urls.flat_map(|(name, url)| [(name, config.rewrite(url, false)), (name, url.to_owned())]);
    forms.filter_map(|(name, url)| Some((name, Address::parse(&url)?))).collect()
}

impl Repo {
    /// How many commits of the pull request's local branch were never pushed. Zero with no such branch.
    pub async fn unpushed(&self, remote: &Remote, head: &CommitId) -> Result<u32> {
        let Some(clone) = &self.linked else { return Ok(0) };
        let Some(local) = self.local_branch(clone, remote, &self.config().await?).await? else {
            return Ok(0);
        };
        let own = self.only_local(&local, head.as_str(), &["--not", "--remotes"]).await?;
        Ok(u32::try_from(own.len()).unwrap_or(u32::MAX))
    }

    /// As `local_branch`, for a caller that cannot do without it.
    pub(super) async fn linked_branch(&self, remote: &Remote, config: &Config) -> Result<LocalBranch> {
        let unlinked = || {
            Problem::blocked("No clone is linked to this repository.", "Link yours with the `clone` setting.")
        };
        let clone = self.linked.as_ref().ok_or_else(unlinked)?;
        self.local_branch(clone, remote, config).await?.ok_or_else(|| {
            let cause = format!("No branch in {} tracks {}.", clone.display(), remote.branch);
            Problem::blocked(cause, "Check the pull request's branch out there first.")
        })
    }

    async fn local_branch(
        &self,
        clone: &Path,
        remote: &Remote,
        config: &Config,
    ) -> Result<Option<LocalBranch>> {
        let mut ours = Vec::new();
        let urls = config.named("remote", "url").into_iter().chain(config.named("remote", "pushurl"));
        // A branch can name its remote by URL.
        for (name, url) in urls.chain(config.named("branch", "remote").into_iter().map(|(_, url)| (url, url)))
        {
            if !ours.contains(&name) && remote.is_at(url, config, &self.environment).await {
                ours.push(name);
            }
        }
        let branch_ref = remote.branch_ref()?;
        let setting = |branch: &str, key: &str| config.get(&format!("branch.{branch}.{key}"));
        let rank = |branch: &str| match setting(branch, "merge") == Some(&branch_ref) {
            true => setting(branch, "remote").filter(|name| ours.contains(name)).map(|_| 0),
            // It was pushed without `--set-upstream`.
            false => (branch == remote.branch).then_some(1),
        };

        let format = "--format=%(objectname) %(refname:lstrip=2) %(HEAD)";
        let git = self.in_clone(clone).args(["for-each-ref", format, "refs/heads"]);
        let listed = git.text("list your branches").await?;
        let candidates = listed.lines().filter_map(|line| {
            let mut fields = line.split(' ');
            let (tip, name) = (fields.next()?, fields.next()?);
            Some((rank(name)?, fields.next() != Some("*"), name != remote.branch, name, tip))
        });
        let named = ours.iter().filter(|name| config.get(&format!("remote.{name}.url")).is_some());
        let tracking = named.map(|name| format!("refs/remotes/{name}/{}", remote.branch)).collect();
        Ok(candidates.min().map(|(.., name, tip)| LocalBranch {
            clone: clone.to_owned(),
            seen_heads: self.seen_heads(remote),
            name: name.to_owned(),
            tip: tip.to_owned(),
            tracking,
        }))
    }

    /// The local branch's commits that the pull request's branch never held, newest first. What a rewrite
    /// replaced was pushed once, so every head that either clone has seen counts.
    pub(super) async fn only_local(
        &self,
        local: &LocalBranch,
        head: &str,
        options: &[&str],
    ) -> Result<Vec<String>> {
        let mut pushed = vec![super::command::hash(head)?.to_owned()];
        pushed.extend(local.seen_heads.iter().map(CommitId::to_string));
        for name in &local.tracking {
            let git = self.in_clone(&local.clone).args(["rev-list", "--walk-reflogs", name, "--"]);
            pushed.extend(git.answer().await?.into_iter().chain([name.clone()]));
        }
        let excluded: String =
            pushed.iter().flat_map(|ids| ids.lines()).map(|id| format!("^{id}\n")).collect();
        let git = self.in_clone(&local.clone).stdin(excluded);
        let git =
            git.args(["rev-list", "--topo-order", "--ignore-missing", "--stdin", &local.tip]).args(options);
        Ok(git.text("compare your branch").await?.lines().map(str::to_owned).collect())
    }
}

/// One of the folders that `git rev-parse` can name.
pub(super) async fn locate(environment: &Environment, clone: &Path, option: &str) -> Result<PathBuf> {
    let git = Git::inside(environment, clone).args(["rev-parse", "--path-format=absolute", option]);
    git.text("read your clone").await.map(PathBuf::from)
}

/// The work tree that has the branch checked out, if any. It fails while git is busy with the branch.
pub(super) async fn idle_checkout(
    environment: &Environment,
    clone: &Path,
    branch: &str,
) -> Result<Option<PathBuf>> {
    let git = Git::inside(environment, clone).args(["for-each-ref", "--format=%(worktreepath)"]);
    let found = git.args([format!("refs/heads/{branch}")]).text("find your branch").await?;
    let checkout = (!found.is_empty()).then(|| PathBuf::from(found));
    let admin = locate(environment, checkout.as_deref().unwrap_or(clone), "--git-dir").await?;
    let is_busy = UNFINISHED.iter().chain(&["BISECT_LOG"]).any(|name| admin.join(name).exists());
    // A branch that is being rebased in another work tree does not show as checked out there.
    let common = locate(environment, clone, "--git-common-dir").await?;
    let others = disk::entries(&common.join("worktrees"));
    let is_rebasing = |admin: PathBuf| {
        let names = ["rebase-merge/head-name", "rebase-apply/head-name"]
            .map(|file| fs::read_to_string(admin.join(file)));
        names.iter().flatten().any(|name| name.trim().strip_prefix("refs/heads/") == Some(branch))
    };
    if is_busy || others.chain([common]).any(is_rebasing) {
        let cause =
            "A rebase, merge, cherry-pick or bisect is in progress in your clone, so nothing was changed.";
        return Err(Problem::blocked(cause, "Finish or abort it, then try again."));
    }
    Ok(checkout)
}
