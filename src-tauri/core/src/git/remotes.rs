//! The remotes that a plain clone of a pull request's branch would have.

use super::remote::without_login;
use super::{Address, Config, Remote, Repo, Setting};
use crate::model::{CommitId, HeadRepo, Pull, PullKey};

/// What the clone needs to know of the pull request that it is opened for.
pub(super) struct PullBranch {
    pub key: PullKey,
    pub name: String,
    pub commits: Vec<CommitId>,
    pub base_branch: String,
    /// Empty where the forge has not said.
    pub default_branch: String,
    /// The repository that holds the branch, then the one that it is proposed to if that is another.
    pub repos: Vec<HeadRepo>,
}

impl PullBranch {
    pub fn of(pull: &Pull) -> Self {
        let base =
            HeadRepo { name: pull.key.repo.clone(), url: pull.repo_url.clone(), ..HeadRepo::default() };
        let fork = pull.head_repo.clone().filter(|repo| repo.url != base.url);
        Self {
            key: pull.key.clone(),
            name: pull.head_branch.clone(),
            commits: pull.commits.clone(),
            base_branch: pull.base_branch.clone(),
            default_branch: pull.default_branch.clone(),
            repos: fork.into_iter().chain([base]).collect(),
        }
    }

    /// Settings that name each repository in the ways that people clone it, for `includeIf "hasconfig:…"`.
    pub fn spellings(&self) -> Vec<Setting> {
        let mut urls = Vec::new();
        for repo in &self.repos {
            urls.extend([repo.url.clone(), clone_url(repo)]);
            if let Some(Address { host, repo, .. }) = Address::parse(&repo.url) {
                let host = host.split(':').next().unwrap_or_default();
                urls.extend([format!("git@{host}:{repo}.git"), format!("ssh://git@{host}/{repo}.git")]);
            }
        }
        urls.into_iter().map(|url| ("remote.origin.url".to_owned(), url)).collect()
    }
}

pub(super) struct NamedRemote {
    pub name: String,
    pub url: String,
}

impl Repo {
    /// One for each of `PullBranch::repos`, named as the linked clone names it. Otherwise the first is `origin`
    /// and the second `upstream`. A local branch has all the remotes of the clone that it is in.
    pub(super) async fn remotes(&self, config: &Config) -> Vec<NamedRemote> {
        let Some(pull) = &self.pull else { return Vec::new() };
        let mut theirs = if self.linked.is_some() { config.named("remote", "url") } else { Vec::new() };
        theirs.sort_by_key(|(name, _)| *name != "origin");
        let named =
            |(name, url): (&str, &str)| NamedRemote { name: name.to_owned(), url: without_login(url) };
        if pull.key.is_local() {
            return theirs.into_iter().map(named).collect();
        }

        let mut found = Vec::new();
        for repo in &pull.repos {
            let remote =
                Remote { repo: repo.clone(), branch: String::new(), token: None, advice: |_, _| None };
            let mut matching = None;
            for &(name, url) in &theirs {
                if matching.is_none() && remote.is_at(url, config, &self.environment).await {
                    matching = Some(named((name, url)));
                }
            }
            found.push(matching);
        }
        let mut taken: Vec<String> = found.iter().flatten().map(|remote| remote.name.clone()).collect();
        let mut remotes = Vec::new();
        for ((found, repo), second_choice) in found.into_iter().zip(&pull.repos).zip(["fork", "upstream"]) {
            let name = if taken.iter().any(|name| name == "origin") { second_choice } else { "origin" };
            let remote = found.unwrap_or_else(|| named((name, &clone_url(repo))));
            taken.push(remote.name.clone());
            remotes.push(remote);
        }
        remotes
    }
}

/// The address that the forge offers for cloning.
fn clone_url(repo: &HeadRepo) -> String {
    match repo.url.starts_with("http") && !repo.url.ends_with(".git") {
        true => format!("{}.git", repo.url),
        false => repo.url.clone(),
    }
}
