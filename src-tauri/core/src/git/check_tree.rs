//! The work tree that is kept warm for hooks, `setup` and `check`, and answers them as a plain clone would.
//!
//! It is a repository of its own that borrows the clone's objects. So `.git` is a folder, its remotes are
//! the pull request's, and nothing that a check stores there is read by a command that holds a token.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::folder::{CHECK_TREE, OLD_CHECK_ADMIN};
use super::remote::without_login;
use super::tracking::TAGS;
use super::work_tree::UNFINISHED;
use super::{Config, Git, Graph, Repo, Setting, damage, hash, lending, open_bare};
use crate::log::StepHandle;
use crate::model::{CommitId, ProblemCode, Result};
use crate::{disk, platform};

/// Git names this when a script tries to push.
const NO_PUSH: &str = "Redress pushes only what you have confirmed";

/// What the work tree is made ready for.
pub(super) enum Purpose {
    Check,
    /// Each of these holds the settings that its hooks need.
    Commit(Vec<Setting>),
    Push(Vec<Setting>),
}

impl Repo {
    /// The work tree at the commit. Ignored files stay, so that builds are incremental.
    pub async fn checkout(&self, commit: &CommitId, running: &StepHandle) -> Result<PathBuf> {
        let config = self.pinned_config().await?;
        self.fill_check_tree(commit, commit.as_str(), &config, &Purpose::Check, running).await
    }

    pub(super) fn check_tree(&self) -> PathBuf {
        self.dir.join(CHECK_TREE)
    }

    /// The work tree with the branch at `head`, and the files and index of `content`.
    pub(super) async fn fill_check_tree(
        &self,
        head: &CommitId,
        content: &str,
        config: &Config,
        purpose: &Purpose,
        running: &StepHandle,
    ) -> Result<PathBuf> {
        let tree = self.check_tree();
        let own = tree.join(".git");
        let fill = async || {
            if !own.join("config").is_file() || damage::has_broken_files(&own.join("objects")) {
                self.init_check_tree(&tree).await?;
            }
            disk::sweep(&own, false, |name| disk::is_lock(name) || UNFINISHED.contains(&name))?;
            self.lend_objects(&own)?;
            let has_new_remotes = lending::store(&own, self.plain_settings(config, purpose).await)?;
            self.write_refs(&own, head, has_new_remotes)?;
            Self::reset(|| self.git_in(&tree).log(running), content).await
        };
        match fill().await {
            // A kill or a script can leave anything in `.git`. The ignored files beside it are worth keeping.
            Err(problem) if problem.code != ProblemCode::Cancelled => {
                disk::remove(&own)?;
                fill().await?
            }
            filled => filled?,
        };
        Ok(tree)
    }

    /// Brings a commit that was made in the work tree into the clone.
    pub(super) async fn take_commit(&self, commit: &str, parent: &CommitId) -> Result<()> {
        let git = self.git_in(&self.check_tree()).stdin(format!("{commit}\n^{parent}\n"));
        let git = git.args(["pack-objects", "--quiet", "--revs", "--local", "--non-empty"]);
        git.args([self.bare.join("objects/pack/pack")]).run("keep the commit").await.map(drop)
    }

    /// It also takes over a work tree of an earlier release, whose `.git` was a link to the clone.
    async fn init_check_tree(&self, tree: &Path) -> Result<()> {
        disk::remove(&tree.join(".git"))?;
        disk::remove(&self.bare.join(OLD_CHECK_ADMIN))?;
        Git::init(&self.environment, &self.dir).args(["--"]).args([tree]).run("make a work tree").await?;
        // Installers of hooks expect these folders, which only a template would bring.
        ["hooks", "info"].iter().try_for_each(|name| disk::create_folder(&tree.join(".git").join(name)))
    }

    /// History that a script has fetched for itself stays within reach.
    fn lend_objects(&self, own: &Path) -> Result<()> {
        let objects = format!("{}\n", self.bare.join("objects").display());
        disk::write(&own.join("objects/info/alternates"), objects)?;
        Graph::new(&open_bare(own)?)?.share_boundary(&self.bare)
    }

