//! A sealed rig for tests: its own home, a bare remote with a pull request's branch, and the author's clone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{Remote, Repo};
use crate::log::{Log, StepHandle};
use crate::model::{Branch, CommitId, HeadRepo, Identity, Phase, Pull, PullKey};
use crate::process::Environment;

/// Paths with their whole new content.
pub(crate) type Files<'a> = &'a [(&'a str, &'a str)];

pub(crate) const BRANCH: &str = "feature";

pub(crate) struct Rig {
    pub root: TempDir,
    pub home: PathBuf,
    pub environment: Environment,
    /// The bare repository `acme/shop`, with the branches `main` and `feature`.
    pub origin: PathBuf,
    /// A clone on `feature`, which tracks the remote's.
    pub clone: PathBuf,
}

impl Rig {
    /// `main` gets one commit of `base`, and `feature` each of `commits` with its message. Both are pushed.
    pub fn new(base: Files, commits: &[(&str, Files)]) -> Self {
        let root = TempDir::new().unwrap();
        let [home, origin, clone] = ["home", "acme/shop.git", "clone"].map(|name| root.path().join(name));
        fs::create_dir_all(&home).unwrap();
        let environment = Environment::from_pairs(variables(&home));
        let rig = Self { root, home, environment, origin, clone };
        let origin = rig.origin.to_str().unwrap();
        rig.git_in(rig.root.path(), &["init", "-q", "--bare", "--template=", "-b", "main", origin]);
        rig.git_in(rig.root.path(), &["init", "-q", "--template=", "-b", "main", "clone"]);
        rig.git(&["remote", "add", "origin", origin]);
        rig.commit("Start", base);
        rig.git(&["checkout", "-q", "-b", BRANCH]);
        for (message, files) in commits {
            rig.commit(message, files);
        }
        rig.git(&["push", "-q", "-u", "origin", "main", BRANCH]);
        rig
    }

    /// Runs git in the author's clone. It must succeed, and its output comes back trimmed.
    pub fn git(&self, args: &[&str]) -> String {
        self.git_in(&self.clone, args)
    }

    pub fn git_in(&self, dir: &Path, args: &[&str]) -> String {
        let output = self.command("git", dir).args(args).output().unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    pub fn command(&self, program: &str, dir: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(dir).env_clear().envs(variables(&self.home));
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), me().name).env(format!("GIT_{role}_EMAIL"), me().email);
        }
        command
    }

    /// Commits in the author's clone, without pushing.
    pub fn commit(&self, message: &str, files: Files) -> CommitId {
        for (path, content) in files {
            write(&self.clone.join(path), content);
        }
        self.git(&["add", "--all"]);
        self.git(&["commit", "-q", "--allow-empty", "--no-verify", "--no-gpg-sign", "-m", message]);
        CommitId(self.git(&["rev-parse", "HEAD"]))
    }

    /// Makes the remote's `feature` the clone's `HEAD`, by force if need be.
    pub fn push(&self) {
        self.git(&["push", "-q", "--force", "--no-verify", "origin", &format!("HEAD:refs/heads/{BRANCH}")]);
    }

    /// The tip of `feature` on the remote.
    pub fn head(&self) -> CommitId {
        CommitId(self.git_in(&self.origin, &["rev-parse", BRANCH]))
    }

    /// The pull request as a forge would tell it now.
    pub fn pull(&self) -> Pull {
        let commits =
            self.git_in(&self.origin, &["rev-list", "--reverse", "--topo-order", &format!("main..{BRANCH}")]);
        let repo = self.remote().repo;
        Pull {
            key: PullKey { host: "github.com".to_owned(), repo: repo.name.clone(), number: 7 },
            viewer: "me".to_owned(),
            head: self.head(),
            head_branch: BRANCH.to_owned(),
            base_branch: "main".to_owned(),
            repo_url: repo.url.clone(),
            head_repo: Some(repo),
            commits: commits.lines().map(CommitId::from).collect(),
            ..Pull::default()
        }
    }

    pub fn remote(&self) -> Remote {
        let url = self.origin.to_str().unwrap().to_owned();
        let repo = HeadRepo { name: "acme/shop".to_owned(), url, can_push: true };
        Remote { repo, branch: BRANCH.to_owned(), token: None, advice: crate::forge::access::git_advice }
    }

    /// Redress's clone, with the author's linked to it or not.
    pub async fn repo(&self, linked: bool) -> Repo {
        let linked = linked.then(|| self.clone.clone());
        Repo::open(self.root.path().join("redress"), self.environment.clone(), linked).await.unwrap()
    }

    /// Redress's clone with the pull request fetched into it.
    pub async fn fetched(&self, linked: bool) -> (Repo, Branch) {
        let pull = self.pull();
        let repo = self.repo(linked).await.for_pull(&pull);
        let branch = repo.fetch(&self.remote(), &pull, &running()).await.unwrap();
        (repo, branch)
    }

    /// Installs a hook in the author's clone.
    pub fn hook(&self, name: &str, body: &str) {
        script(&self.clone.join(".git/hooks").join(name), body);
    }
}

pub(crate) fn me() -> Identity {
    Identity { name: "me".to_owned(), email: "me@example.com".to_owned() }
}

/// A step in a log that nobody reads.
pub(crate) fn running() -> StepHandle {
    Log::silent().begin(Phase::Prepare, "Test", None)
}

pub(crate) fn write(path: &Path, content: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Writes an executable shell script. A child writes it, because a file that this process has open for
/// writing while another test forks cannot be executed.
pub(crate) fn script(path: &Path, body: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let line = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#;
    let mut shell = Command::new("sh");
    shell.env_clear().env("PATH", search_path()).args(["-c", line]).arg(path).arg(body);
    assert!(shell.status().unwrap().success());
}

fn search_path() -> String {
    std::env::var("PATH").unwrap()
}

fn variables(home: &Path) -> [(&'static str, String); 3] {
    [
        ("HOME", home.to_str().unwrap().to_owned()),
        ("PATH", search_path()),
        ("GIT_CONFIG_NOSYSTEM", "1".to_owned()),
    ]
}