    async fn plain_settings(&self, config: &Config, purpose: &Purpose) -> Vec<Setting> {
        let mut settings = lending::lendable(config);
        let mut set = |key: String, value: &str| settings.push((key, value.to_owned()));
        // Nothing may go on running in the work tree, and LFS content must be where the push finds it.
        for (key, value) in [("gc.auto", "0"), ("maintenance.auto", "false"), ("core.fsmonitor", "")] {
            set(key.to_owned(), value);
        }
        platform::GIT_SETTINGS.iter().for_each(|(key, value)| set((*key).to_owned(), value));
        set("lfs.storage".to_owned(), &self.bare.join("lfs").to_string_lossy());

        let remotes = self.remotes(config).await;
        for remote in &remotes {
            let name = &remote.name;
            set(format!("remote.{name}.url"), &remote.url);
            set(format!("remote.{name}.fetch"), &format!("+refs/heads/*:refs/remotes/{name}/*"));
            // A post-commit hook that pushes would publish a fix that nobody has seen.
            if !matches!(purpose, Purpose::Push(_)) {
                set(format!("remote.{name}.pushurl"), NO_PUSH);
            }
        }
        if let Some(pull) = &self.pull {
            let (remote, merge) =
                (format!("branch.{}.remote", pull.name), format!("branch.{}.merge", pull.name));
            let own = format!("refs/heads/{}", pull.name);
            let upstream = match pull.key.is_local() {
                true => config.get(&remote).zip(config.get(&merge)),
                false => remotes.first().map(|first| (first.name.as_str(), own.as_str())),
            };
            if let Some((name, branch)) = upstream {
                set(remote, &without_login(name));
                set(merge, branch);
            }
        }
        if let Purpose::Commit(more) | Purpose::Push(more) = purpose {
            settings.extend(more.iter().cloned());
        }
        settings
    }

    /// Where git refuses the branch's name, `HEAD` is detached.
    fn write_refs(&self, own: &Path, head: &CommitId, has_new_remotes: bool) -> Result<()> {
        let mut refs = self.pull.as_ref().map(|pull| self.tracking(pull)).unwrap_or_default();
        refs.retain(|name, _| is_ref(name));
        // A loose ref would hide a packed one, and outlive its branch. A remote that a script added keeps its own.
        let remotes = refs.keys().filter_map(|name| name.strip_prefix("refs/remotes/")?.split('/').next());
        for remote in BTreeSet::from_iter(remotes) {
            disk::remove(&own.join("refs/remotes").join(remote))?;
        }
        let stale = ["refs/heads", TAGS, "logs"].into_iter().chain(has_new_remotes.then_some("refs/remotes"));
        stale.into_iter().try_for_each(|folder| disk::remove(&own.join(folder)))?;
        disk::sweep(&own.join("refs"), true, disk::is_lock)?;

        // One file holds thousands of names quickly, and tells apart those that differ only in letter case.
        let mut packed = String::new();
        refs.retain(|name, value| {
            let is_loose = name.starts_with("refs/heads/") || value.starts_with("ref: ");
            if !is_loose {
                packed.push_str(&format!("{value} {name}\n"));
            }
            is_loose
        });
        disk::write(&own.join("packed-refs"), packed)?;

        let head = hash(head.as_str())?.to_owned();
        let branch =
            self.pull.as_ref().map(|pull| format!("refs/heads/{}", pull.name)).filter(|it| is_ref(it));
        if let Some(branch) = &branch {
            refs.remove(branch);
        }
        // The branch comes last, since `fix` and `fix/typo` cannot both be there.
        for (name, value) in refs.into_iter().chain(branch.clone().map(|name| (name, head.clone()))) {
            let path = own.join(&name);
            let in_the_way = path.ancestors().find(|it| fs::metadata(it).is_ok_and(|found| found.is_file()));
            disk::remove(in_the_way.unwrap_or(&path))?;
            disk::write(&path, format!("{value}\n"))?;
        }
        disk::write(&own.join("HEAD"), format!("{}\n", branch.map_or(head, |name| format!("ref: {name}"))))
    }
}

fn is_ref(name: &str) -> bool {
    name.starts_with("refs/") && !name.contains('\0') && git2::Reference::is_valid_name(name)
}
